//! The sounds that follow the state of a game and not its events: footsteps, the rumble of a crowd, the patter of
//! many pops, a heartbeat, and a change of lead.

use glam::Vec3;

use super::cues::Cue;
use super::listener::Listener;
use super::mixer::Bus;
use super::synth::pentatonic;
use crate::game::{Outcome, Pacing, PlayerView, Random, Side, Snapshot, TICK};
use crate::geom::Aabb;
use crate::rules::{Rules, Sound};

/// In metres.
const STRIDE: f32 = 2.6;
/// The rumble is made of overlapping grains, this many ticks apart.
const RUMBLE_INTERVAL: u32 = 9;
/// A crowd is at its loudest with this many bunnies within about this many metres.
const LOUDEST_CROWD: f32 = 6000.0;
const CROWD_RANGE: f32 = 35.0;
/// Metres at which a stampede is half as loud.
const STAMPEDE_RANGE: f32 = 55.0;
/// Seconds over which the rate of pops is averaged.
const PATTER_SMOOTHING: f32 = 0.25;
/// The patter has the rate of pops to this power, so 100 pops a second give 16 grains and 3,000 give 122.
const PATTER_EXPONENT: f32 = 0.6;
const MAX_PATTER_RATE: f32 = 180.0;
/// The heart is heard under this share of full health.
const LOW_HEALTH: f32 = 0.3;

pub struct Soundscape {
    random: Random,
    ticks: u32,
    /// Metres walked since the last footstep.
    walked: f32,
    /// The last snapshot's tick and count of pops.
    last_pops: Option<(u32, u32)>,
    pops_per_second: f32,
    /// The part of a grain that is left over from the last tick.
    grains_due: f32,
    /// Seconds until the next heartbeat.
    until_heartbeat: f32,
    /// In a match: who was last alone in the lead.
    leader: Option<Side>,
}

impl Soundscape {
    pub fn new() -> Self {
        Self {
            random: Random::new(0, 1),
            ticks: 0,
            walked: 0.0,
            last_pops: None,
            pops_per_second: 0.0,
            grains_due: 0.0,
            until_heartbeat: 0.0,
            leader: None,
        }
    }

    /// Call it once a tick.
    pub fn step(&mut self, snapshot: &Snapshot, rules: &Rules, listener: &Listener) -> Vec<Cue> {
        let player = listener.player.and_then(|id| snapshot.player(id));
        let (pacing, is_playing) = (snapshot.pacing(rules), snapshot.outcome == Outcome::Playing);
        self.ticks = self.ticks.wrapping_add(1);
        let mut cues = Vec::from_iter(player.and_then(|player| self.footstep(player, listener)));
        if is_playing && self.ticks.is_multiple_of(RUMBLE_INTERVAL) {
            cues.extend(crowd_rumble(snapshot, listener));
            cues.extend(pacing.and_then(stampede_rumble));
        }
        if let Some(pacing) = pacing {
            self.patter(snapshot.tick, pacing.pops, &mut cues);
            if is_playing && let Some(player) = player.filter(|player| player.is_alive()) {
                cues.extend(self.heartbeat(f32::from(player.health) / snapshot.max_health(player.id, rules)));
            }
        }
        cues.extend(player.and_then(|player| self.change_of_lead(snapshot, Side::of(player))));
        cues
    }

    /// A tie changes nothing, or a close match would never be quiet.
    fn change_of_lead(&mut self, snapshot: &Snapshot, own: Side) -> Option<Cue> {
        if snapshot.outcome != Outcome::Playing {
            self.leader = None;
            return None;
        }
        let leader = snapshot.leader()?;
        let sound = match (self.leader.replace(leader) == Some(own), leader == own) {
            (false, true) => Sound::Ahead,
            (true, false) => Sound::Behind,
            _ => return None,
        };
        // It waits for the sound of the frag or the capture.
        Some(Cue { bus: Bus::Alert, delay: 0.5, ..Cue::new(sound) })
    }

    fn footstep(&mut self, player: &PlayerView, listener: &Listener) -> Option<Cue> {
        if player.on_ground {
            self.walked += player.velocity.length() * TICK;
        }
        if self.walked <= STRIDE {
            return None;
        }
        self.walked = 0.0;
        Some(Cue::placed(Sound::Step, listener.position, 1.0))
    }

    /// A tick has events for only a few of its pops, so this follows the count.
    fn patter(&mut self, tick: u32, pops: u32, cues: &mut Vec<Cue>) {
        // After a join, a restart or a jump in a replay, the difference is not this tick's.
        let new_pops = match self.last_pops.replace((tick, pops)) {
            Some((last_tick, before)) if tick.wrapping_sub(last_tick) == 1 => pops.saturating_sub(before),
            _ => 0,
        };
        self.pops_per_second += (new_pops as f32 / TICK - self.pops_per_second) * TICK / PATTER_SMOOTHING;
        self.grains_due += self.pops_per_second.powf(PATTER_EXPONENT).min(MAX_PATTER_RATE) * TICK;
        while self.grains_due >= 1.0 {
            self.grains_due -= 1.0;
            cues.push(Cue {
                bus: Bus::World,
                gain: self.random.between(0.45, 1.0),
                pan: self.random.within(0.8),
                pitch: pentatonic(self.random.below(9) as i32 - 4),
                delay: self.random.between(0.0, TICK),
                ..Cue::new(Sound::Patter)
            });
        }
    }

    /// `health` is a share of the full amount. The less there is, the faster the heart beats.
    fn heartbeat(&mut self, health: f32) -> Option<Cue> {
        self.until_heartbeat = (self.until_heartbeat - TICK).max(0.0);
        if health > LOW_HEALTH || self.until_heartbeat > 0.0 {
            return None;
        }
        self.until_heartbeat = 0.5 + 0.4 * health / LOW_HEALTH;
        Some(Cue::new(Sound::Heartbeat))
    }
}

fn rumble_gain(bunnies: f32) -> f32 {
    (bunnies / LOUDEST_CROWD).sqrt().min(1.0)
}

fn crowd_rumble(snapshot: &Snapshot, listener: &Listener) -> Option<Cue> {
    let near = snapshot.crowd()?.tiles_near(Aabb::centred(listener.position, Vec3::splat(CROWD_RANGE)));
    let gain = 0.6 * rumble_gain(near.map(|(_, tile)| tile.members.len()).sum::<usize>() as f32);
    Some(Cue { bus: Bus::World, gain, ..Cue::new(Sound::Rumble) })
}

fn stampede_rumble(pacing: Pacing) -> Option<Cue> {
    let stampede = pacing.stampede?;
    // It swells as the start draws near.
    let gain =
        1.6 * rumble_gain(stampede.size as f32).sqrt() / (1.0 + 0.3 * stampede.starts_in as f32 * TICK);
    Some(Cue { gain, ..Cue::placed(Sound::Rumble, stampede.at, STAMPEDE_RANGE) })
}
