//! Plans the lamps' shadow atlas, which is drawn once for a level: its tiles, and what each is to show.

use std::ops::Range;

use glam::{Mat4, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

use super::lights::Light;
use crate::geom::{Aabb, Frustum};
use crate::scene::{MeshInstance, StaticScene};

/// With 32-bit depth that is 144 MiB. Its tiles shrink as the lamps grow in number.
const MAX_ATLAS: u32 = 6144;
const MAX_TILE: u32 = 512;
/// The texels around each face, for the filter. `shaders/shadows.glsl` has the same number.
const MARGIN: f32 = 2.0;
/// The lamps share this many casters. Each keeps those that look largest from it.
const MAX_CASTERS: usize = 1 << 19;
/// An object that holds a lamp and is at most this many metres wide is its housing, and is left out whole. A housing
/// that is part of a larger mesh is clipped by the near plane instead: see `Lamp::shadow_near`.
const MAX_HOUSING_WIDTH: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct AtlasLayout {
    /// In texels.
    pub tile: u32,
    pub size: [u32; 2],
}

impl AtlasLayout {
    pub fn new(lamps: usize, max_image_size: u32) -> Self {
        let tiles = 6 * lamps as u32;
        if tiles == 0 {
            return Self { tile: 1, size: [1, 1] };
        }
        let columns = (tiles - 1).isqrt() + 1;
        let tile = (MAX_ATLAS.min(max_image_size) / columns).min(MAX_TILE);
        Self { tile, size: [columns * tile, tiles.div_ceil(columns) * tile] }
    }

    pub fn corner_of(&self, tile: u32) -> [u32; 2] {
        let columns = self.size[0] / self.tile;
        [tile % columns * self.tile, tile / columns * self.tile]
    }

    /// Half the width of a cube's face, in texels.
    fn half_face(&self) -> f32 {
        self.tile as f32 / 2.0 - MARGIN
    }
}

/// One side of a lamp's cube.
pub struct Face {
    pub tile: u32,
    pub matrix: Mat4,
    pub instances: Vec<MeshInstance>,
    /// A scenery index and a LOD, with their range of `instances`.
    pub draws: Vec<((usize, usize), Range<u32>)>,
}

struct Caster<'a> {
    scenery: usize,
    instance: &'a MeshInstance,
    bounds: Aabb,
    may_be_housing: bool,
}

pub struct Planner<'a> {
    scene: &'a StaticScene,
    layout: AtlasLayout,
    casters: Vec<Caster<'a>>,
}

impl<'a> Planner<'a> {
    pub fn new(scene: &'a StaticScene, layout: AtlasLayout) -> Self {
        let casters = scene.scenery.iter().enumerate().flat_map(|(index, scenery)| {
            let width = scenery.bounds.size().xz().max_element();
            // What glows, such as another lamp's globe, would look wrong with a shadow.
            scenery.instances.iter().filter(|instance| instance.tint[3] == 0).map(move |instance| Caster {
                scenery: index,
                instance,
                bounds: instance.pose().box_to_world(scenery.bounds),
                may_be_housing: scenery.is_object && width * instance.scale <= MAX_HOUSING_WIDTH,
            })
        });
        Self { scene, layout, casters: casters.collect() }
    }

    /// The faces of some lamps, each given with the radius of its globe.
    pub fn faces(&self, lamps: &[(Light, f32)]) -> Vec<Face> {
        lamps.par_iter().flat_map_iter(|(lamp, globe)| self.faces_of(lamp, *globe)).collect()
    }

    fn faces_of(&self, lamp: &Light, globe: f32) -> [Face; 6] {
        let (radius, half_face) = (lamp.radius(), self.layout.half_face());
        let casters = self.casters.iter().filter_map(|caster| {
            let distance = caster.bounds.distance_to(lamp.position);
            let width = caster.bounds.size().xz().max_element();
            let is_housing = distance <= globe + 0.05 && (caster.may_be_housing || width <= 2.01 * globe);
            let texels = caster.bounds.size().max_element() * half_face / distance;
            (distance < radius && texels >= 1.0 && !is_housing).then_some((texels, distance, caster))
        });
        let mut casters: Vec<_> = casters.collect();
        let limit = MAX_CASTERS / self.scene.lighting.lamps.len();
        if casters.len() > limit {
            casters.select_nth_unstable_by(limit, |a, b| b.0.total_cmp(&a.0));
            casters.truncate(limit);
        }
        let meshes = casters.into_iter().map(|(_, distance, caster)| {
            let error = distance / (half_face * caster.instance.scale);
            ((caster.scenery, self.scene.scenery[caster.scenery].prop.lod_within(error)), caster)
        });
        let mut meshes: Vec<_> = meshes.collect();
        meshes.sort_by_key(|(mesh, _)| *mesh);

        std::array::from_fn(|side| {
            let matrix = face_matrix(lamp, side, 2.0 * half_face / self.layout.tile as f32);
            let frustum = Frustum::new(matrix);
            let mut face = Face {
                tile: lamp.shadow_tile as u32 + side as u32,
                matrix,
                instances: Vec::new(),
                draws: Vec::new(),
            };
            for (index, (mesh, caster)) in
                (0..).zip(meshes.iter().filter(|(_, it)| frustum.sees_box(it.bounds)))
            {
                face.instances.push(*caster.instance);
                match face.draws.last_mut().filter(|(last, _)| last == mesh) {
                    Some((_, range)) => range.end += 1,
                    None => face.draws.push((*mesh, index..index + 1)),
                }
            }
            face
        })
    }
}

/// The sides are +X, -X, +Y and so on, and a face's X and Y are the next two axes. `lamp_visibility` in the shaders
/// does the same. Z is reversed, with no far plane.
fn face_matrix(lamp: &Light, side: usize, scale: f32) -> Mat4 {
    let axis = |after: usize| Vec3::AXES[(side / 2 + after) % 3].extend(0.0);
    let ahead = if side.is_multiple_of(2) { axis(0) } else { -axis(0) };
    Mat4::from_cols(axis(1) * scale, axis(2) * scale, Vec4::W * lamp.shadow_near, ahead).transpose()
        * Mat4::from_translation(-lamp.position)
}

#[test]
fn any_number_of_lamps_fits_in_the_atlas_and_with_the_clusters_in_256_mib() {
    for lamps in 1..=crate::scene::MAX_LAMPS {
        let layout = AtlasLayout::new(lamps, 16_384);
        let ([x, y], [width, height]) = (layout.corner_of(6 * lamps as u32 - 1), layout.size);
        assert!(layout.tile >= 64 && x + layout.tile <= width && y + layout.tile <= height, "{lamps}");
        let clusters: u32 = super::lights::CLUSTER_IMAGE_SIZE.iter().product();
        assert!(4 * width * height + 8 * clusters < 256 << 20, "{lamps}");
    }
}
