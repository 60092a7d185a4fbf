//! The real window, under Xvfb, driven by xdotool.

mod desktop;
mod editing;
mod log;
mod looks;
mod making;
mod menus;
mod namespaces;
mod pad;
mod playing;
mod stalls;
mod wayland;
