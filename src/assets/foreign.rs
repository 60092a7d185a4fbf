//! Files that are neither levels nor readable models. Each gets one line that says what it is.

use super::{Problem, is_mod_name};

const CONVERT: &str = "import it into Blender, and export it as glTF 2.0 (.glb)";

/// Extensions, what they are, and what to do.
const FORMATS: &[(&[&str], &str, &str)] = &[
    (&["blend", "blend1"], "a Blender project", "in Blender, choose File > Export > glTF 2.0 (.glb)"),
    (&["fbx"], "an FBX model", CONVERT),
    (&["stl"], "an STL model", CONVERT),
    (&["dae"], "a COLLADA model", CONVERT),
    (&["ply"], "a PLY model", CONVERT),
    (&["usd", "usda", "usdc", "usdz"], "a USD scene", CONVERT),
    (
        &["3ds", "max", "ma", "mb", "c4d", "skp", "vox"],
        "a modelling program's own file",
        "export it as glTF 2.0 or OBJ",
    ),
    (&["map", "vmf"], "a Quake-style map", "in its editor (such as TrenchBroom), export it as OBJ"),
    (&["mtl"], "the material library of an OBJ model", "give the .obj file"),
    (&["png", "jpg", "jpeg", "tga", "bmp", "webp"], "an image", "name it in a level's `texture` line"),
];

/// What a file of this name is, and what to do about it.
pub fn foreign_format(name: &str) -> Option<(&'static str, &'static str)> {
    let extension = name.rsplit_once('.')?.1.to_lowercase();
    let &(_, what, help) =
        FORMATS.iter().find(|(extensions, ..)| extensions.contains(&extension.as_str()))?;
    Some((what, help))
}

pub fn foreign_file(file: &str) -> Option<Problem> {
    if is_mod_name(file) {
        let help = "give it with --mod, name it in a level's `mod` line, or put it in your mods folder";
        return Some(Problem::in_file(file, "this is a mod, not a level or a model").help(help));
    }
    let (what, help) = foreign_format(file)?;
    Some(Problem::in_file(file, format!("this is {what}, which the game does not open")).help(help))
}
