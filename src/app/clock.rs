//! Turns real time into ticks. Time is an argument, so tests can run it at any frame rate.

use std::time::Duration;

use crate::game::TICK_RATE;

/// After a stall, the game slows down rather than race to catch up.
const LONGEST_FRAME: Duration = Duration::from_millis(200);
const NANOSECONDS: u128 = 1_000_000_000;

#[derive(Default)]
pub struct Clock {
    /// In billionths of a tick, which loses nothing to rounding.
    owed: u128,
}

impl Clock {
    pub fn due_ticks(&mut self, elapsed: Duration, speed: f32) -> u32 {
        self.owed += elapsed.min(LONGEST_FRAME).mul_f64(speed.into()).as_nanos() * u128::from(TICK_RATE);
        let due = self.owed / NANOSECONDS;
        self.owed %= NANOSECONDS;
        due as u32
    }

    /// How far the next tick is along, from 0 to 1.
    pub fn blend(&self) -> f32 {
        self.owed as f32 / NANOSECONDS as f32
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::app::loading;
    use crate::game::{Buttons, Command, Mode, Setup};
    use crate::geom::Aim;
    use crate::session::{Local, Plan, Seating};

    #[test]
    fn the_same_commands_give_the_same_state_at_any_frame_rate() {
        let setup = Setup { mode: Mode::Bunnyroids { swarm: None }, seed: 3 };
        let bunny = Some(loading::bunny(&Default::default()).unwrap());
        let plan = Plan { bunny, ..Plan::new(setup, Seating::Person(String::new())) };
        let after_ten_seconds = |frames_a_second: u32| {
            let mut game = Local::new(plan.clone(), loading::load_level(None, setup.mode).unwrap());
            let mut clock = Clock::default();
            let frame = Duration::from_nanos(1_000_000_000_u64.div_ceil(frames_a_second.into()));
            for _ in 0..(0..10 * frames_a_second).map(|_| clock.due_ticks(frame, 1.0)).sum() {
                let tick = game.moment(1.0).current.tick;
                let command = Command::aiming(Aim::level(tick as f32 / 40.0)).walking(Vec2::Y);
                game.step(
                    command.pressing(Buttons::FIRE, true).pressing(Buttons::JUMP, tick.is_multiple_of(70)),
                );
            }
            (game.moment(1.0).current.tick, game.state_hash())
        };
        let [slow, others @ ..] = [10, 60, 144, 1000].map(after_ten_seconds);
        assert_eq!((slow.0, others), (600, [slow; 3]));
    }

    #[test]
    fn a_stall_is_not_caught_up() {
        let mut clock = Clock::default();
        assert_eq!([60_000, 17].map(|ms| clock.due_ticks(Duration::from_millis(ms), 1.0)), [12, 1]);
    }
}
