//! How to create the Vulkan instance and device.

use super::DeviceClass;

#[derive(Clone, Debug, Default)]
pub struct DeviceOptions {
    /// An adapter's index, or part of its name.
    pub gpu: Option<String>,
    /// Overrides the class that the adapter's type implies.
    pub device_class: Option<DeviceClass>,
    /// Enables the validation layer, with synchronisation checks.
    pub validate: bool,
    /// Loads RenderDoc before the instance is created.
    pub renderdoc: bool,
}
