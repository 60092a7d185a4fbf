//! Warnings round the crosshair: of a hazard that is about to strike, and of bunnies that are close and out of sight.

use egui::{Align2, Color32, Rect, Stroke, StrokeKind, pos2, vec2};
use glam::Vec3;

use super::run::{HudContext, Me};
use crate::game::Hazard;
use crate::game::crowd::mood;
use crate::geom::{Agent, flat};
use crate::rules::{AttackKind, Icon};
use crate::view::hud::icons::paint_icon;
use crate::view::hud::widgets::{
    DANGER, GOLD, PALE, PANEL, arrowhead, bar, bearing, direction_arrow, fitted_label, project_to_screen,
    square,
};

/// Chargers within this many metres are pointed out when they are off screen.
const ALARM_DISTANCE: f32 = 14.0;
const MAX_THREATS: usize = 16;
/// Two arrows are at least this many radians apart.
const MIN_ARROW_GAP: f32 = 0.3;
/// A hazard out of sight is pointed out if its edge is within this many metres.
const NEAR_MISS: f32 = 4.0;
/// Seconds before a shockwave arrives. A jump that begins a reaction time after "Jump!" clears it.
const JUMP_LEAD: f32 = 0.55;
const SHOCKWAVE_LEAD: f32 = 2.0;

/// The most urgent is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Advice {
    Jump,
    Dodge,
    ComeDown,
    MoveOn,
    ReadyToJump,
    LookOut,
}

impl Advice {
    fn text(self) -> &'static str {
        match self {
            Self::Jump => "Jump!",
            Self::Dodge => "Dodge!",
            Self::ComeDown => "Come down!",
            Self::MoveOn => "Move on!",
            Self::ReadyToJump => "Get ready to jump",
            Self::LookOut => "Look out!",
        }
    }
}

struct Warning<'a> {
    advice: Advice,
    title: &'a str,
    /// From 0 to 1, when it strikes.
    progress: f32,
    /// Where it comes from, if that is off screen.
    source: Option<Vec3>,
}

fn warning_of<'a>(hazard: &Hazard, hud: &HudContext<'a>, me: &Me) -> Option<Warning<'a>> {
    let (rules, feet) = (hud.run.rules, me.player.position);
    let def = &rules.attacks[hazard.attack];
    let warning = |advice, source| Warning {
        advice,
        title: &def.title,
        progress: hazard.warning_progress(def),
        source,
    };
    if let Some(target) = hazard.follows {
        let is_for_flying = rules.aloft.as_ref().is_some_and(|it| it.attack == hazard.attack);
        let advice = if is_for_flying { Advice::ComeDown } else { Advice::MoveOn };
        return (target == me.player.id).then(|| warning(advice, None));
    }
    let unseen = |at: Vec3| project_to_screen(hud.painter, hud.camera, at).is_none().then_some(at);
    let clearance = hazard.clearance(feet, def);
    match def.kind {
        AttackKind::Shockwave => {
            let seconds =
                (flat(feet - hazard.from).length() - def.radius) / def.speed - hazard.seconds_striking(def);
            let advice = if seconds < JUMP_LEAD { Advice::Jump } else { Advice::ReadyToJump };
            let progress = 1.0 - seconds / SHOCKWAVE_LEAD;
            (clearance < 0.0 && progress > 0.0)
                .then(|| Warning { progress, ..warning(advice, unseen(hazard.from)) })
        }
        _ if clearance >= NEAR_MISS => None,
        AttackKind::Charge | AttackKind::Beam if clearance < 0.0 => {
            Some(warning(Advice::Dodge, unseen(hazard.from)))
        }
        _ if clearance < 0.0 => Some(warning(Advice::Dodge, None)),
        AttackKind::Charge | AttackKind::Beam => Some(warning(Advice::LookOut, Some(unseen(hazard.from)?))),
        _ => Some(warning(Advice::LookOut, Some(unseen(hazard.to)?))),
    }
}

/// Says what to do about the most urgent hazard.
pub fn hazard(hud: &HudContext, me: &Me) -> Rect {
    let warnings = hud.run.view.hazards.iter().filter_map(|hazard| warning_of(hazard, hud, me));
    let Some(warning) =
        warnings.min_by(|a, b| a.advice.cmp(&b.advice).then(b.progress.total_cmp(&a.progress)))
    else {
        return Rect::NOTHING;
    };
    let painter = hud.painter;
    // It lies under the arcs that show damage, if the field is tall enough.
    let bottom = (hud.layout.screen.center().y + 186.0).min(hud.layout.field.bottom() - 14.0);
    let plate =
        Align2::CENTER_BOTTOM.anchor_size(pos2(hud.layout.column.center().x, bottom), vec2(230.0, 56.0));
    let (colour, outline) = if warning.advice < Advice::ReadyToJump { (DANGER, 2.5) } else { (GOLD, 0.0) };
    painter.rect(plate, 8.0, PANEL.gamma_multiply(0.8), Stroke::new(outline, colour), StrokeKind::Inside);
    let sign = plate.left_center() + vec2(24.0, -2.0);
    match warning.source {
        Some(source) => arrowhead(painter, sign, bearing(hud.camera, source), 24.0, colour),
        None => paint_icon(painter, square(sign, 30.0), Icon::Warning),
    }
    let text = Rect::from_min_max(plate.min + vec2(44.0, 2.0), plate.max - vec2(10.0, 10.0));
    fitted_label(painter, text, Align2::CENTER_TOP, warning.advice.text(), 26.0, Color32::WHITE);
    fitted_label(painter, text, Align2::CENTER_BOTTOM, warning.title, 12.0, PALE);
    let gauge =
        Rect::from_center_size(plate.center_bottom() - vec2(0.0, 7.0), vec2(plate.width() - 20.0, 3.0));
    bar(painter, gauge, warning.progress, colour);
    plate
}

/// Of several chargers in one direction, only the nearest gets an arrow.
pub fn threats(hud: &HudContext) {
    let (painter, camera, crowd) = (hud.painter, hud.camera, &hud.run.view.crowd);
    let is_charging = |bunny: &Agent| bunny.mood == mood::CHARGING && bunny.health > 0;
    let radii = hud.layout.screen.size() * vec2(0.18, 0.3);
    let mut shown = Vec::new();
    for bunny in crowd.nearest(camera.eye, ALARM_DISTANCE, MAX_THREATS, is_charging) {
        let at = crowd.centre_of(bunny);
        let direction = bearing(camera, at);
        let is_apart = shown.iter().all(|&other| direction.dot(other) < MIN_ARROW_GAP.cos());
        if is_apart && project_to_screen(painter, camera, at).is_none() {
            let alarm = (1.0 - at.distance(camera.eye) / ALARM_DISTANCE).max(0.0);
            direction_arrow(
                painter,
                camera,
                at,
                radii,
                8.0 + 12.0 * alarm,
                GOLD.lerp_to_gamma(DANGER, alarm),
            );
            shown.push(direction);
        }
    }
}
