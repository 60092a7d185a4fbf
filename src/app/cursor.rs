//! Mouse capture: during play the cursor is hidden and grabbed, and its motion turns the view.

use std::sync::Arc;

use glam::Vec2;
use winit::dpi::PhysicalPosition;
use winit::window::{CursorGrabMode, Window};

use crate::input::MouseFilter;

pub struct Cursor {
    window: Arc<Window>,
    filter: MouseFilter,
    is_captured: bool,
    /// Whether the system has agreed to keep a captured cursor in the window.
    is_grabbed: bool,
}

impl Cursor {
    pub fn new(window: Arc<Window>) -> Self {
        Self { window, filter: MouseFilter::default(), is_captured: false, is_grabbed: false }
    }

    pub fn is_captured(&self) -> bool {
        self.is_captured
    }

    pub fn set_captured(&mut self, is_captured: bool) {
        if std::mem::replace(&mut self.is_captured, is_captured) != is_captured {
            let _ = self.window.set_cursor_grab(CursorGrabMode::None);
            self.is_grabbed = false;
            self.grab();
            self.window.set_cursor_visible(!is_captured);
        }
    }

    /// macOS can only lock and X11 can only confine. If neither works the mouse still turns the view, and
    /// the next click tries again.
    pub fn grab(&mut self) {
        if self.is_captured && !self.is_grabbed {
            // A locked cursor stays where it is. Outside the window, a shot would click another program.
            let size = self.window.inner_size();
            let _ = self.window.set_cursor_position(PhysicalPosition::new(size.width / 2, size.height / 2));
            let modes = [CursorGrabMode::Locked, CursorGrabMode::Confined];
            let mode = modes.into_iter().find(|&mode| self.window.set_cursor_grab(mode).is_ok());
            self.filter.on_grab(mode == Some(CursorGrabMode::Confined));
            self.is_grabbed = mode.is_some();
        }
    }

    /// How far a raw mouse report turns the view, in counts.
    pub fn motion(&mut self, report: Vec2) -> Vec2 {
        if self.is_captured { self.filter.motion(report) } else { Vec2::ZERO }
    }
}
