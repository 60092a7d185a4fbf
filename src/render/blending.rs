//! Sorts a frame's blended surfaces from back to front.

use std::ops::Range;

use super::batches::{Batcher, MAX_SORTED, Technique};
use super::islands::Island;
use super::packing::{PackedMesh, PackedSubmesh, SceneLayout};
use super::uniforms::ViewParams;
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

pub fn sorted<'a>(
    scene: &'a StaticScene,
    layout: &'a SceneLayout,
    batcher: &'a Batcher,
    view: &ViewParams,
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
    for (chunk, ranges) in
        scene.chunks.iter().zip(&layout.chunks).filter(|(it, _)| view.frustum.sees_box(it.bounds))
    {
        for ((model, instances), (_, range)) in chunk.groups.iter().zip(ranges) {
            add(&layout.models[*model], true, range, instances, chunk.bounds.distance_to(eye));
        }
    }
    for batch in &batcher.batches {
        if let Technique::PerPixel { lod } | Technique::PerVertex { lod } = batch.technique {
            let instances = batcher.nearest(batch);
            let distance = instances.first().map_or(f32::MAX, |instance| instance.position.distance(eye));
            add(&layout.props[batch.prop].lods[lod], false, &batch.instances, instances, distance);
        }
    }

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
