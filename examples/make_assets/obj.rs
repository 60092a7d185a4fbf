//! Writes Wavefront OBJ text.

use std::collections::HashMap;

use bunnyroids::{Builder, Vertex};
use glam::Vec3;

pub fn packed(srgb: Vec3) -> [u8; 4] {
    Builder::default().paint(srgb.into()).colour
}

fn srgb([r, g, b, _]: [u8; 4]) -> [f32; 3] {
    [r, g, b].map(|root| match (f32::from(root) / 255.0).powi(2) {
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
        let place = numbers(&vertex.position.to_array(), 4) + &numbers(&srgb(vertex.colour), 2);
        let uv = textured.then(|| self.number(1, numbers(&[vertex.uv.x, 1.0 - vertex.uv.y], 3)).to_string());
        let normal = self.number(2, numbers(&vertex.normal.to_array(), 2));
        format!(" {}/{}/{normal}", self.number(0, place), uv.unwrap_or_default())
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
