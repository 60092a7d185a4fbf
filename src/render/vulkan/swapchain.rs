//! The swapchain: acquiring, presenting, and rebuilding it when the window changes.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::{khr, vk};

use super::device::Device;
use super::errors::check_result;
use super::image::{create_view, extent};
use super::owned::Owned;
use super::surface::Surface;
use super::swapchain_policy::{self as policy, RebuildPolicy, Status};

pub struct SwapchainImage {
    pub view: Owned<vk::ImageView>,
    /// One per image, not per frame in flight: only acquiring the image again proves that its last present
    /// has finished waiting on the semaphore.
    pub render_finished: Owned<vk::Semaphore>,
}

pub struct Swapchain {
    pub images: Vec<SwapchainImage>,
    pub format: vk::SurfaceFormatKHR,
    pub size: [u32; 2],
    raw: vk::SwapchainKHR,
    /// The window's size and the vsync setting, as last seen.
    requested: ([u32; 2], bool),
    status: Status,
    rebuild_policy: RebuildPolicy,
    /// The image that has been acquired but not yet presented, and the semaphore that the acquire signals.
    pub acquired: Option<(usize, vk::Semaphore)>,
    functions: khr::swapchain::Device,
    device: Arc<Device>,
    surface: Surface,
}

impl Swapchain {
    /// It has no images until it is refreshed.
    pub fn new(device: &Arc<Device>, surface: Surface) -> Result<Self> {
        let formats = surface.formats(device.adapter.raw)?;
        Ok(Self {
            images: Vec::new(),
            format: policy::format(&formats).context("the display offers no UNORM pixel format")?,
            size: [0, 0],
            raw: vk::SwapchainKHR::null(),
            requested: ([0, 0], true),
            status: Status::OutOfDate,
            rebuild_policy: RebuildPolicy::default(),
            acquired: None,
            functions: khr::swapchain::Device::new(&device.instance.raw, &device.raw),
            device: device.clone(),
            surface,
        })
    }

    /// Rebuilds it if the window's size or vsync has changed, and returns whether it can be drawn to.
    /// `on_rebuild` is called with the device idle, before the images are replaced.
    pub fn refresh(&mut self, window: [u32; 2], vsync: bool, on_rebuild: impl FnOnce()) -> Result<bool> {
        let is_stale = self.rebuild_policy.needs_rebuild(self.status);
        if self.status == Status::Optimal && self.requested == (window, vsync) {
            return Ok(true);
        }
        let capabilities = self.surface.capabilities(self.device.adapter.raw)?;
        let Some(size) = policy::size(&capabilities, window) else { return Ok(false) };
        if is_stale || self.size != size || self.requested.1 != vsync {
            self.abandon_acquired()?;
            self.device.wait_idle()?;
            on_rebuild();
            self.rebuild(&capabilities, size, vsync)?;
        }
        (self.requested, self.status) = ((window, vsync), Status::Optimal);
        Ok(true)
    }

    fn rebuild(
        &mut self,
        capabilities: &vk::SurfaceCapabilitiesKHR,
        size: [u32; 2],
        vsync: bool,
    ) -> Result<()> {
        let modes = self.surface.present_modes(self.device.adapter.raw)?;
        // The lowest bit is opaque, where that is supported.
        let alpha = 1 << capabilities.supported_composite_alpha.as_raw().trailing_zeros();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(self.surface.raw)
            .min_image_count(policy::image_count(capabilities))
            .image_format(self.format.format)
            .image_color_space(self.format.color_space)
            .image_extent(extent(size))
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(capabilities.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(policy::present_mode(&modes, vsync))
            .clipped(true)
            .old_swapchain(self.raw);
        // SAFETY: the values come from the surface's own capabilities.
        let raw = check_result(unsafe { self.functions.create_swapchain(&info, None) })?;
        self.destroy();
        (self.raw, self.size) = (raw, size);
        // SAFETY: the swapchain was just made.
        for (index, raw) in unsafe { self.functions.get_swapchain_images(raw) }?.into_iter().enumerate() {
            let name = format!("swapchain image {index}");
            self.device.name(raw, &name);
            let view = create_view(&self.device, &name, raw, (self.format.format, 1), 0..1)?;
            self.images.push(SwapchainImage {
                view,
                render_finished: Owned::new(&self.device, &name, &vk::SemaphoreCreateInfo::default())?,
            });
        }
        Ok(())
    }

    /// Acquires the next image, unless one is held already. Acquires nothing, and leaves `semaphore` alone,
    /// if no image arrives in time or the swapchain has to be refreshed for this window size first.
    pub fn acquire(&mut self, window: [u32; 2], semaphore: vk::Semaphore) -> Result<()> {
        // A hidden window may never get an image back, and the event loop has to go on.
        const TIMEOUT_NS: u64 = 100_000_000;
        if self.acquired.is_none() && self.status != Status::OutOfDate && self.requested.0 == window {
            // SAFETY: the frame's fence has been waited for and no image is held, so the semaphore is idle.
            let result = unsafe {
                self.functions.acquire_next_image(self.raw, TIMEOUT_NS, semaphore, vk::Fence::null())
            };
            if !matches!(result, Err(vk::Result::TIMEOUT | vk::Result::NOT_READY)) {
                self.status =
                    self.status.max(check_result(Status::of(result.map(|(_, suboptimal)| suboptimal)))?);
            }
            self.acquired = result.ok().map(|(index, _)| (index as usize, semaphore));
        }
        Ok(())
    }

    /// Gives up an acquired image before the swapchain is destroyed. An acquire is not a queue operation, so
    /// `vkDeviceWaitIdle` covers it only once a submit waits on its semaphore, which also unsignals that.
    pub fn abandon_acquired(&mut self) -> Result<()> {
        let Some((_, semaphore)) = self.acquired.take() else { return Ok(()) };
        let (semaphores, stages) = ([semaphore], [vk::PipelineStageFlags::ALL_COMMANDS]);
        let info = vk::SubmitInfo::default().wait_semaphores(&semaphores).wait_dst_stage_mask(&stages);
        // SAFETY: the acquire signals the semaphore, and nothing else waits on it.
        check_result(unsafe {
            self.device.raw.queue_submit(*self.device.queue(), &[info], vk::Fence::null())
        })
    }

    pub fn present(&mut self, index: usize) -> Result<()> {
        self.acquired = None;
        let waits = [self.images[index].render_finished.raw];
        let swapchains = [self.raw];
        let indices = [index as u32];
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // SAFETY: the image was acquired, and a submit signals its semaphore.
        let result = unsafe { self.functions.queue_present(*self.device.queue(), &info) };
        self.status = self.status.max(check_result(Status::of(result))?);
        Ok(())
    }

    fn destroy(&mut self) {
        self.images.clear();
        // SAFETY: the device is idle, and a null handle is allowed.
        unsafe { self.functions.destroy_swapchain(self.raw, None) };
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.destroy();
    }
}
