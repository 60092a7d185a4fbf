//! `check`: loads a level or a model, and reports every problem.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::illustration::illustrated;
use crate::app::output::say;
use crate::assets::Severity;
use crate::assets::text::printable;
use crate::game::navigation::NavGraph;
use crate::level::{self, Level, LoadResult};

#[derive(clap::Args)]
pub struct CheckArgs {
    #[arg(value_name = "LEVEL|MODEL")]
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &CheckArgs) -> Result<()> {
    let LoadResult { level, mut problems, .. } = level::load(level::files_for(&args.file));
    if problems.errors() == 0 && !level.is_model {
        for problem in NavGraph::build(&level).problems(&level) {
            problems.add(problem);
        }
    }
    let errors = problems.errors();
    let warnings = problems.count(Severity::Warning);
    let mut report = counts(&level);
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
        say(report)?;
    } else {
        for problem in problems.list() {
            eprintln!("{:?}", illustrated(problem));
        }
        let keys = ["platforms", "starts", "models", "entities", "triangles"];
        let counts = keys.map(|key| format!("{key} {}", report[key])).join(", ");
        say(format_args!("{}: {counts}; errors {errors}, warnings {warnings}", printable(&level.file)))?;
    }
    ensure!(errors == 0, "{} has {errors} error{}", level.file, if errors == 1 { "" } else { "s" });
    Ok(())
}

fn counts(level: &Level) -> serde_json::Value {
    // One file may be named in several letter cases, and with several textures.
    let read = level.models.iter().filter(|model| model.solid.is_some()).map(|model| &model.drawn);
    let models: BTreeMap<_, _> =
        read.map(|model| ((model.name.to_lowercase(), model.triangle_count()), model)).collect();
    json!({
        "platforms": level.platforms.len(),
        "starts": level.starts.iter().filter(|start| start.line > 0).count(),
        "models": models.len(),
        "entities": if level.is_model { 0 } else { level.entities.len() },
        "triangles": models.values().map(|model| model.triangle_count()).sum::<usize>(),
        "area": models.values().fold(0.0, |area, model| area + model.area()),
    })
}
