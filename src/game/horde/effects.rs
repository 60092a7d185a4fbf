//! The effects that an enemy, an upgrade or a character sets off. None sets off another directly: a blast waits its
//! turn, so effects that trigger each other cannot recurse.

use glam::{Vec3, Vec3Swizzles};

use super::battle::Battle;
use crate::game::PlayerId;
use crate::game::combat::{Blast, Hit};
use crate::game::crowd::{Place, mood};
use crate::geom::{Agent, Gait, from_xz};
use crate::rules::{Action, Bonuses, Effect, Stat, Trigger, ZoneKind};

/// Where an effect happens, and on whose behalf.
#[derive(Clone, Copy, Default)]
pub struct Cause<'a> {
    pub by: PlayerId,
    /// Where a blast goes off.
    pub centre: Vec3,
    /// Where bunnies appear, and a zone is thrown from, along the `heading`.
    pub feet: Vec3,
    pub heading: Vec3,
    /// The enemy that has the effect. An upgrade has none.
    pub parent: Option<&'a Agent>,
    /// The level of the upgrade that has the effect.
    pub level: u8,
    /// Of a landing, in metres a second.
    pub speed: f32,
    pub bonuses: Bonuses<'a>,
}

/// Sets off an enemy's own effects. `by` is the player who popped it, or was bitten.
pub fn trigger_enemy(bunny: &Agent, trigger: Trigger, by: PlayerId, battle: &mut Battle) {
    let def = battle.def(bunny);
    for effect in def.effects_on(trigger) {
        let (feet, heading) = (bunny.position, from_xz(bunny.facing()));
        let centre = feet + Vec3::Y * (Gait::BODY_RADIUS * def.height);
        Cause { by, centre, feet, heading, parent: Some(bunny), ..Cause::default() }.apply(effect, battle);
    }
}

impl Cause<'_> {
    pub fn apply(&self, effect: &Effect, battle: &mut Battle) {
        if !battle.budget.effects.spend(1)
            || (effect.chance < 1.0 && !battle.field.random.chance(effect.chance))
        {
            return;
        }
        match effect.action {
            Action::Blast => battle.queue(self.blast(effect, self.centre)),
            Action::Decoy => self.place_zone(ZoneKind::Decoy, effect, battle),
            Action::Fire => self.place_zone(ZoneKind::Fire, effect, battle),
            Action::Heal | Action::Armour => battle.gifts.push((self.by, effect.action, effect.health)),
            Action::Gather => battle.field.carrots.draw_to(self.by, self.feet, effect.distance),
            Action::Spawn => self.spawn(effect, battle),
        }
    }

    fn blast(&self, effect: &Effect, at: Vec3) -> Blast {
        let radius = effect.radius
            + effect.radius_per_level * f32::from(self.level)
            + effect.radius_per_speed * self.speed;
        let damage = self.bonuses.apply(Stat::Damage, None, effect.damage.into());
        let hit = Hit { by: self.by, damage, ..Hit::default() };
        Blast { at, radius: self.bonuses.apply(Stat::BlastRadius, None, radius), hit }
    }

    fn place(&self, battle: &Battle) -> Option<Place> {
        match self.parent {
            Some(parent) => Some((parent.node, parent.position)),
            None => battle.ground.place_of_player(self.feet, battle.level),
        }
    }

    fn place_zone(&self, kind: ZoneKind, effect: &Effect, battle: &mut Battle) {
        if let Some((node, feet)) = self.place(battle) {
            let (_, at) = battle.ground.walk(node, feet, (self.heading * effect.distance).xz());
            battle.add_zone(kind, self.blast(effect, at + Vec3::Y * 0.5), effect.lifetime);
        }
    }

    fn spawn(&self, effect: &Effect, battle: &mut Battle) {
        let Some((node, feet)) = self.place(battle) else { return };
        let enemy = effect.enemy.unwrap_or(battle.rules.common_enemy);
        for _ in 0..effect.count {
            if !battle.budget.spawn(1, &battle.field.crowd) {
                return;
            }
            let outward = battle.field.random.heading();
            let place =
                battle.ground.walk(node, feet, outward.xz() * 0.5 * battle.rules.enemies[enemy].height);
            let mut child = battle.newborn(enemy, mood::CHARGING, place);
            if let Some(parent) = self.parent {
                // The lowest two bits select the coat.
                child.seed = child.seed & !3 | parent.seed & 3;
            }
            child.set_velocity(outward * 9.0);
            battle.add(child);
        }
    }
}
