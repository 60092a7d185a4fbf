//! A window's `VkSurfaceKHR`.

use std::ffi::CStr;
use std::sync::Arc;

use anyhow::{Result, bail};
use ash::{ext, khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};

use super::errors::check_result;
use super::instance::Instance;

pub trait Window: HasWindowHandle + HasDisplayHandle {}
impl<T: HasWindowHandle + HasDisplayHandle> Window for T {}

pub struct Surface {
    pub raw: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    _owners: (Arc<Instance>, Arc<dyn Window>),
}

/// The instance extensions that [`Surface::new`] needs for this window.
pub fn extensions(window: &dyn Window) -> Result<[&'static CStr; 2]> {
    let platform = match window.display_handle()?.as_raw() {
        RawDisplayHandle::Windows(_) => khr::win32_surface::NAME,
        RawDisplayHandle::AppKit(_) => ext::metal_surface::NAME,
        RawDisplayHandle::Wayland(_) => khr::wayland_surface::NAME,
        RawDisplayHandle::Xlib(_) | RawDisplayHandle::Xcb(_) => khr::xcb_surface::NAME,
        other => bail!("the game cannot draw to this window system: {other:?}"),
    };
    Ok([khr::surface::NAME, platform])
}

/// # Safety
/// The handles are of one window, which outlives the surface.
#[cfg(not(target_os = "macos"))]
unsafe fn create(
    instance: &Instance,
    display: RawDisplayHandle,
    window: RawWindowHandle,
) -> Result<vk::SurfaceKHR> {
    // winit gives Xlib handles. Every X11 driver has XCB surfaces, but SwiftShader has no Xlib ones.
    #[cfg(unix)]
    if let (RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(window)) = (display, window) {
        let display = anyhow::Context::context(display.display, "X11 has no display")?;
        // SAFETY: the display is open, and owns the connection.
        let connection =
            unsafe { (x11_dl::xlib_xcb::Xlib_xcb::open()?.XGetXCBConnection)(display.as_ptr().cast()) };
        let info = vk::XcbSurfaceCreateInfoKHR::default().connection(connection).window(window.window as u32);
        let functions = khr::xcb_surface::Instance::new(&instance.entry, &instance.raw);
        // SAFETY: guaranteed by the caller.
        return check_result(unsafe { functions.create_xcb_surface(&info, None) });
    }
    // SAFETY: guaranteed by the caller.
    check_result(unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, window, None) })
}

/// The layer that `ash-window` makes keeps its initial scale factor when the window moves between Retina and
/// other screens. This one follows the view's.
///
/// # Safety
/// The window outlives the surface.
#[cfg(target_os = "macos")]
unsafe fn create(
    instance: &Instance,
    _: RawDisplayHandle,
    window: RawWindowHandle,
) -> Result<vk::SurfaceKHR> {
    let RawWindowHandle::AppKit(window) = window else { bail!("the window is not AppKit's") };
    // SAFETY: the handle is an `NSView`, and winit gives it out only on the main thread.
    let layer = unsafe { raw_window_metal::Layer::from_ns_view(window.ns_view) };
    let info = vk::MetalSurfaceCreateInfoEXT::default().layer(layer.as_ptr().as_ptr().cast());
    let functions = ext::metal_surface::Instance::new(&instance.entry, &instance.raw);
    // SAFETY: the view holds the layer.
    check_result(unsafe { functions.create_metal_surface(&info, None) })
}

impl Surface {
    pub fn new(instance: &Arc<Instance>, window: Arc<dyn Window>) -> Result<Self> {
        // SAFETY: the surface holds the window, so the handles outlive it.
        let raw =
            unsafe { create(instance, window.display_handle()?.as_raw(), window.window_handle()?.as_raw()) }?;
        let functions = khr::surface::Instance::new(&instance.entry, &instance.raw);
        Ok(Self { raw, functions, _owners: (instance.clone(), window) })
    }

    pub fn is_supported_by(&self, adapter: vk::PhysicalDevice, queue_family: u32) -> bool {
        // SAFETY: the adapter and the surface are of one instance.
        unsafe { self.functions.get_physical_device_surface_support(adapter, queue_family, self.raw) }
            .unwrap_or(false)
    }

    pub fn formats(&self, adapter: vk::PhysicalDevice) -> Result<Vec<vk::SurfaceFormatKHR>> {
        // SAFETY: the adapter was chosen for supporting this surface.
        check_result(unsafe { self.functions.get_physical_device_surface_formats(adapter, self.raw) })
    }

    pub fn capabilities(&self, adapter: vk::PhysicalDevice) -> Result<vk::SurfaceCapabilitiesKHR> {
        // SAFETY: the adapter was chosen for supporting this surface.
        check_result(unsafe { self.functions.get_physical_device_surface_capabilities(adapter, self.raw) })
    }

    pub fn present_modes(&self, adapter: vk::PhysicalDevice) -> Result<Vec<vk::PresentModeKHR>> {
        // SAFETY: the adapter was chosen for supporting this surface.
        check_result(unsafe { self.functions.get_physical_device_surface_present_modes(adapter, self.raw) })
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: its swapchain is gone.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}
