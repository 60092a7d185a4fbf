//! Builds a level from its description and its models: the world, the colliders and the starts.

use std::sync::{Arc, OnceLock};

use glam::{Vec3, Vec3Swizzles};

use super::description::Description;
use super::{Entity, Level, LevelModel, Start, World};
use crate::assets::{Problems, Texture};
use crate::geom::{Aabb, Collider, CollisionWorld, Shape};

pub fn assemble(
    mut description: Description,
    models: Vec<LevelModel>,
    textures: Vec<Option<Arc<Texture>>>,
    problems: &mut Problems,
) -> Level {
    let model_bounds: Vec<Aabb> = models.iter().map(|model| model.mesh.bounds()).collect();
    let placed = |description: &Description| placed_bounds(description, &model_bounds);
    let extent =
        Some(placed(&description)).filter(|all| !all.is_empty()).map(|all| all.min.abs().max(all.max.abs()));
    let extent = extent.map_or(0.0, |extent| extent.xz().max_element().min(super::words::MAX_COORDINATE));
    let world = description.world.take().map(|line| line.build(extent));
    for entity in description.entities.iter_mut().filter(|entity| entity.on_ground) {
        entity.pose.position.y +=
            world.as_ref().map_or(0.0, |world| world.ground_height(entity.pose.position));
    }
    let bounds = placed(&description).union(world.as_ref().map_or(Aabb::EMPTY, World::boundary));

    let mut colliders = world.as_ref().map(World::colliders).unwrap_or_default();
    colliders.reserve_exact(description.platforms.len() + description.entities.len());
    colliders
        .extend(description.platforms.iter().map(|p| Collider { shape: Shape::Box(p.bounds), line: p.line }));
    colliders.extend(entity_colliders(&description, &models, true));
    let collision = CollisionWorld::new(colliders, world.as_ref().map(World::boundary));

    Level {
        name: String::new(),
        file: String::new(),
        bundle: Arc::default(),
        starts: starts(&description, world.as_ref(), &collision, problems),
        ghosts: CollisionWorld::new(entity_colliders(&description, &models, false).collect(), None),
        entities: (description.entities.iter())
            .map(|entity| Entity { model: entity.model, pose: entity.pose })
            .collect(),
        platforms: description.platforms,
        bunny_starts: description.bunny_starts,
        body: description.body,
        lighting: description.lighting.finish(bounds.size().xz().max_element()),
        is_model: false,
        lines: OnceLock::new(),
        cache_pins: Vec::new(),
        world,
        models,
        textures,
        collision,
        bounds,
    }
}

/// The bounds of the entities, the platforms and the starts.
fn placed_bounds(description: &Description, model_bounds: &[Aabb]) -> Aabb {
    let entities = description.entities.iter().map(|e| e.pose.box_to_world(model_bounds[e.model]));
    let starts = description.player.iter().chain(&description.starts).map(|(start, _)| start.position);
    let points = Aabb::around(starts.chain(description.bunny_starts.iter().copied()));
    entities.chain(description.platforms.iter().map(|platform| platform.bounds)).fold(points, Aabb::union)
}

/// The colliders of the solid entities, or else of the ghosts.
fn entity_colliders(
    description: &Description,
    models: &[LevelModel],
    solid: bool,
) -> impl Iterator<Item = Collider> {
    description.entities.iter().filter(move |entity| entity.solid == solid).filter_map(|entity| {
        let shape = Shape::Mesh(models[entity.model].collision.clone()?, entity.pose);
        Some(Collider { shape, line: entity.line.number })
    })
}

fn starts(
    description: &Description,
    world: Option<&World>,
    collision: &CollisionWorld,
    problems: &mut Problems,
) -> Vec<Start> {
    // An author cannot know the terrain's height, so a start under it is raised with no warning.
    let above_terrain = |at: Vec3| match world.and_then(|world| world.terrain.as_ref()) {
        Some(terrain) => at.with_y(at.y.max(terrain.height(at) + description.body.radius)),
        None => at,
    };
    let depenetrated = |at: Vec3| collision.nearest_free_position(description.body.at(at), |_| true);
    let fighters = description.starts.iter().map(|&(start, line)| {
        (Start { position: start.position - Vec3::Y * description.start_height, ..start }, line)
    });
    let written = description.player.into_iter().chain(fighters).map(|(start, line)| {
        let wanted = above_terrain(start.position);
        let position = depenetrated(wanted);
        if position != wanted {
            let help = format!(
                "it moves to the nearest free place, {:.2} {:.2} {:.2}",
                position.x, position.y, position.z
            );
            problems.add(line.error("", "this start is inside something solid").help(help).warning());
        }
        Start { position, ..start }
    });
    let mut starts: Vec<Start> = written.collect();
    if starts.is_empty() {
        let area = |bounds: &Aabb| bounds.size().xz().element_product();
        let boxes = description.platforms.iter().map(|platform| platform.bounds).filter(|_| world.is_none());
        let floor = boxes.max_by(|a, b| area(a).total_cmp(&area(b)).then(b.max.y.total_cmp(&a.max.y)));
        let position = floor.map_or(Vec3::ZERO, |floor| floor.centre().with_y(floor.max.y));
        starts.push(Start { position: depenetrated(above_terrain(position)), ..Start::default() });
    }
    starts
}
