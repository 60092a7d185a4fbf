//! `check`: loads a level, a model or a mod, and reports every problem.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use glam::{DVec3, Vec3};
use indexmap::IndexMap;
use miette::{
    LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents, NamedSource, Report, SourceCode,
    SourceSpan, SpanContents,
};
use serde_json::json;

use super::args::ModsArg;
use super::report::{print_line, print_status};
use crate::assets::text::{folded, printable};
use crate::assets::{Bundle, Problem, Problems, Severity, built_in_meant_by, is_mod_name, is_model_name};
use crate::game::navigation::NavGraph;
use crate::geom::Aabb;
use crate::level::{self, Level, LoadResult};
use crate::session::log_progress;

#[derive(clap::Args)]
pub struct CheckArgs {
    #[arg(value_name = "LEVEL|MODEL|MOD", required_unless_present = "mods")]
    file: Option<PathBuf>,
    #[command(flatten)]
    mods: ModsArg,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// What has been found out about a file.
struct Findings {
    /// Its path, for messages.
    file: String,
    problems: Problems,
    /// The JSON keys besides `ok` and `problems`.
    report: serde_json::Value,
    /// The same, as text.
    summary: String,
}

fn check_level(file: &Path, mods: &[PathBuf]) -> Findings {
    let LoadResult { level, mut problems, .. } =
        level::load(level::files_for(file).with_mods(mods).with_progress(log_progress()));
    outside_files(&level.file, &level.bundle).for_each(|problem| problems.add(problem));
    if problems.errors() == 0 && !level.is_model {
        for problem in NavGraph::build(&level).problems(&level) {
            problems.add(problem);
        }
    }
    let report = counts(&level);
    let keys = ["platforms", "starts", "models", "entities", "triangles", "lights"];
    let counts = keys.map(|key| format!("{key} {}", report[key])).join(", ");
    let size = size(&level).to_array().map(|side| side.to_string()).join(" × ");
    if !level.left_out.is_empty() {
        log::info!("left out: {}", level.left_out.join(", "));
    }
    Findings { file: level.file, problems, report, summary: format!("{counts}, size {size} m") }
}

fn check_mod(first: &Path, others: &[PathBuf]) -> Findings {
    let (_, bundle, mut problems) = level::load_mod(first, others);
    let file = first.display().to_string();
    outside_files(&file, &bundle).for_each(|problem| problems.add(problem));
    let report = json!({ "files": bundle.files.keys().collect::<Vec<_>>() });
    Findings { file, problems, report, summary: format!("a mod, files {}", bundle.files.len()) }
}

fn is_mod(file: &Path) -> bool {
    is_mod_name(&built_in_meant_by(file, "toml").unwrap_or_else(|| file.display().to_string()))
}

pub fn run(args: &CheckArgs) -> Result<()> {
    let mods = &args.mods.mods;
    let Findings { file, problems, mut report, summary } = match &args.file {
        Some(file) if is_mod(file) => check_mod(file, mods),
        Some(file) => check_level(file, mods),
        None => check_mod(&mods[0], &mods[1..]),
    };
    let errors = problems.errors();
    let warnings = problems.count(Severity::Warning);
    if args.json {
        let listed = problems.list().iter().map(|problem| {
            json!({
                "severity": problem.severity.name(),
                "file": problem.file,
                "line": problem.line,
                "message": problem.explanation(),
            })
        });
        (report["ok"], report["problems"]) = (json!(errors == 0), listed.collect());
        print_line(report)?;
    } else {
        for problem in problems.list() {
            print_status(format_args!("{:?}", diagnostic(problem)));
        }
        print_line(format_args!("{}: {summary}; errors {errors}, warnings {warnings}", printable(&file)))?;
    }
    ensure!(errors == 0, "{file} has {errors} error{}", if errors == 1 { "" } else { "s" });
    Ok(())
}

fn outside_files(file: &str, bundle: &Bundle) -> impl Iterator<Item = Problem> {
    bundle.provenance.outside().map(|(path, is_used)| {
        let help = if is_used {
            "move it there, or give --allow-outside to host, pack or record it"
        } else {
            "nothing in it is used, so it is never shared"
        };
        Problem::in_file(file, format!("`{}` is outside this file's folder", path.display()))
            .help(help)
            .warning()
    })
}

fn counts(level: &Level) -> serde_json::Value {
    // One file may be named in several letter cases, and with several textures.
    let read = level.models.iter().filter(|model| model.collision.is_some()).map(|model| &model.mesh);
    let models: IndexMap<_, _> = read
        .map(|model| ((folded(&model.name), model.triangle_count(), model.area().to_bits()), model))
        .collect();
    json!({
        "platforms": level.platforms.len(),
        "starts": level.authored_starts(),
        "models": models.len(),
        "entities": if is_model_name(&level.bundle.main) { 0 } else { level.entities.len() },
        "triangles": models.values().map(|model| model.triangle_count()).sum::<usize>(),
        "area": models.values().fold(0.0, |area, model| area + model.area()),
        "size": size(level).to_array(),
        "lights": level.lighting.lamps.len(),
        "items": level.triggers.items.len(),
        "movers": level.movers.len(),
        "left_out": level.left_out,
        "files": level.bundle.files.keys().collect::<Vec<_>>(),
    })
}

/// Of a model as its file has it, whatever size the viewer shows it at. Rounded to six digits.
fn size(level: &Level) -> DVec3 {
    let bounds = match &level.models[..] {
        [model] if level.is_model => model.collision.as_ref().map_or(Aabb::EMPTY, |_| model.mesh.bounds()),
        _ => level.bounds,
    };
    bounds.size().max(Vec3::ZERO).as_dvec3().map(|side| format!("{side:.5e}").parse().unwrap_or(0.0))
}

/// A problem for the terminal, with its line and the text at fault underlined.
fn diagnostic(problem: &Problem) -> Report {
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
