//! A private X server with a window manager, and the game's window on it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use image::RgbImage;
use tempfile::NamedTempFile;

use crate::common::{Sandbox, send_signal};

/// Ends a process when the test ends, however it ends.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Polls until `attempt` returns a value. The timeout only ends a test that has failed.
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

pub struct Desktop {
    pub files: Sandbox,
    pub display: String,
    processes: [Process; 2],
    /// A game drawn on the CPU uses every core, so these tests take turns.
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    pub fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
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
        let desktop =
            Self { files: Sandbox::new(), display, processes: [Process(manager), server], _turn: turn };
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
        let png = self.try_run(&format!("import -silent -window {window} png24:-")).expect("import");
        image::load_from_memory(&png).unwrap().into_rgb8()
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
        let log = NamedTempFile::new().unwrap();
        let process = Process(command.stderr(log.reopen().unwrap()).spawn().unwrap());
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
    log: NamedTempFile,
}

impl Game<'_> {
    pub fn xdotool(&self, line: &str) -> String {
        self.desktop.run(&format!("xdotool {}", line.replace("WINDOW", &self.window)))
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    /// The address that it listens on.
    pub fn address(&self) -> String {
        self.log().lines().find_map(|line| Some(line.split_once("listening on ")?.1.to_owned())).unwrap()
    }

    pub fn await_log(&self, text: &str, count: usize) {
        eventually(&format!("{count} of `{text}`"), || {
            (self.log().matches(text).count() >= count).then_some(())
        });
    }

    pub fn await_title(&self, title: &str) {
        eventually(title, || {
            let name = self.desktop.try_run(&format!("xdotool getwindowname {}", self.window));
            let name = name.unwrap_or_else(|| panic!("the window closed before `{title}`:\n{}", self.log()));
            (name == format!("Bunnyroids - {title}\n").as_bytes()).then_some(())
        });
        // A page is laid out on its first frame, and takes input from its second.
        self.xdotool("sleep 0.4");
    }

    pub fn press(&self, key: &str, title: &str) {
        self.xdotool(&format!("key {key}"));
        self.await_title(title);
    }

    /// Clicks at a position in a window of the default size.
    pub fn click(&self, [x, y]: [u32; 2], title: &str) {
        self.xdotool(&format!("mousemove --window WINDOW {x} {y} sleep 0.2 click 1"));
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
        assert!(status.success(), "{}", self.log());
        self.log()
    }

    /// Quits a running game, and confirms the prompt.
    pub fn quit(self) -> String {
        self.press("q", "Quit?");
        self.xdotool("key q");
        self.await_exit()
    }
}
