//! A quantised snapshot, and its delta from an earlier one.

use std::sync::Arc;

use super::battlefield::{Clump, Elite, Hazard, Stampede, Zone};
use super::combat::{self, Projectile, WeaponSlot};
use super::delta::{self, Entity, entity};
use super::horde::{Destroyed, Run};
use super::quantise::{
    DIRECTION, FINE_VELOCITY, POSITION, VELOCITY, aim, decode_size, encode_size, from_optional, index_in,
    quantise_aim, to_optional,
};
use super::setup::{MAX_PLAYERS, Mode};
use super::survivor::{Offer, Survivor, UpgradeLevel, WeaponPops};
use super::thinning::{nearest_clumps, sample_projectiles};
use crate::game::{
    self, FlagView, HordeView, Inventory, MatchKind, MatchView, ModeInfo, ModeView, MoverState, Outcome,
    PlayerView, Score, Tally, Team, WaveView,
};

const MAX_ENTITIES: usize = 8192;

// A value is stored as its index, so this list may only grow at the end.
const OUTCOMES: [Outcome; 4] = [Outcome::Playing, Outcome::Won, Outcome::Lost, Outcome::Finished];

/// Which variant of [`ModeView`] a snapshot has.
#[derive(Clone, Copy, Debug, PartialEq, prost::Enumeration)]
pub enum ViewKind {
    Walking = 0,
    Flying = 1,
    Wave = 2,
    Match = 3,
    Horde = 4,
}

/// Declares [`Snapshot`] from its lists of entities, so that no list can be left out of a delta or a limit.
macro_rules! snapshot {
    ($($(#[$doc:meta])* $list:ident: $entity:ident = $tag:tt,)+) => {
        #[derive(Clone, PartialEq, prost::Message)]
        pub struct Snapshot {
            #[prost(uint32, tag = 1)]
            pub tick: u32,
            #[prost(message, required, tag = 2)]
            pub globals: Globals,
            /// The items that are away, by index. A delta has the whole list.
            #[prost(bytes = "vec", tag = 10)]
            pub taken_items: Vec<u8>,
            $($(#[$doc])* #[prost(message, repeated, tag = $tag)] pub $list: Vec<$entity>,)+
        }

        impl Snapshot {
            /// What [`apply_delta`](Self::apply_delta) turns back into `self`, given the same baseline.
            pub fn delta_from(&self, baseline: &Self) -> Self {
                Self {
                    tick: self.tick.wrapping_sub(baseline.tick),
                    globals: self.globals.combine(&baseline.globals, i32::wrapping_sub, 0),
                    taken_items: self.taken_items.clone(),
                    $($list: delta::encode(&self.$list, &baseline.$list),)+
                }
            }

            pub fn apply_delta(&self, delta: &Self) -> Self {
                Self {
                    tick: delta.tick.wrapping_add(self.tick),
                    globals: delta.globals.combine(&self.globals, i32::wrapping_add, 0),
                    taken_items: delta.taken_items.clone(),
                    $($list: delta::decode(&delta.$list, &self.$list),)+
                }
            }

            fn entity_count(&self) -> usize {
                self.taken_items.len() $(+ self.$list.len())+
            }
        }
    };
}

// Replay format 2 used the tags 4, 6 and 9.
snapshot! {
    players: Player = 3,
    bunnies: Bunny = 5,
    /// In Horde there is one.
    runs: Run = 7,
    survivors: Survivor = 8,
    flags: Flag = 11,
    projectiles: Projectile = 12,
    weapon_slots: WeaponSlot = 13,
    upgrade_levels: UpgradeLevel = 14,
    offers: Offer = 15,
    zones: Zone = 16,
    elites: Elite = 17,
    hazards: Hazard = 18,
    clumps: Clump = 19,
    /// There is at most one.
    stampedes: Stampede = 20,
    weapon_pops: WeaponPops = 21,
    destroyed: Destroyed = 22,
    /// In the order of the level's.
    movers: Mover = 23,
}

entity! {
    /// The values that belong to no entity.
    Globals, key(view) {
        view = 2,
        outcome = 3,
        ticks_left = 4,
        score_limit = 5,
        wave = 6,
        score = 7,
        hits = 8,
        shots = 9,
        /// One more than the bunny's index, or 0 for none.
        caught_by = 10,
        ticks_played = 11,
        match_kind = 12,
        red_score = 13, blue_score = 14,
    }
}

entity! {
    /// Replay format 2 used the tags 14, 19 and 20.
    Player, key(id) {
        id = 2,
        x = 3, y = 4, z = 5,
        vx = 6, vy = 7, vz = 8,
        yaw = 9, pitch = 10,
        on_ground = 11,
        protected = 12,
        health = 13,
        frags = 15, deaths = 16, falls = 17,
        armour = 18, pickups = 21,
        /// One more than the team's index, or 0 for none.
        team = 22,
        captures = 23,
        quad_ticks = 24,
    }
}

entity! {
    Flag, key(team) {
        team = 2,
        x = 3, y = 4, z = 5,
        home_x = 6, home_y = 7, home_z = 8,
        /// One more than the player's id, or 0 for none.
        carrier = 9,
    }
}

entity! {
    Mover, key() {
        progress = 2,
        pause = 3,
        is_outbound = 4,
        strain = 5,
    }
}

entity! {
    Bunny, key(coat, size) {
        x = 2, y = 3, z = 4,
        vx = 5, vz = 6,
        facing_x = 7, facing_z = 8,
        hop = 9,
        coat = 10,
        size = 11,
        age = 12,
    }
}

impl Snapshot {
    /// Whether a game of this mode could have produced it.
    pub fn is_valid(&self, mode: Mode) -> bool {
        let is_solo = matches!(self.players[..], [player] if player.id == 0);
        let fits_mode = match (ViewKind::try_from(self.globals.view), mode) {
            (Ok(ViewKind::Walking | ViewKind::Flying), Mode::Explore) => is_solo,
            (Ok(ViewKind::Wave), Mode::Bunnyroids) => {
                is_solo && (0..=self.bunnies.len() as i32).contains(&self.globals.caught_by)
            }
            (Ok(ViewKind::Match), Mode::Fighters) | (Ok(ViewKind::Horde), Mode::Horde) => {
                self.players.len() <= MAX_PLAYERS
                    && self.players.iter().all(|player| (0..MAX_PLAYERS as i32).contains(&player.id))
            }
            // No wildcard, so that a new mode does not compile without its arm.
            (_, Mode::Unspecified | Mode::Explore | Mode::Bunnyroids | Mode::Fighters | Mode::Horde) => false,
        };
        fits_mode && self.flags.len() <= Team::ALL.len() && self.entity_count() <= MAX_ENTITIES
    }

    /// The row of its mode, with that mode's default options.
    pub fn mode_info(&self) -> &'static ModeInfo {
        let mode = match ViewKind::try_from(self.globals.view).unwrap_or_default() {
            ViewKind::Walking | ViewKind::Flying => game::Mode::Explore,
            ViewKind::Wave => game::Mode::CLASSIC,
            ViewKind::Match => game::Mode::FIGHTERS,
            ViewKind::Horde => game::Mode::HORDE,
        };
        mode.info()
    }

    fn add_run(&mut self, view: &HordeView, players: &[PlayerView]) {
        self.runs = vec![view.into()];
        self.survivors = view.survivors.iter().map(Into::into).collect();
        self.upgrade_levels = view.survivors.iter().flat_map(UpgradeLevel::all_of).collect();
        self.offers = view.survivors.iter().flat_map(Offer::all_of).collect();
        self.weapon_pops = view.survivors.iter().flat_map(WeaponPops::all_of).collect();
        self.destroyed = Destroyed::all_of(&view.tally);
        self.stampedes = view.stampede.iter().map(Into::into).collect();
        self.elites = view.elites.iter().map(Into::into).collect();
        self.hazards = view.hazards.iter().map(Into::into).collect();
        self.zones = view.zones.iter().map(Into::into).collect();
        self.clumps = nearest_clumps(&view.carrots, players);
    }

    fn run(&self) -> HordeView {
        let survivor = |player: &Player| self.survivors.iter().find(|it| it.id == player.id);
        let survivors = self.players.iter().filter_map(survivor);
        HordeView {
            survivors: survivors
                .map(|it| it.to_game(&self.upgrade_levels, &self.offers, &self.weapon_pops))
                .collect(),
            stampede: self.stampedes.first().map(Into::into),
            elites: self.elites.iter().map(Into::into).collect(),
            hazards: self.hazards.iter().map(Into::into).collect(),
            zones: self.zones.iter().map(Into::into).collect(),
            carrots: self.clumps.iter().map(Into::into).collect(),
            ..self.runs.first().copied().unwrap_or_default().to_game(&self.destroyed)
        }
    }

    /// Compares only fields that every replay format has. A field added later must stay out of this, since
    /// an older replay reads it as zero.
    pub fn agrees_with(&self, recorded: &Self) -> bool {
        let essentials = |snapshot: &Self| {
            let Globals { outcome, wave, score, hits, shots, .. } = snapshot.globals;
            let players = snapshot.players.iter().map(|player| {
                let Player { id, x, y, z, vx, vy, vz, yaw, pitch, health, frags, deaths, .. } = *player;
                [id, x, y, z, vx, vy, vz, yaw, pitch, health, frags, deaths]
            });
            let others: [Vec<_>; 3] = [
                snapshot.projectiles.iter().map(|it| [it.x, it.y, it.z]).collect(),
                snapshot.bunnies.iter().map(|bunny| [bunny.x, bunny.y, bunny.z]).collect(),
                snapshot.runs.iter().map(|run| [run.bunnies, run.kills, run.score]).collect(),
            ];
            ([outcome, wave, score, hits, shots], players.collect::<Vec<_>>(), others)
        };
        essentials(self) == essentials(recorded)
    }
}

impl From<&game::Snapshot> for Snapshot {
    fn from(snapshot: &game::Snapshot) -> Self {
        let mut out = Self {
            tick: snapshot.tick,
            players: snapshot.players.iter().map(Player::from).collect(),
            weapon_slots: snapshot
                .players
                .iter()
                .flat_map(|it| combat::encode_slots(it.id, &it.inventory))
                .collect(),
            projectiles: match snapshot.horde() {
                Some(run) => sample_projectiles(&snapshot.projectiles, run.clock),
                None => snapshot.projectiles.iter().map(Projectile::from).collect(),
            },
            taken_items: snapshot.taken_items.clone(),
            movers: snapshot.movers.0.iter().map(Mover::from).collect(),
            ..Self::default()
        };
        let globals = &mut out.globals;
        globals.outcome = index_in(&OUTCOMES, snapshot.outcome);
        let view = match &snapshot.mode {
            ModeView::Walking => ViewKind::Walking,
            ModeView::Horde(view) => {
                out.add_run(view, &snapshot.players);
                ViewKind::Horde
            }
            ModeView::Flying => ViewKind::Flying,
            ModeView::Bunnyroids(view) => {
                let Tally { wave, score, hits, shots } = view.tally;
                [globals.wave, globals.score, globals.hits, globals.shots] =
                    [wave, score, hits, shots].map(u32::cast_signed);
                globals.caught_by = view.caught_by.map_or(0, |index| index as i32 + 1);
                globals.ticks_played = view.ticks.cast_signed();
                out.bunnies = view.bunnies.iter().map(Bunny::from).collect();
                ViewKind::Wave
            }
            ModeView::Fighters(view) => {
                (globals.ticks_left, globals.score_limit) = (view.ticks_left as i32, view.score_limit.into());
                [globals.red_score, globals.blue_score] = view.team_scores.map(Into::into);
                globals.match_kind = view.kind as i32;
                out.flags = view.flags.iter().map(Flag::from).collect();
                ViewKind::Match
            }
        };
        out.globals.view = view.into();
        out
    }
}

impl From<&Snapshot> for game::Snapshot {
    fn from(snapshot: &Snapshot) -> Self {
        let globals = &snapshot.globals;
        let mut players: Vec<PlayerView> = snapshot.players.iter().map(Into::into).collect();
        for player in &mut players {
            combat::decode_slots(player.id, &snapshot.weapon_slots, &mut player.inventory);
        }
        let mode = match ViewKind::try_from(globals.view).unwrap_or_default() {
            ViewKind::Walking => ModeView::Walking,
            ViewKind::Flying => ModeView::Flying,
            ViewKind::Wave => {
                let [wave, score, hits, shots] =
                    [globals.wave, globals.score, globals.hits, globals.shots].map(i32::cast_unsigned);
                ModeView::Bunnyroids(WaveView {
                    tally: Tally { wave, score, hits, shots },
                    bunnies: Arc::new(snapshot.bunnies.iter().map(Into::into).collect()),
                    ticks: globals.ticks_played.cast_unsigned(),
                    swarm: None,
                    caught_by: (globals.caught_by as u32).checked_sub(1),
                })
            }
            ViewKind::Horde => ModeView::Horde(Box::new(snapshot.run())),
            ViewKind::Match => ModeView::Fighters(MatchView {
                ticks_left: globals.ticks_left as u32,
                kind: MatchKind::ALL.get(globals.match_kind as usize).copied().unwrap_or_default(),
                score_limit: globals.score_limit as u16,
                team_scores: [globals.red_score as u16, globals.blue_score as u16],
                flags: snapshot.flags.iter().map(Into::into).collect(),
            }),
        };
        let outcome = OUTCOMES.get(globals.outcome as usize).copied().unwrap_or_default();
        let clock = snapshot.runs.first().map_or(0, |run| run.clock.cast_unsigned());
        let with_age = |it: &Projectile| game::combat::Projectile { age: it.age(clock), ..it.into() };
        let projectiles = snapshot.projectiles.iter().map(with_age).collect();
        Self {
            tick: snapshot.tick,
            outcome,
            players,
            projectiles,
            taken_items: snapshot.taken_items.clone(),
            movers: game::Movers(snapshot.movers.iter().map(Into::into).collect()),
            mode,
        }
    }
}

impl From<&PlayerView> for Player {
    fn from(view: &PlayerView) -> Self {
        let mut player = Self {
            id: view.id.into(),
            on_ground: view.on_ground.into(),
            protected: view.protected.into(),
            health: view.health.into(),
            frags: view.score.frags.into(),
            deaths: view.score.deaths.into(),
            falls: view.score.falls.into(),
            armour: view.inventory.armour.into(),
            quad_ticks: view.inventory.quad_ticks.into(),
            pickups: view.inventory.pickups.into(),
            team: view.team.map_or(0, |team| team as i32 + 1),
            captures: view.score.captures.into(),
            ..Self::default()
        };
        [player.x, player.y, player.z] = POSITION.quantise3(view.position);
        [player.vx, player.vy, player.vz] = VELOCITY.quantise3(view.velocity);
        [player.yaw, player.pitch] = quantise_aim(view.aim);
        player
    }
}

impl From<&Player> for PlayerView {
    fn from(player: &Player) -> Self {
        Self {
            id: player.id as u8,
            position: POSITION.vec3(player.x, player.y, player.z),
            velocity: VELOCITY.vec3(player.vx, player.vy, player.vz),
            aim: aim(player.yaw, player.pitch),
            on_ground: player.on_ground != 0,
            protected: player.protected != 0,
            health: player.health as u8,
            score: Score {
                frags: player.frags as u16,
                deaths: player.deaths as u16,
                falls: player.falls as u16,
                captures: player.captures as u16,
            },
            team: Team::ALL.get((player.team as usize).wrapping_sub(1)).copied(),
            inventory: Inventory {
                armour: player.armour as u8,
                quad_ticks: player.quad_ticks as u16,
                pickups: player.pickups as u16,
                ..Inventory::default()
            },
        }
    }
}

impl From<&MoverState> for Mover {
    fn from(state: &MoverState) -> Self {
        let [progress, pause, is_outbound, strain] =
            [state.progress, state.pause, state.is_outbound, state.strain].map(i32::from);
        Self { baseline_offset: 0, progress, pause, is_outbound, strain }
    }
}

impl From<&Mover> for MoverState {
    fn from(mover: &Mover) -> Self {
        let [progress, pause, is_outbound, strain] =
            [mover.progress, mover.pause, mover.is_outbound, mover.strain].map(|it| it as u16);
        Self { progress, pause, is_outbound, strain }
    }
}

impl From<&FlagView> for Flag {
    fn from(view: &FlagView) -> Self {
        let [[x, y, z], [home_x, home_y, home_z]] =
            [view.position, view.home].map(|at| POSITION.quantise3(at));
        let (team, carrier) = (view.team as i32, from_optional(view.carrier));
        Self { baseline_offset: 0, team, x, y, z, home_x, home_y, home_z, carrier }
    }
}

impl From<&Flag> for FlagView {
    fn from(flag: &Flag) -> Self {
        Self {
            team: if flag.team == 0 { Team::Red } else { Team::Blue },
            home: POSITION.vec3(flag.home_x, flag.home_y, flag.home_z),
            position: POSITION.vec3(flag.x, flag.y, flag.z),
            carrier: to_optional(flag.carrier),
        }
    }
}

impl From<&game::Bunny> for Bunny {
    fn from(bunny: &game::Bunny) -> Self {
        let [x, y, z] = POSITION.quantise3(bunny.position);
        let [vx, vz] = FINE_VELOCITY.quantise2(bunny.velocity);
        let [facing_x, facing_z] = DIRECTION.quantise2(bunny.facing);
        let (hop, coat, age) = (bunny.hop.into(), bunny.coat.into(), bunny.age.into());
        let size = encode_size(bunny.size);
        Self { baseline_offset: 0, x, y, z, vx, vz, facing_x, facing_z, hop, coat, size, age }
    }
}

impl From<&Bunny> for game::Bunny {
    fn from(bunny: &Bunny) -> Self {
        Self {
            position: POSITION.vec3(bunny.x, bunny.y, bunny.z),
            velocity: FINE_VELOCITY.vec2(bunny.vx, bunny.vz),
            facing: DIRECTION.vec2(bunny.facing_x, bunny.facing_z),
            hop: bunny.hop as u16,
            coat: bunny.coat as u16,
            size: decode_size(bunny.size),
            age: bunny.age as u8,
            // Only the rules use these.
            hidden_seconds: 0,
            uses_player_shape: false,
        }
    }
}
