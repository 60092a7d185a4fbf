//! GPU tests of sequences of frames, which one screenshot from the binary cannot reach.

use std::sync::Arc;

use glam::Vec3;
use image::RgbImage;

use super::*;
use crate::assets::MeshBuilder;
use crate::geom::Pose;
use crate::scene::{Camera, Chunk, Frame, Lighting, MeshInstance, PointLight, StaticScene};

/// A sphere at the origin, under the lights of [`lit_from`].
pub fn sphere_scene(light_xs: &[f32]) -> Arc<StaticScene> {
    let model = MeshBuilder::default().sphere(12).model("sphere", None);
    let bounds = model.bounds();
    let instances = vec![MeshInstance::new(Pose::IDENTITY, MeshInstance::UNTINTED)];
    Arc::new(StaticScene {
        models: vec![Arc::new(model)],
        chunks: vec![Chunk { bounds, groups: vec![(0, instances)] }],
        props: Vec::new(),
        playbacks: Vec::new(),
        lighting: lit_from(light_xs).lighting,
        toward_sun: Some(Vec3::Y),
        bounds,
    })
}

/// A frame with a point light at each of these X coordinates.
pub fn lit_from(light_xs: &[f32]) -> Frame {
    let point_light = |&x: &f32| PointLight {
        position: Vec3::new(x, 1.0, 2.0),
        linear: 0.5,
        colour: Vec3::ONE,
        quadratic: 0.1,
    };
    let point_lights = light_xs.iter().map(point_light).collect();
    let lighting = Lighting { point_lights, fog: 100.0, ..Lighting::default() };
    Frame { camera: Camera { eye: Vec3::Z * 3.0, ..Camera::default() }, lighting, ..Frame::default() }
}

fn renderer(device_class: Option<DeviceClass>) -> Renderer {
    let options = DeviceOptions { device_class, validate: true, ..DeviceOptions::default() };
    Renderer::off_screen([48, 48], &options).unwrap()
}

fn draw(renderer: &mut Renderer, scene: &Arc<StaticScene>, light_xs: &[f32], options: Options) {
    assert!(renderer.draw(scene, &lit_from(light_xs), &options).unwrap());
}

fn picture(
    renderer: &mut Renderer,
    scene: &Arc<StaticScene>,
    light_xs: &[f32],
    options: Options,
) -> RgbImage {
    draw(renderer, scene, light_xs, options);
    renderer.read_back().unwrap()
}

#[test]
fn point_lights_may_come_go_and_move_with_nothing_recorded_again() {
    let (scene, mut running, low) = (sphere_scene(&[-2.0]), renderer(None), Options::of(Quality::Low));
    let [first, _] = [(); 2].map(|()| picture(&mut running, &scene, &[-2.0], low));
    let recordings = running.stats().static_recordings;
    for lights in [&[-2.0, 2.0][..], &[1.0, 3.0], &[]] {
        let changed = picture(&mut running, &scene, lights, low);
        let fresh = picture(&mut renderer(None), &sphere_scene(lights), lights, low);
        assert!(
            changed != first && changed.iter().zip(fresh.iter()).all(|(a, b)| a.abs_diff(*b) <= 1),
            "{lights:?}"
        );
    }
    assert_eq!((running.stats().static_recordings, validation_failures()), (recordings, 0));
}

#[test]
fn a_replaced_scene_is_freed_only_when_its_frames_have_finished() {
    let medium = Options::of(Quality::Medium);
    for class in [DeviceClass::Gpu, DeviceClass::Cpu] {
        let mut running = renderer(Some(class));
        let (old, new) = (sphere_scene(&[-2.0]), sphere_scene(&[2.0]));
        draw(&mut running, &old, &[-2.0], medium);
        let memory = running.memory_bytes();
        // The renderer's copy of a scene holds a reference to it.
        let references = [(); 3].map(|()| {
            draw(&mut running, &new, &[2.0], medium);
            Arc::strong_count(&old)
        });
        assert_eq!(references, [2, 2, 1], "{class:?}");

        for x in [-1.0, 0.0, 0.0, 1.0] {
            draw(&mut running, &sphere_scene(&[x]), &[x], medium);
        }
        let fresh = picture(&mut renderer(Some(class)), &new, &[2.0], medium);
        assert!(picture(&mut running, &new, &[2.0], medium) == fresh, "{class:?}");
        // The total includes alignment padding, which varies. One scene is several times this tolerance.
        assert!(running.memory_bytes().abs_diff(memory) < 1024, "{class:?}");
    }
    assert_eq!(validation_failures(), 0);
}

#[test]
fn a_scaled_scene_still_fills_the_output() {
    let (scene, mut renderer) = (sphere_scene(&[0.0]), renderer(None));
    let [whole, half] = [1.0, 0.5]
        .map(|scale| picture(&mut renderer, &scene, &[0.0], Options { scale, ..Options::of(Quality::Low) }));
    assert!(
        whole != half && whole[(24, 24)].0[0] > 100 && whole[(24, 24)].0[0].abs_diff(half[(24, 24)].0[0]) < 8
    );
    assert_eq!(validation_failures(), 0);
}

#[test]
fn scenery_is_animated_with_nothing_recorded_again() {
    let level = crate::level::load_text("mill.level", "m builtin:windmill.glb\ne 0 0 0  0 180deg 0").level;
    let (scene, medium) = (Arc::new(crate::view::static_scene(&level, None)), Options::of(Quality::Medium));
    let camera = Camera { eye: Vec3::new(0.0, 11.0, 20.0), ..Camera::default() };
    let mut renderer = renderer(None);
    let [first, _, turned, looped] = [0.0, 0.0, 2.0, 16.0].map(|seconds| {
        renderer
            .draw(&scene, &Frame { seconds, ..crate::view::empty_frame(&level, camera) }, &medium)
            .unwrap();
        (renderer.read_back().unwrap(), renderer.stats().static_recordings)
    });
    assert!(first.0 != turned.0 && first.0 == looped.0);
    assert_eq!((looped.1, validation_failures()), (2 * first.1, 0), "once for each frame in flight");
}
