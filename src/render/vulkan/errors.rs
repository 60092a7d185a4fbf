//! Vulkan errors: messages for failed calls, and the debug messenger that counts validation failures.

use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, anyhow};
use ash::prelude::VkResult;
use ash::vk;

/// Converts a `VkResult`, with plain messages for the errors that a player can meet.
#[track_caller]
pub fn check_result<T>(result: VkResult<T>) -> Result<T> {
    let call = std::panic::Location::caller();
    result.map_err(|error| match error {
        vk::Result::ERROR_DEVICE_LOST | vk::Result::TIMEOUT => {
            anyhow!("the GPU stopped answering, as can happen after sleep or a driver update; start the game again")
        }
        vk::Result::ERROR_SURFACE_LOST_KHR => anyhow!("the window's display went away"),
        _ => anyhow!("Vulkan gave {error:?} at {call}; update the driver, or choose another GPU with --gpu"),
    })
}

/// Outlives the renderer, so that an error in its teardown counts too.
static FAILURES: AtomicUsize = AtomicUsize::new(0);

pub fn validation_failures() -> usize {
    FAILURES.load(Ordering::Relaxed)
}

pub fn messenger_info() -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(Type::GENERAL | Type::VALIDATION | Type::PERFORMANCE)
        .pfn_user_callback(Some(on_message))
}

/// Ignores the loader's messages about other drivers, and the unavoidable race in which a window is resized
/// between the query for its extent and the creation of the swapchain.
fn is_failure(id: &CStr) -> bool {
    ![
        c"Loader Message",
        c"VUID-VkSwapchainCreateInfoKHR-imageExtent-01274",
        c"VUID-VkSwapchainCreateInfoKHR-pNext-07781",
    ]
    .contains(&id)
}

unsafe extern "system" fn on_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the data and its strings are valid for the length of the call.
    let (id, message) = unsafe { ((*data).message_id_name_as_c_str(), (*data).message_as_c_str()) };
    let message = message.unwrap_or_default().to_string_lossy();
    if is_failure(id.unwrap_or_default()) {
        FAILURES.fetch_add(1, Ordering::Relaxed);
        log::error!("{message}");
    } else {
        log::info!("{message}");
    }
    vk::FALSE
}

#[test]
fn only_the_loader_and_the_resize_race_are_ignored() {
    assert!(is_failure(c"SYNC-HAZARD-WRITE-AFTER-READ") && is_failure(c""));
    assert!(
        !is_failure(c"Loader Message") && !is_failure(c"VUID-VkSwapchainCreateInfoKHR-imageExtent-01274")
    );
}

#[test]
fn a_lost_or_hung_device_gives_a_plain_message() {
    for error in [vk::Result::ERROR_DEVICE_LOST, vk::Result::TIMEOUT] {
        assert!(check_result::<()>(Err(error)).unwrap_err().to_string().contains("start the game again"));
    }
}

#[test]
fn an_unexpected_result_names_its_call() {
    let (error, line) = (check_result::<()>(Err(vk::Result::ERROR_UNKNOWN)).unwrap_err(), line!());
    assert!(error.to_string().contains(&format!("ERROR_UNKNOWN at {}:{line}:", file!())), "{error}");
}
