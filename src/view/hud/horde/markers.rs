//! Markers for the stampede, the bosses and the nearest warrens: over each one, or toward it at the screen's edge.

use egui::{Align2, Color32, Painter, Pos2, Rect, Vec2, vec2};
use glam::Vec3;

use super::run::HudContext;
use crate::game::EliteView;
use crate::geom::flat;
use crate::rules::{Catalog, EnemyDef, EnemyId, Icon, Rank};
use crate::view::hud::icons::paint_icon;
use crate::view::hud::widgets::{
    DANGER, GOLD, PANEL, arrowhead, bar, bearing, fitted_label, pips, project_to_screen, square,
};

const MAX_BOSSES: usize = 3;
const MAX_WARRENS_ON_SCREEN: usize = 4;
const MAX_WARRENS_OFF_SCREEN: usize = 2;
const PLATE: Vec2 = vec2(68.0, 28.0);
/// A marker for what is off screen is smaller, and has only the distance, so that it is not taken for something ahead.
const EDGE_PLATE: Vec2 = vec2(58.0, 18.0);
/// The room round a plate for its arrow.
const ARROW: f32 = 13.0;
/// A marker that is in the way of something slides by steps of this many points.
const STEP: f32 = 3.0;
/// A warren within this many radians of the crosshair is marked before nearer ones.
const AIM_CONE: f32 = 0.08;

struct Marker {
    icon: Icon,
    colour: Color32,
    middle: Vec3,
    top: Vec3,
    /// A warren's stage, from 1, and how many there are.
    stage: Option<(u8, u8)>,
    /// The share that is left. It is shown if it is less than all.
    health: f32,
}

/// Follows `grows_into` both ways. A mod may make that a loop, so no kind is counted twice.
fn stage(kind: EnemyId, enemies: &Catalog<EnemyDef>) -> (u8, u8) {
    let next = |kind: EnemyId| enemies[kind].brood.as_ref()?.grows_into;
    let mut kinds = vec![kind];
    while let Some((earlier, _)) =
        enemies.iter().find(|&(id, _)| next(id) == Some(kinds[0]) && !kinds.contains(&id))
    {
        kinds.insert(0, earlier);
    }
    let stage = kinds.len();
    while let Some(later) = next(kinds[kinds.len() - 1]).filter(|id| !kinds.contains(id)) {
        kinds.push(later);
    }
    (stage as u8, kinds.len() as u8)
}

pub fn paint(hud: &HudContext, mut covered: Vec<Rect>) {
    let (camera, enemies) = (hud.camera, &hud.run.rules.enemies);
    covered.push(square(hud.layout.screen.center(), 30.0));
    let marker = |elite: &EliteView, icon, colour| {
        let def = &enemies[elite.kind];
        let top = elite.position + Vec3::Y * 1.1 * def.height;
        Marker { icon, colour, middle: elite.body(def).0, top, stage: None, health: 1.0 }
    };
    let is_on_screen = |marker: &Marker| project_to_screen(hud.painter, camera, marker.middle).is_some();
    if let Some(stampede) = hud.run.view.stampede {
        let (middle, top) = (stampede.at, stampede.at + Vec3::Y * 4.0);
        let marker = Marker { icon: Icon::Warning, colour: GOLD, middle, top, stage: None, health: 1.0 };
        place(hud, &marker, &mut covered);
    }
    let (mut warrens, bosses): (Vec<_>, Vec<_>) =
        hud.run.view.elites.iter().partition(|it| it.rank(&enemies[it.kind]) == Rank::Warren);
    // In a fight, more would hide the boss and its attacks.
    let warrens_on_screen = if bosses.is_empty() { MAX_WARRENS_ON_SCREEN } else { 1 };
    // A boss that is on screen is plain to see.
    let bosses =
        bosses.into_iter().map(|boss| marker(boss, Icon::Crown, DANGER)).filter(|it| !is_on_screen(it));
    for boss in bosses.take(MAX_BOSSES) {
        place(hud, &boss, &mut covered);
    }
    warrens.sort_by_key(|it| {
        let offset = it.body(&enemies[it.kind]).0 - camera.eye;
        (offset.angle_between(camera.aim.direction()) > AIM_CONE, offset.length() as u32, it.id)
    });
    let warrens = warrens.into_iter().map(|it| Marker {
        stage: Some(stage(it.kind, enemies)),
        health: it.health,
        ..marker(it, Icon::Warren, Color32::WHITE)
    });
    let (seen, unseen): (Vec<_>, Vec<_>) = warrens.partition(is_on_screen);
    for warren in seen.iter().take(warrens_on_screen).chain(unseen.iter().take(MAX_WARRENS_OFF_SCREEN)) {
        place(hud, warren, &mut covered);
    }
}

/// Paints it at the first free spot, if it has one. On screen it slides down its target, and otherwise toward the crosshair.
fn place(hud: &HudContext, marker: &Marker, covered: &mut Vec<Rect>) {
    let (screen, field) = (hud.layout.screen, hud.layout.field);
    let on_screen = project_to_screen(hud.painter, hud.camera, marker.middle);
    let (from, to, direction, bounds) = match on_screen {
        Some(middle) => {
            let top = project_to_screen(hud.painter, hud.camera, marker.top)
                .unwrap_or(Pos2::new(middle.x, screen.top()));
            let lift = vec2(0.0, PLATE.y / 2.0 + ARROW);
            let inside = field.shrink2(PLATE / 2.0);
            (inside.clamp(top - lift), inside.clamp(middle - lift), Vec2::DOWN, PLATE + vec2(2.0, 8.0))
        }
        None => {
            let (direction, bounds) =
                (bearing(hud.camera, marker.middle), EDGE_PLATE + Vec2::splat(2.0 * ARROW));
            let room = screen.with_min_y(field.top());
            let edge = direction * ((room.size() - bounds) / 2.0 / direction.abs()).min_elem();
            (room.center() + edge, room.center() + 0.2 * edge, direction, bounds)
        }
    };
    let steps = (from.distance(to) / STEP) as usize;
    let mut spots = (0..=steps)
        .map(|step| Rect::from_center_size(from.lerp(to, step as f32 / steps.max(1) as f32), bounds));
    if let Some(spot) = spots.find(|spot| covered.iter().all(|other| !other.intersects(*spot))) {
        let distance = format!("{:.0} m", flat(marker.middle - hud.camera.eye).length());
        let (plate, size) = if on_screen.is_some() { (PLATE, 8.0) } else { (EDGE_PLATE, 14.0) };
        let paint = if on_screen.is_some() { paint_plate } else { paint_edge_plate };
        paint(hud.painter, marker, Rect::from_center_size(spot.center(), plate), &distance);
        let reach = ((plate / 2.0 + Vec2::splat(0.6 * size)) / direction.abs()).min_elem();
        arrowhead(hud.painter, spot.center() + direction * reach, direction, size, marker.colour);
        covered.push(spot);
    }
}

fn paint_edge_plate(painter: &Painter, marker: &Marker, plate: Rect, distance: &str) {
    painter.rect_filled(plate, 9.0, PANEL.gamma_multiply(0.6));
    paint_icon(painter, square(plate.left_center() + vec2(11.0, 0.0), 16.0), marker.icon);
    fitted_label(
        painter,
        plate.with_min_x(plate.left() + 18.0),
        Align2::CENTER_CENTER,
        distance,
        11.0,
        Color32::WHITE,
    );
}

fn paint_plate(painter: &Painter, marker: &Marker, plate: Rect, distance: &str) {
    painter.rect_filled(plate, 7.0, PANEL.gamma_multiply(0.7));
    paint_icon(painter, square(plate.left_center() + vec2(15.0, 0.0), 22.0), marker.icon);
    let room = Rect::from_min_max(plate.min + vec2(27.0, 1.0), plate.max - vec2(2.0, 3.0));
    match marker.stage {
        Some((stage, stages)) if stages > 1 => {
            fitted_label(painter, room, Align2::CENTER_TOP, distance, 13.0, Color32::WHITE);
            pips(painter, room.with_min_y(room.bottom() - 8.0), Align2::CENTER_CENTER, stage, stages, GOLD);
        }
        _ => fitted_label(painter, room, Align2::CENTER_CENTER, distance, 13.0, Color32::WHITE),
    }
    if marker.health < 1.0 {
        let gauge =
            Rect::from_center_size(plate.center_top() - vec2(0.0, 3.0), vec2(plate.width() - 8.0, 4.0));
        bar(painter, gauge, marker.health, DANGER);
    }
}

#[test]
fn a_stage_counts_the_kinds_before_and_after_even_in_a_loop() {
    let warren = |(name, next)| {
        format!(
            "[horde.enemies.{name}]\nrank = 'warren'\nheight = 4\nspeed = 1\nbrood = {{ births = 1, grows_into = {next} }}\n"
        )
    };
    let kinds = [("a", "'b'"), ("b", "'c'"), ("c", "false"), ("x", "'y'"), ("y", "'x'")];
    let level = crate::view::hud::testing::modded(&kinds.map(warren).concat());
    let enemies = &level.rules.horde.enemies;
    let stages = kinds.map(|(name, _)| stage(enemies.id_of(name).unwrap(), enemies));
    assert_eq!(stages, [(1, 3), (2, 3), (3, 3), (2, 2), (2, 2)]);
}
