//! A framebuffer, with the pass and the size that it was made for.

use anyhow::Result;
use ash::vk;

use super::owned::Owned;

pub struct Framebuffer {
    pub framebuffer: Owned<vk::Framebuffer>,
    pub pass: vk::RenderPass,
    pub size: [u32; 2],
}

impl Framebuffer {
    pub fn new(
        name: &str,
        pass: &Owned<vk::RenderPass>,
        views: &[vk::ImageView],
        size: [u32; 2],
    ) -> Result<Self> {
        let info = vk::FramebufferCreateInfo::default().render_pass(pass.raw).attachments(views);
        let framebuffer = pass.device.create(name, &info.width(size[0]).height(size[1]).layers(1))?;
        Ok(Self { framebuffer, pass: pass.raw, size })
    }
}
