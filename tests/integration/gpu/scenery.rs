//! Entities are culled and simplified on the GPU, as `bench LEVEL` reports.

use super::{gpu_class_or_both, picture, psnr};
use crate::common::Sandbox;

/// A grid of this many models a side over 50 m, ahead of the start.
fn grid(model: &str, side: u32, scale: f32) -> String {
    let entity = |i: u32| {
        let [x, z] = [i % side, i / side].map(|step| 50.0 * (step as f32 + 0.5) / side as f32 - 25.0);
        format!("e {x} 0 {z}  0 {}deg 0  {scale} ghost\n", i * 57 % 360)
    };
    format!(
        "world flat size=60\nf 0 0 28\nm builtin:{model}.obj\n{}",
        (0..side * side).map(entity).collect::<String>()
    )
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_wall_removes_nine_tenths_of_the_triangles_and_changes_no_pixel() {
    for sandbox in gpu_class_or_both() {
        // A world's ground has a few hundred triangles in view, which no wall takes away.
        let statues = grid("statue", 30, 0.3).replace("world flat size=60", "p -30 -1 -30  30 0 30");
        sandbox.write("a.level", statues + "p -30 0 25.5  30 9 26");
        let [culled, whole] = ["", "--no-occlusion"].map(|flag| {
            let report = sandbox.json(&format!(
                "bench a.level --size 640x360 --frames 1 --validate --screenshot a.png {flag}"
            ));
            (report["triangles"].as_u64().unwrap(), image::open(sandbox.path("a.png")).unwrap())
        });
        assert!(culled.0 * 10 < whole.0 && culled.1 == whole.1, "{} of {}", culled.0, whole.0);
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn lods_and_impostors_of_one_hue_or_many_stay_close_to_the_full_mesh() {
    // A house has beams a pixel wide, so it scores less wherever they fall on other pixels.
    for (sandbox, (model, scale, min_psnr)) in
        Sandbox::of_each_class().iter().zip([("statue", 0.3, 30.0), ("house", 0.12, 27.0)])
    {
        sandbox.write("a.level", grid(model, 14, scale));
        let bench = "bench a.level --camera 0,5,32,0,10 --frames 1";
        let flags = ["", "--no-lod --no-occlusion"];
        let [coarse, full] = flags.map(|flags| picture(sandbox, &format!("{bench} {flags} --screenshot")));
        let [few, all] =
            flags.map(|flags| sandbox.json(&format!("{bench} {flags}"))["triangles"].as_u64().unwrap());
        let score = psnr(&coarse, &full);
        assert!(
            (min_psnr..60.0).contains(&score) && few * 3 < all * 2,
            "{model}: {score:.1} dB, {few} of {all} triangles"
        );
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn neither_draws_recordings_nor_uploads_grow_with_entities_or_frames() {
    for sandbox in gpu_class_or_both() {
        let [few, many] = [(15, 2), (150, 9)].map(|(side, frames)| {
            sandbox.write("a.level", grid("statue", side, 0.05));
            sandbox.json(&format!("bench a.level --size 320x180 --frames {frames} --validate"))
        });
        for key in ["draw_calls", "static_recordings", "upload_bytes"] {
            assert!(few[key].as_u64().unwrap() > 0 && few[key] == many[key], "{key}: {few} {many}");
        }
        assert!(many["triangles"].as_u64() > few["triangles"].as_u64() && many["bunnies"] == 0);
        // A device without pipeline statistics reports none.
        assert!(many.get("fragments").unwrap().as_u64().is_none_or(|count| count >= 320 * 180), "{many}");
    }
}
