//! Hears the validation layer, and counts what it finds.

use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicUsize, Ordering};

use ash::vk;

/// Outlives the renderer, so that a fault in its teardown counts too.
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

/// The loader talks about drivers that are not ours to mend, and a window can be resized between asking
/// for its size and using the answer.
fn is_our_fault(id: &CStr) -> bool {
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
    if is_our_fault(id.unwrap_or_default()) {
        FAILURES.fetch_add(1, Ordering::Relaxed);
        log::error!("{message}");
    } else {
        log::info!("{message}");
    }
    vk::FALSE
}

#[test]
fn only_the_loader_and_the_resize_race_are_excused() {
    assert!(is_our_fault(c"SYNC-HAZARD-WRITE-AFTER-READ") && is_our_fault(c""));
    assert!(
        !is_our_fault(c"Loader Message") && !is_our_fault(c"VUID-VkSwapchainCreateInfoKHR-imageExtent-01274")
    );
}
