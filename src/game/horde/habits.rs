//! What the game watches a player for: staying in one spot, and staying in the air or out of reach.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::game::movement::{CharacterController, is_swimming};
use crate::game::{Command, LoadedLevel, Player, TICK, ticks};
use crate::geom::Ray;
use crate::rules::{AttackId, HordeRules};

/// A newcomer has this long to look round.
const GRACE: u32 = ticks(15.0);

/// A perch that is this many metres above the herd's ground is out of its reach.
const MAX_PERCH: f32 = 7.0;

/// Whether a player is more than `height` metres up in the air, or anywhere that the herd cannot get at.
fn is_aloft(player: &Player, height: f32, loaded: &LoadedLevel) -> bool {
    let (feet, ground, level) = (player.body.position, loaded.ground(), &loaded.level);
    let down = Ray { from: feet + Vec3::Y * 0.1, delta: Vec3::NEG_Y * height };
    let is_swimming = is_swimming(feet, &CharacterController::for_level(level));
    !player.body.on_ground && !is_swimming && level.collision.probe(down).is_none()
        || ground
            .place_of_player(feet, level)
            .is_none_or(|(_, floor)| feet.y - floor.y > MAX_PERCH.max(height))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Habits {
    /// How far they have come by their own steering. A pad, a teleporter or a shove alone adds nothing.
    travelled: Vec2,
    /// Where they were when that was last zero.
    anchor: Vec2,
    ticks_in_place: u32,
    /// It rises by two in each tick aloft, and falls by one in any other.
    air_meter: u32,
    /// How many attacks these habits have drawn in a row.
    strikes: u8,
    age: u32,
}

impl Habits {
    pub fn note_move(&mut self, command: Command, player: &Player) {
        if command.stick() != Vec2::ZERO {
            self.travelled += player.body.velocity.xz() * TICK;
        }
    }

    /// Runs one tick. `scale` is that of the level, which may be too small to move far in.
    pub fn advance(&mut self, player: &Player, scale: f32, loaded: &LoadedLevel) {
        let (rules, at) = (&loaded.level.rules.horde, player.body.position.xz());
        self.age = self.age.saturating_add(1);
        let distance = rules.lingering.as_ref().map_or(0.0, |it| it.distance * (12.0 * scale).min(1.0));
        let has_moved_on = self.travelled.length().min(at.distance(self.anchor)) >= distance;
        if has_moved_on || !player.is_alive() || self.age < GRACE {
            (self.travelled, self.anchor, self.ticks_in_place) = (Vec2::ZERO, at, 0);
        } else {
            self.ticks_in_place = self.ticks_in_place.saturating_add(1);
        }
        if self.due(rules).is_none() {
            self.strikes = 0;
        }
        let Some(aloft) = &rules.aloft else { return };
        let change = if is_aloft(player, aloft.distance, loaded) { 2 } else { -1 };
        self.air_meter = self.air_meter.saturating_add_signed(change).min(3 * ticks(aloft.after));
    }

    fn lingers(&self, rules: &HordeRules) -> Option<AttackId> {
        rules.lingering.as_ref().filter(|it| self.ticks_in_place >= ticks(it.after)).map(|it| it.attack)
    }

    fn flies(&self, rules: &HordeRules) -> Option<AttackId> {
        rules.aloft.as_ref().filter(|it| self.air_meter >= 2 * ticks(it.after)).map(|it| it.attack)
    }

    fn due(&self, rules: &HordeRules) -> Option<AttackId> {
        self.lingers(rules).or(self.flies(rules))
    }

    /// The attack that the player has earned, and how many times its damage it does.
    pub fn draw_attack(&mut self, rules: &HordeRules) -> Option<(AttackId, f32)> {
        let attack = self.due(rules)?;
        self.strikes = self.strikes.saturating_add(1);
        Some((attack, 0.5 + 0.5 * f32::from(self.strikes)))
    }

    /// Whether an attack that follows the player still has its cause.
    pub fn invite(&self, attack: AttackId, rules: &HordeRules) -> bool {
        [self.lingers(rules), self.flies(rules)].contains(&Some(attack))
    }
}
