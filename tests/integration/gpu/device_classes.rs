//! The two device classes take different code paths to the same picture.

use super::{picture, psnr};
use crate::common::{Sandbox, scaled};

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn built_in_levels_draw_the_same_fight_on_both_classes() {
    let levels =
        ["town", "hall", "foundry", "arena", "meadow", "skyway", "ramparts", "downs", "harebury", "gorge"];
    let qualities = ["low", "medium", "high"];
    for (i, level) in levels.iter().take(scaled(3, levels.len())).enumerate() {
        for quality in scaled(&qualities[i % 3..][..1], &qualities) {
            let game = format!("{level} --mode fighters --autopilot --bots 7 --tick 900 --quality {quality}");
            let [gpu, cpu] = Sandbox::of_each_class()
                .map(|sandbox| picture(&sandbox, &format!("screenshot {game} --size 640x360 -o")));
            let colours: std::collections::BTreeSet<_> = gpu.pixels().map(|pixel| pixel.0).collect();
            let score = psnr(&gpu, &cpu);
            println!("{level} at {quality}: {score:.1} dB");
            assert!(colours.len() > 500 && score >= 35.0, "{game}: {} colours, {score:.1} dB", colours.len());
        }
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn each_class_has_its_own_default_quality() {
    for (sandbox, quality) in Sandbox::of_each_class().iter().zip(["high", "low"]) {
        let [default, named] = [String::new(), format!("--quality {quality}")]
            .map(|flag| picture(sandbox, &format!("screenshot --size 160x90 {flag} -o")));
        assert!(default == named, "{:?}", sandbox.class);
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn the_hud_is_blended_in_gamma_space() {
    // A white background under the score's backdrop, which has a red of 7 and an alpha of 49%.
    // Blended in linear space, it would read 188.
    let level = "f 0 0 0\np -1 -1 -1  1 0 1\nsky 1 1 1  1 1 1\nsun off\nfog off\n";
    for sandbox in Sandbox::of_each_class() {
        sandbox.write("white.level", level);
        let game = "white.level --mode fighters --bots 0 --quality low";
        let picture = picture(&sandbox, &format!("screenshot {game} -o"));
        let corner = || (10..60).flat_map(|y| (10..200).map(move |x| (x, y))).map(|at| picture[at].0[0]);
        let count = |red: u8| corner().filter(|channel| channel.abs_diff(red) <= 1).count();
        assert!(count(136) > 2000 && count(188) < 100, "{} at 136, {} at 188", count(136), count(188));
    }
}
