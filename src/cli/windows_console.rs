//! On Windows the game is a console program, so that a terminal waits for it and shows what it prints.
//!
//! A double click should open no console. The manifest sees to that from Windows 11 24H2 on, and this closes the one
//! that an older Windows opens.

use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

/// The number of processes that use this one's console, with this one.
fn console_users() -> u32 {
    // SAFETY: the list has room for one id.
    unsafe { GetConsoleProcessList(&mut 0, 1) }
}

pub fn close_own_console() {
    if console_users() == 1 {
        // SAFETY: Rust's standard streams treat a closed console as an empty one.
        unsafe { FreeConsole() };
    }
}

/// Shows it in a dialog, if there is no console in which it could have been read.
pub fn show_error(message: &str) {
    if console_users() == 0 {
        let [text, title] =
            [message, "Bunnyroids"].map(|text| Vec::from_iter(text.encode_utf16().chain([0])));
        // SAFETY: both strings end with a zero, and outlive the call.
        unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR) };
    }
}
