//! The renderer: owns everything, and rebuilds each part when what it depends on has changed.
//!
//! | Submesh | Depends on |
//! |---|---|
//! | [`Look`] | the options, and the baked light |
//! | [`Canvas`] | the look, and the target's size |
//! | [`Scenery`] | the look, and the scene |
//! | [`Statics`] | all three |

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use ash::vk;
use image::{RgbImage, RgbaImage, buffer::ConvertBuffer};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::canvas::Canvas;
use super::descriptors::Layouts;
use super::device::Device;
use super::frame::{Recording, fill};
use super::hud::HudPainter;
use super::instance::Instance;
use super::look::Look;
use super::scenery::Scenery;
use super::slot::{SLOTS, Slot};
use super::statics::Statics;
use super::surface::{self, Surface};
use super::swapchain::Swapchain;
use super::target::Target;
use super::{upload, validation_failures};
use crate::render::baked::BakedLight;
use crate::render::batches::Batcher;
use crate::render::uniforms::{FrameUniforms, Lens};
use crate::render::{DeviceOptions, Gpu, Options, Stats};
use crate::scene::{Frame, StaticScene};

/// Fields drop in order, each before what it refers to.
pub struct Renderer {
    statics: [Option<Statics>; SLOTS],
    scenery: Option<Scenery>,
    canvas: Option<Canvas>,
    hud: HudPainter,
    look: Option<Look>,
    slots: Vec<Slot>,
    layouts: Layouts,
    target: Target,
    device: Arc<Device>,
    window_size: [u32; 2],
    next_slot: usize,
    has_static_shadows: bool,
    /// On a CPU device, the scene's own light.
    baked: Option<BakedLight>,
    batcher: Batcher,
    stats: Stats,
}

impl Renderer {
    pub fn for_window(
        window: Arc<impl HasWindowHandle + HasDisplayHandle + 'static>,
        startup: &DeviceOptions,
    ) -> Result<Self> {
        let instance = Arc::new(Instance::new(startup, &surface::extensions(&*window)?)?);
        let surface = Surface::new(&instance, window)?;
        let device = Device::new(instance, Some(&surface), startup)?;
        let swapchain = Swapchain::new(&device, surface)?;
        Self::new(device, Target::Window(Box::new(swapchain)))
    }

    pub fn off_screen(size: [u32; 2], startup: &DeviceOptions) -> Result<Self> {
        let device = Device::new(Arc::new(Instance::new(startup, &[])?), None, startup)?;
        let target = Target::off_screen(&device, size)?;
        Self::new(device, target)
    }

    fn new(device: Arc<Device>, target: Target) -> Result<Self> {
        let layouts = Layouts::new(&device)?;
        let mut batcher = Batcher::default();
        // Impostors are points, which a few devices draw only one pixel wide.
        batcher.has_impostors = device.adapter.features.large_points == vk::TRUE;
        Ok(Self {
            statics: Default::default(),
            scenery: None,
            canvas: None,
            hud: HudPainter::new(&device)?,
            look: None,
            slots: (0..SLOTS).map(|index| Slot::new(&device, &layouts, index)).collect::<Result<_>>()?,
            layouts,
            target,
            device,
            window_size: [0, 0],
            next_slot: 0,
            has_static_shadows: false,
            baked: None,
            batcher,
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
        let slot = &mut self.slots[self.next_slot];
        self.stats.gpu_ms = slot.wait(self.device.timeout())?.unwrap_or(self.stats.gpu_ms);
        match &mut self.target {
            Target::Window(swapchain) => swapchain.acquire(self.window_size, slot.image_ready.raw),
            Target::OffScreen { .. } => Ok(()),
        }
    }

    /// Submits a frame, and says whether it did: a hidden or changing window has nothing to draw to.
    pub fn draw(&mut self, scene: &Arc<StaticScene>, frame: &Frame, options: &Options) -> Result<bool> {
        ensure!(validation_failures() == 0, "Vulkan validation failed");
        self.refresh_baked_light(scene)?;
        self.refresh_look(options)?;
        self.hud.queue_changes(&frame.hud);
        if !self.refresh_target(options)? {
            return Ok(false);
        }
        self.refresh_scenery(scene, options)?;
        let index = self.next_slot;
        self.wait_for_frame()?;
        let Some(image) = self.target.acquired_image() else { return Ok(false) };

        self.record(index, image, frame, options)?;
        match &mut self.target {
            Target::Window(swapchain) => {
                self.slots[index].submit(Some(swapchain.images[image].drawn.raw))?;
                swapchain.present(image)?;
            }
            Target::OffScreen { .. } => self.slots[index].submit(None)?,
        }
        self.next_slot = (index + 1) % SLOTS;
        Ok(true)
    }

    fn record(&mut self, index: usize, image: usize, frame: &Frame, options: &Options) -> Result<()> {
        let (Some(look), Some(canvas), Some(scenery)) = (&self.look, &self.canvas, &self.scenery) else {
            bail!("the renderer is not ready");
        };
        let statics = match &mut self.statics[index] {
            Some(statics) => statics,
            absent => {
                let statics =
                    absent.insert(Statics::record(scenery, look, &self.slots[index], canvas.scene_size)?);
                self.stats.static_recordings += statics.count();
                statics
            }
        };
        let start = Instant::now();
        let lens = Lens::new(frame.camera, canvas.scene_size);
        let (uniforms, light) = FrameUniforms::new(frame, &scenery.scene, &lens, self.baked.as_ref());
        self.slots[index].uniforms.write(&[uniforms])?;
        fill(&mut self.slots[index], &mut self.batcher, frame, &scenery.scene, &lens, options)?;
        self.stats.cull_ms = start.elapsed().as_secs_f32() * 1e3;
        let is_new_scene = !std::mem::replace(&mut self.has_static_shadows, true);
        let lens = &lens;
        let batches = &self.batcher.batches;
        let slot = &self.slots[index];
        let layouts = &self.layouts;
        Recording {
            frame,
            lens,
            batches,
            scenery,
            statics,
            look,
            canvas,
            layouts,
            slot,
            image,
            is_new_scene,
            light,
        }
        .record(&mut self.hud, &mut self.stats)
    }

    /// Lets go of the look, and first of all that depends on it.
    fn discard_look(&mut self) -> Result<()> {
        self.device.wait_idle()?;
        self.statics = Default::default();
        self.scenery = None;
        self.canvas = None;
        self.look = None;
        Ok(())
    }

    /// A new scene under another light needs a new look. Within a scene, nothing is rebuilt for the light.
    fn refresh_baked_light(&mut self, scene: &Arc<StaticScene>) -> Result<()> {
        if self.device.is_cpu_class() && !self.has_loaded(scene) {
            let baked = BakedLight::new(&scene.light);
            if self.baked.is_none_or(|old| bytemuck::bytes_of(&old) != bytemuck::bytes_of(&baked)) {
                self.discard_look()?;
                self.baked = Some(baked);
            }
        }
        Ok(())
    }

    fn has_loaded(&self, scene: &Arc<StaticScene>) -> bool {
        self.scenery.as_ref().is_some_and(|scenery| Arc::ptr_eq(&scenery.scene, scene))
    }

    fn refresh_look(&mut self, options: &Options) -> Result<()> {
        if self.look.as_ref().is_some_and(|look| look.options == *options) {
            return Ok(());
        }
        self.discard_look()?;
        let look = Look::new(&self.layouts, &self.target, *options, self.baked.as_ref())?;
        for slot in &self.slots {
            look.shadows.attach_to(&slot.frame_set);
        }
        self.look = Some(look);
        Ok(())
    }

    /// Says whether there is anything to draw to.
    fn refresh_target(&mut self, options: &Options) -> Result<bool> {
        if let Target::Window(swapchain) = &mut self.target {
            let release = || {
                self.statics = Default::default();
                self.canvas = None;
            };
            if !swapchain.refresh(self.window_size, options.vsync, release)? {
                return Ok(false);
            }
        }
        if let (None, Some(look)) = (&self.canvas, &self.look) {
            self.canvas = Some(Canvas::new(&self.device, &self.target, &look.passes, options.scale)?);
        }
        Ok(true)
    }

    fn refresh_scenery(&mut self, scene: &Arc<StaticScene>, options: &Options) -> Result<()> {
        if !self.has_loaded(scene) {
            self.device.wait_idle()?;
            self.statics = Default::default();
            // The old one goes first, so that the GPU never holds both.
            self.scenery = None;
            self.has_static_shadows = false;
            self.scenery = Some(Scenery::new(scene.clone(), &self.layouts, options)?);
        }
        Ok(())
    }

    /// Waits until the GPU has finished the last frame.
    pub fn finish(&mut self) -> Result<()> {
        for offset in 0..SLOTS {
            let slot = &mut self.slots[(self.next_slot + offset) % SLOTS];
            self.stats.gpu_ms = slot.wait(self.device.timeout())?.unwrap_or(self.stats.gpu_ms);
        }
        Ok(())
    }

    /// The last frame that was drawn off screen.
    pub fn picture(&mut self) -> Result<RgbImage> {
        self.finish()?;
        let Target::OffScreen { image, spec } = &self.target else { bail!("a window cannot be read back") };
        let bytes = upload::read_back(&self.device, image.image.raw, spec.size)?;
        Ok(RgbaImage::from_raw(spec.size[0], spec.size[1], bytes)
            .context("the picture is cut short")?
            .convert())
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // On a lost device these fail at once, and everything may be destroyed regardless.
        if let Target::Window(swapchain) = &mut self.target {
            let _ = swapchain.abandon_acquired();
        }
        let _ = self.device.wait_idle();
    }
}
