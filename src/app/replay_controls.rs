//! The controls of a replay: pause, seek, speed, and the spectator's camera.

use std::time::Duration;

use glam::Vec3;

use crate::game::movement::flying_velocity;
use crate::game::{Command, Snapshot, ticks};
use crate::geom::Aim;
use crate::input::Action;
use crate::scene::Camera;
use crate::session::Playback;
use crate::ui::ReplayStatus;
use crate::view::Viewpoint;

const SEEK_SECONDS: f32 = 5.0;

pub struct ReplayControls {
    pub status: ReplayStatus,
    /// The free camera, for when nobody is followed.
    eye: Vec3,
}

impl ReplayControls {
    pub fn new(replay: &Playback) -> Self {
        let level = &replay.loaded_level().level;
        let (length, followed) = (replay.length(), replay.default_followed());
        Self {
            status: ReplayStatus { position: 0, length, speed: 1.0, is_paused: false, followed },
            eye: level.body.eye_at(level.starts[0].position),
        }
    }

    pub fn viewpoint(&self, aim: Aim) -> Viewpoint {
        let free = Viewpoint::Free { eye: self.eye, aim };
        self.status.followed.map_or(free, |id| Viewpoint::Player { id, aim: None })
    }

    pub fn observe(&mut self, snapshot: &Snapshot, position: u32) {
        self.status.position = position;
        self.status.followed.take_if(|&mut id| snapshot.player(id).is_none());
    }

    /// The free camera moves in real time, whatever the replay's speed.
    pub fn fly(&mut self, command: Command, elapsed: Duration) {
        self.eye += flying_velocity(command) * elapsed.as_secs_f32().min(0.1);
    }

    pub fn speed(&self) -> f32 {
        let ReplayStatus { position, length, speed, is_paused, .. } = self.status;
        if is_paused || position >= length { 0.0 } else { speed }
    }

    /// `camera` is the current one, which a free camera starts from. Returns the tick to seek to, if any.
    pub fn apply(
        &mut self,
        action: Action,
        snapshot: &Snapshot,
        camera: Camera,
        aim: &mut Aim,
    ) -> Option<u32> {
        let status = &mut self.status;
        match action {
            Action::PauseReplay => status.is_paused = !status.is_paused,
            Action::Slower => status.speed = (status.speed / 2.0).max(0.125),
            Action::Faster => status.speed = (status.speed * 2.0).min(8.0),
            Action::Rewind => return Some(status.position.saturating_sub(ticks(SEEK_SECONDS))),
            Action::Skip => return Some(status.position.saturating_add(ticks(SEEK_SECONDS))),
            Action::Retry => return Some(0),
            Action::Fly if status.followed.is_some() => {
                (status.followed, self.eye, *aim) = (None, camera.eye, camera.aim)
            }
            Action::Fly | Action::Fire => {
                let ids = || snapshot.players.iter().map(|player| player.id);
                status.followed = ids().filter(|&id| Some(id) > status.followed).min().or(ids().min());
                // Seeking clears the effects that belong to the other player's view.
                return Some(status.position);
            }
            _ => {}
        }
        None
    }
}
