//! Sorts a frame's blended surfaces from back to front.

use std::ops::Range;

use glam::Vec3;

use super::batches::{Batcher, MAX_SORTED, Technique};
use super::islands::Island;
use super::packing::{PackedMesh, PackedSubmesh, SceneLayout};
use super::uniforms::ViewParams;
use crate::geom::Aabb;
use crate::scene::{MeshInstance, StaticScene};

pub struct BlendedDraw<'a> {
    pub submesh: &'a PackedSubmesh,
    /// Whether `instances` are the level's, and not the frame's.
    pub is_static: bool,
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

pub fn sorted<'a>(
    (scene, layout, scenery_groups): (&'a StaticScene, &'a SceneLayout, &[BlendedGroup]),
    batcher: &'a Batcher,
    view: &ViewParams,
    lod_error: f32,
) -> Vec<BlendedDraw<'a>> {
    let (eye, mut groups) = (view.camera.eye, Vec::new());
    let mut add =
        |mesh: &'a PackedMesh, is_static, range: &Range<u32>, instances: &'a [MeshInstance], distance| {
            for submesh in mesh.submeshes.iter().filter(|submesh| !submesh.islands.is_empty()) {
                groups.push((
                    BlendedDraw { submesh, is_static, instances: range.clone(), island: None, distance },
                    instances,
                ));
            }
        };
    for group in scenery_groups.iter().filter(|group| view.frustum.sees_box(group.bounds)) {
        let (scenery, distance) = (&scene.scenery[group.scenery], group.bounds.distance_to(eye));
        let lod = scenery.prop.lod_within(lod_error * distance / (view.focal_length * group.max_scale));
        let first = layout.instances[group.scenery].start + group.instances.start as u32;
        let (range, instances) = (first..first + group.instances.len() as u32, group.instances.clone());
        add(&layout.scenery[group.scenery].lods[lod], true, &range, &scenery.instances[instances], distance);
    }
    for batch in &batcher.batches {
        if let Technique::PerPixel { lod } | Technique::PerVertex { lod } = batch.technique {
            let instances = batcher.nearest(batch);
            let distance = instances.first().map_or(f32::MAX, |instance| instance.position.distance(eye));
            add(&layout.props[batch.prop].lods[lod], false, &batch.instances, instances, distance);
        }
    }
    sort_islands(groups, eye)
}

/// Splits the nearest draws into their islands, for as long as there is room.
fn sort_islands<'a>(mut groups: Vec<(BlendedDraw<'a>, &[MeshInstance])>, eye: Vec3) -> Vec<BlendedDraw<'a>> {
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
