//! What the commands print: lines, and how a game ended, as JSON or as text.

use std::fmt::Display;
use std::io::{ErrorKind, Write, stderr, stdout};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::assets::text::printable;
use crate::game::{ModeView, Outcome, PlayerId, PlayerView, Roster, Size, Snapshot};
use crate::rules::Rules;
use crate::session::MatchResult;

/// Prints a line. A closed pipe, as after `head`, is not an error, but a full disk is.
pub fn print_line(line: impl Display) -> Result<()> {
    match writeln!(stdout(), "{line}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints a line on standard error. If that fails there is nowhere left to say so, and `eprintln!` would panic.
pub fn print_status(line: impl Display) {
    let _ = writeln!(stderr(), "{line}");
}

/// `me` is listed first. If there is no such player, `player` is the first one.
pub fn game(
    snapshot: &Snapshot,
    rules: &Rules,
    roster: &Roster,
    me: PlayerId,
    ticks: u32,
    state_hash: u64,
) -> Value {
    let mut players: Vec<_> = snapshot.players.iter().collect();
    players.sort_by_key(|player| player.id != me);
    let mut report = json!({
        "outcome": match snapshot.outcome {
            Outcome::Playing => "playing",
            Outcome::Won => "won",
            Outcome::Lost => "lost",
            Outcome::Finished => "finished",
        },
        "ticks": ticks,
        "state_hash": format!("{state_hash:016x}"),
        "player": players.first().map(|player| json!({ "position": position(player) })),
    });
    add_figures(&mut report, snapshot, rules);
    if let Some(player) = players.first() {
        add_build(&mut report, player, snapshot, rules);
    }
    if let Some(score) = snapshot.match_score() {
        if score.kind.has_teams() {
            report["teams"] = team_scores(score.teams);
        }
        let name = |id| roster.get(&id).map_or("", |info| &info.name);
        report["fighters"] = players.iter().map(|player| fighter(name(player.id), player)).collect();
    }
    report
}

/// Adds a player's health, character and upgrades, in a mode that has them.
fn add_build(report: &mut Value, player: &PlayerView, snapshot: &Snapshot, rules: &Rules) {
    let Some(survivor) = snapshot.horde().and_then(|run| run.survivor(player.id)) else { return };
    let (upgrades, rules) = (&survivor.upgrades, &rules.horde);
    report["player"]["health"] = json!(player.health);
    report["player"]["character"] = json!(rules.characters.name_of(upgrades.loadout.character));
    report["upgrades"] = upgrades.taken().map(|(id, level)| (rules.upgrades.name_of(id), level)).collect();
}

/// Adds the figures that only this game's mode has.
pub fn add_figures(report: &mut Value, snapshot: &Snapshot, rules: &Rules) {
    match &snapshot.mode {
        ModeView::Bunnyroids(wave) => {
            let [large, medium, small] = Size::ALL.map(|size| wave.count(size));
            report["hits"] = json!(wave.tally.hits);
            report["wave"] = json!(wave.tally.wave);
            report["shots"] = json!(wave.tally.shots);
            report["score"] = json!(wave.tally.score);
            report["bunnies"] = json!({ "large": large, "medium": medium, "small": small });
        }
        ModeView::Horde(run) => {
            report["score"] = json!(run.tally.score);
            report["kills"] = json!(run.tally.kills);
            report["peak_bunnies"] = json!(run.tally.peak_bunnies);
            report["peak_charging"] = json!(run.tally.peak_charging);
            report["warrens_destroyed"] = json!(run.tally.warrens_destroyed(&rules.horde));
            report["level"] = json!(run.level);
        }
        ModeView::Fighters(_) | ModeView::Walking | ModeView::Flying => {}
    }
}

pub fn fighter(name: &str, player: &PlayerView) -> Value {
    let mut report = json!({
        "name": name,
        "position": position(player),
        "health": player.health,
        "armour": player.inventory.armour,
        "pickups": player.inventory.pickups,
        "frags": player.score.frags,
        "deaths": player.score.deaths,
        "falls": player.score.falls,
    });
    if let Some(team) = player.team {
        (report["team"], report["captures"]) = (json!(team.name()), json!(player.score.captures));
    }
    report
}

fn team_scores([red, blue]: [u16; 2]) -> Value {
    json!({ "red": red, "blue": blue })
}

pub fn finished_match(result: &MatchResult) -> Value {
    let fighters: Vec<_> = result.fighters.iter().map(|(name, player)| fighter(name, player)).collect();
    let mut report = json!({ "level": result.level, "rules": result.kind.name(), "winner": result.winner, "fighters": fighters });
    if result.kind.has_teams() {
        report["teams"] = team_scores(result.team_scores);
    }
    report
}

/// To a tenth of a millimetre, past which the digits are noise.
fn position(player: &PlayerView) -> [f64; 3] {
    player.position.to_array().map(|metres| (f64::from(metres) * 1e4).round() / 1e4 + 0.0)
}

pub fn print(report: &Value, as_json: bool) -> Result<()> {
    print_line(if as_json { report.to_string() } else { lines(report).join("\n") })
}

fn lines(report: &Value) -> Vec<String> {
    let entries = report.as_object().into_iter().flatten().filter(|(key, _)| *key != "fighters");
    let fighters = report["fighters"].as_array().into_iter().flatten().map(|fighter| {
        let keys = ["frags", "deaths", "falls", "health", "position", "team", "captures"];
        let counts: Vec<_> =
            keys.iter().filter_map(|key| Some(format!("{key} {}", plain(fighter.get(key)?)))).collect();
        format!("{}: {}", plain(&fighter["name"]), counts.join(", "))
    });
    entries.map(|(key, value)| format!("{key}: {}", plain(value))).chain(fighters).collect()
}

pub fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => printable(text),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        Value::Object(entries) => entries
            .iter()
            .map(|(key, value)| format!("{key} {}", plain(value)))
            .collect::<Vec<_>>()
            .join(", "),
        other => other.to_string(),
    }
}
