//! The real window, under Xvfb, driven by xdotool.

#[path = "../common/mod.rs"]
mod common;
mod desktop;
mod editing;
mod making;
mod menus;
mod playing;
mod stalls;
mod wayland;
