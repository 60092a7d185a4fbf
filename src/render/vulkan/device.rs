//! The logical device, with its one queue and its allocator.

use std::ffi::CString;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use anyhow::Result;
use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::adapters::{Adapter, adapters, depth_format};
use super::errors::check_result;
use super::instance::Instance;
use super::surface::Surface;
use crate::render::{DeviceClass, DeviceOptions, GpuKind, choose_gpu};

/// Fields drop in order: the allocator, then the device, then the instance.
pub struct Device {
    allocator: Mutex<Allocator>,
    pub raw: RawDevice,
    pub instance: Arc<Instance>,
    pub adapter: Adapter,
    /// Scenes are uploaded from a worker thread.
    queue: Mutex<vk::Queue>,
    /// All that the CPU has written to mapped memory.
    pub uploaded_bytes: AtomicU64,
    pub debug: Option<ext::debug_utils::Device>,
    pub depth_format: vk::Format,
}

pub struct RawDevice(ash::Device);

impl RawDevice {
    fn new(instance: &Instance, adapter: &Adapter, presents: bool) -> Result<Self> {
        let mut extensions = Vec::new();
        extensions.extend(presents.then_some(khr::swapchain::NAME.as_ptr()));
        extensions.extend(adapter.is_portability_subset.then_some(khr::portability_subset::NAME.as_ptr()));
        // All but the first are optional.
        let features = vk::PhysicalDeviceFeatures {
            draw_indirect_first_instance: vk::TRUE,
            multi_draw_indirect: adapter.features.multi_draw_indirect,
            pipeline_statistics_query: adapter.features.pipeline_statistics_query,
            sampler_anisotropy: adapter.features.sampler_anisotropy,
            fill_mode_non_solid: adapter.features.fill_mode_non_solid,
            large_points: adapter.features.large_points,
            full_draw_index_uint32: adapter.features.full_draw_index_uint32,
            ..Default::default()
        };
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(adapter.queue_family)
            .queue_priorities(&[1.0])];
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features);
        // Under MoltenVK, parts of core Vulkan are features that stay off unless they are asked for.
        let mut portability = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
        if adapter.is_portability_subset {
            let mut supported = vk::PhysicalDeviceFeatures2::default().push_next(&mut portability);
            // SAFETY: this only reads, and the adapter has the extension.
            unsafe { instance.raw.get_physical_device_features2(adapter.raw, &mut supported) };
            info = info.push_next(&mut portability);
        }
        // SAFETY: the adapter listed this queue family, these extensions and these features.
        Ok(Self(unsafe { instance.raw.create_device(adapter.raw, &info, None) }?))
    }
}

impl std::ops::Deref for RawDevice {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.0
    }
}

impl Drop for RawDevice {
    fn drop(&mut self) {
        // SAFETY: every object made from it holds it, so they are all gone.
        unsafe { self.0.destroy_device(None) };
    }
}

impl Device {
    pub fn new(
        instance: Arc<Instance>,
        surface: Option<&Surface>,
        options: &DeviceOptions,
    ) -> Result<Arc<Self>> {
        let mut adapters = adapters(&instance, surface, options.device_class)?;
        let gpus: Vec<_> = adapters.iter().map(|adapter| adapter.gpu.clone()).collect();
        let (index, reason) = choose_gpu(&gpus, options.gpu.as_deref())?;
        let adapter = adapters.swap_remove(index);
        // The menus create a second device for thumbnails.
        static ANNOUNCEMENT: Once = Once::new();
        ANNOUNCEMENT.call_once(|| log::info!("drawing with {} ({reason})", adapter.gpu.name));

        let raw = RawDevice::new(&instance, &adapter, surface.is_some())?;
        // SAFETY: one queue of this family was asked for.
        let queue = unsafe { raw.get_device_queue(adapter.queue_family, 0) };
        // SAFETY: this only reads.
        let properties_of =
            |format| unsafe { instance.raw.get_physical_device_format_properties(adapter.raw, format) };
        let depth_format = depth_format(|format| properties_of(format).optimal_tiling_features)?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: gpu_allocator::AllocationSizes::new(32 << 20, 32 << 20),
        })?;
        let debug = instance.has_debug_utils.then(|| ext::debug_utils::Device::new(&instance.raw, &raw));
        Ok(Arc::new(Self {
            allocator: Mutex::new(allocator),
            raw,
            instance,
            adapter,
            queue: Mutex::new(queue),
            uploaded_bytes: AtomicU64::new(0),
            debug,
            depth_format,
        }))
    }

    pub fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn queue(&self) -> MutexGuard<'_, vk::Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_cpu_class(&self) -> bool {
        self.adapter.gpu.class == DeviceClass::Cpu
    }

    /// Sets the debug name, which RenderDoc and the validation layer show.
    pub fn name(&self, handle: impl vk::Handle, name: &str) {
        if let (Some(debug), Ok(name)) = (&self.debug, CString::new(name)) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
            // SAFETY: the handle was just made from this device.
            let _ = unsafe { debug.set_debug_utils_object_name(&info) };
        }
    }

    /// The fence timeout. A CPU driver can take minutes over one frame.
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(if self.adapter.gpu.kind == GpuKind::Cpu { 3600 } else { 20 })
    }

    /// After an error the work may still be pending.
    pub fn wait_for(&self, fence: vk::Fence, timeout: Duration) -> Result<()> {
        // SAFETY: the fence is this device's.
        check_result(unsafe { self.raw.wait_for_fences(&[fence], true, timeout.as_nanos() as u64) })
    }

    pub fn wait_idle(&self) -> Result<()> {
        let _queue = self.queue();
        // SAFETY: the queue is locked.
        check_result(unsafe { self.raw.device_wait_idle() })
    }
}
