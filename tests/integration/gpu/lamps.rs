//! Clustered lights, their shadows, and the sky's, seen from straight above a white floor.

use image::{Rgb, RgbImage};

use super::{gpu_class_or_both, screenshot};
use crate::common::Sandbox;

const DARK: &str = "ambient 0 0 0\nsun off\n";

/// A square of the floor around the origin.
struct Plan {
    picture: RgbImage,
    half_width: f64,
}

impl Plan {
    fn new(sandbox: &Sandbox, level: &str, half_width: f64, arguments: &str) -> Self {
        RgbImage::from_pixel(8, 8, Rgb([255; 3])).save(sandbox.path("white.png")).unwrap();
        let level = format!("world flat size=200 texture=white.png\nfog off\nf 90 0 90\n{level}");
        let height = half_width / 30_f64.to_radians().tan();
        let picture =
            screenshot(sandbox, &level, &format!("--camera 0,{height},0,0,90 --size 256x256 {arguments}"));
        Self { picture, half_width }
    }

    fn at(&self, x: f64, z: f64) -> [u8; 3] {
        // The camera stops half a degree short of straight down.
        let (height, (sin, cos)) =
            (self.half_width / 30_f64.to_radians().tan(), 0.5_f64.to_radians().sin_cos());
        let scale = height / (height * cos - z * sin) / self.half_width;
        let [x, y] = [x, z * cos + height * sin].map(|metres| (128.0 * (1.0 + metres * scale)) as u32);
        self.picture[(x, y)].0
    }

    fn red(&self, x: f64, z: f64) -> u8 {
        self.at(x, z)[0]
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn each_of_1024_lamps_lights_its_own_pool_and_no_more() {
    let places: Vec<_> =
        (0..1024).map(|i| [i % 32, i / 32].map(|step| f64::from(step) * 4.0 - 62.0)).collect();
    let lamp = |(i, [x, z]): (usize, &[f64; 2])| {
        format!("light {x} 0.8 {z} {} power=1 size=0 radius=1.8\n", ["1 0 0", "0 1 0", "0 0 1"][i % 3])
    };
    let level = DARK.to_owned() + &places.iter().enumerate().map(lamp).collect::<String>();
    for (sandbox, quality) in Sandbox::of_each_class().iter().zip(["medium", "low"]) {
        let plan = Plan::new(sandbox, &level, 68.0, &format!("--quality {quality}"));
        for (i, &[x, z]) in places.iter().enumerate() {
            let pool = plan.at(x, z);
            assert!((0..3).all(|part| (pool[part] > 120) == (part == i % 3)), "lamp {i}: {pool:?}");
            assert!(plan.at(x + 2.0, z + 2.0).iter().all(|&part| part < 40), "beside lamp {i}");
        }
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn many_lamps_with_no_radius_all_shine_alike() {
    let places: Vec<_> = (0..64).map(|i| [i % 8, i / 8].map(|step| f64::from(step) * 6.0 - 21.0)).collect();
    let lamp = |[x, z]: &[f64; 2]| format!("light {x} 1 {z} power=1 linear=0 quadratic=2 size=0\n");
    let level = DARK.to_owned() + &places.iter().map(lamp).collect::<String>();
    for sandbox in gpu_class_or_both() {
        let plan = Plan::new(&sandbox, &level, 25.0, "--quality low");
        assert!(places.iter().all(|&[x, z]| plan.red(x, z) > 145 && plan.red(x + 3.0, z + 3.0) < 60));
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_spot_lights_only_its_cone() {
    // It is aimed at 2 m along X, and its cone meets the floor from 0.5 m to 4.2 m.
    let level = format!("{DARK}spot 0 4 0  2 0 0 angle=20deg size=0");
    for (sandbox, quality) in Sandbox::of_each_class().iter().zip(["high", "low"]) {
        let plan = Plan::new(sandbox, &level, 6.0, &format!("--quality {quality}"));
        assert!(plan.red(2.0, 0.0) > 200 && plan.red(3.6, 0.0) > 60, "{quality}");
        assert!(
            [(0.2, 0.0), (4.6, 0.0), (2.0, 2.0), (-2.0, 0.0)].iter().all(|&(x, z)| plan.red(x, z) < 25),
            "{quality}"
        );
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn walls_block_a_lamp_from_medium_quality_up_unless_it_has_noshadow() {
    let walls =
        "p -1.2 0 -1.2  1.2 3 -1\np -1.2 0 1  1.2 3 1.2\np -1.2 0 -1.2  -1 3 1.2\np 1 0 -1.2  1.2 3 1.2\n";
    for sandbox in gpu_class_or_both() {
        let outside = |options: &str, quality: &str| {
            let level = format!("{DARK}{walls}p -1.2 3 -1.2  1.2 3.2 1.2\nlight 0 2 0  1 0 0 {options}");
            let plan = Plan::new(&sandbox, &level, 8.0, &format!("--quality {quality}"));
            plan.picture.pixels().map(|pixel| pixel[0]).max().unwrap()
        };
        assert_eq!([outside("size=0", "medium"), outside("", "high")], [0, 0]);
        assert!(outside("size=0", "low") > 200 && outside("size=0 noshadow", "medium") > 200);
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_lamps_shadow_falls_away_from_it_on_every_side() {
    let places = [(2.0, 0.0), (-2.0, 0.0), (0.0, 2.0), (0.0, -2.0)];
    let slab = |&(x, z): &(f64, f64)| format!("p {} 0.9 {}  {} 1 {}\n", x - 0.3, z - 0.3, x + 0.3, z + 0.3);
    let level = format!("{DARK}light 0 2 0 size=0\n{}", places.iter().map(slab).collect::<String>());
    let plan = Plan::new(&Sandbox::new(), &level, 8.0, "--quality medium");
    for (x, z) in places {
        assert!(plan.red(2.0 * x, 2.0 * z) < 25 && plan.red(1.4 * (x - z), 1.4 * (x + z)) > 150, "{x} {z}");
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_lamps_own_housing_does_not_put_it_out() {
    let housings = [
        "",
        "p -0.2 1.8 -0.2  0.2 2.2 0.2 glow",
        "p -0.2 1.8 -0.2  0.2 2.2 0.2",
        "m builtin:barrel.obj\ne 0 1.5 0",
    ];
    let lit = housings.map(|housing| {
        let level = format!("{DARK}light 0 2 0 power=1\n{housing}");
        Plan::new(&Sandbox::new(), &level, 8.0, "--quality medium").red(4.0, 0.0)
    });
    assert!(lit[0] > 90 && lit.iter().all(|it| it.abs_diff(lit[0]) <= 2), "{lit:?}");
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_bright_lamp_keeps_its_colour_and_its_gradient() {
    let level = format!("{DARK}light 0 2 0  1 0.5 0.2 power=8 size=0");
    let [low, high] =
        ["low", "high"].map(|it| Plan::new(&Sandbox::new(), &level, 8.0, &format!("--quality {it}")));
    assert_eq!([0.0, 1.5].map(|x| low.red(x, 0.0)), [255; 2], "low quality clips");
    let [middle, side, far] = [0.0, 2.0, 4.0].map(|x| high.at(x, 0.0));
    assert!(
        middle[0] > side[0] && side[0] > far[0] && middle[0] > middle[1] + 30,
        "{middle:?} {side:?} {far:?}"
    );
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn the_ground_is_darker_beside_a_box_and_under_a_roof() {
    let level = "sun off\nambient 0.6 0.6 0.6\np -1 0 -1  1 1.5 1\np 20 2.5 -8  36 2.8 8\n";
    for sandbox in gpu_class_or_both() {
        let [low, medium] =
            ["low", "medium"].map(|it| Plan::new(&sandbox, level, 10.0, &format!("--quality {it}")));
        assert!(
            medium.red(6.0, 0.0).abs_diff(low.red(6.0, 0.0)) <= 1
                && medium.red(1.2, 0.0) < low.red(1.2, 0.0) - 12
        );
        let floor = format!("world flat size=200 texture=white.png\nf 28 0 0\n{level}");
        let in_room =
            screenshot(&sandbox, &floor, "--camera 28,2,0,0,90 --size 16x16 --quality medium")[(8, 8)][0];
        assert!(in_room < low.red(6.0, 0.0) - 45, "{in_room}");
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn in_a_2_km_level_a_caster_far_outside_the_view_has_a_sharp_shadow() {
    // The slab is 60 m up and the sun at 45 degrees, so the edge of its shadow is the line X = 0.
    let level = "ambient 0 0 0\nsun 1 1 0\np 60 60 -9  70 60.01 9\np -1000 0 -1000  -999 1 -999\np 999 0 999  1000 1 1000";
    for sandbox in gpu_class_or_both() {
        let plan = Plan::new(&sandbox, level, 1.0, "--quality high");
        assert!(
            plan.red(-0.05, 0.0) > 180 && plan.red(0.05, 0.0) < 10,
            "{:?}",
            [-0.05, 0.05].map(|x| plan.at(x, 0.0))
        );
    }
}
