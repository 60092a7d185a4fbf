//! Toasts: messages that are shown for a while, over the game or the menus.

use std::time::{Duration, Instant};

use egui::accesskit::Live;
use egui::{Align2, FontId, LayerId, Order, Sense, Ui, vec2};

use super::widgets::describe;
use crate::view::hud::{GOLD, PANEL, visual_order};

const MAX_SHOWN: usize = 3;

/// Each message with the time at which it expires, oldest first.
#[derive(Default)]
pub struct Notices(Vec<(String, Instant)>);

impl Notices {
    /// Shown briefly.
    pub fn info(&mut self, message: &str) {
        self.add(message, Duration::from_secs(3));
    }

    /// Shown for long enough to be acted on.
    pub fn alert(&mut self, message: &str) {
        self.add(message, Duration::from_secs(12));
    }

    /// Shown for as long as this is called every frame.
    pub fn keep_shown(&mut self, message: &str) {
        self.add(message, Duration::from_secs(1));
    }

    /// An alert that is logged too.
    pub fn warn(&mut self, message: &str) {
        log::warn!("{message}");
        self.alert(message);
    }

    /// When there are too many, the one that would expire first is removed.
    fn add(&mut self, message: &str, duration: Duration) {
        let message = visual_order(message);
        self.0.retain(|(shown, _)| *shown != message);
        if let Some(&soonest) =
            self.0.iter().map(|(_, until)| until).min().filter(|_| self.0.len() == MAX_SHOWN)
        {
            self.0.retain(|&(_, until)| until != soonest);
        }
        self.0.push((message, Instant::now() + duration));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn show(&mut self, ui: &Ui) {
        self.0.retain(|&(_, until)| Instant::now() < until);
        let painter = ui.ctx().layer_painter(LayerId::new(Order::Tooltip, "notices".into()));
        let screen = painter.clip_rect();
        let mut at = screen.center_top() + vec2(0.0, 92.0);
        for (message, _) in &self.0 {
            let galley =
                painter.layout(message.clone(), FontId::proportional(16.0), GOLD, screen.width() - 80.0);
            let rect = Align2::CENTER_TOP.anchor_size(at, galley.size());
            painter.rect_filled(rect.expand(9.0), 8.0, PANEL);
            painter.galley(rect.min, galley, GOLD);
            let response = ui.interact(rect, egui::Id::new(("notice", message)), Sense::hover());
            describe(&response, || message.clone());
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_live(Live::Polite));
            at.y = rect.bottom() + 22.0;
        }
    }
}

#[test]
fn a_brief_notice_does_not_push_a_warning_off_the_screen() {
    let mut notices = Notices::default();
    notices.alert("the disk is full");
    for news in ["Ada joined", "Bo joined", "Cy joined", "Cy joined"] {
        notices.info(news);
    }
    let shown: Vec<_> = notices.0.iter().map(|(message, _)| message.as_str()).collect();
    assert_eq!(shown, ["the disk is full", "Bo joined", "Cy joined"]);
}
