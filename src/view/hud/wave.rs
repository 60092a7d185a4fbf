//! The HUD of Bunnyroids.

use egui::{Align2, Color32, Painter, vec2};
use glam::Vec3;

use super::{BLUE, DANGER, GOLD, MARGIN, News, figure, label, on_screen, pointer};
use crate::game::bunnyroids::{Bunny, WaveView};
use crate::game::{Event, Outcome};
use crate::scene::Camera;

const MAX_MARKS: usize = 14;
/// A mark turns from blue to orange, and grows, as its bunny comes within this many metres.
const ALARM_DISTANCE: f32 = 16.0;

pub fn paint(painter: &Painter, wave: &WaveView, outcome: Outcome, camera: &Camera, news: &News) {
    figure(painter, Align2::LEFT_TOP, "SCORE", &wave.tally.score.to_string(), GOLD);
    figure(painter, Align2::CENTER_TOP, "WAVE", &wave.tally.wave.to_string(), Color32::WHITE);
    figure(painter, Align2::RIGHT_TOP, "BUNNIES", &wave.bunnies.len().to_string(), Color32::WHITE);
    for (event, freshness) in news.within(0.9).rev().take(8) {
        if let Event::BunnyPopped { size, at } = event
            && let Some(at) = on_screen(painter, camera, at)
        {
            let at = at - vec2(0.0, 70.0 - 45.0 * freshness);
            label(
                painter,
                at,
                Align2::CENTER_CENTER,
                &format!("+{}", size.points()),
                20.0,
                GOLD.gamma_multiply(freshness.sqrt()),
            );
        }
    }
    if outcome == Outcome::Playing {
        mark_threats(painter, &wave.bunnies, camera);
    }
}

/// Points to the nearest bunnies that are out of the picture.
fn mark_threats(painter: &Painter, herd: &[Bunny], camera: &Camera) {
    let distance = |bunny: &Bunny| bunny.position.distance(camera.eye);
    let near = herd.iter().filter(|bunny| herd.len() < 1000 || distance(bunny) < ALARM_DISTANCE);
    let mut unseen: Vec<_> = near
        .filter(|bunny| on_screen(painter, camera, bunny.pose().to_world(Vec3::Y * 0.4)).is_none())
        .collect();
    unseen.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let radii = painter.clip_rect().size() / 2.0 - vec2(MARGIN, MARGIN);
    for bunny in unseen.into_iter().take(MAX_MARKS).rev() {
        let alarm = (1.3 - 1.3 * distance(bunny) / ALARM_DISTANCE).clamp(0.0, 1.0);
        let colour = if alarm > 0.0 { GOLD.lerp_to_gamma(DANGER, alarm) } else { BLUE.gamma_multiply(0.8) };
        pointer(
            painter,
            camera,
            bunny.position,
            radii,
            11.0 + 2.0 * bunny.size.height() + 20.0 * alarm,
            colour,
        );
    }
}
