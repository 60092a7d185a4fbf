//! The HUD of Bunnyroids.

use egui::{Align2, Color32, Painter, vec2};
use glam::Vec3;

use super::recent_events::RecentEvents;
use super::widgets::{BLUE, DANGER, GOLD, MARGIN, direction_arrow, label, project_to_screen, stat};
use crate::game::bunnyroids::{Bunny, WaveView};
use crate::game::{Event, Outcome};
use crate::scene::Camera;

const MAX_INDICATORS: usize = 14;
/// An indicator turns from blue to orange, and grows, as its bunny comes within this many metres.
const ALARM_DISTANCE: f32 = 16.0;

pub fn paint(
    painter: &Painter,
    wave: &WaveView,
    outcome: Outcome,
    camera: &Camera,
    recent_events: &RecentEvents,
) {
    stat(painter, Align2::LEFT_TOP, "SCORE", &wave.tally.score.to_string(), GOLD);
    stat(painter, Align2::CENTER_TOP, "WAVE", &wave.tally.wave.to_string(), Color32::WHITE);
    stat(painter, Align2::RIGHT_TOP, "BUNNIES", &wave.bunnies.len().to_string(), Color32::WHITE);
    for (event, fade) in recent_events.within(0.9).rev().take(8) {
        if let Event::BunnyPopped { size, at } = event
            && let Some(at) = project_to_screen(painter, camera, at)
        {
            let at = at - vec2(0.0, 70.0 - 45.0 * fade);
            label(
                painter,
                at,
                Align2::CENTER_CENTER,
                &format!("+{}", size.points()),
                20.0,
                GOLD.gamma_multiply(fade.sqrt()),
            );
        }
    }
    if outcome == Outcome::Playing {
        threat_indicators(painter, &wave.bunnies, camera);
    }
}

/// Points to the nearest bunnies that are off screen.
fn threat_indicators(painter: &Painter, herd: &[Bunny], camera: &Camera) {
    let distance = |bunny: &Bunny| bunny.position.distance(camera.eye);
    let near = herd.iter().filter(|bunny| herd.len() < 1000 || distance(bunny) < ALARM_DISTANCE);
    let mut off_screen: Vec<_> = near
        .filter(|bunny| project_to_screen(painter, camera, bunny.pose().to_world(Vec3::Y * 0.4)).is_none())
        .collect();
    off_screen.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let radii = painter.clip_rect().size() / 2.0 - vec2(MARGIN, MARGIN);
    for bunny in off_screen.into_iter().take(MAX_INDICATORS).rev() {
        let alarm = (1.3 - 1.3 * distance(bunny) / ALARM_DISTANCE).clamp(0.0, 1.0);
        let colour = if alarm > 0.0 { GOLD.lerp_to_gamma(DANGER, alarm) } else { BLUE.gamma_multiply(0.8) };
        direction_arrow(
            painter,
            camera,
            bunny.position,
            radii,
            11.0 + 2.0 * bunny.size.height() + 20.0 * alarm,
            colour,
        );
    }
}
