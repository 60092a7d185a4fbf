//! Level files: what each line means, the problems reported, file lookup and the decode cache.

mod cache;
mod files;
mod ground;
mod includes;
mod lines;
mod mods;
mod movers;
mod packs;
mod platforms;
mod problems;
mod scenes;

use std::collections::BTreeSet;
use std::path::Path;

use super::*;
use crate::assets::tests::png;
use crate::assets::{Blob, Files, Problem, Severity};
use crate::geom::Ray;
use crate::geom::testing::assert_near;

const TRIANGLE: &[u8] = b"v 0 0 0\nv 1 0 0\nv 0 0 -1\nf 1 2 3";

/// Loads the text beside some small files.
fn loaded(text: &str) -> LoadResult {
    let files = [
        ("a.level", text.as_bytes()),
        ("a.obj", TRIANGLE),
        ("old hut.v2.obj", TRIANGLE),
        ("empty.obj", b"v 0 0 0"),
        ("red brick.png", &png()),
    ];
    load(Files::in_memory(Arc::new(Bundle::of(&files))))
}

fn ground_at(level: &Level, x: f32, z: f32) -> Option<f32> {
    Some(level.collision.cast(Ray::between(Vec3::new(x, 99.0, z), Vec3::new(x, -99.0, z)))?.at.y)
}

/// The triggers without their origins, which differ between a part, a scene and typed lines.
fn placed_triggers(triggers: &Triggers) -> impl PartialEq + std::fmt::Debug {
    let items: Vec<_> = triggers.items.iter().map(|item| (item.kind, item.position)).collect();
    let pads: Vec<_> = triggers.pads.iter().map(|pad| (pad.from, pad.to)).collect();
    (items, pads, triggers.hurt_zones.clone())
}

#[track_caller]
fn clean(text: &str) -> Level {
    let LoadResult { level, problems, .. } = loaded(text);
    assert_eq!(problems.list(), [], "{text}");
    level
}

#[track_caller]
fn only_problem(text: &str) -> Problem {
    let problems = loaded(text).problems;
    assert_eq!(problems.list().len(), 1, "{:?}", problems.list());
    problems.list()[0].clone()
}

#[test]
fn every_built_in_level_loads_with_no_problem() {
    for name in built_in_levels() {
        let LoadResult { level, problems, paths, .. } = load(files_for(name.as_ref()));
        assert_eq!((level.name.as_str(), problems.list(), paths.len()), (name, &[][..], 0));
    }
}

#[test]
fn the_classic_arena_has_2148_quads_and_five_lights() {
    let Level { world, lighting, starts, .. } = load(files_for("arena".as_ref())).level;
    let World { kind, size, .. } = world.unwrap();
    let WorldKind::Enclosed { height, wall_quads, ground_quads, roof, .. } = kind else { panic!("{kind:?}") };
    assert_eq!((wall_quads, ground_quads, size, height, roof), ([64, 8], [10, 10], 60.0, 7.5, None));
    assert_eq!((lighting.toward_sun, lighting.sun), (Vec3::Y, Vec3::splat(lighting.sun.x)));
    let corners: BTreeSet<_> =
        lighting.lamps.iter().map(|l| (l.position.x > 0.0, l.position.z > 0.0)).collect();
    assert_eq!((lighting.lamps.len(), corners.len(), starts[0].position), (4, 4, Vec3::ZERO));
    assert!(lighting.lamps.iter().all(|lamp| lamp.linear > 0.0 && lamp.quadratic > 0.0));
}

#[test]
fn every_level_in_the_docs_loads_with_no_problem() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let blocks = |page: &Path| -> Vec<String> {
        let text = std::fs::read_to_string(page).unwrap();
        text.split("```level").skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
    };
    let pages = std::fs::read_dir(&docs).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|end| end == "md"));
    let levels: Vec<Level> = pages.flat_map(|page| blocks(&page)).map(|block| clean(&block)).collect();
    assert!(levels.len() >= 4);
}
