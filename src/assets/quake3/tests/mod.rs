//! Quake III maps, which the tests write themselves.

mod damage;
mod files;
mod shaders;
#[path = "../../../../tests/integration/common/quake3.rs"]
mod writer;

use std::sync::Arc;

use glam::Vec3;
pub use writer::*;

use crate::assets::{Bundle, Files, MoverKind};
use crate::geom::testing::assert_near;
use crate::geom::{Ray, flat};
use crate::level::{self, Level, LoadResult, Team};

/// The first file is the main one. The arena's textures and its script are there too.
pub fn load(files: &[(&str, &[u8])]) -> LoadResult {
    let picture = tga(&[[200; 4]]);
    let shared: [(&str, &[u8]); 3] = [
        ("pak:scripts/test.shader", SCRIPT.as_bytes()),
        ("pak:textures/test/stone.tga", &picture),
        ("pak:textures/test/blue.tga", &picture),
    ];
    level::load(Files::in_memory(Arc::new(Bundle::of(&[files, &shared].concat()))))
}

pub fn arena() -> Level {
    let loaded = load(&[("a.bsp", &Map::arena().lit().bsp())]);
    assert_eq!(loaded.problems.list(), []);
    loaded.level
}

#[test]
fn a_map_is_a_level_with_its_starts_flags_items_and_movers_in_metres() {
    let level = arena();
    assert_eq!((level.is_model, level.credits.title.as_deref()), (false, Some("Test arena")));
    assert_eq!(
        Vec::from_iter(level.starts.iter().map(|it| it.team)),
        [None, Some(Team::Red), Some(Team::Blue)]
    );
    assert!(
        level.starts[0].aim.forward().abs_diff_eq(Vec3::NEG_Z, 1e-5) && level.starts[2].position.z == 4.0
    );
    assert_eq!(level.triggers.flag_positions()[0].map(Vec3::round), Some(Vec3::new(13.0, 5.0, -13.0)));
    // The shotgun falls, the quad hangs, and the health is not in games with teams.
    let items = level
        .triggers
        .items
        .iter()
        .map(|it| (level.rules.items.name_of(it.kind), (it.position.y * 32.0).round()));
    assert_eq!(Vec::from_iter(items), [("shotgun", 0.0), ("quad", 25.0)]);
    assert_eq!(*level.left_out, ["1 item_haste"]);
    assert_eq!(Vec::from_iter(level.triggers.hurt_zones.iter().map(|it| it.damage)), [20, 100]);
    assert_eq!(level.triggers.water_surface(Vec3::new(-2.0, 1.0, 14.0)), Some(3.0));

    let [door, lift] = &level.movers[..] else { panic!("{:?}", level.movers) };
    assert_eq!(
        (door.kind, door.travel, &level.buttons[0].movers[..]),
        (MoverKind::Door, Vec3::Y * 3.75, &[0][..])
    );
    assert_eq!((lift.kind, lift.top().y, lift.travel), (MoverKind::Lift, 0.25, Vec3::Y * 2.75));
}

#[test]
fn brushes_and_patches_are_solid_and_a_clip_stops_only_bodies() {
    let level = arena();
    let floor = |x, z| {
        level.collision.cast(Ray { from: Vec3::new(x, 11.0, z), delta: Vec3::NEG_Y * 20.0 }).unwrap().at.y
    };
    for (height, expected) in [(floor(0.0, 0.0), 0.0), (floor(12.0, -12.0), 5.0), (floor(10.0, 6.0), 0.5)] {
        assert_near(height, expected, 1e-3);
    }
    let (from, west) = (Vec3::new(-10.0, 1.0, 4.0), Vec3::NEG_X * 5.0);
    assert!(level.collision.is_clear(from, from + west) && !level.collision.is_passable(from, from + west));
    assert_near(
        level.collision.sweep(level.body.at(from), west).unwrap().at.x,
        -12.25 + level.body.radius,
        0.01,
    );
    assert!(level.collision.fits(level.body.at(Vec3::Y * 0.1)));
}

#[test]
fn every_face_is_wound_toward_its_normals() {
    let level = arena();
    for (_, [a, b, c]) in level.models[0].mesh.faces(&[]) {
        assert!(
            (b.position - a.position).cross(c.position - a.position).dot(a.normal) > 0.0,
            "{}",
            a.position
        );
    }
}

#[test]
fn the_light_grid_keeps_its_place_and_its_direction() {
    let level = arena();
    let (grid, _) = level.lighting.light_grid.as_ref().unwrap();
    let [west, east] = [-16.0, 16.0].map(|x| grid.probe_at(Vec3::new(x, 1.0, 3.0)).unwrap());
    assert!(west.ambient.x > 3.0 * west.ambient.y && east.ambient.x < 1.1 * east.ambient.y);
    assert!(east.light_on(Vec3::Y).y > 2.0 * east.light_on(Vec3::NEG_Y).y);
}

#[test]
fn a_level_places_a_map_and_adds_to_it() {
    let text = b"title Mine\nmod a.toml\nm a.bsp\ne 100 0 0  0 90deg 0\nitem rail 100 0 0";
    let files: [(&str, &[u8]); 3] =
        [("a.level", text), ("a.bsp", &Map::arena().bsp()), ("a.toml", b"movement.gravity = 9")];
    let level = load(&files).without_errors().unwrap();
    assert!(
        level.world.is_none()
            && level.credits.title.as_deref() == Some("Mine")
            && level.rules.movement.gravity == 9.0
    );
    assert!(flat(level.starts[2].position).abs_diff_eq(Vec3::new(96.0, 0.0, 2.0), 1e-4));
    assert!(level.starts[0].aim.forward().abs_diff_eq(Vec3::X, 1e-5) && level.triggers.items.len() == 3);
    let pad = &level.triggers.pads[0];
    assert!(pad.volume.as_ref().unwrap().touches(level.body.at(Vec3::new(104.0, 0.0, 4.0))));
}
