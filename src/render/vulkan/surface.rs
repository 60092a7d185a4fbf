//! A window as Vulkan sees it.

use std::sync::Arc;

use anyhow::Result;
use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::device::{Device, explained};
use super::instance::Instance;

pub trait Window: HasWindowHandle + HasDisplayHandle {}
impl<T: HasWindowHandle + HasDisplayHandle> Window for T {}

pub struct Surface {
    pub raw: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    _owners: (Arc<Instance>, Arc<dyn Window>),
}

impl Surface {
    pub fn new(instance: &Arc<Instance>, window: Arc<dyn Window>) -> Result<Self> {
        let display = window.display_handle()?.as_raw();
        let handle = window.window_handle()?.as_raw();
        // SAFETY: the surface holds the window, so the handles outlive it.
        let raw =
            unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) }?;
        let functions = khr::surface::Instance::new(&instance.entry, &instance.raw);
        Ok(Self { raw, functions, _owners: (instance.clone(), window) })
    }

    pub fn is_supported_by(&self, adapter: vk::PhysicalDevice, queue_family: u32) -> bool {
        // SAFETY: the adapter and the surface are of one instance.
        unsafe { self.functions.get_physical_device_surface_support(adapter, queue_family, self.raw) }
            .unwrap_or(false)
    }

    pub fn formats(&self, device: &Device) -> Result<Vec<vk::SurfaceFormatKHR>> {
        // SAFETY: the adapter was chosen for supporting this surface.
        explained(unsafe { self.functions.get_physical_device_surface_formats(device.adapter.raw, self.raw) })
    }

    pub fn capabilities(&self, device: &Device) -> Result<vk::SurfaceCapabilitiesKHR> {
        // SAFETY: the adapter was chosen for supporting this surface.
        explained(unsafe {
            self.functions.get_physical_device_surface_capabilities(device.adapter.raw, self.raw)
        })
    }

    pub fn present_modes(&self, device: &Device) -> Result<Vec<vk::PresentModeKHR>> {
        // SAFETY: the adapter was chosen for supporting this surface.
        explained(unsafe {
            self.functions.get_physical_device_surface_present_modes(device.adapter.raw, self.raw)
        })
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: its swapchain is gone.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}
