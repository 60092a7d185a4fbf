//! Runs the real binary in a folder of its own.

pub mod gltf;
pub mod quake3;

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output};
use std::time::{Duration, Instant};

use serde_json::Value;

/// A temporary working directory that is also the game's home, so that no test touches the user's files.
pub struct Sandbox {
    folder: tempfile::TempDir,
    /// The `--device-class` that every command is given, if any.
    pub class: Option<&'static str>,
}

impl Sandbox {
    pub fn new() -> Self {
        #[cfg(unix)]
        stop_ignoring_signals();
        Self { folder: tempfile::tempdir().unwrap(), class: None }
    }

    /// One for each of the renderer's two code paths.
    pub fn of_each_class() -> [Self; 2] {
        ["gpu", "cpu"].map(|class| Self { class: Some(class), ..Self::new() })
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    /// `arguments` are split at spaces. So is `BUNNYROIDS_COMMAND`, which names another build to test, after
    /// its emulator if it needs one.
    pub fn command(&self, arguments: &str) -> Command {
        let other = std::env::var("BUNNYROIDS_COMMAND").unwrap_or_default();
        let mut words = other.split_whitespace();
        let mut command = Command::new(words.next().unwrap_or(env!("CARGO_BIN_EXE_bunnyroids")));
        command.args(words).args(arguments.split_whitespace()).current_dir(self.folder.path());
        command.args(self.class.map(|class| format!("--device-class={class}")));
        command.env("BUNNYROIDS_HOME", self.path("home")).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// Expects success.
    pub fn json(&self, arguments: &str) -> Value {
        let output = self.run(&format!("{arguments} --json"));
        assert!(output.status.success(), "{arguments}: {}", stderr(&output));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Expects `status`, and returns the message.
    pub fn failure(&self, arguments: &str, status: i32) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status.code(), Some(status), "{arguments}: {}", stderr(&output));
        stderr(&output)
    }
}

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
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// The size of a test: `long` when `BUNNYROIDS_LONG` is set.
pub fn scaled<T>(short: T, long: T) -> T {
    if std::env::var_os("BUNNYROIDS_LONG").is_some() { long } else { short }
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// The game goes on ignoring a signal that its parent ignores, as the tests do under `nohup`. A child inherits no
/// handler, so this gives every game the default.
#[cfg(unix)]
fn stop_ignoring_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT};
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        for signal in [SIGHUP, SIGINT] {
            signal_hook::flag::register_conditional_default(signal, std::sync::Arc::new(true.into()))
                .unwrap();
        }
    });
}

/// `signal` is a name such as `TERM`.
#[cfg(unix)]
pub fn send_signal(process: &Child, signal: &str) {
    let kill = format!("kill -{signal} {}", process.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
