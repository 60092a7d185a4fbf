//! The game on Wayland, in a weston that is itself a window on the test's X server.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::os::unix::fs::DirBuilderExt;
use std::process::{Command, Stdio};
use std::time::Instant;

use super::desktop::{Desktop, Process, eventually};
use crate::common::send_signal;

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
    files.write("home/settings.toml", "vsync = true");
    let mut host = files.command("fight plain.level --host 127.0.0.1:0 --bots 0 --name Host --validate");
    let mut host =
        Process(host.envs(variables).stderr(File::create(files.path("log")).unwrap()).spawn().unwrap());
    let log = || fs::read_to_string(files.path("log")).unwrap();
    let address =
        eventually("the host", || Some(log().split_once("listening on ")?.1.lines().next()?.to_owned()));
    eventually("the game's picture", || {
        assert!(host.0.try_wait().unwrap().is_none(), "{}", log());
        top_right_of_sky(&desktop)
    });

    // For longer than the ten seconds of silence after which a guest gives up.
    let mut guest = files.command(&format!("sim --join {address} --name Guest --player bot --ticks 1800"));
    let mut guest = Process(guest.stdout(Stdio::null()).spawn().unwrap());
    eventually("the guest", || log().contains("Guest joined").then_some(()));
    desktop.run("xdotool key Escape sleep 1");
    // Weston has no key for it, so this clicks the button in the title bar.
    eventually("the window to go", || {
        let Some([x, y]) = top_right_of_sky(&desktop) else { return Some(()) };
        // Weston learns where the pointer is only when that enters from outside.
        desktop.run(&format!("xdotool mousemove 0 0 sleep 0.2 mousemove {} {} sleep 0.2", x - 93, y - 18));
        desktop.run("xdotool mousemove_relative 1 0 sleep 0.3 click 1 sleep 1");
        None
    });
    let hidden_at = Instant::now();
    assert!(guest.0.wait().unwrap().success(), "{}", log());
    assert!(hidden_at.elapsed().as_secs() > 11, "the guest left too soon to show anything");

    desktop.run("xdotool key super+Tab");
    eventually("the window to come back", || top_right_of_sky(&desktop));
    send_signal(&host.0, "TERM");
    assert!(eventually("the host to end", || host.0.try_wait().unwrap()).success(), "{}", log());
}
