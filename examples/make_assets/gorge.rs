//! The heightmap of the level `gorge`: a river that winds between mesas, under cliffs. Lengths are in metres.

use glam::{FloatExt, Vec2, vec2};
use image::{ImageBuffer, Luma};

use crate::noise::{fbm, smoothstep};

/// The level's `size` and `height`.
const SIZE: u32 = 440;
const HEIGHT: f32 = 64.0;
const FLOOR: f32 = 8.0;
const RIVER_BED: f32 = 4.5;
const MESA_TOP: f32 = 19.5;
const MESA_RADIUS: f32 = 17.0;
/// The centre of each mesa, and the way that its ramp runs down.
const MESAS: [(Vec2, Vec2); 4] = [
    (vec2(-76.0, -46.0), Vec2::NEG_X),
    (vec2(34.0, -66.0), Vec2::NEG_Y),
    (vec2(80.0, 44.0), Vec2::X),
    (vec2(-36.0, 72.0), Vec2::Y),
];
/// The ends, the radius and the top of each ridge or spire, which nothing can climb.
const BUTTES: [(Vec2, Vec2, f32, f32); 10] = [
    (vec2(-142.0, -122.0), vec2(-96.0, -146.0), 15.0, 50.0),
    (vec2(92.0, -138.0), vec2(132.0, -84.0), 14.0, 56.0),
    (vec2(150.0, -18.0), vec2(156.0, -4.0), 9.0, 42.0),
    (vec2(84.0, 138.0), vec2(136.0, 122.0), 14.0, 48.0),
    (vec2(-128.0, 96.0), vec2(-104.0, 146.0), 14.0, 54.0),
    (vec2(-142.0, 22.0), vec2(-104.0, 22.0), 9.0, 44.0),
    (vec2(78.0, -22.0), vec2(80.0, -22.0), 5.0, 40.0),
    (vec2(-52.0, -112.0), vec2(-52.0, -110.0), 5.0, 38.0),
    (vec2(46.0, 104.0), vec2(48.0, 106.0), 5.0, 36.0),
    (vec2(-78.0, 48.0), vec2(-78.0, 50.0), 4.0, 34.0),
];

pub fn render() -> ImageBuffer<Luma<u16>, Vec<u16>> {
    ImageBuffer::from_fn(SIZE + 1, SIZE + 1, |x, z| {
        let metres = height(vec2(x as f32, z as f32) - SIZE as f32 / 2.0);
        // Steps of 2 cm are not seen, and halve the file.
        Luma([(metres / HEIGHT * 65_535.0) as u16 & !15])
    })
}

fn height(at: Vec2) -> f32 {
    let noise = |count, seed| fbm(at / SIZE as f32, count, seed);
    let from_river = (at.x - 26.0 * libm::sinf(at.y / 55.0) - 8.0 * libm::sinf(at.y / 21.0)).abs();
    let dunes = smoothstep(70.0, 150.0, at.length()) * smoothstep(16.0, 60.0, from_river);
    let floor = FLOOR + 0.25 * noise(22, 1) + 3.0 * dunes * (noise(8, 4) + 0.6).max(0.0);
    let floor = RIVER_BED.lerp(floor, smoothstep(4.0, 14.0, from_river + 2.5 * noise(16, 7)));

    let ragged = 5.0 * noise(20, 10) + 1.6 * noise(60, 13);
    let outside = (at.abs() - 140.0).max(Vec2::ZERO).length() - 68.0 + 9.0 * noise(7, 16);
    // The river leaves by a slot at each end.
    let rim = cliff((-outside).max(11.0 - from_river) + ragged, floor, 54.0 + 9.0 * noise(6, 19));
    let buttes = BUTTES.map(|(from, to, radius, top)| {
        let along = ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
        cliff(at.distance(from.lerp(to, along)) - radius + 0.7 * ragged, floor, top + 2.0 * noise(24, 22))
    });
    let mesas = MESAS.map(|(centre, down)| {
        let (along, aside) = ((at - centre).dot(down), (at - centre).perp_dot(down).abs());
        let table = smoothstep(3.0, 0.0, at.distance(centre) - MESA_RADIUS + 0.35 * ragged);
        let slope = f32::inverse_lerp(MESA_RADIUS + 30.0, MESA_RADIUS - 4.0, along).clamp(0.0, 1.0);
        let ramp = slope * smoothstep(13.0, 7.0, aside + 0.35 * ragged) * f32::from(along > 0.0);
        floor.lerp(MESA_TOP, table.max(ramp))
    });
    buttes.into_iter().chain(mesas).fold(rim, f32::max)
}

/// The height at a distance from a cliff's top: two walls, with a ledge between them and scree below.
fn cliff(distance: f32, floor: f32, top: f32) -> f32 {
    let part = |foot, brink| smoothstep(foot, brink, distance);
    floor.lerp(top, 0.07 * part(13.0, 3.0) + 0.5 * part(5.5, 1.5) + 0.43 * part(0.0, -3.5))
}
