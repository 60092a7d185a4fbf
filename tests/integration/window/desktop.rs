//! A private X server with a window manager, and the game's window on it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use image::RgbImage;

use super::log::Log;
use crate::common::{Process, Sandbox, eventually, send_signal};

pub struct Desktop {
    pub files: Sandbox,
    pub display: String,
    processes: [Process; 2],
}

impl Desktop {
    /// Its games draw few pixels and few frames, which leaves the cores to the tests that run beside it.
    pub fn new() -> Self {
        let desktop = Self::with_default_settings();
        desktop.set("");
        desktop
    }

    /// Writes these lines to the settings, after those that make drawing cheap.
    pub fn set(&self, settings: &str) {
        self.files.write("home/settings.toml", format!("render_scale = 25\nframe_cap = 10\n{settings}"));
    }

    pub fn with_default_settings() -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -screen 0 1600x900x24 -nolisten tcp -noreset".split(' '));
        let mut server = Process(
            server
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb: run scripts/setup --test"),
        );
        let display =
            format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let manager =
            Command::new("openbox").env("DISPLAY", &display).stdout(Stdio::null()).spawn().expect("openbox");
        let desktop = Self { files: Sandbox::new(), display, processes: [Process(manager), server] };
        eventually("the window manager", || desktop.try_run("xdotool get_num_desktops"));
        desktop
    }

    /// Stops the X server, as a hung desktop would, for as long as `meanwhile` runs.
    pub fn frozen<T>(&self, meanwhile: impl FnOnce() -> T) -> T {
        let [_, server] = &self.processes;
        send_signal(&server.0, "STOP");
        let result = meanwhile();
        send_signal(&server.0, "CONT");
        result
    }

    fn try_run(&self, line: &str) -> Option<Vec<u8>> {
        let mut words = line.split_whitespace();
        let output = Command::new(words.next().unwrap())
            .args(words)
            .env("DISPLAY", &self.display)
            .output()
            .expect(line);
        output.status.success().then_some(output.stdout)
    }

    pub fn run(&self, line: &str) -> String {
        String::from_utf8(self.try_run(line).expect(line)).unwrap().trim().to_owned()
    }

    pub fn picture(&self, window: &str) -> RgbImage {
        let file = self.try_run(&format!("import -silent -window {window} bmp3:-")).expect("import");
        image::load_from_memory(&file).unwrap().into_rgb8()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.files.command(&format!("{arguments} --validate"));
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    /// Starts the game, with validation, and waits for its window to have this title.
    pub fn open(&self, arguments: &str, title: &str) -> Game<'_> {
        self.open_with(&[], arguments, title)
    }

    pub fn open_with(&self, variables: &[(&str, &str)], arguments: &str, title: &str) -> Game<'_> {
        let mut command = self.command(arguments);
        command.envs(variables.iter().copied());
        self.start(command, title)
    }

    pub fn start(&self, mut command: Command, title: &str) -> Game<'_> {
        command.env("DISPLAY", &self.display);
        let log = Log::of(&mut command);
        let process = Process(command.spawn().unwrap());
        let search = format!("xdotool search --onlyvisible --all --pid {} --name Bunnyroids", process.0.id());
        let window =
            String::from_utf8(eventually("the window", || self.try_run(&search))).unwrap().trim().to_owned();
        let game = Game { desktop: self, process, window, log };
        game.xdotool("windowactivate --sync WINDOW");
        game.await_title(title);
        game
    }
}

pub struct Game<'a> {
    desktop: &'a Desktop,
    pub process: Process,
    window: String,
    pub log: Log,
}

impl Game<'_> {
    pub fn xdotool(&self, line: &str) -> String {
        self.desktop.run(&format!("xdotool {}", line.replace("WINDOW", &self.window)))
    }

    /// Runs xdotool's commands, which commas separate. The game takes in each before the next is run.
    pub fn input(&self, commands: &str) {
        for command in commands.split(", ") {
            self.xdotool(command);
            self.log.await_frame();
        }
    }

    pub fn hold(&self, key: &str, ticks: usize) {
        self.input(&format!("keydown {key}"));
        self.log.await_ticks(ticks);
        self.input(&format!("keyup {key}"));
    }

    pub fn await_title(&self, title: &str) {
        eventually(title, || {
            let name = self.desktop.try_run(&format!("xdotool getwindowname {}", self.window));
            let name = name.unwrap_or_else(|| panic!("the window closed before `{title}`"));
            (name == format!("Bunnyroids - {title}\n").as_bytes()).then_some(())
        });
        // A page is laid out on its first frame, and takes input from its second.
        self.log.await_frame();
    }

    pub fn press(&self, key: &str, title: &str) {
        self.xdotool(&format!("key {key}"));
        self.await_title(title);
    }

    /// Clicks at a position in a window of the default size.
    pub fn click(&self, [x, y]: [u32; 2], title: &str) {
        self.input(&format!("mousemove --window WINDOW {x} {y}"));
        self.xdotool("click 1");
        self.await_title(title);
    }

    pub fn picture(&self) -> RgbImage {
        self.desktop.picture(&self.window)
    }

    pub fn await_picture(&self, what: &str, is_right: impl Fn(&RgbImage) -> bool) {
        eventually(what, || is_right(&self.picture()).then_some(()));
    }

    pub fn resident_kib(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.0.id())).unwrap();
        status
            .lines()
            .find_map(|line| line.strip_prefix("RssAnon:")?.trim().strip_suffix(" kB")?.parse().ok())
            .unwrap()
    }

    /// Expects success, which also means no validation messages. Returns the log.
    pub fn await_exit(mut self) -> String {
        let status = eventually("the game to end", || self.process.0.try_wait().unwrap());
        assert!(status.success());
        self.log.text()
    }

    /// Quits a running game, and confirms the prompt.
    pub fn quit(self) -> String {
        self.press("q", "Quit?");
        self.xdotool("key q");
        self.await_exit()
    }
}
