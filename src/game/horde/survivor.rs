//! One player of Horde: movement, health, cooldowns and the chain of pops.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::TUNING;
use super::field::is_sane;
use super::upgrades::{Upgrade, Upgrades};
use crate::game::items::{Collector, Items};
use crate::game::movement::{Body, CharacterController};
use crate::game::triggers::{Trail, hazard_damage, move_player};
use crate::game::{Buttons, Command, Event, Inventory, PlayerId, PlayerView, TICK, Weapon, ticks};
use crate::geom::Aim;
use crate::level::Level;

/// A landing at this many metres a second is a stomp.
const STOMP_SPEED: f32 = 6.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survivor {
    pub id: PlayerId,
    pub body: Body,
    pub aim: Aim,
    /// 0 when fallen.
    pub health: f32,
    pub upgrades: Upgrades,
    pub inventory: Inventory,
    /// By weapon, in ticks.
    pub cooldowns: [u32; 4],
    pub ticks_since_hurt: u32,
    /// How long a friend has stood by since the fall.
    pub revive_ticks: u32,
    pub kills: u32,
    pub chain: u32,
    pub ticks_since_kill: u32,
    /// A held button takes one upgrade, and not the next offer too.
    pub is_choosing: bool,
}

#[derive(Default)]
pub struct Actions {
    pub fired: Vec<Weapon>,
    /// The speed of a hard landing.
    pub stomp: Option<f32>,
}

impl Survivor {
    pub fn new(id: PlayerId, position: Vec3, aim: Aim, level: &Level) -> Self {
        let body = Body::spawn(position, &CharacterController::for_level(level));
        let ticks_since_hurt = ticks(TUNING.bite_interval);
        Self { id, body, aim, health: TUNING.health.into(), ticks_since_hurt, ..Self::default() }
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    pub(super) fn is_valid(&self) -> bool {
        let counts =
            [self.ticks_since_hurt, self.ticks_since_kill, self.revive_ticks, self.kills, self.chain];
        (is_sane(self.body.position)
            && self.body.velocity.length() < 1e4
            && self.aim.yaw.abs() + self.aim.pitch.abs() < 1e3)
            && self.upgrades.is_valid()
            && (0.0..=self.max_health().max(u8::MAX.into())).contains(&self.health)
            && counts.iter().all(|&count| count < 1 << 30)
    }

    pub fn max_health(&self) -> f32 {
        f32::from(TUNING.health) * self.upgrades.factor(Upgrade::ThickCoat, 0.25)
    }

    pub fn multiplier(&self) -> u32 {
        1 + TUNING.chain_steps.iter().filter(|&&step| self.chain >= step).count() as u32
    }

    /// In ticks.
    pub fn cooldown_of(&self, weapon: Weapon) -> u32 {
        let (upgrade, step) =
            if weapon == Weapon::Ball { (Upgrade::RapidFire, 0.25) } else { (Upgrade::QuickHands, 0.2) };
        ticks(TUNING.cooldowns[weapon as usize] / self.upgrades.factor(upgrade, step))
    }

    /// The player has the first `weapons`.
    pub(super) fn apply_command(
        &mut self,
        command: Command,
        weapons: usize,
        level: &Level,
        trail: &mut Trail,
        events: &mut Vec<Event>,
    ) -> Actions {
        self.choose(command, events);
        let command = if self.is_alive() { command } else { Command::aiming(self.aim) };
        let fall_speed = -self.body.velocity.y;
        let controller = CharacterController::for_level(level);
        move_player((self.id, &mut self.body, &mut self.aim), command, &controller, trail, events);
        if self.body.has_fallen_out(level) {
            let Self { body, aim, .. } =
                Self::new(self.id, level.starts[0].position, level.starts[0].aim, level);
            (self.body, self.aim) = (body, aim);
            events.push(Event::Spawned { who: self.id, at: body.position, aim });
            self.hurt(TUNING.fall_damage, body.position, events);
        }
        let mut actions = Actions::default();
        for weapon in Weapon::ALL {
            let (i, full) = (weapon as usize, self.cooldown_of(weapon));
            self.cooldowns[i] = self.cooldowns[i].saturating_sub(1);
            // A picked-up shot needs only a third of the reload, and no unlocking.
            if command.holds(weapon.button())
                && (i < weapons && self.cooldowns[i] == 0
                    || self.cooldowns[i] <= full - full / 3 && self.inventory.spend(weapon))
            {
                self.cooldowns[i] = full;
                actions.fired.push(weapon);
            }
        }
        actions.stomp =
            (self.is_alive() && self.body.on_ground && fall_speed > STOMP_SPEED).then_some(fall_speed);
        actions
    }

    fn choose(&mut self, command: Command, events: &mut Vec<Event>) {
        let choice = Buttons::CHOICES.iter().position(|&button| command.holds(button));
        let was_choosing = std::mem::replace(&mut self.is_choosing, choice.is_some());
        let Some((offer, choice)) = self.upgrades.offer.zip(choice).filter(|_| !was_choosing) else { return };
        self.upgrades.take(offer[choice]);
        if offer[choice] == Upgrade::ThickCoat {
            self.heal(self.max_health());
        }
        events.push(Event::Rewarded { who: self.id });
    }

    /// Runs its timers for one tick. `is_attended` says whether a friend stands by.
    pub(super) fn count_down(&mut self, is_attended: bool, events: &mut Vec<Event>) {
        (self.ticks_since_hurt, self.ticks_since_kill) =
            (self.ticks_since_hurt + 1, self.ticks_since_kill + 1);
        let snack = self.upgrades.factor(Upgrade::Snack, 0.5);
        if self.ticks_since_hurt > ticks(TUNING.regeneration_delay / snack) {
            self.heal(TUNING.regeneration * snack * TICK);
        }
        if self.ticks_since_kill > ticks(TUNING.chain_timeout) {
            self.chain = 0;
        }
        self.revive_ticks = if is_attended && !self.is_alive() { self.revive_ticks + 1 } else { 0 };
        if self.revive_ticks >= ticks(TUNING.revive_time) {
            (self.health, self.ticks_since_hurt) = (self.max_health() / 2.0, 0);
            events.push(Event::Spawned { who: self.id, at: self.body.position, aim: self.aim });
        }
    }

    /// Items and hurt zones.
    pub(super) fn meet_level(
        &mut self,
        items: &mut Items,
        trail: &Trail,
        level: &Level,
        clock: u32,
        events: &mut Vec<Event>,
    ) {
        let (id, feet, health, max_health) = (self.id, self.body.position, self.health, self.max_health());
        let player = Collector { id, feet, trail, health, max_health, inventory: &mut self.inventory };
        self.health = items.supply(player, level, clock, events);
        if let damage @ 1.. = hazard_damage(level, feet, trail, clock) {
            self.hurt(damage, feet, events);
        }
    }

    pub(super) fn heal(&mut self, amount: f32) {
        if self.is_alive() {
            self.health = self.max_health().min(self.health + amount).max(self.health);
        }
    }

    pub(super) fn is_vulnerable(&self) -> bool {
        self.is_alive() && self.ticks_since_hurt >= ticks(TUNING.bite_interval)
    }

    pub(super) fn hurt(&mut self, damage: u8, from: Vec3, events: &mut Vec<Event>) {
        if !self.is_alive() {
            return;
        }
        (self.health, self.ticks_since_hurt) = ((self.health - f32::from(damage)).max(0.0), 0);
        self.chain = self.chain * u32::from(self.upgrades.level(Upgrade::CoolHead)) / 4;
        events.push(Event::Hurt { victim: self.id, by: self.id, damage, from });
        if !self.is_alive() {
            events.push(Event::Died { victim: self.id, by: self.id, fell: false, at: self.body.position });
        }
    }

    /// Returns the points, with the multiplier.
    pub(super) fn count_kill(&mut self, points: u32) -> u32 {
        (self.kills, self.chain, self.ticks_since_kill) = (self.kills + 1, self.chain + 1, 0);
        points * self.multiplier()
    }

    pub fn view(&self) -> PlayerView {
        let (id, health, inventory) = (self.id, self.health.ceil() as u8, self.inventory);
        PlayerView { id, health, inventory, ..PlayerView::solo(self.body, self.aim) }
    }
}
