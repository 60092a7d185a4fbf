//! Traces small levels, and reads their volumes as the shaders do.

use glam::{Quat, Vec3};
use proptest::prelude::*;

use super::radiosity::NORMAL_BIAS;
use super::*;
use crate::geom::testing::{scaled, seeded_cases};
use crate::view::{Cast, static_scene};

const AMBIENT: &str = "sky day\nambient 1 1 1\nf 0 0 0\n";
/// The inside is 3 m wide and high and 12 m long, and it is open toward +Z. Its walls are 5 cm thick.
const TUNNEL: &str = "world flat size=30
p -1.55 0 -12  -1.5 3 0  1 1 1\np 1.5 0 -12  1.55 3 0  1 1 1
p -1.5 0 -12.05  1.5 3 -12  1 1 1\np -1.55 3 -12.05  1.55 3.05 0  1 1 1\n";

fn tracer(level: &str) -> Tracer {
    let level = crate::level::load_text("test.level", level).without_errors().unwrap();
    Tracer::new(&static_scene(&level, &Cast::default()))
}

fn traced(level: &str) -> IrradianceVolume {
    tracer(level).trace(&|| true).unwrap()
}

/// On a surface that is seen from `eye`.
fn light_on(volume: &IrradianceVolume, point: Vec3, normal: Vec3, eye: Vec3) -> Vec3 {
    let at = point.lerp(eye, 0.01) + normal * NORMAL_BIAS;
    let (brick, local) = volume.tree.find(volume.tree.to_units(at)).unwrap();
    let weights = Aabb { min: 1.0 - local, max: local }.corners().map(Vec3::element_product);
    let face = |axis: usize| {
        let texel = |corner: usize| {
            let index = IrradianceVolume::texel_index(
                brick.index(),
                2 * axis + usize::from(normal[axis] < 0.0),
                corner,
            );
            Vec3::from_slice(&volume.texels[index].map(f32::from)) * (weights[corner] / 255.0)
        };
        (0..8).map(texel).sum::<Vec3>() * (normal[axis] * normal[axis])
    };
    (0..3).map(face).sum::<Vec3>().powf(2.0) * volume.max_light
}

fn light_at(volume: &IrradianceVolume, point: [f32; 3], normal: Vec3) -> Vec3 {
    light_on(volume, point.into(), normal, Vec3::from(point) + normal)
}

#[test]
fn open_ground_keeps_its_ambient_light_and_a_tunnel_darkens_with_depth() {
    let volume = traced(&format!("{TUNNEL}{AMBIENT}sun off"));
    let floor = |z: f32| light_at(&volume, [0.0, 0.0, z], Vec3::Y).x;
    assert!((floor(10.0) - 1.25).abs() < 0.04, "{}", floor(10.0));
    let depths = [3.0, -1.0, -3.0, -6.0, -11.0].map(floor);
    assert!(depths.windows(2).all(|pair| pair[1] < 0.7 * pair[0]), "{depths:?}");
}

#[test]
fn a_sunlit_floor_colours_its_wall_and_a_lamp_bounces_round_a_corner() {
    let wall = "world flat size=30\nf 0 0 5\nambient 0 0 0\np -4 0 -1  4 3 0  1 1 1\n";
    let volume = traced(&format!("{wall}sun 0 1 0 power=1\np -9 0 0  9 0.1 9  1 0 0"));
    let light = light_at(&volume, [0.0, 1.0, 0.0], Vec3::Z);
    assert!(light.x > 0.15 && light.x > 10.0 * light.y, "{light}");

    let baffled = format!("{TUNNEL}f 0 0 5\nambient 0 0 0\nsun off\np -1.5 0 -6  0.5 3 -5.9  1 1 1\n");
    let behind = |lamp: &str| light_at(&traced(&format!("{baffled}{lamp}")), [-1.0, 1.5, -12.0], Vec3::Z).x;
    assert_eq!(behind(""), 0.0);
    let lit = behind("light -1 2 -4 power=5");
    assert!(lit > 0.02, "{lit}");
}

#[test]
fn a_roofed_world_keeps_its_ambient_light_and_has_darker_corners() {
    let volume = traced(&format!("world enclosed size=12 height=6 roof\n{AMBIENT}"));
    let [middle, corner] = [0.0, 5.8].map(|at| light_at(&volume, [at, 0.0, at], Vec3::Y).x);
    assert!((middle - 1.25).abs() < 0.05 && corner < 0.8 * middle, "{middle} {corner}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: scaled(6, 100), max_shrink_iters: 0, ..seeded_cases(6) })]

    /// The room is one two-sided box, or six solid slabs, at any angle and in a small or a large world.
    #[test]
    fn no_light_leaks_into_a_sealed_room_and_no_dark_leaks_out(
        centre in [-1_f32..1.0, 0.6_f32..1.2, -1_f32..1.0], half in 1.4_f32..2.0, yaw in 0_f32..1.6,
        world in prop::sample::select(vec![20, 2000]), is_turned: bool,
        thickness in prop_oneof![Just(0.0), 0.01_f32..0.3],
    ) {
        let turn = Quat::from_rotation_y(if is_turned { yaw } else { 0.0 });
        let place = |point: Vec3| Vec3::from(centre) + turn * (point * half);
        let mut tracer = tracer(&format!("world flat size={world}\n{AMBIENT}sun 1 2 1"));
        let room = Aabb::centred(Vec3::ZERO, Vec3::ONE);
        let slabs = (0..3).flat_map(|axis| {
            let [mut low, mut high] = [room.grown(thickness); 2];
            (low.max[axis], high.min[axis]) = (-1.0, 1.0);
            [low, high]
        });
        let (boxes, sides) = if thickness == 0.0 { (vec![room], 2) } else { (slabs.collect(), 1) };
        for [a, b, c, d] in boxes.iter().flat_map(|it| Aabb::FACES.map(|face| face.map(|corner| place(it.corners()[corner])))) {
            let (albedo, emitted) = (Vec3::splat(0.8), Vec3::ZERO);
            tracer.facets.extend([[a, b, c], [a, c, d]].map(|corners| Facet { corners, albedo, emitted, opacity: 1.0, sides }));
        }
        let volume = tracer.trace(&|| true).unwrap();

        let steps = || (0..=40).map(|step| 0.998 * (step as f32 / 20.0 - 1.0));
        let eye = place(Vec3::Y * 0.3);
        for (u, v) in steps().flat_map(|u| steps().map(move |v| (u, v))) {
            let floor = light_on(&volume, place(Vec3::new(u, 0.0, v)).with_y(0.0), Vec3::Y, eye);
            prop_assert!(floor.x < 0.03, "the floor has {floor} at {u} {v}");
            for out in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::Z, Vec3::NEG_Z] {
                let (across, along) = out.any_orthonormal_pair();
                let [inner, outer] = [1.0, 1.0 + thickness].map(|scale| place((out + across * u + along * v) * scale));
                let normal = turn * out;
                let (inside, outside) = (light_on(&volume, inner, -normal, eye).y, light_on(&volume, outer, normal, outer + normal * 3.0).y);
                prop_assert!(outer.y < 0.0 || inner.y < 0.0 || inside < 0.03 && outside > 0.3, "{inside} and {outside} at {inner}");
            }
        }
    }
}

#[test]
fn the_ground_under_a_one_sided_canopy_is_shaded_and_not_black() {
    let mut tracer = tracer(&format!("world flat size=30\n{AMBIENT}sun off"));
    let [a, b, c, d] =
        [(-3.0, -3.0), (-3.0, 3.0), (3.0, 3.0), (3.0, -3.0)].map(|(x, z)| Vec3::new(x, 2.5, z));
    let facet =
        |corners| Facet { corners, albedo: Vec3::splat(0.5), emitted: Vec3::ZERO, opacity: 1.0, sides: 1 };
    tracer.facets.extend([[a, b, c], [a, c, d]].map(facet));
    let volume = tracer.trace(&|| true).unwrap();
    let shade = [0.0, 1.0, 2.0, 3.0, 6.0].map(|x| light_at(&volume, [x, 0.0, 0.0], Vec3::Y).x);
    assert!(shade[0] > 0.3 && shade[0] < 0.7 && shade.is_sorted() && shade[4] > 1.0, "{shade:?}");
}

#[test]
fn a_volume_follows_only_what_bears_on_its_light_and_can_be_given_up() {
    let hash = |more: &str| tracer(&format!("{TUNNEL}{AMBIENT}{more}")).content_hash();
    assert_eq!(hash(""), hash("item health 0 0 3\ntitle Tunnel\nsky 0 0 1  1 1 1"));
    for change in ["p 5 0 5  6 1 6", "light 0 2 -3", "sun 1 1 1"] {
        assert_ne!(hash(""), hash(change), "{change}");
    }
    assert!(tracer(TUNNEL).trace(&|| false).is_none());
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| traced(TUNNEL))
    };
    assert!(on(1) == on(3));
}

#[test]
fn the_cache_keeps_the_newest_volumes_and_ignores_a_damaged_one() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, volume) = (VolumeCache { folder: folder.path().join("new") }, IrradianceVolume::default());
    assert!(cache.get(7).is_none());
    cache.put(7, &volume).unwrap();
    assert!(cache.get(7).is_some_and(|read| read == volume));

    let files =
        || Vec::from_iter(std::fs::read_dir(&cache.folder).unwrap().map(|entry| entry.unwrap().path()));
    let (path, whole) = (files().remove(0), std::fs::read(&files()[0]).unwrap());
    let flipped = [&whole[..whole.len() - 1], &[!whole[whole.len() - 1]]].concat();
    for damaged in [&whole[..whole.len() / 2], &flipped, b""] {
        std::fs::write(&path, damaged).unwrap();
        assert!(cache.get(7).is_none());
    }
    std::fs::write(cache.folder.join("pipelines.bin"), "").unwrap();
    (0..40).for_each(|hash| cache.put(hash, &volume).unwrap());
    assert!(files().len() == 25 && cache.folder.join("pipelines.bin").exists());
}
