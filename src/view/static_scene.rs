//! Builds a [`StaticScene`] from a level: its static geometry, grouped into chunks.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::{draw, props, world};
use crate::assets::{BunnyModel, MeshBuilder, Model, Texture, pack_colour};
use crate::geom::{Aabb, Pose};
use crate::level::{Entity, Level, WorldKind};
use crate::scene::{Chunk, MeshInstance, Playback, StaticScene};

/// A chunk is at least this many metres wide, and there are at most `MAX_CHUNKS_PER_SIDE` squared.
const CHUNK_SIZE: f32 = 32.0;
const MAX_CHUNKS_PER_SIDE: f32 = 16.0;
const PLATFORM_COLOUR: Vec3 = Vec3::new(0.42, 0.45, 0.52);

pub fn static_scene(level: &Level, bunny: Option<&BunnyModel>) -> StaticScene {
    let chunk_size = (level.bounds.size().xz().max_element() / MAX_CHUNKS_PER_SIDE).max(CHUNK_SIZE);
    let mut scene = SceneBuilder { models: Vec::new(), chunks: BTreeMap::new(), chunk_size };
    for model in &level.models {
        scene.add_model(model.mesh.clone());
    }
    let mut playbacks = props::playbacks(bunny);
    scene.add_entities(level, &mut playbacks);
    scene.add_platforms(level);
    scene.add_lamps(level);
    if let Some(world) = &level.world {
        for (model, piece) in world::models(world, level).into_iter().zip(0..) {
            let model = scene.add_model(Arc::new(model));
            scene.add_instance_to(ChunkKey::WorldPiece(piece), model, Pose::IDENTITY, MeshInstance::UNTINTED);
        }
        if !matches!(world.kind, WorldKind::Enclosed { .. }) && !level.is_model {
            let fence = scene.add_model(Arc::new(world::fence_model()));
            for pose in world::fence_poses(world) {
                scene.add_instance(fence, pose, MeshInstance::UNTINTED);
            }
        }
    }
    let has_sun = level.lighting.sun != Vec3::ZERO && !is_indoors(level);
    StaticScene {
        models: scene.models.into_iter().map(|(model, _)| model).collect(),
        chunks: scene
            .chunks
            .into_values()
            .map(|(bounds, groups)| Chunk { bounds, groups: groups.into_iter().collect() })
            .collect(),
        props: props::props(level.body, bunny),
        playbacks,
        lighting: draw::level_lighting(level),
        toward_sun: has_sun.then_some(level.lighting.toward_sun),
        bounds: if level.is_model {
            level.entities[0].pose.box_to_world(level.models[0].mesh.bounds()).grown(8.0)
        } else {
            level.bounds
        },
    }
}

/// Indoors the sun casts no shadows, because they would leave the whole room dark.
fn is_indoors(level: &Level) -> bool {
    let eye = level.body.eye_at(level.starts[0].position);
    let directions =
        [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| Vec3::Y + side * 2.0);
    directions.into_iter().all(|direction| !level.collision.is_clear(eye, eye + direction * 1e3))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ChunkKey {
    Cell([i32; 2]),
    WorldPiece(u32),
}

struct SceneBuilder {
    models: Vec<(Arc<Model>, Aabb)>,
    chunks: BTreeMap<ChunkKey, (Aabb, BTreeMap<usize, Vec<MeshInstance>>)>,
    chunk_size: f32,
}

impl SceneBuilder {
    fn add_model(&mut self, model: Arc<Model>) -> usize {
        let bounds = model.bounds();
        self.models.push((model, bounds));
        self.models.len() - 1
    }

    fn key_at(&self, position: Vec3) -> ChunkKey {
        ChunkKey::Cell((position.xz() / self.chunk_size).floor().as_ivec2().to_array())
    }

    fn add_instance(&mut self, model: usize, pose: Pose, tint: [u8; 4]) {
        self.add_instance_to(self.key_at(pose.position), model, pose, tint);
    }

    fn add_instance_to(&mut self, key: ChunkKey, model: usize, pose: Pose, tint: [u8; 4]) {
        self.push(key, model, pose.box_to_world(self.models[model].1), MeshInstance::new(pose, tint));
    }

    fn push(&mut self, key: ChunkKey, model: usize, bounds: Aabb, instance: MeshInstance) {
        let (all, groups) = self.chunks.entry(key).or_insert((Aabb::EMPTY, BTreeMap::new()));
        *all = all.union(bounds);
        groups.entry(model).or_default().push(instance);
    }

    /// An animated entity is static geometry too: only its pose changes, in a buffer.
    fn add_entities(&mut self, level: &Level, playbacks: &mut Vec<Playback>) {
        let mut animated = BTreeMap::new();
        for &Entity { model, pose, clip } in &level.entities {
            let (mesh, bounds) = &self.models[model];
            let (playback, bounds) = mesh.rig.as_ref().map_or((0, *bounds), |rig| {
                *animated.entry((Arc::as_ptr(rig), clip)).or_insert_with(|| {
                    playbacks.push(Playback { rig: rig.clone(), clip, phase: 0.0 });
                    (playbacks.len() as u32 - 1, mesh.bounds_during(clip))
                })
            });
            let instance = MeshInstance { playback, ..MeshInstance::new(pose, MeshInstance::UNTINTED) };
            self.push(self.key_at(pose.position), model, pose.box_to_world(bounds), instance);
        }
    }

    /// The platforms of a chunk that share a texture become one mesh.
    fn add_platforms(&mut self, level: &Level) {
        let mut meshes: BTreeMap<_, (MeshBuilder, Arc<Texture>)> = BTreeMap::new();
        let default_texture = std::cell::LazyCell::new(|| Texture::built_in("panel.png"));
        for platform in &level.platforms {
            let custom = platform
                .texture
                .and_then(|index| level.textures[index].clone())
                .filter(|it| !it.is_damaged());
            let colour =
                platform.colour.unwrap_or(if custom.is_some() { Vec3::ONE } else { PLATFORM_COLOUR });
            let texture = custom.unwrap_or_else(|| default_texture.clone());
            let key = (self.key_at(platform.bounds.centre()), texture.name.clone());
            let (mesh, _) = meshes.entry(key).or_insert((MeshBuilder::default(), texture));
            mesh.colour = pack_colour(colour, platform.emissive.into());
            mesh.tile = platform.tile;
            mesh.cuboid(platform.bounds.min, platform.bounds.max);
        }
        for ((key, _), (mesh, texture)) in meshes {
            let model = self.add_model(Arc::new(mesh.model("platforms", Some(texture))));
            self.add_instance_to(key, model, Pose::IDENTITY, MeshInstance::UNTINTED);
        }
    }

    /// Each lamp is an emissive sphere. In a level with only a floor, it also gets a post.
    fn add_lamps(&mut self, level: &Level) {
        let bulb = self.add_model(Arc::new(MeshBuilder::default().sphere(12).model("lamp", None)));
        for lamp in level.lighting.lamps.iter().filter(|lamp| lamp.size > 0.0) {
            let hue = lamp.hue().lerp(Vec3::ONE, 0.3);
            self.add_instance(
                bulb,
                Pose { position: lamp.position, scale: lamp.size, ..Pose::IDENTITY },
                pack_colour(hue, 1.0),
            );
            let top = lamp.position.y - 0.85 * lamp.size;
            let r = lamp.size;
            if level.bare_floor().is_some() && top > 2.0 * r {
                let profile = [
                    [0.8 * r, 0.0],
                    [0.6 * r, 0.5 * r],
                    [0.2 * r, r],
                    [0.16 * r, top - 0.6 * r],
                    [0.65 * r, top],
                    [0.0, top],
                ];
                let post = self.add_model(Arc::new(
                    MeshBuilder::default()
                        .albedo([0.36, 0.35, 0.4])
                        .lathe(&profile, 8)
                        .model("lamp post", None),
                ));
                self.add_instance(
                    post,
                    Pose { position: lamp.position.with_y(0.0), ..Pose::IDENTITY },
                    MeshInstance::UNTINTED,
                );
            }
        }
    }
}

#[test]
fn the_arena_is_2148_quads_that_each_span_their_texture() {
    let level = crate::level::load(crate::assets::Files::built_in("arena.level")).without_errors().unwrap();
    let scene = static_scene(&level, None);
    let arena: Vec<_> =
        scene.models.iter().filter(|model| ["wall", "ground"].contains(&model.name.as_str())).collect();
    assert_eq!(arena.iter().map(|model| model.triangle_count()).sum::<usize>(), 2 * 2148);
    for submesh in arena.iter().flat_map(|model| &model.submeshes) {
        let mips = submesh.material.colour_texture().unwrap().mips();
        assert_eq!(
            (mips.len() as u32, mips[mips.len() - 1].dimensions()),
            (mips[0].width().ilog2() + 1, (1, 1))
        );
        let uv_bounds =
            |face: [crate::assets::Vertex; 3]| Aabb::around(face.map(|corner| corner.uv.extend(0.0)));
        assert!(
            submesh
                .corners()
                .all(|face| uv_bounds(face) == Aabb { min: Vec3::ZERO, max: Vec3::new(1.0, 1.0, 0.0) })
        );
    }
}
