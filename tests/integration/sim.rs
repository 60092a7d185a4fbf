//! `sim`, and scripted input.

use crate::common::Sandbox;
use serde_json::{Value, json};

/// The start faces +X.
const YARD: &str = "texture none\np -30 -1 -30 30 0 30\nf 0 0 0  0 90deg 0\nf 10 0 0\nf 0 0 10\n";

fn yard() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("yard.level", YARD);
    sandbox
}

fn scripted(script: impl AsRef<[u8]>, arguments: &str) -> Value {
    yard().write("moves.txt", script).json(&format!("sim yard.level --input moves.txt {arguments}"))
}

fn position(report: &Value) -> [f64; 3] {
    serde_json::from_value(report["player"]["position"].clone()).unwrap()
}

#[test]
fn the_same_seed_gives_the_same_game() {
    let run = |seed| Sandbox::new().json(&format!("sim --player bot --ticks 200 --seed {seed}"));
    let first = run(1);
    assert_eq!(first, run(1));
    assert_ne!(first["state_hash"], run(2)["state_hash"]);
    assert!(u64::from_str_radix(first["state_hash"].as_str().unwrap(), 16).is_ok());
}

#[test]
fn bunnyroids_is_the_default_and_stops_with_the_first_wave() {
    let start = Sandbox::new().json("sim --ticks 0");
    assert_eq!(
        (&start["outcome"], &start["ticks"], &start["hits"]),
        (&json!("playing"), &json!(0), &json!(0))
    );
    assert_eq!(start["bunnies"], json!({ "large": 4, "medium": 0, "small": 0 }));
    let idle = Sandbox::new().json("sim");
    assert!(idle["outcome"] == "lost" && idle["ticks"].as_u64().unwrap() < 36_000);
    let mut games = (0..5).map(|seed| Sandbox::new().json(&format!("sim --player bot --seed {seed}")));
    let won = games.find(|game| game["outcome"] == "won").unwrap();
    assert!(won["hits"] == 52 && won["score"].as_u64().unwrap() > 0 && won["bunnies"]["small"] == 0);
}

#[test]
fn a_swarm_has_as_many_bunnies_as_were_asked_for() {
    assert_eq!(Sandbox::new().json("sim --swarm 3000 --ticks 2")["bunnies"]["small"], 3000);
}

#[test]
fn a_match_lists_the_player_first_and_stops_at_its_end() {
    let report =
        yard().json("sim yard.level --mode fighters --bots 2 --skill dummy --time-limit 2 --name Pip");
    assert_eq!((&report["outcome"], &report["ticks"]), (&json!("finished"), &json!(120)));
    let fighters = report["fighters"].as_array().unwrap();
    let starts = [[0.0, 0.0, 0.0], [10.0, 0.0, 0.0], [0.0, 0.0, 10.0]];
    assert_eq!(fighters.iter().map(|fighter| fighter["position"].clone()).collect::<Value>(), json!(starts));
    let expected = json!({
        "name": "Pip", "position": starts[0], "health": 125, "armour": 0, "pickups": 0,
        "frags": 0, "deaths": 0, "falls": 0,
    });
    assert_eq!(fighters[0], expected);
}

#[test]
fn a_script_starts_with_the_aim_of_the_start() {
    let [x, y, z] = position(&scripted("30 forward", "--mode explore --ticks 30"));
    assert!(x > 3.0 && y == 0.0 && z.abs() < 0.01);
    let report = scripted("200 fire", "--mode fighters --bots 1 --skill dummy --ticks 200");
    assert_eq!((&report["fighters"][0]["frags"], &report["fighters"][1]["deaths"]), (&json!(1), &json!(1)));
}

#[test]
fn each_word_walks_in_its_direction_and_the_aim_stays_as_last_set() {
    for (word, direction) in [("forward", [0, -1]), ("back", [0, 1]), ("left", [-1, 0]), ("right", [1, 0])] {
        let [x, _, z] = position(&scripted(format!("1 yaw=0\n30 {word}"), "--mode explore --ticks 31"));
        assert_eq!([x, z].map(|metres| (metres / 3.0) as i32), direction, "{word}");
    }
}

#[test]
fn after_the_last_line_the_player_is_idle() {
    let after = |ticks| position(&scripted("20 forward jump", &format!("--mode explore --ticks {ticks}")));
    assert!(after(20)[1] > 1.0 && after(200) == after(900));
}

#[test]
fn after_a_fall_an_unset_aim_is_that_of_the_new_start() {
    let sandbox = Sandbox::new();
    // The first start is over nothing, and the last is furthest from the bot.
    sandbox.write(
        "drop.level",
        "texture none\np -30 -1 -30 30 0 30\nf 35 0 0\nf 29 0 0\nf -20 0 0  0 180deg 0\n",
    );
    sandbox.write("moves.txt", "400\n30 forward");
    let report =
        sandbox.json("sim drop.level --mode fighters --bots 1 --skill dummy --input moves.txt --ticks 430");
    let [x, _, z] = position(&report);
    assert!(report["fighters"][0]["falls"] == 1 && (x + 20.0).abs() < 0.01 && z > 3.0, "{report}");
}

#[test]
fn a_script_may_come_from_any_editor() {
    let run = |script: &[u8]| scripted(script, "--mode explore --ticks 60");
    let windows = "\u{feff}# a note\r\n\r\n 30\tFORWARD Yaw=-45 # another\r\n";
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let plain = run(b"30 forward yaw=-45");
    assert!(run(windows.as_bytes()) == plain && run(&wide) == plain && run(b"") != plain);
}

#[test]
fn a_bad_line_is_named_with_its_fix() {
    for (line, message) in [
        ("forward", "`forward` is not a number of ticks"),
        ("-1 fire", "`-1` is not a number of ticks"),
        ("5 froward", "did you mean `forward`?"),
        ("5 yaw = 9", "write it like `yaw=45`"),
        ("5 yaw=1,5", "write `1.5`"),
        ("5 yaw=NaN", "not a finite number"),
        ("5 pitch=120", "from -90"),
        ("5 \u{1b}[31mpirouette", "`?[31mpirouette`"),
    ] {
        let error = yard().write("moves.txt", format!("1 jump\n{line}")).failure("sim --input moves.txt", 1);
        assert!(error.contains("moves.txt:2:") && error.contains(message), "{error}");
    }
    assert!(yard().failure("sim --input absent.txt", 1).contains("cannot read absent.txt"));
}

#[test]
fn flags_that_make_no_sense_together_are_wrong_usage() {
    for (arguments, flag) in [
        ("--bots 2", "--bots needs --mode fighters"),
        ("--mode explore --time-limit 5", "--time-limit"),
        ("--mode fighters --swarm 5", "--swarm needs --mode bunnyroids"),
        ("--mode explore --bunny b.obj", "--bunny"),
        ("--swarm 5 --record game.replay", "--record"),
        ("--player bot --input moves.txt", "--input"),
        ("--password secret", "--join"),
        ("--join nowhere --bots 2", "--bots"),
        ("--join nowhere --mode explore", "--join needs --mode fighters"),
        ("--mode fighters --bots 16", "--bots"),
    ] {
        assert!(Sandbox::new().failure(&format!("sim {arguments}"), 2).contains(flag), "{arguments}");
    }
}

#[test]
fn without_json_the_report_is_text() {
    let output = yard().run("sim yard.level --mode fighters --ticks 5 --name \u{1b}[2JPip");
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("ticks: 5\n") && text.contains("?[2JPip: frags 0"), "{text}");
}

#[test]
fn a_scene_plays_in_every_mode_and_its_replay_needs_no_file() {
    let sandbox = Sandbox::new();
    for mode in ["explore", "bunnyroids", "fighters --bots 2"] {
        sandbox.write("my.glb", crate::common::gltf::Gltf::level([1.0; 3]).glb());
        let report =
            sandbox.json(&format!("sim my.glb --mode {mode} --player bot --ticks 300 --record a.replay"));
        assert!(report["player"]["position"][1].as_f64().unwrap() >= -0.01, "{report}");
        std::fs::remove_file(sandbox.path("my.glb")).unwrap();
        assert_eq!(sandbox.json("replay --verify a.replay")["state_hash"], report["state_hash"]);
    }
}

#[test]
fn the_autopilot_plays_on_to_the_wave_that_is_asked_for() {
    let report = Sandbox::new().json("sim --player bot --waves 2");
    assert!(
        report["wave"] == 2 && report["outcome"] != "playing" && report["score"].as_u64() > Some(4280),
        "{report}"
    );
}

#[test]
fn a_run_of_horde_takes_its_character_tier_and_length_and_reports_them() {
    let run = |flags: &str| yard().json(&format!("sim yard.level --mode horde --ticks 1 {flags}"));
    let (plain, gardener) = (run(""), run("--character Gardener"));
    assert_eq!((&plain["player"]["health"], &plain["player"]["character"]), (&json!(100), &json!("warden")));
    assert!(
        gardener["player"]["health"].as_u64() > Some(100) && gardener["player"]["character"] == "gardener"
    );
    let keys = ["upgrades", "level", "warrens_destroyed"].map(|key| plain[key].clone());
    assert!(keys == [json!({}), json!(0), json!(0)] && plain["peak_charging"].is_u64(), "{plain}");
    assert_eq!(run("--tier 1"), plain);
    for flags in ["--tier 5", "--endless"] {
        assert_ne!(run(flags)["state_hash"], plain["state_hash"], "{flags}");
    }
}

#[test]
fn a_wrong_character_gets_the_nearest_name_and_a_mod_may_add_one() {
    let sandbox = yard();
    let command = "sim yard.level --mode horde --ticks 0 --character";
    assert!(sandbox.failure(&format!("{command} saper"), 2).contains("did you mean `sapper`?"));
    assert!(sandbox.failure(&format!("{command} knight"), 2).contains("use one of warden, courier"));
    sandbox.write("a.toml", "horde.characters.knight = { like = 'warden' }");
    assert_eq!(sandbox.json(&format!("{command} knight --mod a.toml"))["player"]["character"], "knight");
}

#[test]
fn a_script_rerolls_an_offer_and_the_report_names_what_it_takes() {
    let taken = |rerolls: usize| {
        let sandbox = yard();
        // A blast round the player pops the first bunnies, and their carrots come from anywhere.
        sandbox.write(
            "a.toml",
            "[horde]\nlevel_cost = 1\nmagnet = 100\nschedule.opening.distance = 8
            characters.warden.effects = [{ on = 'timer', interval = 1, action = 'blast', radius = 15 }]",
        );
        sandbox.write("moves.txt", format!("120\n{}1 choose1", "1 reroll\n1\n".repeat(rerolls)));
        sandbox.json("sim yard.level --mode horde --mod a.toml --input moves.txt --ticks 130")["upgrades"]
            .clone()
    };
    let [first, second, third] = [0, 1, 2].map(taken);
    assert_eq!(first.as_object().unwrap().values().collect::<Vec<_>>(), [1], "{first}");
    assert!(first != second || first != third, "{first}");
}

#[test]
fn a_flag_that_would_have_no_effect_is_wrong_usage() {
    for (arguments, cause) in [
        ("sim --population 5", "--population needs --mode horde"),
        ("sim --tier 2", "--tier needs --mode horde"),
        ("sim --mode fighters --character sapper", "--character needs --mode horde"),
        ("screenshot --endless -o a.png", "--endless needs --mode horde"),
        ("screenshot builtin:crate.obj --mode horde --tier 2 -o a.png", "a model is shown alone"),
        ("serve --tier 2 --bind 127.0.0.1:0 --seconds 0", "--tier needs --mode horde"),
        ("serve --mode horde --character sapper --bind 127.0.0.1:0 --seconds 0", "--character"),
        ("sim --mode horde --tier 6", "--tier"),
        ("sim --mode horde --join 127.0.0.1:9 --tier 2", "--tier"),
        ("horde --join 127.0.0.1:9 --endless", "--endless"),
        ("sim --mode horde --bots 8", "room for 7 bots"),
        ("sim --mode horde --waves 2", "--waves needs --mode bunnyroids"),
        ("serve --mode explore --bind 127.0.0.1:0", "can be served"),
        ("horde --join 127.0.0.1:9 --daily", "--daily"),
        ("fight --join 127.0.0.1:9 --frag-limit 3", "--frag-limit"),
        ("screenshot --mode horde --bunny a.obj -o a.png", "--bunny needs --mode bunnyroids"),
        ("screenshot --mode fighters --swarm 9 -o a.png", "--swarm needs --mode bunnyroids"),
        ("screenshot --bots 2 -o a.png", "--bots needs --mode fighters or horde"),
        ("screenshot --mode explore --rules ctf -o a.png", "--rules needs --mode fighters"),
        ("screenshot --autopilot -o a.png", "--autopilot needs --tick"),
        ("screenshot --view frozen -o a.png", "needs a window"),
        ("screenshot builtin:crate.obj --swarm 9 -o a.png", "a model is shown alone"),
        ("bench arena --bunny-yaw 9", "--bunny-yaw needs bunnies"),
        ("bench --population 9", "--population needs --mode horde"),
        ("bench --swarm 9", "--swarm needs --game"),
        ("bench --replay a.replay --bunny a.obj", "cannot be used with"),
        ("bench --tick 9", "--mode"),
        ("bench town --suite a.json", "--suite"),
        ("fight --password hay", "--password needs --host or --join"),
        ("horde --skill hard", "--skill needs --bots"),
        (
            "serve --mode horde --rotation town --bind 127.0.0.1:0 --seconds 0",
            "--rotation needs --mode fighters",
        ),
        ("sim --mode fighters --capture-limit 2", "--capture-limit needs --rules ctf"),
        ("sim --mode fighters --rules ctf --frag-limit 2", "--frag-limit needs --rules deathmatch"),
        ("sim --mode fighters --player bot --skill hard", "--skill needs --bots"),
        ("sim --player bot --name Pip", "--name needs --join"),
        ("sim --join 127.0.0.1:9 --seed 3", "--seed needs --player bot"),
        ("sim --srgb-target true", "--srgb-target"),
    ] {
        assert!(Sandbox::new().failure(arguments, 2).contains(cause), "{arguments}");
    }
}
