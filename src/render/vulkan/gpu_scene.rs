//! A [`StaticScene`] on the GPU: its geometry, materials and static instances, and its poses for each frame
//! in flight.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use ash::vk;
use glam::Vec4;
use vk::BufferUsageFlags as Usage;

use super::buffer::Buffer;
use super::commands::CommandEncoder;
use super::descriptors::{DescriptorSet, Layouts, SetIndex};
use super::frame_resources::{FRAMES_IN_FLIGHT, FrameResources};
use super::material_sets::MaterialSets;
use super::owned::Owned;
use super::upload;
use crate::render::Options;
use crate::render::islands::Island;
use crate::render::materials::PipelineKey;
use crate::render::packing::{PackedMesh, PackedSubmesh, SceneLayout, pack};
use crate::render::uniforms::{PushConstants, SubmeshConstants};
use crate::scene::{Playback, StaticScene};

pub struct GpuScene {
    pub scene: Arc<StaticScene>,
    pub packed: SceneLayout,
    /// Every pipeline that its submeshes need.
    pub pipeline_keys: BTreeSet<PipelineKey>,
    pub instances: DescriptorSet,
    pub layout: vk::PipelineLayout,
    materials: MaterialSets,
    /// Their size is fixed, so the static command buffers that bind them stay valid.
    poses: Vec<(DescriptorSet, Buffer)>,
    vertices: Buffer,
    indices: Buffer,
    _storage: [Buffer; 2],
}

impl GpuScene {
    pub fn new(scene: &Arc<StaticScene>, layouts: &Layouts, options: &Options) -> Result<Self> {
        let device = &layouts.pipeline.device;
        let (data, packed) = pack(scene);
        let pose_bytes = packed.pose_rows * size_of::<Vec4>();
        let limit = device.adapter.limits.max_storage_buffer_range as usize;
        ensure!(
            size_of_val(&data.words[..]).max(pose_bytes) <= limit,
            "the level's animation data is past this device's limit of {} MiB; use fewer shape keys or vertices",
            limit >> 20
        );
        let words = upload::buffer(device, "vertex streams", &data.words, Usage::STORAGE_BUFFER)?;
        let poses = (0..FRAMES_IN_FLIGHT).map(|index| {
            let name = format!("frame {index}: poses");
            let set = layouts.allocate(SetIndex::Deformation, &name)?;
            let buffer = Buffer::mapped(device, &name, pose_bytes, Usage::STORAGE_BUFFER)?;
            set.write_buffer(0, words.raw());
            set.write_buffer(1, buffer.raw());
            Ok((set, buffer))
        });
        let poses = poses.collect::<Result<_>>()?;
        let instance_buffer =
            upload::buffer(device, "static instances", &data.instances, Usage::STORAGE_BUFFER)?;
        let instances = layouts.allocate(SetIndex::Instances, "static instances")?;
        instances.write_buffer(0, instance_buffer.raw());
        let meshes = packed.models.iter().chain(packed.props.iter().flat_map(|prop| &prop.lods));
        Ok(Self {
            scene: scene.clone(),
            pipeline_keys: meshes.flat_map(|mesh| &mesh.submeshes).flat_map(|it| it.keys.all()).collect(),
            packed,
            instances,
            layout: layouts.pipeline.raw,
            materials: MaterialSets::new(layouts, &data.materials, options)?,
            poses,
            vertices: upload::buffer(device, "vertices", &data.vertices, Usage::VERTEX_BUFFER)?,
            indices: upload::buffer(device, "indices", &data.indices, Usage::INDEX_BUFFER)?,
            _storage: [words, instance_buffer],
        })
    }

    /// Samples each playback. The frame that last used `resources` must have finished.
    pub fn write_poses(&mut self, resources: &FrameResources, seconds: f64) {
        let mut rows = self.poses[resources.index].1.items::<Vec4>(self.packed.pose_rows);
        for Playback { rig, clip, phase } in &self.scene.playbacks {
            let pose = rig.pose(*clip, seconds + f64::from(*phase));
            rows.split_off_mut(..pose.len()).expect("the buffer has room for each").copy_from_slice(&pose);
        }
    }

    /// Binds the geometry, the frame's descriptor sets, and the set of instances to draw from.
    pub fn bind(&self, commands: &CommandEncoder, resources: &FrameResources, instances: &DescriptorSet) {
        commands.bind_vertex_buffer(self.vertices.raw());
        commands.bind_index_buffer(self.indices.raw());
        commands.bind_descriptor_sets(
            self.layout,
            SetIndex::Frame,
            &[resources.frame_set.raw, instances.raw],
        );
        commands.bind_descriptor_sets(
            self.layout,
            SetIndex::Deformation,
            &[self.poses[resources.index].0.raw],
        );
    }

    pub fn bind_material(&self, commands: &CommandEncoder, material: usize) {
        commands.bind_descriptor_sets(self.layout, SetIndex::Material, &[self.materials.sets[material].raw]);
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
            (Some(island), _) => (instances.start, island.copy..island.copy + 1),
            (None, 1) => (0, instances.clone()),
            (None, _) => (instances.start, 0..copies.saturating_mul(instances.len() as u32)),
        };
        let first = submesh.indices.start;
        let indices =
            island.map_or(submesh.indices.clone(), |it| first + it.indices.start..first + it.indices.end);
        self.bind_material(commands, submesh.material);
        let submesh = SubmeshConstants { first_instance, ..submesh.constants };
        commands.push_constants(self.layout, PushConstants { submesh, ..constants });
        commands.draw_indexed(&indices, first_vertex as i32, &range);
    }
}
