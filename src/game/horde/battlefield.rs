//! All that the players fight among, as it lasts from tick to tick.

use std::collections::VecDeque;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::carrots::Carrots;
use super::difficulty::Difficulty;
use super::elite::{Elites, MAX_ELITES};
use crate::game::combat::Blast;
use crate::game::crowd::{Crowd, FlowField, Kind, Piles, Steering};
use crate::game::{LoadedLevel, Random, Zone};
use crate::geom::Agent;
use crate::rules::{HordeRules, IdMap, ZoneKind};

pub const MAX_WAITING_BLASTS: usize = 1 << 14;
pub const MAX_ZONES: usize = 64;

#[derive(Serialize, Deserialize)]
pub struct Battlefield {
    /// It is saved apart, in a form that compresses well.
    #[serde(skip)]
    pub crowd: Crowd,
    pub flow: FlowField,
    pub piles: Piles,
    pub elites: Elites,
    /// Those that are yet to go off.
    pub blasts: VecDeque<Blast>,
    pub zones: Vec<Zone>,
    pub carrots: Carrots,
    pub random: Random,
}

pub fn kinds(rules: &HordeRules) -> Vec<Kind> {
    rules.enemies.entries().iter().map(Kind::from).collect()
}

fn footholds(players: &[Vec3], loaded: &LoadedLevel) -> Vec<Vec3> {
    players.iter().map(|&feet| loaded.ground().foothold(feet, &loaded.level)).collect()
}

impl Battlefield {
    pub fn new(loaded: &LoadedLevel, seed: u64) -> Self {
        let mut flow = FlowField::default();
        flow.complete(loaded.ground(), &footholds(&[loaded.level.starts[0].position], loaded));
        Self {
            crowd: Crowd::new(loaded.ground(), kinds(&loaded.level.rules.horde)),
            flow,
            piles: Piles::default(),
            elites: Elites::default(),
            blasts: VecDeque::new(),
            zones: Vec::new(),
            carrots: Carrots::default(),
            random: Random::new(seed, 0),
        }
    }

    /// Completes one that has been received. `None` if it could not be on this level.
    pub fn restore(&mut self, crowd: &[u8], loaded: &LoadedLevel) -> Option<()> {
        let ground = loaded.ground();
        self.crowd = Crowd::restore(crowd, ground, kinds(&loaded.level.rules.horde))?;
        let is_valid = self.blasts.len() <= MAX_WAITING_BLASTS
            && self.zones.len() <= MAX_ZONES
            && self.blasts.iter().chain(self.zones.iter().map(|zone| &zone.blast)).all(Blast::is_valid)
            && self.elites.all.len() <= MAX_ELITES
            && self.elites.all.iter().all(|it| it.is_valid() && self.crowd.could_hold(&it.agent, ground))
            && self.piles.is_valid()
            && self.carrots.is_valid();
        is_valid.then(|| self.flow.rebuild(ground))?
    }

    pub fn enemy_count(&self) -> usize {
        self.crowd.tiles().count as usize + self.elites.all.len()
    }

    /// The crowd's members, and then the elites.
    pub fn enemies(&self) -> impl Iterator<Item = &Agent> {
        self.crowd.tiles().members().chain(self.elites.all.iter().map(|elite| &elite.agent))
    }

    /// An elite whose kind has gone goes too.
    pub fn reload(&mut self, loaded: &LoadedLevel, enemies: &IdMap, weapons: &IdMap) {
        let ground = loaded.ground();
        for blast in self.blasts.iter_mut().chain(self.zones.iter_mut().map(|zone| &mut zone.blast)) {
            blast.hit.weapon = blast.hit.weapon.and_then(|weapon| weapons.id(weapon));
        }
        self.crowd.reload(ground, kinds(&loaded.level.rules.horde), enemies, &mut self.random);
        (self.flow, self.piles) = Default::default();
        self.elites.all.retain_mut(|elite| {
            let Some(kind) = enemies.index(elite.agent.kind) else { return false };
            let place = ground.place_under(elite.agent.position);
            let (node, position) = place.unwrap_or_else(|| ground.random_place(&mut self.random));
            (elite.agent, elite.volley, elite.attack) =
                (Agent { kind, node, position, ..elite.agent }, None, None);
            true
        });
    }

    /// What steers the elites, which heed no lure and no pile.
    pub fn steering<'a>(
        flow: &'a FlowField,
        players: &'a [Vec3],
        difficulty: &Difficulty,
        loaded: &'a LoadedLevel,
    ) -> Steering<'a> {
        let rules = &loaded.level.rules;
        Steering {
            ground: loaded.ground(),
            flow,
            targets: players,
            velocities: &[],
            lures: &[],
            piles: &[],
            obstacles: &[],
            attraction: rules.horde.lure,
            gravity: rules.movement.gravity,
            speed_scale: difficulty.speed(),
            stampede_speed: rules.horde.stampede_speed,
            min_period: 1,
        }
    }

    /// Moves the crowd. Returns the dead that have landed.
    pub fn steer_crowd(
        &mut self,
        players: &[Vec3],
        velocities: &[Vec3],
        difficulty: &Difficulty,
        loaded: &LoadedLevel,
    ) -> Vec<Agent> {
        let rules = &loaded.level.rules.horde;
        self.flow.advance(loaded.ground(), &footholds(players, loaded));
        let lures: Vec<_> =
            self.zones.iter().filter(|it| it.kind != ZoneKind::Fire).map(|it| it.blast.at).collect();
        let discs =
            self.elites.all.iter().map(|it| (it.view(rules).position, 0.4 * rules.enemies[it.kind()].height));
        let stepped = self.crowd.step(&Steering {
            velocities,
            lures: &lures,
            piles: &self.piles.0,
            obstacles: &discs.collect::<Vec<_>>(),
            ..Self::steering(&self.flow, players, difficulty, loaded)
        });
        self.piles.advance(&stepped.begun_piles, self.crowd.tiles(), &self.flow, loaded.ground());
        stepped.landed
    }
}
