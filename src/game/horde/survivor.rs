//! What Horde adds to a player: upgrades, regeneration, revival and the chain of pops.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::battle::{Battle, Cause, enemy_of};
use crate::game::combat::{BLAST_LIFT, Blast};
use crate::game::items::{Collector, Items};
use crate::game::movement::CharacterController;
use crate::game::triggers::{Trail, hazard_damage};
use crate::game::{Buttons, Command, Event, Player, PlayerId, SurvivorView, TICK, Upgrades, ticks};
use crate::geom::{Agent, Aim, Stance, flat};
use crate::level::{Level, Start};
use crate::rules::{HordeRules, Stat, Trigger, UpgradeId, WeaponId};

/// A landing is hard from the first of these speeds, in metres a second, and grows no harder past the second.
const HARD_LANDING: f32 = 6.0;
const HARDEST_LANDING: f32 = 25.0;
/// A bunny bites within this many times its height of a player's body.
const BITE_REACH: f32 = 0.4;
/// Each biter besides the worst adds a point of damage, up to this many.
const MAX_EXTRA_BITES: usize = 6;
/// Blasts stop throwing a player who is this fast, in metres a second.
const MAX_BOOSTED_SPEED: f32 = 30.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survivor {
    pub player: Player,
    pub upgrades: Upgrades,
    pub ticks_since_hurt: u32,
    /// How long a friend has stood by since the fall.
    pub revive_ticks: u32,
    pub kills: u32,
    pub chain: u32,
    pub ticks_since_kill: u32,
    /// A held button takes one upgrade, and not the next offer too.
    pub is_choosing: bool,
}

/// What one command made a player do.
pub struct Actions {
    pub fired: Vec<WeaponId>,
    /// The speed of a hard landing.
    pub landing: Option<f32>,
}

impl Survivor {
    pub fn new(id: PlayerId, start: Start, level: &Level) -> Self {
        let rules = &level.rules.horde;
        let mut player = Player { id, health: rules.health.into(), ..Player::default() };
        player.place(start, &CharacterController::for_level(level));
        Self { player, ticks_since_hurt: ticks(rules.bite_interval), ..Self::default() }
    }

    pub fn is_alive(&self) -> bool {
        self.player.is_alive()
    }

    pub fn feet(&self) -> Vec3 {
        self.player.body.position
    }

    /// Returns the upgrade that the command takes.
    pub fn choose(&mut self, command: Command, events: &mut Vec<Event>) -> Option<UpgradeId> {
        let choice = Buttons::CHOICES.iter().position(|&button| command.holds(button));
        if std::mem::replace(&mut self.is_choosing, choice.is_some()) {
            return None;
        }
        let upgrade = self.upgrades.choose(choice?)?;
        events.push(Event::Rewarded { who: self.player.id });
        Some(upgrade)
    }

    /// Moves, and pulls the triggers.
    pub fn act(
        &mut self,
        command: Command,
        level: &Level,
        trail: &mut Trail,
        events: &mut Vec<Event>,
    ) -> Actions {
        let rules = &level.rules.horde;
        let command = if self.is_alive() { command } else { Command::aiming(self.player.aim) };
        let fall_speed = -self.player.body.velocity.y;
        if self.player.roam(command, level, trail, events) {
            self.hurt(rules.fall_damage.into(), self.feet(), rules, events);
        }
        let has_landed = self.is_alive() && self.player.body.on_ground && fall_speed > HARD_LANDING;
        Actions {
            fired: self.player.inventory.fire_all(command, self.upgrades.arsenal(rules)),
            landing: has_landed.then_some(fall_speed.min(HARDEST_LANDING)),
        }
    }

    /// The cause of an effect that happens where the player is.
    fn cause<'a>(&'a self, battle: &Battle<'a>) -> Cause<'a> {
        Cause {
            by: self.player.id,
            centre: self.player.cylinder(battle.level).centre(),
            feet: self.feet(),
            heading: Aim::from_yaw(self.player.aim.yaw).forward(),
            bonuses: self.upgrades.bonuses(battle.rules),
            ..Cause::default()
        }
    }

    /// Sets off the effects that the player's upgrades have for this trigger.
    fn trigger(&self, trigger: Trigger, battle: &mut Battle, adjust: impl Fn(Cause) -> Cause) {
        for (upgrade, level) in self.upgrades.bonuses(battle.rules).taken() {
            for effect in upgrade.effects.iter().filter(|effect| effect.on == trigger) {
                battle.apply(effect, &adjust(Cause { level, ..self.cause(battle) }));
            }
        }
    }

    pub fn on_taken(&mut self, upgrade: UpgradeId, battle: &mut Battle) {
        let (effects, level) = (&battle.rules.upgrades[upgrade].effects, self.upgrades.level(upgrade));
        for effect in effects.iter().filter(|effect| effect.on == Trigger::Taken) {
            battle.apply(effect, &Cause { level, ..self.cause(battle) });
        }
        self.take_heals(battle);
    }

    pub fn on_landing(&self, speed: f32, battle: &mut Battle) {
        let centre = self.feet() + Vec3::Y * BLAST_LIFT;
        self.trigger(Trigger::Landing, battle, |cause| Cause { centre, speed, ..cause });
    }

    /// `clock` counts the ticks of the run.
    pub fn run_timers(&self, clock: u32, battle: &mut Battle) {
        for (upgrade, level) in self.upgrades.bonuses(battle.rules).taken() {
            for effect in upgrade.effects.iter().filter(|effect| effect.on == Trigger::Timer) {
                if clock.is_multiple_of(ticks(effect.interval / f32::from(level)).max(1)) {
                    battle.apply(effect, &Cause { level, ..self.cause(battle) });
                }
            }
        }
    }

    /// Counts a pop at this place. Returns its points, with the multiplier.
    pub fn on_kill(&mut self, points: u32, at: Vec3, battle: &mut Battle) -> u32 {
        self.kills = self.kills.saturating_add(1);
        self.chain = self.chain.saturating_add(1);
        self.ticks_since_kill = 0;
        if !battle.budget.effects.is_spent() {
            self.trigger(Trigger::Pop, battle, |cause| Cause { centre: at, feet: at, ..cause });
        }
        points * battle.rules.multiplier(self.chain)
    }

    pub fn take_heals(&mut self, battle: &mut Battle) {
        let id = self.player.id;
        for (_, health) in battle.heals.extract_if(.., |(who, _)| *who == id) {
            self.heal(health.into(), battle.rules);
        }
    }

    /// The worst biter that touches the player bites. `strength` is the share of its damage that a bite does.
    pub fn suffer_bites(&mut self, strength: f32, battle: &mut Battle) {
        let rules = battle.rules;
        if !self.is_alive() || self.ticks_since_hurt < ticks(rules.bite_interval) {
            return;
        }
        let biters = self.take_biters(battle);
        let Some(worst) = biters.iter().max_by_key(|bunny| battle.def(bunny).bite) else { return };
        let bite = battle.def(worst).bite + (biters.len() - 1).min(MAX_EXTRA_BITES) as u8;
        let damage = self.player.inventory.absorb((f32::from(bite) * strength).ceil() as u16);
        self.hurt(damage, worst.position, rules, battle.events);
        let feet = self.feet();
        let away = |from: Vec3| flat(feet - from).normalize_or(Vec3::X);
        self.player.body.push((away(worst.position) + Vec3::Y * 0.4) * rules.bite_shove);
        for mut biter in biters {
            battle.trigger(&biter, Trigger::Bite, self.player.id);
            if battle.def(&biter).throwable {
                biter.stance = Stance::TUMBLING;
                biter.set_velocity((Vec3::Y - away(biter.position)) * 5.0);
            }
            battle.crowd.add(biter);
        }
        self.trigger(Trigger::Bite, battle, |cause| cause);
    }

    /// Takes the bunnies that touch the player out of the crowd.
    fn take_biters(&self, battle: &mut Battle) -> Vec<Agent> {
        let (body, tiles) = (self.player.cylinder(battle.level), battle.crowd.tiles());
        let (rules, min_age) = (battle.rules, ticks(battle.rules.bite_interval));
        let touching = tiles.near(body.bounds()).filter(|(_, bunny)| {
            let centre = tiles.centre_of(bunny);
            body.nearest_point(centre).distance(centre) < BITE_REACH * tiles.gait_of(bunny).height + 0.15
                && bunny.is_exposed()
                && rules.enemies[enemy_of(bunny)].bite > 0
                && bunny.age_at(tiles.tick) >= min_age
                && battle.budget.reach_tests.spend(1)
                && battle.ground.reaches(bunny.node, centre, body, &battle.level.collision)
        });
        let ids: Vec<_> = touching.map(|(id, _)| id).collect();
        battle.crowd.take(&ids, battle.ground)
    }

    /// The player's own blast throws them, but does no harm.
    pub fn boost(&mut self, blast: Blast, level: &Level) {
        let body = self.player.cylinder(level);
        let speed = blast.splash(body, &level.collision) * blast.hit.knockback;
        if speed > 0.0 {
            // Twin rockets do not add up, or they would throw a player out of the level.
            let push = (body.centre() - blast.at).normalize_or(Vec3::Y) * speed;
            let share = 1.0 - self.player.body.velocity.dot(push) / (MAX_BOOSTED_SPEED * speed);
            self.player.body.push(push * share.clamp(0.0, 1.0));
        }
    }

    /// Runs its timers for one tick. `is_attended` says whether a friend stands by.
    pub fn count_down(&mut self, is_attended: bool, rules: &HordeRules, events: &mut Vec<Event>) {
        self.ticks_since_hurt = self.ticks_since_hurt.saturating_add(1);
        self.ticks_since_kill = self.ticks_since_kill.saturating_add(1);
        let vigour = self.upgrades.bonuses(rules).apply(Stat::Regeneration, None, 1.0);
        if self.ticks_since_hurt > ticks(rules.regeneration_delay / vigour) {
            self.heal(rules.regeneration * vigour * TICK, rules);
        }
        if self.ticks_since_kill > ticks(rules.chain_timeout) {
            self.chain = 0;
        }
        let is_reviving = is_attended && !self.is_alive();
        self.revive_ticks = if is_reviving { self.revive_ticks.saturating_add(1) } else { 0 };
        if self.revive_ticks >= ticks(rules.revive_time) {
            self.player.health = self.upgrades.max_health(rules) / 2.0;
            self.ticks_since_hurt = 0;
            events.push(self.player.spawned());
        }
    }

    /// Items and hurt zones.
    pub fn meet_level(
        &mut self,
        items: &mut Items,
        trail: &Trail,
        level: &Level,
        clock: u32,
        events: &mut Vec<Event>,
    ) {
        let rules = &level.rules.horde;
        let (player, max_health) = (&mut self.player, self.upgrades.max_health(rules));
        items.supply(Collector { player, trail, max_health, weapons: &rules.weapons }, level, clock, events);
        if let damage @ 1.. = hazard_damage(level, self.feet(), trail, clock) {
            self.hurt(damage, self.feet(), rules, events);
        }
    }

    fn heal(&mut self, amount: f32, rules: &HordeRules) {
        if self.is_alive() {
            let health = self.player.health;
            self.player.health = self.upgrades.max_health(rules).min(health + amount).max(health);
        }
    }

    pub fn hurt(&mut self, damage: u16, from: Vec3, rules: &HordeRules, events: &mut Vec<Event>) {
        if !self.is_alive() {
            return;
        }
        let id = self.player.id;
        self.player.wound(damage);
        self.ticks_since_hurt = 0;
        let kept = self.upgrades.bonuses(rules).apply(Stat::ChainKept, None, 0.0);
        self.chain = (f64::from(self.chain) * f64::from(kept)) as u32;
        events.push(Event::Hurt { victim: id, by: id, damage, from });
        if !self.is_alive() {
            events.push(Event::Died { victim: id, by: id, fell: false, at: self.feet() });
        }
    }

    pub fn view(&self) -> SurvivorView {
        let Self { kills, chain, revive_ticks, .. } = *self;
        SurvivorView { id: self.player.id, upgrades: self.upgrades.clone(), kills, chain, revive_ticks }
    }
}
