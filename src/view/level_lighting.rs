//! A level's lighting, with what follows from its geometry: whether it is indoors, and each lamp's housing.

use glam::Vec3;

use crate::geom::Ray;
use crate::level::{self, Level, WorldKind};
use crate::scene::{Lamp, Lighting, MAX_LAMPS, PointLight, SkyPicture};

const _: () = assert!(level::MAX_LAMPS <= MAX_LAMPS);

/// In metres. Surfaces that close round a lamp within this distance are its housing.
const MAX_HOUSING: f32 = 0.6;
const MIN_SHADOW_NEAR: f32 = 0.04;
/// A level is sampled for a roof at this many points a side.
const ROOF_SAMPLES: u32 = 8;

pub fn level_lighting(level: &Level) -> Lighting {
    let level::Lighting { toward_sun, sun, ambient, zenith, horizon, stars, fog, has_own_ambient, .. } =
        *level.lighting;
    let lamps = level.lighting.lamps.iter().map(|lamp| {
        let level::Lamp { position, colour, linear, quadratic, size, radius, cone, casts_shadows } = *lamp;
        let shadow_near = casts_shadows.then(|| housing_size(level, position) * 1.05 + MIN_SHADOW_NEAR);
        Lamp { light: PointLight { position, linear, colour, quadratic }, radius, cone, size, shadow_near }
    });
    let picture = level.lighting.sky_picture.and_then(|index| level.textures[index].clone());
    let sky_picture = picture.filter(|it| !it.is_damaged()).map(SkyPicture);
    let (ambient, zenith, horizon) = sky_picture.as_ref().map_or((ambient, zenith, horizon), |sky| {
        let ambient = if has_own_ambient { ambient } else { sky.mean_overhead() };
        (ambient, sky.mean(|y| y - 0.8), sky.mean(|y| 0.05 - (y - 0.05).abs()))
    });
    let is_filled = is_filled(level);
    Lighting {
        toward_sun,
        sun,
        ambient,
        is_filled,
        sky_picture,
        zenith,
        horizon,
        stars,
        fog,
        lamps: lamps.collect(),
    }
}

/// How far a housing reaches from its lamp, or 0 if there is none. A housing is on both sides of the lamp along
/// two axes at least, which a wall or a corner is not.
fn housing_size(level: &Level, lamp: Vec3) -> f32 {
    // The rays go inward, to find its outside.
    let outside = |direction: Vec3| {
        let ray = Ray::between(lamp + direction * MAX_HOUSING, lamp);
        let hits = [&level.collision, &level.ghosts].into_iter().filter_map(|world| world.cast(ray));
        hits.filter(|hit| hit.fraction > 0.0).map(|hit| hit.at.distance(lamp)).reduce(f32::max)
    };
    let sizes: Vec<_> =
        Vec3::AXES.into_iter().filter_map(|axis| Some(outside(axis)?.max(outside(-axis)?))).collect();
    if sizes.len() >= 2 { sizes.into_iter().fold(0.0, f32::max) } else { 0.0 }
}

/// Whether the sun and the ambient light ignore the roof. A roofed world has no other use for them, and an `ambient`
/// line in a level that is indoors asks for it.
fn is_filled(level: &Level) -> bool {
    let has_roof = |kind| matches!(kind, WorldKind::Enclosed { roof: Some(_), .. });
    level.world.as_ref().is_some_and(|world| has_roof(world.kind))
        || level.lighting.has_own_ambient && !level.is_model && is_indoors(level)
}

/// Whether nearly all of the level is under a roof.
fn is_indoors(level: &Level) -> bool {
    let height = level.body.eye_at(level.starts[0].position).y;
    let is_open = |i: &u32| {
        let cell = Vec3::new((i % ROOF_SAMPLES) as f32, 0.0, (i / ROOF_SAMPLES) as f32) + 0.5;
        let at = (level.bounds.min + level.bounds.size() * cell / ROOF_SAMPLES as f32).with_y(height);
        level.collision.is_clear(at.with_y(level.bounds.max.y.max(height) + 1.0), at)
    };
    (0..ROOF_SAMPLES.pow(2)).filter(is_open).count() <= ROOF_SAMPLES as usize / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    fn level(text: &str) -> Level {
        level::load_text("test.level", text).level
    }

    #[test]
    fn a_box_round_a_lamp_is_its_housing_but_a_wall_a_corner_or_a_room_is_not() {
        let size = |platforms: &str| {
            housing_size(&level(&format!("world flat\nf 9 0 9\n{platforms}")), Vec3::Y * 2.0)
        };
        assert!((size("p -0.2 1.7 -0.2  0.2 2.3 0.2") - 0.3).abs() < 1e-3);
        assert_eq!(size("p 0.2 0 -3  0.3 3 3\np -3 0 0.2  3 3 0.3\np -3 2.2 -3  3 2.3 3"), 0.0);
        assert_eq!(size("p 1 0 -3  2 3 3\np -2 0 -3  -1 3 3\np -3 0 1  3 3 2\np -3 0 -2  3 3 -1"), 0.0);
    }

    #[test]
    fn a_start_under_a_roof_does_not_make_the_whole_level_indoors() {
        assert!(!is_indoors(&level("world flat size=60\nf 0 0 0\np -8 3 -8  8 4 8")));
        assert!(is_indoors(&level("world enclosed size=20 roof=builtin:planks.png\nf 0 0 0")));
    }
}
