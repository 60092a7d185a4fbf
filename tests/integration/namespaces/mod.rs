//! All that reaches beyond loopback, between network namespaces that the tests make. No packet can leave them.

mod discovery;
mod invites;

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::NamedTempFile;

use crate::common::{Process, Sandbox, eventually};

/// It lasts as long as the process that holds it.
pub struct Namespace(Process);

impl Namespace {
    pub fn first() -> Self {
        let mut unshare = Command::new("unshare");
        unshare.args(["--map-root-user", "--net"]);
        Self::new(unshare)
    }

    /// One that can be linked to this one.
    fn another(&self) -> Self {
        Self::new(self.command("unshare --net"))
    }

    /// `unshare` is that command, with its flags.
    fn new(mut unshare: Command) -> Self {
        let holder =
            unshare.args(["sh", "-c", "echo && exec cat"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut holder = Process(holder.spawn().unwrap());
        let is_made = BufReader::new(holder.0.stdout.take().unwrap()).lines().next().is_some();
        assert!(is_made, "this machine does not let a user make a network namespace");
        let network = |process: &str| std::fs::read_link(format!("/proc/{process}/ns/net")).unwrap();
        assert_ne!(network("self"), network(&holder.0.id().to_string()));
        let namespace = Self(holder);
        namespace.ip("link set lo up");
        namespace
    }

    fn id(&self) -> String {
        self.0.0.id().to_string()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--user", "--net", "--preserve-credentials", "--target", &self.id()]);
        command.args(line.split_whitespace());
        command
    }

    fn ip(&self, line: &str) {
        assert!(self.command(&format!("ip {line}")).status().unwrap().success(), "ip {line}");
    }

    pub fn game(&self, files: &Sandbox, arguments: &str) -> Command {
        let mut command = self.command("");
        command.arg(env!("CARGO_BIN_EXE_bunnyroids")).args(arguments.split_whitespace());
        command.env("BUNNYROIDS_HOME", files.path("home"));
        command
    }

    fn json(&self, files: &Sandbox, arguments: &str) -> Value {
        let output = self.game(files, &format!("{arguments} --json")).output().unwrap();
        assert!(output.status.success(), "{}", crate::common::stderr(&output));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn serve(&self, files: &Sandbox, arguments: &str) -> Process {
        let mut command = self.game(files, &format!("serve --seconds 120 {arguments}"));
        let mut server = Process(command.stdin(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
        let mut lines = BufReader::new(server.0.stderr.take().unwrap()).lines().map_while(Result::ok);
        assert!(lines.any(|line| line.starts_with("listening on")));
        std::thread::spawn(move || lines.for_each(drop));
        server
    }

    /// Returns its URL too.
    pub fn relay(&self, files: &Sandbox, arguments: &str) -> (Running, String) {
        let relay = Running::start(self.game(files, &format!("relay {arguments}")));
        let url = relay.await_line("listening on ", 1);
        (relay, url)
    }

    pub fn udp_sockets(&self) -> usize {
        let table =
            |name| std::fs::read_to_string(format!("/proc/{}/net/{name}", self.id())).unwrap_or_default();
        ["udp", "udp6"].map(|name| table(name).lines().skip(1).count()).iter().sum()
    }
}

/// A game with no window, with its console and its log.
pub struct Running {
    process: Process,
    log: NamedTempFile,
}

impl Running {
    fn start(mut command: Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.reopen().unwrap());
        Self { process: Process(command.spawn().unwrap()), log }
    }

    fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    /// Returns what follows `start` in the line that is the `count`th to begin with it.
    fn await_line(&self, start: &str, count: usize) -> String {
        eventually(start, || {
            let log = self.log();
            let mut lines =
                log.split_inclusive('\n').filter_map(|line| line.strip_prefix(start)?.strip_suffix('\n'));
            lines.nth(count - 1).map(str::to_owned)
        })
    }

    fn command(&mut self, line: &str) {
        writeln!(self.process.0.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Waits for it to succeed.
    fn report(mut self) -> Value {
        let report = std::io::read_to_string(self.process.0.stdout.take().unwrap()).unwrap();
        assert!(self.process.0.wait().unwrap().success());
        serde_json::from_str(&report).unwrap()
    }

    /// Waits for it to fail, and returns its log.
    fn failure(mut self) -> String {
        assert_eq!(self.process.0.wait().unwrap().code(), Some(1));
        self.log()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("A game's log:\n{}", self.log());
        }
    }
}
