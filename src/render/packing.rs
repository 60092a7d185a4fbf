//! Lays a [`StaticScene`] out for the GPU: the contents of its buffers, and where each submesh is in them.

use std::ops::Range;

use bytemuck::Pod;
use indexmap::IndexMap;

use super::islands::{self, Island};
use super::materials::PipelineKeys;
use super::uniforms::{PushConstants, SubmeshConstants};
use crate::assets::{Material, Model, Placement, Prop, Submesh, Vertex, matrix_rows};
use crate::scene::{MeshInstance, StaticScene};

/// The shaders' `NO_STREAM`.
const NO_STREAM: u32 = u32::MAX;

/// What is uploaded, and then dropped.
#[derive(Default)]
pub struct SceneData {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// `shaders/submesh.glsl` says what these hold.
    pub words: Vec<u32>,
    pub instances: Vec<MeshInstance>,
    pub materials: Vec<Material>,
    material_indices: IndexMap<String, usize>,
    /// By the address of the model, so that props that share one upload it once.
    meshes: IndexMap<usize, PackedMesh>,
}

/// What is kept, to record draws from.
pub struct SceneLayout {
    pub scenery: Vec<PackedProp>,
    /// Each one's range of the static instances.
    pub instances: Vec<Range<u32>>,
    pub props: Vec<PackedProp>,
    /// The length of all the playbacks' poses together.
    pub pose_rows: usize,
}

#[derive(Clone)]
pub struct PackedMesh {
    pub name: String,
    pub submeshes: Vec<PackedSubmesh>,
}

#[derive(Clone)]
pub struct PackedSubmesh {
    pub indices: Range<u32>,
    pub material: usize,
    pub keys: PipelineKeys,
    pub constants: SubmeshConstants,
    pub is_animated: bool,
    /// Only a blended submesh has any.
    pub islands: Vec<Island>,
}

pub struct PackedProp {
    pub lods: Vec<PackedMesh>,
    pub impostor: Option<PackedImpostor>,
}

pub struct PackedImpostor {
    /// It holds the atlas.
    pub material: usize,
    pub has_hues: bool,
    pub constants: PushConstants,
    /// For a square that covers as much as the model does.
    pub splat: PushConstants,
}

pub fn pack(scene: &StaticScene) -> (SceneData, SceneLayout) {
    let (mut data, mut pose_rows) = (SceneData::default(), 0);
    for playback in &scene.playbacks {
        data.words.push(pose_rows as u32);
        pose_rows += playback.rig.rest_pose().len();
    }
    let scenery = scene.scenery.iter().map(|scenery| data.add_prop(&scenery.prop)).collect();
    let instances = scene.scenery.iter().map(|it| append(&mut data.instances, &it.instances)).collect();
    let props = scene.props.iter().map(|prop| data.add_prop(prop)).collect();
    (data, SceneLayout { scenery, instances, props, pose_rows })
}

fn append<T: Copy>(list: &mut Vec<T>, items: &[T]) -> Range<u32> {
    list.extend_from_slice(items);
    (list.len() - items.len()) as u32..list.len() as u32
}

impl SceneData {
    fn add_material(&mut self, material: Material) -> usize {
        *self.material_indices.entry(material.key()).or_insert_with(|| {
            self.materials.push(material);
            self.materials.len() - 1
        })
    }

    fn add_words<T: Pod>(&mut self, items: &[T]) -> u32 {
        if items.is_empty() { NO_STREAM } else { append(&mut self.words, bytemuck::cast_slice(items)).start }
    }

    fn add_prop(&mut self, prop: &Prop) -> PackedProp {
        let Prop { centre, radius, .. } = *prop;
        PackedProp {
            lods: prop.lods.iter().map(|lod| self.add_mesh(&lod.model)).collect(),
            impostor: prop.impostor.as_ref().map(|impostor| PackedImpostor {
                material: self.add_material(impostor.material.clone()),
                has_hues: impostor.material.emissive_map.is_some(),
                constants: PushConstants { centre, radius, colour: impostor.colour, ..Default::default() },
                splat: PushConstants {
                    centre,
                    radius: radius * impostor.coverage.sqrt(),
                    colour: impostor.mean_colour,
                    ..Default::default()
                },
            }),
        }
    }

    fn add_mesh(&mut self, model: &Model) -> PackedMesh {
        let address = std::ptr::from_ref(model).addr();
        if !self.meshes.contains_key(&address) {
            let submeshes = model.submeshes.iter().map(|submesh| self.add_submesh(submesh, model)).collect();
            self.meshes.insert(address, PackedMesh { name: model.name.clone(), submeshes });
        }
        self.meshes[&address].clone()
    }

    fn add_submesh(&mut self, submesh: &Submesh, model: &Model) -> PackedSubmesh {
        let material = Material { alpha_mode: submesh.alpha_mode(), ..submesh.material.clone() };
        let keys = PipelineKeys::new(submesh, &material);
        let (indices, islands) = if keys.blended.is_empty() {
            (append(&mut self.indices, &submesh.indices), Vec::new())
        } else {
            let (indices, islands) = islands::split(submesh, model.rest_pose());
            (append(&mut self.indices, &indices), islands)
        };
        let (first_matrix, matrix_stride, weights) = match &submesh.placement {
            Placement::Baked => (0, 0, 0),
            Placement::Copies(all) => {
                (self.add_words(&all.iter().copied().map(matrix_rows).collect::<Vec<_>>()), 12, 0)
            }
            Placement::Animated(range) => (range.first as u32, range.stride as u32, range.weights as u32),
        };
        let streams = &submesh.streams;
        let constants = SubmeshConstants {
            first_vertex: append(&mut self.vertices, &submesh.vertices).start,
            first_instance: 0,
            copies: submesh.copies() as u32,
            first_matrix,
            matrix_stride,
            weights,
            extras: self.add_words(&streams.extras.items),
            influences: self.add_words(&streams.influences.items),
            influence_count: streams.influences.per_vertex as u32,
            morphs: self.add_words(&streams.morphs.items),
            morph_count: streams.morphs.per_vertex as u32,
        };
        let is_animated = submesh.is_animated();
        PackedSubmesh {
            indices,
            material: self.add_material(material),
            keys,
            constants,
            is_animated,
            islands,
        }
    }
}
