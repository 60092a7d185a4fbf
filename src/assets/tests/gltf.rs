//! glTF with external, embedded and binary buffers, valid and damaged.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde_json::{Value, json};

use super::*;

use crate::geom::testing::scaled;

/// Four corners, their texture coordinates, six indices, and then a picture.
fn buffer() -> Vec<u8> {
    let positions: [f32; 12] = [0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 3.0, 0.0, 2.0, 3.0, 0.0];
    let uvs: [f32; 8] = [0.1, 0.9, 0.9, 0.9, 0.1, 0.1, 0.9, 0.1];
    let numbers = positions.iter().chain(&uvs).flat_map(|number| number.to_le_bytes());
    numbers.chain([0_u16, 1, 2, 1, 3, 2].into_iter().flat_map(u16::to_le_bytes)).chain(png()).collect()
}

fn document() -> Value {
    let view =
        |offset: usize, length: usize| json!({"buffer": 0, "byteOffset": offset, "byteLength": length});
    json!({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1]}, {"mesh": 0}],
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0, "mode": 4},
        ]}],
        "materials": [{"pbrMetallicRoughness": {
            "baseColorFactor": [1, 0.25, 0, 1],
            "baseColorTexture": {"index": 0, "texCoord": 0},
        }}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 3, "mimeType": "image/png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [2, 3, 0]},
            {"bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC2", "byteOffset": 0},
            {"bufferView": 2, "componentType": 5123, "count": 6, "type": "SCALAR"},
        ],
        "bufferViews": [view(0, 48), view(48, 32), view(80, 12), view(92, png().len())],
        "buffers": [{"byteLength": buffer().len(), "uri": "my%20data.bin"}],
    })
}

fn read_beside(document: &Value) -> (Option<Model>, Vec<Problem>) {
    read(&[("a.gltf", document.to_string().as_bytes()), ("my data.bin", &buffer()), ("t.png", &png())])
}

fn changed(change: impl FnOnce(&mut Value)) -> Model {
    let mut document = document();
    change(&mut document);
    let (model, problems) = read_beside(&document);
    assert_eq!(problems, []);
    model.unwrap()
}

fn data_uri(bytes: &[u8]) -> Value {
    let digits: Vec<char> = ('A'..='Z').chain('a'..='z').chain('0'..='9').chain(['+', '/']).collect();
    let encoded = bytes.chunks(3).flat_map(|chunk| {
        let bits =
            chunk.iter().zip([16, 8, 0]).map(|(&byte, shift)| usize::from(byte) << shift).sum::<usize>();
        [18, 12, 6, 0].map(|shift| digits[bits >> shift & 63]).into_iter().take(chunk.len() + 1)
    });
    json!(format!("data:application/octet-stream;base64,{}", encoded.collect::<String>()))
}

fn glb() -> Vec<u8> {
    let mut document = document();
    document["buffers"][0].as_object_mut().unwrap().remove("uri");
    let chunk = |kind: &[u8], mut bytes: Vec<u8>| {
        bytes.resize(bytes.len().next_multiple_of(4), b' ');
        [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
    };
    let chunks = [chunk(b"JSON", document.to_string().into_bytes()), chunk(b"BIN\0", buffer())].concat();
    [b"glTF", &2_u32.to_le_bytes(), &(12 + chunks.len() as u32).to_le_bytes(), &chunks[..]].concat()
}

#[test]
fn every_packing_gives_the_same_model_with_v_running_down() {
    let models = [
        changed(|_| {}),
        changed(|document| document["buffers"][0]["uri"] = data_uri(&buffer())),
        changed(|document| document["images"][0] = json!({"uri": "t.png"})),
        changed(|document| document["images"][0] = json!({"uri": data_uri(&png())})),
        changed(|document| document["images"][0] = json!({"bufferView": 3})),
        model(&[("a.GLB", &glb())]),
    ];
    for model in models {
        assert_eq!((model.triangle_count(), model.area(), texel_at_top(&model)), (2, 6.0, Vec3::X));
        assert!(corners(&model).iter().all(|c| c.colour == [255, 128, 0, 0] && c.normal == Vec3::Z));
    }
}

#[test]
fn a_node_is_placed_by_its_own_transform_and_then_its_parents() {
    let half = 0.5_f32.sqrt();
    let model = changed(|document| {
        document["nodes"][0]["rotation"] = json!([0, half, 0, half]);
        document["nodes"][0]["translation"] = json!([0, 10, 0]);
        document["nodes"][1]["matrix"] = json!([2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1]);
    });
    assert!(model.bounds().min.abs_diff_eq(Vec3::new(0.0, 10.0, -5.0), 1e-5));
    assert!(model.bounds().max.abs_diff_eq(Vec3::new(0.0, 13.0, -1.0), 1e-5));
}

#[test]
fn a_mirrored_node_keeps_its_faces_outward() {
    let model = changed(|document| document["nodes"][1]["scale"] = json!([-1, 1, 1]));
    assert!(model.triangles().all(|triangle| triangle.scaled_normal().z > 0.0));
}

#[test]
fn a_mesh_is_drawn_once_for_each_node_even_when_they_form_a_loop() {
    let model = changed(|document| {
        document["nodes"] = json!([{"mesh": 0, "children": [1]}, {"mesh": 0, "children": [0]}])
    });
    assert_eq!(model.triangle_count(), 4);
}

#[test]
fn a_strip_needs_no_indices() {
    let model = changed(|document| {
        document["meshes"][0]["primitives"][0] = json!({"attributes": {"POSITION": 0}, "mode": 5})
    });
    assert_eq!(model.area(), 6.0);
    assert!(model.triangles().all(|triangle| triangle.scaled_normal().z > 0.0));
}

#[test]
fn damage_is_an_error_that_gives_its_cause() {
    let cases = [
        ("/buffers/0/uri", json!("gone.bin"), "cannot find `gone.bin`"),
        ("/accessors/0/count", json!(5), "accessor 0"),
        ("/accessors/0/count", json!(3), "a vertex that is not there"),
        ("/accessors/2/count", json!(30_000_003), "10 million triangles"),
        ("/accessors/2/componentType", json!(5126), "accessor 2"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "an accessor that is not there"),
        ("/images/0", json!({}), "an image"),
    ];
    for (pointer, value, cause) in cases {
        let mut document = document();
        *document.pointer_mut(pointer).unwrap() = value;
        let (model, problems) = read_beside(&document);
        assert!(model.is_none() && problems[0].message.contains(cause), "{pointer}: {problems:?}");
    }
    assert_eq!(only_problem(&[("a.gltf", b"{\n\"asset\":\n]")]).line, 3);
}

#[test]
fn no_change_to_one_value_makes_the_reader_panic() {
    for document in changes_of(&document()) {
        let (model, problems) = read_beside(&document);
        assert!(model.is_some() || !problems.is_empty(), "{document}");
    }
}

#[test]
fn no_truncated_or_scrambled_glb_makes_the_reader_panic() {
    let (whole, mut random) = (glb(), Pcg32::new(0, 0));
    for end in 0..whole.len() {
        assert!(read(&[("a.glb", &whole[..end])]).0.is_none());
    }
    for case in 0..scaled(2000, 200_000) {
        let (mut bytes, reach) = (whole.clone(), if case % 5 == 0 { 20 } else { whole.len() });
        for _ in 0..2 {
            bytes[random.next_u32() as usize % reach] = random.next_u32() as u8;
        }
        let (model, problems) = read(&[("a.glb", &bytes)]);
        assert!(model.is_some() || !problems.is_empty());
    }
}
