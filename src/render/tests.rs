//! What needs a device and cannot be reached through one frame of the binary.

use std::sync::Arc;

use glam::Vec3;

use super::*;
use crate::assets::MeshBuilder;
use crate::geom::Pose;
use crate::scene::{Camera, Chunk, Frame, Instance, Light, PointLight, StaticScene};

fn globe(sides: &[f32]) -> Arc<StaticScene> {
    let model = MeshBuilder::default().sphere(12).model("globe", None);
    let bounds = model.bounds();
    let copies = vec![Instance::new(Pose::IDENTITY, Instance::UNTINTED)];
    let models = vec![Arc::new(model)];
    let chunks = vec![Chunk { bounds, groups: vec![(0, copies)] }];
    Arc::new(StaticScene {
        models,
        chunks,
        props: Vec::new(),
        light: lit_from(sides).light,
        toward_sun: None,
        bounds,
    })
}

fn lit_from(sides: &[f32]) -> Frame {
    let lamp = |&x: &f32| PointLight {
        position: Vec3::new(x, 1.0, 2.0),
        linear: 0.5,
        colour: Vec3::ONE,
        quadratic: 0.1,
    };
    let light = Light { lamps: sides.iter().map(lamp).collect(), fog: 100.0, ..Light::default() };
    Frame { camera: Camera { eye: Vec3::Z * 3.0, ..Camera::default() }, light, ..Frame::default() }
}

#[test]
fn lamps_may_come_go_and_move_with_nothing_recorded_again() {
    let renderer = || {
        Renderer::off_screen([48, 48], &DeviceOptions { validate: true, ..DeviceOptions::default() }).unwrap()
    };
    let (scene, mut running) = (globe(&[-2.0]), renderer());
    let picture = |renderer: &mut Renderer, scene: &Arc<StaticScene>, sides: &[f32]| {
        assert!(renderer.draw(scene, &lit_from(sides), &Options::of(Quality::Low)).unwrap());
        renderer.picture().unwrap()
    };
    let [first, _] = [(); 2].map(|()| picture(&mut running, &scene, &[-2.0]));
    let recordings = running.stats().static_recordings;
    for sides in [&[-2.0, 2.0][..], &[1.0, 3.0], &[]] {
        let changed = picture(&mut running, &scene, sides);
        let fresh = picture(&mut renderer(), &globe(sides), sides);
        assert!(
            changed != first && changed.iter().zip(fresh.iter()).all(|(a, b)| a.abs_diff(*b) <= 1),
            "{sides:?}"
        );
    }
    assert_eq!((running.stats().static_recordings, validation_failures()), (recordings, 0));
}

#[test]
fn a_scaled_scene_still_fills_the_target() {
    let mut renderer =
        Renderer::off_screen([48, 48], &DeviceOptions { validate: true, ..DeviceOptions::default() })
            .unwrap();
    let (scene, frame) = (globe(&[0.0]), lit_from(&[0.0]));
    let [whole, half] = [1.0, 0.5].map(|scale| {
        assert!(renderer.draw(&scene, &frame, &Options { scale, ..Options::of(Quality::Low) }).unwrap());
        renderer.picture().unwrap()
    });
    assert!(
        whole != half && whole[(24, 24)].0[0] > 100 && whole[(24, 24)].0[0].abs_diff(half[(24, 24)].0[0]) < 8
    );
    assert_eq!(validation_failures(), 0);
}
