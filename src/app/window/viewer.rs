//! The controls of a replay: pause, seek, speed, and whose eyes to see through.

use std::time::Duration;

use glam::Vec3;

use crate::app::input::{Action, Input};
use crate::game::movement::flying_velocity;
use crate::game::{PlayerId, ticks};
use crate::scene::Camera;
use crate::session::{Playback, Simulation};
use crate::view::Viewpoint;

const SEEK_SECONDS: f32 = 5.0;

pub struct Viewer {
    /// Absent when flying free.
    pub followed: Option<PlayerId>,
    pub is_held: bool,
    pub speed: f32,
    eye: Vec3,
}

impl Viewer {
    pub fn new(replay: &Playback) -> Self {
        let followed = replay.protagonist();
        let level = &replay.loaded_level().level;
        Self { followed, is_held: false, speed: 1.0, eye: level.body.eye_at(level.starts[0].position) }
    }

    pub fn viewpoint(&self, input: &Input) -> Viewpoint {
        self.followed.map_or(Viewpoint::Free { eye: self.eye, aim: input.aim }, |id| Viewpoint::Player {
            id,
            aim: None,
        })
    }

    /// Flies the camera, in real time, and returns the speed at which the replay should run.
    pub fn advance(&mut self, elapsed: Duration, input: &mut Input, simulation: &Simulation) -> f32 {
        self.eye += flying_velocity(input.take_command()) * elapsed.as_secs_f32().min(0.1);
        self.followed = self.followed.filter(|&id| simulation.moment(1.0).current.player(id).is_some());
        let has_ended =
            matches!(simulation, Simulation::Replay(replay) if replay.position() >= replay.length());
        if self.is_held || has_ended { 0.0 } else { self.speed }
    }

    /// `camera` is where the picture is taken from now. Returns the tick to go on from, if the action
    /// breaks the picture's continuity.
    pub fn apply_command(
        &mut self,
        action: Action,
        simulation: &Simulation,
        input: &mut Input,
        camera: Camera,
    ) -> Option<u32> {
        let Simulation::Replay(replay) = simulation else { return None };
        match action {
            Action::PauseReplay => self.is_held = !self.is_held,
            Action::Slower => self.speed = (self.speed / 2.0).max(0.125),
            Action::Faster => self.speed = (self.speed * 2.0).min(8.0),
            Action::Rewind => return Some(replay.position().saturating_sub(ticks(SEEK_SECONDS))),
            Action::Skip => return Some(replay.position().saturating_add(ticks(SEEK_SECONDS))),
            Action::Retry => return Some(0),
            Action::Fly if self.followed.is_some() => {
                (self.followed, self.eye, input.aim) = (None, camera.eye, camera.aim)
            }
            Action::Fly | Action::Fire => {
                let ids = || replay.moment(1.0).current.players.iter().map(|player| player.id);
                self.followed = ids().filter(|&id| Some(id) > self.followed).min().or(ids().min());
                return Some(replay.position());
            }
            _ => {}
        }
        None
    }
}
