//! The enemies that are tracked one by one, outside the crowd: warrens, minibosses and bosses.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::game::{EliteEvent, EliteView, Event, Hazard, TICK, ticks};
use crate::geom::{Agent, flat};
use crate::rules::{AttackId, AttackKind, EnemyDef, EnemyId, HordeRules, Rank};

pub const MAX_ELITES: usize = 96;
/// Fury adds an elite's own speed and damage again in this many seconds, up to `MAX_FURY` times them.
const FURY_RAMP: f32 = 20.0;
const MAX_FURY: f32 = 4.0;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Elite {
    pub id: u16,
    /// It is steered like a member of the crowd.
    pub agent: Agent,
    pub is_boss: bool,
    /// The share that is left.
    pub health: f32,
    /// Ticks since it arrived, or last grew.
    pub age: u32,
    pub phase: u8,
    /// How many attacks it has begun in this phase.
    pub turn: u8,
    /// Ticks until its next attack.
    pub rest: u32,
    /// The attack that it is repeating, and how many more times.
    pub volley: Option<(AttackId, u8)>,
    /// Its latest attack, until that is over.
    pub attack: Option<Hazard>,
    /// The fraction of a birth that is carried over.
    pub births: f32,
}

impl Elite {
    pub fn kind(&self) -> EnemyId {
        EnemyId::new(self.agent.kind)
    }

    pub fn is_warren(&self, rules: &HordeRules) -> bool {
        rules.enemies[self.kind()].rank == Rank::Warren
    }

    /// Multiplies its speed and damage, and divides its rests.
    pub fn fury(&self, def: &EnemyDef) -> f32 {
        def.fury
            .map_or(1.0, |after| (1.0 + (self.age as f32 * TICK - after) / FURY_RAMP).clamp(1.0, MAX_FURY))
    }

    pub fn event(&self, what: EliteEvent, rules: &HordeRules) -> Event {
        Event::Elite { kind: self.kind(), what, at: self.view(rules).body(&rules.enemies[self.kind()]).0 }
    }

    pub fn view(&self, rules: &HordeRules) -> EliteView {
        let Self { id, agent, is_boss, health, age, phase, .. } = *self;
        let mut view = EliteView {
            id,
            kind: self.kind(),
            is_boss,
            position: agent.position,
            velocity: agent.velocity(),
            facing: agent.facing().normalize_or(glam::Vec2::X),
            health,
            age,
            phase,
            attack: self.attack.map(|hazard| (hazard.attack, hazard.age)),
            is_underground: false,
        };
        if let Some(hazard) = self.attack {
            let def = &rules.attacks[hazard.attack];
            let progress = hazard.warning_progress(def);
            if matches!(def.kind, AttackKind::Leap | AttackKind::Tunnel) {
                // It gathers itself for the first part of the warning.
                let flight = ((progress - 0.25) / 0.75).max(0.0);
                let apex = if def.kind == AttackKind::Leap {
                    8.0 + 0.2 * flat(hazard.to - hazard.from).length()
                } else {
                    0.0
                };
                view.position =
                    hazard.from.lerp(hazard.to, flight) + Vec3::Y * (4.0 * apex * flight * (1.0 - flight));
                view.is_underground = def.kind == AttackKind::Tunnel && flight > 0.0;
            }
        }
        view.position.y += rules.enemies[self.kind()].hover;
        view
    }

    /// Whether the rules can work with it, after it has been received.
    pub fn is_valid(&self) -> bool {
        self.health <= 1.0
            && self.age < u32::MAX / 2
            && (0.0..=1.0).contains(&self.births)
            && self.attack.is_none_or(|it| it.is_valid())
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Elites {
    pub all: Vec<Elite>,
    next_id: u16,
}

impl Elites {
    /// If there are too many, only the last boss is added, in place of the oldest.
    pub fn add(&mut self, agent: Agent, is_last_boss: bool, rules: &HordeRules, events: &mut Vec<Event>) {
        if self.all.len() >= MAX_ELITES {
            if !is_last_boss {
                return;
            }
            self.all.remove(0);
        }
        self.next_id = self.next_id.wrapping_add(1);
        let is_boss = is_last_boss || rules.enemies[EnemyId::new(agent.kind)].rank == Rank::Boss;
        let elite =
            Elite { id: self.next_id, agent, is_boss, health: 1.0, rest: ticks(3.0), ..Elite::default() };
        events.push(elite.event(EliteEvent::Arrived, rules));
        self.all.push(elite);
    }

    pub fn has_boss(&self) -> bool {
        self.all.iter().any(|elite| elite.is_boss)
    }
}
