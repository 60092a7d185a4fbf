//! Which music a game asks for.

use super::music::Theme;
use crate::game::{Outcome, Pacing, Snapshot, ticks};
use crate::rules::Rules;

/// The shares of a run's time at which its opening ends, and from which a stampede is its finale.
const MIDDLE: f32 = 0.35;
const LAST_MINUTES: f32 = 0.8;
const LAST_MINUTE: u32 = ticks(60.0);
/// The music's gain under a menu. The theme goes on, because a run pauses for every card.
const CALMED_GAIN: f32 = 0.55;

#[derive(Clone, Copy)]
pub struct Ambience {
    /// `None` in a mode that has no music.
    pub(super) theme: Option<Theme>,
    pub(super) gain: f32,
}

impl Ambience {
    pub fn of(snapshot: &Snapshot, rules: &Rules) -> Self {
        let of_match = snapshot.ticks_to_time_limit().map(|ticks_left| match ticks_left {
            _ if snapshot.outcome != Outcome::Playing => Theme::Lull,
            ..LAST_MINUTE => Theme::Finale,
            _ => Theme::Duel,
        });
        Self {
            theme: snapshot.pacing(rules).map(|pacing| theme(pacing, snapshot.outcome)).or(of_match),
            gain: 1.0,
        }
    }

    /// Behind the title screen, whatever happens in the game that is shown there.
    pub fn for_title(self) -> Self {
        Self { theme: self.theme.and(Some(Theme::Pastoral)), gain: CALMED_GAIN }
    }

    /// Under a menu. The end of a run keeps its full volume under the results.
    pub fn calmed(self) -> Self {
        if self.theme.is_some_and(Theme::is_ending) { self } else { Self { gain: CALMED_GAIN, ..self } }
    }
}

fn theme(pacing: Pacing, outcome: Outcome) -> Theme {
    match pacing {
        _ if outcome == Outcome::Won => Theme::Victory,
        _ if outcome == Outcome::Lost => Theme::Defeat,
        Pacing { boss_phase: Some(0), .. } => Theme::Boss,
        Pacing { boss_phase: Some(1), .. } => Theme::AngryBoss,
        Pacing { boss_phase: Some(_), .. } => Theme::DesperateBoss,
        Pacing { stampede: Some(_), progress: LAST_MINUTES.., .. } => Theme::Finale,
        Pacing { has_miniboss: true, .. } => Theme::Miniboss,
        Pacing { stampede: Some(_), .. } => Theme::Stampede,
        Pacing { is_lull: true, .. } => Theme::Lull,
        Pacing { progress: MIDDLE.., .. } => Theme::Rising,
        _ => Theme::Pastoral,
    }
}
