//! Finds the level and the bunny that a command asks for.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::cli::BunnyArgs;
use crate::assets::{Bundle, BunnyModel, Files};
use crate::game::bunnyroids::swarm_arena_size;
use crate::game::{LoadedLevel, Mode};
use crate::level::{self, Level, LoadResult};

/// The named level, or the mode's own.
pub fn level_files(name: Option<&Path>, mode: Mode) -> Files {
    match (name, mode) {
        (None, Mode::Fighters(_)) => Files::built_in("foundry.level"),
        (_, Mode::Bunnyroids { swarm: Some(count) }) if name.is_none_or(|name| name == "arena") => {
            swarm_arena(count)
        }
        _ => level::files_for(name.unwrap_or(Path::new("arena"))),
    }
}

/// An arena of any size. Its lamps are too far apart to light it, so the sky does more of that.
fn swarm_arena(count: u32) -> Files {
    let size = swarm_arena_size(count);
    let (corner, quadratic) = (size / 2.0 - 6.0, 0.8 / size);
    let lamps = [
        (-1.0, -1.0, "1 0.36 0.24"),
        (1.0, -1.0, "0.2 0.8 0.5"),
        (-1.0, 1.0, "0.36 0.5 1"),
        (1.0, 1.0, "1 0.76 0.22"),
    ];
    let lamps = lamps.map(|(x, z, colour)| {
        format!(
            "light {} 4.5 {}  {colour}  power=3.5 linear=0.02 quadratic={quadratic} size=0.8",
            x * corner,
            z * corner
        )
    });
    let text =
        format!("world enclosed size={size}\nsky dusk\nsun 0 1 0  1 1 1  power=0.35\n{}\n", lamps.join("\n"));
    Files::in_memory(Arc::new(Bundle::of(&[("swarm.level", text.as_bytes())])))
}

/// For the commands with no window, to which any error in the level is fatal.
pub fn without_errors(loaded: LoadResult) -> Result<Level> {
    if loaded.problems.errors() == 0 {
        for problem in loaded.problems.list() {
            log::warn!("{problem}");
        }
    }
    Ok(loaded.without_errors()?)
}

pub fn load_level(name: Option<&Path>, mode: Mode) -> Result<Arc<LoadedLevel>> {
    Ok(Arc::new(LoadedLevel::new(without_errors(level::load(level_files(name, mode)))?)))
}

/// Works out now what the mode will need of a level, so that no tick has to.
pub fn prepared(level: Level, mode: Mode) -> Arc<LoadedLevel> {
    let loaded = LoadedLevel::new(level);
    let needs_routes = match mode {
        Mode::Bunnyroids { .. } => loaded.level.bare_floor().is_none(),
        Mode::Fighters(_) => true,
        Mode::Explore => false,
    };
    if needs_routes {
        loaded.navigation();
        loaded.spawns();
    }
    Arc::new(loaded)
}

pub fn bunny(args: &BunnyArgs) -> Result<Arc<BunnyModel>> {
    let files = args.bunny.as_deref().map_or(Files::built_in("bunny.obj"), level::files_for);
    Ok(Arc::new(BunnyModel::load(files, args.bunny_yaw.to_radians())?))
}

#[test]
fn a_swarms_arena_grows_and_keeps_a_lamp_in_each_corner() {
    let arena = &load_level(None, Mode::Bunnyroids { swarm: Some(100_000) }).unwrap().level;
    let edge = swarm_arena_size(100_000) / 2.0;
    assert_eq!(arena.bare_floor().unwrap().max.x, edge);
    let corners: Vec<_> =
        arena.lighting.lamps.iter().map(|lamp| [lamp.position.x.abs(), lamp.position.z.abs()]).collect();
    assert_eq!(corners, [[edge - 6.0; 2]; 4]);
}
