//! Frame pacing: when the next frame is due, and whether it may draw. Time is an argument, for the tests.
//!
//! Presenting to a hidden window can block, and the main thread could then not even quit. So such a frame
//! only exchanges messages with the simulation thread.

use std::time::{Duration, Instant};

/// The interval between frames while the window is hidden.
const HIDDEN_FRAME: Duration = Duration::from_millis(16);
/// A frame callback that has not come after this long may have been lost, so one more frame is drawn.
const CALLBACK_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Pacer {
    /// X11 and macOS report occlusion.
    pub is_occluded: bool,
    /// Wayland reports no occlusion, but withholds the frame callback of a hidden window.
    awaits_callback_since: Option<Instant>,
    last_frame: Instant,
    /// The earliest that the frame cap allows.
    next_present: Instant,
}

impl Pacer {
    pub fn new(now: Instant) -> Self {
        Self { is_occluded: false, awaits_callback_since: None, last_frame: now, next_present: now }
    }

    pub fn may_draw(&self, now: Instant) -> bool {
        !self.is_occluded && self.awaits_callback_since.is_none_or(|since| now > since + CALLBACK_TIMEOUT)
    }

    pub fn next_frame(&self, now: Instant) -> Instant {
        if self.may_draw(now) { self.next_present } else { self.last_frame + HIDDEN_FRAME }
    }

    /// Returns the time since the last frame.
    pub fn start_frame(&mut self, now: Instant) -> Duration {
        now - std::mem::replace(&mut self.last_frame, now)
    }

    /// For a frame that tried to draw. `cap` is in frames a second, and 0 is none.
    pub fn on_present(&mut self, is_drawn: bool, cap: u16) {
        let interval = match cap {
            _ if !is_drawn => HIDDEN_FRAME,
            0 => Duration::ZERO,
            cap => Duration::from_secs(1) / u32::from(cap.max(10)),
        };
        self.next_present = (self.next_present + interval).max(self.last_frame + interval / 2);
    }

    pub fn await_callback(&mut self, now: Instant) {
        self.awaits_callback_since = Some(now);
    }

    pub fn on_frame_callback(&mut self) {
        self.awaits_callback_since = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many frames run in ten seconds, and how many of them draw. `presented` acts as the window system.
    fn run(cap: u16, mut presented: impl FnMut(&mut Pacer, Instant)) -> (u32, u32) {
        let start = Instant::now();
        let (mut pacer, mut frames, mut drawn) = (Pacer::new(start), 0, 0);
        for now in (0..10_000).map(|ms| start + Duration::from_millis(ms)) {
            if now >= pacer.next_frame(now) {
                pacer.start_frame(now);
                frames += 1;
                if pacer.may_draw(now) {
                    pacer.on_present(true, cap);
                    presented(&mut pacer, now);
                    drawn += 1;
                }
            }
        }
        (frames, drawn)
    }

    #[test]
    fn a_visible_window_draws_at_the_cap() {
        let answered = |pacer: &mut Pacer, now| {
            pacer.await_callback(now);
            pacer.on_frame_callback();
        };
        assert_eq!([50, 0].map(|cap| run(cap, answered)), [(500, 500), (10_000, 10_000)]);
    }

    #[test]
    fn a_hidden_window_keeps_its_frames_coming_without_drawing_or_spinning() {
        assert_eq!(run(0, |pacer, _| pacer.is_occluded = true), (625, 1));
        let (frames, drawn) = run(0, Pacer::await_callback);
        assert!((625..640).contains(&frames) && drawn == 10, "{frames} {drawn}");
    }
}
