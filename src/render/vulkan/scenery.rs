//! A [`StaticScene`] on the GPU: one vertex buffer, one index buffer, the textures, and what stands where.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::buffer::Buffer;
use super::commands::Commands;
use super::descriptors::{Layouts, Set, SetKind};
use super::textures::Textures;
use super::upload;
use crate::assets::{Model, Texture, Vertex};
use crate::render::Options;
use crate::scene::{Instance, StaticScene};

pub struct Mesh {
    pub name: String,
    pub two_sided: bool,
    submeshes: Vec<MeshPart>,
}

struct MeshPart {
    indices: Range<u32>,
    first_vertex: i32,
    texture: vk::DescriptorSet,
}

pub struct PropMeshes {
    pub lods: Vec<Mesh>,
    pub impostor: Option<vk::DescriptorSet>,
}

pub struct Scenery {
    pub scene: Arc<StaticScene>,
    pub models: Vec<Mesh>,
    pub props: Vec<PropMeshes>,
    /// For each chunk: models, with the range of the static instances that are their copies.
    pub chunks: Vec<Vec<(usize, Range<u32>)>>,
    pub instances: Set,
    pub layout: vk::PipelineLayout,
    vertices: Buffer,
    indices: Buffer,
    _instances: Buffer,
    _textures: Textures,
}

impl Scenery {
    pub fn new(scene: Arc<StaticScene>, layouts: &Layouts, options: &Options) -> Result<Self> {
        let device = &layouts.pipeline.device;
        let mut packer = Packer {
            vertices: Vec::new(),
            indices: Vec::new(),
            textures: Textures::new(layouts, options)?,
            layouts,
        };
        let models = scene.models.iter().map(|model| packer.mesh(model)).collect::<Result<_>>()?;
        let props = scene.props.iter().map(|prop| {
            let lods = prop.lods.iter().map(|detail| packer.mesh(&detail.model)).collect::<Result<_>>()?;
            let impostor = prop
                .impostor
                .as_ref()
                .map(|impostor| packer.textures.set(layouts, &impostor.atlas))
                .transpose()?;
            Ok(PropMeshes { lods, impostor })
        });
        let props = props.collect::<Result<_>>()?;

        let mut placed: Vec<Instance> = Vec::new();
        let mut place = |(model, copies): &(usize, Vec<Instance>)| (*model, append(&mut placed, copies));
        let chunks = scene.chunks.iter().map(|chunk| chunk.groups.iter().map(&mut place).collect()).collect();
        let buffer =
            upload::buffer(device, "static instances", &placed, vk::BufferUsageFlags::STORAGE_BUFFER)?;
        let instances = layouts.allocate(SetKind::Instances, "static instances")?;
        instances.point_at_buffer(buffer.raw());
        Ok(Self {
            vertices: upload::buffer(
                device,
                "vertices",
                &packer.vertices,
                vk::BufferUsageFlags::VERTEX_BUFFER,
            )?,
            indices: upload::buffer(device, "indices", &packer.indices, vk::BufferUsageFlags::INDEX_BUFFER)?,
            layout: layouts.pipeline.raw,
            _instances: buffer,
            _textures: packer.textures,
            scene,
            models,
            props,
            chunks,
            instances,
        })
    }

    /// Binds the geometry, a slot's uniforms, and the instances to draw from.
    pub fn bind(&self, commands: &Commands, frame: &Set, instances: &Set) {
        commands.bind_vertices(self.vertices.raw());
        commands.bind_indices(self.indices.raw());
        commands.bind_sets(self.layout, SetKind::Frame as u32, &[frame.raw, instances.raw]);
    }

    pub fn draw(&self, commands: &mut Commands, mesh: &Mesh, instances: &Range<u32>) {
        for part in &mesh.submeshes {
            commands.bind_sets(self.layout, SetKind::Texture as u32, &[part.texture]);
            commands.draw_indexed(&part.indices, part.first_vertex, instances);
        }
    }
}

fn append<T: Copy>(list: &mut Vec<T>, items: &[T]) -> Range<u32> {
    list.extend_from_slice(items);
    (list.len() - items.len()) as u32..list.len() as u32
}

struct Packer<'a> {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    textures: Textures,
    layouts: &'a Layouts,
}

impl Packer<'_> {
    fn mesh(&mut self, model: &Model) -> Result<Mesh> {
        let white = Texture::white();
        let parts = model.submeshes.iter().map(|part| {
            Ok(MeshPart {
                indices: append(&mut self.indices, &part.indices),
                first_vertex: append(&mut self.vertices, &part.vertices).start as i32,
                texture: self.textures.set(self.layouts, part.texture.as_deref().unwrap_or(&white))?,
            })
        });
        Ok(Mesh {
            name: model.name.clone(),
            two_sided: model.two_sided,
            submeshes: parts.collect::<Result<_>>()?,
        })
    }
}
