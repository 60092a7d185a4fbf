//! Chooses a swapchain's extent, image count, format and present mode. These are pure functions, because most
//! of their cases cannot be produced on a test machine.

use ash::vk;

/// `None` for a window with a side of 0.
pub fn size(capabilities: &vk::SurfaceCapabilitiesKHR, window: [u32; 2]) -> Option<[u32; 2]> {
    let current = capabilities.current_extent;
    let min = capabilities.min_image_extent;
    let max = capabilities.max_image_extent;
    let size = match current.width {
        // Wayland lets the application choose.
        u32::MAX => [window[0].max(min.width).min(max.width), window[1].max(min.height).min(max.height)],
        _ => [current.width, current.height],
    };
    (!size.contains(&0) && !window.contains(&0)).then_some(size)
}

/// One image is shown, one is drawn and one waits. With vsync, each further one would add a frame of lag.
pub fn image_count(capabilities: &vk::SurfaceCapabilitiesKHR) -> u32 {
    let max_count = if capabilities.max_image_count == 0 { u32::MAX } else { capabilities.max_image_count };
    capabilities.min_image_count.max(3).min(max_count)
}

/// The shaders encode sRGB themselves, so the format must not. Vulkan requires a surface that offers an
/// sRGB format to offer the matching UNORM format too.
pub fn format(supported: &[vk::SurfaceFormatKHR]) -> Option<vk::SurfaceFormatKHR> {
    use vk::Format as F;
    let best_first = [
        F::B8G8R8A8_UNORM,
        F::R8G8B8A8_UNORM,
        F::A8B8G8R8_UNORM_PACK32,
        F::A2R10G10B10_UNORM_PACK32,
        F::A2B10G10R10_UNORM_PACK32,
        F::R5G6B5_UNORM_PACK16,
        F::B5G6R5_UNORM_PACK16,
    ];
    let wanted = |format| vk::SurfaceFormatKHR { format, color_space: vk::ColorSpaceKHR::SRGB_NONLINEAR };
    best_first.map(wanted).into_iter().find(|wanted| supported.contains(wanted))
}

pub fn present_mode(supported: &[vk::PresentModeKHR], vsync: bool) -> vk::PresentModeKHR {
    let unsynchronised = [vk::PresentModeKHR::MAILBOX, vk::PresentModeKHR::IMMEDIATE];
    unsynchronised
        .into_iter()
        .find(|mode| !vsync && supported.contains(mode))
        .unwrap_or(vk::PresentModeKHR::FIFO)
}

/// The result of an acquire or a present, least severe first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Optimal,
    /// It still works, and the frame goes on.
    Suboptimal,
    OutOfDate,
}

impl Status {
    pub fn of(result: ash::prelude::VkResult<bool>) -> ash::prelude::VkResult<Self> {
        match result {
            Ok(false) => Ok(Self::Optimal),
            Ok(true) => Ok(Self::Suboptimal),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(Self::OutOfDate),
            Err(error) => Err(error),
        }
    }
}

/// Decides whether a swapchain of the right size is rebuilt. A suboptimal one is, because gamescope says in that way
/// that it can bypass its compositor. But some drivers say so on every frame, and a rebuild then does not help.
#[derive(Default)]
pub struct RebuildPolicy {
    /// The optimal frames that have to come before a suboptimal one is believed again.
    distrust: u32,
}

impl RebuildPolicy {
    /// Call it once a frame, with the status of the last.
    pub fn needs_rebuild(&mut self, status: Status) -> bool {
        let is_believed = self.distrust == 0;
        self.distrust = if status == Status::Suboptimal { 60 } else { self.distrust.saturating_sub(1) };
        status == Status::OutOfDate || status == Status::Suboptimal && is_believed
    }
}

#[cfg(test)]
mod tests {
    use super::super::image::extent;
    use super::*;

    fn capabilities(current: [u32; 2]) -> vk::SurfaceCapabilitiesKHR {
        let sizes = vk::SurfaceCapabilitiesKHR::default()
            .min_image_extent(extent([1, 1]))
            .max_image_extent(extent([4096; 2]));
        sizes.current_extent(extent(current)).min_image_count(2)
    }

    #[test]
    fn a_minimised_window_has_no_size() {
        assert_eq!(size(&capabilities([0, 0]), [800, 600]), None);
        assert_eq!(size(&capabilities([u32::MAX; 2]), [800, 0]), None);
    }

    #[test]
    fn an_undefined_extent_becomes_the_clamped_window_size() {
        assert_eq!(size(&capabilities([u32::MAX; 2]), [5000, 600]), Some([4096, 600]));
        assert_eq!(size(&capabilities([640, 480]), [800, 600]), Some([640, 480]));
    }

    #[test]
    fn the_image_count_is_three_if_the_surface_allows_that() {
        let count = |(min, max)| image_count(&capabilities([1, 1]).min_image_count(min).max_image_count(max));
        assert_eq!([(1, 0), (2, 0), (3, 0), (4, 0), (2, 2)].map(count), [3, 3, 3, 4, 2]);
    }

    #[test]
    fn the_format_is_a_unorm_one_in_whatever_order_they_are_offered() {
        use vk::Format as F;
        let supported =
            [F::B8G8R8A8_SRGB, F::R16G16B16A16_SFLOAT, F::A2R10G10B10_UNORM_PACK32, F::B8G8R8A8_UNORM]
                .map(|f| vk::SurfaceFormatKHR::default().format(f));
        let chosen = [4, 3, 2].map(|count| format(&supported[..count]).map(|chosen| chosen.format));
        assert_eq!(chosen, [Some(F::B8G8R8A8_UNORM), Some(F::A2R10G10B10_UNORM_PACK32), None]);
    }

    #[test]
    fn without_vsync_fifo_is_only_the_last_resort() {
        use vk::PresentModeKHR as Mode;
        assert_eq!(
            [true, false].map(|vsync| present_mode(&[Mode::FIFO, Mode::IMMEDIATE], vsync)),
            [Mode::FIFO, Mode::IMMEDIATE]
        );
        assert_eq!(present_mode(&[Mode::FIFO], false), Mode::FIFO);
    }

    #[test]
    fn suboptimal_rebuilds_once_until_it_has_been_optimal_for_a_while_and_out_of_date_always() {
        let [optimal, suboptimal, out_of_date] =
            [Ok(false), Ok(true), Err(vk::Result::ERROR_OUT_OF_DATE_KHR)].map(|it| Status::of(it).unwrap());
        let mut policy = RebuildPolicy::default();
        let mut rebuilds = |pattern: &[Status]| {
            pattern.repeat(100).into_iter().filter(|&status| policy.needs_rebuild(status)).count()
        };
        assert_eq!([rebuilds(&[suboptimal]), rebuilds(&[optimal, suboptimal])], [1, 0]);
        assert_eq!([rebuilds(&[optimal]), rebuilds(&[suboptimal]), rebuilds(&[out_of_date])], [0, 1, 100]);
        assert!(Status::of(Err(vk::Result::ERROR_DEVICE_LOST)).is_err());
    }
}
