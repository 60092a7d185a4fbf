//! A pad that a test works by adding lines to a file, such as `South 1`, `South 0` and `LeftStickX -0.5`.

use std::fs::File;
use std::io::{BufRead, BufReader};

use super::merged_pads::Report;
use super::variant_named;

pub struct VirtualPad {
    file: BufReader<File>,
    /// What has been read of a line that is still being written.
    line: String,
}

impl VirtualPad {
    pub fn from_environment() -> Option<Self> {
        let file = File::open(std::env::var_os("BUNNYROIDS_VIRTUAL_PAD")?)
            .inspect_err(|error| log::warn!("cannot read BUNNYROIDS_VIRTUAL_PAD: {error}"));
        Some(Self { file: BufReader::new(file.ok()?), line: String::new() })
    }

    pub fn next_report(&mut self) -> Option<Report> {
        self.file.read_line(&mut self.line).ok()?;
        if !self.line.ends_with('\n') {
            return None;
        }
        let line = std::mem::take(&mut self.line);
        let report = parse(&line);
        if report.is_none() {
            log::warn!("`{}` is not a button or an axis, and a number from -1 to 1", line.trim());
        }
        report
    }
}

fn parse(line: &str) -> Option<Report> {
    let (name, value) = line.trim().split_once(char::is_whitespace)?;
    let value = value.trim().parse().ok().filter(|value: &f32| value.abs() <= 1.0)?;
    let button = variant_named(name).map(|button| Report::Button(button, value > 0.0));
    button.or_else(|| Some(Report::Axis(variant_named(name)?, value)))
}
