//! The names of a bundle's files. A name is relative to the level's folder, unless a prefix says otherwise.

/// The prefix of the name of a file that is built into the game.
pub const BUILT_IN: &str = "builtin:";
/// With a number and a slash, it stands for the folder of a mod that the user chose, whose path stays on this machine.
const MOD_FOLDER: &str = "mod:";
/// After a folder, it stands for the search path of the maps in that folder.
const PAKS: &str = "pak:";

pub(super) fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case(extension))
}

pub fn is_mod_name(name: &str) -> bool {
    has_extension(name, "toml")
}

/// Splits `FILE.pk3` or `FILE.pk3/MAP` into the file and the map.
pub(super) fn split_map_name(name: &str) -> Option<(&str, Option<&str>)> {
    match name.rsplit_once(['/', '\\']) {
        _ if has_extension(name, "pk3") => Some((name, None)),
        Some((file, map)) if has_extension(file, "pk3") => {
            Some((file, Some(map).filter(|it| !it.is_empty())))
        }
        _ => None,
    }
}

pub(super) fn is_map_name(name: &str) -> bool {
    has_extension(name, "bsp") || split_map_name(name).is_some()
}

/// The name of a file in the search path of a map.
pub(super) fn in_paks_of(map: &str, entry: &str) -> String {
    join(split_map_name(map).map_or(map, |(file, _)| file), PAKS) + entry
}

/// Undoes [`in_paks_of`], and gives the map's folder.
pub(super) fn split_pak_name(name: &str) -> Option<(&str, &str)> {
    name.split_once(PAKS).filter(|(folder, _)| folder.is_empty() || folder.ends_with('/'))
}

/// A name without its folder or extension.
pub fn stem(name: &str) -> &str {
    let name = name.rsplit([':', '/']).next().unwrap_or(name);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub(super) fn mod_folder(number: usize) -> String {
    format!("{MOD_FOLDER}{number}/")
}

/// The prefix that stands for a mod's folder, which may be empty, and the rest.
pub(super) fn split_mod_folder(name: &str) -> (&str, &str) {
    let slash = name.find('/').filter(|_| name.starts_with(MOD_FOLDER));
    name.split_at(slash.map_or(0, |slash| slash + 1))
}

pub(super) fn is_absolute(name: &str) -> bool {
    name.starts_with('/') || name.get(1..3) == Some(":/")
}

/// Resolves `name` relative to `beside`, which is a file or ends in a slash.
pub fn join(beside: &str, name: &str) -> String {
    let name = name.replace('\\', "/");
    if let Some((_, rest)) = name.split_once(':')
        && name.to_lowercase().starts_with(BUILT_IN)
    {
        format!("{BUILT_IN}{rest}")
    } else if beside.starts_with(BUILT_IN) {
        format!("{BUILT_IN}{name}")
    } else if is_absolute(&name) {
        format!("{}{name}", split_mod_folder(beside).0)
    } else {
        match &beside[..beside.rfind('/').map_or(0, |slash| slash + 1)] {
            // A level must not reach into a mod's folder by spelling out its prefix.
            "" if name.starts_with(MOD_FOLDER) => format!("./{name}"),
            folder => format!("{folder}{name}"),
        }
    }
}
