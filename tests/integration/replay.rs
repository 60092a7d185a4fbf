//! `--record` and `replay --verify`.

use crate::common::Sandbox;

const YARD: &str = "texture none\np -20 -1 -20 20 0 20\nf 0 0 0\nf 10 0 0\nm lump.obj\ne 5 0 5 0 0 0 2\n";
const LUMP: &str = "v -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0 2 0\nf 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n";

fn yard() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("yard.level", YARD).write("lump.obj", LUMP);
    sandbox
}

/// Records a game, and verifies it in a folder that holds only the replay.
fn assert_verifies(sandbox: &Sandbox, arguments: &str) {
    let mut played = sandbox.json(&format!("sim {arguments} --record game.replay"));
    played["ok"] = true.into();
    let elsewhere = Sandbox::new();
    elsewhere.write("game.replay", std::fs::read(sandbox.path("game.replay")).unwrap());
    assert_eq!(elsewhere.json("replay game.replay --verify"), played, "{arguments}");
}

#[test]
fn seeded_games_verify_in_every_mode() {
    for seed in 0..crate::common::scaled(2, 34) {
        for mode in ["bunnyroids", "fighters --bots 3", "explore"] {
            assert_verifies(&yard(), &format!("--mode {mode} --player bot --seed {seed} --ticks 900"));
        }
    }
}

#[test]
fn a_run_verifies_with_its_characters_tier_and_length() {
    for ticks in [0, 300] {
        let flags = "--character tinker --tier 3 --endless --player bot --bots 2";
        assert_verifies(&yard(), &format!("yard.level --mode horde {flags} --ticks {ticks}"));
    }
}

#[test]
fn one_file_holds_the_level_its_models_and_the_bunny() {
    assert_verifies(&yard(), "yard.level --bunny lump.obj --bunny-yaw 40 --player bot --ticks 400");
    assert_verifies(&yard(), "yard.level --mode fighters --ticks 0");
}

#[test]
fn a_minute_of_four_fighters_is_under_200_kib() {
    let sandbox = Sandbox::new();
    let size = |ticks| {
        let arguments =
            "--mode fighters --player bot --bots 3 --skill hard --frag-limit 500 --record game.replay";
        assert_eq!(sandbox.json(&format!("sim {arguments} --ticks {ticks}"))["ticks"], ticks);
        sandbox.path("game.replay").metadata().unwrap().len()
    };
    let bytes = size(3600) - size(0);
    println!("{bytes} bytes");
    assert!(bytes < 200 << 10);
}

#[test]
fn a_missing_tail_is_not_damage_but_a_changed_byte_is() {
    let sandbox = yard();
    sandbox.json("sim yard.level --mode fighters --bots 1 --ticks 300 --record game.replay");
    let mut bytes = std::fs::read(sandbox.path("game.replay")).unwrap();
    let near_the_end = bytes.len() - 50;
    assert_eq!(sandbox.write("cut", &bytes[..near_the_end]).json("replay cut --verify")["ticks"], 240);
    bytes[near_the_end] ^= 4;
    assert!(
        sandbox
            .write("altered", bytes)
            .failure("replay altered --verify", 1)
            .contains("altered: it is damaged")
    );
    let report = sandbox.run("replay altered --verify --json").stdout;
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&report).unwrap()["ok"], false);
}

#[test]
fn what_is_not_a_replay_is_reported_as_such() {
    let sandbox = yard();
    sandbox.write("empty", "");
    for (file, message) in
        [("yard.level", "not a Bunnyroids replay"), ("empty", "not a Bunnyroids replay"), (".", "not a file")]
    {
        assert!(sandbox.failure(&format!("replay {file} --verify"), 1).contains(message));
    }
    assert!(sandbox.failure("replay absent --verify", 1).contains("cannot play absent"));
}

#[test]
fn a_path_that_cannot_be_written_is_an_error_before_the_game() {
    let sandbox = yard();
    sandbox.write("folder/kept", "");
    for (path, message) in [
        ("absent/game.replay", "its folder does not exist"),
        ("folder", "not a file"),
        ("yard.level", "would overwrite a file that is not a replay"),
    ] {
        assert!(sandbox.failure(&format!("sim --mode explore --record {path}"), 1).contains(message));
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_spoils_neither_an_older_file_nor_what_was_written() {
    let sandbox = yard();
    let record_within = |blocks: u32| {
        let game = "sim yard.level --mode fighters --bots 3 --ticks 3000 --record game.replay";
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {game}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_bunnyroids")]).current_dir(sandbox.path(""));
        assert_eq!(
            shell.env("BUNNYROIDS_HOME", sandbox.path("home")).output().unwrap().status.code(),
            Some(1)
        );
    };
    sandbox.json("sim yard.level --ticks 1 --record game.replay");
    let older = std::fs::read(sandbox.path("game.replay")).unwrap();
    record_within(0);
    assert_eq!(std::fs::read(sandbox.path("game.replay")).unwrap(), older);
    record_within(30);
    assert!((120..3000).contains(&sandbox.json("replay game.replay --verify")["ticks"].as_u64().unwrap()));
}

#[cfg(unix)]
#[test]
fn ctrl_c_finishes_the_replay_of_a_sim() {
    let sandbox = yard();
    let mut command =
        sandbox.command("sim yard.level --mode explore --player bot --ticks 200000000 --record game.replay");
    let sim = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    crate::common::eventually("the replay", || sandbox.path("game.replay").exists().then_some(()));
    crate::common::send_signal(&sim, "INT");
    let message = crate::common::stderr(&sim.wait_with_output().unwrap());
    let ticks = &sandbox.json("replay game.replay --verify")["ticks"];
    assert!(message.contains(&format!("interrupted after {ticks} ticks")), "{ticks}: {message}");
}
