//! The renderer: owns every resource, and rebuilds each one when something that it depends on changes.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use image::{RgbImage, RgbaImage, buffer::ConvertBuffer};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::descriptors::Layouts;
use super::device::Device;
use super::errors::validation_failures;
use super::frame_recorder::FrameRecorder;
use super::frame_resources::{DeletionQueue, FRAMES_IN_FLIGHT, FrameResources};
use super::gpu_scene::GpuScene;
use super::hud::HudRenderer;
use super::instance::Instance;
use super::output::Output;
use super::pipelines::Pipelines;
use super::render_passes::RenderPasses;
use super::render_targets::RenderTargets;
use super::shadow_maps::ShadowMaps;
use super::static_commands::StaticCommands;
use super::surface::{self, Surface};
use super::swapchain::Swapchain;
use super::upload;
use crate::render::batches::Batcher;
use crate::render::specialised::SpecialisedLighting;
use crate::render::uniforms::{FrameUniforms, ViewParams};
use crate::render::{DeviceOptions, Gpu, Options, Stats};
use crate::scene::{Frame, StaticScene};

/// Fields drop in order, each before what it refers to.
pub struct Renderer {
    cache: Cache,
    /// What has been replaced since the last submit. Frames in flight may still use it.
    retired: DeletionQueue,
    hud: HudRenderer,
    frames: Vec<FrameResources>,
    layouts: Layouts,
    output: Output,
    device: Arc<Device>,
    window_size: [u32; 2],
    /// The index in `frames` of the next frame.
    frame_index: usize,
    batcher: Batcher,
    stats: Stats,
}

/// The resources that are built on first use and removed when they go stale. All depend on the options.
#[derive(Default)]
struct Cache {
    /// These also depend on the scene, the pipelines and the output's size.
    static_commands: [Option<StaticCommands>; FRAMES_IN_FLIGHT],
    gpu_scene: Option<GpuScene>,
    /// These also depend on the output's images.
    render_targets: Option<RenderTargets>,
    /// On the CPU device class, these also depend on the scene's lights.
    pipelines: Option<Pipelines>,
    shadow_maps: Option<ShadowMaps>,
    render_passes: Option<RenderPasses>,
    /// Whether the static shadow map has been drawn for this scene.
    has_static_shadows: bool,
    options: Option<Options>,
}

impl Renderer {
    pub fn for_window(
        window: Arc<impl HasWindowHandle + HasDisplayHandle + 'static>,
        options: &DeviceOptions,
    ) -> Result<Self> {
        let instance = Arc::new(Instance::new(options, &surface::extensions(&*window)?)?);
        let surface = Surface::new(&instance, window)?;
        let device = Device::new(instance, Some(&surface), options)?;
        let swapchain = Swapchain::new(&device, surface)?;
        Self::new(device, Output::Window(Box::new(swapchain)))
    }

    pub fn off_screen(size: [u32; 2], options: &DeviceOptions) -> Result<Self> {
        let device = Device::new(Arc::new(Instance::new(options, &[])?), None, options)?;
        let output = Output::off_screen(&device, size)?;
        Self::new(device, output)
    }

    fn new(device: Arc<Device>, output: Output) -> Result<Self> {
        let layouts = Layouts::new(&device)?;
        let frames = (0..FRAMES_IN_FLIGHT).map(|index| FrameResources::new(&device, &layouts, index));
        Ok(Self {
            cache: Cache::default(),
            retired: DeletionQueue::default(),
            hud: HudRenderer::new(&device)?,
            frames: frames.collect::<Result<_>>()?,
            // Impostors are point sprites, which some devices can draw only one pixel wide.
            batcher: Batcher::new(device.adapter.features.large_points == ash::vk::TRUE),
            layouts,
            output,
            device,
            window_size: [0, 0],
            frame_index: 0,
            stats: Stats::default(),
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.device.adapter.gpu
    }

    pub fn stats(&self) -> Stats {
        self.stats
    }

    pub fn memory_bytes(&self) -> u64 {
        self.device.allocator().generate_report().total_allocated_bytes
    }

    /// In physical pixels. It takes effect at the next frame.
    pub fn resize(&mut self, window_size: [u32; 2]) {
        self.window_size = window_size;
    }

    /// Waits for the next frame's fence and acquires its swapchain image, so that input read after this call
    /// is as fresh as it can be when [`Self::draw`] submits. It is optional, and may be called repeatedly.
    pub fn wait_for_frame(&mut self) -> Result<()> {
        self.wait_for_fence(self.frame_index)?;
        let semaphore = self.frames[self.frame_index].image_available.raw;
        match &mut self.output {
            Output::Window(swapchain) => swapchain.acquire(self.window_size, semaphore),
            Output::OffScreen { .. } => Ok(()),
        }
    }

    fn wait_for_fence(&mut self, frame_index: usize) -> Result<()> {
        let gpu_ms = self.frames[frame_index].wait(self.device.timeout())?;
        self.stats.gpu_ms = gpu_ms.unwrap_or(self.stats.gpu_ms);
        Ok(())
    }

    /// Records and submits a frame. Returns false if there was no image to draw to, as for a hidden window.
    pub fn draw(&mut self, scene: &Arc<StaticScene>, frame: &Frame, options: &Options) -> Result<bool> {
        ensure!(validation_failures() == 0, "Vulkan validation failed");
        self.hud.queue_texture_updates(&frame.hud);
        self.apply_options(options)?;
        if !self.refresh_swapchain(options.vsync)? {
            return Ok(false);
        }
        self.wait_for_frame()?;
        let Some(image_index) = self.output.acquired_image() else { return Ok(false) };
        self.retire_previous_scene(scene);
        self.record(image_index, scene, frame, options)?;
        self.submit(image_index)?;
        Ok(true)
    }

    fn apply_options(&mut self, options: &Options) -> Result<()> {
        if self.cache.options != Some(*options) {
            self.device.wait_idle()?;
            self.cache = Cache { options: Some(*options), ..Cache::default() };
        }
        Ok(())
    }

    /// Returns whether there is anything to draw to.
    fn refresh_swapchain(&mut self, vsync: bool) -> Result<bool> {
        let Output::Window(swapchain) = &mut self.output else { return Ok(true) };
        swapchain.refresh(self.window_size, vsync, || {
            self.cache.static_commands = Default::default();
            self.cache.render_targets = None;
        })
    }

    /// A level is reloaded during play, so its old resources are queued for deletion without a wait.
    fn retire_previous_scene(&mut self, scene: &Arc<StaticScene>) {
        let cache = &mut self.cache;
        if let Some(previous) = cache.gpu_scene.take_if(|loaded| !Arc::ptr_eq(&loaded.scene, scene)) {
            self.retired.push(std::mem::take(&mut cache.static_commands));
            self.retired.push(previous);
            cache.has_static_shadows = false;
            // The lights are specialisation constants, so new lights need new pipelines.
            let lighting = specialised_lighting(&self.device, scene);
            self.retired.push(cache.pipelines.take_if(|pipelines| pipelines.specialised != lighting));
        }
    }

    /// Builds whatever the cache lacks, fills the frame's buffers and records its command buffers.
    fn record(
        &mut self,
        image_index: usize,
        scene: &Arc<StaticScene>,
        frame: &Frame,
        options: &Options,
    ) -> Result<()> {
        let Self { cache, hud, frames, layouts, output, device, batcher, stats, .. } = self;
        let passes = get_or_build(&mut cache.render_passes, || RenderPasses::new(device, output, options))?;
        let shadow_maps = get_or_build(&mut cache.shadow_maps, || ShadowMaps::new(passes, frames, options))?;
        let pipelines = get_or_build(&mut cache.pipelines, || {
            Pipelines::new(layouts, passes, options, specialised_lighting(device, scene))
        })?;
        let targets =
            get_or_build(&mut cache.render_targets, || RenderTargets::new(output, passes, options))?;
        let gpu_scene = get_or_build(&mut cache.gpu_scene, || GpuScene::new(scene, layouts, options))?;
        pipelines.add(&gpu_scene.pipeline_keys, layouts, passes)?;
        let resources = &mut frames[self.frame_index];
        let static_commands = get_or_build(&mut cache.static_commands[self.frame_index], || {
            StaticCommands::record(gpu_scene, passes, pipelines, resources, targets.scene_size)
                .inspect(|recorded| stats.static_recordings += recorded.count())
        })?;

        let start = Instant::now();
        let view = &ViewParams::new(frame.camera, targets.scene_size);
        let (uniforms, lighting_mode) =
            FrameUniforms::new(frame, scene, view, pipelines.specialised.as_ref());
        resources.uniforms.write(&[uniforms])?;
        resources.write_draw_data(batcher, frame, scene, view, options)?;
        gpu_scene.write_poses(resources, frame.seconds);
        stats.cull_ms = start.elapsed().as_secs_f32() * 1e3;
        HudRenderer::write_meshes(resources, &frame.hud, targets.output_size)?;

        let recorder = FrameRecorder {
            frame,
            view,
            batcher,
            gpu_scene,
            static_commands,
            passes,
            pipelines,
            shadow_maps,
            targets,
            layouts,
            resources,
            image_index,
            is_new_scene: !cache.has_static_shadows,
            lighting_mode,
        };
        recorder.record(hud, &mut self.retired, stats)
    }

    fn submit(&mut self, image_index: usize) -> Result<()> {
        let render_finished = match &self.output {
            Output::Window(swapchain) => Some(swapchain.images[image_index].render_finished.raw),
            Output::OffScreen { .. } => None,
        };
        self.frames[self.frame_index].submit(render_finished, &mut self.retired)?;
        self.frame_index = (self.frame_index + 1) % FRAMES_IN_FLIGHT;
        self.cache.has_static_shadows = true;
        match &mut self.output {
            Output::Window(swapchain) => swapchain.present(image_index),
            Output::OffScreen { .. } => Ok(()),
        }
    }

    /// Waits until the GPU has finished every frame in flight.
    pub fn finish(&mut self) -> Result<()> {
        (0..FRAMES_IN_FLIGHT)
            .try_for_each(|age| self.wait_for_fence((self.frame_index + age) % FRAMES_IN_FLIGHT))
    }

    /// Reads back the last frame that was drawn off screen.
    pub fn read_back(&mut self) -> Result<RgbImage> {
        self.finish()?;
        let Output::OffScreen { image, desc } = &self.output else { bail!("a window cannot be read back") };
        let bytes = upload::read_back(&self.device, image.image.raw, desc.size)?;
        let picture = RgbaImage::from_raw(desc.size[0], desc.size[1], bytes);
        Ok(picture.context("the picture is cut short")?.convert())
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // On a lost device these fail at once, and everything may be destroyed regardless.
        if let Output::Window(swapchain) = &mut self.output {
            let _ = swapchain.abandon_acquired();
        }
        let _ = self.device.wait_idle();
    }
}

fn specialised_lighting(device: &Device, scene: &StaticScene) -> Option<SpecialisedLighting> {
    device.is_cpu_class().then(|| SpecialisedLighting::new(&scene.lighting))
}

fn get_or_build<T>(cached: &mut Option<T>, build: impl FnOnce() -> Result<T>) -> Result<&mut T> {
    match cached {
        Some(value) => Ok(value),
        None => Ok(cached.insert(build()?)),
    }
}
