//! glTF's accessors, scenes, repeated meshes and extensions, and what is said of all that is ignored.

use glam::DVec3;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::geom::{Aabb, Pose, Ray};

#[test]
fn a_sparse_accessor_replaces_elements_of_a_view_or_of_zeros() {
    let mut file = Gltf::square();
    let (indices, values) =
        (file.view(&[2, 3]), file.view(bytemuck::cast_slice(&[1.0_f32, 5.0, 0.0, -1.0, 5.0, 0.0])));
    file.json["accessors"][0]["sparse"] = json!({"count": 2, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    assert_eq!(glb(&file).area(), 10.0);
    file.json["accessors"][0]["bufferView"] = Value::Null;
    assert_eq!(glb(&file).area(), 5.0);
}

#[test]
fn quantised_attributes_are_scaled_only_if_they_are_normalised() {
    let mut file = Gltf::square();
    let positions = file.accessor(
        &[-32_767_i16, 0, 0, 32_767, 0, 0, 32_767, 32_767, 0, -32_768, 32_767, 0],
        5122,
        "VEC3",
        4,
    );
    let normals = file.accessor(&[0_i8, 0, 127].repeat(4), 5120, "VEC3", 4);
    let uvs = file.accessor(&[3_u16; 8], 5123, "VEC2", 4);
    file.primitive()["attributes"] =
        json!({"POSITION": positions, "NORMAL": normals, "TEXCOORD_0": uvs, "_CUSTOM": 0});
    assert_eq!(glb(&file).bounds().size(), Vec3::new(65_535.0, 32_767.0, 0.0));
    file.json["accessors"][positions]["normalized"] = json!(true);
    let model = glb(&file);
    assert_eq!(model.area(), 2.0);
    assert!(corners(&model).iter().all(|corner| (corner.normal, corner.uv) == (Vec3::Z, Vec2::splat(3.0))));
}

#[test]
fn meshopt_compression_gives_the_same_mesh() {
    let mut file = Gltf::square();
    let positions = [[-1.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 2.0, 0.0], [-1.0, 2.0, 0.0]];
    let normals = meshopt::encode_filter_oct::<i8>(&[[0.0, 0.0, 1.0, 0.0]; 4], 8);
    let views = [
        (
            0,
            meshopt::encode_vertex_buffer(&positions),
            json!({"mode": "ATTRIBUTES", "byteStride": 12, "count": 4}),
        ),
        (
            1,
            meshopt::encode_vertex_buffer(&normals),
            json!({"mode": "ATTRIBUTES", "byteStride": 4, "count": 4, "filter": "OCTAHEDRAL"}),
        ),
        (
            3,
            meshopt::encode_index_buffer(&[0, 1, 2, 0, 2, 3], 4),
            json!({"mode": "TRIANGLES", "byteStride": 2, "count": 6}),
        ),
    ];
    for (view, bytes, mut packed) in views {
        let stored = file.view(&bytes.unwrap());
        packed.as_object_mut().unwrap().extend(file.json["bufferViews"][stored].as_object().unwrap().clone());
        file.json["bufferViews"][view] = json!({"buffer": 1, "byteStride": packed["byteStride"], "extensions": {"EXT_meshopt_compression": packed}});
    }
    (file.json["accessors"][1]["componentType"], file.json["accessors"][3]["componentType"]) =
        (json!(5120), json!(5123));
    file.json["extensionsRequired"] = json!(["EXT_meshopt_compression", "KHR_mesh_quantization"]);
    assert_eq!(corners(&glb(&file)), corners(&glb(&Gltf::square())));
    assert_survives_any_change(&file);
}

#[test]
fn a_file_with_no_scene_or_no_nodes_shows_what_it_has() {
    let mut file = Gltf::square();
    file.json["nodes"][0]["translation"] = json!([0, 5, 0]);
    for scenes in [json!([]), json!([{}]), json!([{"name": "empty"}, {"nodes": [0]}])] {
        file.json["scenes"] = scenes;
        assert_eq!(glb(&file).bounds().min.y, 5.0);
    }
    (file.json["scenes"], file.json["nodes"]) = (json!([{}]), json!([]));
    assert_eq!(glb(&file).area(), 4.0);
}

#[test]
fn common_slips_of_exporters_are_read_as_they_were_meant() {
    let mut file = Gltf::square().skinned().morphed();
    (file.json["nodes"][0]["name"], file.json["accessors"][0]["count"]) = (Value::Null, json!(4.0));
    file.primitive()["attributes"]["JOINTS_0"] = file.floats(&[[0.0, 1.0, 0.0, 0.0]; 4]).into();
    file.json["nodes"][2]["translation"] = json!([0, 2, 0]);
    let morphed = file.primitive().clone();
    file.primitive()["targets"] = json!([]);
    file.json["meshes"][0] = json!({"primitives": [file.primitive().clone(), morphed], "weights": [0, 1]});
    assert_eq!(glb(&file).area(), 6.0 + 8.0);
}

#[test]
fn a_mesh_with_no_normals_is_faceted() {
    let mut file = Gltf::square();
    let bent = file.floats(&[[-1.0, 0.0, 0.0], [1.0, 0.0, 0.2], [1.0, 2.0, 0.0], [-1.0, 2.0, 0.0]]);
    file.primitive()["attributes"] = json!({"POSITION": bent});
    let normals: Vec<_> = corners(&glb(&file)).iter().map(|corner| corner.normal).collect();
    assert!(normals[..3] == [normals[0]; 3] && normals[0] != Vec3::Z && normals[3..] == [Vec3::Z; 3]);
}

#[test]
fn a_mesh_that_many_nodes_or_instances_use_is_stored_once() {
    let mut by_nodes = Gltf::square().dense();
    let mut by_extension = by_nodes.clone();
    let places: Vec<_> = (0..200).map(|i| [3.0 * i as f32, 0.0, 0.0]).collect();
    by_nodes.json["nodes"] = places.iter().map(|place| json!({"mesh": 0, "translation": place})).collect();
    let attributes = json!({"TRANSLATION": by_extension.floats(&places)});
    by_extension.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    for model in [glb(&by_nodes), glb(&by_extension)] {
        assert_eq!((model.submeshes.len(), model.submeshes[0].vertices.len()), (1, 4));
        assert_eq!((model.triangle_count(), model.bounds().max.x), (200 * 60_000, 598.0));
    }
}

proptest! {
    #![proptest_config(crate::geom::testing::seeded_cases(12))]

    #[test]
    fn copies_of_a_mesh_are_drawn_and_hit_where_baked_ones_are(
        nodes in proptest::collection::vec(([-9.0..9.0_f32, -9.0..9.0, -9.0..9.0], [0.3..3.0_f32, 0.3..3.0, 0.3..3.0], -3.0..3.0_f32, any::<bool>()), 3..6),
    ) {
        let [baked, copied] = [Gltf::square(), Gltf::square().dense()].map(|mut file| {
            let node = |&(place, [x, y, z], angle, mirrors): &([f32; 3], [f32; 3], f32, bool)| {
                let rotation = glam::Quat::from_axis_angle(Vec3::new(0.6, 0.8, 0.0), angle).to_array();
                json!({"mesh": 0, "translation": place, "rotation": rotation, "scale": [if mirrors { -x } else { x }, y, z]})
            };
            file.json["nodes"] = nodes.iter().map(node).collect();
            decoded(&file)
        });
        prop_assert!(copied.model.submeshes.iter().all(|it| matches!(it.placement, Placement::Copies(_))));
        prop_assert!(baked.model.bounds().min.abs_diff_eq(copied.model.bounds().min, 1e-4));
        let drawn = copied.model.faces(&[]).step_by(60_000);
        for (_, face) in drawn.chain(baked.model.faces(&[])) {
            let (centre, normal) = (face.iter().map(|it| it.position).sum::<Vec3>() / 3.0, face[0].normal);
            prop_assert!(triangle_soup::triangle(&face).scaled_normal().normalize().dot(normal) > 0.999);
            let ray = Ray { from: centre + normal * 0.001, delta: normal * -0.002 };
            for mesh in [baked.collision(), copied.collision()] {
                prop_assert!(mesh.cast(ray).is_some_and(|(_, hit)| hit.dot(normal) > 0.999));
                let mut is_visited = false;
                mesh.visit(Pose::IDENTITY, Aabb::centred(centre, Vec3::splat(0.01)), |it| is_visited |= it.crossed_by(ray).is_some());
                prop_assert!(is_visited);
            }
        }
    }
}

#[test]
fn a_model_far_from_its_origin_keeps_its_shape() {
    let far = DVec3::new(431_200.0, 85.0, -5_712_300.0);
    let mut file = Gltf::square();
    file.json["nodes"] =
        json!([{"children": [1], "translation": far.to_array()}, {"mesh": 0, "scale": [0.1, 0.1, 0.1]}]);
    let obj = "v 431199.9 85 -5712300\nv 431200.1 85 -5712300\nv 431200.1 85 -5712300.2\nv 431199.9 85 -5712300.2\nf 1 2 3 4";
    let mut loader = Loader::new(Files::in_memory(Arc::new(Bundle::of(&[("a.obj", obj.as_bytes())]))));
    for decoded in [decoded(&file), DecodedModel::load_main(&mut loader).unwrap()] {
        assert!((decoded.model.area() - 0.04).abs() < 1e-6 && decoded.scene.origin == far);
    }
}

#[track_caller]
fn assert_warns(start: &str, change: impl FnOnce(&mut Gltf)) {
    let mut file = Gltf::square();
    change(&mut file);
    let problem = only_problem(&[("a.glb", &file.glb())]);
    assert!(problem.severity == Severity::Warning && problem.message.starts_with(start), "{problem}");
}

#[test]
fn what_is_ignored_of_a_material_is_named_with_it() {
    assert_warns("material `paint`: `KHR_materials_sheen` is ignored", |file| {
        file.material()["extensions"] = json!({"KHR_materials_sheen": {}});
        file.json["extensionsRequired"] = json!(["KHR_materials_sheen"]);
    });
    assert_warns("the file: `KHR_technique_webgl`", |file| {
        file.json["extensionsRequired"] = json!(["KHR_technique_webgl"])
    });
    assert_warns("material `paint`: a texture with no PNG", |file| {
        file.material()["normalTexture"] = json!({"index": 0});
        file.add("textures", json!({"extensions": {"KHR_texture_basisu": {"source": 0}}}));
    });
    assert_warns("material `paint`: its transmission", |file| {
        file.material()["extensions"] = json!({"KHR_materials_transmission": {"transmissionFactor": 1}})
    });
}

#[test]
fn what_is_ignored_of_a_node_is_named_with_it() {
    assert_warns("node `square`: `MSFT_lod`", |file| {
        file.json["nodes"][0]["extensions"] = json!({"MSFT_lod": {}})
    });
    assert_warns("node `wire`: its lines", |file| {
        file.add("meshes", json!({"primitives": [{"attributes": {"POSITION": 0}, "mode": 1}]}));
        file.add("nodes", json!({"name": "wire", "mesh": 1}));
    });
    assert_warns("node 1: it is not in the default scene", |file| {
        file.add("nodes", json!({"mesh": 0}));
        file.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [1]}]);
    });
    assert_warns("node `square`: its light does not follow", |file| {
        file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "point"}]}});
        file.json["nodes"][0]["extensions"] = json!({"KHR_lights_punctual": {"light": 0}});
        file.animate("swing", 0, "translation", &[[0.0; 3], [1.0; 3]]);
    });
    assert_warns("animation `blink`: a channel", |file| _ = file.animate("blink", 0, "pointer", &[[0.0]]));
}

#[test]
fn a_required_extension_that_changes_the_geometry_is_refused_by_name() {
    for (name, message) in
        [("KHR_draco_mesh_compression", "Draco compression"), ("ACME_voxels", "`ACME_voxels`")]
    {
        let mut file = Gltf::square();
        file.json["extensionsRequired"] = json!([name]);
        let problem = only_problem(&[("a.glb", &file.glb())]);
        assert!(problem.severity == Severity::Error && problem.message.contains(message), "{problem}");
    }
    let old = only_problem(&[("a.gltf", br#"{"asset": {"version": "1.0"}, "meshes": {}}"#)]);
    assert!(old.message.contains("glTF 1.0"));
}

#[test]
fn a_small_file_that_stands_for_too_much_is_refused_at_once() {
    let mut file = Gltf::square();
    let zeros =
        file.add("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 4_000_000_000_u64}));
    let mut instanced = file.clone();
    instanced.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": zeros}}});
    *file.primitive() = json!({"attributes": {"POSITION": zeros}});
    for file in [file, instanced] {
        assert!(only_problem(&[("a.glb", &file.glb())]).message.contains("limit"));
    }
}
