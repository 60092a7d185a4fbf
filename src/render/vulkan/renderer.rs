//! The renderer: owns every resource, and rebuilds each one when something that it depends on changes.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use image::{RgbImage, RgbaImage, buffer::ConvertBuffer};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::cached::{Cached, DeletionQueue, Version};
use super::descriptors::Layouts;
use super::device::Device;
use super::errors::validation_failures;
use super::frame_recorder::{FramePlan, FrameRecorder};
use super::frame_resources::{FRAMES_IN_FLIGHT, FrameResources, Workload};
use super::gpu_irradiance::GpuIrradiance;
use super::hud::HudRenderer;
use super::instance::Instance;
use super::light_clusters::LightClusters;
use super::output::Output;
use super::pipeline_cache::PipelineCache;
use super::pipeline_desc::BuildContext;
use super::render_passes::{PassSettings, RenderPasses};
use super::render_targets::RenderTargets;
use super::scene_loader::{SceneLoader, Target};
use super::scene_resources::{SceneResources, SceneVersions};
use super::shadow_maps::ShadowMaps;
use super::static_commands::StaticCommands;
use super::surface::{self, Surface};
use super::swapchain::Swapchain;
use super::upload;
use crate::render::batches::{Batcher, Views};
use crate::render::shader_watch::ShaderCode;
use crate::render::{DebugView, DeviceOptions, Gpu, Options, Stats};
use crate::scene::{Camera, Frame, StaticScene};

/// Fields drop in order, each before what it refers to. The key of a [`Cached`] is what it depends on.
pub struct Renderer {
    /// By the scene, the render targets, the shadow maps and the irradiance volume.
    static_commands: [Cached<(SceneVersions, Version, Version, Version), StaticCommands>; FRAMES_IN_FLIGHT],
    scene: Option<SceneResources>,
    /// The last that a frame has had. A frame with none gives it no weight.
    irradiance: GpuIrradiance,
    loader: SceneLoader,
    /// By the passes and the render scale. It is also cleared when the swapchain is rebuilt.
    targets: Cached<(PassSettings, f32), RenderTargets>,
    /// By their size.
    shadow_maps: Cached<u32, ShadowMaps>,
    passes: Cached<PassSettings, Arc<RenderPasses>>,
    /// What has been replaced since the last submit. Frames in flight may still use it.
    retired: DeletionQueue,
    hud: HudRenderer,
    frames: Vec<FrameResources>,
    clusters: LightClusters,
    pipeline_cache: Arc<PipelineCache>,
    layouts: Arc<Layouts>,
    output: Output,
    device: Arc<Device>,
    reloaded_shaders: ShaderCode,
    window_size: [u32; 2],
    /// The index in `frames` of the next frame.
    frame_index: usize,
    batcher: Batcher,
    frozen_camera: Option<Camera>,
    stats: Stats,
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
        Self::new(device, Output::Window(Box::new(swapchain)), options)
    }

    pub fn off_screen(size: [u32; 2], options: &DeviceOptions) -> Result<Self> {
        let device = Device::new(Arc::new(Instance::new(options, &[])?), None, options)?;
        let output = Output::off_screen(&device, size)?;
        Self::new(device, output, options)
    }

    fn new(device: Arc<Device>, output: Output, options: &DeviceOptions) -> Result<Self> {
        let layouts = Arc::new(Layouts::new(&device)?);
        let clusters = LightClusters::new(&device)?;
        let frames = (0..FRAMES_IN_FLIGHT).map(|index| FrameResources::new(&layouts, &clusters, index));
        Ok(Self {
            static_commands: Default::default(),
            scene: None,
            irradiance: GpuIrradiance::new(&device, Arc::default())?,
            loader: SceneLoader::default(),
            targets: Cached::default(),
            shadow_maps: Cached::default(),
            passes: Cached::default(),
            retired: DeletionQueue::default(),
            hud: HudRenderer::default(),
            frames: frames.collect::<Result<_>>()?,
            clusters,
            pipeline_cache: Arc::new(PipelineCache::open(&device, options.pipeline_cache.clone())?),
            batcher: Batcher::default(),
            layouts,
            output,
            device,
            reloaded_shaders: ShaderCode::default(),
            window_size: [0, 0],
            frame_index: 0,
            frozen_camera: None,
            stats: Stats::default(),
        })
    }

    /// It will draw the scenes that `loader` prepares.
    pub fn with_loader(mut self, loader: SceneLoader) -> Self {
        self.loader = loader;
        self
    }

    pub fn gpu(&self) -> &Gpu {
        &self.device.adapter.gpu
    }

    pub fn stats(&self) -> Stats {
        Stats { pipeline_builds: self.pipeline_cache.builds(), ..self.stats }
    }

    pub fn memory_bytes(&self) -> u64 {
        self.device.allocator().generate_report().total_allocated_bytes
    }

    #[cfg(test)]
    pub fn allocation_count(&self) -> usize {
        self.device.allocator().generate_report().allocations.len()
    }

    /// In physical pixels. It takes effect at the next frame.
    pub fn resize(&mut self, window_size: [u32; 2]) {
        self.window_size = window_size;
    }

    /// The pipelines that use a shader that has changed are built again at the next frame.
    pub fn reload_shaders(&mut self, code: ShaderCode) {
        self.reloaded_shaders = code;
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
        let results = self.frames[frame_index].wait(self.device.timeout())?;
        self.stats.finished = results.unwrap_or(self.stats.finished);
        Ok(())
    }

    fn build_context(&mut self, options: &Options) -> Result<BuildContext> {
        let settings = PassSettings::new(&self.output, options);
        self.passes.refresh(settings, &mut self.retired, || {
            RenderPasses::new(&self.device, settings).map(Arc::new)
        })?;
        Ok(BuildContext {
            layouts: self.layouts.clone(),
            passes: Arc::clone(&self.passes),
            cache: self.pipeline_cache.clone(),
            reloaded: self.reloaded_shaders.clone(),
        })
    }

    /// Records and submits a frame. Returns false if there was no image to draw to, as for a hidden window.
    /// It first loads a scene that has not been prepared.
    pub fn draw(&mut self, scene: &Arc<StaticScene>, frame: &Frame, options: &Options) -> Result<bool> {
        ensure!(validation_failures() == 0, "Vulkan validation failed");
        self.hud.queue_texture_updates(&frame.hud);
        if !self.refresh_swapchain(options.vsync)? {
            return Ok(false);
        }
        self.wait_for_frame()?;
        let Some(image_index) = self.output.acquired_image() else { return Ok(false) };
        let options = &options.for_scene(scene);
        let context = self.build_context(options)?;
        self.show(scene, &context, options)?;
        self.show_irradiance(scene, frame)?;
        let workload = self.record(image_index, &context, frame, options)?;
        self.stats.upload_bytes = self.device.uploaded_bytes.swap(0, Ordering::Relaxed);
        self.submit(image_index, workload)?;
        Ok(true)
    }

    /// Makes `scene` the one that is drawn. The next will share its textures.
    fn show(&mut self, scene: &Arc<StaticScene>, context: &BuildContext, options: &Options) -> Result<()> {
        let images = |scene: &Option<SceneResources>| {
            scene.as_ref().map(|it| it.gpu.materials.images.clone()).unwrap_or_default()
        };
        if self.scene.as_ref().is_none_or(|current| !Arc::ptr_eq(&current.gpu.scene, scene)) {
            let load = || SceneResources::new(scene, context, options, &images(&self.scene));
            let next = self.loader.take(scene, |_| true).map_or_else(load, Ok)?;
            self.retired.push(self.scene.replace(next));
            self.frozen_camera = None;
        } else if let Some(next) = self.loader.take(scene, |prepared| prepared.has_features_of(options)) {
            self.retired.push(self.scene.replace(next));
        }
        self.loader.set_target(Target {
            context: context.clone(),
            options: *options,
            images: images(&self.scene),
        });
        Ok(())
    }

    fn show_irradiance(&mut self, scene: &StaticScene, frame: &Frame) -> Result<()> {
        let new =
            scene.irradiance_in(frame).filter(|(volume, _)| !Arc::ptr_eq(volume, &self.irradiance.volume));
        if let Some((volume, _)) = new {
            let load = || GpuIrradiance::new(&self.device, volume.clone());
            let next = self.loader.take_irradiance(volume).map_or_else(load, Ok)?;
            self.retired.push(std::mem::replace(&mut self.irradiance, next));
        }
        self.irradiance.uploader.submit(&mut self.retired)
    }

    /// Returns whether there is anything to draw to.
    fn refresh_swapchain(&mut self, vsync: bool) -> Result<bool> {
        let Output::Window(swapchain) = &mut self.output else { return Ok(true) };
        swapchain.refresh(self.window_size, vsync, || self.targets = Cached::default())
    }

    /// Builds again whatever is stale, fills the frame's buffers and records its command buffers.
    fn record(
        &mut self,
        image_index: usize,
        context: &BuildContext,
        frame: &Frame,
        options: &Options,
    ) -> Result<Workload> {
        let Self { targets, shadow_maps, retired, output, stats, irradiance, .. } = self;
        let (scene, passes) = (self.scene.as_mut().context("there is no scene")?, &context.passes);
        let (resources, static_commands) =
            (&mut self.frames[self.frame_index], &mut self.static_commands[self.frame_index]);
        let side = ShadowMaps::side_for(options);
        let versions = (
            scene.refresh(context, options, retired)?,
            targets.refresh((passes.settings, options.scale), retired, || {
                RenderTargets::new(output, &context.layouts, passes, options.scale)
            })?,
            shadow_maps.refresh(side, retired, || ShadowMaps::new(passes, side))?,
            irradiance.version,
        );
        scene.uploader.submit(retired)?;
        static_commands.refresh(versions, retired, || {
            StaticCommands::record(context, (scene, targets, shadow_maps), irradiance, resources, options)
                .inspect(|recorded| stats.static_recordings += recorded.count())
        })?;

        let start = Instant::now();
        let frozen = self.frozen_camera.filter(|_| options.view == DebugView::Frozen);
        self.frozen_camera = (options.view == DebugView::Frozen).then(|| frozen.unwrap_or(frame.camera));
        let shadow_views = shadow_maps.views(&scene.gpu.scene, frame, versions.0.pipelines);
        let plan = FramePlan::new(resources, scene, frame, frozen, (targets, shadow_views))?;
        let views = Views {
            camera: &plan.cull_view,
            shadows: (options.shadows && scene.gpu.scene.toward_sun.is_some()).then_some(&plan.shadow_views),
            options,
            supports_impostors: self.device.adapter.supports_impostors(),
        };
        self.batcher.plan(&scene.gpu.scene.props, &frame.instances, views);
        resources.write_draw_data(frame, &self.batcher)?;
        scene.crowd.write((frame, &scene.gpu.scene), views, (&context.layouts, resources), retired)?;
        stats.cull_ms = start.elapsed().as_secs_f32() * 1e3;
        HudRenderer::write_meshes(resources, &frame.hud, targets.output_size)?;

        let recorder = FrameRecorder {
            frame,
            options,
            plan,
            batcher: &self.batcher,
            context,
            scene,
            pipelines_version: versions.0.pipelines,
            static_commands,
            clusters: &self.clusters,
            shadow_maps,
            targets,
            resources,
            image_index,
            crowd_triangles: Default::default(),
        };
        recorder.record(&mut self.hud, retired, stats)
    }

    fn submit(&mut self, image_index: usize, workload: Workload) -> Result<()> {
        let render_finished = match &self.output {
            Output::Window(swapchain) => Some(swapchain.images[image_index].render_finished.raw),
            Output::OffScreen { .. } => None,
        };
        self.frames[self.frame_index].submit(workload, render_finished, &mut self.retired)?;
        self.frame_index = (self.frame_index + 1) % FRAMES_IN_FLIGHT;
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
        self.loader.close();
        let _ = self.device.wait_idle();
        self.pipeline_cache.save();
    }
}
