//! Device memory, and buffers in it.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result};
use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::device::Device;
use super::owned::Owned;

pub struct Memory {
    allocation: Allocation,
    device: Arc<Device>,
}

impl Memory {
    /// `bind` is given the memory and the offset in it.
    pub fn allocate_and_bind(
        device: &Arc<Device>,
        name: &str,
        requirements: vk::MemoryRequirements,
        (location, linear): (MemoryLocation, bool),
        bind: impl FnOnce(vk::DeviceMemory, u64) -> ash::prelude::VkResult<()>,
    ) -> Result<Self> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let allocation = (device.allocator().allocate(&AllocationCreateDesc {
            name,
            requirements,
            location,
            linear,
            allocation_scheme,
        }))
        .with_context(|| format!("the GPU has no room for {name}"))?;
        let memory = Self { allocation, device: device.clone() };
        // SAFETY: the handle is only bound, never freed or mapped.
        bind(unsafe { memory.allocation.memory() }, memory.allocation.offset())?;
        Ok(memory)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Err(error) = self.device.allocator().free(std::mem::take(&mut self.allocation)) {
            log::warn!("could not free GPU memory: {error}");
        }
    }
}

pub struct Buffer {
    buffer: Owned<vk::Buffer>,
    memory: Memory,
    name: String,
    usage: vk::BufferUsageFlags,
    location: MemoryLocation,
    size: usize,
}

impl Buffer {
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        size: usize,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        let size = size.max(256);
        let buffer =
            Owned::new(device, name, &vk::BufferCreateInfo::default().size(size as u64).usage(usage))?;
        // SAFETY: the buffer is this device's.
        let requirements = unsafe { device.raw.get_buffer_memory_requirements(buffer.raw) };
        // SAFETY: the memory was allocated to this buffer's requirements.
        let bind = |memory, offset| unsafe { device.raw.bind_buffer_memory(buffer.raw, memory, offset) };
        let memory = Memory::allocate_and_bind(device, name, requirements, (location, true), bind)?;
        Ok(Self { buffer, memory, name: name.to_owned(), usage, location, size })
    }

    /// A persistently mapped buffer, which the CPU writes and the GPU reads.
    pub fn mapped(
        device: &Arc<Device>,
        name: &str,
        size: usize,
        usage: vk::BufferUsageFlags,
    ) -> Result<Self> {
        Self::new(device, name, size, usage, MemoryLocation::CpuToGpu)
    }

    /// A storage buffer that only the GPU touches.
    pub fn storage(
        device: &Arc<Device>,
        name: &str,
        size: usize,
        more: vk::BufferUsageFlags,
    ) -> Result<Self> {
        Self::new(device, name, size, vk::BufferUsageFlags::STORAGE_BUFFER | more, MemoryLocation::GpuOnly)
    }

    /// A mapped buffer that the GPU copies to and the CPU reads.
    pub fn read_back(device: &Arc<Device>, name: &str, size: usize) -> Result<Self> {
        Self::new(device, name, size, vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuToCpu)
    }

    /// A staging buffer. It asks for cached host memory, because `CpuToGpu` prefers the GPU's own
    /// mappable memory (the BAR), of which there may be only 256 MiB.
    pub fn staging(device: &Arc<Device>, name: &str, size: usize) -> Result<Self> {
        Self::new(device, name, size, vk::BufferUsageFlags::TRANSFER_SRC, MemoryLocation::GpuToCpu)
    }

    pub fn raw(&self) -> vk::Buffer {
        self.buffer.raw
    }

    pub fn capacity<T>(&self) -> usize {
        self.size / size_of::<T>()
    }

    /// Replaces a buffer that is too small for `count` items, and returns whether it did.
    pub fn reserve<T>(&mut self, count: usize) -> Result<bool> {
        let size = count * size_of::<T>();
        let grows = size > self.size;
        if grows {
            let size = size + (size / 2).min(1 << 20);
            *self = Self::new(&self.buffer.device, &self.name, size, self.usage, self.location)?;
        }
        Ok(grows)
    }

    /// The first `count` items of a mapped buffer.
    pub fn items<T: Pod>(&mut self, count: usize) -> &mut [T] {
        let bytes = self.memory.allocation.mapped_slice_mut().expect("the buffer is mapped");
        bytemuck::cast_slice_mut(&mut bytes[..count * size_of::<T>()])
    }

    pub fn write<T: Pod>(&mut self, items: &[T]) -> Result<()> {
        self.reserve::<T>(items.len())?;
        self.items(items.len()).copy_from_slice(items);
        self.count_upload::<T>(items.len());
        Ok(())
    }

    /// For the statistics, after a write through [`Self::items`].
    pub fn count_upload<T>(&self, count: usize) {
        self.buffer.device.uploaded_bytes.fetch_add((count * size_of::<T>()) as u64, Ordering::Relaxed);
    }
}
