//! Names the leaderboard of a game. Two games share a board only if nothing but a random seed differs.
//!
//! The name is stored in each score. A built-in level with no options keeps the name that it was released with, so
//! that its scores stay comparable. A run's board always names its tier, which sets it apart from the boards of the
//! rules that had no tiers.

use std::fmt::Write;

use super::config::{HostConfig, LocalConfig, LocalPlayer, SECONDS_PER_DAY, Seed};
use crate::assets::text::printable;
use crate::assets::{BUILT_IN, Bundle, BunnyModel, is_model_name, stem};
use crate::game::Mode;
use crate::level::Level;

const TIER: &str = ", tier ";

/// `None` if the game is not scored. `seed` is the value of the config's.
pub fn leaderboard(
    config: &LocalConfig,
    level: &Level,
    bunny: Option<&BunnyModel>,
    seed: u64,
) -> Option<String> {
    if config.is_play_test() || config.player != LocalPlayer::Human {
        return None;
    }
    let place = if config.generated_arena().is_some() { "swarm".to_owned() } else { level_title(level) };
    let mut name = format!("{}{place}", config.mode.info().leaderboard_prefix?);
    if let Some(count) = config.mode.crowd_size() {
        write!(name, " of {count}").ok()?;
    }
    // A level's own mods are among its files, which its title already tells apart.
    let mods = &level.bundle.mods;
    for file in mods {
        write!(name, " + {}", printable(stem(file))).ok()?;
    }
    if mods.iter().any(|file| !file.starts_with(BUILT_IN)) {
        write!(name, " #{}", fingerprint(&level.bundle)).ok()?;
    }
    // A guest knows nothing of the host's bots or seed, and everyone's score goes on the same board.
    let is_shared = config.host.is_some();
    if is_shared {
        name.push_str(" with friends");
    } else if config.bots > 0 {
        let plural = if config.bots == 1 { "" } else { "s" };
        write!(name, " with {} {} bot{plural}", config.bots, config.skill.name()).ok()?;
    }
    if let Some(run) = config.mode.run_options() {
        write!(name, "{TIER}{}{}", run.tier, if run.is_endless { ", endless" } else { "" }).ok()?;
    }
    match config.seed {
        Seed::Random => {}
        _ if is_shared => {}
        Seed::Fixed(_) => write!(name, ", seed {seed}").ok()?,
        Seed::Daily => {
            let midnight = chrono::DateTime::from_timestamp((seed * SECONDS_PER_DAY) as i64, 0)?;
            write!(name, ", daily {}", midnight.date_naive()).ok()?;
        }
    }
    if let Some(bunny) = bunny {
        if config.bunny.file.is_some() {
            write!(name, ", bunny {} #{}", bunny.bundle.main, fingerprint(&bunny.bundle)).ok()?;
        }
        if config.bunny.yaw_degrees != 0.0 {
            write!(name, ", bunny turned {}°", config.bunny.yaw_degrees).ok()?;
        }
    }
    Some(name)
}

pub fn guests_leaderboard(mode: Mode, level: &Level) -> Option<String> {
    leaderboard(&LocalConfig { host: Some(HostConfig::default()), ..LocalConfig::new(mode) }, level, None, 0)
}

/// Whether its scores are from rules that can no longer be played.
pub fn is_retired_board(board: &str) -> bool {
    let with_tiers = Mode::ALL.into_iter().filter(|mode| mode.run_options().is_some());
    let mut prefixes = with_tiers.filter_map(|mode| mode.info().leaderboard_prefix);
    prefixes.any(|prefix| board.starts_with(prefix)) && !board.contains(TIER)
}

fn level_title(level: &Level) -> String {
    if level.file.starts_with(BUILT_IN) {
        return level.name.clone();
    }
    let is_scene = is_model_name(&level.file) && !level.is_model;
    let extension = if level.bundle.main.ends_with(".bsp") {
        "bsp"
    } else if is_scene {
        "glb"
    } else {
        "level"
    };
    format!("{}.{extension} #{}", level.name, fingerprint(&level.bundle))
}

/// Eight hex digits of a hash of the user's own files. Built-in ones are left out, so a release can redraw them.
fn fingerprint(bundle: &Bundle) -> String {
    let mut hasher = blake3::Hasher::new();
    for (name, blob) in bundle.files.iter().filter(|(name, _)| !name.starts_with(BUILT_IN)) {
        hasher.update(blake3::hash(name.as_bytes()).as_bytes());
        hasher.update(&<[u8; 32]>::from(blob.hash()));
    }
    hasher.finalize().to_hex()[..8].to_owned()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::fs;
    use std::path::PathBuf;

    use super::*;
    use crate::assets::Blob;
    use crate::game::RunOptions;
    use crate::session::{BunnyConfig, GameConfig, load_level};

    fn board(config: &LocalConfig) -> Option<String> {
        let seed = if let Seed::Fixed(seed) = config.seed { seed } else { 21_915 };
        let bunny = config.bunny.file.is_some().then(|| config.bunny.load().unwrap());
        leaderboard(config, &load_level(config).unwrap().level, bunny.as_deref(), seed)
    }

    #[test]
    fn built_in_levels_keep_the_boards_that_they_were_released_with() {
        let swarm = LocalConfig::new(Mode::Bunnyroids { swarm: Some(300) });
        for (config, released) in [
            (LocalConfig::classic(), "arena"),
            (LocalConfig { seed: Seed::Daily, ..LocalConfig::classic() }, "arena, daily 2030-01-01"),
            (LocalConfig { level: Some("arena".into()), ..swarm.clone() }, "swarm of 300"),
            (swarm, "swarm of 300"),
        ] {
            assert_eq!(board(&config).unwrap(), released);
            assert!(!is_retired_board(released));
        }
    }

    #[test]
    fn a_run_has_a_board_for_its_tier_and_its_length_apart_from_those_of_the_earlier_rules() {
        let run = |tier, is_endless, bots| {
            let mode = Mode::Horde(RunOptions { tier, is_endless, population: None });
            board(&LocalConfig { level: Some("arena".into()), bots, ..LocalConfig::new(mode) }).unwrap()
        };
        for (board, name) in [
            (run(1, false, 0), "Horde in arena, tier 1"),
            (run(3, true, 2), "Horde in arena with 2 normal bots, tier 3, endless"),
        ] {
            assert_eq!(board, name);
            assert!(!is_retired_board(name));
        }
        assert!(["Horde in arena", "Horde in downs, seed 7"].into_iter().all(is_retired_board));
    }

    #[test]
    fn whatever_changes_the_game_changes_its_board_and_moving_its_folder_does_not() {
        let home = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let path = home.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            Some(path)
        };
        let own = |folder: &str, size: u32, part: &str| {
            write(&format!("{folder}/part.level"), part);
            let level = write(
                &format!("{folder}/arena.level"),
                &format!("world flat size={size}\ninclude part.level 0 0 0"),
            );
            LocalConfig { level, ..LocalConfig::classic() }
        };
        let with_bunny = |folder: &str, height: u32, yaw_degrees| {
            let file =
                write(&format!("{folder}/cat.obj"), &format!("v 0 0 0\nv 1 0 0\nv 0 {height} 0\nf 1 2 3"));
            LocalConfig { bunny: BunnyConfig { file, yaw_degrees }, ..LocalConfig::classic() }
        };
        let seeded = |seed| LocalConfig { seed: Seed::Fixed(seed), ..LocalConfig::classic() };
        let modded = |mods: &[&Option<PathBuf>]| LocalConfig {
            mods: mods.iter().copied().flatten().cloned().collect(),
            ..LocalConfig::classic()
        };
        let gravity = |file: &str, value: u32| write(file, &format!("movement.gravity = {value}"));
        let [light, heavy] = [gravity("a/low-gravity.toml", 5), gravity("b/low-gravity.toml", 50)];
        let with_mod_line = |folder: &str, value| {
            gravity(&format!("{folder}/own.toml"), value);
            let level = write(&format!("{folder}/arena.level"), "mod own.toml");
            LocalConfig { level, ..LocalConfig::classic() }
        };
        let games = [
            LocalConfig::classic(),
            own("a", 40, "p 5 0 5  6 1 6"),
            own("b", 41, "p 5 0 5  6 1 6"),
            own("c", 40, "p 5 0 5  6 2 6"),
            seeded(1),
            seeded(2),
            with_bunny("a", 1, 0.0),
            with_bunny("b", 2, 0.0),
            with_bunny("a", 1, 90.0),
            modded(&[&light]),
            modded(&[&heavy]),
            modded(&[&light, &heavy]),
            modded(&[&heavy, &light]),
            modded(&[&Some("low-gravity".into())]),
            with_mod_line("d", 5),
            with_mod_line("e", 50),
        ];
        let boards: BTreeSet<_> = games.iter().map(|game| board(game).unwrap()).collect();
        assert_eq!(boards.len(), games.len(), "{boards:?}");
        assert_eq!(board(&own("moved", 40, "p 5 0 5  6 1 6")), board(&games[1]));
        assert_eq!(board(&modded(&[&gravity("moved/low-gravity.toml", 5)])), board(&modded(&[&light])));
        assert!(boards.contains("arena + low-gravity"), "{boards:?}");
    }

    /// Stored scores hold this name, so a change to the fingerprint would strand them.
    #[test]
    fn the_board_of_a_users_level_has_a_stable_name() {
        let level = crate::level::load_text("pit.level", "world flat\ntexture builtin:stone.png").level;
        assert_eq!(leaderboard(&LocalConfig::classic(), &level, None, 0).unwrap(), "pit.level #394a28bc");
    }

    #[test]
    fn the_demo_and_a_play_test_have_no_board() {
        let play_test = LocalConfig { text: Some(Blob::new(*b"world flat")), ..LocalConfig::classic() };
        let demo = LocalConfig { level: Some("arena".into()), ..GameConfig::demo().local().unwrap().clone() };
        assert_eq!([play_test, demo].map(|config| board(&config)), [None, None]);
    }
}
