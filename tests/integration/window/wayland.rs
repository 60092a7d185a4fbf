//! The game on Wayland, in a weston that is itself a window on the test's X server.

use std::cmp::Reverse;
use std::fs;
use std::os::unix::fs::DirBuilderExt;
use std::process::{Command, Stdio};

use super::desktop::Desktop;
use super::log::Log;
use crate::common::{Process, eventually, send_signal};

/// Finds the game's window, if it is visible. Weston places it at random, and has no magenta of its own.
fn top_right_of_sky(desktop: &Desktop) -> Option<[u32; 2]> {
    let picture = desktop.picture("root");
    let sky = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [255, 0, 255]);
    sky.map(|(x, y, _)| [x, y]).min_by_key(|&[x, y]| (y, Reverse(x)))
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_minimised_host_with_vsync_on_keeps_its_guests() {
    let desktop = Desktop::new();
    let files = &desktop.files;
    fs::DirBuilder::new().mode(0o700).create(files.path("run")).unwrap();
    let variables = [("XDG_RUNTIME_DIR", files.path("run")), ("WAYLAND_DISPLAY", "game".into())];
    let mut weston = Command::new("weston");
    // Not `--use-pixman`, with which weston 10 crashes when the title bar's memory pool grows.
    weston.args("--backend=x11-backend.so --no-config --socket=game --width=1400 --height=820".split(' '));
    weston.envs(variables.clone()).env("DISPLAY", &desktop.display).stderr(Stdio::null());
    let _weston = Process(weston.spawn().expect("weston: run scripts/setup --test"));
    eventually("weston", || files.path("run/game").exists().then_some(()));

    let level = "f 0 0 0\nf 0 0 3\np -30 -1 -30  30 0 30  1 0 1 glow\nsky 1 0 1  1 0 1\nsun off";
    files.write("plain.level", level);
    desktop.set("vsync = true");
    let mut host = files.command("fight plain.level --host 127.0.0.1:0 --bots 0 --name Host --validate");
    let log = Log::of(host.envs(variables));
    let mut host = Process(host.spawn().unwrap());
    let address = log.address();
    eventually("the game's picture", || top_right_of_sky(&desktop));

    let mut guest = files.command(&format!("sim --join {address} --name Guest --player bot --ticks 36000"));
    let mut guest = Process(guest.stdout(Stdio::null()).spawn().unwrap());
    log.await_count("Guest joined", 1);
    let input = |command: &str| {
        desktop.run(&format!("xdotool {command}"));
        log.await_frame();
    };
    input("key Escape");
    // Weston has no key for it, so this clicks the button in the title bar.
    eventually("the window to go", || {
        let Some([x, y]) = top_right_of_sky(&desktop) else { return Some(()) };
        // Weston learns where the pointer is only when that enters from outside.
        input("mousemove 0 0");
        input(&format!("mousemove {} {}", x - 93, y - 18));
        input("mousemove_relative 1 0");
        input("click 1");
        None
    });
    // That is longer than the ten seconds of silence after which a guest gives up.
    log.await_ticks(12 * 60);
    assert!(guest.0.try_wait().unwrap().is_none() && log.text().ends_with("Guest joined\n"));

    desktop.run("xdotool key super+Tab");
    eventually("the window to come back", || top_right_of_sky(&desktop));
    send_signal(&host.0, "TERM");
    assert!(eventually("the host to end", || host.0.try_wait().unwrap()).success());
}
