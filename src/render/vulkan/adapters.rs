//! Enumerates the physical devices, with their features, limits and queue family.

use std::ffi::CStr;

use anyhow::{Context, Result, ensure};
use ash::{khr, vk};

use super::instance::{INSTALL_DRIVER, Instance, RENDERDOC_LAYER, VALIDATION_LAYER, has_layer};
use super::surface::Surface;
use crate::render::{DeviceClass, DeviceOptions, Gpu, GpuKind};

#[derive(Clone)]
pub struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub gpu: Gpu,
    pub queue_family: u32,
    pub timestamp_bits: u32,
    pub limits: vk::PhysicalDeviceLimits,
    pub features: vk::PhysicalDeviceFeatures,
    pub is_portability_subset: bool,
}

impl Adapter {
    /// The limit on both width and height, in pixels.
    pub fn max_framebuffer_size(&self) -> u32 {
        self.limits.max_framebuffer_width.min(self.limits.max_framebuffer_height)
    }

    /// Impostors are point sprites, which some devices can draw only one pixel wide.
    pub fn supports_impostors(&self) -> bool {
        self.features.large_points == vk::TRUE
    }
}

/// What `doctor` reports.
pub struct VulkanInfo {
    pub gpus: Vec<Gpu>,
    pub has_validation: bool,
    pub has_renderdoc: bool,
}

pub fn vulkan_info(class: Option<DeviceClass>) -> Result<VulkanInfo> {
    let instance = Instance::new(&DeviceOptions::default(), &[])?;
    Ok(VulkanInfo {
        gpus: adapters(&instance, None, class)?.into_iter().map(|adapter| adapter.gpu).collect(),
        has_validation: has_layer(&instance.entry, VALIDATION_LAYER),
        has_renderdoc: has_layer(&instance.entry, RENDERDOC_LAYER),
    })
}

pub fn adapters(
    instance: &Instance,
    surface: Option<&Surface>,
    class: Option<DeviceClass>,
) -> Result<Vec<Adapter>> {
    // SAFETY: the instance is alive.
    let devices = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
    ensure!(!devices.is_empty(), "Vulkan found no GPU; {INSTALL_DRIVER}");
    Ok(devices.into_iter().map(|device| describe(&instance.raw, device, surface, class)).collect())
}

fn describe(
    instance: &ash::Instance,
    raw: vk::PhysicalDevice,
    surface: Option<&Surface>,
    class: Option<DeviceClass>,
) -> Adapter {
    // SAFETY: these only read, and the handle came from this instance.
    let (properties, mut features, families, extensions) = unsafe {
        (
            instance.get_physical_device_properties(raw),
            instance.get_physical_device_features(raw),
            instance.get_physical_device_queue_family_properties(raw),
            instance.enumerate_device_extension_properties(raw).unwrap_or_default(),
        )
    };
    if stalls_on_anisotropy(&properties) {
        features.sampler_anisotropy = vk::FALSE;
    }
    let supports =
        |name: &CStr| extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
    let family = families.iter().zip(0..).find(|&(family, index)| {
        let presents =
            |surface: &Surface| supports(khr::swapchain::NAME) && surface.is_supported_by(raw, index);
        family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
            && surface.is_none_or(presents)
    });
    let unusable_reason = match family {
        _ if properties.api_version < vk::API_VERSION_1_1 => Some("its driver is older than Vulkan 1.1"),
        _ if features.draw_indirect_first_instance == vk::FALSE => Some("it lacks drawIndirectFirstInstance"),
        None if surface.is_some() => Some("it cannot draw to this display"),
        None => Some("it cannot draw"),
        Some(_) => None,
    };
    let kind = match properties.device_type {
        vk::PhysicalDeviceType::DISCRETE_GPU => GpuKind::Discrete,
        vk::PhysicalDeviceType::INTEGRATED_GPU => GpuKind::Integrated,
        vk::PhysicalDeviceType::CPU => GpuKind::Cpu,
        _ => GpuKind::Virtual,
    };
    let name = properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned();
    let driver = if unusable_reason.is_none() && supports(khr::driver_properties::NAME) {
        driver_name(instance, raw)
    } else {
        // Each vendor packs this number in its own way.
        format!("vendor {:#x}, version {:#x}", properties.vendor_id, properties.driver_version)
    };
    let vulkan =
        (vk::api_version_major(properties.api_version), vk::api_version_minor(properties.api_version));
    Adapter {
        raw,
        gpu: Gpu { name, driver, kind, class: class.unwrap_or(kind.class()), vulkan, unusable_reason },
        queue_family: family.map_or(0, |(_, index)| index),
        timestamp_bits: family.map_or(0, |(family, _)| family.timestamp_valid_bits),
        limits: properties.limits,
        features,
        is_portability_subset: supports(khr::portability_subset::NAME),
    }
}

/// The adapter must have Vulkan 1.1 and `VK_KHR_driver_properties`.
fn driver_name(instance: &ash::Instance, adapter: vk::PhysicalDevice) -> String {
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
    // SAFETY: this only reads, and a driver ignores a struct that it does not know.
    unsafe { instance.get_physical_device_properties2(adapter, &mut properties) };
    let parts = [driver.driver_name_as_c_str(), driver.driver_info_as_c_str()];
    parts.map(|part| part.unwrap_or_default().to_string_lossy()).join(" ")
}

/// An old lavapipe can spend many seconds of one frame in its anisotropic sampler, on a surface seen edge on.
/// Version 22 does and 26 does not; those between are untested, so anisotropy is off for them too.
fn stalls_on_anisotropy(properties: &vk::PhysicalDeviceProperties) -> bool {
    properties.vendor_id == vk::VendorId::MESA.as_raw() as u32
        && properties.device_type == vk::PhysicalDeviceType::CPU
        && vk::api_version_major(properties.driver_version) < 26
}

/// The first depth format that can be both drawn to and sampled. Vulkan requires the last.
pub fn depth_format(features_of: impl Fn(vk::Format) -> vk::FormatFeatureFlags) -> Result<vk::Format> {
    let needed = vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT | vk::FormatFeatureFlags::SAMPLED_IMAGE;
    let formats = [vk::Format::D32_SFLOAT, vk::Format::X8_D24_UNORM_PACK32, vk::Format::D16_UNORM];
    formats
        .into_iter()
        .find(|&format| features_of(format).contains(needed))
        .context("the GPU has no depth format")
}

#[test]
fn d32_is_the_preferred_depth_format() {
    use vk::{Format, FormatFeatureFlags};
    let all_but =
        |lacking: Format| move |format| FormatFeatureFlags::from_raw(if format == lacking { 0 } else { !0 });
    assert_eq!(depth_format(all_but(Format::D24_UNORM_S8_UINT)).unwrap(), Format::D32_SFLOAT);
    assert_eq!(depth_format(all_but(Format::D32_SFLOAT)).unwrap(), Format::X8_D24_UNORM_PACK32);
}
