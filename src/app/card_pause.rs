//! When a solo game waits for a card to be chosen. It slows into that pause and out of it, so neither is a jolt.

use std::time::Duration;

/// From an offer to the pause. A player who chooses within it is not interrupted.
const DELAY: Duration = Duration::from_millis(600);
/// The game's speed just before the pause, and just after it.
const SLOWEST: f32 = 0.3;

#[derive(Default)]
pub struct CardPause {
    offered_for: Duration,
    /// From 0 at full speed to 1 at the pause.
    slowing: f32,
    /// The last answer has been carried out once the game has reached this tick.
    answered_by: u32,
}

impl CardPause {
    /// Call it once a frame. `is_offered` says whether there is an offer that the game should wait for.
    pub fn advance(&mut self, elapsed: Duration, is_offered: bool) {
        self.offered_for = if is_offered { self.offered_for + elapsed } else { Duration::ZERO };
        let step = elapsed.div_duration_f32(DELAY);
        self.slowing = (self.slowing + if is_offered { step } else { -step }).clamp(0.0, 1.0);
    }

    pub fn is_due(&self) -> bool {
        self.offered_for >= DELAY
    }

    /// 1 is real time.
    pub fn speed(&self) -> f32 {
        1.0 - (1.0 - SLOWEST) * self.slowing
    }

    /// Whether an answer may be sent now. One that follows another too closely would take a card unseen.
    pub fn accepts_answer(&mut self, tick: u32) -> bool {
        let is_ready = tick >= self.answered_by;
        if is_ready {
            self.answered_by = tick + 2;
        }
        is_ready
    }
}

#[test]
fn the_game_slows_until_it_pauses_and_speeds_up_once_no_offer_is_left() {
    let mut pause = CardPause::default();
    let mut after = |is_offered| {
        pause.advance(DELAY / 2, is_offered);
        (pause.is_due(), (100.0 * pause.speed()).round() as u8)
    };
    let states = [true, true, true, false, false].map(&mut after);
    assert_eq!(states, [(false, 65), (true, 30), (true, 30), (false, 65), (false, 100)]);
    assert_eq!([7, 7, 8, 9].map(|tick| pause.accepts_answer(tick)), [true, false, false, true]);
}
