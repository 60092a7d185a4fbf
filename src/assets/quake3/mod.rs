//! Quake III maps. `bsp` reads and checks the file, and the rest turn it into a model with a [`Layout`].

mod brushes;
mod bsp;
mod entities;
mod images;
mod light;
mod marks;
mod materials;
mod movers;
mod parts;
mod patches;
mod scripts;
mod sky;
mod surfaces;
#[cfg(test)]
pub mod tests;

use std::sync::Arc;

use self::bsp::{Bsp, Fault, UNIT};
use self::images::Images;
use self::materials::Materials;
use self::parts::Parts;
use super::import::Import;
use super::names::{is_map_name, stem};
use super::text::Parsed;
use super::{Layout, Loader, Material, Problem, Texture, Usage};
use crate::geom::CollisionMesh;

/// Quake's player is a box. This is its height, half its width and the height of its eyes.
const BODY: [f32; 3] = [55.5 * UNIT, 15.0 * UNIT, 50.0 * UNIT];

pub fn read(loader: &mut Loader, name: &str, bytes: &[u8]) -> Parsed<Import> {
    let file = loader.files.display(name);
    import(loader, name, bytes)
        .map_err(|Fault { cause, help }| Problem::in_file(&file, cause).help(help).into())
}

/// The picture of the loader's main file, if that is a map and has one.
pub fn levelshot(loader: &mut Loader) -> Option<Arc<Texture>> {
    let map = Some(loader.files.main().to_owned()).filter(|name| is_map_name(name))?;
    Images::new(loader, &map)
        .optional(&format!("levelshots/{}.jpg", stem(&map).to_lowercase()), Usage::Colour)
}

fn import(loader: &mut Loader, name: &str, bytes: &[u8]) -> Result<Import, Fault> {
    let bsp = Bsp::parse(bytes)?;
    let entities = entities::parse(&bsp.entities)?;
    let mut parts = Parts::new(&bsp, Materials::new(loader, name, &bsp));
    let mut found = marks::find(&entities, &mut parts)?;
    let (submeshes, solids) = parts.assemble(&found.fixed)?;
    let clip = (!solids.clips.is_empty()).then(|| Arc::new(CollisionMesh::of(solids.clips.iter().copied())));
    found.settle(&solids);

    let mut import = Import::default();
    import.soup.placed = submeshes;
    import.soup.solid.add(&Material::default(), solids.triangles.into_iter());
    import.scene.layout = Some(Layout {
        title: entities[0].title(),
        body: BODY,
        left_out: found.left_out(),
        marks: found.marks,
        clip,
        light_grid: light::grid(&bsp, &entities[0]).map(Arc::new),
        sky: parts.materials.finish(),
    });
    Ok(import)
}
