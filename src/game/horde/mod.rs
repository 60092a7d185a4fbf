//! Horde: outlast a herd that breeds in its warrens until the time is up, and then its boss.
//!
//! The [`Battlefield`] holds the enemies, and a [`Battle`] is one tick's view of it as a target. The [`Director`] adds to
//! it, through a [`Spawner`].

mod attackers;
mod battle;
mod battlefield;
mod budget;
mod carrots;
mod difficulty;
mod director;
mod effects;
mod elite;
mod habits;
mod hazards;
mod spawner;
mod spoils;
mod stampede;
mod survivor;
mod victory;
mod warrens;

use std::sync::Arc;

use battle::{Battle, boost_of, enemy_of};
use battlefield::Battlefield;
use carrots::Gatherer;
use difficulty::Difficulty;
pub use difficulty::herd_capacity;
use director::Director;
use glam::{Vec3, Vec3Swizzles};
use hazards::Hazards;
use serde::{Deserialize, Serialize};
use spawner::Spawner;
use survivor::Survivor;
use xxhash_rust::xxh3::Xxh3Default;

use super::combat::{Blast, Obstacles, Shots};
use super::crowd::mood;
use super::items::Items;
use super::movement::{Body, CharacterController};
use super::triggers::Trail;
use super::{
    Buttons, Change, Command, Event, GameMode, Hazard, HordeView, LoadedLevel, Loadout, Mode, ModeView,
    Movers, Outcome, Player, PlayerId, Prediction, RunOptions, RunTally, Snapshot, hash_into, thin_out,
    ticks,
};
use crate::geom::Agent;
use crate::level::{Level, Start};
use crate::rules::{IdMap, Rules, Stat, Travel, Trigger, WeaponDef};

const MAX_SURVIVORS: u8 = Mode::HORDE.info().max_players;
const MAX_PROJECTILES: usize = 2048;
/// A guest runs only this many of its own ahead. Its older ones are shown where the host has them.
const MAX_PREDICTED: usize = 192;
const TICKS_PER_POPULATION_SAMPLE: u32 = ticks(5.0);
/// Twice a second, the nearest charger within this many metres that `calls` gives itself away.
const CALL_RANGE: f32 = 22.0;
/// After the end, another run can start only this much later, so that everyone sees the result.
const RESULT_TICKS: u32 = ticks(3.0);

#[derive(Serialize, Deserialize)]
pub struct Horde {
    options: RunOptions,
    survivors: Vec<Survivor>,
    /// Each with the team's level when they went. It is saved and hashed apart, so that a run with nobody away keeps
    /// the hashes that its replay has.
    #[serde(skip)]
    away: Vec<(Survivor, u32)>,
    field: Battlefield,
    director: Director,
    hazards: Hazards,
    shots: Shots<MAX_PROJECTILES>,
    items: Items,
    tally: RunTally,
    outcome: Outcome,
    ticks_since_end: u32,
}

impl Horde {
    pub fn new(loaded: &LoadedLevel, options: RunOptions, seed: u64) -> Self {
        let (mut field, mut director, start) =
            (Battlefield::new(loaded, seed), Director::default(), loaded.level.starts[0]);
        let events = &mut Vec::new();
        let battle = &mut Battle::new(&mut field, events, loaded, Difficulty::new(options, 0, 1, loaded));
        // A new player should see the first bunnies come.
        let spawner = &mut Spawner { battle, players: &[start.position], ahead: start.aim.forward() };
        director.open(options.population.unwrap_or(0), spawner);
        Self {
            options,
            survivors: Vec::new(),
            away: Vec::new(),
            tally: RunTally { peak_bunnies: field.crowd.tiles().count, ..RunTally::default() },
            field,
            director,
            hazards: Hazards::default(),
            shots: Shots::default(),
            items: Items::default(),
            outcome: Outcome::Playing,
            ticks_since_end: 0,
        }
    }

    /// `None` if the bytes are not a state that a run on this level could have.
    pub fn restore(bytes: &[u8], loaded: &LoadedLevel) -> Option<Self> {
        let ((mut game, away), crowd) = postcard::take_from_bytes::<(Self, _)>(bytes).ok()?;
        game.away = away;
        let is_valid = game.options.is_valid()
            && game.director.is_valid(loaded.ground().nodes.len())
            && game.everyone().count() <= MAX_SURVIVORS.into()
            && game.everyone().all(|it| it.player.id < MAX_SURVIVORS && it.player.is_valid())
            && game.shots.is_valid()
            && game.items.is_valid(&loaded.level)
            && game.hazards.is_valid();
        is_valid.then(|| game.field.restore(crowd, loaded))??;
        Some(game)
    }

    /// Those who are away too.
    fn everyone(&self) -> impl Iterator<Item = &Survivor> {
        self.survivors.iter().chain(self.away.iter().map(|(survivor, _)| survivor))
    }

    /// A player starts at the first start, or in mid-run beside a friend and with every offer so far still to choose
    /// from. Joining an abandoned run starts a new one.
    fn join(&mut self, id: PlayerId, loadout: Loadout, loaded: &LoadedLevel) {
        if id >= MAX_SURVIVORS || self.survivors.iter().any(|survivor| survivor.player.id == id) {
            return;
        }
        if let Some(index) = self.away.iter().position(|(survivor, _)| survivor.player.id == id) {
            let (mut survivor, level) = self.away.remove(index);
            let missed = self.field.carrots.level.saturating_sub(level).min(u8::MAX.into());
            survivor.upgrades.owed = survivor.upgrades.owed.saturating_add(missed as u8);
            return self.survivors.push(survivor);
        }
        if self.everyone().next().is_none() && self.director.clock > 0 {
            self.restart(loaded);
        }
        let mut survivor = Survivor::new(id, loadout, self.start_for(id, loaded), &loaded.level);
        survivor.upgrades.owed = self.field.carrots.level.min(u8::MAX.into()) as u8;
        self.survivors.push(survivor);
    }

    fn start_for(&self, id: PlayerId, loaded: &LoadedLevel) -> Start {
        let Some(friend) = self.survivors.iter().find(|it| it.is_alive()) else {
            return loaded.level.starts[0];
        };
        let (ground, aim) = (loaded.ground(), friend.player.aim);
        let side = f32::from(id.div_ceil(2)) * if id % 2 == 1 { 1.5 } else { -1.5 };
        let beside = |(node, feet)| ground.walk(node, feet, (aim.right() * side - aim.forward()).xz()).1;
        let position = ground.place_of_player(friend.feet(), &loaded.level).map_or(friend.feet(), beside);
        Start { position, aim, ..Start::default() }
    }

    /// The players whom the herd is after.
    fn hunted(&self) -> impl Iterator<Item = &Survivor> {
        let is_over = self.outcome != Outcome::Playing;
        self.survivors.iter().filter(move |it| it.is_alive() || is_over)
    }

    fn positions(&self) -> Vec<Vec3> {
        self.hunted().map(Survivor::feet).collect()
    }

    /// A new run, with the same players.
    fn restart(&mut self, loaded: &LoadedLevel) {
        let next = Self::new(
            loaded,
            RunOptions { population: None, ..self.options },
            self.field.random.below(1 << 31) as u64,
        );
        for survivor in std::mem::replace(self, next).survivors {
            self.join(survivor.player.id, survivor.next_loadout, loaded);
        }
    }

    /// Once the result has been shown for a while, any player may start the next run.
    fn await_restart(
        &mut self,
        commands: &[(PlayerId, Command)],
        loaded: &LoadedLevel,
        events: &mut Vec<Event>,
    ) {
        self.ticks_since_end = self.ticks_since_end.saturating_add(1);
        if self.ticks_since_end >= RESULT_TICKS
            && commands.iter().any(|(_, command)| command.holds(Buttons::CONTINUE))
        {
            self.restart(loaded);
            events.extend(self.survivors.iter().map(|survivor| survivor.player.spawned()));
        }
    }

    fn count_herd(&mut self) {
        let count = self.field.crowd.tiles().count;
        self.tally.peak_bunnies = self.tally.peak_bunnies.max(count);
        self.tally.peak_charging = self.tally.peak_charging.max(self.director.charging);
        if self.director.clock % TICKS_PER_POPULATION_SAMPLE == 1 {
            Arc::make_mut(&mut self.tally.populations).push(count);
        }
    }

    /// Deals the offers that are owed, and revives.
    fn reward(&mut self, level: &Level, events: &mut Vec<Event>) {
        let (rules, standing) = (&level.rules.horde, self.positions());
        for survivor in &mut self.survivors {
            let Survivor { player, upgrades, .. } = survivor;
            if upgrades.deal(&player.inventory, self.field.carrots.level, rules, &mut self.field.random) {
                events.push(Event::Rewarded { who: player.id });
            }
            let body = player.cylinder(level);
            let is_beside = |&feet: &Vec3| {
                feet.distance(body.base) < rules.revive_distance
                    && level.collision.reaches(level.body.eye_at(feet), body)
            };
            let is_attended = !survivor.is_alive() && standing.iter().any(is_beside);
            survivor.count_down(is_attended, rules, events);
        }
    }

    /// A player who has fallen on a perch would otherwise stay down for the rest of the run.
    fn regroup(&mut self, loaded: &LoadedLevel) {
        for index in 0..self.survivors.len() {
            if self.survivors[index].is_stranded(&loaded.level.rules.horde) {
                let Player { id, aim, .. } = self.survivors[index].player;
                let start = Start { aim, ..self.start_for(id, loaded) };
                self.survivors[index].player.place(start, &CharacterController::for_level(&loaded.level));
            }
        }
    }

    fn judge(&mut self, events: &mut Vec<Event>) {
        if !self.everyone().any(Survivor::is_alive) {
            self.outcome = Outcome::Lost;
            events.push(Event::Caught);
        } else if self.director.has_sent_boss && !self.field.elites.has_boss() && !self.options.is_endless {
            self.outcome = Outcome::Won;
            self.field.crowd.change_all_moods(|_| mood::GRAZING);
            events.push(Event::WaveWon);
        } else {
            return;
        }
        (self.hazards, self.director.stampede) = Default::default();
        self.field.elites.all.iter_mut().for_each(|elite| elite.attack = None);
    }
}

impl GameMode for Horde {
    fn step(&mut self, commands: &[(PlayerId, Command)], loaded: &LoadedLevel, events: &mut Vec<Event>) {
        if self.outcome != Outcome::Playing {
            self.await_restart(commands, loaded, events);
        }
        let (level, rules, players) = (&loaded.level, &loaded.level.rules.horde, &self.positions());
        let difficulty = Difficulty::new(self.options, self.director.clock, self.survivors.len(), loaded);
        let velocities: Vec<_> = self.hunted().map(|it| it.player.body.velocity).collect();
        let landed = self.field.steer_crowd(players, &velocities, &difficulty, loaded);

        let Self { survivors, field, shots, director, hazards, items, tally, .. } = self;
        let battle = &mut Battle::new(field, events, loaded, difficulty);
        landed.iter().for_each(|bunny| battle.show_pop(bunny));
        // The herd lives on under the closing camera.
        let is_playing = self.outcome == Outcome::Playing && !players.is_empty();
        if is_playing {
            items.count_down();
            for survivor in survivors.iter_mut() {
                let trail = apply_commands(survivor, commands, shots, battle);
                if survivor.is_alive() {
                    survivor.meet_level(items, &trail, level, director.clock, battle.events);
                    survivor.run_timers(director.clock, battle);
                }
                survivor.suffer_bites(battle);
            }
        }
        shots.advance(&rules.weapons, level, battle);
        for &blast in &battle.boosts {
            if let Some(owner) = survivors.iter_mut().find(|it| it.player.id == blast.hit.by) {
                owner.boost(blast, level);
            }
        }
        battle.run_zones();
        battle.set_off_blasts();
        if is_playing {
            if spoils::hurt_elites(survivors, tally, battle) {
                director.begin_lull(rules);
            }
            spoils::settle_pops(survivors, tally, battle);
            gather_carrots(survivors, director.clock, battle);
            fight_back(survivors, director, hazards, &mut Spawner { battle, players, ahead: Vec3::ZERO });
            for survivor in survivors.iter_mut() {
                survivor.use_spare_life(battle);
                survivor.take_gifts(battle);
            }
            self.count_herd();
            self.reward(level, events);
            self.regroup(loaded);
        } else {
            let tick = battle.field.crowd.tiles().tick as u16;
            battle.field.elites.all.iter_mut().for_each(|elite| elite.agent.tick = tick);
            if let (Outcome::Won, Some(&centre)) = (self.outcome, players.first()) {
                victory::spread_wave(centre, self.ticks_since_end, battle);
            }
        }
        if self.outcome == Outcome::Playing && !self.survivors.is_empty() {
            self.judge(events);
        }
    }

    fn reload(&mut self, loaded: &LoadedLevel, old: &Rules) {
        let (old, rules) = (&old.horde, &loaded.level.rules.horde);
        let (weapons, enemies) =
            (IdMap::between(&old.weapons, &rules.weapons), IdMap::between(&old.enemies, &rules.enemies));
        let upgrades = IdMap::between(&old.upgrades, &rules.upgrades);
        let attacks = IdMap::between(&old.attacks, &rules.attacks);
        let characters = IdMap::between(&old.characters, &rules.characters);
        for survivor in self.survivors.iter_mut().chain(self.away.iter_mut().map(|(survivor, _)| survivor)) {
            survivor.player.body.depenetrate(&CharacterController::for_level(&loaded.level));
            if survivor.upgrades.taken().next().is_none() {
                // The character's weapons are given again below, by the new rules.
                survivor.player.inventory.slots.iter_mut().for_each(|slot| slot.is_unlocked = false);
            }
            survivor.player.inventory.renumber(&weapons);
            survivor.upgrades.renumber(&upgrades, &characters);
            survivor.next_loadout.character =
                characters.id(survivor.next_loadout.character).unwrap_or_default();
            survivor.equip(survivor.next_loadout, rules);
            survivor.records.renumber(&weapons, &enemies, &attacks);
        }
        enemies.renumber_keys(&mut self.tally.destroyed);
        self.shots.renumber(&weapons);
        let had_boss = self.field.elites.has_boss();
        self.field.reload(loaded, &enemies, &weapons);
        // If the boss's kind has gone, another has to come, or the run would be won by saving a file.
        self.director.has_sent_boss &= !had_boss || self.field.elites.has_boss();
        self.director.reload(loaded.ground(), &enemies);
        (self.items, self.hazards) = Default::default();
    }

    fn snapshot(&self, rules: &Rules) -> Snapshot {
        let Self { field, director, .. } = self;
        let view = HordeView {
            options: self.options,
            crowd: field.crowd.tiles().clone(),
            charging: director.charging,
            stampede: director.stampede.as_ref().map(|stampede| stampede.view),
            is_lull: director.lull > 0,
            elites: field.elites.all.iter().map(|elite| elite.view(&rules.horde)).collect(),
            hazards: self.hazards.iter().copied().collect(),
            zones: field.zones.clone(),
            carrots: field.carrots.clumps.clone(),
            level: field.carrots.level,
            level_progress: field.carrots.progress.min(1.0),
            survivors: self.survivors.iter().map(Survivor::view).collect(),
            clock: director.clock,
            tally: self.tally.clone(),
        };
        Snapshot {
            outcome: self.outcome,
            players: self.survivors.iter().map(|survivor| survivor.player.view()).collect(),
            projectiles: self.shots.projectiles.clone(),
            taken_items: self.items.taken(),
            mode: ModeView::Horde(Box::new(view)),
            ..Snapshot::default()
        }
    }

    fn bodies(&mut self) -> Vec<&mut Body> {
        self.survivors.iter_mut().map(|it| &mut it.player.body).collect()
    }

    fn besieged_doors(&self, loaded: &LoadedLevel) -> Vec<usize> {
        self.field.piles.besieged_doors(loaded.ground())
    }

    fn hash_into(&self, hasher: &mut Xxh3Default) {
        hash_into(hasher, &(self, &self.field.crowd));
        self.away.iter().for_each(|away| hash_into(hasher, away));
    }

    fn apply(&mut self, change: Change, loaded: &LoadedLevel) {
        match change {
            Change::Joined(id) => self.join(id, Loadout::default(), loaded),
            Change::Equipped(id, loadout) => {
                let survivor = self.survivors.iter_mut().find(|survivor| survivor.player.id == id);
                survivor.into_iter().for_each(|it| it.equip(loadout, &loaded.level.rules.horde));
            }
            Change::Left(id) => {
                self.survivors.retain(|survivor| survivor.player.id != id);
                self.away.retain(|(survivor, _)| survivor.player.id != id);
            }
            Change::Away(id) => {
                let gone = self.survivors.extract_if(.., |survivor| survivor.player.id == id);
                self.away.extend(gone.map(|survivor| (survivor, self.field.carrots.level)));
            }
            Change::Held(_) | Change::SwitchedTeam(_) | Change::Intermission(..) => {}
        }
    }

    fn save(&self, out: Vec<u8>) -> Option<Vec<u8>> {
        Some(
            self.field
                .crowd
                .save(postcard::to_extend(&(self, &self.away), out).expect("game state is plain data")),
        )
    }

    /// The player's shots meet only the level.
    fn predict(
        &self,
        id: PlayerId,
        commands: &[Command],
        mut placed: Level,
        mut movers: Movers,
    ) -> Option<Prediction> {
        let ruleset = placed.rules.clone();
        let rules = &ruleset.horde;
        let others =
            Vec::from_iter(self.survivors.iter().filter(|it| it.player.id != id).map(Survivor::feet));
        let mut survivor = self.survivors.iter().find(|survivor| survivor.player.id == id)?.clone();
        let own = self.shots.projectiles.iter().filter(|projectile| projectile.owner() == id);
        let mut projectiles: Vec<_> = own.copied().collect();
        let newest = projectiles.drain(projectiles.len().saturating_sub(MAX_PREDICTED)..);
        let (mut shots, mut events) = (Shots::<MAX_PREDICTED>::of(newest), Vec::new());
        let commands = if self.outcome == Outcome::Playing { commands } else { &[] };
        for (number, &command) in (1..).zip(commands) {
            events.clear();
            movers.step(&mut placed, &mut [&mut survivor.player.body], &others, &mut events);
            let level = &placed;
            survivor.choose(command, rules, &mut events);
            let actions = survivor.act(command, level, &mut Trail::default(), &mut events);
            let mut boosts = Vec::new();
            let on_blast = |blast: Blast, weapon: &WeaponDef| boosts.extend(boost_of(blast, weapon));
            let walls =
                &mut Obstacles { bodies: &[], collision: &level.collision, events: &mut events, on_blast };
            // A beam that throws nobody leaves only its events, and only the last command's are wanted.
            let matters = |def: &WeaponDef| {
                def.travel != Travel::Hitscan || def.boost.is_some() || number == commands.len()
            };
            for weapon in actions.fired.into_iter().filter(|&weapon| matters(&rules.weapons[weapon])) {
                shots.fire(weapon, &survivor.player, survivor.upgrades.arsenal(rules), level, walls);
            }
            shots.advance(&rules.weapons, level, walls);
            boosts.into_iter().for_each(|blast| survivor.boost(blast, level));
            movers.take_shots(level, &mut events);
        }
        let Survivor { player, upgrades, .. } = survivor;
        projectiles.extend(shots.projectiles);
        thin_out(&mut events);
        Some(Prediction { player, projectiles, upgrades: Some(upgrades), movers, events })
    }
}

/// Applies those of the commands that are this player's. Returns where they went.
fn apply_commands(
    survivor: &mut Survivor,
    commands: &[(PlayerId, Command)],
    shots: &mut Shots<MAX_PROJECTILES>,
    battle: &mut Battle,
) -> Trail {
    let (id, level, mut trail) = (survivor.player.id, battle.level, Trail::default());
    for &(_, command) in commands.iter().filter(|(owner, _)| *owner == id) {
        if let Some(upgrade) = survivor.choose(command, battle.rules, battle.events) {
            survivor.on_taken(upgrade, battle);
        }
        let actions = survivor.act(command, level, &mut trail, battle.events);
        for weapon in actions.fired {
            shots.fire(weapon, &survivor.player, survivor.upgrades.arsenal(battle.rules), level, battle);
        }
        if let Some(speed) = actions.landing {
            survivor.on_landing(speed, battle);
        }
    }
    trail
}

/// Each level that the carrots bring gives every player an offer.
fn gather_carrots(survivors: &mut [Survivor], clock: u32, battle: &mut Battle) {
    let Battle { rules, level, .. } = *battle;
    let gatherer = |survivor: &Survivor| Gatherer {
        id: survivor.player.id,
        body: survivor.player.cylinder(level),
        magnet: survivor.upgrades.bonuses(rules).apply(Stat::Magnet, None, rules.magnet),
        harvest: survivor.upgrades.bonuses(rules).apply(Stat::Harvest, None, 1.0),
    };
    let gatherers: Vec<_> = survivors.iter().filter(|it| it.is_alive()).map(gatherer).collect();
    if battle.field.carrots.advance(&gatherers, clock, &battle.difficulty, &level.collision, battle.events) {
        for survivor in survivors {
            survivor.upgrades.owed = survivor.upgrades.owed.saturating_add(1);
            if survivor.is_alive() {
                survivor.trigger(Trigger::Level, battle, |cause| cause);
            }
        }
    }
}

/// The enemy's part of a tick, besides the crowd's: attacks strike, elites act, and more arrive.
fn fight_back(
    survivors: &mut [Survivor],
    director: &mut Director,
    hazards: &mut Hazards,
    spawner: &mut Spawner,
) {
    if std::mem::take(&mut director.owes_harvest) {
        for survivor in survivors.iter().filter(|it| it.is_alive()) {
            spawner.battle.field.carrots.draw_to(
                survivor.player.id,
                survivor.feet(),
                spawner.battle.rules.lull_magnet,
            );
        }
    }
    for arrival in hazards.advance(survivors, spawner.battle) {
        director.send(arrival, spawner);
    }
    let Battle { rules, loaded, difficulty, .. } = *spawner.battle;
    for Survivor { player, habits, .. } in survivors.iter_mut() {
        habits.advance(player, difficulty.scale, loaded);
        let (at, follows) = (player.body.position, Some(player.id));
        if player.is_alive()
            && !hazards.iter().any(|hazard| hazard.follows == follows)
            && let Some((attack, strength)) = habits.draw_attack(rules)
        {
            hazards.mark(
                Hazard { attack, from: at, to: at, follows, ..Hazard::default() },
                None,
                strength,
                spawner.battle.events,
            );
        }
    }
    let standing: Vec<_> = survivors.iter().filter(|it| it.is_alive()).map(|it| it.player).collect();
    attackers::advance(&standing, hazards, spawner);
    attackers::throw_from_crowd(&standing, hazards, spawner);
    director.advance(spawner);
    if director.clock.is_multiple_of(ticks(0.5)) {
        call_out(spawner.players, spawner.battle);
    }
}

fn call_out(players: &[Vec3], battle: &mut Battle) {
    for &player in players {
        let calls = |it: &Agent| mood::attacks(it.mood) && it.health > 0 && battle.def(it).calls;
        let nearest = battle.field.crowd.tiles().nearest(player, CALL_RANGE, 1, calls);
        battle
            .events
            .extend(nearest.iter().map(|it| Event::BunnyCalled { kind: enemy_of(it), at: it.position }));
    }
}

#[cfg(test)]
mod tests;
