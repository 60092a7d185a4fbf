//! The models that a mod gives to enemies, weapons and items.

use image::RgbImage;
use serde_json::json;

use super::{gpu_class_or_both, screenshot};
use crate::common::Sandbox;
use crate::common::gltf::Gltf;

const YARD: &str = "mod a.toml\nworld flat size=60\nf 0 0 0\n";

/// A magenta square. If it is animated, it narrows to a tenth within a second.
fn square(is_animated: bool) -> Vec<u8> {
    let mut file = Gltf::square();
    file.material()["doubleSided"] = json!(true);
    file.material()["extensions"] = json!({ "KHR_materials_unlit": {} });
    file.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 0, 1, 1]);
    if is_animated {
        file.animate("", 0, "scale", &[[1.0; 3], [0.1, 1.0, 1.0], [0.1, 1.0, 1.0], [0.1, 1.0, 1.0]]);
    }
    file.glb()
}

fn magenta_pixels(picture: &RgbImage) -> usize {
    picture.pixels().filter(|pixel| pixel[0].min(pixel[2]).saturating_sub(pixel[1]) > 100).count()
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn the_last_of_the_most_enemies_is_drawn_from_its_file_and_plays_its_animation() {
    // Each of the others has playbacks of its own, which come before the last one's.
    let other =
        |i| format!("[horde.enemies.e{i}]\nheight = 1\nspeed = 1\nmodel = 'b.glb'\nmodel_yaw = {i}\n");
    let built_in =
        include_str!("../../../assets/rules/horde-enemies.toml").matches("\n[horde.enemies.").count();
    let rules = (built_in..63).map(other).collect::<String>()
        + "[horde.enemies.last]\nheight = 3\nspeed = 0.1\nhop_height = 0\nmodel = 'a.glb'\n\
           [horde.schedule.opening]\nenemy = 'last'\ncount = 12\ndistance = 10\n";
    let mut unmoving = Gltf::square();
    unmoving.animate("", 0, "scale", &[[1.0; 3], [1.0; 3]]);
    for sandbox in gpu_class_or_both() {
        sandbox.write("a.toml", &rules).write("b.glb", unmoving.glb());
        let [still, animated] = [false, true].map(|is_animated| {
            sandbox.write("a.glb", square(is_animated));
            magenta_pixels(&screenshot(
                &sandbox,
                YARD,
                "--mode horde --tick 60 --size 320x180 --quality medium",
            ))
        });
        assert!(still > 1000 && (still / 30..still * 3 / 4).contains(&animated), "{still} {animated}");
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_held_weapon_and_an_item_are_drawn_from_their_files_and_play_their_animation() {
    let (sandbox, level) = (Sandbox::new(), format!("{YARD}item health 0 0 -3\n"));
    for rules in ["[horde.weapons.ball]\nmodel = 'a.glb'", "[items.health]\nmodel = 'a.glb'\ncolour = false"]
    {
        let [still, animated] = [false, true].map(|is_animated| {
            sandbox.write("a.toml", rules).write("a.glb", square(is_animated));
            magenta_pixels(&screenshot(
                &sandbox,
                &level,
                "--mode horde --tick 94 --size 320x180 --quality low",
            ))
        });
        assert!(still > 200 && (1..still / 2).contains(&animated), "{rules}: {still} {animated}");
    }
}
