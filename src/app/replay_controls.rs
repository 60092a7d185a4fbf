//! The controls of a replay: pause, seek and speed.

use crate::game::ticks;
use crate::input::Action;
use crate::session::Playback;
use crate::ui::ReplayStatus;

const SEEK_SECONDS: f32 = 5.0;

pub struct ReplayControls {
    pub status: ReplayStatus,
}

impl ReplayControls {
    pub fn new(replay: &Playback) -> Self {
        Self { status: ReplayStatus { position: 0, length: replay.length(), speed: 1.0, is_paused: false } }
    }

    pub fn speed(&self) -> f32 {
        let ReplayStatus { position, length, speed, is_paused } = self.status;
        if is_paused || position >= length { 0.0 } else { speed }
    }

    /// Returns the tick to seek to, if any.
    pub fn apply(&mut self, action: Action) -> Option<u32> {
        let status = &mut self.status;
        match action {
            Action::PauseReplay => status.is_paused = !status.is_paused,
            Action::Slower => status.speed = (status.speed / 2.0).max(0.125),
            Action::Faster => status.speed = (status.speed * 2.0).min(8.0),
            Action::Rewind => return Some(status.position.saturating_sub(ticks(SEEK_SECONDS))),
            Action::Skip => return Some(status.position.saturating_add(ticks(SEEK_SECONDS))),
            Action::Retry => return Some(0),
            _ => {}
        }
        None
    }
}
