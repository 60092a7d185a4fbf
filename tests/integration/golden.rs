//! Seeded games give the results in `fixtures/golden.json`, to the last bit, on every platform and in
//! every profile. `scripts/platforms` runs these against the other builds.
//!
//! A failure means that the rules have changed. If that is intended, raise the mode's `rules_version` or
//! `STATE_HASH_VERSION`, and set `BUNNYROIDS_UPDATE_GOLDEN` to write the file again. See `docs/testing.md`.
//!
//! `fighters-1.replay` was recorded before the first release, when a fighter respawned in the furthest third
//! of the starts. Today's rule picks another start at tick 567, so the correct result is a difference there.
//! The replays of Horde from before version 3 of its rules differ at once. The other replays verify.

use std::collections::BTreeMap;
use std::fs;

use crate::common::{Sandbox, stderr};
use serde_json::Value;

const GOLDEN: &str = "tests/fixtures/golden.json";

#[test]
fn seeded_games_and_stored_replays_give_the_golden_results() {
    let sandbox = Sandbox::new();
    for folder in ["tests/fixtures/replays", "tests/fixtures/golden"] {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            sandbox.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
    }
    let golden: BTreeMap<String, Value> = serde_json::from_slice(&fs::read(GOLDEN).unwrap()).unwrap();
    let result = |command| -> Value {
        let output = sandbox.run(&format!("{command} --json"));
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{command}: {}", stderr(&output)))
    };
    let results: BTreeMap<_, _> = golden.keys().map(|command| (command, result(command))).collect();
    if std::env::var_os("BUNNYROIDS_UPDATE_GOLDEN").is_some() {
        let lines: Vec<_> =
            results.iter().map(|(command, result)| format!("{command:?}: {result}")).collect();
        fs::write(GOLDEN, format!("{{\n{}\n}}\n", lines.join(",\n"))).unwrap();
    }
    let differences: Vec<_> = (golden.iter().zip(results.values()))
        .filter(|((_, wanted), result)| wanted != result)
        .map(|((command, wanted), result)| format!("{command}\n  gives {result}\n  not   {wanted}"))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(golden.values().all(|result| result["state_hash"].is_string()) && golden.len() >= 20);
}
