//! What `check` says of a level's starts.

use super::NavGraph;
use crate::level::{Level, Problem};

impl NavGraph {
    /// Warnings of starts that are over nothing, or cut off from the first.
    pub fn problems(&self, level: &Level) -> Vec<Problem> {
        let home = self.starts.iter().flatten().next().copied();
        let reached = self.reached_from(home);
        let returning = self.leading_to(home);
        let judged = level.starts.iter().zip(&self.starts).filter_map(|(start, place)| {
            let (fault, help) = match *place {
                None => ("has no ground under it", "put it above a platform"),
                Some(place) if self.nodes[place].edges.is_empty() && self.is_complete => {
                    ("cannot be left", "give it room, or ground within a jump")
                }
                Some(_) if !self.is_complete => return None,
                Some(place) if !reached[place] => {
                    ("cannot be reached from the first start", "add steps or a bridge")
                }
                Some(place) if !returning[place] => {
                    ("cannot be left for the first start", "add steps or a bridge")
                }
                Some(_) => return None,
            };
            Some(level.line(start.line)?.error("", format!("this start {fault}")).help(help).warning())
        });
        judged.collect()
    }
}
