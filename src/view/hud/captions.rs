//! The captions of recent sounds, each with an arrow toward its source.

use egui::{Align2, Color32, Painter, vec2};
use glam::Vec3;

use super::text::elided;
use super::widgets::{GOLD, MARGIN, arrowhead, bearing, faded, label, square, with_backdrop};
use crate::game::TICK;
use crate::scene::Camera;

const SECONDS: f32 = 3.0;
const MAX_SHOWN: usize = 4;

struct Caption {
    text: String,
    source: Vec3,
    /// In seconds.
    left: f32,
}

#[derive(Default)]
pub struct Captions(Vec<Caption>);

impl Captions {
    /// Call it once a tick, with the text and the source of each new sound. One that repeats keeps its row.
    pub fn observe(&mut self, sounds: impl IntoIterator<Item = (String, Vec3)>) {
        self.0.iter_mut().for_each(|caption| caption.left -= TICK);
        self.0.retain(|caption| caption.left > 0.0);
        for (text, source) in sounds {
            let new = Caption { text, source, left: SECONDS };
            let oldest = (0..self.0.len()).min_by(|&a, &b| self.0[a].left.total_cmp(&self.0[b].left));
            match (self.0.iter().position(|caption| caption.text == new.text), oldest) {
                (Some(same), _) => self.0[same] = new,
                (None, Some(oldest)) if self.0.len() == MAX_SHOWN => self.0[oldest] = new,
                (None, _) => self.0.push(new),
            }
        }
    }

    pub fn paint(&self, painter: &Painter, camera: &Camera) {
        for (row, caption) in self.0.iter().enumerate() {
            let painter = &faded(painter, 2.0 * caption.left);
            let at = painter.clip_rect().right_center() + vec2(-MARGIN - 12.0, 26.0 * row as f32);
            let text = elided(painter, &caption.text, 16.0, 200.0);
            with_backdrop(painter, 1.3, || {
                arrowhead(painter, at, bearing(camera, caption.source), 18.0, GOLD);
                square(at, 20.0)
                    | label(painter, at - vec2(18.0, 0.0), Align2::RIGHT_CENTER, &text, 16.0, Color32::WHITE)
            });
        }
    }
}

#[test]
fn a_caption_that_repeats_keeps_its_row_and_the_stalest_makes_way() {
    let mut captions = Captions::default();
    for text in ["a", "b", "c", "d", "a", "e"] {
        captions.observe([(text.to_owned(), Vec3::ZERO)]);
    }
    assert_eq!(Vec::from_iter(captions.0.iter().map(|it| it.text.as_str())), ["a", "e", "c", "d"]);
    (0..200).for_each(|_| captions.observe([]));
    assert!(captions.0.is_empty());
}
