//! A mod's models in a running window.

use image::RgbImage;

use super::desktop::Desktop;
use crate::common::gltf::Gltf;

/// A square of this colour that needs no light.
fn square(colour: [f32; 3]) -> Vec<u8> {
    let mut file = Gltf::square();
    file.material()["doubleSided"] = true.into();
    file.material()["extensions"] = serde_json::json!({ "KHR_materials_unlit": {} });
    file.material()["pbrMetallicRoughness"]["baseColorFactor"] =
        [colour[0], colour[1], colour[2], 1.0].into();
    file.glb()
}

/// Whether much of the picture is bright in just these channels.
fn shows(channels: [bool; 3]) -> impl Fn(&RgbImage) -> bool {
    let is_pure =
        move |pixel: &[u8; 3]| (0..3).all(|i| if channels[i] { pixel[i] > 170 } else { pixel[i] < 70 });
    move |picture| picture.pixels().filter(|pixel| is_pure(&pixel.0)).count() > 2000
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn an_enemy_is_added_repainted_and_removed_while_its_crowd_is_on_screen() {
    const CALM: &str = "[horde]\nfirst_bite_strength = 0\nbite_ramp = 7200\nbite_shove = 0\n";
    const SQUARES: &str = "[horde.enemies.square]\nheight = 3\nspeed = 1\nbite = 0\nmodel = 'a.glb'\n\
        [horde.schedule.squares]\nenemy = 'square'\nat = 0\nevery = 1\ncount = 9\nlimit = 60\ndistance = 9\n";
    let desktop = Desktop::new();
    let files = desktop.files.write("my.level", "mod my.toml\nworld flat size=40\nf 0 0 0");
    files.write("my.toml", CALM).write("a.glb", square([1.0, 0.0, 1.0]));
    let game = desktop.open("horde my.level", "Horde");
    let (magenta, blue) = (shows([true, false, true]), shows([false, false, true]));

    files.write("my.toml", format!("{CALM}{SQUARES}"));
    game.await_picture("the new enemy", &magenta);
    files.write("a.glb", square([0.0, 0.0, 1.0]));
    game.await_picture("its changed model", |picture| blue(picture) && !magenta(picture));
    files.write("my.toml", CALM);
    game.await_picture("bunnies in its place", |picture| !blue(picture));
    game.quit();
}
