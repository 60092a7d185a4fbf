//! Builds glTF files for the tests, both those of the crate and those of the binary.
#![allow(dead_code, reason = "each test binary uses its own share of this")]

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    bytes: Vec<u8>,
}

impl Gltf {
    /// A square from (-1, 0, 0) to (1, 2, 0) that faces +Z. It has node, mesh and material 0, which is dull.
    pub fn square() -> Self {
        let mut file = Self { json: json!({"asset": {"version": "2.0"}}), bytes: Vec::new() };
        let attributes = json!({
            "POSITION": file.floats(&[[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 2.0, 0.0], [-1.0, 2.0, 0.0]]),
            "NORMAL": file.floats(&[[0.0, 0.0, 1.0]; 4]),
            "TEXCOORD_0": file.floats(&[[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]]),
        });
        let indices = file.accessor(&[0_u8, 1, 2, 0, 2, 3], 5121, "SCALAR", 6);
        file.add(
            "meshes",
            json!({"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}),
        );
        file.add("materials", json!({"name": "paint", "pbrMetallicRoughness": {"metallicFactor": 0}}));
        file.add("nodes", json!({"name": "square", "mesh": 0}));
        file
    }

    /// A level: the square as an unlit floor of this colour, 60 m wide, with two starts.
    pub fn level([red, green, blue]: [f32; 3]) -> Self {
        let mut file = Self::square();
        let half = 0.5_f32.sqrt();
        file.json["nodes"] = json!([
            {"mesh": 0, "translation": [0, 0, 30], "rotation": [-half, 0, 0, half], "scale": [30, 30, 1]},
            {"name": "spawn", "translation": [0, 0, 5]},
            {"name": "spawn.001", "translation": [0, 0, -5]},
        ]);
        file.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([red, green, blue, 1]);
        file.material()["extensions"] = json!({"KHR_materials_unlit": {}});
        file
    }

    /// Appends to one of the top-level lists, and returns the index.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn material(&mut self) -> &mut Value {
        &mut self.json["materials"][0]
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(
        &mut self,
        items: &[T],
        component: u32,
        kind: &str,
        count: usize,
    ) -> usize {
        let view = self.view(bytemuck::cast_slice(items));
        self.add(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": kind, "count": count}),
        )
    }

    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).unwrap_or(&"MAT4");
        self.accessor(items.as_flattened(), 5126, kind, items.len())
    }

    /// Returns a texture info that names it.
    pub fn texture(&mut self, [width, height]: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4]) -> Value {
        let mut png = Cursor::new(Vec::new());
        RgbaImage::from_fn(width, height, |x, y| Rgba(texel(x, y)))
            .write_to(&mut png, ImageFormat::Png)
            .unwrap();
        let view = self.view(png.get_ref());
        let image = self.add("images", json!({"bufferView": view}));
        json!({"index": self.add("textures", json!({"source": image}))})
    }

    /// Adds an animation of one channel, with keys a second apart, and returns its JSON.
    pub fn animate<const N: usize>(
        &mut self,
        name: &str,
        node: usize,
        path: &str,
        keys: &[[f32; N]],
    ) -> &mut Value {
        let times: Vec<_> = (0..keys.len()).map(|key| [key as f32]).collect();
        let output = if path == "weights" {
            self.accessor(keys.as_flattened(), 5126, "SCALAR", N * keys.len())
        } else {
            self.floats(keys)
        };
        let sampler = json!({"input": self.floats(&times), "output": output});
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        let index =
            self.add("animations", json!({"name": name, "samplers": [sampler], "channels": [channel]}));
        &mut self.json["animations"][index]
    }

    /// Gives the square a skin: node 1 holds its bottom edge, and its child, node 2, a metre up, the top.
    pub fn skinned(mut self) -> Self {
        self.add("nodes", json!({"name": "start bone", "children": [2]}));
        self.add("nodes", json!({"translation": [0, 1, 0]}));
        let lowered = |y: f32| glam::Mat4::from_translation(glam::Vec3::NEG_Y * y).to_cols_array();
        let matrices = self.floats(&[lowered(0.0), lowered(1.0)]);
        self.json["nodes"][0]["skin"] =
            self.add("skins", json!({"joints": [1, 2], "inverseBindMatrices": matrices})).into();
        let joints = self.accessor(&[[0_u8, 1, 0, 0]; 4], 5121, "VEC4", 4);
        let weights = self.floats(&[
            [1.0, 0.0, 0.0, 0.0],
            [1.0, 0.0, 0.0, 0.0],
            [0.0, 1.0, 0.0, 0.0],
            [0.0, 1.0, 0.0, 0.0],
        ]);
        self.primitive()["attributes"]["JOINTS_0"] = joints.into();
        self.primitive()["attributes"]["WEIGHTS_0"] = weights.into();
        self
    }

    /// Gives the square two morph targets: one with no data, and one that raises its top edge by a metre.
    pub fn morphed(mut self) -> Self {
        let empty = self.add("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 4}));
        let raised = self.floats(&[[0.0; 3], [0.0; 3], [0.0, 1.0, 0.0], [0.0, 1.0, 0.0]]);
        self.primitive()["targets"] = json!([{"POSITION": empty}, {"POSITION": raised}]);
        self
    }

    /// Repeats the square's two triangles, so that a few copies of it are too many to bake.
    pub fn dense(mut self) -> Self {
        let indices = self.accessor(&[0_u8, 1, 2, 0, 2, 3].repeat(30_000), 5121, "SCALAR", 180_000);
        self.primitive()["indices"] = indices.into();
        self
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.bytes.len()}]);
        let chunk = |kind: &[u8], mut bytes: Vec<u8>| {
            bytes.resize(bytes.len().next_multiple_of(4), b' ');
            [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
        };
        let chunks =
            [chunk(b"JSON", json.to_string().into_bytes()), chunk(b"BIN\0", self.bytes.clone())].concat();
        [b"glTF", &2_u32.to_le_bytes(), &(12 + chunks.len() as u32).to_le_bytes(), &chunks[..]].concat()
    }
}
