//! `replay --verify`: runs a replay again with no picture.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde_json::json;

use super::report;
use crate::replay::{self, Replay};

pub fn run(path: &Path, json: bool) -> Result<()> {
    let verdict = Replay::open(path).and_then(|mut replay| {
        replay::verify(&mut replay).with_context(|| format!("cannot verify {}", path.display()))
    });
    if json && let Err(error) = &verdict {
        report::print(&json!({ "ok": false, "error": format!("{error:#}") }), true)?;
    }
    let verdict = verdict?;
    let snapshot = verdict.game.snapshot();
    let mut report = report::game(&snapshot, &verdict.roster, 0, snapshot.tick, verdict.game.state_hash());
    report["ok"] = json!(verdict.first_difference.is_none());
    if let Some(tick) = verdict.first_difference {
        report["first_difference"] = json!(tick);
    }
    report::print(&report, json)?;
    verdict.first_difference.map_or(Ok(()), |tick| {
        Err(anyhow!("{}: the state first differs from the recording at tick {tick}", path.display()))
    })
}
