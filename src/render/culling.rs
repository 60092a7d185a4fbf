//! The tables from which `shaders/cull.comp` and `compact.comp` cull the scenery and write its indirect draws.
//!
//! Each model has a bucket for each LOD and one for its impostor, and each submesh of a bucket has an indirect
//! draw. Those are recorded once. Culling only changes their instance counts, which are mostly zero.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec3};

use super::packing::{PackedProp, SceneLayout};
use super::uniforms::ViewParams;
use crate::scene::{Scenery, StaticScene};

pub const BUCKETS: usize = 16;
/// A model is an impostor when its bounding sphere is under this many pixels across, times `lod_error`.
pub const IMPOSTOR_BELOW: f32 = 27.0;
const IMPOSTOR: usize = BUCKETS - 1;
/// The size of a `VkDrawIndexedIndirectCommand`.
pub const DRAW_BYTES: u32 = 20;
pub const WORKGROUP: u32 = 64;
/// A texel of the depth pyramid's first level covers this many pixels a side.
const PYRAMID_TILE: u32 = 4;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct CullModel {
    pub centre: Vec3,
    pub first_instance: u32,
    pub half_size: Vec3,
    pub impostor_radius: f32,
    pub lod_errors: [f32; BUCKETS],
}

/// One for each instance. The shaders write all but `model`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct CullState {
    pub model: u32,
    pub was_visible: u32,
    pub bucket: u32,
    pub slot: u32,
}

/// The part of an indirect draw that never changes.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct DrawTemplate {
    pub index_count: u32,
    pub first_index: u32,
    pub first_vertex: u32,
    pub first_instance: u32,
    pub copies: u32,
    /// Counted through all the models.
    pub bucket: u32,
}

/// The numbers are the shaders' `PHASE_` constants.
#[derive(Clone, Copy)]
pub enum Phase {
    /// Frustum culling alone.
    Only = 0,
    Early = 1,
    Late = 2,
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct CullConstants {
    pub view_projection: Mat4,
    pub eye: Vec3,
    pub max_distance: f32,
    pub size: UVec2,
    pub lod_scale: f32,
    pub impostor_scale: f32,
    pub phase: u32,
    pub instance_count: u32,
    pub draw_count: u32,
    pub level: u32,
    pub depth_per_metre: f32,
}

/// A scale so large that only the full mesh will do.
const NEVER: f32 = 1e30;

impl CullConstants {
    pub fn for_camera(view: &ViewParams, phase: Phase, fog: f32, lod_error: f32) -> Self {
        let lod_scale = (view.focal_length / lod_error).min(NEVER);
        Self {
            view_projection: view.view_projection,
            eye: view.camera.eye,
            max_distance: fog.min(NEVER),
            size: view.size,
            lod_scale,
            impostor_scale: 2.0 * lod_scale / IMPOSTOR_BELOW,
            phase: phase as u32,
            depth_per_metre: view.focal_length
                / (view.size.as_vec2() / 2.0).extend(view.focal_length).length(),
            ..Self::default()
        }
    }

    /// For an orthographic shadow map. A LOD may be wrong by one texel, which the normal bias covers.
    pub fn for_shadow_map(view_projection: Mat4, texel: f32, lod_error: f32) -> Self {
        let lod_scale = if lod_error > 0.0 { 1.0 / texel } else { NEVER };
        Self { view_projection, max_distance: NEVER, lod_scale, impostor_scale: NEVER, ..Self::default() }
    }
}

/// The size of each level of the depth pyramid over a depth buffer, down to one texel.
pub fn pyramid_levels(size: UVec2) -> impl Iterator<Item = UVec2> {
    let first = (size - 1) / PYRAMID_TILE + 1;
    std::iter::successors(Some(first), |size| (*size != UVec2::ONE).then_some((size + 1) / 2))
}

/// Consecutive indirect draws of one model, with one material and one pipeline.
pub struct DrawRun {
    pub scenery: usize,
    /// The LOD and the submesh of the first of them, or `None` for the impostor.
    pub submesh: Option<(usize, usize)>,
    pub draws: Range<u32>,
}

#[derive(Default)]
pub struct CullTables {
    pub models: Vec<CullModel>,
    pub templates: Vec<DrawTemplate>,
    pub runs: Vec<DrawRun>,
    /// The triangles of one instance in each bucket.
    pub bucket_triangles: Arc<[u64]>,
    pub instance_count: u32,
    /// With every instance at full detail.
    pub total_triangles: u64,
}

impl CullTables {
    pub fn new(scene: &StaticScene, layout: &SceneLayout, supports_impostors: bool) -> Self {
        let mut tables = Self::default();
        for (scenery, packed) in scene.scenery.iter().zip(&layout.scenery) {
            tables.add(scenery, packed, supports_impostors && packed.impostor.is_some());
        }
        let mut triangles = vec![0; tables.models.len() * BUCKETS];
        for draw in &tables.templates {
            triangles[draw.bucket as usize] += u64::from(draw.index_count / 3) * u64::from(draw.copies);
        }
        Self { bucket_triangles: triangles.into(), ..tables }
    }

    fn add(&mut self, scenery: &Scenery, packed: &PackedProp, has_impostor: bool) {
        let (index, first_instance, lods) = (self.models.len(), self.instance_count, &scenery.prop.lods);
        self.models.push(CullModel {
            centre: scenery.bounds.centre(),
            first_instance,
            half_size: scenery.bounds.size() / 2.0,
            impostor_radius: if has_impostor { scenery.prop.radius } else { 0.0 },
            lod_errors: std::array::from_fn(|lod| lods.get(lod).map_or(f32::MAX, |lod| lod.error)),
        });
        self.instance_count += scenery.instances.len() as u32;
        self.total_triangles += (scenery.instances.len() * lods[0].model.triangle_count()) as u64;

        let lods = packed.lods.iter().enumerate();
        let mut submeshes: Vec<_> = lods
            .flat_map(|(lod, mesh)| mesh.submeshes.iter().zip(0..).map(move |(it, i)| (it, (lod, i))))
            .collect();
        submeshes.retain(|(submesh, _)| submesh.keys.solid.or(submesh.keys.shadow).is_some());
        submeshes.sort_by_key(|(submesh, _)| (submesh.material, submesh.keys.solid));
        // A material's shaders read push constants that differ from LOD to LOD, so they cannot share a run.
        let runs = submeshes.chunk_by(|(a, _), (b, _)| {
            (a.material, a.keys.solid) == (b.material, b.keys.solid)
                && a.keys.solid.is_some_and(|key| !key.program.reads_submesh())
        });
        for run in runs {
            let templates = run.iter().map(|&(submesh, (lod, _))| DrawTemplate {
                index_count: submesh.indices.len() as u32,
                first_index: submesh.indices.start,
                first_vertex: submesh.constants.first_vertex,
                // With copies it is a push constant, because the shader divides the instance index.
                first_instance: if submesh.constants.copies == 1 { first_instance } else { 0 },
                copies: submesh.constants.copies,
                bucket: (index * BUCKETS + lod) as u32,
            });
            self.add_run(Some(run[0].1), templates);
        }
        if has_impostor {
            let bucket = (index * BUCKETS + IMPOSTOR) as u32;
            self.add_run(
                None,
                [DrawTemplate { index_count: 6, first_instance, copies: 1, bucket, ..Default::default() }],
            );
        }
    }

    fn add_run(
        &mut self,
        submesh: Option<(usize, usize)>,
        templates: impl IntoIterator<Item = DrawTemplate>,
    ) {
        let first = self.templates.len() as u32;
        self.templates.extend(templates);
        self.runs.push(DrawRun {
            scenery: self.models.len() - 1,
            submesh,
            draws: first..self.templates.len() as u32,
        });
    }
}

/// Every instance starts as hidden, so the first frame draws it in the late phase.
pub fn initial_states(layout: &SceneLayout) -> Vec<CullState> {
    let each = layout.instances.iter().zip(0..);
    each.flat_map(|(range, model)| range.clone().map(move |_| CullState { model, ..Zeroable::zeroed() }))
        .collect()
}

#[test]
fn each_pyramid_level_has_the_size_that_the_shaders_compute() {
    for size in [[1, 1], [5, 3], [1280, 720], [1921, 1079]].map(UVec2::from) {
        let levels: Vec<_> = pyramid_levels(size).collect();
        assert!(levels.iter().zip(0..).all(|(&it, level)| it == (size - 1) / (PYRAMID_TILE << level) + 1));
        assert_eq!(levels.last(), Some(&UVec2::ONE));
    }
}
