//! The user's files, with typos, killed processes and unwritable folders.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use gilrs::Button;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::*;
use crate::input::{Action, Binding};
use crate::render::Quality;

const SETTINGS_1: &str = include_str!("../../tests/fixtures/store/settings.toml");
const SETTINGS_6: &str = include_str!("../../tests/fixtures/store/settings-6.toml");
const SETTINGS_5: &str = include_str!("../../tests/fixtures/store/settings-5.toml");
const SETTINGS_4: &str = include_str!("../../tests/fixtures/store/settings-4.toml");
const SETTINGS_3: &str = include_str!("../../tests/fixtures/store/settings-3.toml");
const SETTINGS_2: &str = include_str!("../../tests/fixtures/store/settings-2.toml");

fn storage_with(settings: &str) -> (tempfile::TempDir, Storage) {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("settings.toml"), settings).unwrap();
    let storage = Storage::at(home.path());
    (home, storage)
}

#[track_caller]
fn valid_settings(storage: &Storage) -> Settings {
    let (settings, error) = storage.settings.load();
    assert_eq!(error, None);
    settings
}

#[test]
fn settings_of_version_1_open_whole_however_they_were_saved() {
    for text in [
        SETTINGS_1.to_owned(),
        format!("\u{feff}{}", SETTINGS_1.replace('\n', "\r\n").replace(" = ", "\t=\t")),
    ] {
        let (_home, storage) = storage_with(&text);
        let read = valid_settings(&storage);
        assert_eq!(
            (read.name.as_str(), read.frame_cap, read.quality),
            ("Zoë", Some(144), Some(Quality::Medium))
        );
        assert_eq!([read.sensitivity, read.field_of_view, read.volume, read.render_scale], [150, 75, 40, 75]);
        assert_eq!([read.invert, read.full_screen, read.vsync, read.calm], [true, true, false, true]);
        let bound =
            [Action::Forward, Action::Jump, Action::Back].map(|action| read.bindings.of(action).unwrap());
        assert_eq!(
            bound,
            [Binding::Key(KeyCode::ArrowUp), Binding::Mouse(MouseButton::Right), Binding::Key(KeyCode::KeyS)]
        );
        storage.settings.save(&Settings::default(), &read).unwrap();
        assert_eq!(valid_settings(&storage), read);
    }
}

#[test]
fn quality_is_automatic_unless_it_or_the_render_scale_is_chosen() {
    let texts = ["", "quality = 'auto'", "Quality = 'AUTO'", "quality = 'high'", "render_scale = 75"];
    let is_automatic = texts.map(|text| valid_settings(&storage_with(text).1).has_automatic_quality());
    assert_eq!(is_automatic, [true, true, true, false, false]);
}

#[test]
fn settings_of_version_2_open_whole_and_version_1_is_saved_as_the_newest() {
    let (_home, storage) = storage_with(SETTINGS_2);
    let read = valid_settings(&storage);
    let bound =
        [Action::Jump, Action::Scoreboard, Action::Fire].map(|action| read.gamepad.of(action).unwrap());
    assert_eq!(bound, [Button::LeftTrigger, Button::LeftThumb, Button::RightTrigger2]);
    assert_eq!(read.server, "192.168.1.20:7777");

    let (home, older) = storage_with(SETTINGS_1);
    older.settings.save(&valid_settings(&older), &read).unwrap();
    assert!(fs::read_to_string(home.path().join("settings.toml")).unwrap().contains("version = 6\n"));
    assert_eq!(valid_settings(&older), read);
}

#[test]
fn settings_of_version_3_open_whole() {
    let read = valid_settings(&storage_with(SETTINGS_3).1);
    let keys =
        [Action::Rocket, Action::FirstChoice].map(|action| String::from(read.bindings.of(action).unwrap()));
    assert_eq!((read.music, read.volume, keys), (25, 40, ["MouseMiddle", "KeyZ"].map(String::from)));
}

#[test]
fn settings_of_version_4_open_whole_and_older_ones_get_its_defaults() {
    let switches = |text| {
        let read = valid_settings(&storage_with(text).1);
        [read.pause_for_cards, read.tutorial, read.unlock_all]
    };
    assert_eq!([SETTINGS_4, SETTINGS_3].map(switches), [[false, false, true], [true, true, false]]);
}

#[test]
fn settings_of_version_5_open_whole() {
    let read = valid_settings(&storage_with(SETTINGS_5).1);
    assert_eq!(read.relay, "http://203.0.113.7:3340");
    assert_eq!(String::from(read.bindings.of(Action::Mark).unwrap()), "KeyM");
}

#[test]
fn settings_of_version_6_open_whole() {
    let read = valid_settings(&storage_with(SETTINGS_6).1);
    let written: toml::Table = toml::from_str(SETTINGS_6).unwrap();
    assert_eq!(toml::Table::try_from(read).unwrap(), written);
}

#[test]
fn a_pad_keeps_the_sensitivity_that_it_shared_with_the_mouse() {
    let (_home, storage) = storage_with(SETTINGS_5);
    let read = valid_settings(&storage);
    storage.settings.save(&read, &Settings { sensitivity: 20, ..read.clone() }).unwrap();
    assert_eq!([read.pad_sensitivity, valid_settings(&storage).pad_sensitivity], [150; 2]);
}

#[test]
fn a_score_of_version_2_opens_whole() {
    let (home, storage) = storage_with("");
    let text = include_bytes!("../../tests/fixtures/store/scores/version-2.toml");
    write_atomically(&home.path().join("scores/a.toml"), text).unwrap();
    let HighScore { board, character, points, ticks, .. } = storage.scores.load().0.remove(0);
    assert_eq!((&*board, character.as_deref()), ("Horde in downs, tier 2", Some("sapper")));
    assert_eq!((points, ticks), (912_400, Some(38_112)));
}

#[test]
fn of_equal_scores_the_quicker_is_better_and_one_with_no_time_comes_last() {
    let (_home, storage) = storage_with("");
    let score = |name: &str| HighScore::new("arena", name, 4280, 1);
    let scores =
        [score("old"), score("slow").taking(900), score("quick").taking(600), score("late").taking(900)];
    assert_eq!(scores.map(|score| storage.scores.add(&score, None).unwrap().0), [1, 1, 1, 3]);
    let ticks: Vec<_> = storage.scores.load().0.iter().map(|score| score.ticks).collect();
    assert_eq!(ticks, [Some(600), Some(900), Some(900), None]);
}

#[test]
fn renaming_a_replay_replaces_nothing_and_stays_in_its_folder() {
    let (_home, storage) = storage_with("");
    let (replays, path) = (&storage.replays, storage.replays.next_path().unwrap());
    for file in [&path, &replays.folder.join("best.replay")] {
        fs::write(file, "").unwrap();
    }
    for name in ["best", "../up", "a\\b", " ", "game-over"] {
        assert!(replays.rename(&path, name).is_err() && path.exists(), "{name}");
    }
    replays.rename(&path, " v1.2 ").unwrap();
    assert_eq!(replays.list(), ["v1.2.replay", "best.replay"].map(|name| replays.folder.join(name)));
}

#[test]
fn letter_case_does_not_matter_and_a_key_may_be_named_as_the_help_shows_it() {
    let typed = "Quality = 'HIGH'\n[Bindings]\nFire = 'e'\njump = 'mouseright'\nback = 'down'\n[GAMEPAD]\nfly = 'dpadup'";
    let exact = "quality = 'high'\n[bindings]\nfire = 'KeyE'\njump = 'MouseRight'\nback = 'ArrowDown'\n[gamepad]\nfly = 'DPadUp'";
    let [typed, exact] = [typed, exact].map(|text| {
        let (_home, storage) = storage_with(text);
        valid_settings(&storage)
    });
    assert_eq!(typed, exact);
    assert_eq!(
        (typed.quality, typed.bindings.of(Action::Fire)),
        (Some(Quality::High), Some(Binding::Key(KeyCode::KeyE)))
    );
}

#[test]
fn a_damaged_score_is_reported_when_the_next_is_added() {
    let (home, storage) = storage_with("");
    write_atomically(&home.path().join("scores/a.toml"), b"points =").unwrap();
    let (rank, errors) = storage.scores.add(&HighScore::new("arena", "A", 1, 1), None).unwrap();
    assert!(rank == 1 && errors[0].contains("a.toml:1: ") && errors[0].contains("set aside"));
}

#[test]
fn a_score_of_version_1_opens_whole() {
    let (home, storage) = storage_with("");
    write_atomically(
        &home.path().join("scores/a.toml"),
        include_bytes!("../../tests/fixtures/store/scores/version-1.toml"),
    )
    .unwrap();
    let HighScore { board, name, points, wave, time, .. } = storage.scores.load().0.remove(0);
    assert_eq!((&*board, &*name, points, wave, &time[..10]), ("arena", "Zoë", 4280, 2, "2026-12-25"));
}

#[test]
fn a_typo_names_its_line_and_the_file_is_set_aside_untouched() {
    let typos = [
        ("\n\nvolum = 3", 3),
        ("volume = 300", 1),
        ("[bindings]\nfire = \"Kye\"", 2),
        ("[gamepad]\n\njump = \"Sooth\"", 3),
        ("calm = true\n\0\0", 2),
    ];
    for (text, line) in typos {
        let (home, storage) = storage_with(text);
        let message = storage.settings.load().1.unwrap();
        assert!(
            message.contains(&format!("settings.toml:{line}: ")) && message.contains("set aside"),
            "{message}"
        );
        storage.settings.save(&Settings::default(), &Settings::default()).unwrap();
        assert_eq!(fs::read_to_string(&files_in(home.path(), "damaged")[0]).unwrap(), text);
    }
}

#[test]
fn a_typo_costs_only_its_own_line_and_its_fix_is_offered() {
    let (home, storage) =
        storage_with("# mine\nvolme = 30\ninvert = true\nquality = hihg\n[bindings]\nfire = 'e'");
    let (settings, _) = storage.settings.load();
    assert_eq!(
        (settings.invert, settings.bindings.of(Action::Fire)),
        (true, Some(Binding::Key(KeyCode::KeyE)))
    );
    assert_eq!(valid_settings(&storage), settings);
    assert!(
        fs::read_to_string(home.path().join("settings.toml")).unwrap().starts_with("# mine\n# volme = 30\n")
    );

    for (text, fix) in [
        ("volme = 30", "a slip for `volume`. The other lines are kept"),
        ("volume = 'loud'", "write a number from 0 to 100"),
        ("volume\u{a0}= 30", "no-break space"),
        ("name = “Ada”", "straight quotation marks"),
    ] {
        let (_home, storage) = storage_with(text);
        assert!(storage.settings.load().1.unwrap().contains(fix), "{text}");
    }
}

#[test]
fn a_save_keeps_an_edit_made_meanwhile_and_survives_a_typo_made_meanwhile() {
    let (home, storage) = storage_with("volume = 10");
    let changed = Settings { invert: true, ..Settings::default() };
    storage.settings.save(&Settings::default(), &changed).unwrap();
    assert_eq!(valid_settings(&storage), Settings { volume: 10, ..changed.clone() });
    fs::write(home.path().join("settings.toml"), "volum = 1\ncalm = true").unwrap();
    assert!(storage.settings.save(&changed, &changed).unwrap_err().contains("set aside"));
    assert_eq!(valid_settings(&storage), Settings { calm: true, ..changed });
}

#[test]
fn a_save_changes_only_its_own_values_in_a_file_that_was_typed() {
    let typed = "# Mine\nVolume   = 30  # the baby sleeps\n\n# for the laptop\nquality = 'low'\n\n[Bindings] # keys\nFire = 'e' # not the mouse\n";
    let saved = "# Mine\nVolume   = 55  # the baby sleeps\ninvert = true\nversion = 6\n\n[Bindings] # keys\nFire = 'e' # not the mouse\njump = \"KeyJ\"\n# for the laptop\n";
    for line_end in ["\n", "\r\n"] {
        let (home, storage) = storage_with(&typed.replace('\n', line_end));
        let before = valid_settings(&storage);
        let mut now = Settings { volume: 55, invert: true, quality: None, ..before.clone() };
        now.bindings.bind(Action::Jump, Binding::Key(KeyCode::KeyJ));
        storage.settings.save(&before, &now).unwrap();
        assert_eq!(
            fs::read_to_string(home.path().join("settings.toml")).unwrap(),
            saved.replace('\n', line_end)
        );
        assert_eq!(valid_settings(&storage), now);
    }
}

#[cfg(unix)]
#[test]
fn a_typo_and_a_full_disk_cost_only_the_line_with_the_typo() {
    const TYPED: &str = "volme = 3\nname = 'Ada'\n";
    if std::env::var_os("AS_CHILD").is_some() {
        let (before, warning) = Storage::locate().settings.load();
        assert!(before.name == "Ada" && warning.unwrap().ends_with("The other lines are kept"));
        assert!(
            Storage::locate().settings.save(&before, &Settings { calm: true, ..before.clone() }).is_err()
        );
        return;
    }
    let (home, _) = storage_with(TYPED);
    let child = this_test_again("a_typo_and_a_full_disk", home.path());
    let mut shell = Command::new("sh");
    shell
        .args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" \"$@\""])
        .arg(child.get_program())
        .args(child.get_args());
    let output = shell.envs(child.get_envs().map(|(name, value)| (name, value.unwrap()))).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    assert_eq!(fs::read_to_string(home.path().join("settings.toml")).unwrap(), TYPED);
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 1);
}

#[test]
fn settings_from_a_later_release_are_never_overwritten() {
    let (home, storage) = storage_with("version = 7\nnew = 1");
    assert!(
        storage
            .settings
            .save(&Settings::default(), &Settings::default())
            .unwrap_err()
            .contains("later release")
    );
    assert_eq!(fs::read_to_string(home.path().join("settings.toml")).unwrap(), "version = 7\nnew = 1");
}

#[test]
fn a_home_that_cannot_be_written_gives_messages() {
    let (home, _) = storage_with("");
    let storage = Storage::at(&home.path().join("settings.toml"));
    assert_eq!(valid_settings(&storage), Settings::default());
    assert!(
        storage
            .settings
            .save(&Settings::default(), &Settings::default())
            .unwrap_err()
            .contains("cannot save")
    );
    assert!(
        storage.scores.add(&HighScore::new("arena", "A", 1, 1), None).is_err()
            && storage.replays.next_path().is_err()
    );
}

#[test]
fn a_new_level_never_takes_the_place_of_one() {
    let (_home, storage) = storage_with("");
    let first = storage.new_level().unwrap();
    fs::write(&first, "mine").unwrap();
    assert!(storage.new_level().unwrap().ends_with("levels/mine-2.level"));
    assert_eq!(fs::read_to_string(first).unwrap(), "mine");
}

#[test]
fn the_best_ten_of_a_board_keep_their_replays() {
    let (home, storage) = storage_with("");
    let add = |board, points| {
        storage
            .scores
            .add(&HighScore::new(board, "A", points, 1), Some(&home.path().join("settings.toml")))
            .unwrap()
            .0
    };
    assert_eq!((1..=12).map(|points| add("arena", points)).max(), Some(1));
    assert_eq!([add("arena", 0), add("town", 0)], [13, 1]);
    let kept: Vec<_> = storage
        .scores
        .load()
        .0
        .iter()
        .filter(|score| score.replay.is_some())
        .map(|score| score.points)
        .collect();
    assert_eq!(kept, [12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 0]);
}

#[test]
fn practice_never_pushes_a_real_game_out_of_the_recent_replays() {
    let (_home, Storage { replays, .. }) = storage_with("");
    let record = |content: String| {
        // Names have the time in milliseconds.
        std::thread::sleep(std::time::Duration::from_millis(2));
        let path = replays.next_path().unwrap();
        fs::write(&path, content).unwrap();
        path
    };
    fs::rename(record("kept".to_owned()), replays.folder.join("best.replay")).unwrap();
    for game in 0..22 {
        replays.promote(&record(format!("game {game}"))).unwrap();
    }
    for practice in 0..30 {
        record(format!("practice {practice}"));
    }
    let left: Vec<_> = replays.list().iter().rev().map(|path| fs::read_to_string(path).unwrap()).collect();
    let (games, practice) = ((2..22).map(|n| format!("game {n}")), (20..30).map(|n| format!("practice {n}")));
    assert_eq!(left, ["kept".to_owned()].into_iter().chain(games).chain(practice).collect::<Vec<_>>());
}

/// This test's own binary, running one test with `BUNNYROIDS_HOME` set.
fn this_test_again(name: &str, home: &Path) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args([name, "--nocapture"])
        .env("BUNNYROIDS_HOME", home)
        .env("AS_CHILD", "1")
        .stdout(Stdio::piped());
    command
}

#[test]
fn two_games_killed_during_saves_100_times_lose_nothing() {
    if std::env::var_os("AS_CHILD").is_some() {
        let (storage, board) = (Storage::locate(), std::process::id().to_string());
        for points in 0..10_000 {
            storage
                .settings
                .save(
                    &Settings::default(),
                    &Settings { name: format!("saved {points}"), ..Settings::default() },
                )
                .unwrap();
            storage.scores.add(&HighScore::new(&board, "A", points, 1), None).unwrap();
            println!("saved {points}");
        }
        return;
    }
    let (home, storage) = storage_with("");
    let mut confirmed = Vec::new();
    for round in 0..50 {
        let games = [(); 2].map(|()| this_test_again("killed_during_saves", home.path()).spawn().unwrap());
        for mut game in games {
            let mut saves = BufReader::new(game.stdout.take().unwrap())
                .lines()
                .map(Result::unwrap)
                .filter(|line| line.contains("saved"));
            saves.next().unwrap();
            std::thread::sleep(std::time::Duration::from_micros(round * 97));
            game.kill().unwrap();
            game.wait().unwrap();
            confirmed.push((game.id().to_string(), 1 + saves.count()));
        }
        assert!(valid_settings(&storage).name.starts_with("saved "));
    }
    storage.remove_temp_files();
    let (scores, errors) = storage.scores.load();
    assert_eq!(errors, [""; 0]);
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().count();
    assert_eq!(
        (entries(home.path()), entries(&home.path().join("scores"))),
        (2, scores.len()),
        "no draft is left"
    );
    assert!(
        confirmed
            .iter()
            .all(|(board, count)| scores.iter().filter(|score| score.board == *board).count() >= *count)
    );
}

#[test]
fn a_crash_says_where_its_log_is() {
    if std::env::var_os("AS_CHILD").is_some() {
        Storage::locate().log_crashes();
        panic!("on purpose");
    }
    let (home, _) = storage_with("");
    let said = this_test_again("a_crash_says_where", home.path()).output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&said).contains(&*home.path().join("crash.log").to_string_lossy()));
    assert!(fs::read_to_string(home.path().join("crash.log")).unwrap().contains("on purpose"));
}
