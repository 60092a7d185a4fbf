//! What Horde adds to a player: a character, upgrades, regeneration, revival and the chain of pops.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::battle::{Battle, Kill, enemy_of};
use super::effects::{Cause, trigger_enemy};
use super::habits::Habits;
use crate::game::combat::{BLAST_LIFT, Blast};
use crate::game::items::{Collector, Items};
use crate::game::movement::{CharacterController, STEP_HEIGHT};
use crate::game::triggers::{Trail, hazard_damage};
use crate::game::{
    Buttons, Command, Event, Harm, Loadout, Player, PlayerId, Records, SurvivorView, TICK, Upgrades, ticks,
};
use crate::geom::{Agent, Aim, Stance, flat};
use crate::level::{Level, Start};
use crate::rules::{Action, Condition, Conditions, HordeRules, Movement, Stat, Trigger, UpgradeId, WeaponId};

/// A landing is hard from the first of these speeds, in metres a second, and grows no harder past the second.
const HARD_LANDING: f32 = 6.0;
const HARDEST_LANDING: f32 = 25.0;
/// A bunny bites within this many times its height of a player's body.
const BITE_REACH: f32 = 0.4;
/// Each biter besides the worst adds a point of damage, up to this many.
const MAX_EXTRA_BITES: usize = 6;
/// Blasts stop throwing a player who is this fast, in metres a second.
const MAX_BOOSTED_SPEED: f32 = 30.0;
/// A throw upward of this many metres a second counts as a rocket jump.
const ROCKET_JUMP: f32 = 7.0;
/// A player is fast at this many times the speed of their run.
const FAST: f32 = 1.15;
const MAX_ARMOUR: u8 = 100;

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
    pub lives_used: u8,
    pub habits: Habits,
    pub records: Records,
    /// Whether anything but their own legs has added to their speed since they last ran.
    pub was_thrown: bool,
    /// What they will bring to the next run.
    pub next_loadout: Loadout,
}

/// What one command made a player do.
pub struct Actions {
    pub fired: Vec<WeaponId>,
    /// The speed of a hard landing.
    pub landing: Option<f32>,
}

impl Survivor {
    pub fn new(id: PlayerId, loadout: Loadout, start: Start, level: &Level) -> Self {
        let rules = &level.rules.horde;
        let mut player = Player { id, ..Player::default() };
        player.place(start, &CharacterController::for_level(level));
        let mut survivor = Self { player, ticks_since_hurt: ticks(rules.bite_interval), ..Self::default() };
        survivor.player.health = survivor.upgrades.max_health(rules);
        survivor.equip(loadout, rules);
        survivor
    }

    /// It takes effect now only if the player has no upgrade yet.
    pub fn equip(&mut self, loadout: Loadout, rules: &HordeRules) {
        self.next_loadout = loadout;
        if self.upgrades.taken().next().is_some() {
            return;
        }
        let share = self.player.health / self.upgrades.max_health(rules);
        for (character, is_unlocked) in [(self.upgrades.loadout.character, false), (loadout.character, true)]
        {
            for &weapon in &rules.characters[character].weapons {
                self.player.inventory.slot_mut(weapon).is_unlocked = is_unlocked;
            }
        }
        self.upgrades.equip(loadout, &self.player.inventory, rules);
        self.player.health = share.min(1.0) * self.upgrades.max_health(rules);
    }

    pub fn is_alive(&self) -> bool {
        self.player.is_alive()
    }

    /// Whether they have just been down for another `regroup_time`, and nobody is reviving them.
    pub fn is_stranded(&self, rules: &HordeRules) -> bool {
        let is_due =
            self.ticks_since_hurt > 0 && self.ticks_since_hurt.is_multiple_of(ticks(rules.regroup_time));
        is_due && !self.is_alive() && self.revive_ticks == 0
    }

    pub fn feet(&self) -> Vec3 {
        self.player.body.position
    }

    /// Returns the upgrade that the command takes.
    pub fn choose(
        &mut self,
        command: Command,
        rules: &HordeRules,
        events: &mut Vec<Event>,
    ) -> Option<UpgradeId> {
        let choice = Buttons::CHOICES.iter().position(|&button| command.holds(button));
        let rerolls = command.holds(Buttons::REROLL);
        if std::mem::replace(&mut self.is_choosing, choice.is_some() || rerolls) {
            return None;
        }
        if rerolls {
            self.upgrades.reroll(rules);
        }
        let before = self.upgrades.max_health(rules);
        let upgrade = self.upgrades.choose(choice?)?;
        let def = &rules.upgrades[upgrade];
        if let Some(weapon) = def.gives {
            self.player.inventory.slot_mut(weapon).is_unlocked = true;
        }
        if let Some((old, _)) = def.evolution() {
            self.player.inventory.slot_mut(old).is_unlocked = false;
        }
        self.player.health *= (self.upgrades.max_health(rules) / before).min(1.0);
        events.push(Event::Upgraded { who: self.player.id, upgrade });
        Some(upgrade)
    }

    /// The level's, as their upgrades change it.
    fn movement(&self, level: &Level) -> Movement {
        let (plain, bonuses) = (&level.rules.movement, self.upgrades.bonuses(&level.rules.horde));
        Movement {
            run_speed: plain.run_speed * bonuses.apply(Stat::Speed, None, 1.0),
            jump_speed: plain.jump_speed * bonuses.apply(Stat::Jump, None, 1.0),
            ..plain.clone()
        }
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
        let (movement, speed_before) = (self.movement(level), flat(self.player.body.velocity).length());
        if self.player.roam(command, level, &movement, trail, events) {
            self.hurt(rules.fall_damage.into(), Harm::Fall, self.feet(), rules, events);
        }
        self.habits.note_move(command, &self.player);
        self.note_speed(speed_before, &movement, rules);
        let has_landed = self.is_alive() && self.player.body.on_ground && fall_speed > HARD_LANDING;
        Actions {
            fired: self.player.inventory.fire_all(command, self.upgrades.arsenal(rules)),
            landing: has_landed.then_some(fall_speed.min(HARDEST_LANDING)),
        }
    }

    fn note_speed(&mut self, before: f32, movement: &Movement, rules: &HordeRules) {
        let (speed, health) =
            (flat(self.player.body.velocity).length(), self.player.health / self.upgrades.max_health(rules));
        // No step gains this much, so it was a pad.
        self.was_thrown |= speed - before > movement.ground_acceleration * TICK + 0.1;
        self.was_thrown &= speed > movement.run_speed + 0.1 || !self.player.body.on_ground;
        if !self.was_thrown {
            self.records.top_speed = self.records.top_speed.max(speed);
        }
        self.upgrades.conditions = Conditions::those_where(|condition| match condition {
            Condition::Always => true,
            Condition::Airborne => !self.player.body.on_ground,
            Condition::Fast => speed > FAST * movement.run_speed,
            Condition::Hurt => health <= 0.5,
            Condition::Unhurt => health >= 1.0,
        });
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

    /// Sets off the effects that the player's character and upgrades have for this trigger.
    pub fn trigger(&self, trigger: Trigger, battle: &mut Battle, adjust: impl Fn(Cause) -> Cause) {
        for (effect, level) in self.upgrades.bonuses(battle.rules).effects_on(trigger) {
            adjust(Cause { level, ..self.cause(battle) }).apply(effect, battle);
        }
    }

    pub fn on_taken(&self, upgrade: UpgradeId, battle: &mut Battle) {
        let (effects, level) = (&battle.rules.upgrades[upgrade].effects, self.upgrades.level(upgrade));
        for effect in effects.iter().filter(|effect| effect.on == Trigger::Taken) {
            Cause { level, ..self.cause(battle) }.apply(effect, battle);
        }
    }

    pub fn on_landing(&self, speed: f32, battle: &mut Battle) {
        let centre = self.feet() + Vec3::Y * BLAST_LIFT;
        self.trigger(Trigger::Landing, battle, |cause| Cause { centre, speed, ..cause });
    }

    /// `clock` counts the ticks of the run.
    pub fn run_timers(&self, clock: u32, battle: &mut Battle) {
        for (effect, level) in self.upgrades.bonuses(battle.rules).effects_on(Trigger::Timer) {
            if clock.is_multiple_of(ticks(effect.interval / f32::from(level)).max(1)) {
                Cause { level, ..self.cause(battle) }.apply(effect, battle);
            }
        }
    }

    /// Counts a pop. Returns its points, with the multiplier.
    pub fn on_kill(&mut self, kill: &Kill, battle: &mut Battle) -> u32 {
        self.kills = self.kills.saturating_add(1);
        self.chain = self.chain.saturating_add(1);
        self.ticks_since_kill = 0;
        if let Some(weapon) = kill.hit.weapon {
            count_one(&mut self.records.pops, weapon);
        }
        if !battle.budget.effects.is_spent() {
            let (feet, centre) = (kill.bunny.position, kill.bunny.position + Vec3::Y * 0.5);
            self.trigger(Trigger::Pop, battle, |cause| Cause { centre, feet, ..cause });
        }
        battle.def(&kill.bunny).points * battle.rules.multiplier(self.chain)
    }

    pub fn take_gifts(&mut self, battle: &mut Battle) {
        let id = self.player.id;
        for (_, action, amount) in battle.gifts.extract_if(.., |(who, ..)| *who == id) {
            let armour = &mut self.player.inventory.armour;
            if action == Action::Armour {
                *armour = armour.saturating_add(amount).min(MAX_ARMOUR).max(*armour);
            } else {
                self.heal(amount.into(), battle.rules);
            }
        }
    }

    /// The worst biter that touches the player bites.
    pub fn suffer_bites(&mut self, battle: &mut Battle) {
        let rules = battle.rules;
        if !self.is_alive() || self.ticks_since_hurt < ticks(rules.bite_interval) {
            return;
        }
        let biters = self.take_biters(battle);
        let all = biters.iter().map(|bunny| (*bunny, 1.0)).chain(self.touching_elite(battle));
        let bite = |&(bunny, fury): &(Agent, f32)| f32::from(battle.def(&bunny).bite) * fury;
        let Some(worst) = all.max_by(|a, b| bite(a).total_cmp(&bite(b))) else { return };
        let damage = (bite(&worst) + biters.len().saturating_sub(1).min(MAX_EXTRA_BITES) as f32)
            * battle.difficulty.bite();
        let (worst, feet) = (worst.0, self.feet());
        self.suffer(damage, Harm::Bite(enemy_of(&worst)), worst.position, rules, battle.events);
        let away = |from: Vec3| flat(feet - from).normalize_or(Vec3::X);
        self.player.body.push((away(worst.position) + Vec3::Y * 0.4) * rules.bite_shove);
        for mut biter in biters {
            trigger_enemy(&biter, Trigger::Bite, self.player.id, battle);
            if battle.def(&biter).throwable {
                biter.stance = Stance::TUMBLING;
                biter.set_velocity((Vec3::Y - away(biter.position)) * 5.0);
            }
            battle.field.crowd.add(biter);
        }
        self.trigger(Trigger::Bite, battle, |cause| cause);
    }

    /// With its fury. One that is in the middle of a move hurts by that alone.
    fn touching_elite(&self, battle: &Battle) -> Option<(Agent, f32)> {
        let (body, rules) = (self.player.cylinder(battle.level), battle.rules);
        battle.field.elites.all.iter().find_map(|elite| {
            let def = battle.def(&elite.agent);
            let is_moving = elite.attack.is_some_and(|hazard| rules.attacks[hazard.attack].moves_attacker());
            let (centre, radius) = (def.bite > 0 && !is_moving).then(|| elite.view(rules).body(def))?;
            let touches = body.nearest_point(centre).distance(centre) < radius + 0.5
                && elite.age > ticks(2.0)
                && battle.ground.reaches(elite.agent.node, centre, body, &battle.level.collision);
            touches.then(|| (elite.agent, elite.fury(def)))
        })
    }

    /// Takes the bunnies that touch the player out of the crowd.
    fn take_biters(&self, battle: &mut Battle) -> Vec<Agent> {
        let (body, tiles) = (self.player.cylinder(battle.level), battle.field.crowd.tiles());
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
        battle.field.crowd.take(&ids, battle.ground)
    }

    /// The player's own blast throws them if it is below their knees, but does no harm. One that is higher hit a
    /// bunny, and was not meant as a jump.
    pub fn boost(&mut self, blast: Blast, level: &Level) {
        let body = self.player.cylinder(level);
        let speed = blast.splash(body, &level.collision) * blast.hit.knockback;
        if speed > 0.0 && blast.at.y < self.feet().y + 0.5 * STEP_HEIGHT {
            // Twin rockets do not add up, or they would throw a player out of the level.
            let push = (body.centre() - blast.at).normalize_or(Vec3::Y) * speed;
            let share = 1.0 - self.player.body.velocity.dot(push) / (MAX_BOOSTED_SPEED * speed);
            self.player.body.push(push * share.clamp(0.0, 1.0));
            self.records.rocket_jumps =
                self.records.rocket_jumps.saturating_add((push.y * share > ROCKET_JUMP).into());
            self.was_thrown = true;
        }
    }

    /// Runs its timers for one tick. `is_attended` says whether a friend stands by.
    pub fn count_down(&mut self, is_attended: bool, rules: &HordeRules, events: &mut Vec<Event>) {
        self.ticks_since_hurt = self.ticks_since_hurt.saturating_add(1);
        self.ticks_since_kill = self.ticks_since_kill.saturating_add(1);
        if self.is_alive() {
            self.records.longest_unhurt = self.records.longest_unhurt.max(self.ticks_since_hurt);
        }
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
            self.get_up(rules, events);
        }
    }

    fn get_up(&mut self, rules: &HordeRules, events: &mut Vec<Event>) {
        self.player.health = self.upgrades.max_health(rules) / 2.0;
        self.ticks_since_hurt = 0;
        events.push(self.player.spawned());
    }

    /// A fallen player gets up alone, if they have a spare life.
    pub fn use_spare_life(&mut self, battle: &mut Battle) {
        if !self.is_alive()
            && f32::from(self.lives_used)
                < self.upgrades.bonuses(battle.rules).apply(Stat::Lives, None, 0.0).floor()
        {
            self.lives_used += 1;
            self.get_up(battle.rules, battle.events);
            self.trigger(Trigger::Rescue, battle, |cause| cause);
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
            self.hurt(damage, Harm::HurtZone, self.feet(), rules, events);
        }
    }

    fn heal(&mut self, amount: f32, rules: &HordeRules) {
        if self.is_alive() {
            let health = self.player.health;
            self.player.health = self.upgrades.max_health(rules).min(health + amount).max(health);
        }
    }

    /// An enemy's damage, which upgrades and armour lessen.
    pub fn suffer(
        &mut self,
        damage: f32,
        harm: Harm,
        from: Vec3,
        rules: &HordeRules,
        events: &mut Vec<Event>,
    ) {
        let taken = damage * self.upgrades.bonuses(rules).apply(Stat::DamageTaken, None, 1.0);
        let damage = self.player.inventory.absorb(taken.ceil() as u16);
        self.was_thrown = true;
        self.hurt(damage, harm, from, rules, events);
    }

    pub fn hurt(&mut self, damage: u16, harm: Harm, from: Vec3, rules: &HordeRules, events: &mut Vec<Event>) {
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
            self.records.felled_by = Some(harm);
            events.push(Event::Died { victim: id, by: id, fell: false, at: self.feet() });
        }
    }

    pub fn view(&self) -> SurvivorView {
        let Self { kills, chain, revive_ticks, .. } = *self;
        SurvivorView {
            id: self.player.id,
            upgrades: self.upgrades.clone(),
            kills,
            chain,
            revive_ticks,
            records: self.records.clone(),
        }
    }
}

/// Adds one to the count that has this key.
pub fn count_one<Key: PartialEq>(counts: &mut Vec<(Key, u32)>, key: Key) {
    match counts.iter_mut().find(|(known, _)| *known == key) {
        Some((_, count)) => *count = count.saturating_add(1),
        None => counts.push((key, 1)),
    }
}
