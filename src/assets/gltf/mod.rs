//! glTF 2.0. [`read`] opens the `document`, walks its `hierarchy`, and collects `meshes`, `lights` and empties.

mod accessor;
mod animation;
mod compression;
mod document;
mod hierarchy;
mod lights;
mod materials;
mod meshes;
mod primitive;
mod schema;

use std::collections::BTreeSet;

use animation::Animations;
use document::{Document, label};
use glam::Vec3;
use hierarchy::Hierarchy;
use materials::Materials;
use schema::{Node, Root};

use super::import::{Empty, Import};
use super::text::Parsed;
use super::{Loader, Problem};

pub fn read(loader: &mut Loader, name: &str, bytes: &[u8]) -> Parsed<Import> {
    let file = loader.files.display(name);
    let in_file = |problem: Box<Problem>| Box::new(Problem { file: file.clone(), ..*problem });
    let mut tidied = String::new();
    let mut document = Document::open(loader, name, bytes, &mut tidied).map_err(in_file)?;
    show_loose_meshes(&mut document.json);
    let import = import(&document, loader, name).map_err(in_file)?;
    document.used_files().for_each(|name| loader.mark_used(name));
    for (message, help) in document.warnings.take() {
        loader.report(Problem::in_file(&file, message).help(help).warning());
    }
    Ok(import)
}

/// A file whose nodes use no mesh is a library of meshes, and each is shown at the origin.
fn show_loose_meshes(json: &mut Root) {
    if json.nodes.iter().all(|node| node.mesh.is_none()) {
        json.scenes.clear();
        json.nodes.extend((0..json.meshes.len()).map(|mesh| Node { mesh: Some(mesh), ..Node::default() }));
    }
}

fn import(document: &Document, loader: &mut Loader, name: &str) -> Parsed<Import> {
    let json = &document.json;
    let mut hierarchy = Hierarchy::new(json)?;
    let animations = Animations::read(document, &hierarchy);
    let moves = animations.moves.clone();
    let mut import = meshes::read(
        document,
        &mut Materials::new(document, loader, name),
        &mut hierarchy,
        animations,
        name,
    )?;
    import.scene.lights = lights::read(document, &hierarchy, &moves)?;
    let empty = |index: usize| {
        let (name, transform) = (json.nodes[index].name.clone(), hierarchy.transforms[index]);
        let half_size = transform.matrix3.abs() * Vec3::ONE;
        Empty {
            name,
            position: transform.translation.into(),
            forward: -Vec3::from(transform.z_axis),
            half_size,
        }
    };
    import.scene.empties = empties(json, &hierarchy).map(empty).collect();

    for (index, node) in json.nodes.iter().enumerate() {
        let owner = || label("node", &node.name, index);
        if hierarchy.is_shown[index] && !node.extensions.unknown.is_empty() {
            document.warn_of_extensions(&owner(), node.extensions.unknown.keys());
        } else if !hierarchy.is_shown[index] && (node.mesh.is_some() || node.extensions.light.is_some()) {
            document.warn(
                &owner(),
                "it is not in the default scene",
                "move it there, or export only that scene",
            );
        }
    }
    document.warn_of_remaining_extensions();
    Ok(import)
}

/// The named nodes of the scene that are not meshes, lights or joints, in the file's order.
fn empties(json: &Root, hierarchy: &Hierarchy) -> impl Iterator<Item = usize> {
    let joints: BTreeSet<_> = json.skins.iter().flat_map(|skin| skin.joints.iter().copied()).collect();
    let is_mesh = hierarchy.mesh_nodes(json);
    (0..json.nodes.len()).filter(move |index| {
        let node = &json.nodes[*index];
        hierarchy.is_shown[*index]
            && !is_mesh[*index]
            && node.extensions.light.is_none()
            && !node.name.is_empty()
            && !joints.contains(index)
    })
}

/// The names of a file's empties, from its JSON alone.
pub fn empty_names(bytes: &[u8]) -> Option<Vec<String>> {
    let mut tidied = String::new();
    let (json, _) = document::parse(bytes, &mut tidied).ok()?;
    Some(empties(&json, &Hierarchy::new(&json).ok()?).map(|index| json.nodes[index].name.clone()).collect())
}
