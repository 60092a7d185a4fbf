//! What a level's triggers do to a player, in every mode. Pads are part of movement, in `Body::step`.

mod trail;

use glam::Vec3;
pub use trail::Trail;

use super::movement::{Body, CharacterController, STEP_HEIGHT};
use super::{Command, Event, PlayerId, TICK_RATE};
use crate::geom::{Aim, flat};
use crate::level::{Level, Teleporter};

/// A hurt zone deals its damage in steps of this much, so that each is seen and heard.
const HURT_STEP: u64 = 5;
/// In metres a second, out of a teleporter that has a volume.
const EXIT_SPEED: f32 = 12.5;
/// The height of the middle of a flag's pole, in metres.
pub const FLAG_MIDDLE_HEIGHT: f32 = 0.9;

/// Moves a player's body by one command, and adds the move to their `trail`. Returns their new aim if a teleporter turns
/// them. A teleporter takes only one who enters it, so two can lead to each other.
pub fn move_player(
    who: PlayerId,
    body: &mut Body,
    command: Command,
    controller: &CharacterController,
    trail: &mut Trail,
    events: &mut Vec<Event>,
) -> Option<Aim> {
    let before = body.position;
    trail.push(before);
    if body.step(command, controller) {
        events.push(Event::Jumped { who, at: body.position });
    }
    let entry = controller.shape.at(before).substeps(body.position).chain([body.position]).find_map(|feet| {
        trail.push(feet);
        let is_entered = |it: &&Teleporter| match &it.volume {
            Some(volume) => volume.touches(controller.shape.at(feet)),
            None => is_within(it, feet, controller) && !is_within(it, before, controller),
        };
        Some((controller.triggers.teleporters.iter().find(is_entered)?, feet))
    });
    let (teleporter, from) = entry?;
    let turned;
    (*body, turned) = exit_of(teleporter, *body, controller);
    events.push(Event::Teleported { who, from, to: body.position, aim: turned });
    turned
}

/// A body as it leaves a teleporter, and its new aim if that turns it.
pub fn exit_of(teleporter: &Teleporter, body: Body, controller: &CharacterController) -> (Body, Option<Aim>) {
    let turned = teleporter.yaw.map(|yaw| Aim::default().turned(yaw, 0.0));
    let speed = if teleporter.volume.is_some() { EXIT_SPEED } else { flat(body.velocity).length() };
    let velocity = turned.map_or(flat(body.velocity), |aim| aim.forward() * speed);
    (Body { velocity, ..Body::spawn(teleporter.to, controller) }, turned)
}

fn is_within(teleporter: &Teleporter, feet: Vec3, controller: &CharacterController) -> bool {
    let offset = feet - teleporter.from;
    flat(offset).length() < Teleporter::RADIUS
        && (-STEP_HEIGHT..Teleporter::HEIGHT).contains(&offset.y)
        && controller.is_reached_by_ride(teleporter.from, feet)
}

/// The damage from hurt zones in one tick. It is spread over the `clock`, so a player needs no timer for it.
pub fn hazard_damage(level: &Level, feet: Vec3, trail: &Trail, clock: u32) -> u16 {
    let zones = level.triggers.hurt_zones.iter();
    let zones =
        zones.filter(|zone| trail.touches(level.body.at(feet), |body| zone.bounds.intersects(body.bounds())));
    let rate = u64::from(zones.map(|zone| zone.damage).max().unwrap_or(0));
    let dealt_by = |tick: u64| tick * rate / (u64::from(TICK_RATE) * HURT_STEP) * HURT_STEP;
    (dealt_by(u64::from(clock) + 1) - dealt_by(clock.into())).min(u8::MAX.into()) as u16
}

#[cfg(test)]
mod tests;
