//! Turns what the system reports of the mouse into how far it really moved.

use glam::Vec2;

/// No hand moves a mouse this far between two reports.
const IMPOSSIBLE_MOVE: f32 = 4000.0;

/// Start a new one whenever the cursor is grabbed.
pub struct MouseFilter {
    /// While X11 confines the cursor it sends each report twice. This holds until one comes alone.
    may_echo: bool,
    awaits_echo: bool,
    /// A virtual machine's tablet reports where the pointer is, not how it moved.
    is_absolute: bool,
    last: Vec2,
}

impl MouseFilter {
    pub fn new(is_confined: bool) -> Self {
        Self { may_echo: is_confined, awaits_echo: false, is_absolute: false, last: Vec2::ZERO }
    }

    pub fn motion(&mut self, report: Vec2) -> Vec2 {
        if std::mem::take(&mut self.awaits_echo) {
            if report == self.last {
                return Vec2::ZERO;
            }
            self.may_echo = false;
        }
        self.awaits_echo = self.may_echo;
        let change = report - std::mem::replace(&mut self.last, report);
        // Positions are never negative, and each is large and close to the one before.
        let creeps =
            report.min_element() > 100.0 && change != Vec2::ZERO && change.length() < 0.05 * report.length();
        let was_absolute = self.is_absolute;
        self.is_absolute =
            report.min_element() >= 0.0 && (was_absolute || creeps || report.max_element() > IMPOSSIBLE_MOVE);
        match (self.is_absolute, was_absolute) {
            (false, _) => report,
            (true, false) => Vec2::ZERO,
            // Such a tablet counts to 32,767 or more across the screen.
            (true, true) => change * if report.max_element() > IMPOSSIBLE_MOVE { 0.05 } else { 1.0 },
        }
    }
}
