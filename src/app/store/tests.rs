//! The user's files, under typos, kills and homes that cannot be written.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use gilrs::Button;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::*;
use crate::app::input::{Action, Binding};
use crate::render::Quality;

const SETTINGS_1: &str = include_str!("../../../tests/fixtures/store/settings.toml");
const SETTINGS_2: &str = include_str!("../../../tests/fixtures/store/settings-2.toml");

fn store_with(settings: &str) -> (tempfile::TempDir, Store) {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("settings.toml"), settings).unwrap();
    let store = Store::at(home.path());
    (home, store)
}

#[track_caller]
fn sound_settings(store: &Store) -> Settings {
    let (settings, trouble) = store.settings();
    assert_eq!(trouble, None);
    settings
}

#[test]
fn settings_of_version_1_open_whole_however_they_were_saved() {
    for text in [
        SETTINGS_1.to_owned(),
        format!("\u{feff}{}", SETTINGS_1.replace('\n', "\r\n").replace(" = ", "\t=\t")),
    ] {
        let (_home, store) = store_with(&text);
        let read = sound_settings(&store);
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
        store.save_settings(&Settings::default(), &read).unwrap();
        assert_eq!(sound_settings(&store), read);
    }
}

#[test]
fn settings_of_version_2_open_whole_and_version_1_is_saved_as_that() {
    let (_home, store) = store_with(SETTINGS_2);
    let read = sound_settings(&store);
    let bound = [Action::Jump, Action::Table, Action::Fire].map(|action| read.gamepad.of(action).unwrap());
    assert_eq!(bound, [Button::LeftTrigger, Button::LeftThumb, Button::RightTrigger2]);
    assert_eq!(read.server, "192.168.1.20:7777");

    let (home, older) = store_with(SETTINGS_1);
    older.save_settings(&sound_settings(&older), &read).unwrap();
    assert!(fs::read_to_string(home.path().join("settings.toml")).unwrap().contains("version = 2\n"));
    assert_eq!(sound_settings(&older), read);
}

#[test]
fn letter_case_does_not_matter_and_a_key_may_be_named_as_the_help_shows_it() {
    let typed = "Quality = 'HIGH'\n[Bindings]\nFire = 'e'\njump = 'mouseright'\nback = 'down'\n[GAMEPAD]\nfly = 'dpadup'";
    let exact = "quality = 'high'\n[bindings]\nfire = 'KeyE'\njump = 'MouseRight'\nback = 'ArrowDown'\n[gamepad]\nfly = 'DPadUp'";
    let [typed, exact] = [typed, exact].map(|text| {
        let (_home, store) = store_with(text);
        sound_settings(&store)
    });
    assert_eq!(typed, exact);
    assert_eq!(
        (typed.quality, typed.bindings.of(Action::Fire)),
        (Some(Quality::High), Some(Binding::Key(KeyCode::KeyE)))
    );
}

#[test]
fn a_damaged_score_is_reported_when_the_next_is_added() {
    let (home, store) = store_with("");
    write_atomically(&home.path().join("scores/a.toml"), b"points =").unwrap();
    let (place, troubles) = store.add_score(&Score::new("arena", "A", 1, 1), None).unwrap();
    assert!(place == 1 && troubles[0].contains("a.toml:1: ") && troubles[0].contains("set aside"));
}

#[test]
fn a_score_of_version_1_opens_whole() {
    let (home, store) = store_with("");
    write_atomically(
        &home.path().join("scores/a.toml"),
        include_bytes!("../../../tests/fixtures/store/scores/version-1.toml"),
    )
    .unwrap();
    let Score { board, name, points, wave, time, .. } = store.scores().0.remove(0);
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
        let (home, store) = store_with(text);
        let message = store.settings().1.unwrap();
        assert!(
            message.contains(&format!("settings.toml:{line}: ")) && message.contains("set aside"),
            "{message}"
        );
        store.save_settings(&Settings::default(), &Settings::default()).unwrap();
        assert_eq!(fs::read_to_string(&files_in(home.path(), "damaged")[0]).unwrap(), text);
    }
}

#[test]
fn a_typo_costs_only_its_own_line_and_its_fix_is_offered() {
    let (home, store) =
        store_with("# mine\nvolme = 30\ninvert = true\nquality = hihg\n[bindings]\nfire = 'e'");
    let (settings, _) = store.settings();
    assert_eq!(
        (settings.invert, settings.bindings.of(Action::Fire)),
        (true, Some(Binding::Key(KeyCode::KeyE)))
    );
    assert_eq!(sound_settings(&store), settings);
    assert!(
        fs::read_to_string(home.path().join("settings.toml")).unwrap().starts_with("# mine\n# volme = 30\n")
    );

    for (text, fix) in [
        ("volme = 30", "a slip for `volume`. The other lines are kept"),
        ("volume = 'loud'", "write a number from 0 to 100"),
    ] {
        let (_home, store) = store_with(text);
        assert!(store.settings().1.unwrap().contains(fix), "{text}");
    }
}

#[test]
fn a_save_keeps_an_edit_made_meanwhile_and_survives_a_typo_made_meanwhile() {
    let (home, store) = store_with("volume = 10");
    let changed = Settings { invert: true, ..Settings::default() };
    store.save_settings(&Settings::default(), &changed).unwrap();
    assert_eq!(sound_settings(&store), Settings { volume: 10, ..changed.clone() });
    fs::write(home.path().join("settings.toml"), "volum = 1\ncalm = true").unwrap();
    assert!(store.save_settings(&changed, &changed).unwrap_err().contains("set aside"));
    assert_eq!(sound_settings(&store), Settings { calm: true, ..changed });
}

#[test]
fn a_save_changes_only_its_own_values_in_a_file_that_was_typed() {
    let typed = "# Mine\nVolume   = 30  # the baby sleeps\n\n# for the laptop\nquality = 'low'\n\n[Bindings] # keys\nFire = 'e' # not the mouse\n";
    let saved = "# Mine\nVolume   = 55  # the baby sleeps\ninvert = true\nversion = 2\n\n[Bindings] # keys\nFire = 'e' # not the mouse\njump = \"KeyJ\"\n# for the laptop\n";
    for line_end in ["\n", "\r\n"] {
        let (home, store) = store_with(&typed.replace('\n', line_end));
        let before = sound_settings(&store);
        let mut now = Settings { volume: 55, invert: true, quality: None, ..before.clone() };
        now.bindings.bind(Action::Jump, Binding::Key(KeyCode::KeyJ));
        store.save_settings(&before, &now).unwrap();
        assert_eq!(
            fs::read_to_string(home.path().join("settings.toml")).unwrap(),
            saved.replace('\n', line_end)
        );
        assert_eq!(sound_settings(&store), now);
    }
}

#[cfg(unix)]
#[test]
fn a_typo_and_a_full_disk_cost_only_the_line_with_the_typo() {
    const TYPED: &str = "volme = 3\nname = 'Ada'\n";
    if std::env::var_os("AS_CHILD").is_some() {
        let (before, warning) = Store::locate().settings();
        assert!(before.name == "Ada" && warning.unwrap().ends_with("The other lines are kept"));
        assert!(Store::locate().save_settings(&before, &Settings { calm: true, ..before.clone() }).is_err());
        return;
    }
    let (home, _) = store_with(TYPED);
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
    let (home, store) = store_with("version = 3\nnew = 1");
    assert!(
        store
            .save_settings(&Settings::default(), &Settings::default())
            .unwrap_err()
            .contains("later release")
    );
    assert_eq!(fs::read_to_string(home.path().join("settings.toml")).unwrap(), "version = 3\nnew = 1");
}

#[test]
fn a_home_that_cannot_be_written_gives_messages() {
    let (home, _) = store_with("");
    let store = Store::at(&home.path().join("settings.toml"));
    assert_eq!(sound_settings(&store), Settings::default());
    assert!(
        store.save_settings(&Settings::default(), &Settings::default()).unwrap_err().contains("cannot save")
    );
    assert!(store.add_score(&Score::new("arena", "A", 1, 1), None).is_err() && store.next_replay().is_err());
}

#[test]
fn a_new_level_never_takes_the_place_of_one() {
    let (_home, store) = store_with("");
    let first = store.new_level().unwrap();
    fs::write(&first, "mine").unwrap();
    assert!(store.new_level().unwrap().ends_with("levels/mine-2.level"));
    assert_eq!(fs::read_to_string(first).unwrap(), "mine");
}

#[test]
fn the_best_ten_of_a_board_keep_their_replays() {
    let (home, store) = store_with("");
    let add = |board, points| {
        store
            .add_score(&Score::new(board, "A", points, 1), Some(&home.path().join("settings.toml")))
            .unwrap()
            .0
    };
    assert_eq!((1..=12).map(|points| add("arena", points)).max(), Some(1));
    assert_eq!([add("arena", 0), add("town", 0)], [13, 1]);
    let kept: Vec<_> =
        store.scores().0.iter().filter(|score| score.replay.is_some()).map(|score| score.points).collect();
    assert_eq!(kept, [12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 0]);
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
        let (store, board) = (Store::locate(), std::process::id().to_string());
        for points in 0..10_000 {
            store
                .save_settings(
                    &Settings::default(),
                    &Settings { name: format!("saved {points}"), ..Settings::default() },
                )
                .unwrap();
            store.add_score(&Score::new(&board, "A", points, 1), None).unwrap();
            println!("saved {points}");
        }
        return;
    }
    let (home, store) = store_with("");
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
        assert!(sound_settings(&store).name.starts_with("saved "));
    }
    store.clear_drafts();
    let (scores, troubles) = store.scores();
    assert_eq!(troubles, [""; 0]);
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
        Store::locate().log_crashes();
        panic!("on purpose");
    }
    let (home, _) = store_with("");
    let said = this_test_again("a_crash_says_where", home.path()).output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&said).contains(&*home.path().join("crash.log").to_string_lossy()));
    assert!(fs::read_to_string(home.path().join("crash.log")).unwrap().contains("on purpose"));
}
