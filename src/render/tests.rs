//! GPU tests of sequences of frames, which one screenshot from the binary cannot reach.

use std::sync::Arc;

use glam::Vec3;
use image::RgbImage;

use super::*;
use crate::assets::{MeshBuilder, Prop};
use crate::geom::{Aim, Pose};
use crate::scene::{Camera, Frame, Lamp, Lighting, MeshInstance, PointLight, Scenery, StaticScene};

fn light_at(x: f32) -> PointLight {
    PointLight { position: Vec3::new(x, 1.0, 2.0), linear: 0.5, colour: Vec3::ONE, quadratic: 0.1 }
}

/// A sphere at the origin, with a lamp at each of these X coordinates.
pub fn sphere_scene(lamp_xs: &[f32]) -> Arc<StaticScene> {
    let model = MeshBuilder::default().sphere(12).model("sphere", None);
    let bounds = model.bounds();
    let instances = vec![MeshInstance::new(Pose::IDENTITY, MeshInstance::UNTINTED)];
    let lamp = |&x: &f32| Lamp { light: light_at(x), shadow_near: Some(0.1), ..Lamp::default() };
    Arc::new(StaticScene {
        scenery: vec![Scenery { prop: Arc::new(Prop::plain(model)), bounds, instances, is_object: true }],
        lighting: Lighting { lamps: lamp_xs.iter().map(lamp).collect(), fog: 100.0, ..Lighting::default() },
        toward_sun: Some(Vec3::Y),
        bounds,
        ..StaticScene::default()
    })
}

/// A frame with a dynamic light at each of these X coordinates.
pub fn lit_from(light_xs: &[f32]) -> Frame {
    let point_lights = light_xs.iter().copied().map(light_at).collect();
    Frame { camera: Camera { eye: Vec3::Z * 3.0, ..Camera::default() }, point_lights, ..Frame::default() }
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
#[ignore = "needs Vulkan: scripts/test runs it"]
fn point_lights_may_come_go_and_move_with_nothing_recorded_again() {
    let (scene, mut running, low) = (sphere_scene(&[-2.0]), renderer(None), Options::of(Quality::Low));
    let [first, _] = [(); 2].map(|()| picture(&mut running, &scene, &[], low));
    let recordings = running.stats().static_recordings;
    for lights in [&[2.0][..], &[1.0, 3.0]] {
        let changed = picture(&mut running, &scene, lights, low);
        let fresh = picture(&mut renderer(None), &sphere_scene(&[&[-2.0], lights].concat()), &[], low);
        assert!(
            changed != first && changed.iter().zip(fresh.iter()).all(|(a, b)| a.abs_diff(*b) <= 1),
            "{lights:?}"
        );
    }
    assert_eq!((running.stats().static_recordings, validation_failures()), (recordings, 0));
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_replaced_scene_is_freed_only_when_its_frames_have_finished() {
    let medium = Options::of(Quality::Medium);
    for class in [DeviceClass::Gpu, DeviceClass::Cpu] {
        let mut running = renderer(Some(class));
        let (old, new) = (sphere_scene(&[-2.0]), sphere_scene(&[2.0]));
        draw(&mut running, &old, &[-2.0], medium);
        running.finish().unwrap();
        let allocations = running.allocation_count();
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
        // Not their bytes, which include padding that varies with the driver.
        assert_eq!(running.allocation_count(), allocations, "{class:?}");
    }
    assert_eq!(validation_failures(), 0);
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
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
#[ignore = "needs Vulkan: scripts/test runs it"]
fn scenery_is_animated_with_nothing_recorded_again() {
    let level = crate::level::load_text("mill.level", "m builtin:windmill.glb\ne 0 0 0  0 180deg 0").level;
    let (scene, medium) =
        (Arc::new(crate::view::static_scene(&level, &Default::default())), Options::of(Quality::Medium));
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

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn no_option_uploads_the_scene_again_and_only_some_record_it_again() {
    let (scene, mut renderer, high) = (sphere_scene(&[2.0]), renderer(None), Options::of(Quality::High));
    let mut after = |options: Options| {
        let before = renderer.stats().static_recordings;
        let uploads = [(); 2].map(|()| {
            draw(&mut renderer, &scene, &[], options);
            renderer.stats().upload_bytes
        });
        (uploads[0] - uploads[1], renderer.stats().static_recordings > before)
    };
    assert!(after(high).0 > 3000, "the sphere is uploaded");
    let frozen = Options { view: DebugView::Frozen, ..high };
    for free in [
        Options { vsync: false, ..high },
        Options { lod_error: 2.0, occlusion_culling: false, ..high },
        frozen,
    ] {
        assert_eq!(after(free), (0, false), "{free:?}");
    }
    let scaled = Options { scale: 0.5, ..high };
    for other in [
        Options { anisotropy: false, ..high },
        scaled,
        Options::of(Quality::Medium),
        Options::of(Quality::Low),
    ] {
        assert_eq!(after(other), (0, true), "{other:?}");
    }
    assert_eq!(validation_failures(), 0);
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_scene_is_prepared_on_a_worker_while_the_old_one_is_drawn() {
    let (old, new, medium) = (sphere_scene(&[-2.0]), sphere_scene(&[2.0]), Options::of(Quality::Medium));
    let loader = SceneLoader::default();
    let mut running = renderer(None).with_loader(loader.clone());
    let before = picture(&mut running, &old, &[], medium);
    std::thread::scope(|scope| {
        let worker = scope.spawn(|| loader.prepare(&new).unwrap());
        while !worker.is_finished() {
            assert!(picture(&mut running, &old, &[], medium) == before);
        }
    });
    // This frame takes over the count of what the worker uploaded.
    draw(&mut running, &old, &[], medium);
    assert!(picture(&mut running, &new, &[], medium) == picture(&mut renderer(None), &new, &[], medium));
    assert!(running.stats().upload_bytes < 2000 && validation_failures() == 0, "{:?}", running.stats());
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_prepared_change_of_quality_builds_no_pipeline_in_its_frame_and_nor_does_one_of_scale() {
    for class in [DeviceClass::Gpu, DeviceClass::Cpu] {
        let (scene, loader) = (sphere_scene(&[2.0]), SceneLoader::default());
        let (mut running, mut options) =
            (renderer(Some(class)).with_loader(loader.clone()), Options::of(Quality::High));
        draw(&mut running, &scene, &[], options);
        for (quality, scale) in
            [(Quality::Medium, 0.7), (Quality::Low, 0.5), (Quality::Low, 1.0), (Quality::Medium, 1.0)]
        {
            loader.prepare_at(&scene, quality).unwrap();
            let builds = running.stats().pipeline_builds;
            draw(&mut running, &scene, &[], options);
            options = Options { scale, ..options.at(quality) };
            let drawn = picture(&mut running, &scene, &[], options);
            assert_eq!(running.stats().pipeline_builds, builds, "{options:?}");
            assert!(drawn == picture(&mut renderer(Some(class)), &scene, &[], options), "{options:?}");
        }
    }
    assert_eq!(validation_failures(), 0);
}

fn scene_of(text: &str) -> Arc<StaticScene> {
    Arc::new(crate::view::static_scene(
        &crate::level::load_text("test.level", text).level,
        &Default::default(),
    ))
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_prepared_scene_may_be_dropped_or_drawn_with_other_options_or_outlive_the_renderer() {
    let [low, high] = [Quality::Low, Quality::High].map(Options::of);
    let (old, loader) = (sphere_scene(&[-2.0]), SceneLoader::default());
    let mut running = renderer(None).with_loader(loader.clone());
    for (before, after) in [(high, low), (low, high)] {
        // More lamps than one submit draws.
        let (new, skipped) = (sphere_scene(&[2.0; 20]), sphere_scene(&[0.0]));
        draw(&mut running, &old, &[], before);
        [&skipped, &new].into_iter().for_each(|scene| loader.prepare(scene).unwrap());
        let was_skipped = Arc::downgrade(&{ skipped });
        (0..3).for_each(|_| draw(&mut running, &old, &[], after));
        assert!(picture(&mut running, &new, &[], after) == picture(&mut renderer(None), &new, &[], after));
        assert_eq!(was_skipped.strong_count(), 0);
    }
    loader.prepare(&old).unwrap();
    drop(running);
    loader.prepare(&old).unwrap();
    assert_eq!((Arc::strong_count(&old), validation_failures()), (1, 0));
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn an_edit_uploads_no_texture_again_and_builds_no_pipeline() {
    let level = "world flat size=20\ntexture builtin:stone.png\np -1 0 -3  1 2 -2\n";
    let edits = ["", "p 2 0 -3  3 1 -2", "light 0 2 -1", "spot 0 3 0  0 0 -2", "sky night\nsun 0 1 1"];
    let scenes = edits.map(|edit| scene_of(&format!("{level}{edit}")));
    let frame = looking(Vec3::Y, 0.0);
    for (class, specialised_lighting) in [(DeviceClass::Gpu, true), (DeviceClass::Cpu, false)] {
        let (mut running, low) = (renderer(Some(class)), Options::of(Quality::Low));
        let costs = scenes.each_ref().map(|scene| {
            running.draw(scene, &frame, &Options { specialised_lighting, ..low }).unwrap();
            let (picture, mut fresh) = (running.read_back().unwrap(), renderer(Some(class)));
            fresh.draw(scene, &frame, &low).unwrap();
            let expected = fresh.read_back().unwrap();
            assert!(picture.iter().zip(expected.iter()).all(|(a, b)| a.abs_diff(*b) <= 1), "{class:?}");
            (running.stats().upload_bytes, running.stats().pipeline_builds)
        });
        let (whole, builds) = costs[0];
        // An edit uploads the meshes again, the props' included. It saves 2 MiB of textures, of which the stone is a sixth.
        let saves_both = |bytes| bytes + (15 << 17) < whole;
        assert!(costs[1..].iter().all(|it| saves_both(it.0) && it.1 == builds), "{class:?}: {costs:?}");
    }
    assert_eq!(validation_failures(), 0);
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn the_pipeline_cache_is_saved_and_a_damaged_one_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cache/pipelines.bin");
    let run = || {
        let options =
            DeviceOptions { pipeline_cache: Some(file.clone()), validate: true, ..DeviceOptions::default() };
        let mut renderer = Renderer::off_screen([48, 48], &options).unwrap();
        let picture = picture(&mut renderer, &sphere_scene(&[0.0]), &[], Options::of(Quality::Low));
        drop(renderer);
        (picture, std::fs::read(&file).unwrap().starts_with(b"bunnyroids pipelines 1\n"))
    };
    let (cold, warm) = (run(), run());
    std::fs::write(&file, "damaged").unwrap();
    assert!(cold.1 && warm == cold && run() == cold && validation_failures() == 0);
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn an_impostor_whose_centre_is_off_screen_shows_the_part_that_is_not() {
    let prop = crate::assets::BunnyModel::built_in().prop;
    let lighting = Lighting { ambient: Vec3::ONE, fog: f32::INFINITY, ..Lighting::default() };
    let scene = Arc::new(StaticScene { props: vec![prop.clone()], lighting, ..StaticScene::default() });
    let (mut renderer, camera) = (renderer(Some(DeviceClass::Gpu)), Camera::default());
    // At this depth its bounding sphere is 20 pixels across.
    let depth = prop.radius * 24.0 / camera.tan_half_fov() / 10.0;
    let lit = [1.0, 0.96, 1.04].map(|across| {
        let position = Vec3::new(across * depth * camera.tan_half_fov(), 0.0, -depth) - prop.centre;
        let instance = MeshInstance::new(Pose { position, ..Pose::IDENTITY }, MeshInstance::UNTINTED);
        let frame = Frame { camera, instances: vec![vec![instance]], ..Frame::default() };
        renderer.draw(&scene, &frame, &Options::of(Quality::Low)).unwrap();
        renderer.read_back().unwrap().pixels().filter(|pixel| pixel.0[0] > 40).count()
    });
    assert!(renderer.stats().finished.counts.triangles < 9, "it is an impostor");
    assert!(lit[1] > lit[0] && lit[0] > lit[2] && lit[2] > 10, "{lit:?}");
}

/// Streets of houses and statues, with enough triangles for occlusion culling on either device class.
fn streets() -> Arc<StaticScene> {
    let rows = |model: &str, count: i32, step: i32, offset: i32| {
        let at = |i: i32| {
            format!(
                "e {} 0 {} ghost\n",
                (i % count - count / 2) * step + offset,
                (i / count - count / 2) * step + offset
            )
        };
        format!("m builtin:{model}.obj\n{}", (0..count * count).map(at).collect::<String>())
    };
    scene_of(&format!(
        "world flat size=300\nf 0 0 0\n{}{}",
        rows("house", 12, 16, 8),
        rows("statue", 12, 16, 2)
    ))
}

fn looking(eye: Vec3, yaw: f32) -> Frame {
    Frame { camera: Camera { eye, aim: Aim::from_yaw(yaw), ..Camera::default() }, ..Frame::default() }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn in_a_fast_turn_no_frame_lacks_what_is_drawn_without_occlusion_culling() {
    let scene = streets();
    for class in [DeviceClass::Gpu, DeviceClass::Cpu] {
        let device = DeviceOptions { device_class: Some(class), validate: true, ..DeviceOptions::default() };
        let mut renderers = [true, false].map(|it| (it, Renderer::off_screen([213, 121], &device).unwrap()));
        let mut triangles = [0, 0];
        for step in 0..24_u8 {
            let frame =
                looking(Vec3::new(-0.5, 1.7, f32::from(step) * 1.3), f32::from(step * (step % 3)) * 0.37);
            let [culled, whole] = renderers.each_mut().map(|(occlusion_culling, renderer)| {
                let options = Options { occlusion_culling: *occlusion_culling, ..Options::of(Quality::Low) };
                renderer.draw(&scene, &frame, &options).unwrap();
                let picture = renderer.read_back().unwrap();
                triangles[usize::from(*occlusion_culling)] += renderer.stats().finished.counts.triangles;
                picture
            });
            assert!(culled == whole, "{class:?}, step {step}");
        }
        assert!(triangles[1] < triangles[0] * 9 / 10, "{class:?}: {triangles:?}");
    }
    assert_eq!(validation_failures(), 0);
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_frozen_culling_camera_keeps_drawing_what_it_saw() {
    let (scene, mut renderer) = (streets(), renderer(None));
    let mut triangles = |view, yaw| {
        for _ in 0..3 {
            renderer
                .draw(&scene, &looking(Vec3::Y, yaw), &Options { view, ..Options::of(Quality::Low) })
                .unwrap();
        }
        renderer.finish().unwrap();
        renderer.stats().finished.counts.triangles
    };
    let ahead = triangles(DebugView::Normal, 0.0);
    assert_eq!([0.0, 2.0].map(|yaw| triangles(DebugView::Frozen, yaw)), [ahead; 2]);
    assert_ne!(triangles(DebugView::Normal, 2.0), ahead);
}
