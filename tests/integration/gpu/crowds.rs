//! Draw calls and recordings do not grow with the crowd, and LODs cost little image quality.

use super::{gpu_class_or_both, picture, psnr};
use crate::common::Sandbox;

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn neither_static_recordings_nor_draw_calls_grow_with_frames_or_bunnies() {
    for sandbox in gpu_class_or_both() {
        let runs = [(0, 1), (50, 12), (3000, 2), (200_000, 1)].map(|(bunnies, frames)| {
            sandbox.json(&format!("bench --bunnies {bunnies} --frames {frames} --validate"))
        });
        assert!(runs[0]["static_recordings"].as_u64().unwrap() > 0);
        for run in &runs {
            assert_eq!(run["static_recordings"], runs[0]["static_recordings"], "{run}");
            assert!(run["draw_calls"].as_u64().unwrap() < 64, "{run}");
            assert!(run["frame_ms"]["median"].is_f64() && run["gpu_ms"]["p99"].is_f64(), "{run}");
        }
        let game = sandbox.json("bench --game --frames 200 --quality low --size 160x90 --validate");
        assert_eq!(game["static_recordings"], runs[0]["static_recordings"], "with a moving camera");
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn levels_of_detail_stay_close_to_the_full_mesh() {
    for sandbox in gpu_class_or_both() {
        for (bunnies, size, min_psnr) in [(50, "1280x720", 30.0), (400, "640x360", 25.0)] {
            let [coarse, full] = ["", "--no-lod"].map(|flag| {
                picture(
                    &sandbox,
                    &format!("bench --bunnies {bunnies} --size {size} --frames 1 {flag} --screenshot"),
                )
            });
            let score = psnr(&coarse, &full);
            assert!((min_psnr..60.0).contains(&score), "{bunnies} bunnies score {score:.1} dB");
        }
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_live_horde_is_posed_alike_on_both_classes_with_validation_silent() {
    let game = "screenshot --mode horde --bots 2 --autopilot --tick 200 --camera 0,14,30,0,15 --no-hud --size 480x270";
    let [gpu, cpu] = Sandbox::of_each_class()
        .map(|sandbox| picture(&sandbox, &format!("{game} --population 20000 --quality medium -o")));
    let bare = picture(&Sandbox::new(), &format!("{game} --quality medium -o"));
    // The classes filter mips differently, which shows at the edges of impostors.
    assert!(
        psnr(&gpu, &cpu) > 31.0 && psnr(&gpu, &bare) < 28.0,
        "{} {}",
        psnr(&gpu, &cpu),
        psnr(&gpu, &bare)
    );
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_live_swarm_uploads_less_than_an_index_for_each_bunny() {
    let report = Sandbox::new().json(
        "bench --game --swarm 100000 --frames 9 --size 320x180 --device-class gpu --quality low --validate",
    );
    assert!(report["tick_ms"]["p99"].is_f64() && report["crowd_triangles"].as_u64() > Some(1000), "{report}");
    assert!(report["upload_bytes"].as_u64() < Some(4 * 100_000), "{report}");
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_replay_is_timed_with_the_whole_crowd_of_the_game_that_it_recorded() {
    let (sandbox, game) = (Sandbox::new(), "arena --mode horde --population 3000");
    sandbox.json(&format!("sim {game} --player bot --ticks 200 --record a.replay"));
    let timed = "--tick 150 --frames 3 --size 320x180 --device-class gpu --quality medium --validate";
    let [live, replayed] =
        [game, "--replay a.replay"].map(|what| sandbox.json(&format!("bench {what} {timed}")));
    assert!(live["bunnies"].as_u64() > Some(2500) && live["crowd_triangles"].as_u64() > Some(1000), "{live}");
    assert!(["bunnies", "crowd_triangles"].iter().all(|key| live[key] == replayed[key]), "{live} {replayed}");
    let is_timed = |time: &serde_json::Value| time.as_f64() > Some(0.0);
    assert!(is_timed(&live["pass_ms"]["crowd"]) && is_timed(&live["tick_part_ms"]["rules"]), "{live}");
    assert!(sandbox.failure("bench --replay a.replay --tick 150", 1).contains("only 200 ticks"));
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn the_suite_names_the_driver_and_replaces_only_its_own_report() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.json", "{}");
    assert!(sandbox.failure("bench --suite notes.json", 1).contains("not a report of the suite"));
    sandbox.write("report.json", r#"{"bunnyroids_bench_suite": 1}"#);
    let report = sandbox.json("bench --suite report.json --quality low --frames 1 --size 320x180");
    let written: serde_json::Value =
        serde_json::from_slice(&std::fs::read(sandbox.path("report.json")).unwrap()).unwrap();
    assert!(written == report && report["driver"].as_str().unwrap().len() > 5, "{written}");
    let stampede = &report["runs"][5];
    assert!(
        stampede["scene"] == "stampede" && stampede["crowd_triangles"].as_u64() > Some(10_000),
        "{stampede}"
    );
}

/// Without `centroid`, multisampling extrapolates colours beyond thin triangles.
#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_multisampled_crowd_has_no_specks() {
    let arguments = "bench --game --swarm 100000 --frames 1 --device-class gpu --quality high --size 960x540";
    let drawn = picture(&Sandbox::new(), &format!("{arguments} --screenshot"));
    let horizon = drawn.enumerate_pixels().filter(|(x, y, _)| (250..290).contains(y) && x.abs_diff(480) > 30);
    // No coat is so saturated, and an eye is not so bright.
    let is_speck = |colour: [u8; 3]| colour.iter().any(|&it| it < 8) && colour.iter().any(|&it| it > 100);
    assert_eq!(horizon.filter(|(.., pixel)| is_speck(pixel.0)).count(), 0);
}
