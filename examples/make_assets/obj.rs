//! Writes Wavefront OBJ and MTL text.

use std::collections::HashMap;

use bunnyroids::{MeshBuilder, Vertex};
use glam::Vec3;

use crate::prop_builder::Material;

pub const LIBRARY: &str = "props.mtl";

pub fn packed(srgb: Vec3) -> [u8; 4] {
    MeshBuilder::default().albedo(srgb.into()).colour
}

pub fn srgb([r, g, b, _]: [u8; 4]) -> Vec3 {
    Vec3::new(r.into(), g.into(), b.into()).map(|root| match (root / 255.0).powi(2) {
        linear @ ..0.0031308 => linear * 12.92,
        linear => 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055,
    })
}

fn numbers(values: &[f32], decimals: i32) -> String {
    let scale = 10f32.powi(decimals);
    values.iter().map(|value| format!(" {}", (value * scale).round() / scale + 0.0)).collect()
}

/// Lists each distinct `v`, `vt` and `vn` line once.
#[derive(Default)]
struct Lists {
    text: [String; 3],
    numbers: [HashMap<String, usize>; 3],
}

impl Lists {
    fn number(&mut self, list: usize, values: String) -> usize {
        let next = self.numbers[list].len() + 1;
        *self.numbers[list].entry(values).or_insert_with_key(|values| {
            self.text[list] += &format!("{}{values}\n", ["v", "vt", "vn"][list]);
            next
        })
    }

    fn corner(&mut self, vertex: &Vertex, textured: bool) -> String {
        let position = numbers(&vertex.position.to_array(), 4) + &numbers(&srgb(vertex.colour).to_array(), 2);
        let uv = textured.then(|| self.number(1, numbers(&[vertex.uv.x, 1.0 - vertex.uv.y], 3)).to_string());
        let normal = self.number(2, numbers(&vertex.normal.to_array(), 2));
        format!(" {}/{}/{normal}", self.number(0, position), uv.unwrap_or_default())
    }

    fn faces(&mut self, corners: &[Vertex], textured: bool) -> String {
        let face = |face: &[Vertex; 3]| format!("f{}\n", face.map(|at| self.corner(&at, textured)).concat());
        corners.as_chunks().0.iter().map(face).collect()
    }
}

const HEADER: &str = "# Written by `cargo run --example make_assets`.\n";

/// A model with colours and normals, and no material.
pub fn smooth(corners: &[Vertex]) -> String {
    let mut lists = Lists::default();
    let faces = lists.faces(corners, false);
    format!("{HEADER}{}{faces}", lists.text.concat())
}

pub fn prop(submeshes: &[(Material, Vec<Vertex>)]) -> String {
    let mut lists = Lists::default();
    let submesh = |(material, corners): &(Material, Vec<Vertex>)| {
        format!("usemtl {}\n{}", material.name, lists.faces(corners, material.texture.is_some()))
    };
    let faces: String = submeshes.iter().map(submesh).collect();
    format!("{HEADER}mtllib {LIBRARY}\n{}{faces}", lists.text.concat())
}

/// Every material is white, because the colours are on the vertices.
pub fn library(mut materials: Vec<Material>) -> String {
    materials.sort_by_key(|material| material.name);
    materials.dedup();
    let entry = |Material { name, texture, emissive, .. }| {
        let emissive = if emissive { "Ke 1 1 1\n" } else { "" };
        let map = texture.map(|texture| format!("map_Kd builtin:{texture}.png\n")).unwrap_or_default();
        format!("\nnewmtl {name}\nKd 1 1 1\n{emissive}{map}")
    };
    HEADER.to_owned() + &materials.into_iter().map(entry).collect::<String>()
}
