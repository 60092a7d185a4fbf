//! `doctor`: what this machine has, and how to get what it lacks.

use anyhow::Result;

use super::report::print_line;
use crate::assets::text::printable;
use crate::render::{DeviceOptions, VulkanInfo, choose_gpu, vulkan_info};

pub fn run(device: &DeviceOptions) -> Result<()> {
    let report = |what: &str, is_there: bool, otherwise: &str| {
        print_line(format_args!("{what}: {}", if is_there { "found" } else { otherwise }))
    };
    let has_display = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    report(
        "Display",
        has_display,
        "missing. Playing needs X11 or Wayland; check, sim, serve, screenshot and bench do not",
    )?;

    let VulkanInfo { gpus, has_validation, has_renderdoc } = vulkan_info(device.device_class)?;
    report(
        "Validation layer",
        has_validation,
        "missing. Only --validate needs it: install vulkan-validationlayers or the Vulkan SDK",
    )?;
    report("RenderDoc", has_renderdoc, "missing. Only captures need it: install renderdoc")?;
    print_line("GPUs:")?;
    for (index, gpu) in gpus.iter().enumerate() {
        let unusable_reason =
            gpu.unusable_reason.map(|unusable_reason| format!("; {unusable_reason}")).unwrap_or_default();
        print_line(format_args!(
            "  {index}: {} ({}, Vulkan {}.{}{unusable_reason})",
            printable(&gpu.name),
            gpu.kind.name(),
            gpu.vulkan.0,
            gpu.vulkan.1
        ))?;
    }
    let (index, why) = choose_gpu(&gpus, device.gpu.as_deref())?;
    print_line(format_args!("Chosen: {} ({why})", printable(&gpus[index].name)))?;
    print_line(format_args!("Driver: {}", printable(&gpus[index].driver)))?;
    print_line(format_args!("Device class: {}", gpus[index].class.name()))
}
