//! Sorts a frame's blended surfaces from back to front.

use std::borrow::Cow;
use std::ops::Range;

use glam::Vec3;

use super::batches::{Batch, Batcher, Batches, Technique};
use super::islands::Island;
use super::packing::{PackedMesh, PackedSubmesh, SceneLayout};
use super::uniforms::ViewParams;
use crate::geom::Aabb;
use crate::scene::{MeshInstance, StaticScene};

/// The nearest blended islands get a draw each, up to this many. The rest are drawn instanced, in no order.
const MAX_SORTED: usize = 8192;

/// The buffers that hold instances.
#[derive(Clone, Copy, PartialEq)]
pub enum InstanceBuffer {
    Scenery,
    Props,
    Crowd,
}

pub struct BlendedDraw<'a> {
    pub submesh: &'a PackedSubmesh,
    pub buffer: InstanceBuffer,
    pub instances: Range<u32>,
    /// `None` for the whole submesh.
    pub island: Option<&'a Island>,
    distance: f32,
}

/// Scenery with blended surfaces is culled on the CPU, this many instances at a time.
const GROUP_SIZE: usize = 64;

/// Neighbouring instances of one such model.
pub struct BlendedGroup {
    scenery: usize,
    instances: Range<usize>,
    bounds: Aabb,
    max_scale: f32,
}

pub fn groups(scene: &StaticScene, layout: &SceneLayout) -> Vec<BlendedGroup> {
    let is_blended =
        |&index: &usize| layout.scenery[index].lods[0].submeshes.iter().any(|it| !it.islands.is_empty());
    let groups = (0..scene.scenery.len()).filter(is_blended).flat_map(|index| {
        let scenery = &scene.scenery[index];
        scenery.instances.chunks(GROUP_SIZE).zip((0..).step_by(GROUP_SIZE)).map(move |(instances, first)| {
            let boxes = instances.iter().map(|instance| instance.pose().box_to_world(scenery.bounds));
            BlendedGroup {
                scenery: index,
                instances: first..first + instances.len(),
                bounds: boxes.fold(Aabb::EMPTY, Aabb::union),
                max_scale: instances.iter().map(|instance| instance.scale).fold(0.0, f32::max),
            }
        })
    });
    groups.collect()
}

/// Only the GPU knows where the members of the crowd are, so their surfaces are not sorted.
pub fn sorted<'a>(
    (scene, layout, scenery_groups): (&'a StaticScene, &'a SceneLayout, &[BlendedGroup]),
    (batcher, lists): (&Batcher, &[Vec<MeshInstance>]),
    crowd: &Batches,
    view: &ViewParams,
    lod_error: f32,
) -> Vec<BlendedDraw<'a>> {
    let (eye, mut groups) = (view.camera.eye, Vec::new());
    let mut add =
        |mesh: &'a PackedMesh, buffer, range: &Range<u32>, instances: Cow<'a, [MeshInstance]>, distance| {
            for submesh in mesh.submeshes.iter().filter(|submesh| !submesh.islands.is_empty()) {
                let whole = BlendedDraw { submesh, buffer, instances: range.clone(), island: None, distance };
                groups.push((whole, instances.clone()));
            }
        };
    for group in scenery_groups.iter().filter(|group| view.frustum.sees_box(group.bounds)) {
        let (scenery, distance) = (&scene.scenery[group.scenery], group.bounds.distance_to(eye));
        let lod = scenery.prop.lod_within(lod_error * distance / (view.focal_length * group.max_scale));
        let first = layout.instances[group.scenery].start + group.instances.start as u32;
        let (range, instances) = (first..first + group.instances.len() as u32, group.instances.clone());
        let mesh = &layout.scenery[group.scenery].lods[lod];
        add(mesh, InstanceBuffer::Scenery, &range, scenery.instances[instances].into(), distance);
    }
    let blended_mesh = |batch: &Batch| match batch.technique {
        Technique::PerPixel { lod } | Technique::PerVertex { lod } => {
            Some(&layout.props[batch.prop].lods[lod])
                .filter(|mesh| mesh.submeshes.iter().any(|submesh| !submesh.islands.is_empty()))
        }
        _ => None,
    };
    for (batch, mesh) in batcher.batches.0.iter().filter_map(|batch| Some((batch, blended_mesh(batch)?))) {
        let nearest = batcher.indices_of(batch).iter().take(MAX_SORTED);
        let instances: Vec<_> = nearest.map(|&i| lists[batch.prop][i as usize]).collect();
        let distance = instances[0].position.distance(eye);
        add(mesh, InstanceBuffer::Props, &batch.instances, instances.into(), distance);
    }
    for (batch, mesh) in crowd.0.iter().filter_map(|batch| Some((batch, blended_mesh(batch)?))) {
        add(mesh, InstanceBuffer::Crowd, &batch.instances, Cow::default(), f32::MAX);
    }
    sort_islands(groups, eye)
}

/// Splits the nearest draws into their islands, for as long as there is room.
fn sort_islands<'a>(
    mut groups: Vec<(BlendedDraw<'a>, Cow<[MeshInstance]>)>,
    eye: Vec3,
) -> Vec<BlendedDraw<'a>> {
    groups.sort_by(|(a, _), (b, _)| a.distance.total_cmp(&b.distance));
    let (mut draws, mut room) = (Vec::new(), MAX_SORTED);
    for (whole, instances) in groups {
        let islands = &whole.submesh.islands;
        let count = instances.len().min(room / islands.len());
        room -= count * islands.len();
        for (instance, index) in instances[..count].iter().zip(whole.instances.clone()) {
            let pose = instance.pose();
            draws.extend(islands.iter().map(|island| BlendedDraw {
                instances: index..index + 1,
                island: Some(island),
                distance: pose.to_world(island.centre).distance(eye),
                ..whole
            }));
        }
        let rest = whole.instances.start + count as u32..whole.instances.end;
        draws.extend((!rest.is_empty()).then_some(BlendedDraw {
            instances: rest,
            distance: f32::MAX,
            ..whole
        }));
    }
    draws.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    draws.reverse();
    draws
}
