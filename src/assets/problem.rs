//! Diagnostics: where a file is wrong, why, and how to fix it.

use std::fmt;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub severity: Severity,
    pub file: String,
    /// Counted from 1; 0 stands for the whole file.
    pub line: u32,
    pub message: String,
    pub help: String,
    /// The line as written, and the bytes of it that are at fault.
    pub source: String,
    pub span: Range<usize>,
}

impl Problem {
    pub fn in_file(file: &str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            file: file.to_owned(),
            line: 0,
            message: message.into(),
            help: String::new(),
            source: String::new(),
            span: 0..0,
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// The message and its fix as one phrase.
    pub fn explanation(&self) -> String {
        if self.help.is_empty() { self.message.clone() } else { format!("{}; {}", self.message, self.help) }
    }
}

/// Replaces control characters and bidirectional overrides, so that a file cannot inject terminal escapes.
pub fn printable(text: &str) -> String {
    let reorders = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace('\t', " ").replace(|c: char| c.is_control() || reorders(c), "?")
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = if self.line > 0 { format!(":{}", self.line) } else { String::new() };
        f.write_str(&printable(&format!("{}{line}: {}", self.file, self.explanation())))
    }
}

impl std::error::Error for Problem {}

/// The problems of one load. Past `MAX_LISTED` of a severity, they are only counted.
#[derive(Clone, Debug, Default)]
pub struct Problems {
    list: Vec<Problem>,
    counts: [usize; 2],
}

impl Problems {
    /// Of each severity.
    pub(super) const MAX_LISTED: usize = 200;

    pub fn add(&mut self, problem: Problem) {
        let count = &mut self.counts[problem.severity as usize];
        *count += 1;
        if *count <= Self::MAX_LISTED {
            self.list.push(problem);
        }
    }

    pub(super) fn add_unlisted_warnings(&mut self, count: usize) {
        self.counts[Severity::Warning as usize] += count;
    }

    pub fn list(&self) -> &[Problem] {
        &self.list
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.counts[severity as usize]
    }

    /// With this many errors the file is probably of another format, so reading stops.
    pub fn has_too_many_errors(&self) -> bool {
        self.errors() > 1000
    }

    pub fn errors(&self) -> usize {
        self.count(Severity::Error)
    }
}

/// Shows the first error.
impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(first) = self.list.iter().find(|problem| problem.severity == Severity::Error) {
            write!(f, "{first}")?;
        }
        match self.errors() {
            0 | 1 => Ok(()),
            errors => write!(f, " (and {} more: `bunnyroids check` lists them)", errors - 1),
        }
    }
}

impl std::error::Error for Problems {}
