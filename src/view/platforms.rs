//! The meshes of boxes, ramps and stairs, whether they stay or move.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec3};

use crate::assets::{MeshBuilder, Model, Texture, pack_colour};
use crate::geom::Pose;
use crate::level::{Level, Platform};

const PLAIN_COLOUR: Vec3 = Vec3::new(0.42, 0.45, 0.52);

static PLAIN_TEXTURE: LazyLock<Arc<Texture>> = LazyLock::new(|| Texture::built_in("panel.png"));

pub fn texture(platform: &Platform, level: &Level) -> Arc<Texture> {
    own_texture(platform, level).unwrap_or(&PLAIN_TEXTURE).clone()
}

fn own_texture<'a>(platform: &Platform, level: &'a Level) -> Option<&'a Arc<Texture>> {
    level.textures[platform.texture?].as_ref().filter(|it| !it.is_damaged())
}

/// `origin` is where the mesh's own is, in the level.
pub fn add(mesh: &mut MeshBuilder, platform: &Platform, origin: Vec3, level: &Level) {
    let plain = if own_texture(platform, level).is_some() { Vec3::ONE } else { PLAIN_COLOUR };
    mesh.colour = pack_colour(platform.colour.unwrap_or(plain), platform.emissive.into());
    mesh.tile = platform.tile;
    let Pose { position, rotation, .. } = platform.pose();
    mesh.transform = Affine3A::from_rotation_translation(rotation, position - origin);
    platform.faces().for_each(|face| _ = mesh.polygon(&face));
}

/// A mover's box, about its own middle.
pub fn moving(platform: &Platform, level: &Level) -> Model {
    // It is drawn a little smaller, so that it does not flicker where it slides flush with a wall or a floor.
    const INSET: f32 = 0.004;
    let bounds = platform.bounds.grown(-INSET.min(platform.bounds.size().min_element() / 4.0));
    let mut mesh = MeshBuilder::default();
    add(&mut mesh, &Platform { bounds, ..*platform }, platform.bounds.centre(), level);
    mesh.model("mover", Some(texture(platform, level)))
}
