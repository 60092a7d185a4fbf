//! The parts of the HUD that show players, in every mode that has several: name tags, health and damage.

use std::f32::consts::PI;

use egui::{Align2, Color32, FontId, Painter, Rect, Shape, Stroke, Vec2, vec2};
use glam::Vec3;

use super::recent_events::RecentEvents;
use super::text::elided;
use super::widgets::{
    BLUE, DANGER, GOLD, MARGIN, PALE, arrowhead, bar, bearing, glow, label, project_to_screen, with_backdrop,
};
use crate::game::{Event, PlayerId, PlayerView, TICK_RATE, Team};
use crate::geom::{Cylinder, flat};
use crate::scene::Camera;
use crate::view::ViewContext;
use crate::view::colours::{player_srgb, team_srgb};

const TAG_WIDTH: f32 = 150.0;
/// The arc for a harder hit is no larger, or it would cover the view.
const MAX_SHOWN_DAMAGE: u16 = 60;
const ARC_RADIUS: f32 = 104.0;
/// Damage from within this many metres to the side, as from a fall, has no direction.
const UNDERFOOT: f32 = 0.2;

fn lightened([r, g, b]: [u8; 3]) -> Color32 {
    Color32::from_rgb(r, g, b).lerp_to_gamma(Color32::WHITE, 0.3)
}

pub fn colour(context: &ViewContext, id: PlayerId) -> Color32 {
    lightened(player_srgb(context.interpolation.current, id))
}

pub fn team_colour(team: Team) -> Color32 {
    lightened(team_srgb(team))
}

/// The part of the screen that a body covers. It is empty if the body is behind the camera.
fn screen_bounds(painter: &Painter, camera: &Camera, body: Cylinder) -> Rect {
    let screen = painter.clip_rect();
    let corners =
        body.bounds().corners().into_iter().filter_map(|at| camera.project(at, screen.aspect_ratio()));
    corners.fold(Rect::NOTHING, |all, at| {
        all | Rect::from_pos(screen.center() + vec2(at.x, at.y) * screen.size() / 2.0)
    })
}

/// A tag that would overlap a nearer fighter, or their tag, is left out. A team-mate's has a wedge under it.
pub fn name_tags(painter: &Painter, context: &ViewContext, camera: &Camera) {
    let me = context.player();
    let is_other = |it: &PlayerView| it.is_alive() && me.is_none_or(|me| me.id != it.id);
    let mut fighters: Vec<_> = context.interpolation.players().filter(is_other).collect();
    fighters.sort_by(|a, b| a.position.distance(camera.eye).total_cmp(&b.position.distance(camera.eye)));
    let (mut placed, mut nearer_bodies) = (Vec::<Rect>::new(), Vec::<Rect>::new());
    for fighter in fighters {
        let (body, colour) = (context.level.body, colour(context, fighter.id));
        if !context.level.collision.is_clear(camera.eye, body.eye_at(fighter.position)) {
            continue;
        }
        let nearer = nearer_bodies.len();
        nearer_bodies.push(screen_bounds(painter, camera, body.at(fighter.position)));
        let above = fighter.position + Vec3::Y * 1.25 * body.height;
        let Some(tip) = project_to_screen(painter, camera, above) else { continue };
        let is_friend = me.is_some_and(|me| !me.is_enemy_of(&fighter));
        let at = tip - vec2(0.0, if is_friend { 9.0 } else { 0.0 });
        let name = elided(painter, context.name_of(fighter.id), 14.0, TAG_WIDTH);
        let size = painter.layout_no_wrap(name.clone(), FontId::proportional(14.0), colour).size();
        let bounds = Align2::CENTER_BOTTOM.anchor_size(at, size).expand2(vec2(7.0, 1.5));
        if nearer_bodies[..nearer].iter().any(|other| other.intersects(bounds)) {
            continue;
        }
        if is_friend {
            let wedge = vec![tip, tip + vec2(-6.0, -8.0), tip + vec2(6.0, -8.0)];
            painter.add(Shape::convex_polygon(wedge, Color32::WHITE, Stroke::new(1.5, Color32::BLACK)));
        }
        if placed.iter().all(|other| !other.intersects(bounds)) {
            placed.push(bounds);
            with_backdrop(painter, 0.6, || label(painter, at, Align2::CENTER_BOTTOM, &name, 14.0, colour));
        }
    }
}

/// Shows where damage came from: toward the attacker if there is one, or else the blast.
pub fn damage_indicators(
    painter: &Painter,
    me: &PlayerView,
    context: &ViewContext,
    camera: &Camera,
    recent_events: &RecentEvents,
) {
    for (event, fade) in recent_events.within(1.2) {
        if let Event::Hurt { victim, by, damage, from } = event
            && victim == me.id
        {
            let source = context
                .interpolation
                .current
                .player(by)
                .filter(|_| by != me.id)
                .map_or(from, |attacker| attacker.position);
            let strength = f32::from(damage.min(MAX_SHOWN_DAMAGE)) / f32::from(MAX_SHOWN_DAMAGE);
            let colour = DANGER.gamma_multiply(fade);
            if flat(source - me.position).length() < UNDERFOOT {
                arc(painter, Vec2::DOWN, PI, 3.0 + 4.0 * strength, colour);
                continue;
            }
            let (screen, direction) = (painter.clip_rect(), bearing(camera, source));
            if !context.reduced_motion {
                let edge = screen.center() + direction * (screen.size() / 2.0 / direction.abs()).min_elem();
                let opacity = (0.35 + 0.3 * strength) * fade.powi(3);
                glow(
                    painter,
                    Rect::from_center_size(edge, 0.7 * screen.size()),
                    DANGER.gamma_multiply(opacity),
                );
            }
            let width = 7.0 + 7.0 * strength;
            arc(painter, direction, 0.35 + 0.3 * strength, width, colour);
            arrowhead(
                painter,
                screen.center() + direction * (ARC_RADIUS + width + 9.0),
                direction,
                14.0,
                colour,
            );
        }
    }
}

/// A crescent round the crosshair. It is `width` thick in `direction`, and tapers over `half_angle` radians to each side.
fn arc(painter: &Painter, direction: Vec2, half_angle: f32, width: f32, colour: Color32) {
    const SEGMENTS: i32 = 24;
    let point = |step: i32, thickness: f32| {
        let along = (2 * step - SEGMENTS) as f32 / SEGMENTS as f32;
        let radius = ARC_RADIUS + thickness * (1.0 - along * along);
        painter.clip_rect().center() + Vec2::angled(direction.angle() + along * half_angle) * radius
    };
    let mut mesh = egui::Mesh::default();
    for step in 0..=SEGMENTS {
        mesh.colored_vertex(point(step, 0.0), colour);
        mesh.colored_vertex(point(step, width), colour);
    }
    (0..2 * SEGMENTS as u32).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    painter.add(mesh);
    // A mesh has hard edges, which these lines smooth.
    for thickness in [0.0, width] {
        let edge = (0..=SEGMENTS).map(|step| point(step, thickness)).collect();
        painter.line(edge, Stroke::new(1.2, Color32::from_black_alpha(colour.a() / 2)));
    }
}

pub fn health_fraction(player: &PlayerView, context: &ViewContext) -> f32 {
    f32::from(player.health) / context.interpolation.current.max_health(player.id, &context.level.rules)
}

pub fn health_panel(painter: &Painter, me: &PlayerView, context: &ViewContext) {
    let fraction = health_fraction(me, context);
    let colour = if me.protected {
        Color32::WHITE
    } else if fraction < 0.45 {
        DANGER
    } else {
        BLUE
    };
    let corner = painter.clip_rect().left_bottom() + vec2(MARGIN, -MARGIN - 12.0);
    with_backdrop(painter, 0.8, || {
        let health_bar = Rect::from_min_size(corner, vec2(190.0, 12.0));
        bar(painter, health_bar, fraction, colour);
        let number = label(
            painter,
            corner - vec2(0.0, 4.0),
            Align2::LEFT_BOTTOM,
            &me.health.to_string(),
            38.0,
            colour,
        );
        let caption = number.right_bottom() + vec2(8.0, -6.0);
        let caption = label(painter, caption, Align2::LEFT_BOTTOM, "HEALTH", 13.0, PALE);
        if let armour @ 1.. = me.inventory.armour {
            label(
                painter,
                caption.left_top(),
                Align2::LEFT_BOTTOM,
                &format!("+ {armour} ARMOUR"),
                15.0,
                GOLD,
            );
        }
        number.union(health_bar.expand2(vec2(0.0, 5.0)))
    });
    if let left @ 1.. = u32::from(me.inventory.quad_ticks).div_ceil(TICK_RATE) {
        let text = format!("QUAD DAMAGE  {left}");
        with_backdrop(painter, 0.8, || {
            label(painter, corner - vec2(0.0, 66.0), Align2::LEFT_BOTTOM, &text, 20.0, BLUE)
        });
    }
}
