//! The textures. Each is a function from a point of the unit square, with V down, to an sRGB colour.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec3};
use image::{Rgb, RgbImage};

use crate::noise::{Cell, brick_pattern, fbm, smoothstep, value_noise, voronoi};

type Shade = fn(Vec2) -> Vec3;

pub const ALL: &[(&str, u32, Shade)] = &[
    ("autumn", 256, autumn),
    ("ball", 256, ball),
    ("banner", 256, banner),
    ("bricks", 256, bricks),
    ("carpet", 128, carpet),
    ("checker", 256, checker),
    ("cinder", 256, cinder),
    ("clay", 256, clay),
    ("cobbles", 256, cobbles),
    ("earth", 256, earth),
    ("fur", 128, fur),
    ("grass", 512, grass),
    ("grate", 128, grate),
    ("grid", 128, grid),
    ("hazard", 64, hazard),
    ("lava", 128, lava),
    ("metal", 256, metal),
    ("panel", 256, panel),
    ("paving", 256, paving),
    ("planks", 256, planks),
    ("plaster", 128, plaster),
    ("rock", 256, rock),
    ("sand", 256, sand),
    ("sandstone", 256, sandstone),
    ("shingles", 256, shingles),
    ("stained", 256, stained),
    ("stone", 256, stone),
    ("window", 64, window),
];

pub fn render(size: u32, shade: Shade) -> RgbImage {
    RgbImage::from_fn(size, size, |x, y| {
        let samples = [[0.375, 0.125], [0.875, 0.375], [0.625, 0.875], [0.125, 0.625]];
        let sample = |[dx, dy]: [f32; 2]| shade(Vec2::new(x as f32 + dx, y as f32 + dy) / size as f32);
        let mean = samples.map(sample).into_iter().sum::<Vec3>() / 4.0;
        Rgb(mean.to_array().map(|channel| (channel * 255.0 + 0.5) as u8))
    })
}

/// Shades a bevelled cell set in mortar, with a joint `joint` wide on each side.
fn in_mortar(cell: &Cell, face: Vec3, mortar: Vec3, joint: f32) -> Vec3 {
    let lit = face * (1.0 + 0.13 * cell.bevel(joint * 3.2));
    mortar.lerp(lit, smoothstep(joint * 0.7, joint * 1.3, cell.edge))
}

/// Faded grass, with drifts of fallen leaves.
fn autumn(uv: Vec2) -> Vec3 {
    let blades = value_noise(uv, [120, 40], 100).max(value_noise(uv, [40, 120], 101)) - 0.25;
    let turf = vec3(0.44, 0.48, 0.29).lerp(vec3(0.6, 0.55, 0.32), 0.5 + 0.6 * fbm(uv, 6, 102));
    let leaf = voronoi(uv, 26, 105);
    let has_fallen = leaf.random < 0.2 + 0.4 * fbm(uv - leaf.offset, 3, 108);
    let cover = smoothstep(0.005, 0.009, leaf.edge) * f32::from(has_fallen);
    let colour = vec3(0.62, 0.33, 0.2).lerp(vec3(0.76, 0.55, 0.24), (17.0 * leaf.random).fract());
    (turf * (1.0 + 0.11 * blades)).lerp(colour, 0.85 * cover)
}

fn ball(uv: Vec2) -> Vec3 {
    let white = vec3(1.0, 0.99, 0.95);
    let (red, yellow, blue) = (vec3(1.0, 0.24, 0.2), vec3(1.0, 0.82, 0.12), vec3(0.15, 0.55, 1.0));
    match (uv.y - 0.5).abs() {
        0.44.. => red,
        0.4.. => white,
        _ => [red, white, blue, yellow][(uv.x * 8.0) as usize % 4],
    }
}

/// For cloth about two and a half times as long as it is wide.
fn banner(uv: Vec2) -> Vec3 {
    let (gold, across) = (vec3(1.0, 0.8, 0.34), (uv.x - 0.5).abs());
    let chevron = (uv.y + 0.25 * across - 0.83).abs();
    let is_trim = (0.41..0.46).contains(&across) || (across < 0.41 && (0.015..0.04).contains(&chevron));
    let emblem = crate::icon::colour((uv - Vec2::new(0.5, 0.38)) * Vec2::new(72.0, 176.0) + 32.0);
    let cloth = if is_trim { gold } else { vec3(0.72, 0.14, 0.2) };
    cloth.lerp(emblem.truncate(), emblem.w) * (0.95 + 0.05 * value_noise(uv, [7, 1], 63))
}

fn bricks(uv: Vec2) -> Vec3 {
    let brick = brick_pattern(uv, [4, 10], 0.5, 1);
    let face = vec3(0.66, 0.37, 0.29).lerp(vec3(0.8, 0.52, 0.38), brick.random);
    in_mortar(&brick, face * (1.0 + 0.09 * fbm(uv, 16, 2)), vec3(0.62, 0.56, 0.5), 0.006)
}

fn carpet(uv: Vec2) -> Vec3 {
    let diamond = (uv - 0.5).abs().element_sum();
    let thread = smoothstep(0.03, 0.015, (diamond - 0.5).abs()).max(smoothstep(0.1, 0.08, diamond));
    vec3(0.66, 0.13, 0.18).lerp(vec3(0.9, 0.55, 0.28), 0.5 * thread)
        * (1.0 + 0.06 * value_noise(uv, [64, 64], 64))
}

fn checker(uv: Vec2) -> Vec3 {
    let slab = brick_pattern(uv, [2, 2], 0.0, 3);
    let is_light = (uv.x < 0.5) == (uv.y < 0.5);
    let marble = if is_light { vec3(0.88, 0.84, 0.76) } else { vec3(0.5, 0.55, 0.56) };
    let vein = smoothstep(0.05, 0.0, fbm(uv + slab.random, 4, 4).abs());
    in_mortar(&slab, marble * (1.0 - 0.05 * vein + 0.04 * fbm(uv, 6, 5)), vec3(0.42, 0.4, 0.38), 0.004)
}

fn cinder(uv: Vec2) -> Vec3 {
    let block = brick_pattern(uv, [2, 4], 0.5, 6);
    let pits = smoothstep(0.55, 0.9, value_noise(uv, [96, 96], 7));
    let grey = 0.76 + 0.05 * block.random + 0.035 * fbm(uv, 16, 8) - 0.07 * pits;
    in_mortar(&block, vec3(1.0, 0.99, 0.97) * grey, vec3(0.52, 0.51, 0.5), 0.011)
}

/// Dried and cracked.
fn clay(uv: Vec2) -> Vec3 {
    let plate = voronoi(uv + 0.012 * Vec2::new(fbm(uv, 9, 111), fbm(uv, 9, 114)), 9, 117);
    let face =
        vec3(0.6, 0.45, 0.39).lerp(vec3(0.68, 0.54, 0.44), 0.4 + 0.25 * plate.random + 0.6 * fbm(uv, 3, 120));
    let crack = smoothstep(0.006, 0.001, plate.edge) * smoothstep(-0.3, 0.3, fbm(uv, 4, 123));
    face * (1.0 + 0.06 * fbm(uv, 32, 126) - 0.25 * crack)
}

fn cobbles(uv: Vec2) -> Vec3 {
    let cobble = voronoi(uv, 8, 9);
    let face = vec3(0.66, 0.65, 0.66).lerp(vec3(0.82, 0.76, 0.67), cobble.random);
    let dome = 0.92 + 0.08 * smoothstep(0.0, 0.04, cobble.edge) + 0.04 * fbm(uv, 24, 12);
    in_mortar(&cobble, face * dome, vec3(0.52, 0.48, 0.43), 0.005)
}

fn earth(uv: Vec2) -> Vec3 {
    let pebble = voronoi(uv, 22, 70);
    let soil = vec3(0.56, 0.47, 0.35).lerp(vec3(0.62, 0.58, 0.38), 0.5 + 0.7 * fbm(uv, 4, 73));
    let stone = smoothstep(0.006, 0.012, pebble.edge) * smoothstep(0.8, 0.85, pebble.random);
    soil.lerp(vec3(0.7, 0.67, 0.62) * (1.0 + 0.15 * pebble.bevel(0.02)), stone)
        * (1.0 + 0.1 * fbm(uv, 32, 74))
}

/// Its strata lie across it.
fn rock(uv: Vec2) -> Vec3 {
    let warped = uv + Vec2::new(0.05 * fbm(uv, 5, 77), 0.04 * fbm(uv, 3, 78));
    let (slab, chip) =
        (voronoi(warped * Vec2::new(1.0, 2.0), 3, 81), voronoi(warped * Vec2::new(1.0, 2.0), 8, 84));
    let strata = 0.6 * value_noise(warped, [2, 9], 87) + 0.4 * value_noise(warped, [3, 31], 88);
    let face = vec3(0.56, 0.49, 0.45).lerp(vec3(0.7, 0.59, 0.49), 0.35 + 0.3 * slab.random + 0.6 * strata);
    let relief = -0.7 * slab.offset.y - 1.3 * chip.offset.y + 0.08 * (chip.random - 0.5);
    let crack = smoothstep(0.015, 0.0, slab.edge) * smoothstep(-0.1, 0.4, fbm(uv, 5, 89));
    face * (1.0 + relief + 0.1 * fbm(uv, 24, 92) - 0.3 * crack)
}

fn sand(uv: Vec2) -> Vec3 {
    let ripple = (2.0 * PI * (9.0 * uv.y + 2.0 * uv.x + 0.9 * fbm(uv, 3, 92))).sin();
    vec3(0.82, 0.69, 0.5)
        * (1.0 + 0.025 * ripple + 0.05 * fbm(uv, 5, 95) + 0.05 * value_noise(uv, [128, 128], 98))
}

/// Red, in bands that lie across it.
fn sandstone(uv: Vec2) -> Vec3 {
    let warped = uv + Vec2::Y * 0.025 * fbm(uv, 3, 129);
    let band = 0.65 * value_noise(warped, [1, 7], 132) + 0.35 * value_noise(warped, [2, 29], 133);
    let block = voronoi(warped * Vec2::new(1.0, 2.0), 4, 134);
    let face = vec3(0.66, 0.38, 0.3).lerp(vec3(0.86, 0.63, 0.46), 0.5 + 0.7 * band);
    face * (1.0 - 0.5 * block.offset.y + 0.08 * fbm(uv, 20, 137) - 0.14 * smoothstep(0.012, 0.0, block.edge))
}

fn fur(uv: Vec2) -> Vec3 {
    let swept = uv + Vec2::X * 0.015 * value_noise(uv, [6, 5], 13);
    let strokes = 0.6 * value_noise(swept, [56, 9], 14) + 0.4 * value_noise(swept, [26, 6], 15);
    Vec3::splat(0.955 + 0.045 * strokes)
}

fn grass(uv: Vec2) -> Vec3 {
    let bent = uv + 0.008 * Vec2::new(value_noise(uv, [40, 40], 16), value_noise(uv, [40, 40], 17));
    let blades = value_noise(bent, [240, 70], 18).max(value_noise(bent, [70, 240], 19)) - 0.25;
    let patch = 0.5 + 0.35 * fbm(uv, 7, 20) + 0.35 * fbm(uv, 30, 23);
    vec3(0.47, 0.61, 0.38).lerp(vec3(0.62, 0.71, 0.46), patch) * (1.0 + 0.11 * blades)
}

fn grate(uv: Vec2) -> Vec3 {
    let (hole, frame) = (brick_pattern(uv, [8, 8], 0.0, 26), brick_pattern(uv, [1, 1], 0.0, 26));
    let steel = Vec3::splat(0.84 + 0.04 * fbm(uv, 6, 27));
    let depth = smoothstep(0.022, 0.032, hole.edge) * smoothstep(0.12, 0.125, frame.edge);
    in_mortar(&frame, steel * (1.0 - 0.38 * depth), Vec3::splat(0.5), 0.012)
}

fn grid(uv: Vec2) -> Vec3 {
    let to_edge = uv.min(1.0 - uv).min_element();
    vec3(0.38, 0.52, 0.68).lerp(vec3(0.52, 0.65, 0.8), smoothstep(0.016, 0.008, to_edge))
}

fn hazard(uv: Vec2) -> Vec3 {
    if (2.0 * uv.element_sum()).fract() < 0.5 { vec3(1.0, 0.78, 0.15) } else { vec3(0.2, 0.2, 0.22) }
}

fn lava(uv: Vec2) -> Vec3 {
    let crust = smoothstep(0.0, 0.07, voronoi(uv, 5, 65).edge + 0.02 * fbm(uv, 8, 68));
    vec3(1.0, 0.88, 0.35).lerp(vec3(0.95, 0.36, 0.08), crust)
}

fn metal(uv: Vec2) -> Vec3 {
    let plate = brick_pattern(uv, [1, 2], 0.5, 30);
    let rivet = plate.offset.abs() - Vec2::new(0.45, 0.2);
    let head = smoothstep(0.02, 0.014, rivet.length()) * (rivet.y * plate.offset.y.signum() * -14.0 - 0.08);
    let grey =
        0.78 + 0.06 * plate.random + 0.02 * value_noise(uv, [4, 90], 31) + 0.04 * fbm(uv, 5, 32) + head;
    in_mortar(&plate, vec3(0.98, 0.99, 1.0) * grey, Vec3::splat(0.45), 0.006)
}

fn panel(uv: Vec2) -> Vec3 {
    let panel = brick_pattern(uv, [1, 1], 0.0, 35);
    let line = smoothstep(0.008, 0.003, (panel.edge - 0.08).abs());
    in_mortar(&panel, Vec3::splat(0.9 + 0.02 * fbm(uv, 6, 36) - 0.09 * line), Vec3::splat(0.62), 0.008)
}

fn paving(uv: Vec2) -> Vec3 {
    let slab = brick_pattern(uv, [3, 4], 0.5, 39);
    let face = vec3(0.8, 0.77, 0.72).lerp(vec3(0.89, 0.85, 0.77), slab.random);
    in_mortar(&slab, face * (1.0 + 0.04 * fbm(uv, 12, 40)), vec3(0.62, 0.59, 0.54), 0.005)
}

fn planks(uv: Vec2) -> Vec3 {
    let board = brick_pattern(uv, [1, 8], 0.375, 43);
    let wavy = uv + board.random + Vec2::Y * 0.012 * value_noise(uv, [5, 8], 44);
    let grain = 0.06 * value_noise(wavy, [3, 110], 45) + 0.05 * value_noise(wavy, [2, 30], 46);
    let wood = vec3(0.7, 0.52, 0.34).lerp(vec3(0.82, 0.65, 0.44), board.random);
    in_mortar(&board, wood * (1.0 + grain), vec3(0.4, 0.28, 0.19), 0.004)
}

fn plaster(uv: Vec2) -> Vec3 {
    Vec3::splat(0.95 + 0.025 * fbm(uv, 5, 47) + 0.02 * fbm(uv, 24, 50))
}

/// Grey, for a roof to tint.
fn shingles(uv: Vec2) -> Vec3 {
    let tile = brick_pattern(uv, [6, 6], 0.5, 53);
    let within = tile.offset * 6.0;
    let lip = 0.3 + 0.18 * libm::cosf(within.x * PI) - within.y;
    let gap = smoothstep(0.06, -0.02, lip).max(0.7 * smoothstep(0.43, 0.5, within.x.abs()));
    let grey = 0.84 + 0.12 * tile.random + 0.14 * within.y + 0.03 * fbm(uv, 20, 54);
    Vec3::splat(grey + (0.6 - grey) * gap)
}

fn stained(uv: Vec2) -> Vec3 {
    let pane = brick_pattern(Vec2::new(uv.x + uv.y, uv.x - uv.y), [4, 4], 0.0, 71);
    let diagonal = ((uv.x + uv.y) * 4.0).floor() + 3.0 * ((uv.x - uv.y) * 4.0).floor();
    let glass = [vec3(0.35, 0.6, 1.0), vec3(1.0, 0.85, 0.45), vec3(0.5, 0.85, 0.95), vec3(0.95, 0.42, 0.45)];
    let face = glass[diagonal.rem_euclid(4.0) as usize] * (0.93 + 0.07 * fbm(uv, 8, 72));
    in_mortar(&pane, face, vec3(0.16, 0.14, 0.2), 0.012)
}

fn stone(uv: Vec2) -> Vec3 {
    let worn = uv + 0.004 * Vec2::new(value_noise(uv, [14, 14], 57), value_noise(uv, [14, 14], 58));
    let block = brick_pattern(worn, [3, 6], 0.5, 59);
    let face = vec3(0.76, 0.75, 0.74).lerp(vec3(0.9, 0.86, 0.79), block.random);
    in_mortar(&block, face * (1.0 + 0.06 * fbm(uv, 12, 60)), vec3(0.57, 0.54, 0.51), 0.006)
}

/// Six pale panes, for a model to tint.
fn window(uv: Vec2) -> Vec3 {
    let inside = (uv - 0.5) * Vec2::new(1.14, 1.1) + 0.5;
    let is_glass = inside.fract_gl() == inside && brick_pattern(inside, [2, 3], 0.0, 0).edge > 0.025;
    if is_glass { Vec3::splat(1.0 - 0.2 * uv.y) } else { vec3(0.42, 0.32, 0.27) }
}
