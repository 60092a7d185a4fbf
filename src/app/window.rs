//! The window as it first opens: its size, its icon, and the name by which the desktop knows it.

use anyhow::{Context, Result};
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Icon, Window};

const PREFERRED_SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 720.0);
/// The share of a screen's height that is left for the title bar and the desktop's panels.
const SCREEN_MARGIN: f64 = 0.1;

/// It is hidden, because a screen reader has to be connected before it is first shown.
pub fn create_window(events: &ActiveEventLoop) -> Result<Window> {
    let icon =
        image::load_from_memory(include_bytes!("../../assets/icon.png"))?.thumbnail(64, 64).into_rgba8();
    let icon = Icon::from_rgba(icon.to_vec(), icon.width(), icon.height())?;
    // Wayland has no primary monitor.
    let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
    let size = monitor.map_or(PREFERRED_SIZE, |it| size_on(it.size().to_logical(it.scale_factor())));
    let attributes = Window::default_attributes()
        .with_title("Bunnyroids")
        .with_window_icon(Some(icon))
        .with_inner_size(size)
        .with_visible(false);
    // This is the name of the desktop entry. It also sets X11's class.
    #[cfg(all(unix, not(target_os = "macos")))]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
        attributes,
        "games.bunnyroids.Bunnyroids",
        "bunnyroids",
    );
    events.create_window(attributes).context("cannot open a window")
}

fn size_on(screen: LogicalSize<f64>) -> LogicalSize<f64> {
    let room = (screen.width / PREFERRED_SIZE.width)
        .min((1.0 - SCREEN_MARGIN) * screen.height / PREFERRED_SIZE.height);
    // A monitor whose mode is not known has no size.
    let scale = if room > 0.0 { room.min(1.0) } else { 1.0 };
    LogicalSize::new((PREFERRED_SIZE.width * scale).round(), (PREFERRED_SIZE.height * scale).round())
}

#[test]
fn the_first_window_fits_the_screen() {
    let size = |screen: [u32; 2]| <[u32; 2]>::from(size_on(screen.into()));
    assert_eq!([[3840, 2160], [1280, 800], [0, 0]].map(size), [[1280, 720]; 3]);
    assert_eq!([[1280, 720], [1024, 768]].map(size), [[1152, 648], [1024, 576]]);
}
