//! Compares pixels with an independent, textbook implementation of Phong lighting.

use glam::{DQuat, DVec3};
use image::{Rgb, RgbImage};

use super::{gpu_class_or_both, screenshot};
use crate::common::Sandbox;

const ROOM: &str = "world enclosed size=20 height=30 texture=flat.png walls=flat.png\nfog off\n";
const TEXEL: [u8; 3] = [230, 200, 180];
const AMBIENT: f64 = 0.2;
const TOWARD_SUN: DVec3 = DVec3::new(0.2, 0.6, -0.7);
const SUN_POWER: f64 = 0.2;
const EYE: DVec3 = DVec3::new(1.0, 2.5, 2.0);
const PITCH_DEGREES: f64 = 15.0;
const SIZE: [u32; 2] = [160, 90];

struct PointLight {
    position: DVec3,
    /// As a level file has it, in sRGB.
    colour: DVec3,
    power: f64,
    linear: f64,
    quadratic: f64,
}

fn lights(count: u32) -> Vec<PointLight> {
    let source = |i: u32| {
        let (angle, i) = (f64::from(i) * 2.4, f64::from(i));
        PointLight {
            position: DVec3::new(7.0 * angle.sin(), 1.0 + i % 3.0, -4.0 - 4.0 * angle.cos()),
            colour: DVec3::new(0.0, 2.0, 4.0).map(|phase| 0.75 + 0.25 * (angle + phase).cos()),
            power: 6.0 / f64::from(count),
            linear: 0.05 * (i % 4.0),
            quadratic: 0.05 + 0.01 * i,
        }
    };
    (0..count).map(source).collect()
}

fn decode(srgb: f64) -> f64 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

fn encode(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.min(1.0).powf(1.0 / 2.4) - 0.055 }
}

/// The point and normal seen through a pixel, unless that is close to a corner of the room.
fn surface_at(x: u32, y: u32) -> Option<(DVec3, DVec3)> {
    let [width, height] = SIZE.map(f64::from);
    let depth = height / 2.0 / 30_f64.to_radians().tan();
    let ray = DVec3::new(f64::from(x) + 0.5 - width / 2.0, height / 2.0 - f64::from(y) - 0.5, -depth);
    let ray = (DQuat::from_rotation_x(-PITCH_DEGREES.to_radians()) * ray).normalize();
    let planes = [(DVec3::Y, 0.0), (DVec3::Z, -10.0), (DVec3::X, -10.0), (DVec3::NEG_X, -10.0)];
    let front_facing = planes.into_iter().filter(|(normal, _)| normal.dot(ray) < 0.0);
    let mut hits: Vec<_> =
        front_facing.map(|(normal, offset)| ((offset - normal.dot(EYE)) / normal.dot(ray), normal)).collect();
    hits.sort_by(|a, b| a.0.total_cmp(&b.0));
    (hits[1].0 - hits[0].0 > 0.3).then(|| (EYE + ray * hits[0].0, hits[0].1))
}

/// From 0 to 255.
fn phong(
    (point, normal): (DVec3, DVec3),
    (ambient, lights): (DVec3, &[PointLight]),
    specular: f64,
    exposure: f64,
) -> DVec3 {
    let phong_term = |toward_light: DVec3| {
        let diffuse = normal.dot(toward_light);
        let highlight =
            (2.0 * diffuse * normal - toward_light).dot((EYE - point).normalize()).max(0.0).powi(16);
        if diffuse > 0.0 { diffuse + specular * highlight } else { 0.0 }
    };
    let mut light = ambient + SUN_POWER * phong_term(TOWARD_SUN.normalize());
    for source in lights {
        let distance = source.position.distance(point);
        let attenuation = 1.0 / (1.0 + source.linear * distance + source.quadratic * distance * distance);
        light += source.colour.map(decode)
            * source.power
            * attenuation
            * phong_term((source.position - point) / distance);
    }
    (light * exposure * DVec3::from(TEXEL.map(|channel| decode(f64::from(channel) / 255.0)))).map(encode)
        * 255.0
}

fn with_flat_texture(sandbox: Sandbox) -> Sandbox {
    RgbImage::from_pixel(8, 8, Rgb(TEXEL)).save(sandbox.path("flat.png")).unwrap();
    sandbox
}

/// With `is_hdr`, the lights are four times as bright, so that they pass white, and the picture is the high-range
/// target before tone mapping. The room then has a roof, so that the sun casts no shadows. Its ambient light has
/// bounced, so that is read from a picture of its own.
fn assert_phong(sandbox: &Sandbox, count: u32, is_hdr: bool) {
    let (exposure, view, roof) =
        if is_hdr { (0.25, "medium --view hdr", " roof=flat.png\n") } else { (1.0, "low", "\n") };
    let lights: &Vec<_> =
        &lights(count).into_iter().map(|it| PointLight { power: it.power / exposure, ..it }).collect();
    let words = |vector: DVec3| format!("{} {} {}", vector.x, vector.y, vector.z);
    let mut level = format!("{}ambient {}\n", ROOM.replacen('\n', roof, 1), words(DVec3::splat(AMBIENT)));
    level += &format!("sun {} 1 1 1 power={SUN_POWER}\n", words(TOWARD_SUN));
    for PointLight { position, colour, power, linear, quadratic } in lights {
        let (position, colour) = (words(*position), words(*colour));
        level += &format!(
            "light {position} {colour} power={power} linear={linear} quadratic={quadratic} size=0\n"
        );
    }
    let camera = format!("--camera {},{},{},0,{PITCH_DEGREES}", EYE.x, EYE.y, EYE.z);
    let size = format!("--size {}x{}", SIZE[0], SIZE[1]);
    let picture = screenshot(sandbox, &level, &format!("{camera} {size} --quality {view}"));
    let bounced = is_hdr
        .then(|| screenshot(sandbox, &level, &format!("{camera} {size} --quality medium --view ambient")));

    let (mut on_ground, mut on_walls, mut in_highlights) = (0, 0, 0);
    for (x, y, pixel) in picture.enumerate_pixels() {
        let Some(surface) = surface_at(x, y) else { continue };
        let ambient = match bounced.as_ref().map(|picture| picture[(x, y)].0) {
            Some(clipped) if clipped.contains(&255) => continue,
            Some(srgb) => DVec3::from(srgb.map(|channel| decode(f64::from(channel) / 255.0))),
            None => DVec3::splat(decode(AMBIENT) * (1.0 + 0.25 * surface.1.y + 0.1 * surface.1.x)),
        };
        let lights = (ambient, &lights[..]);
        let (drawn, expected) = (DVec3::from(pixel.0.map(f64::from)), phong(surface, lights, 0.4, exposure));
        assert!(drawn.abs_diff_eq(expected, 1.5), "{:?}: {x}, {y} is {drawn}, not {expected}", sandbox.class);
        *if surface.1 == DVec3::Y { &mut on_ground } else { &mut on_walls } += 1;
        in_highlights += u32::from(!drawn.abs_diff_eq(phong(surface, lights, 0.0, exposure), 6.0));
    }
    assert!(
        on_ground > 2000 && on_walls > 2000 && in_highlights > 200,
        "{on_ground} {on_walls} {in_highlights}"
    );
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn wall_and_ground_follow_phong_and_attenuation_under_few_lights_or_many() {
    for sandbox in Sandbox::of_each_class().map(with_flat_texture) {
        // The last is more than the CPU device class has specialisation constants for.
        for count in [4, 16, 24] {
            assert_phong(&sandbox, count, false);
        }
        assert_phong(&sandbox, 4, true);
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn linear_one_half_reads_188() {
    // A white floor, lit squarely by a sun of power 0.5, and seen at an angle with no specular highlight.
    let level = "world flat texture=white.png\nfog off\nambient 0 0 0\nsun 0 1 0  1 1 1 power=0.5\n";
    for sandbox in Sandbox::of_each_class() {
        RgbImage::from_pixel(8, 8, Rgb([255; 3])).save(sandbox.path("white.png")).unwrap();
        let arguments = "--camera 0,2,0,0,25 --size 33x33 --quality low";
        assert_eq!(screenshot(&sandbox, level, arguments)[(16, 16)].0, [188; 3]);
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn the_sun_casts_a_shadow_where_it_should_from_medium_quality_up() {
    // The slab is 4 m up and the sun at 45 degrees, so the shadow is centred 4 m to its left. The light is
    // too dim for tone mapping or bounces to show.
    let level = "world flat texture=flat.png\nsun 1 1 0 power=0.6\nambient 0.1 0.1 0.1\nf 0 0 9\np -1 4 -1  1 4.1 1\n";
    for sandbox in gpu_class_or_both().map(with_flat_texture) {
        let ground = |quality: &str| {
            let arguments = format!("--camera -4,3,3,0,45 --size 161x91 --quality {quality}");
            let picture = screenshot(&sandbox, level, &arguments);
            // In the shadow's middle, then 2 m to either side.
            [80, 43, 117].map(|x| i32::from(picture[(x, 45)].0[0]))
        };
        let unshadowed = ground("low");
        for quality in ["medium", "high"] {
            let [middle, left, right] = ground(quality);
            assert!(middle < unshadowed[0] - 40, "{quality}: {middle} against {unshadowed:?}");
            assert!(
                (left - unshadowed[1]).abs() <= 1 && (right - unshadowed[2]).abs() <= 1,
                "{quality}: {left} {right}"
            );
        }
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_fighters_shadow_falls_away_from_the_sun_and_moves_with_it() {
    let level =
        "world flat size=40 texture=flat.png\nfog off\nsun 1 1 0 power=0.4\nambient 0.1 0.1 0.1\nf 0 0 0\n";
    // Straight down from this high, a metre of ground is 20 pixels.
    let (side, height) = (200, 5.0 / 30_f64.to_radians().tan());
    for sandbox in gpu_class_or_both().map(with_flat_texture) {
        sandbox.write("test.level", level);
        let game = "--mode fighters --bots 1 --skill easy --seed 3";
        let positions = [150, 240].map(|tick| {
            let report = sandbox.json(&format!("sim test.level {game} --ticks {tick}"));
            let feet =
                DVec3::from_array(serde_json::from_value(report["fighters"][1]["position"].clone()).unwrap());
            let view = format!("--camera {},{height},{},0,90 --size {side}x{side}", feet.x, feet.z);
            let [lit, shadowed] = ["low", "medium"].map(|quality| {
                let picture =
                    screenshot(&sandbox, level, &format!("{game} --tick {tick} {view} --quality {quality}"));
                // With the sun at 45 degrees, the shadow of the body's centre is offset left by its height.
                let offset = ((feet.y + 1.0) * 20.0) as u32;
                // The blue channel, which the rockets' orange light barely affects.
                [side / 2 - offset, side / 2 + 40].map(|x| i32::from(picture[(x, side / 2)].0[2]))
            });
            assert!(shadowed[0] < lit[0] - 20 && (shadowed[1] - lit[1]).abs() <= 1, "{lit:?} {shadowed:?}");
            feet
        });
        assert!(positions[0].distance(positions[1]) > 2.0, "{positions:?}");
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn rockets_light_a_wall() {
    let level = format!("{ROOM}ambient 0 0 0\nsun off\nf -5 0 -6\nf 5 0 -6\n");
    for sandbox in Sandbox::of_each_class().map(with_flat_texture) {
        // The camera is so close to the wall that nothing can occlude it.
        let wall = |bots: u32, tick: u32| {
            let game = format!("--mode fighters --autopilot --skill hard --bots {bots} --tick {tick}");
            let view = "--camera 0,1.5,-9.9,0,0 --size 16x16 --quality low";
            screenshot(&sandbox, &level, &format!("{game} {view}"))[(8, 8)].0
        };
        assert_eq!(wall(0, 120), [0; 3], "with no one to shoot at");
        let is_flame = |[red, green, blue]: [u8; 3]| red > 40 && red > green && green > blue;
        assert!((60..400).step_by(17).any(|tick| is_flame(wall(1, tick))));
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_sealed_room_is_dark_but_its_bunnies_can_be_seen() {
    let walls = [
        "-3 0 -3  3 3 -2.95",
        "-3 0 2.95  3 3 3",
        "-3 0 -3  -2.95 3 3",
        "2.95 0 -3  3 3 3",
        "-3 3 -3  3 3.05 3",
    ];
    let level = format!(
        "world flat size=20\nsun off\nf 0 0 2\n{}",
        walls.map(|it| format!("p {it}  1 1 1\n")).concat()
    );
    for sandbox in gpu_class_or_both() {
        let brightest = |more: &str, arguments: &str| {
            let picture = screenshot(
                &sandbox,
                &format!("{level}{more}"),
                &format!("--size 480x270 --quality high {arguments}"),
            );
            picture.pixels().map(|pixel| pixel[1]).max().unwrap()
        };
        let inside = "--camera 1,1.5,2,30,0";
        assert!(brightest("", inside) < 22 && brightest("", "--camera 0,1.5,3.5,0,0") > 90);
        assert!(brightest("bunny 0 0 -1", &format!("{inside} --mode bunnyroids")) > 70);
    }
}

/// The mean error in linear light, over blocks of five pixels a side, as a share of the mean light.
#[test]
#[ignore = "needs Blender: `scripts/blender` runs it"]
fn on_request_ambient_light_is_close_to_that_in_blender() {
    for (scene, limit) in [("cornell", 0.12), ("scene", 0.15)] {
        let [cycles, game] = ["cycles", "game"]
            .map(|by| image::open(format!("target/blender/{scene}-{by}.png")).unwrap().into_rgba8());
        let (mut error, mut total, mut blocks) = (0.0, 0.0, 0);
        for (x, y) in (0..cycles.width() / 5).flat_map(|x| (0..cycles.height() / 5).map(move |y| (x, y))) {
            let pixels = || (0..25).map(|i| (5 * x + i % 5, 5 * y + i / 5));
            if pixels().all(|at| cycles[at][3] == 255) {
                let [theirs, ours] = [&cycles, &game].map(|picture| {
                    pixels()
                        .map(|at| DVec3::from([0, 1, 2].map(|i| decode(f64::from(picture[at][i]) / 255.0))))
                        .sum::<DVec3>()
                });
                (error, total, blocks) =
                    (error + (ours - theirs).abs().element_sum(), total + theirs.element_sum(), blocks + 1);
            }
        }
        println!("{scene}: {:.1}% off, over {blocks} blocks", 100.0 * error / total);
        assert!(blocks > 1500 && error < limit * total, "{scene}");
    }
}
