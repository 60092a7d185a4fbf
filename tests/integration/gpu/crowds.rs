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
fn a_live_swarm_uploads_little_more_than_the_order_of_its_bunnies() {
    let report = Sandbox::new().json(
        "bench --game --swarm 100000 --frames 9 --size 320x180 --device-class gpu --quality low --validate",
    );
    assert!(report["tick_ms"]["p99"].is_f64() && report["triangles"].as_u64() > Some(1000), "{report}");
    assert!(report["upload_bytes"].as_u64() < Some(4 * 100_000), "{report}");
}
