//! Horde: outlast a herd that multiplies until the time is up, and then its boss.

mod battle;
mod budget;
mod director;
mod spawner;
mod survivor;

use std::sync::Arc;

use battle::{Battle, Explosives, boost_of, enemy_of};
use budget::Budget;
use director::Director;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use spawner::Spawner;
use survivor::Survivor;
use xxhash_rust::xxh3::Xxh3Default;

use super::combat::{Blast, Obstacles, Shots};
use super::crowd::{Crowd, FlowField, Kind, MAX_CROWD, Steering, mood};
use super::items::Items;
use super::movement::CharacterController;
use super::triggers::Trail;
use super::{
    Buttons, Change, Command, Event, GameMode, HordeView, LoadedLevel, Mode, ModeView, Outcome, PlayerId,
    Prediction, Random, RunTally, Snapshot, hash_into, thin_out, ticks,
};
use crate::geom::Agent;
use crate::level::{Level, Start};
use crate::rules::{HordeRules, IdMap, Rules, Travel, WeaponDef, WeaponId};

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
    survivors: Vec<Survivor>,
    /// It is saved apart, in a form that compresses well.
    #[serde(skip)]
    crowd: Crowd,
    /// The herd that the run was asked to begin with.
    population: u32,
    flow: FlowField,
    director: Director,
    shots: Shots<MAX_PROJECTILES>,
    explosives: Explosives,
    items: Items,
    /// The weapons that everyone has been given, and that a newcomer gets.
    unlocked: Vec<WeaponId>,
    tally: RunTally,
    outcome: Outcome,
    /// Ticks until another run may start.
    result_ticks: u32,
    random: Random,
}

fn kinds(rules: &HordeRules) -> Vec<Kind> {
    rules.enemies.entries().iter().map(Kind::from).collect()
}

fn footholds(players: &[Vec3], loaded: &LoadedLevel) -> Vec<Vec3> {
    players.iter().map(|&feet| loaded.ground().foothold(feet, &loaded.level)).collect()
}

/// The first offer of upgrades comes after half an interval.
fn offers_by(clock: u32, rules: &HordeRules) -> u32 {
    (clock + ticks(rules.upgrade_interval / 2.0)) / ticks(rules.upgrade_interval)
}

impl Horde {
    /// It starts with `population` bunnies, or with the schedule's first few if those are more.
    pub fn new(loaded: &LoadedLevel, population: u32, seed: u64) -> Self {
        let mut game = Self {
            survivors: Vec::new(),
            crowd: Crowd::new(loaded.ground(), kinds(&loaded.level.rules.horde)),
            population,
            flow: FlowField::default(),
            director: Director::default(),
            shots: Shots::default(),
            explosives: Explosives::default(),
            items: Items::default(),
            unlocked: Vec::new(),
            tally: RunTally::default(),
            outcome: Outcome::Playing,
            result_ticks: RESULT_TICKS,
            random: Random::new(seed, 0),
        };
        let start = loaded.level.starts[0];
        game.flow.complete(loaded.ground(), &footholds(&[start.position], loaded));
        let Self { crowd, explosives, random, flow, director, .. } = &mut game;
        let events = &mut Vec::new();
        let battle = &mut Battle::new(crowd, explosives, random, events, loaded, Budget::new(population));
        // A new player should see the first bunnies come.
        director.open(
            population,
            &mut Spawner { battle, flow, players: &[start.position], ahead: start.aim.forward() },
        );
        game.tally.peak_bunnies = game.crowd.tiles().count;
        game
    }

    /// `None` if the bytes are not a state that a run on this level could have.
    pub fn restore(bytes: &[u8], loaded: &LoadedLevel) -> Option<Self> {
        let (mut game, crowd) = postcard::take_from_bytes::<Self>(bytes).ok()?;
        let is_valid = game.director.is_valid()
            && game.population <= MAX_CROWD
            && game.survivors.len() <= MAX_SURVIVORS.into()
            && game.survivors.iter().all(|it| it.player.id < MAX_SURVIVORS && it.player.is_valid())
            && game.shots.is_valid()
            && game.items.is_valid(&loaded.level)
            && game.explosives.is_valid();
        if !is_valid {
            return None;
        }
        game.crowd = Crowd::restore(crowd, loaded.ground(), kinds(&loaded.level.rules.horde))?;
        game.flow.rebuild(loaded.ground())?;
        Some(game)
    }

    /// A player starts at the first start, or in mid-run beside a friend and with every offer so far still to choose
    /// from. Joining an abandoned run starts a new one.
    fn join(&mut self, id: PlayerId, loaded: &LoadedLevel) {
        if id >= MAX_SURVIVORS || self.survivors.iter().any(|survivor| survivor.player.id == id) {
            return;
        }
        if self.survivors.is_empty() && self.director.clock > 0 {
            self.restart(loaded);
        }
        let mut survivor = Survivor::new(id, self.start_for(id, loaded), &loaded.level);
        survivor.upgrades.owed =
            offers_by(self.director.clock, &loaded.level.rules.horde).min(u8::MAX.into()) as u8;
        for &weapon in &self.unlocked {
            survivor.player.inventory.slot_mut(weapon).is_unlocked = true;
        }
        self.survivors.push(survivor);
    }

    fn start_for(&self, id: PlayerId, loaded: &LoadedLevel) -> Start {
        let Some(friend) = self.survivors.iter().find(|it| it.is_alive()) else {
            return loaded.level.starts[0];
        };
        let (ground, aim) = (loaded.ground(), friend.player.aim);
        let side = f32::from(id.div_ceil(2)) * if id % 2 == 1 { 1.5 } else { -1.5 };
        let beside = |(node, feet)| ground.walk(node, feet, (aim.right() * side - aim.forward()).xz()).1;
        let position =
            ground.place_under(ground.foothold(friend.feet(), &loaded.level)).map_or(friend.feet(), beside);
        Start { position, aim, line: 0 }
    }

    /// The feet of the players whom the herd is after.
    fn positions(&self) -> Vec<Vec3> {
        let is_over = self.outcome != Outcome::Playing;
        self.survivors.iter().filter(|it| it.is_alive() || is_over).map(Survivor::feet).collect()
    }

    /// The enemies that have to be popped to win. Until the boss has come, there are none.
    fn bosses(&self, rules: &HordeRules) -> impl Iterator<Item = &Agent> {
        let herd = self.director.has_sent_boss.then(|| self.crowd.tiles().members());
        herd.into_iter().flatten().filter(|bunny| rules.is_boss(enemy_of(bunny)))
    }

    /// A new run, with the same players.
    fn restart(&mut self, loaded: &LoadedLevel) {
        let next = Self::new(loaded, 0, self.random.below(1 << 31) as u64);
        for survivor in std::mem::replace(self, next).survivors {
            self.join(survivor.player.id, loaded);
        }
    }

    /// Once the result has been shown for a while, any player may start the next run.
    fn await_restart(
        &mut self,
        commands: &[(PlayerId, Command)],
        loaded: &LoadedLevel,
        events: &mut Vec<Event>,
    ) {
        self.result_ticks = self.result_ticks.saturating_sub(1);
        if self.result_ticks == 0 && commands.iter().any(|(_, command)| command.holds(Buttons::CONTINUE)) {
            self.restart(loaded);
            events.extend(self.survivors.iter().map(|survivor| survivor.player.spawned()));
        }
    }

    /// Moves the herd. Returns the dead that have landed.
    fn steer_herd(&mut self, players: &[Vec3], loaded: &LoadedLevel) -> Vec<Agent> {
        let (ground, rules) = (loaded.ground(), &loaded.level.rules);
        self.flow.advance(ground, &footholds(players, loaded));
        let lures: Vec<_> = self.explosives.decoys.iter().map(|decoy| decoy.blast.at).collect();
        self.crowd.step(&Steering {
            ground,
            flow: &self.flow,
            targets: players,
            lures: &lures,
            attraction: rules.horde.lure,
            gravity: rules.movement.gravity,
            speed_scale: 1.0,
            min_period: 1,
        })
    }

    fn count_herd(&mut self) {
        let count = self.crowd.tiles().count;
        self.tally.peak_bunnies = self.tally.peak_bunnies.max(count);
        if self.director.clock % TICKS_PER_POPULATION_SAMPLE == 1 {
            Arc::make_mut(&mut self.tally.populations).push(count);
        }
    }

    /// `trails` has one for each player.
    fn meet_level(&mut self, trails: &[Trail], level: &Level, events: &mut Vec<Event>) {
        self.items.count_down();
        for (survivor, trail) in self.survivors.iter_mut().zip(trails).filter(|(it, _)| it.is_alive()) {
            survivor.meet_level(&mut self.items, trail, level, self.director.clock, events);
        }
    }

    /// At most one weapon is given in a tick, so that each is announced.
    fn unlock_next(&mut self, rules: &HordeRules) -> Option<WeaponId> {
        let is_earned = |def: &WeaponDef| {
            def.unlock.as_ref().is_some_and(|unlock| {
                self.director.clock >= ticks(unlock.time)
                    || unlock.herd.is_some_and(|it| self.tally.peak_bunnies >= it)
            })
        };
        let mut locked = rules.weapons.iter().filter(|(id, def)| !def.start && !self.unlocked.contains(id));
        let (weapon, _) = locked.find(|(_, def)| is_earned(def))?;
        self.unlocked.push(weapon);
        Some(weapon)
    }

    /// Gives weapons, offers upgrades, and revives.
    fn reward(&mut self, level: &Level, events: &mut Vec<Event>) {
        let (rules, clock, standing) = (&level.rules.horde, self.director.clock, self.positions());
        let new_weapon = self.unlock_next(rules);
        let is_offer_due = offers_by(clock, rules) > offers_by(clock - 1, rules);
        for survivor in &mut self.survivors {
            let Survivor { player, upgrades, .. } = survivor;
            if let Some(weapon) = new_weapon {
                player.inventory.slot_mut(weapon).is_unlocked = true;
            }
            upgrades.owed = upgrades.owed.saturating_add(is_offer_due.into());
            if upgrades.deal(&player.inventory, rules, &mut self.random) || new_weapon.is_some() {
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

    fn judge(&mut self, rules: &HordeRules, events: &mut Vec<Event>) {
        if !self.survivors.iter().any(Survivor::is_alive) {
            self.outcome = Outcome::Lost;
            events.push(Event::Caught);
        } else if self.director.has_sent_boss && self.bosses(rules).next().is_none() {
            self.outcome = Outcome::Won;
            self.crowd.set_mood(mood::GRAZING);
            events.push(Event::WaveWon);
        }
    }
}

impl GameMode for Horde {
    fn step(&mut self, commands: &[(PlayerId, Command)], loaded: &LoadedLevel, events: &mut Vec<Event>) {
        if self.outcome != Outcome::Playing {
            self.await_restart(commands, loaded, events);
        }
        let (level, rules, players) = (&loaded.level, &loaded.level.rules.horde, &self.positions());
        let landed = self.steer_herd(players, loaded);

        let Self { survivors, crowd, explosives, random, shots, director, flow, tally, .. } = self;
        let battle =
            &mut Battle::new(crowd, explosives, random, events, loaded, Budget::new(self.population));
        landed.iter().for_each(|bunny| battle.show_pop(bunny));
        // The herd lives on under the closing camera.
        let is_playing = self.outcome == Outcome::Playing && !players.is_empty();
        let mut trails = Vec::new();
        if is_playing {
            for survivor in survivors.iter_mut() {
                trails.push(apply_commands(survivor, commands, shots, battle));
                if survivor.is_alive() {
                    survivor.run_timers(director.clock, battle);
                }
                survivor.suffer_bites(director.bite_strength(rules), battle);
            }
            director.advance(&mut Spawner { battle, flow, players, ahead: Vec3::ZERO });
            if director.clock.is_multiple_of(ticks(0.5)) {
                call_out(players, battle);
            }
        }
        shots.strike_beams(&rules.weapons, level, battle);
        battle.explosives.burn_decoys();
        shots.advance(&rules.weapons, level, battle);
        for &blast in &battle.boosts {
            if let Some(owner) = survivors.iter_mut().find(|it| it.player.id == blast.hit.by) {
                owner.boost(blast, level);
            }
        }
        battle.set_off_blasts();
        if is_playing {
            score(survivors, tally, battle);
            self.count_herd();
            self.meet_level(&trails, level, events);
            self.reward(level, events);
        }
        if self.outcome == Outcome::Playing && !self.survivors.is_empty() {
            self.judge(rules, events);
        }
    }

    fn reload(&mut self, loaded: &LoadedLevel, old: &Rules) {
        let (old, rules) = (&old.horde, &loaded.level.rules.horde);
        let (weapons, upgrades) =
            (IdMap::between(&old.weapons, &rules.weapons), IdMap::between(&old.upgrades, &rules.upgrades));
        for survivor in &mut self.survivors {
            survivor.player.body.depenetrate(&CharacterController::for_level(&loaded.level));
            survivor.player.inventory.renumber(&weapons);
            survivor.upgrades.renumber(&upgrades);
        }
        self.unlocked = self.unlocked.iter().filter_map(|&weapon| weapons.id(weapon)).collect();
        self.shots.renumber(&weapons);
        let enemies = IdMap::between(&old.enemies, &rules.enemies);
        self.crowd.reload(loaded.ground(), kinds(rules), &enemies, &mut self.random);
        self.flow = FlowField::default();
        self.items = Items::default();
        // If the boss's kind has gone, the new one has to come, or the run would be won by saving a file.
        self.director.has_sent_boss &= enemies.id(old.boss).is_some_and(|boss| rules.is_boss(boss));
    }

    fn snapshot(&self, rules: &Rules) -> Snapshot {
        let view = HordeView {
            crowd: self.crowd.tiles().clone(),
            survivors: self.survivors.iter().map(Survivor::view).collect(),
            decoys: self.explosives.decoys.clone(),
            clock: self.director.clock,
            bosses: self.bosses(&rules.horde).take(HordeView::MAX_BOSSES).copied().collect(),
            tally: self.tally.clone(),
        };
        Snapshot {
            tick: 0,
            outcome: self.outcome,
            players: self.survivors.iter().map(|survivor| survivor.player.view()).collect(),
            projectiles: self.shots.projectiles.clone(),
            taken_items: self.items.taken(),
            mode: ModeView::Horde(Box::new(view)),
        }
    }

    fn hash_into(&self, hasher: &mut Xxh3Default) {
        hash_into(hasher, &(self, &self.crowd));
    }

    fn apply(&mut self, change: Change, loaded: &LoadedLevel) {
        match change {
            Change::Joined(id) => self.join(id, loaded),
            Change::Left(id) => self.survivors.retain(|survivor| survivor.player.id != id),
            Change::SwitchedTeam(_) | Change::Intermission(..) => {}
        }
    }

    fn save(&self, out: Vec<u8>) -> Option<Vec<u8>> {
        Some(self.crowd.save(postcard::to_extend(self, out).expect("game state is plain data")))
    }

    /// The player's shots meet only the level.
    fn predict(&self, id: PlayerId, commands: &[Command], level: &Level) -> Option<Prediction> {
        let rules = &level.rules.horde;
        let mut survivor = self.survivors.iter().find(|survivor| survivor.player.id == id)?.clone();
        let own = self.shots.projectiles.iter().filter(|projectile| projectile.owner() == id);
        let mut projectiles: Vec<_> = own.copied().collect();
        let newest = projectiles.drain(projectiles.len().saturating_sub(MAX_PREDICTED)..);
        let (mut shots, mut events) = (Shots::<MAX_PREDICTED>::of(newest), Vec::new());
        let commands = if self.outcome == Outcome::Playing { commands } else { &[] };
        for (number, &command) in (1..).zip(commands) {
            events.clear();
            survivor.choose(command, &mut events);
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
        }
        let Survivor { player, upgrades, .. } = survivor;
        projectiles.extend(shots.projectiles);
        thin_out(&mut events);
        Some(Prediction { player, projectiles, upgrades: Some(upgrades), events })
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
        if let Some(upgrade) = survivor.choose(command, battle.events) {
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

/// Credits this tick's pops to their players.
fn score(survivors: &mut [Survivor], tally: &mut RunTally, battle: &mut Battle) {
    for kill in std::mem::take(&mut battle.kills) {
        tally.kills = tally.kills.saturating_add(1);
        if let Some(survivor) = survivors.iter_mut().find(|survivor| survivor.player.id == kill.by) {
            let points = survivor.on_kill(battle.rules.enemies[kill.enemy].points, kill.at, battle);
            tally.score = tally.score.saturating_add(points);
            tally.best_chain = tally.best_chain.max(survivor.chain);
        }
    }
    survivors.iter_mut().for_each(|survivor| survivor.take_heals(battle));
}

fn call_out(players: &[Vec3], battle: &mut Battle) {
    for &player in players {
        let calls = |it: &Agent| it.mood == mood::CHARGING && it.health > 0 && battle.def(it).calls;
        let nearest = battle.crowd.tiles().nearest(player, CALL_RANGE, 1, calls);
        battle
            .events
            .extend(nearest.iter().map(|it| Event::BunnyCalled { kind: enemy_of(it), at: it.position }));
    }
}

#[cfg(test)]
mod tests;
