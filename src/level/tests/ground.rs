//! Heightmaps, sculpting, and what `ground` measures from.

use image::{ImageBuffer, ImageFormat, Luma};

use super::*;

fn grey(width: u32, height: u32, value: impl Fn(u32, u32) -> u16) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    ImageBuffer::from_fn(width, height, |x, y| Luma([value(x, y)]))
        .write_to(&mut bytes, ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

fn with_map(more: &str, map: &[u8]) -> LoadResult {
    let text = format!("world terrain heightmap=\"My Map.png\" size=100 height=20\n{more}");
    load(Files::in_memory(Arc::new(Bundle::of(&[("a.level", text.as_bytes()), ("My Map.png", map)]))))
}

#[test]
fn white_is_the_top_and_the_pictures_top_is_north_at_any_size() {
    for (width, height) in [(2, 2), (33, 33), (100, 100), (64, 21)] {
        let map = grey(width, height, |_, y| (65_535 * (height - 1 - y) / (height - 1)) as u16);
        let level = with_map("item rail 9 0 -25 ground", &map).without_errors().unwrap();
        for (z, expected) in [(-25.0, 15.0), (0.0, 10.0), (40.0, 2.0)] {
            assert_near(ground_at(&level, 9.0, z).unwrap(), expected, 0.45);
        }
        assert_near(level.triggers.items[0].position.y, ground_at(&level, 9.0, -25.0).unwrap(), 1e-3);
    }
}

#[test]
fn a_bad_heightmap_is_one_error_at_its_name() {
    let whole = grey(64, 64, |x, y| (x * y * 13) as u16);
    let cases = [
        (&whole[..whole.len() / 2], "My Map.png"),
        (b"", "My Map.png"),
        (b"not a picture", "My Map.png"),
        (&grey(1, 9, |_, _| 0), "1 by 9 pixels"),
        (&grey(4098, 2, |_, _| 0), "4098 by 2 pixels"),
    ];
    for (map, cause) in cases {
        let problems = with_map("", map).problems;
        let [problem] = problems.list() else { panic!("{:?}", problems.list()) };
        assert!(
            problem.severity == Severity::Error && problem.line == 1 && problem.message.contains(cause),
            "{problem}"
        );
        assert!(problem.help.contains("grey PNG"), "{problem}");
    }
}

#[test]
fn each_stroke_changes_the_ground_within_its_radius_only() {
    let heights = |more: &str| {
        let level = clean(&format!("world flat size=60\nsculpt Raise 0 0 0 radius=4 height=6\n{more}"));
        [0.0, 20.0].map(|x| ground_at(&level, x, 0.0).unwrap())
    };
    assert_eq!(
        ["", "sculpt lower 0 0 0", "sculpt flatten 0 2 0"].map(heights),
        [[6.0, 0.0], [5.0, 0.0], [2.0, 0.0]]
    );
    assert!(matches!(heights("sculpt smooth 0 0 0"), [1.0..5.0, 0.0]));
}

#[test]
fn world_none_has_no_ground_and_there_a_mesh_is_the_ground() {
    let level = clean("world none\nm a.obj\ne -20 7 20  0 0 0  90\nitem rail 0 1 0 ground\nf 0 7 0");
    assert!(level.world.is_none() && ground_at(&level, -30.0, 30.0).is_none());
    assert_near(level.triggers.items[0].position.y, 8.0, 1e-3);
}
