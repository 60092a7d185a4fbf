//! The Bunnyroids benchmark scene in Bevy, off screen. Prints one JSON line.
//! Usage: bevy_peer N [lod] [webgl2] [deferred] [nobindless] [cpucluster] [nocpucull] [secs=S] [shot=FILE.ppm]
//! With `town=FILE.level` it draws the entities of that level instead, and `occlusion` turns on occlusion culling.
//! On lavapipe its best is `lod webgl2` for 50 bunnies, and all the other switches from 1,000 up.
mod town;

use bevy::{
    app::{AppExit, ScheduleRunnerPlugin},
    asset::RenderAssetUsages,
    camera::{RenderTarget, visibility::NoCpuCulling},
    core_pipeline::{
        prepass::{DeferredPrepass, DepthPrepass},
        tonemapping::{DebandDither, Tonemapping},
    },
    image::{ImageSampler, ImageSamplerDescriptor},
    light::{GlobalAmbientLight, cluster::GlobalClusterSettings},
    mesh::{Indices, PrimitiveTopology},
    pbr::{DefaultOpaqueRendererMethod, PbrPlugin},
    prelude::*,
    render::{
        Render, RenderApp, RenderPlugin, RenderSystems,
        occlusion_culling::OcclusionCulling,
        render_resource::{
            CachedPipelineState, Extent3d, PipelineCache, PollType, TextureDimension, TextureFormat,
        },
        renderer::{RenderAdapterInfo, RenderDevice},
        settings::{Backends, RenderCreation, WgpuFeatures, WgpuLimits, WgpuSettings, WgpuSettingsPriority},
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    window::ExitCondition,
};
use std::{
    sync::{
        LazyLock, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Instant,
};

const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;
const EYE: Vec3 = Vec3::new(0.0, 1.7, 28.0);
const SHOT_FRAME: u32 = 5;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);
static ARGS: LazyLock<Vec<String>> = LazyLock::new(|| std::env::args().skip(1).collect());
static SCENE_JSON: Mutex<String> = Mutex::new(String::new());
static MEASURED: AtomicBool = AtomicBool::new(false);

fn on(name: &str) -> bool {
    ARGS.iter().any(|a| a == name)
}
fn text(name: &str) -> Option<&'static str> {
    ARGS.iter().find_map(|a| a.strip_prefix(name)?.strip_prefix('='))
}
fn num(name: &str, default: f32) -> f32 {
    text(name).map_or(default, |v| v.parse().unwrap())
}
fn wall_ms() -> f64 {
    START.elapsed().as_secs_f64() * 1e3
}

fn cpu_ms() -> f64 {
    let mut t = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `t` is a valid timespec.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut t) };
    t.tv_sec as f64 * 1e3 + t.tv_nsec as f64 / 1e6
}

fn peak_rss_mb() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|l| l.starts_with("VmHWM")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
}

#[derive(Component)]
struct Bunny(u32);
#[derive(Resource)]
struct Target(Handle<Image>);
#[derive(Clone, Copy, Default)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
}

fn main() {
    LazyLock::force(&START);
    let mut wgpu = WgpuSettings { backends: Some(Backends::VULKAN), ..default() };
    // Bevy keeps this check whenever DX12 is among the default backends; Vulkan does not need it.
    wgpu.instance_flags.remove(bevy::render::settings::InstanceFlags::VALIDATION_INDIRECT_CALL);
    if on("webgl2") {
        // Still Vulkan, but under WebGL 2 limits: uniform buffers, no compute, no bindless.
        (wgpu.priority, wgpu.limits) =
            (WgpuSettingsPriority::WebGL2, WgpuLimits::downlevel_webgl2_defaults());
    }
    if on("nobindless") {
        wgpu.disabled_features =
            Some(WgpuFeatures::TEXTURE_BINDING_ARRAY | WgpuFeatures::BUFFER_BINDING_ARRAY);
    }
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin {
            render_creation: RenderCreation::Automatic(Box::new(wgpu)),
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .set(PbrPlugin { add_default_deferred_lighting_plugin: on("deferred"), ..default() });
    let mut app = App::new();
    app.add_plugins((plugins, ScheduleRunnerPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.35, 0.55, 0.85)))
        .insert_resource(GlobalAmbientLight { brightness: 70.0, ..default() })
        .add_systems(Startup, spawn_view)
        .add_systems(Update, (spin, finish));
    if text("town").is_some() {
        app.add_systems(Startup, town::spawn);
    } else {
        app.add_systems(Startup, (spawn_arena, spawn_bunnies));
    }
    if on("deferred") {
        app.insert_resource(DefaultOpaqueRendererMethod::deferred());
    }
    // Without a swapchain nothing throttles the CPU, so wait for the GPU once a frame. The wait is for
    // the previous frame, just before this one is recorded, so that all the stages overlap.
    app.sub_app_mut(RenderApp)
        .add_systems(Render, measure.after(RenderSystems::Prepare).before(RenderSystems::Render));
    app.run();
}

fn spawn_view(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    mut clusters: ResMut<GlobalClusterSettings>,
) {
    if on("cpucluster") {
        clusters.gpu_clustering = None;
    }
    let target = images.add(Image::new_target_texture(WIDTH, HEIGHT, TextureFormat::Rgba8UnormSrgb, None));
    commands.insert_resource(Target(target.clone()));
    let mut camera = commands.spawn((
        Camera3d::default(),
        RenderTarget::Image(target.into()),
        Projection::Perspective(PerspectiveProjection {
            fov: 60f32.to_radians(),
            near: 0.1,
            far: 2000.0,
            ..default()
        }),
        Transform::from_translation(EYE),
        Msaa::Off,
        Tonemapping::None,
        DebandDither::Disabled,
    ));
    if on("nocpucull") {
        camera.insert(NoCpuCulling);
    }
    if on("deferred") {
        camera.insert((DepthPrepass, DeferredPrepass));
    }
    if on("occlusion") {
        camera.insert((DepthPrepass, OcclusionCulling));
    }

    commands.spawn((
        DirectionalLight { illuminance: 2400.0, shadow_maps_enabled: false, ..default() },
        Transform::default().looking_to(Vec3::NEG_Y, Vec3::Z),
    ));
    if text("town").is_some() {
        return;
    }
    for (i, [r, g, b]) in
        [[1.0, 0.2, 0.2], [0.2, 1.0, 0.2], [0.2, 0.2, 1.0], [1.0, 1.0, 0.2]].into_iter().enumerate()
    {
        let corner = |bit: usize| if i & bit != 0 { 27.0 } else { -27.0 };
        commands.spawn((
            PointLight {
                color: Color::srgb(r, g, b),
                intensity: 2.0e6,
                range: 100.0, // Reaches the whole arena, as OpenGL's lights do.
                shadow_maps_enabled: false,
                ..default()
            },
            Transform::from_xyz(corner(1), 5.0, corner(2)),
        ));
    }
}

/// A tinted, noisy 256x256 checkerboard with mipmaps and trilinear filtering.
fn material(images: &mut Assets<Image>, tint: [f32; 3], square: usize) -> StandardMaterial {
    let (mut side, mut seed) = (256usize, 1u32);
    let mut level: Vec<Vec3> = (0..side * side)
        .map(|i| {
            seed = seed.wrapping_mul(1664525).wrapping_add(1013904223);
            let check = ((i % side / square + i / side / square) & 1) as f32;
            Vec3::from(tint) * (0.65 + 0.2 * check + 0.15 * (seed >> 8) as f32 / (1 << 24) as f32)
        })
        .collect();
    let mut data = Vec::new();
    loop {
        data.extend(level.iter().flat_map(|c| [c.x as u8, c.y as u8, c.z as u8, 255]));
        if side == 1 {
            break;
        }
        let half = side / 2;
        level = (0..half * half)
            .map(|i| {
                let at = i / half * 2 * side + i % half * 2;
                (level[at] + level[at + 1] + level[at + side] + level[at + side + 1]) / 4.0
            })
            .collect();
        side = half;
    }
    let mut image = Image::new_uninit(
        Extent3d { width: 256, height: 256, depth_or_array_layers: 1 },
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    image.data = Some(data);
    image.texture_descriptor.mip_level_count = 9;
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor::linear());
    StandardMaterial {
        base_color_texture: Some(images.add(image)),
        perceptual_roughness: 1.0,
        reflectance: 0.0,
        fog_enabled: false,
        ..default()
    }
}

fn mesh(vertices: &[Vertex], indices: &[u32]) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            vertices.iter().map(|v| v.position).collect::<Vec<_>>(),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_NORMAL,
            vertices.iter().map(|v| v.normal).collect::<Vec<_>>(),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, vertices.iter().map(|v| v.uv).collect::<Vec<_>>())
        .with_inserted_indices(Indices::U16(indices.iter().map(|&i| u16::try_from(i).unwrap()).collect()))
}

fn grid(origin: Vec3, u: Vec3, v: Vec3, nu: u32, nv: u32) -> Mesh {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for q in 0..nu * nv {
        for (s, t) in [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)] {
            let position =
                origin + u * ((q % nu) as f32 + s) / nu as f32 + v * ((q / nu) as f32 + t) / nv as f32;
            vertices.push(Vertex { position, normal: u.cross(v).normalize(), uv: Vec2::new(s, t) });
        }
        indices.extend([0u32, 1, 2, 0, 2, 3].map(|c| 4 * q + c));
    }
    mesh(&vertices, &indices)
}

fn spawn_arena(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let grass = materials.add(material(&mut images, [110.0, 190.0, 90.0], 32));
    let stone = materials.add(material(&mut images, [210.0, 190.0, 170.0], 128));
    let ground = grid(Vec3::new(-30.0, 0.0, 30.0), Vec3::X * 60.0, Vec3::Z * -60.0, 10, 10);
    commands.spawn((Mesh3d(meshes.add(ground)), MeshMaterial3d(grass)));
    for (x, z, along) in [
        (-30.0, -30.0, Vec3::X),
        (30.0, -30.0, Vec3::Z),
        (30.0, 30.0, Vec3::NEG_X),
        (-30.0, 30.0, Vec3::NEG_Z),
    ] {
        let wall = grid(Vec3::new(x, 0.0, z), along * 60.0, Vec3::Y * 7.5, 64, 8);
        commands.spawn((Mesh3d(meshes.add(wall)), MeshMaterial3d(stone.clone())));
    }
}

/// Returns the bunny, centred and with a longest side of 1, and half its height.
fn load_bunny() -> (Vec<Vertex>, Vec<u32>, f32) {
    let (mut positions, mut indices) = (Vec::<Vec3>::new(), Vec::<u32>::new());
    for line in std::fs::read_to_string("/usr/share/glmark2/models/bunny.obj").unwrap().lines() {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("v") => positions
                .push(Vec3::from_array(std::array::from_fn(|_| words.next().unwrap().parse().unwrap()))),
            Some("f") => indices.extend(words.map(|w| w.parse::<u32>().unwrap() - 1)),
            _ => {}
        }
    }
    let lo = positions.iter().fold(Vec3::MAX, |a, &p| a.min(p));
    let hi = positions.iter().fold(Vec3::MIN, |a, &p| a.max(p));
    let longest = (hi - lo).max_element();
    let mut vertices: Vec<Vertex> = positions
        .iter()
        .map(|&p| {
            let position = (p - (lo + hi) / 2.0) / longest;
            Vertex { position, normal: Vec3::ZERO, uv: position.truncate() + 0.5 }
        })
        .collect();
    for t in indices.chunks(3) {
        let [a, b, c] = [0usize, 1, 2].map(|k| vertices[t[k] as usize].position);
        for &i in t {
            vertices[i as usize].normal += (b - a).cross(c - a);
        }
    }
    for v in &mut vertices {
        v.normal = v.normal.normalize_or(Vec3::Y);
    }
    (vertices, indices, (hi.y - lo.y) / 2.0 / longest)
}

/// Each LOD's mesh, its error as a fraction of the model's size, and its triangles.
fn lods(meshes: &mut Assets<Mesh>, vertices: &[Vertex], full: Vec<u32>) -> Vec<(Handle<Mesh>, f32, usize)> {
    let positions: Vec<[f32; 3]> = vertices.iter().map(|v| v.position.to_array()).collect();
    let adapter = meshopt::VertexDataAdapter::new(meshopt::typed_to_bytes(&positions), 12, 0).unwrap();
    // Each LOD has 0.7 of the triangles of the one before, and is made from the full mesh.
    let mut levels = vec![(full.clone(), 0.0f32)];
    let mut target = full.len() as f32 / 3.0 * 0.7;
    while on("lod") && target >= 8.0 {
        let mut error = 0.0f32;
        let indices = meshopt::simplify(
            &full,
            &adapter,
            target as usize * 3,
            1.0,
            meshopt::SimplifyOptions::None,
            Some(&mut error),
        );
        if !indices.is_empty() && indices.len() < levels.last().unwrap().0.len() {
            levels.push((indices, error));
        }
        target *= 0.7;
    }
    levels
        .into_iter()
        .map(|(indices, error)| {
            let mut indices = meshopt::optimize_vertex_cache(&indices, vertices.len());
            let used = meshopt::optimize_vertex_fetch(&mut indices, vertices);
            (meshes.add(mesh(&used, &indices)), error, indices.len() / 3)
        })
        .collect()
}

fn spawn_bunnies(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let began = wall_ms();
    let count: u32 = ARGS[0].parse().expect("the first argument is N");
    let (vertices, full, half_height) = load_bunny();
    let lods = lods(&mut meshes, &vertices, full);
    let mesh_prep_ms = wall_ms() - began;

    let fur = materials.add(material(&mut images, [255.0, 240.0, 220.0], 16));
    let side = ((count as f64).sqrt().ceil() as u32).max(1);
    let cell = 50.0 / side as f32;
    let size = (0.8 * cell).min(3.0);
    let pixels_per_radian = HEIGHT as f32 / 2.0 / 30f32.to_radians().tan();
    let (tolerance, gpu_cull) = (1.0f32, on("nocpucull"));
    let mut uses = vec![0usize; lods.len()];
    for i in 0..count {
        let at = Vec3::new(
            -25.0 + cell * ((i % side) as f32 + 0.5),
            half_height * size,
            -25.0 + cell * ((i / side) as f32 + 0.5),
        );
        let level = lods
            .iter()
            .rposition(|l| l.1 * size * pixels_per_radian / at.distance(EYE) <= tolerance)
            .unwrap();
        uses[level] += 1;
        let mut bunny = commands.spawn((
            Bunny(i),
            Mesh3d(lods[level].0.clone()),
            MeshMaterial3d(fur.clone()),
            Transform::from_translation(at).with_scale(Vec3::splat(size)),
        ));
        if gpu_cull {
            bunny.insert(NoCpuCulling);
        }
    }
    let triangles: usize = lods.iter().zip(&uses).map(|(l, n)| l.2 * n).sum();
    *SCENE_JSON.lock().unwrap() =
        format!("\"n\":{count},\"triangles_before_culling\":{triangles},\"mesh_prep_ms\":{mesh_prep_ms:.0}");
}

fn spin(mut bunnies: Query<(&Bunny, &mut Transform)>, mut frame: Local<u32>) {
    *frame = if MEASURED.load(Relaxed) { SHOT_FRAME } else { *frame + 1 };
    let turn = 0.02 * *frame as f32;
    bunnies
        .par_iter_mut()
        .for_each(|(bunny, mut transform)| transform.rotation = Quat::from_rotation_y(bunny.0 as f32 + turn));
}

#[derive(Default)]
struct Timing {
    frames: u32,
    ready_frames: u32,
    first_frame_ms: f64,
    pipelines: usize,
    stamps: Vec<(f64, f64)>,
}

/// Waits for the GPU, then stamps both clocks. A frame's time is the gap between two stamps.
fn measure(
    device: Res<RenderDevice>,
    cache: Res<PipelineCache>,
    adapter: Res<RenderAdapterInfo>,
    mut t: Local<Timing>,
) {
    device.poll(PollType::wait_indefinitely()).unwrap();
    let (now, cpu) = (wall_ms(), cpu_ms());
    if MEASURED.load(Relaxed) {
        return;
    }
    t.frames += 1;
    let built = cache.pipelines().filter(|p| matches!(p.state, CachedPipelineState::Ok(_))).count();
    let waiting = cache.waiting_pipelines().count();
    // Under WebGL 2 limits one pipeline never becomes ready; the picture does not need it.
    if built == 0 || waiting > on("webgl2") as usize || built != t.pipelines {
        // The last frame that built a pipeline is the first complete one.
        if built != t.pipelines {
            t.first_frame_ms = now;
        }
        (t.pipelines, t.ready_frames) = (built, 0);
        t.stamps.clear();
        return;
    }
    t.ready_frames += 1;
    if t.ready_frames < 3 {
        return;
    }
    t.stamps.push((now, cpu));
    let frames = t.stamps.len() - 1;
    if frames < 5 || now - t.stamps[0].0 < num("secs", 3.0) as f64 * 1e3 {
        return;
    }
    let sorted = |pick: fn(&(f64, f64)) -> f64| {
        let mut gaps: Vec<f64> = t.stamps.windows(2).map(|w| pick(&w[1]) - pick(&w[0])).collect();
        gaps.sort_by(f64::total_cmp);
        gaps
    };
    let (wall, cpu) = (sorted(|s| s.0), sorted(|s| s.1));
    let median = |v: &[f64]| (v[(v.len() - 1) / 2] + v[v.len() / 2]) / 2.0;
    println!(
        "{{\"args\":\"{}\",\"driver\":\"{}\",{},\"frames\":{frames},\"frame_ms\":{:.2},\"mean_ms\":{:.2},\"max_ms\":{:.2},\"cpu_ms\":{:.2},\"first_frame_ms\":{:.0},\"pipelines\":{built},\"peak_rss_mb\":{:.0}}}",
        ARGS.join(" "),
        adapter.driver_info,
        SCENE_JSON.lock().unwrap(),
        median(&wall),
        wall.iter().sum::<f64>() / frames as f64,
        wall[frames - 1],
        median(&cpu),
        t.first_frame_ms,
        peak_rss_mb(),
    );
    MEASURED.store(true, Relaxed);
}

/// After the timing: takes the picture, if one was asked for, and exits.
fn finish(
    mut commands: Commands,
    target: Res<Target>,
    mut exit: MessageWriter<AppExit>,
    mut since: Local<u32>,
) {
    if !MEASURED.load(Relaxed) {
        return;
    }
    *since += 1;
    let Some(path) = text("shot") else {
        exit.write(AppExit::Success);
        return;
    };
    if *since != 2 {
        return;
    }
    commands.spawn(Screenshot::image(target.0.clone())).observe(
        move |shot: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
            let mut ppm = format!("P6\n{WIDTH} {HEIGHT}\n255\n").into_bytes();
            ppm.extend(shot.image.data.as_ref().unwrap().chunks(4).flat_map(|p| [p[0], p[1], p[2]]));
            std::fs::write(path, ppm).unwrap();
            exit.write(AppExit::Success);
        },
    );
}
