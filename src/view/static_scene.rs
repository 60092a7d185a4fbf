//! Builds a [`StaticScene`] from a level: each model with its LODs and its instances.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::level_lighting::level_lighting;
use super::models::fittings;
use super::{Cast, ground, platforms, props, water, world};
use crate::assets::{AlphaMode, MeshBuilder, Model, Prop, Shading, Texture, WeakCache, pack_colour};
use crate::geom::{Aabb, Pose};
use crate::level::{Entity, Level, WorldKind};
use crate::scene::{MeshInstance, Playback, Scenery, StaticScene, volume_of};

/// Platforms are merged by cell. A cell is at least this many metres wide, and there are at most
/// `MAX_CELLS_PER_SIDE` squared.
const CELL_SIZE: f32 = 32.0;
const MAX_CELLS_PER_SIDE: f32 = 16.0;
/// How far a `glow` platform's instance is unlit, which sets how much it blooms.
const PLATFORM_GLOW: f32 = 0.5;
/// An impostor takes up to 2.7 MiB. It goes to the models with the most triangles in all, if they are placed
/// often enough and are more than a few boxes.
const MAX_IMPOSTORS: usize = 32;
const MIN_IMPOSTOR_INSTANCES: usize = 8;
const MIN_IMPOSTOR_TRIANGLES: usize = 40;

/// The globe, and the posts by their height. A reload finds the same models, and so their LODs and impostors.
static LAMP_PARTS: WeakCache<Option<u32>, Model> = WeakCache::new();

pub fn static_scene(level: &Level, cast: &Cast) -> StaticScene {
    let cell_size = (level.bounds.size().xz().max_element() / MAX_CELLS_PER_SIDE).max(CELL_SIZE);
    let mut scene = SceneBuilder { groups: Vec::new(), cell_size };
    let (mut props, mut playbacks) = (props::props(level), props::playbacks(level));
    let crowd_looks = cast.add_to(&mut props, &mut playbacks, level);
    scene.add_lamps(level);
    let (triggers, at) = (&level.triggers, |position| untinted(Pose { position, ..Pose::IDENTITY }));
    for (model, is_instant) in [(fittings::pad(), false), (fittings::teleporter(), true)] {
        let rides = triggers.rides().filter(|it| it.is_instant == is_instant && it.volume.is_none());
        scene.add(model, Kind::Fitting, rides.map(|it| at(it.from)).collect());
    }
    scene.add_entities(level, &mut playbacks);
    scene.add_platforms(level);
    scene.sort_by_height();
    let open_world = level.world.as_ref().filter(|it| !matches!(it.kind, WorldKind::Enclosed { .. }));
    if let Some(world) = open_world
        && !level.is_model
    {
        scene.add(
            world::fence_model(),
            Kind::Fitting,
            world::fence_poses(world).into_iter().map(untinted).collect(),
        );
    }
    // The ground comes last, because all else hides it.
    for model in level.world.iter().flat_map(|world| world::enclosure(world, level)) {
        scene.add(model, Kind::Merged, vec![untinted(Pose::IDENTITY)]);
    }
    let (mut scenery, lighting) = (scene.finish(level), level_lighting(level));
    let ground = open_world.into_iter().flat_map(|world| ground::chunks(world, level));
    scenery.extend(ground.chain(level.triggers.waters.iter().filter_map(|it| water::prop(it, level))).map(
        |prop| Scenery {
            bounds: prop.lods.iter().map(|lod| lod.model.bounds()).fold(Aabb::EMPTY, Aabb::union),
            prop,
            instances: vec![untinted(Pose::IDENTITY)],
            is_object: false,
        },
    ));
    let models = scenery.iter().map(|it| &it.prop).chain(&props).map(|prop| &prop.lods[0].model);
    StaticScene {
        has_blending: models.flat_map(|model| &model.submeshes).any(|it| {
            // Water and layers are made to look right in either space.
            it.alpha_mode() == AlphaMode::Blend
                && !matches!(it.material.shading, Shading::Water | Shading::Layered(_))
        }),
        toward_sun: (lighting.sun != Vec3::ZERO && !lighting.is_filled).then_some(lighting.toward_sun),
        scenery,
        props,
        crowd_looks,
        playbacks,
        lighting,
        baked_light: level.lighting.light_grid.as_ref().map(|(grid, pose)| Arc::new(volume_of(grid, *pose))),
        bounds: if level.is_model {
            level.entities[0].pose.box_to_world(level.models[0].mesh.bounds()).grown(8.0)
        } else {
            level.bounds
        },
    }
}

fn untinted(pose: Pose) -> MeshInstance {
    MeshInstance::new(pose, MeshInstance::UNTINTED)
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A model that the level names, or a lamp's globe. It may get an impostor.
    Entity,
    /// One that the game adds, and that is too flat or thin for an impostor.
    Fitting,
    /// Platforms, or a piece of the world. It has no LODs, which would open cracks between neighbours.
    Merged,
}

struct Group {
    model: Arc<Model>,
    bounds: Aabb,
    kind: Kind,
    instances: Vec<MeshInstance>,
}

struct SceneBuilder {
    groups: Vec<Group>,
    cell_size: f32,
}

impl SceneBuilder {
    fn add(&mut self, model: impl Into<Arc<Model>>, kind: Kind, instances: Vec<MeshInstance>) {
        let model = model.into();
        self.groups.push(Group { bounds: model.bounds(), model, kind, instances });
    }

    fn cell_at(&self, position: Vec3) -> [i32; 2] {
        (position.xz() / self.cell_size).floor().as_ivec2().to_array()
    }

    /// An animated entity is scenery too: only its pose changes, in a buffer.
    fn add_entities(&mut self, level: &Level, playbacks: &mut Vec<Playback>) {
        let (mut groups, mut animated) = (BTreeMap::new(), BTreeMap::new());
        for &Entity { model, pose, clip, .. } in level.entities.iter() {
            let mesh = &level.models[model].mesh;
            let playback = mesh.rig.as_ref().map_or(0, |rig| {
                *animated.entry((Arc::as_ptr(rig), clip)).or_insert_with(|| {
                    playbacks.push(Playback { rig: rig.clone(), clip, phase: 0.0 });
                    playbacks.len() as u32 - 1
                })
            });
            let group = groups.entry((model, playback)).or_insert_with(|| Group {
                model: mesh.clone(),
                bounds: mesh.bounds_during(clip),
                kind: Kind::Entity,
                instances: Vec::new(),
            });
            group.instances.push(MeshInstance { playback, ..untinted(pose) });
        }
        for mut group in groups.into_values() {
            group.instances.sort_by_key(|instance| self.cell_at(instance.position));
            self.groups.push(group);
        }
    }

    /// The platforms of a cell that share a texture become one mesh.
    fn add_platforms(&mut self, level: &Level) {
        let mut meshes: BTreeMap<_, (MeshBuilder, Arc<Texture>)> = BTreeMap::new();
        let mut platforms: Vec<_> = level.platforms.iter().filter(|it| it.is_visible).collect();
        // For the same reason as in `sort_by_height`.
        platforms.sort_by(|a, b| b.bounds.max.y.total_cmp(&a.bounds.max.y));
        for platform in platforms {
            let texture = platforms::texture(platform, level);
            let key = (platform.emissive, self.cell_at(platform.bounds.centre()), texture.name.clone());
            let (mesh, _) = meshes.entry(key).or_insert((MeshBuilder::default(), texture));
            platforms::add(mesh, platform, Vec3::ZERO, level);
        }
        for ((glows, ..), (mesh, texture)) in meshes {
            let tint = pack_colour(Vec3::ONE, if glows { PLATFORM_GLOW } else { 0.0 });
            let instances = vec![MeshInstance::new(Pose::IDENTITY, tint)];
            self.add(mesh.model("platforms", Some(texture)), Kind::Merged, instances);
        }
    }

    /// Each lamp is an emissive sphere. In a level with only a floor, it also gets a post.
    fn add_lamps(&mut self, level: &Level) {
        let (mut globes, mut posts) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for lamp in level.lighting.lamps.iter().filter(|lamp| lamp.size > 0.0) {
            let pose = Pose { position: lamp.position, scale: lamp.size, ..Pose::IDENTITY };
            globes.push(MeshInstance::new(pose, pack_colour(lamp.hue().lerp(Vec3::ONE, 0.3), 1.0)));
            let top = lamp.position.y / lamp.size - 0.85;
            if level.bare_floor().is_some() && top > 2.0 {
                let pose = Pose { position: lamp.position.with_y(0.0), ..pose };
                posts.entry(top.to_bits()).or_default().push(untinted(pose));
            }
        }
        let globe = || MeshBuilder::default().sphere(12).model("lamp", None);
        self.add(LAMP_PARTS.get_or_insert_with(None, globe), Kind::Entity, globes);
        for (bits, instances) in posts {
            let top = f32::from_bits(bits);
            let profile = [[0.8, 0.0], [0.6, 0.5], [0.2, 1.0], [0.16, top - 0.6], [0.65, top], [0.0, top]];
            let post = || {
                MeshBuilder::default().albedo([0.36, 0.35, 0.4]).lathe(&profile, 8).model("lamp post", None)
            };
            self.add(LAMP_PARTS.get_or_insert_with(Some(bits), post), Kind::Fitting, instances);
        }
    }

    /// From the top down. The eye is above the floor, so that is roughly from front to back, which saves shading.
    fn sort_by_height(&mut self) {
        self.groups.sort_by_cached_key(|Group { bounds, instances, .. }| {
            let tops: f32 = instances.iter().map(|it| it.position.y + bounds.max.y * it.scale).sum();
            (-100.0 * tops / instances.len() as f32) as i32
        });
    }

    /// Simplifies the models, and bakes their impostors.
    fn finish(mut self, level: &Level) -> Vec<Scenery> {
        self.groups.retain(|group| !group.instances.is_empty() && !group.bounds.is_empty());
        let triangles = |group: &Group| group.model.triangle_count();
        let mut crowds: Vec<_> = (0..self.groups.len()).collect();
        crowds.retain(|&i| {
            let group = &self.groups[i];
            // An impostor would not move, and nothing would show through it.
            (group.kind == Kind::Entity && group.model.rig.is_none())
                && group.model.submeshes.iter().all(|it| it.alpha_mode() != AlphaMode::Blend)
                && group.instances.len() >= MIN_IMPOSTOR_INSTANCES
                && triangles(group) >= MIN_IMPOSTOR_TRIANGLES
        });
        crowds
            .sort_by_key(|&i| std::cmp::Reverse(triangles(&self.groups[i]) * self.groups[i].instances.len()));
        crowds.truncate(MAX_IMPOSTORS);

        // A model that is most of the level is never seen from afar, and may be slow to simplify.
        let far_seen = 0.5 * level.bounds.size().length();
        let scenery = |(index, Group { model, bounds, kind, instances }): (usize, Group)| {
            let is_the_level = instances.iter().all(|it| it.scale * bounds.size().length() > far_seen);
            let prop = if kind == Kind::Merged || is_the_level || level.is_model {
                // Nothing under the world's flat ground can be seen, and drawing it would fill every cascade.
                let is_flat_ground = kind == Kind::Merged && bounds.min.y == 0.0 && bounds.max.y == 0.0;
                Arc::new(Prop { casts_shadow: !is_flat_ground, ..Prop::plain(model) })
            } else {
                Prop::scenery(&model, crowds.contains(&index))
            };
            Scenery { prop, bounds, instances, is_object: kind != Kind::Merged }
        };
        self.groups.into_par_iter().enumerate().map(scenery).collect()
    }
}

#[test]
fn the_arena_is_2148_quads_that_each_span_their_texture() {
    let level = crate::level::load(crate::assets::Files::built_in("arena.level")).without_errors().unwrap();
    let scene = static_scene(&level, &Cast::default());
    let models = scene.scenery.iter().map(|scenery| &scenery.prop.lods[0].model);
    let arena: Vec<_> = models.filter(|model| ["wall", "ground"].contains(&model.name.as_str())).collect();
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
