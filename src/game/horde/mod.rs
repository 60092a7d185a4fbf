//! Horde: outlast a herd that multiplies for ten minutes, and then its boss.

mod director;
mod field;
mod shots;
mod survivor;
mod tuning;
mod upgrades;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;

use director::{Director, Stage};
use field::Field;
pub use field::{Blast, Hit, centre_of, is_target};
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
pub use shots::{BEAM_TICKS, Beam, Decoy, Projectile, Shots};
use shots::{BLAST_LIFT, blast_by};
pub use survivor::Survivor;
pub use tuning::TUNING;
pub use upgrades::Upgrade;
pub use view::{HordeView, RunTally};
use xxhash_rust::xxh3::Xxh3Default;

use super::crowd::{Crowd, FlowField, Kind, Steering, mood};
use super::fighters::{self, splash_damage};
use super::items::Items;
use super::movement::CharacterController;
use super::triggers::Trail;
use super::{Buttons, Command, Event, LoadedLevel, ModeView, Outcome, PlayerId, Random, Snapshot, ticks};
use crate::geom::{Agent, Stance, flat};
use crate::level::Level;

pub const MAX_SURVIVORS: u8 = 8;
const TICKS_PER_POPULATION_SAMPLE: u32 = ticks(5.0);
/// A bunny bites within this many times its height of a player's body.
const BITE_REACH: f32 = 0.4;
const CALL_RANGE: f32 = 22.0;

/// After the end, another run can start only this much later, so that everyone sees the result.
const RESULT_TICKS: u32 = ticks(3.0);

#[derive(Serialize, Deserialize)]
pub struct Horde {
    survivors: Vec<Survivor>,
    #[serde(skip)]
    crowd: Crowd,
    flow: FlowField,
    director: Director,
    shots: Shots,
    items: Items,
    blasts: VecDeque<Blast>,
    weapons: usize,
    tally: RunTally,
    outcome: Outcome,
    /// Ticks until another run may start.
    result_ticks: u32,
    #[serde(serialize_with = "Random::save", deserialize_with = "Random::restore")]
    random: Random,
}

/// One player and their shots, run ahead of the game.
pub struct Prediction {
    pub survivor: Survivor,
    pub shots: Shots,
    /// Those of the last command.
    pub events: Vec<Event>,
}

fn bosses(crowd: &Crowd, clock: u32) -> Vec<Agent> {
    let members = (clock >= ticks(TUNING.run_length)).then(|| crowd.tiles().members());
    members.into_iter().flatten().filter(|bunny| Kind::of(bunny).is_boss()).copied().collect()
}

fn footholds(players: &[Vec3], loaded: &LoadedLevel) -> Vec<Vec3> {
    players.iter().map(|&feet| loaded.ground().foothold(feet, &loaded.level)).collect()
}

/// The first offer of upgrades comes after half an interval.
fn offers_by(clock: u32) -> u32 {
    (clock + ticks(TUNING.upgrade_interval / 2.0)) / ticks(TUNING.upgrade_interval)
}

impl Horde {
    /// It starts with `population` bunnies, or with its few large ones if that is more.
    pub fn new(loaded: &LoadedLevel, population: u32, seed: u64) -> Self {
        let mut game = Self {
            survivors: Vec::new(),
            crowd: Crowd::new(loaded.ground()),
            flow: FlowField::default(),
            director: Director::default(),
            shots: Shots::default(),
            items: Items::default(),
            blasts: VecDeque::new(),
            weapons: 1,
            tally: RunTally::default(),
            outcome: Outcome::Playing,
            result_ticks: RESULT_TICKS,
            random: Random::new(seed, 0),
        };
        let players = &[loaded.level.starts[0].position];
        game.flow.complete(loaded.ground(), &footholds(players, loaded));
        let Self { crowd, random, blasts, flow, .. } = &mut game;
        let events = &mut Vec::new();
        let field = &mut Field::new(crowd, loaded, random, events, blasts);
        // A new player should see the first bunnies come.
        let ahead = loaded.level.starts[0].aim.forward();
        Director::open(population, &mut Stage { field, flow, players, ahead });
        game.tally.peak_bunnies = game.crowd.tiles().count;
        game
    }

    /// At the first start, or in mid-run beside a friend and with every offer so far still to choose from. The
    /// first to come to a run that all have left gets a new one.
    pub fn join(&mut self, id: PlayerId, loaded: &LoadedLevel) {
        if id >= MAX_SURVIVORS || self.survivors.iter().any(|survivor| survivor.id == id) {
            return;
        }
        if self.survivors.is_empty() && self.director.clock > 0 {
            self.restart(loaded);
        }
        let (start, ground) = (loaded.level.starts[0], loaded.ground());
        let friend = self.survivors.iter().find(|it| it.is_alive()).map(|it| (it.body.position, it.aim));
        let (at, aim) = friend.unwrap_or((start.position, start.aim));
        let side = f32::from(id.div_ceil(2)) * if id % 2 == 1 { 1.5 } else { -1.5 };
        let beside = |(node, feet)| ground.walk(node, feet, (aim.right() * side - aim.forward()).xz()).1;
        let position =
            friend.and_then(|_| ground.place_under(ground.foothold(at, &loaded.level))).map_or(at, beside);
        let mut survivor = Survivor::new(id, position, aim, &loaded.level);
        survivor.upgrades.owed = offers_by(self.director.clock).min(u8::MAX.into()) as u8;
        self.survivors.push(survivor);
    }

    pub fn leave(&mut self, id: PlayerId) {
        self.survivors.retain(|survivor| survivor.id != id);
    }

    pub fn reload(&mut self, loaded: &LoadedLevel) {
        let controller = CharacterController::for_level(&loaded.level);
        self.survivors.iter_mut().for_each(|survivor| survivor.body.depenetrate(&controller));
        self.crowd.move_to(loaded.ground(), &mut self.random);
        (self.flow, self.items) = Default::default();
    }

    fn positions(&self) -> Vec<Vec3> {
        let is_over = self.outcome != Outcome::Playing;
        self.survivors.iter().filter(|it| it.is_alive() || is_over).map(|it| it.body.position).collect()
    }

    /// A new run, with the same players.
    fn restart(&mut self, loaded: &LoadedLevel) {
        let next = Self::new(loaded, 0, self.random.below(1 << 31) as u64);
        for survivor in std::mem::replace(self, next).survivors {
            self.join(survivor.id, loaded);
        }
    }

    /// A player acts once for each of their commands, so a server can let a late one catch up.
    pub fn step(&mut self, commands: &[(PlayerId, Command)], loaded: &LoadedLevel, events: &mut Vec<Event>) {
        if self.outcome != Outcome::Playing {
            self.await_restart(commands, loaded, events);
        }
        let (ground, level, players) = (loaded.ground(), &loaded.level, &self.positions());
        self.flow.advance(ground, &footholds(players, loaded));
        let lures: Vec<_> = self.shots.decoys.iter().map(|decoy| decoy.blast.at).collect();
        let landed = self.crowd.step(&Steering {
            ground,
            flow: &self.flow,
            targets: players,
            lures: &lures,
            speed_scale: 1.0,
            min_period: 1,
        });

        let Self { survivors, crowd, random, blasts, shots, director, flow, weapons, .. } = self;
        let mut field = Field::new(crowd, loaded, random, events, blasts);
        landed.iter().for_each(|bunny| field.pop(bunny));
        // The herd lives on under the closing camera.
        let is_playing = self.outcome == Outcome::Playing && !players.is_empty();
        let mut trails = Vec::new();
        if is_playing {
            for survivor in survivors.iter_mut() {
                let own = commands.iter().filter(|(id, _)| *id == survivor.id);
                let own = own.map(|&(_, command)| command).collect();
                trails.push(act(survivor, (own, *weapons, director.clock), shots, level, &mut field));
                suffer_bites(survivor, director.bite_strength(), level, &mut field);
            }
            director.advance(&mut Stage { field: &mut field, flow, players, ahead: Vec3::ZERO });
            call_out(players, director.clock, &mut field);
        }
        for blast in shots.advance(level, &mut field) {
            survivors
                .iter_mut()
                .filter(|it| it.id == blast.hit.by)
                .for_each(|it| rocket_jump(it, blast.at, level));
        }
        field.set_off_blasts();
        if is_playing {
            let kills = field.kills;
            self.score(&kills);
            self.meet_level(&trails, level, events);
            self.reward(level, events);
        }
        if self.outcome == Outcome::Playing && !self.survivors.is_empty() {
            self.judge(events);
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
            let spawned = |it: &Survivor| Event::Spawned { who: it.id, at: it.body.position, aim: it.aim };
            events.extend(self.survivors.iter().map(spawned));
        }
    }

    fn score(&mut self, kills: &[(PlayerId, Kind)]) {
        for &(by, kind) in kills {
            let Some(survivor) = self.survivors.iter_mut().find(|survivor| survivor.id == by) else {
                continue;
            };
            self.tally.score = self.tally.score.saturating_add(survivor.count_kill(kind.traits().points));
            self.tally.best_chain = self.tally.best_chain.max(survivor.chain);
            if kind == Kind::Breeder {
                survivor.heal(TUNING.breeder_health.into());
            }
        }
        self.tally.kills += kills.len() as u32;
        self.tally.peak_bunnies = self.tally.peak_bunnies.max(self.crowd.tiles().count);
        if self.director.clock % TICKS_PER_POPULATION_SAMPLE == 1 {
            Arc::make_mut(&mut self.tally.populations).push(self.crowd.tiles().count);
        }
    }

    /// `trails` has one for each player.
    fn meet_level(&mut self, trails: &[Trail], level: &Level, events: &mut Vec<Event>) {
        self.items.count_down();
        for (survivor, trail) in self.survivors.iter_mut().zip(trails).filter(|(it, _)| it.is_alive()) {
            survivor.meet_level(&mut self.items, trail, level, self.director.clock, events);
        }
    }

    /// Gives weapons, offers upgrades, and revives.
    fn reward(&mut self, level: &Level, events: &mut Vec<Event>) {
        let (clock, standing) = (self.director.clock, self.positions());
        let is_earned = |&(time, herd): &(f32, u32)| clock >= ticks(time) || self.tally.peak_bunnies >= herd;
        let has_new_weapon = TUNING.unlocks.get(self.weapons).is_some_and(is_earned);
        self.weapons += usize::from(has_new_weapon);
        for survivor in &mut self.survivors {
            let is_due = offers_by(clock) > offers_by(clock - 1);
            survivor.upgrades.owed = survivor.upgrades.owed.saturating_add(is_due.into());
            if survivor.upgrades.deal(self.weapons, &mut self.random) || has_new_weapon {
                events.push(Event::Rewarded { who: survivor.id });
            }
            let body = level.body.at(survivor.body.position);
            let is_beside = |&feet: &Vec3| {
                feet.distance(body.base) < TUNING.revive_distance
                    && level.collision.reaches(level.body.eye_at(feet), body)
            };
            let is_attended = !survivor.is_alive() && standing.iter().any(is_beside);
            survivor.count_down(is_attended, events);
        }
    }

    fn judge(&mut self, events: &mut Vec<Event>) {
        if !self.survivors.iter().any(Survivor::is_alive) {
            self.outcome = Outcome::Lost;
            events.push(Event::Caught);
        } else if self.director.clock >= ticks(TUNING.run_length)
            && bosses(&self.crowd, self.director.clock).is_empty()
        {
            self.outcome = Outcome::Won;
            self.crowd.set_mood(mood::GRAZING);
            events.push(Event::WaveWon);
        }
    }

    /// Runs one player ahead by commands that the game has yet to apply. It meets only the level.
    pub fn predict(
        &self,
        id: PlayerId,
        commands: impl Iterator<Item = Command>,
        level: &Level,
    ) -> Option<Prediction> {
        let mut survivor = *self.survivors.iter().find(|survivor| survivor.id == id)?;
        let (mut shots, mut events) = (self.shots.clone().split_off(id), Vec::new());
        for command in commands.filter(|_| self.outcome == Outcome::Playing) {
            events.clear();
            let trail = &mut Trail::default();
            for weapon in survivor.apply_command(command, self.weapons, level, trail, &mut events).fired {
                shots.fire(weapon, &survivor, level, &mut events);
            }
            shots.coast(level).into_iter().for_each(|blast| rocket_jump(&mut survivor, blast, level));
        }
        Some(Prediction { survivor, shots, events })
    }

    pub(super) fn hash_into(&self, hasher: &mut Xxh3Default) {
        super::hash_into(hasher, &(self, &self.crowd));
    }

    pub(super) fn save(&self, tick: u32) -> Vec<u8> {
        self.crowd.save(postcard::to_stdvec(&(tick, self)).expect("game state is plain data"))
    }

    pub(super) fn restore(bytes: &[u8], loaded: &LoadedLevel) -> Option<(Self, u32)> {
        let ((tick, mut game), crowd) = postcard::take_from_bytes::<(u32, Self)>(bytes).ok()?;
        let is_valid = (tick.max(game.tally.kills) < u32::MAX / 2 && game.director.is_valid())
            && (1..=TUNING.unlocks.len()).contains(&game.weapons)
            && game.survivors.len() <= MAX_SURVIVORS.into()
            && game.survivors.iter().all(|it| it.id < MAX_SURVIVORS && it.is_valid())
            && game.shots.is_valid()
            && game.items.is_valid(&loaded.level)
            && game.blasts.iter().all(Blast::is_valid);
        game.crowd = is_valid.then(|| Crowd::restore(crowd, loaded.ground()))??;
        game.flow.rebuild(loaded.ground())?;
        Some((game, tick))
    }

    pub fn snapshot(&self) -> Snapshot {
        let view = HordeView {
            crowd: self.crowd.tiles().clone(),
            survivors: self.survivors.clone(),
            shots: self.shots.clone(),
            clock: self.director.clock,
            weapons: self.weapons,
            bosses: bosses(&self.crowd, self.director.clock),
            tally: self.tally.clone(),
        };
        let players = self.survivors.iter().map(Survivor::view).collect();
        let (taken_items, mode) = (self.items.taken(), ModeView::Horde(Box::new(view)));
        Snapshot { tick: 0, outcome: self.outcome, players, taken_items, mode }
    }
}

/// Moves a player, and fires what they fire.
fn act(
    survivor: &mut Survivor,
    (commands, weapons, clock): (Vec<Command>, usize, u32),
    shots: &mut Shots,
    level: &Level,
    field: &mut Field,
) -> Trail {
    let mut trail = Trail::default();
    let [stomp, decoys] =
        [Upgrade::Stomp, Upgrade::CarrotDecoy].map(|it| f32::from(survivor.upgrades.level(it)));
    for command in commands {
        let actions = survivor.apply_command(command, weapons, level, &mut trail, field.events);
        for weapon in actions.fired {
            shots.fire(weapon, survivor, level, field.events);
        }
        if let Some(speed) = actions.stomp.filter(|_| stomp > 0.0) {
            field.blasts.push_back(blast_by(
                survivor,
                survivor.body.position + Vec3::Y * BLAST_LIFT,
                0.6 * stomp + 0.2 * speed.min(25.0),
            ));
        }
    }
    if decoys > 0.0 && survivor.is_alive() && clock.is_multiple_of(ticks(TUNING.decoy_interval / decoys)) {
        shots.plant_decoy(survivor, level, field);
    }
    trail
}

/// The worst biter that touches the player bites, and each of the others adds a little.
fn suffer_bites(survivor: &mut Survivor, strength: f32, level: &Level, field: &mut Field) {
    if !survivor.is_vulnerable() {
        return;
    }
    let (body, tiles) = (level.body.at(survivor.body.position), field.crowd.tiles());
    let touching = tiles.near(body.bounds()).filter(|(_, bunny)| {
        let centre = centre_of(bunny, tiles.tick);
        body.nearest_point(centre).distance(centre) < BITE_REACH * Kind::of(bunny).height() + 0.15
            && is_target(bunny)
            && bunny.age_at(tiles.tick) >= ticks(TUNING.bite_interval)
            && field.ground.reaches(bunny.node, centre, body, &level.collision)
    });
    let ids: Vec<_> = touching.map(|(id, _)| id).collect();
    let biters = field.crowd.take(&ids, field.ground);
    let Some(worst) = biters.iter().max_by_key(|bunny| Kind::of(bunny).traits().bite) else { return };
    let bite = Kind::of(worst).traits().bite + (biters.len() - 1).min(6) as u8;
    let damage = survivor.inventory.absorb((f32::from(bite) * strength).ceil() as u8);
    survivor.hurt(damage, worst.position, field.events);
    let away = |from: Vec3| flat(body.base - from).normalize_or(Vec3::X);
    survivor.body.push((away(worst.position) + Vec3::Y * 0.4) * TUNING.bite_shove);
    for mut biter in biters {
        if Kind::of(&biter) == Kind::Burster {
            let hit = Hit { by: survivor.id, damage: 4, chains: 0 };
            let at = centre_of(&biter, field.crowd.tiles().tick);
            field.blasts.push_back(Blast { at, radius: TUNING.burster_radius, hit });
        } else if Kind::of(&biter).height() < 1.5 {
            biter.stance = Stance::TUMBLING;
            biter.set_velocity((Vec3::Y - away(biter.position)) * 5.0);
        }
        field.crowd.add(biter);
    }
    if let thorns @ 1.. = survivor.upgrades.level(Upgrade::Thorns) {
        field.blasts.push_back(blast_by(survivor, body.centre(), 1.2 + 0.8 * f32::from(thorns)));
    }
}

/// A player's own rocket throws them as in Rocket Fighters, but does no harm.
fn rocket_jump(survivor: &mut Survivor, blast: Vec3, level: &Level) {
    let body = level.body.at(survivor.body.position);
    let force = splash_damage(blast, body, &level.collision) * fighters::TUNING.knockback;
    if force > 0.0 {
        // Twin rockets do not add up, or they would throw a player out of the level.
        let push = (body.centre() - blast).normalize_or(Vec3::Y) * force;
        survivor.body.push(push * (1.0 - survivor.body.velocity.dot(push) / (30.0 * force)).clamp(0.0, 1.0));
    }
}

/// Twice a second, the nearest charger of a special kind gives itself away.
fn call_out(players: &[Vec3], clock: u32, field: &mut Field) {
    for &player in players.iter().filter(|_| clock.is_multiple_of(ticks(0.5))) {
        let is_special =
            |it: &Agent| it.mood == mood::CHARGING && it.health > 0 && it.kind > Kind::Large as u8;
        let nearest = field.crowd.tiles().nearest(player, CALL_RANGE, 1, is_special);
        field
            .events
            .extend(nearest.iter().map(|it| Event::BunnyCalled { kind: Kind::of(it), at: it.position }));
    }
}

#[cfg(test)]
mod tests;
