//! The HUD of Bunnyroids.

use egui::{Align2, Color32, Painter, vec2};
use glam::Vec3;

use super::options::HudOptions;
use super::recent_events::RecentEvents;
use super::weapons::weapon_slots;
use super::widgets::{
    BLUE, DANGER, GOLD, MARGIN, PALE, backed_label, clock_time, direction_arrow, grouped, label,
    project_to_screen, score_stat, stat,
};
use crate::game::{Bunny, Event, Outcome, Size, WaveView};
use crate::rules::BunnyroidsRules;
use crate::scene::Camera;
use crate::view::ViewContext;

const MAX_INDICATORS: usize = 14;
/// An indicator turns from blue to orange, and grows, as its bunny comes within this many metres.
const ALARM_DISTANCE: f32 = 16.0;

pub fn paint(
    painter: &Painter,
    wave: &WaveView,
    context: &ViewContext,
    camera: &Camera,
    recent_events: &RecentEvents,
    options: &HudOptions,
) {
    let rules = &context.level.rules.bunnyroids;
    let count: usize = Size::ALL.map(|size| wave.count(size)).iter().sum();
    score_stat(painter, wave.tally.score, options.best);
    stat(painter, Align2::CENTER_TOP, "WAVE", &wave.tally.wave.to_string(), Color32::WHITE);
    stat(painter, Align2::RIGHT_TOP, "BUNNIES", &grouped(count as u32), Color32::WHITE);
    let accuracy = wave.tally.accuracy().map(|percent| format!("    {percent}% hit"));
    let pace = clock_time(wave.ticks) + &accuracy.unwrap_or_default();
    backed_label(
        painter,
        painter.clip_rect().min + vec2(MARGIN, MARGIN + 58.0),
        Align2::LEFT_TOP,
        &pace,
        15.0,
        PALE,
    );
    for (event, fade) in recent_events.within(0.9).rev().take(8) {
        if let Event::BunnyPopped { size, at } = event
            && let Some(at) = project_to_screen(painter, camera, at)
        {
            let at = at - vec2(0.0, 70.0 - 45.0 * fade);
            label(
                painter,
                at,
                Align2::CENTER_CENTER,
                &format!("+{}", size.def(rules).points),
                20.0,
                GOLD.gamma_multiply(fade.sqrt()),
            );
        }
    }
    if context.interpolation.current.outcome == Outcome::Playing {
        if let Some(me) = context.player() {
            weapon_slots(painter, &me, context, options);
        }
        // In a large swarm, only the near ones matter.
        let range = if wave.count(Size::Small) < 1000 { 5000.0 } else { ALARM_DISTANCE };
        threat_indicators(painter, &wave.around(camera.eye, range, 3 * MAX_INDICATORS), rules, camera);
    }
}

/// Points to the nearest bunnies that are off screen.
fn threat_indicators(painter: &Painter, herd: &[Bunny], rules: &BunnyroidsRules, camera: &Camera) {
    let distance = |bunny: &Bunny| bunny.position.distance(camera.eye);
    let mut off_screen: Vec<_> = herd
        .iter()
        .filter(|bunny| {
            project_to_screen(painter, camera, bunny.pose(rules).to_world(Vec3::Y * 0.4)).is_none()
        })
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
            11.0 + 2.0 * bunny.size.nominal_height() + 20.0 * alarm,
            colour,
        );
    }
}
