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
        Self { status: ReplayStatus { position: 0, length: replay.duration(), speed: 1.0, is_paused: false } }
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::game::{Command, Event, LoadedLevel, Mode, Outcome};
    use crate::session::{Local, LocalConfig, LocalPlayer, Seed};

    #[test]
    fn a_replay_that_ends_on_the_winning_tick_runs_on_to_show_the_last_pop() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("won.replay");
        let level = crate::level::load_text("a.level", "world enclosed").level;
        let config = LocalConfig::new(Mode::Bunnyroids { swarm: None });
        let config = LocalConfig { seed: Seed::Fixed(0), player: LocalPlayer::Autopilot, ..config };
        let mut game = Local::new(&config, "", Arc::new(LoadedLevel::new(level))).unwrap();
        game.record(&path).unwrap();
        assert!((0..ticks(90.0)).any(|_| game.step(Command::default()).contains(&Event::WaveWon)));
        drop(game);

        let mut playback = Playback::open(&path).unwrap();
        let (mut controls, mut last_pop) = (ReplayControls::new(&playback), 0);
        while controls.speed() > 0.0 {
            if playback.step().unwrap().iter().any(|event| matches!(event, Event::BunnyPopped { .. })) {
                last_pop = playback.position();
            }
            controls.status.position = playback.position();
        }
        assert!(last_pop > 0 && playback.position() - last_pop > ticks(1.0));
        assert_eq!(playback.interpolation(0.5).current.outcome, Outcome::Won);
        for tick in [0, playback.length() + 1, playback.duration()] {
            playback.seek(tick);
            assert_eq!(playback.position(), tick);
        }
    }
}
