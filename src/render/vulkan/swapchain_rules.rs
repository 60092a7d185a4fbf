//! The decisions about a swapchain, apart from any window, because most of the cases cannot be had on
//! a test machine.

use ash::vk;

/// Nothing, for a window with a side of 0.
pub fn size(capabilities: &vk::SurfaceCapabilitiesKHR, window: [u32; 2]) -> Option<[u32; 2]> {
    let current = capabilities.current_extent;
    let min = capabilities.min_image_extent;
    let max = capabilities.max_image_extent;
    let size = match current.width {
        // Wayland leaves the choice to us.
        u32::MAX => [window[0].max(min.width).min(max.width), window[1].max(min.height).min(max.height)],
        _ => [current.width, current.height],
    };
    (!size.contains(&0) && !window.contains(&0)).then_some(size)
}

pub fn image_count(capabilities: &vk::SurfaceCapabilitiesKHR) -> u32 {
    let most = if capabilities.max_image_count == 0 { u32::MAX } else { capabilities.max_image_count };
    (capabilities.min_image_count + 1).min(most)
}

/// The shaders encode sRGB themselves, so the target must not. Vulkan requires a surface that offers an
/// sRGB format to offer its UNORM twin too.
pub fn format(offered: &[vk::SurfaceFormatKHR]) -> Option<vk::SurfaceFormatKHR> {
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
    best_first.map(wanted).into_iter().find(|wanted| offered.contains(wanted))
}

pub fn present_mode(offered: &[vk::PresentModeKHR], vsync: bool) -> vk::PresentModeKHR {
    let unsynchronised = [vk::PresentModeKHR::MAILBOX, vk::PresentModeKHR::IMMEDIATE];
    unsynchronised
        .into_iter()
        .find(|mode| !vsync && offered.contains(mode))
        .unwrap_or(vk::PresentModeKHR::FIFO)
}

/// What acquiring or presenting has said of the swapchain, mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Health {
    Good,
    /// It still works, and the frame goes on.
    Suboptimal,
    OutOfDate,
}

impl Health {
    pub fn of(result: ash::prelude::VkResult<bool>) -> ash::prelude::VkResult<Self> {
        match result {
            Ok(false) => Ok(Self::Good),
            Ok(true) => Ok(Self::Suboptimal),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(Self::OutOfDate),
            Err(error) => Err(error),
        }
    }

    /// Some drivers say suboptimal on every frame, so that alone rebuilds nothing.
    pub fn calls_for_rebuild(self, size: [u32; 2], wanted: [u32; 2]) -> bool {
        self == Self::OutOfDate || size != wanted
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
    fn where_the_choice_is_ours_it_is_the_windows_size_clamped() {
        assert_eq!(size(&capabilities([u32::MAX; 2]), [5000, 600]), Some([4096, 600]));
        assert_eq!(size(&capabilities([640, 480]), [800, 600]), Some([640, 480]));
    }

    #[test]
    fn there_is_one_image_more_than_the_least_within_the_most() {
        assert_eq!([0, 2].map(|most| image_count(&capabilities([1, 1]).max_image_count(most))), [3, 2]);
    }

    #[test]
    fn the_format_is_a_unorm_one_in_whatever_order_they_are_offered() {
        use vk::Format as F;
        let offers =
            [F::B8G8R8A8_SRGB, F::R16G16B16A16_SFLOAT, F::A2R10G10B10_UNORM_PACK32, F::B8G8R8A8_UNORM]
                .map(|f| vk::SurfaceFormatKHR::default().format(f));
        let chosen = [4, 3, 2].map(|count| format(&offers[..count]).map(|chosen| chosen.format));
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
    fn suboptimal_rebuilds_only_for_a_new_size_and_out_of_date_always() {
        let suboptimal = Health::of(Ok(true)).unwrap();
        assert!(
            !suboptimal.calls_for_rebuild([8, 6], [8, 6]) && suboptimal.calls_for_rebuild([8, 6], [9, 6])
        );
        assert!(
            Health::of(Err(vk::Result::ERROR_OUT_OF_DATE_KHR)).unwrap().calls_for_rebuild([8, 6], [8, 6])
        );
        assert!(Health::of(Err(vk::Result::ERROR_DEVICE_LOST)).is_err());
    }
}
