//! Ambient occlusion for a member of a crowd: the ground and its neighbours hide the sky from its lower parts.
//!
//! It is baked into the vertex colours, so it costs nothing to draw, and an impostor has it too.

use glam::Vec3;

use super::texture::unpack_colour;
use super::{Model, pack_colour};
use crate::geom::Aabb;

/// The share of the light that reaches the feet. It is warm, as light that has bounced between coats is.
const AT_THE_FEET: Vec3 = Vec3::new(0.3, 0.22, 0.24);
/// In heights: where nothing is hidden any more, and how much higher a surface counts if it faces up.
const OPEN_ABOVE: f32 = 0.54;
const FACING_UP: f32 = 0.17;

/// `bounds` are the full model's, so that every LOD is shaded alike.
pub fn bake(model: &mut Model, bounds: Aabb) {
    let rest_pose = model.rest_pose().to_vec();
    for submesh in &mut model.submeshes {
        for index in 0..submesh.vertices.len() {
            let posed = submesh.posed_vertex(index, 0, &rest_pose);
            let height = (posed.position.y - bounds.min.y) / bounds.size().y.max(f32::MIN_POSITIVE);
            let open = ((height + FACING_UP * posed.normal.y) / OPEN_ABOVE).clamp(0.0, 1.0);
            let colour = &mut submesh.vertices[index].colour;
            // What shines by itself is not dimmed.
            let unlit = f32::from(colour[3]) / 255.0;
            let light = AT_THE_FEET.lerp(Vec3::ONE, (open * open * (3.0 - 2.0 * open)).max(unlit));
            *colour = pack_colour(unpack_colour(*colour) * light, unlit);
        }
    }
}

#[test]
fn the_feet_are_darker_than_the_head_unless_they_shine() {
    let mut model = super::MeshBuilder::default().sphere(16).model("", None);
    let (bounds, mut shining) = (model.bounds(), model.clone());
    bake(&mut model, bounds);
    let green_at = |model: &Model, y: f32| {
        let vertices = model.submeshes[0].vertices.iter();
        vertices.min_by(|a, b| (a.position.y - y).abs().total_cmp(&(b.position.y - y).abs())).unwrap().colour
            [1]
    };
    let [feet, side, head] = [-1.0, -0.3, 1.0].map(|y| green_at(&model, y));
    assert!(feet < 128 && feet < side && side < head && head == 255, "{feet} {side} {head}");

    shining.submeshes[0].vertices.iter_mut().for_each(|vertex| vertex.colour[3] = 255);
    bake(&mut shining, bounds);
    assert_eq!(green_at(&shining, -1.0), 255);
}
