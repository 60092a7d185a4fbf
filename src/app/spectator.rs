//! The camera of someone who only watches, in a replay or a match: it follows a player, or flies free.

use std::time::Duration;

use glam::Vec3;

use crate::game::movement::flying_velocity;
use crate::game::{Command, LoadedLevel, PlayerId, Snapshot};
use crate::geom::Aim;
use crate::input::Action;
use crate::rules::Movement;
use crate::scene::Camera;
use crate::view::Viewpoint;

pub struct Spectator {
    pub followed: Option<PlayerId>,
    /// The free camera, for when nobody is followed.
    eye: Vec3,
}

impl Spectator {
    pub fn new(followed: Option<PlayerId>, loaded: &LoadedLevel) -> Self {
        let level = &loaded.level;
        Self { followed, eye: level.body.eye_at(level.starts[0].position) }
    }

    pub fn viewpoint(&self, aim: Aim) -> Viewpoint {
        let free = Viewpoint::Free { eye: self.eye, aim };
        self.followed.map_or(free, |id| Viewpoint::Spectating { id })
    }

    pub fn observe(&mut self, snapshot: &Snapshot) {
        self.followed.take_if(|&mut id| snapshot.player(id).is_none());
    }

    /// The free camera moves in real time, whatever a replay's speed.
    pub fn fly(&mut self, command: Command, elapsed: Duration, rules: &Movement) {
        self.eye += flying_velocity(command, rules) * elapsed.as_secs_f32().min(0.1);
    }

    /// `camera` is the current one, which a free camera starts from. Returns whether it now follows another player.
    pub fn apply(&mut self, action: Action, snapshot: &Snapshot, camera: Camera, aim: &mut Aim) -> bool {
        match action {
            Action::Fly if self.followed.is_some() => {
                (self.followed, self.eye, *aim) = (None, camera.eye, camera.aim)
            }
            Action::Fly | Action::Fire => {
                let ids = || snapshot.players.iter().map(|player| player.id);
                self.followed = ids().filter(|&id| Some(id) > self.followed).min().or(ids().min());
                return true;
            }
            _ => {}
        }
        false
    }
}
