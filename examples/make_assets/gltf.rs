//! Writes an animated prop as a GLB file.

use std::f32::consts::TAU;

use bunnyroids::Vertex;
use glam::{Quat, Vec3};
use serde_json::{Value, json};

use crate::prop_builder::{Material, Motion, Submeshes};

const WAVE_KEYS: u32 = 24;

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    materials: Vec<Material>,
}

impl Writer {
    fn push(&mut self, bytes: &[u8], mut accessor: Value) -> usize {
        accessor["bufferView"] = json!(self.views.len());
        self.views.push(json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()}));
        self.bytes.extend(bytes);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn floats<const N: usize>(&mut self, items: impl Iterator<Item = [f32; N]>) -> usize {
        let items: Vec<_> = items.collect();
        let [min, max] = [f32::min, f32::max]
            .map(|pick| (0..N).map(|i| items.iter().map(|it| it[i]).reduce(pick)).collect::<Vec<_>>());
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        let accessor =
            json!({"componentType": 5126, "count": items.len(), "type": kind, "min": min, "max": max});
        self.push(bytemuck::cast_slice(items.as_flattened()), accessor)
    }

    fn primitive(&mut self, material: Material, corners: &[Vertex], waves: bool) -> Value {
        // Rounded as in the OBJ files, which also merges corners that differ only by rounding.
        let rounded =
            |corner: &Vertex| Vertex { position: (corner.position * 1e4).round() / 1e4 + 0.0, ..*corner };
        let corners: Vec<_> = corners.iter().map(rounded).collect();
        let (count, indices) = meshopt::generate_vertex_remap(&corners, None);
        let vertices = meshopt::remap_vertex_buffer(&corners, count, &indices);
        let linear = |vertex: &Vertex| [0, 1, 2].map(|i| (f32::from(vertex.colour[i]) / 255.0).powi(2));
        if !self.materials.contains(&material) {
            self.materials.push(material);
        }
        let mut primitive = json!({
            "attributes": {
                "POSITION": self.floats(vertices.iter().map(|it| it.position.to_array())),
                "NORMAL": self.floats(vertices.iter().map(|it| it.normal.to_array())),
                "TEXCOORD_0": self.floats(vertices.iter().map(|it| it.uv.to_array())),
                "COLOR_0": self.floats(vertices.iter().map(linear)),
            },
            "indices": self.push(bytemuck::cast_slice(&indices), json!({"componentType": 5125, "count": indices.len(), "type": "SCALAR"})),
            "material": self.materials.iter().position(|it| *it == material),
        });
        if waves {
            primitive["targets"] = [0.0, TAU / 4.0].map(|phase| self.wave_target(&vertices, phase)).into();
        }
        primitive
    }

    /// Two targets a quarter turn apart, weighted by a sine and a cosine, make a wave that travels down.
    fn wave_target(&mut self, vertices: &[Vertex], phase: f32) -> Value {
        let offset = |at: Vec3| 0.05 * at.y * libm::sinf(1.3 * at.y + 0.35 * at.x + phase);
        let tilt = |vertex: &Vertex| {
            let slope = |axis: Vec3| (offset(vertex.position + axis * 0.01) - offset(vertex.position)) / 0.01;
            (Vec3::new(slope(Vec3::X), slope(Vec3::Y), 0.0) * -vertex.normal.z).to_array()
        };
        json!({
            "POSITION": self.floats(vertices.iter().map(|it| [0.0, 0.0, offset(it.position)])),
            "NORMAL": self.floats(vertices.iter().map(tilt)),
        })
    }

    fn mesh(&mut self, submeshes: &Submeshes, waves: bool) -> Value {
        let primitives = submeshes.iter().map(|(material, corners)| {
            let corners =
                (0..if waves { 3 } else { 0 }).fold(corners.clone(), |corners, _| subdivided(&corners));
            self.primitive(*material, &corners, waves)
        });
        json!({"primitives": primitives.collect::<Vec<_>>()})
    }

    fn animation(
        &mut self,
        name: &str,
        (node, path): (usize, &str),
        seconds: f32,
        keys: u32,
        output: usize,
    ) -> Value {
        let input = self.floats((0..=keys).map(|key| [seconds * key as f32 / keys as f32]));
        json!({
            "name": name,
            "samplers": [{"input": input, "output": output}],
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
        })
    }

    fn animations(&mut self, motion: Motion) -> Vec<Value> {
        let turn = |key: u32, keys: u32| TAU * key as f32 / keys as f32;
        match motion {
            Motion::Spin { seconds, .. } => {
                Vec::from([("idle", 1.0), ("reverse", -1.0)].map(|(name, sign)| {
                    let output =
                        self.floats((0..=4).map(|key| Quat::from_rotation_z(sign * turn(key, 4)).to_array()));
                    self.animation(name, (0, "rotation"), seconds, 4, output)
                }))
            }
            Motion::Wave { seconds } => {
                let weights =
                    (0..=WAVE_KEYS).flat_map(|key| <[f32; 2]>::from(libm::sincosf(-turn(key, WAVE_KEYS))));
                let output = self.floats(weights.map(|weight| [weight]));
                vec![self.animation("idle", (1, "weights"), seconds, WAVE_KEYS, output)]
            }
        }
    }

    /// The materials, and the images of their textures.
    fn materials(&self) -> (Vec<Value>, Vec<Value>) {
        let mut images = Vec::new();
        let materials = self.materials.iter().map(|material| {
            let pbr = json!({"metallicFactor": 0, "roughnessFactor": 0.45});
            let mut json = json!({"name": material.name, "doubleSided": true, "pbrMetallicRoughness": pbr});
            if let Some(texture) = material.texture {
                json["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": images.len()});
                images.push(json!({"uri": format!("builtin:{texture}.png")}));
            }
            if material.emissive {
                json["extensions"] = json!({"KHR_materials_unlit": {}});
            }
            json
        });
        (materials.collect(), images)
    }
}

/// Splits each triangle into four.
fn subdivided(corners: &[Vertex]) -> Vec<Vertex> {
    let middle = |a: Vertex, b: Vertex| Vertex {
        position: a.position.midpoint(b.position),
        uv: a.uv.midpoint(b.uv),
        ..a
    };
    let faces = corners.as_chunks().0.iter().flat_map(|&[a, b, c]| {
        let [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
        [a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca]
    });
    faces.collect()
}

pub fn prop(still: &Submeshes, moving: &Submeshes, motion: Motion) -> Vec<u8> {
    let mut writer = Writer::default();
    let pivot = if let Motion::Spin { height, .. } = motion { height } else { 0.0 };
    let mut meshes = vec![writer.mesh(moving, matches!(motion, Motion::Wave { .. }))];
    let mut nodes = vec![
        json!({"children": [1], "translation": [0, pivot, 0]}),
        json!({"mesh": 0, "translation": [0, -pivot, 0]}),
    ];
    if !still.is_empty() {
        meshes.push(writer.mesh(still, false));
        nodes.push(json!({"mesh": 1}));
    }
    let (animations, (materials, images)) = (writer.animations(motion), writer.materials());
    let mut document = json!({
        "asset": {"version": "2.0", "generator": "cargo run --example make_assets"},
        "extensionsUsed": ["KHR_materials_unlit"],
        "scenes": [{"nodes": (0..nodes.len()).filter(|&node| node != 1).collect::<Vec<_>>()}],
        "nodes": nodes,
        "meshes": meshes,
        "animations": animations,
        "materials": materials,
        "textures": (0..images.len()).map(|source| json!({"source": source})).collect::<Vec<_>>(),
        "images": images,
        "accessors": writer.accessors,
        "bufferViews": writer.views,
        "buffers": [{"byteLength": writer.bytes.len()}],
    });
    // glTF allows no empty list.
    document.as_object_mut().expect("it is an object").retain(|_, value| *value != json!([]));
    let chunk = |kind: &[u8], mut bytes: Vec<u8>| {
        bytes.resize(bytes.len().next_multiple_of(4), b' ');
        [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
    };
    let chunks = [chunk(b"JSON", document.to_string().into_bytes()), chunk(b"BIN\0", writer.bytes)].concat();
    [b"glTF", &2_u32.to_le_bytes(), &(12 + chunks.len() as u32).to_le_bytes(), &chunks[..]].concat()
}
