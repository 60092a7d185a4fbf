//! What the menus need to know of a file before it is loaded.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::scene_nodes::is_start;
use crate::assets::{Files, Loader, Texture, empty_names, maps_in, openarena_folder, paks_in};

/// The menus do not read larger files to see whether they are levels.
const MAX_LISTED_MIB: u64 = 512;

fn is_pak(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("pk3"))
}

/// The path of each map in a `.pk3` file. Any other file has none.
pub fn maps_of(path: &Path) -> Vec<PathBuf> {
    let maps = is_pak(path).then(|| maps_in(path).ok()).flatten();
    maps.into_iter().flatten().map(|map| path.join(map)).collect()
}

/// The levels that a model's file, a zip or a `.pk3` file holds, without loading them.
pub fn levels_in(path: &Path) -> Vec<PathBuf> {
    if is_pak(path) { maps_of(path) } else { Vec::from_iter(holds_level(path).then(|| path.to_owned())) }
}

/// Those of an installed OpenArena. Of the versions of a map, it has the one that Quake would play.
pub fn installed_maps() -> Vec<PathBuf> {
    let maps = openarena_folder()
        .iter()
        .flat_map(|folder| paks_in(folder))
        .flat_map(|pak| maps_of(&pak))
        .collect::<Vec<_>>();
    BTreeMap::from_iter(maps.into_iter().map(|map| (map.file_name().map(OsStr::to_owned), map)))
        .into_values()
        .collect()
}

/// The picture that a map brings for the menus.
pub fn levelshot(path: &Path) -> Option<Arc<Texture>> {
    crate::assets::levelshot(&mut Loader::new(Files::on_disk(path)))
}

fn holds_level(path: &Path) -> bool {
    let mut files = Files::on_disk(path);
    let name = files.main().to_owned();
    if [".level", ".bsp"].iter().any(|end| name.to_lowercase().ends_with(end)) {
        return true;
    }
    let bytes = files.read(&name, MAX_LISTED_MIB, "a model").ok();
    bytes.and_then(|bytes| empty_names(&bytes)).is_some_and(|names| names.iter().any(|name| is_start(name)))
}
