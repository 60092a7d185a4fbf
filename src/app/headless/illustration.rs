//! A problem for the terminal, with its line and the text at fault underlined.

use miette::{
    LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents, NamedSource, Report, SourceCode,
    SourceSpan, SpanContents,
};

use crate::assets::text::printable;
use crate::assets::{Problem, Severity};

pub fn illustrated(problem: &Problem) -> Report {
    let mut diagnostic =
        MietteDiagnostic::new(printable(&problem.message)).with_severity(match problem.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        });
    diagnostic.help = Some(printable(&problem.help)).filter(|help| !help.is_empty());
    if problem.source.is_empty() {
        diagnostic.message = Problem { help: String::new(), ..problem.clone() }.to_string();
        return Report::new(diagnostic);
    }
    let offset = |end: usize| printable(&problem.source[..end]).len();
    let label = LabeledSpan::underline(offset(problem.span.start)..offset(problem.span.end));
    let line = OneLine { index: problem.line.saturating_sub(1) as usize, text: printable(&problem.source) };
    Report::new(diagnostic.with_label(label))
        .with_source_code(NamedSource::new(printable(&problem.file), line))
}

/// A problem keeps only the line at fault.
struct OneLine {
    index: usize,
    text: String,
}

impl SourceCode for OneLine {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let whole = (0, self.text.len()).into();
        Ok(Box::new(MietteSpanContents::new(self.text.as_bytes(), whole, self.index, span.offset(), 1)))
    }
}
