//! Refuses a flag that would have no effect. clap cannot, where that depends on another flag's value.

use clap::ArgMatches;
use clap::parser::ValueSource;

use super::play::default_mode;
use crate::game::{MatchKind, Mode, ModeInfo};
use crate::render::DebugView;

type ModeTest = fn(&ModeInfo) -> bool;

/// The flags that belong to some modes, in every command that has `--mode`.
const MODES_OF_FLAGS: [(&[&str], ModeTest); 7] = [
    (&["join", "bots", "skill"], ModeInfo::is_multiplayer),
    (&["rules", "frag_limit", "capture_limit", "time_limit", "rotation"], |info| info.has_matches),
    (&["population"], |info| info.crowd_option == Some("population")),
    (&["tier", "endless"], |info| info.characters.is_some()),
    (&["waves"], |info| info.has_waves),
    (&["swarm"], |info| info.crowd_option == Some("swarm")),
    (&["bunny", "bunny_yaw"], |info| info.has_bunny_model),
];
/// These ask for what happens anyway, so a script can pass them to every mode.
const NEUTRAL_VALUES: [(&str, &str); 6] =
    [("bots", "0"), ("skill", "normal"), ("waves", "1"), ("bunny_yaw", "0"), ("seed", "0"), ("tier", "1")];

/// Why this command line is wrong usage, if it is.
pub fn conflict(matches: &ArgMatches) -> Option<String> {
    let (command, matches) = matches.subcommand()?;
    let flags = Flags(matches);
    match command {
        "fight" => flags.network(),
        "bench" => flags.bench(),
        "serve" if !flags.mode().info().is_multiplayer() => Some(format!(
            "only --mode {} can be served",
            names_of(ModeInfo::is_multiplayer).join(" and --mode ")
        )),
        "serve" => flags.of_other_modes().or_else(|| flags.needs("password", flags.has("bind"), "--bind")),
        "sim" => flags.of_other_modes().or_else(|| flags.limits()).or_else(|| flags.sim()),
        "screenshot" => flags.of_other_modes().or_else(|| flags.limits()).or_else(|| flags.screenshot()),
        // A mode with team-mates has a command of its own name, and starts with no bots.
        _ if names_of(ModeInfo::has_team_mates).contains(&command) => {
            flags.network().or_else(|| flags.needs("skill", flags.any(&["bots", "host", "invite"]), "--bots"))
        }
        _ => None,
    }
}

fn names_of(test: ModeTest) -> Vec<&'static str> {
    Mode::all_where(test).map(|mode| mode.info().name).collect()
}

fn modes_where(test: ModeTest) -> String {
    format!("--mode {}", names_of(test).join(" or "))
}

/// The flags of one command, by their ids.
struct Flags<'a>(&'a ArgMatches);

impl Flags<'_> {
    /// The text that was typed for it.
    fn typed(&self, flag: &str) -> Option<String> {
        let is_known = self.0.ids().any(|id| id == flag);
        if !is_known || self.0.value_source(flag) != Some(ValueSource::CommandLine) {
            return None;
        }
        let value = self.0.get_raw(flag).and_then(|mut values| values.next()).unwrap_or_default();
        Some(value.to_string_lossy().to_lowercase())
    }

    fn has(&self, flag: &str) -> bool {
        self.typed(flag).is_some_and(|value| !NEUTRAL_VALUES.contains(&(flag, &value)))
    }

    /// Whether any of them was typed, whatever its value.
    fn any(&self, flags: &[&str]) -> bool {
        flags.iter().any(|flag| self.typed(flag).is_some())
    }

    fn value<T: Copy + Send + Sync + 'static>(&self, flag: &str) -> Option<T> {
        self.0.get_one(flag).copied()
    }

    fn needs(&self, flag: &str, is_met: bool, what: &str) -> Option<String> {
        (self.has(flag) && !is_met).then(|| format!("--{} needs {what}", flag.replace('_', "-")))
    }

    fn mode(&self) -> Mode {
        self.value("mode").unwrap_or_else(|| default_mode(self.has("join")))
    }

    fn of_other_modes(&self) -> Option<String> {
        let info = self.mode().info();
        let misplaced = MODES_OF_FLAGS.iter().find_map(|&(flags, test)| {
            let modes = modes_where(test);
            flags.iter().find_map(|flag| self.needs(flag, test(info), &modes))
        });
        let misplaced = misplaced.or_else(|| self.character());
        let room = info.max_players - 1;
        let is_overfull = info.is_multiplayer() && self.value("bots") > Some(room);
        misplaced.or_else(|| is_overfull.then(|| format!("{} has room for {room} bots", info.title)))
    }

    /// A guest who names no mode plays whichever the host has.
    fn character(&self) -> Option<String> {
        let has_characters: ModeTest = |info| info.characters.is_some();
        let is_met = has_characters(self.mode().info()) || self.has("join") && !self.has("mode");
        self.needs("character", is_met, &modes_where(has_characters))
    }

    fn network(&self) -> Option<String> {
        self.needs("password", self.any(&["host", "join"]), "--host or --join").or_else(|| {
            self.needs("relay", self.any(&["host", "invite", "join"]), "--invite, --host or --join")
        })
    }

    /// For a command in which no host can change the rules later.
    fn limits(&self) -> Option<String> {
        let is_ctf = self.value("rules") == Some(MatchKind::CaptureTheFlag);
        self.needs("capture_limit", is_ctf, "--rules ctf")
            .or_else(|| self.needs("frag_limit", !is_ctf, "--rules deathmatch or teams"))
    }

    /// In a match that runs here, the autopilot's own skill is fixed.
    fn skill(&self, has_autopilot: bool, has_bots: bool) -> Option<String> {
        let is_autopilots = has_autopilot && (self.has("join") || self.mode().info().has_team_mates());
        self.needs(
            "skill",
            has_bots || is_autopilots,
            if self.has("join") { "--player bot" } else { "--bots" },
        )
    }

    fn sim(&self) -> Option<String> {
        let (is_bot, is_guest) = (self.typed("player").is_some_and(|it| it == "bot"), self.has("join"));
        if is_bot && self.has("input") {
            return Some("--input and --player bot would both drive the player; give only one".to_owned());
        }
        self.skill(is_bot, self.any(&["bots"]))
            .or_else(|| self.needs("seed", is_bot || !is_guest, "--player bot, or a game that runs here"))
            .or_else(|| {
                self.needs("name", is_guest || !is_bot, "--join, or a player other than the autopilot")
            })
    }

    fn bench(&self) -> Option<String> {
        let (has_bunnies, what) =
            (!self.has("level") || self.has("mode"), "bunnies, and a LEVEL is timed without them");
        let has_bots = self.any(&["bots"]) || self.mode().info().has_opponents;
        (["bunny", "bunny_yaw"].iter().find_map(|flag| self.needs(flag, has_bunnies, what)))
            .or_else(|| self.needs("swarm", self.any(&["game", "mode"]), "--game"))
            .or_else(|| self.of_other_modes())
            .or_else(|| self.limits())
            .or_else(|| self.skill(true, has_bots))
    }

    fn screenshot(&self) -> Option<String> {
        if self.value("view") == Some(DebugView::Frozen) {
            return Some("--view frozen needs a window".to_owned());
        }
        let has_bots = self.any(&["bots"]) || self.mode().info().has_opponents;
        self.skill(self.has("autopilot"), has_bots)
            .or_else(|| self.needs("autopilot", self.has("tick"), "--tick"))
    }
}
