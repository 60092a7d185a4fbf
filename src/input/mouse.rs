//! Filters raw mouse input: drops duplicated reports, and turns absolute positions into relative motion.

use glam::Vec2;

/// A larger report is not plausible as relative motion.
const MAX_RELATIVE_MOVE: f32 = 4000.0;
/// This many reports in a row that look like positions are taken to be positions.
const ABSOLUTE_AFTER: u32 = 8;

#[derive(Default)]
pub struct MouseFilter {
    /// While X11 confines the cursor it sends each report twice. This is cleared when a report comes only once.
    may_duplicate: bool,
    expects_duplicate: bool,
    /// A virtual machine's tablet reports where the pointer is, not how it moved.
    positions_in_a_row: u32,
    /// The motion already applied from reports that may be positions. It is undone if they turn out to be.
    suspect_motion: Vec2,
    last: Vec2,
}

impl MouseFilter {
    pub fn on_grab(&mut self, is_confined: bool) {
        (self.may_duplicate, self.expects_duplicate) = (is_confined, false);
    }

    pub fn motion(&mut self, report: Vec2) -> Vec2 {
        if std::mem::take(&mut self.expects_duplicate) {
            if report == self.last {
                return Vec2::ZERO;
            }
            self.may_duplicate = false;
        }
        self.expects_duplicate = self.may_duplicate;
        let change = report - std::mem::replace(&mut self.last, report);
        let is_huge = report.max_element() > MAX_RELATIVE_MOVE;
        let was_absolute = self.positions_in_a_row >= ABSOLUTE_AFTER;
        // Positions are never negative, and each is large and close to the one before.
        let is_close = change.length() < 0.05 * report.length();
        self.positions_in_a_row = match report.min_element() {
            ..0.0 => 0,
            _ if is_huge || (was_absolute && report.length() > 30.0) => ABSOLUTE_AFTER,
            100.0.. if is_close => self.positions_in_a_row + u32::from(change != Vec2::ZERO),
            _ => 0,
        };
        match (self.positions_in_a_row >= ABSOLUTE_AFTER, was_absolute) {
            // A tablet that does not count in pixels counts to 32,767 or more across the screen.
            (true, true) => change * if is_huge { 0.05 } else { 1.0 },
            (true, false) => -std::mem::take(&mut self.suspect_motion),
            (false, _) => {
                self.suspect_motion = report + if is_close { self.suspect_motion } else { Vec2::ZERO };
                report
            }
        }
    }
}
