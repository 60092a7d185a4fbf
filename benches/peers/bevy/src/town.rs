//! The level that `benches/peers/town.awk` writes. Each model is one mesh with one texture and no back faces,
//! which is less work than the game does.

use std::collections::HashMap;

use bevy::{camera::visibility::NoCpuCulling, prelude::*};

use crate::{EYE, HEIGHT, SCENE_JSON, Vertex, grid, lods, material, on, text};

fn load_obj(name: &str) -> (Vec<Vertex>, Vec<u32>) {
    let mut lists: HashMap<&str, Vec<Vec3>> = HashMap::new();
    let (mut vertices, mut indices, mut seen) = (Vec::new(), Vec::new(), HashMap::new());
    let file = std::fs::read_to_string(format!("assets/models/{name}")).unwrap();
    for line in file.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [kind @ ("v" | "vt" | "vn"), ref numbers @ ..] => {
                let number = |i: usize| numbers.get(i).map_or(0.0, |it| it.parse().unwrap());
                lists.entry(kind).or_default().push(Vec3::new(number(0), number(1), number(2)));
            }
            ["f", ref corners @ ..] => {
                for corner in (2..corners.len()).flat_map(|i| [corners[0], corners[i - 1], corners[i]]) {
                    indices.push(*seen.entry(corner).or_insert_with(|| {
                        let item = |kind: &str, part: usize| {
                            let index = corner.split('/').nth(part).and_then(|it| it.parse::<usize>().ok());
                            index.map_or(Vec3::Y, |index| lists[kind][index - 1])
                        };
                        let uv = item("vt", 1).truncate();
                        vertices.push(Vertex { position: item("v", 0), normal: item("vn", 2), uv });
                        vertices.len() as u32 - 1
                    }));
                }
            }
            _ => {}
        }
    }
    (vertices, indices)
}

pub fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let grass = materials.add(material(&mut images, [110.0, 190.0, 90.0], 32));
    let plaster = materials.add(material(&mut images, [210.0, 190.0, 170.0], 128));
    let ground = grid(Vec3::new(-750.0, 0.0, 750.0), Vec3::X * 1500.0, Vec3::Z * -1500.0, 10, 10);
    commands.spawn((Mesh3d(meshes.add(ground)), MeshMaterial3d(grass)));
    let pixels_per_radian = HEIGHT as f32 / 2.0 / 30f32.to_radians().tan();
    let (mut model, mut size, mut count) = (Vec::new(), 0.0, 0);
    for line in std::fs::read_to_string(text("town").unwrap()).unwrap().lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["m", name] => {
                let (vertices, indices) = load_obj(name.trim_start_matches("builtin:"));
                let (min, max) = (vertices.iter())
                    .fold((Vec3::MAX, Vec3::MIN), |(min, max), it| (min.min(it.position), max.max(it.position)));
                (model, size) = (lods(&mut meshes, &vertices, indices), (max - min).max_element());
            }
            ["e", ref numbers @ ..] => {
                let number = |i: usize| numbers[i].trim_end_matches("deg").parse::<f32>().unwrap();
                let at = Vec3::new(number(0), number(1), number(2));
                let pixels = size * pixels_per_radian / at.distance(EYE);
                let (mesh, ..) = model.iter().rfind(|(_, error, _)| error * pixels <= 1.5).unwrap();
                let mut entity = commands.spawn((
                    Mesh3d(mesh.clone()),
                    MeshMaterial3d(plaster.clone()),
                    Transform::from_translation(at).with_rotation(Quat::from_rotation_y(-number(4).to_radians())),
                ));
                if on("nocpucull") {
                    entity.insert(NoCpuCulling);
                }
                count += 1;
            }
            _ => {}
        }
    }
    *SCENE_JSON.lock().unwrap() = format!("\"n\":{count}");
}
