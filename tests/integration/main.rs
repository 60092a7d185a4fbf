//! Every test that runs the real binary, and the checks of the source's layout. They are one program, so that
//! they are linked once and run side by side.

// Tests that send signals run only on Unix, which leaves their helpers unused elsewhere.
#![cfg_attr(not(unix), allow(dead_code, unused_imports))]

mod check;
mod common;
mod golden;
mod gpu;
mod layout;
mod mods;
#[cfg(target_os = "linux")]
mod namespaces;
mod network;
mod outputs;
mod replay;
mod sharing;
mod sim;
#[cfg(target_os = "linux")]
mod window;
