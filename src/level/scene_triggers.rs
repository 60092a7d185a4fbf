//! The items, pads, teleporters, hurt zones and flags that a glTF scene places by the names of its empties.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::description::Description;
use super::origin::Origin;
use super::scene_nodes::facing;
use super::triggers::{Base, HurtZone, Item, ItemKind, Pad, Team, Teleporter, Trigger};
use crate::assets::text::{Line, quoted};
use crate::assets::{DecodedModel, Empty, Problem, Problems, SceneNodes};
use crate::geom::{Aabb, Pose};

/// A trigger in its scene's own space.
enum Node<'a> {
    Item(ItemKind, &'a Empty),
    /// With its target.
    Pad(&'a Empty, &'a Empty),
    Teleporter(&'a Empty, &'a Empty),
    HurtZone(&'a Empty),
    Flag(Team, &'a Empty),
}

/// `sources` has the decoded file of each model, and `file` is the level's path.
pub fn add_scene_triggers(
    description: &mut Description,
    sources: &[Option<Arc<DecodedModel>>],
    file: &str,
    problems: &mut Problems,
) {
    let nodes: Vec<_> = (sources.iter())
        .map(|source| source.as_ref().map_or(Vec::new(), |it| nodes_of(&it.scene, file, problems)))
        .collect();
    for entity in &description.entities {
        for node in &nodes[entity.model] {
            let trigger = node.placed(entity.pose, file);
            if let (Node::Pad(empty, _), Trigger::Pad(pad)) = (node, &trigger)
                && pad.from.distance(pad.to) > Pad::MAX_THROW
            {
                let cause = format!("{} throws further than {} m", quoted(&empty.name), Pad::MAX_THROW);
                return problems.add(Problem::in_file(file, cause).help("move its target nearer"));
            }
            if let Some(limit) = description.triggers.add(trigger) {
                let cause = format!("with its scenes' nodes, the level has more than {limit}");
                return problems.add(Problem::in_file(file, cause).help("remove some"));
            }
        }
    }
}

/// A name's first word in lower case, and the rest: `Pad_roof.001` gives `pad` and `_roof.001`.
fn split(name: &str) -> (String, &str) {
    let (word, rest) = name.split_at(name.find(|c: char| !c.is_alphabetic()).unwrap_or(name.len()));
    (word.to_lowercase(), rest)
}

fn nodes_of<'a>(scene: &'a SceneNodes, file: &str, problems: &mut Problems) -> Vec<Node<'a>> {
    let named = || scene.empties.iter().map(|empty| (split(&empty.name), empty));
    let targets =
        || named().filter(|((word, _), _)| word == "target").map(|((_, rest), empty)| (rest, empty));
    let exact: BTreeMap<_, _> = targets().collect();
    let in_any_case: BTreeMap<_, _> = targets().map(|(rest, empty)| (rest.to_lowercase(), empty)).collect();
    let nodes = named().filter_map(|((word, rest), empty)| {
        let target = || {
            let found = exact.get(rest).or_else(|| in_any_case.get(&rest.to_lowercase()));
            found.copied().ok_or_else(|| format!("add an empty named {}", quoted(&format!("target{rest}"))))
        };
        let second_word = split(rest.trim_start_matches(['_', '-', ' ', '.'])).0;
        let node = match word.as_str() {
            // A plain `Flag` is more likely the parent of some scenery.
            "flag" => Ok(Node::Flag(Team::named(&second_word)?, empty)),
            "item" => ItemKind::named(&second_word).map(|kind| Node::Item(kind, empty)).ok_or(
                "name it item_health, item_megahealth, item_armour, item_rail or item_grenades".to_owned(),
            ),
            "pad" => target().map(|target| Node::Pad(empty, target)),
            "teleport" | "teleporter" => target().map(|target| Node::Teleporter(empty, target)),
            "hurt" => Ok(Node::HurtZone(empty)),
            _ => return None,
        };
        let ignored = |help| {
            let cause = format!("the node {} places no {word}", quoted(&empty.name));
            problems.add(Problem::in_file(file, cause).help(help).warning());
        };
        node.map_err(ignored).ok()
    });
    nodes.collect()
}

impl Node<'_> {
    fn name(&self) -> &str {
        let (Self::Item(_, empty)
        | Self::Flag(_, empty)
        | Self::Pad(empty, _)
        | Self::Teleporter(empty, _)
        | Self::HurtZone(empty)) = self;
        &empty.name
    }

    fn placed(&self, pose: Pose, file: &str) -> Trigger {
        let origin = Origin::new(Line { file, number: 0, text: self.name() });
        let at = |empty: &Empty| pose.to_world(empty.position);
        match *self {
            Self::Item(kind, empty) => Trigger::Item(Item { kind, position: at(empty), origin }),
            Self::Flag(team, empty) => Trigger::Base(team, Base { position: at(empty), origin }),
            Self::Pad(from, to) => Trigger::Pad(Pad { from: at(from), to: at(to), origin }),
            Self::Teleporter(from, to) => Trigger::Teleporter(Teleporter {
                from: at(from),
                to: at(to),
                yaw: Some(facing(to, pose).yaw),
                origin,
            }),
            Self::HurtZone(empty) => Trigger::HurtZone(HurtZone {
                bounds: pose.box_to_world(Aabb::centred(empty.position, empty.half_size)),
                damage: HurtZone::DEFAULT_DAMAGE,
            }),
        }
    }
}
