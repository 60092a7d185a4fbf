//! An RAII wrapper for a Vulkan handle, which also gives it a debug name.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::device::Device;
use super::errors::check_result;

pub struct Owned<T: Object> {
    pub raw: T,
    pub device: Arc<Device>,
}

pub trait Object: vk::Handle + Copy {
    /// # Safety
    /// The object is this device's, and no longer in use.
    unsafe fn destroy(self, device: &ash::Device);
}

/// A `Vk…CreateInfo`, and the kind of object that it creates.
pub trait CreateInfo {
    type Object: Object;

    /// # Safety
    /// The handles in it are this device's.
    unsafe fn create(&self, device: &ash::Device) -> ash::prelude::VkResult<Self::Object>;
}

impl<T: Object> Owned<T> {
    pub fn new(device: &Arc<Device>, name: &str, info: &impl CreateInfo<Object = T>) -> Result<Self> {
        // SAFETY: a renderer has one device, and `ash`'s builders borrow all that they point to.
        Ok(Self::from_raw(device, name, check_result(unsafe { info.create(&device.raw) })?))
    }

    pub fn from_raw(device: &Arc<Device>, name: &str, raw: T) -> Self {
        device.name(raw, name);
        Self { raw, device: device.clone() }
    }
}

impl<T: Object> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: owners drop it only once the GPU has finished with it.
        unsafe { self.raw.destroy(&self.device.raw) };
    }
}

macro_rules! objects {
    ($($object:ident: $destroy:ident $(, $info:ident: $create:ident)?;)*) => {$(
        impl Object for vk::$object {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: guaranteed by the caller.
                unsafe { device.$destroy(self, None) }
            }
        }
        $(impl CreateInfo for vk::$info<'_> {
            type Object = vk::$object;

            unsafe fn create(&self, device: &ash::Device) -> ash::prelude::VkResult<vk::$object> {
                // SAFETY: guaranteed by the caller.
                unsafe { device.$create(self, None) }
            }
        })?
    )*};
}

objects! {
    Buffer: destroy_buffer, BufferCreateInfo: create_buffer;
    BufferView: destroy_buffer_view, BufferViewCreateInfo: create_buffer_view;
    CommandPool: destroy_command_pool, CommandPoolCreateInfo: create_command_pool;
    DescriptorPool: destroy_descriptor_pool, DescriptorPoolCreateInfo: create_descriptor_pool;
    DescriptorSetLayout: destroy_descriptor_set_layout, DescriptorSetLayoutCreateInfo: create_descriptor_set_layout;
    Fence: destroy_fence, FenceCreateInfo: create_fence;
    Framebuffer: destroy_framebuffer, FramebufferCreateInfo: create_framebuffer;
    Image: destroy_image, ImageCreateInfo: create_image;
    ImageView: destroy_image_view, ImageViewCreateInfo: create_image_view;
    Pipeline: destroy_pipeline;
    PipelineCache: destroy_pipeline_cache, PipelineCacheCreateInfo: create_pipeline_cache;
    PipelineLayout: destroy_pipeline_layout, PipelineLayoutCreateInfo: create_pipeline_layout;
    QueryPool: destroy_query_pool, QueryPoolCreateInfo: create_query_pool;
    RenderPass: destroy_render_pass, RenderPassCreateInfo: create_render_pass;
    Sampler: destroy_sampler, SamplerCreateInfo: create_sampler;
    Semaphore: destroy_semaphore, SemaphoreCreateInfo: create_semaphore;
    ShaderModule: destroy_shader_module, ShaderModuleCreateInfo: create_shader_module;
}
