//! `replay`: shows a replay in the window, or verifies it with no picture.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde_json::json;

use super::report;
use crate::replay::{self, Replay};
use crate::session::{GameConfig, Source};

#[derive(clap::Args)]
pub struct ReplayArgs {
    file: PathBuf,
    /// Run it with no picture, and compare the state after every tick
    #[arg(long)]
    verify: bool,
    /// Print one JSON object
    #[arg(long, requires = "verify")]
    json: bool,
}

pub fn run(args: ReplayArgs, window: impl FnOnce(GameConfig) -> Result<()>) -> Result<()> {
    if args.verify { verify(&args.file, args.json) } else { window(Source::Replay(args.file).into()) }
}

fn verify(path: &Path, json: bool) -> Result<()> {
    let verdict = Replay::open(path).and_then(|mut replay| {
        replay::verify(&mut replay).with_context(|| format!("cannot verify {}", path.display()))
    });
    if json && let Err(error) = &verdict {
        report::print(&json!({ "ok": false, "error": format!("{error:#}") }), true)?;
    }
    let verdict = verdict?;
    let snapshot = verdict.game.snapshot();
    let rules = &verdict.game.loaded_level().level.rules;
    let mut report =
        report::game(&snapshot, rules, &verdict.roster, 0, snapshot.tick, verdict.game.state_hash());
    report["ok"] = json!(verdict.first_difference.is_none());
    if let Some(tick) = verdict.first_difference {
        report["first_difference"] = json!(tick);
    }
    report::print(&report, json)?;
    verdict.failure().map_or(Ok(()), |failure| Err(anyhow!("{}: {failure}", path.display())))
}
