//! Swapchain call sequences under validation, on a private Xvfb. A real event loop produces them only by chance.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::ptr::NonNull;
use std::sync::Arc;

use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle, XlibDisplayHandle,
    XlibWindowHandle,
};
use x11_dl::xlib::{Display, Xlib};

use crate::render::tests::{lit_from, sphere_scene};
use crate::render::{DeviceOptions, Options, Quality, Renderer, validation_failures};

struct TestWindow {
    xlib: Xlib,
    display: NonNull<Display>,
    id: u64,
    server: Child,
}

impl TestWindow {
    fn open() -> Self {
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -screen 0 320x240x24 -nolisten tcp -terminate".split(' '));
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = command.spawn().expect("Xvfb: run scripts/setup --test");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (xlib, name) = (Xlib::open().unwrap(), std::ffi::CString::new(format!(":{number}")).unwrap());
        // SAFETY: the display is checked before it is used.
        unsafe {
            let display = NonNull::new((xlib.XOpenDisplay)(name.as_ptr())).unwrap();
            let root = (xlib.XDefaultRootWindow)(display.as_ptr());
            let id = (xlib.XCreateSimpleWindow)(display.as_ptr(), root, 0, 0, 64, 48, 0, 0, 0);
            (xlib.XMapWindow)(display.as_ptr(), id);
            (xlib.XSync)(display.as_ptr(), 0);
            Self { xlib, display, id, server }
        }
    }

    fn resize(&self, [width, height]: [u32; 2]) {
        // SAFETY: the display is open, and the window is on it.
        unsafe {
            (self.xlib.XResizeWindow)(self.display.as_ptr(), self.id, width, height);
            (self.xlib.XSync)(self.display.as_ptr(), 0);
        }
    }
}

impl Drop for TestWindow {
    fn drop(&mut self) {
        // SAFETY: the surface holds the window, so it is gone.
        unsafe { (self.xlib.XCloseDisplay)(self.display.as_ptr()) };
        // `-terminate` ends the server when its last client leaves.
        let _ = self.server.wait();
    }
}

impl HasDisplayHandle for TestWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        // SAFETY: the display stays open until `self` is dropped.
        Ok(unsafe { DisplayHandle::borrow_raw(XlibDisplayHandle::new(Some(self.display.cast()), 0).into()) })
    }
}

impl HasWindowHandle for TestWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: the window lasts as long as the display.
        Ok(unsafe { WindowHandle::borrow_raw(XlibWindowHandle::new(self.id).into()) })
    }
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn anything_may_happen_between_waiting_for_a_frame_and_drawing_it() {
    #[expect(clippy::arc_with_non_send_sync, reason = "`for_window` takes an `Arc`")]
    let window = Arc::new(TestWindow::open());
    let device_options = DeviceOptions { validate: true, ..DeviceOptions::default() };
    let mut renderer = Renderer::for_window(window.clone(), &device_options).unwrap();
    let (scene, frame, low) = (sphere_scene(&[0.0]), lit_from(&[0.0]), Options::of(Quality::Low));
    let steps = [
        ([64, 48], low),
        ([64, 48], low),
        ([80, 60], low),
        ([80, 60], Options { vsync: false, ..low }),
        ([80, 60], Options { vsync: false, scale: 0.5, ..low }),
        ([0, 0], low),
        ([80, 60], low),
    ];
    for (size, options) in steps {
        // More often than there are swapchain images, so that acquiring one for each call would fail.
        (0..8).for_each(|_| renderer.wait_for_frame().unwrap());
        let is_visible = size != [0, 0];
        if is_visible {
            window.resize(size);
        }
        renderer.resize(size);
        for _ in 0..2 {
            // An acquire can time out on a busy machine, which skips that frame.
            let is_drawn = (0..100).any(|_| renderer.draw(&scene, &frame, &options).unwrap());
            assert_eq!(is_drawn, is_visible, "{size:?}");
        }
    }
    renderer.wait_for_frame().unwrap();
    drop(renderer);
    assert_eq!(validation_failures(), 0);
}
