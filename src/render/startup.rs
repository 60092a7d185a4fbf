//! What the command line can ask of Vulkan.

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Vulkan")]
pub struct Startup {
    /// Use this GPU; `doctor` lists them
    #[arg(long, global = true, value_name = "NAME|INDEX")]
    pub gpu: Option<String>,
    /// Turn on Vulkan validation with synchronisation checks, and fail on any message
    #[arg(long, global = true)]
    pub validate: bool,
    /// Load RenderDoc, so that F9 captures a frame
    #[arg(long, global = true)]
    pub renderdoc: bool,
    /// Ask for an sRGB target, or for a UNORM one, whatever suits the device
    #[arg(long, global = true, hide = true)]
    pub srgb_target: Option<bool>,
}
