//! A [`StaticScene`] on the GPU: its geometry, materials and static instances, and its poses for each frame
//! in flight.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use ash::vk;
use glam::{Mat4, Vec4};
use vk::BufferUsageFlags as Usage;

use super::buffer::Buffer;
use super::cached::{Cached, DeletionQueue, Version};
use super::commands::CommandEncoder;
use super::descriptors::{DescriptorSet, Layouts, SetIndex};
use super::frame_resources::{FRAMES_IN_FLIGHT, FrameResources};
use super::material_sets::{Images, MaterialData, MaterialSets};
use super::owned::Owned;
use super::upload::Uploader;
use crate::render::cascades::CASCADES;
use crate::render::islands::Island;
use crate::render::materials::PipelineKey;
use crate::render::packing::{PackedMesh, PackedSubmesh, SceneLayout, pack};
use crate::render::uniforms::{PushConstants, SubmeshConstants};
use crate::scene::{Playback, StaticScene};

/// Descriptor set 3, with the buffers that the CPU writes. Their size is fixed, so the static command buffers
/// that bind them stay valid.
pub struct Deformation {
    set: DescriptorSet,
    poses: Buffer,
    pub shadow_views: Buffer,
}

pub struct GpuScene {
    pub scene: Arc<StaticScene>,
    pub packed: SceneLayout,
    pub layout: vk::PipelineLayout,
    /// Every instance of the scenery, before culling.
    pub instances: DescriptorSet,
    pub instance_buffer: Arc<Buffer>,
    /// One for each frame in flight.
    deformations: Vec<Deformation>,
    material_sets: Cached<bool, MaterialSets>,
    pub materials: MaterialData,
    vertices: Arc<Buffer>,
    indices: Arc<Buffer>,
    words: Arc<Buffer>,
}

impl GpuScene {
    pub fn new(
        scene: &Arc<StaticScene>,
        layouts: &Layouts,
        uploader: &mut Uploader,
        resident: &Images,
    ) -> Result<Self> {
        let (data, packed) = pack(scene);
        let limit = layouts.device().adapter.limits.max_storage_buffer_range as usize;
        ensure!(
            size_of_val(&data.words[..]).max(packed.pose_rows * size_of::<Vec4>()) <= limit,
            "the level's animation data is past this device's limit of {} MiB; use fewer shape keys or vertices",
            limit >> 20
        );
        let instance_buffer = uploader.buffer("static instances", &data.instances, Usage::STORAGE_BUFFER)?;
        let mut gpu_scene = Self {
            scene: scene.clone(),
            packed,
            layout: layouts.pipeline.raw,
            instances: layouts.buffer_set(SetIndex::Instances, "static instances", &[&instance_buffer])?,
            instance_buffer,
            deformations: Vec::new(),
            material_sets: Cached::default(),
            materials: MaterialData::new(
                uploader,
                data.materials,
                scene.lighting.sky_picture.as_ref(),
                resident,
            )?,
            vertices: uploader.buffer("vertices", &data.vertices, Usage::VERTEX_BUFFER)?,
            indices: uploader.buffer("indices", &data.indices, Usage::INDEX_BUFFER)?,
            words: uploader.buffer("vertex streams", &data.words, Usage::STORAGE_BUFFER)?,
        };
        for index in 0..FRAMES_IN_FLIGHT {
            let deformation = gpu_scene.new_deformation(layouts, &format!("frame {index}"), CASCADES)?;
            gpu_scene.deformations.push(deformation);
        }
        Ok(gpu_scene)
    }

    /// With room for this many shadow views.
    pub fn new_deformation(&self, layouts: &Layouts, name: &str, views: usize) -> Result<Deformation> {
        let buffer = |what, size| {
            Buffer::mapped(layouts.device(), &format!("{name}: {what}"), size, Usage::STORAGE_BUFFER)
        };
        let poses = buffer("poses", self.packed.pose_rows * size_of::<Vec4>())?;
        let shadow_views = buffer("shadow views", views * size_of::<Mat4>())?;
        let set = layouts.buffer_set(SetIndex::Deformation, name, &[&self.words, &poses, &shadow_views])?;
        Ok(Deformation { set, poses, shadow_views })
    }

    pub fn refresh_samplers(
        &mut self,
        layouts: &Layouts,
        anisotropy: bool,
        retired: &mut DeletionQueue,
    ) -> Result<Version> {
        self.material_sets
            .refresh(anisotropy, retired, || MaterialSets::new(layouts, &self.materials, anisotropy))
    }

    /// Every pipeline that its submeshes need.
    pub fn pipeline_keys(&self) -> BTreeSet<PipelineKey> {
        let meshes = self.packed.scenery.iter().chain(&self.packed.props).flat_map(|prop| &prop.lods);
        meshes.flat_map(|mesh| &mesh.submeshes).flat_map(|it| it.keys.all()).collect()
    }

    /// Samples each playback. The frame that last used `resources` must have finished.
    pub fn write_deformation(
        &mut self,
        resources: &FrameResources,
        seconds: f64,
        views: &[Mat4],
    ) -> Result<()> {
        let Deformation { poses, shadow_views, .. } = &mut self.deformations[resources.index];
        let mut rows = poses.items::<Vec4>(self.packed.pose_rows);
        for Playback { rig, clip, phase } in &self.scene.playbacks {
            let pose = rig.pose(*clip, seconds + f64::from(*phase));
            rows.split_off_mut(..pose.len()).expect("the buffer has room for each").copy_from_slice(&pose);
        }
        poses.count_upload::<Vec4>(self.packed.pose_rows);
        shadow_views.write(views)
    }

    /// Binds the geometry, the frame's descriptor sets, and the set of instances to draw from.
    pub fn bind(&self, commands: &CommandEncoder, resources: &FrameResources, instances: &DescriptorSet) {
        commands.bind_descriptor_sets(self.layout, SetIndex::Frame, &[resources.frame_set.raw]);
        self.bind_geometry(commands, instances, &self.deformations[resources.index]);
    }

    /// That is all that a shadow pass needs.
    pub fn bind_geometry(
        &self,
        commands: &CommandEncoder,
        instances: &DescriptorSet,
        deformation: &Deformation,
    ) {
        commands.bind_vertex_buffer(self.vertices.raw());
        commands.bind_index_buffer(self.indices.raw());
        commands.bind_descriptor_sets(self.layout, SetIndex::Instances, &[instances.raw]);
        commands.bind_descriptor_sets(self.layout, SetIndex::Deformation, &[deformation.set.raw]);
    }

    pub fn bind_material(&self, commands: &CommandEncoder, material: usize, constants: PushConstants) {
        commands.bind_descriptor_sets(
            self.layout,
            SetIndex::Material,
            &[self.material_sets.sets[material].raw],
        );
        commands.push_constants(self.layout, constants);
    }

    /// Draws each submesh that `pipeline_for` gives a pipeline.
    pub fn draw_mesh<'a>(
        &self,
        commands: &mut CommandEncoder,
        mesh: &PackedMesh,
        instances: &Range<u32>,
        constants: PushConstants,
        pipeline_for: impl Fn(&PackedSubmesh) -> Option<&'a Owned<vk::Pipeline>>,
    ) {
        for submesh in &mesh.submeshes {
            if let Some(pipeline) = pipeline_for(submesh) {
                commands.bind_pipeline(pipeline);
                self.draw(commands, (submesh, None), instances, constants);
            }
        }
    }

    /// Draws a submesh, or one island of it, with the pipeline that is bound.
    pub fn draw(
        &self,
        commands: &mut CommandEncoder,
        (submesh, island): (&PackedSubmesh, Option<&Island>),
        instances: &Range<u32>,
        constants: PushConstants,
    ) {
        let SubmeshConstants { first_vertex, copies, .. } = submesh.constants;
        // The short shaders index the instances directly, which works because they never have copies.
        let (first_instance, range) = match (island, copies) {
            (_, 1) => (0, instances.clone()),
            (Some(island), _) => (instances.start, island.copy..island.copy + 1),
            (None, _) => (instances.start, 0..copies.saturating_mul(instances.len() as u32)),
        };
        let first = submesh.indices.start;
        let indices =
            island.map_or(submesh.indices.clone(), |it| first + it.indices.start..first + it.indices.end);
        let constants =
            PushConstants { submesh: SubmeshConstants { first_instance, ..submesh.constants }, ..constants };
        self.bind_material(commands, submesh.material, constants);
        commands.draw_indexed(&indices, first_vertex as i32, &range);
    }
}
