//! The attacks that have been marked, and what they do when they strike.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::battle::Battle;
use super::survivor::Survivor;
use crate::game::{Event, Harm, Hazard, Mode, ticks};
use crate::geom::flat;
use crate::level::Level;
use crate::rules::{ArrivalId, AttackDef, AttackKind};

const MAX_HAZARDS: usize = 64;
/// An attack reaches this many metres above and below the ground that it strikes, besides its radius.
const HEIGHT: f32 = 3.0;
/// Metres a second at which it throws a player.
const SHOVE: f32 = 9.0;

#[derive(Serialize, Deserialize)]
struct Pending {
    hazard: Hazard,
    /// The id of the elite that makes it.
    attacker: Option<u16>,
    /// Multiplies its damage.
    strength: f32,
    /// A bit for each player whom it has hurt.
    victims: u8,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Hazards {
    pending: Vec<Pending>,
    next_id: u16,
}

impl Hazards {
    pub fn iter(&self) -> impl Iterator<Item = &Hazard> {
        self.pending.iter().map(|it| &it.hazard)
    }

    /// Returns it with its id. If there are too many, it is not marked and hurts nobody. One that follows a player always
    /// is, since each player has at most one.
    pub fn mark(
        &mut self,
        hazard: Hazard,
        attacker: Option<u16>,
        strength: f32,
        events: &mut Vec<Event>,
    ) -> Hazard {
        self.next_id = self.next_id.wrapping_add(1);
        let hazard = Hazard { id: self.next_id, ..hazard };
        if self.pending.len() < MAX_HAZARDS || hazard.follows.is_some() {
            events.push(Event::Telegraphed { attack: hazard.attack, at: hazard.from });
            self.pending.push(Pending { hazard, attacker, strength, victims: 0 });
        }
        hazard
    }

    /// Runs one tick. Returns what the attacks that strike now send.
    pub fn advance(&mut self, survivors: &mut [Survivor], battle: &mut Battle) -> Vec<ArrivalId> {
        let (rules, mut sent) = (battle.rules, Vec::new());
        self.pending.retain_mut(|Pending { hazard, attacker, strength, victims }| {
            let def = &rules.attacks[hazard.attack];
            // A missile in flight and a ring that is spreading outlive their attacker.
            let is_loose = def.kind == AttackKind::Barrage
                || def.kind == AttackKind::Shockwave && hazard.seconds_striking(def) >= 0.0;
            if !is_loose
                && attacker.is_some_and(|id| battle.field.elites.all.iter().all(|elite| elite.id != id))
            {
                return false;
            }
            hazard.age += 1;
            if let Some(id) = hazard.follows {
                let quarry = survivors.iter().find(|it| it.player.id == id && it.is_alive());
                let Some(quarry) = quarry.filter(|it| it.habits.invite(hazard.attack, rules)) else {
                    return false;
                };
                (hazard.from, hazard.to) = (quarry.feet(), quarry.feet());
            }
            if hazard.age == ticks(def.warning) {
                let at = if hazard.length(def) > 0.0 { hazard.from } else { hazard.to };
                battle.events.push(Event::Struck { attack: hazard.attack, at });
                sent.extend(def.sends.as_ref().and_then(|name| rules.schedule.id_of(name)));
            }
            for survivor in survivors.iter_mut().filter(|it| it.is_alive()) {
                let bit = 1 << survivor.player.id;
                if *victims & bit == 0 && catches(hazard, def, survivor, battle.level) {
                    *victims |= bit;
                    let source = if def.kind == AttackKind::Barrage { hazard.to } else { hazard.from };
                    let damage = f32::from(def.damage) * *strength * battle.difficulty.damage();
                    survivor.suffer(damage, Harm::Attack(hazard.attack), source, rules, battle.events);
                    if hazard.follows.is_none() {
                        let away = flat(survivor.feet() - source).normalize_or_zero();
                        survivor.player.body.push((away + Vec3::Y * 0.5) * SHOVE);
                    }
                }
            }
            !hazard.is_over(def)
        });
        sent
    }

    /// Whether the rules can work with them, after they have been received.
    pub fn is_valid(&self) -> bool {
        self.pending.len() <= MAX_HAZARDS + usize::from(Mode::HORDE.info().max_players)
            && self.pending.iter().all(|it| it.hazard.is_valid() && it.strength >= 0.0)
    }
}

fn catches(hazard: &Hazard, def: &AttackDef, survivor: &Survivor, level: &Level) -> bool {
    if let Some(id) = hazard.follows {
        return id == survivor.player.id && hazard.is_over(def);
    }
    let (feet, body) = (survivor.feet(), survivor.player.cylinder(level));
    if !hazard.strikes(feet, def) {
        return false;
    }
    match def.kind {
        // It runs over hills, so only a wall right in front of the player gives cover.
        AttackKind::Shockwave => {
            let before = body.centre() + flat(hazard.from - feet).normalize_or_zero() * 2.0;
            survivor.player.body.on_ground && level.collision.reaches(before + Vec3::Y, body)
        }
        // A lane is straight and the ground under it is not.
        AttackKind::Charge | AttackKind::Beam => {
            let front = hazard.along(hazard.front(def));
            (feet.y - front.y).abs() < 2.0 * HEIGHT + def.radius
                && level.collision.reaches(front.with_y(feet.y + HEIGHT), body)
        }
        AttackKind::Barrage | AttackKind::Leap | AttackKind::Tunnel | AttackKind::Call => {
            (feet.y - hazard.to.y).abs() < HEIGHT + 0.5 * def.radius
                && level.collision.reaches(hazard.to + Vec3::Y, body)
        }
    }
}
