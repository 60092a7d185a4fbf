//! What the command line can ask of Vulkan.

use super::DeviceClass;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Vulkan")]
pub struct Startup {
    /// Use this GPU; `doctor` lists them
    #[arg(long, global = true, value_name = "NAME|INDEX")]
    pub gpu: Option<String>,
    /// Take the code path and the defaults of this class of device, whatever the adapter is
    #[arg(long, global = true, value_enum, ignore_case = true, value_name = "CLASS")]
    pub device_class: Option<DeviceClass>,
    /// Turn on Vulkan validation with synchronisation checks, and fail on any message
    #[arg(long, global = true)]
    pub validate: bool,
    /// Load RenderDoc, so that F9 captures a frame
    #[arg(long, global = true)]
    pub renderdoc: bool,
    /// Accepted for scripts that pass it; every target is UNORM
    #[arg(long, global = true, hide = true)]
    pub srgb_target: Option<bool>,
}
