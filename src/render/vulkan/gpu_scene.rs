//! A [`StaticScene`] on the GPU: one vertex buffer, one index buffer, the textures, and the static instances.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::buffer::Buffer;
use super::commands::CommandEncoder;
use super::descriptors::{DescriptorSet, Layouts, SetIndex};
use super::textures::Textures;
use super::upload;
use crate::assets::{Model, Texture, Vertex};
use crate::render::Options;
use crate::scene::{MeshInstance, StaticScene};

pub struct GpuMesh {
    pub name: String,
    pub two_sided: bool,
    submeshes: Vec<GpuSubmesh>,
}

struct GpuSubmesh {
    indices: Range<u32>,
    first_vertex: i32,
    texture: vk::DescriptorSet,
}

pub struct GpuProp {
    pub lods: Vec<GpuMesh>,
    pub impostor: Option<vk::DescriptorSet>,
}

pub struct GpuScene {
    pub scene: Arc<StaticScene>,
    pub models: Vec<GpuMesh>,
    pub props: Vec<GpuProp>,
    /// For each chunk: model indices, each with its range of the static instance buffer.
    pub chunks: Vec<Vec<(usize, Range<u32>)>>,
    pub instances: DescriptorSet,
    pub layout: vk::PipelineLayout,
    vertices: Buffer,
    indices: Buffer,
    _instances: Buffer,
    _textures: Textures,
}

impl GpuScene {
    pub fn new(scene: &Arc<StaticScene>, layouts: &Layouts, options: &Options) -> Result<Self> {
        let device = &layouts.pipeline.device;
        let mut packer = MeshPacker {
            vertices: Vec::new(),
            indices: Vec::new(),
            textures: Textures::new(layouts, options)?,
            layouts,
        };
        let models = scene.models.iter().map(|model| packer.mesh(model)).collect::<Result<_>>()?;
        let props = scene.props.iter().map(|prop| {
            let lods = prop.lods.iter().map(|lod| packer.mesh(&lod.model)).collect::<Result<_>>()?;
            let impostor = prop
                .impostor
                .as_ref()
                .map(|impostor| packer.textures.descriptor_set(layouts, &impostor.atlas))
                .transpose()?;
            Ok(GpuProp { lods, impostor })
        });
        let props = props.collect::<Result<_>>()?;

        let mut static_instances: Vec<MeshInstance> = Vec::new();
        let mut add_group = |(model, instances): &(usize, Vec<MeshInstance>)| {
            (*model, append(&mut static_instances, instances))
        };
        let chunks =
            scene.chunks.iter().map(|chunk| chunk.groups.iter().map(&mut add_group).collect()).collect();
        let buffer = upload::buffer(
            device,
            "static instances",
            &static_instances,
            vk::BufferUsageFlags::STORAGE_BUFFER,
        )?;
        let instances = layouts.allocate(SetIndex::Instances, "static instances")?;
        instances.write_buffer(buffer.raw());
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
            scene: scene.clone(),
            models,
            props,
            chunks,
            instances,
        })
    }

    /// Binds the geometry, the frame's descriptor set, and the set of instances to draw from.
    pub fn bind(&self, commands: &CommandEncoder, frame: &DescriptorSet, instances: &DescriptorSet) {
        commands.bind_vertex_buffer(self.vertices.raw());
        commands.bind_index_buffer(self.indices.raw());
        commands.bind_descriptor_sets(self.layout, SetIndex::Frame, &[frame.raw, instances.raw]);
    }

    pub fn draw(&self, commands: &mut CommandEncoder, mesh: &GpuMesh, instances: &Range<u32>) {
        for submesh in &mesh.submeshes {
            commands.bind_descriptor_sets(self.layout, SetIndex::Texture, &[submesh.texture]);
            commands.draw_indexed(&submesh.indices, submesh.first_vertex, instances);
        }
    }
}

fn append<T: Copy>(list: &mut Vec<T>, items: &[T]) -> Range<u32> {
    list.extend_from_slice(items);
    (list.len() - items.len()) as u32..list.len() as u32
}

struct MeshPacker<'a> {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    textures: Textures,
    layouts: &'a Layouts,
}

impl MeshPacker<'_> {
    fn mesh(&mut self, model: &Model) -> Result<GpuMesh> {
        let white = Texture::white();
        let submeshes = model.submeshes.iter().map(|submesh| {
            Ok(GpuSubmesh {
                indices: append(&mut self.indices, &submesh.indices),
                first_vertex: append(&mut self.vertices, &submesh.vertices).start as i32,
                texture: self
                    .textures
                    .descriptor_set(self.layouts, submesh.texture.as_deref().unwrap_or(&white))?,
            })
        });
        Ok(GpuMesh {
            name: model.name.clone(),
            two_sided: model.two_sided,
            submeshes: submeshes.collect::<Result<_>>()?,
        })
    }
}
