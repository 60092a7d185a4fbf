//! Builds a level from its description and its models: the world, the colliders and the starts.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::description::{Description, EntityLine};
use super::grounding::Grounding;
use super::movers::{Machinery, Mover};
use super::origin::warning_about;
use super::scene_layout::{Additions, add_layouts, placed_layouts};
use super::scene_movers::add_scene_movers;
use super::scene_nodes::add_scene_nodes;
use super::scene_triggers::add_scene_triggers;
use super::sounds::Sounds;
use super::{Entity, Level, LevelModel, Platform, RuleFiles, Start, World};
use crate::assets::text::quoted;
use crate::assets::{DecodedModel, Heightmap, Problems, Rig, Texture};
use crate::geom::{Aabb, Collider, CollisionWorld, Cylinder, Shape};
use crate::rules::Ruleset;

/// What a description's indices refer to.
pub struct Assets {
    pub models: Vec<LevelModel>,
    /// The decoded file of each model. A placeholder has none.
    pub sources: Vec<Option<Arc<DecodedModel>>>,
    pub textures: Vec<Option<Arc<Texture>>>,
    pub heightmap: Option<Arc<Heightmap>>,
    pub sounds: Sounds,
    pub rules: Arc<Ruleset>,
    pub rule_files: RuleFiles,
}

/// `file` is the level's path, for messages.
pub fn assemble(description: Description, assets: Assets, file: &str, problems: &mut Problems) -> Level {
    let Assets { mut models, sources, mut textures, heightmap, sounds, rules, rule_files } = assets;
    let mut description: Description = description;
    let model_bounds: Vec<Aabb> = models.iter().map(|model| model.mesh.bounds()).collect();
    let placed = |description: &Description| placed_bounds(description, &model_bounds);
    let extent =
        Some(placed(&description)).filter(|all| !all.is_empty()).map(|all| all.min.abs().max(all.max.abs()));
    let extent = extent.map_or(0.0, |extent| extent.xz().max_element().min(super::schema::MAX_COORDINATE));
    let world = build_world(&mut description, extent, heightmap, problems);
    let is_ground = |entity: &&EntityLine| entity.solid && !entity.on_ground;
    let may_be_ground =
        if world.is_some() || !description.uses_ground() { &[][..] } else { &description.entities };
    let ground_models = may_be_ground.iter().filter(is_ground).filter_map(|it| entity_collider(it, &models));
    let grounding =
        Grounding { world: world.clone(), models: CollisionWorld::new(ground_models.collect(), None) };
    for entity in description.entities.iter_mut().filter(|entity| entity.on_ground) {
        entity.pose.position.y += grounding.height(entity.pose.position);
    }
    description.triggers.resolve_items(&rules.items, problems);
    let layouts = placed_layouts(&description, &sources);
    let additions = Additions { models: &mut models, textures: &mut textures, item_kinds: &rules.items };
    add_layouts(&mut description, &layouts, additions, file, problems);
    add_scene_nodes(&mut description, &sources, file, problems);
    add_scene_triggers(&mut description, &sources, &rules.items, file, problems);
    add_scene_movers(&mut description, &sources, file, problems);
    description.machinery.connect(problems);
    let bounds = placed(&description).union(world.as_ref().map_or(Aabb::EMPTY, World::boundary));
    let collision = solids(&description, &models, world.as_ref());

    Level {
        name: String::new(),
        file: file.to_owned(),
        bundle: Arc::default(),
        starts: starts(&description, world.as_ref(), &collision, problems).into(),
        start_nodes: (description.starts.iter())
            .filter(|(_, line)| line.number == 0)
            .map(|(_, line)| line.text.to_owned())
            .collect(),
        ghosts: CollisionWorld::new(colliders(&description, &models, false).collect(), None),
        entities: (description.entities.iter())
            .map(|entity| Entity {
                model: entity.model,
                pose: entity.pose,
                clip: clip(entity, &models, problems),
                line: entity.placed_by,
            })
            .collect(),
        credits: description.credits,
        platforms: description.platforms.into(),
        bunny_starts: description.bunny_starts.into(),
        warrens: description.warrens.into(),
        movers: description.machinery.movers.into(),
        buttons: description.machinery.buttons.into(),
        sounds: Arc::new(sounds),
        triggers: Arc::new(description.triggers.finish(|at| grounding.height(at))),
        grounding: Arc::new(grounding),
        body: description.body,
        lighting: Arc::new(description.lighting.finish(bounds.size().xz().max_element())),
        is_model: false,
        left_out: layouts.iter().take(1).flat_map(|(layout, ..)| layout.left_out.clone()).collect(),
        lines: Arc::default(),
        cache_pins: Arc::default(),
        rules,
        rule_files: Arc::new(rule_files),
        world,
        models: models.into(),
        textures: textures.into(),
        collision,
        bounds,
    }
}

fn build_world(
    description: &mut Description,
    reach: f32,
    heightmap: Option<Arc<Heightmap>>,
    problems: &mut Problems,
) -> Option<World> {
    let dabs = Vec::from_iter(description.dabs.iter().map(|&(dab, _)| dab));
    let (world, applied) = description.world.map(|line| line.build(reach, heightmap, &dabs)).unzip();
    if let Some((_, line)) = description.dabs.get(applied.unwrap_or(0)) {
        problems.add(if world.as_ref().is_some_and(|it| it.terrain.is_some()) {
            line.error("", "this line is past the limit of 200 million sculpted heights")
                .help("use fewer or smaller strokes, or a smaller heightmap")
        } else {
            line.error("", "there is no ground to sculpt")
                .help("give the level a flat, hills or terrain world")
                .warning()
        });
    }
    world
}

fn entity_collider(entity: &EntityLine, models: &[LevelModel]) -> Option<Collider> {
    let shape = Shape::Mesh(models[entity.model].collision.clone()?, entity.pose);
    Some(Collider { shape, line: entity.placed_by })
}

fn solids(description: &Description, models: &[LevelModel], world: Option<&World>) -> CollisionWorld {
    let mut all = world.map(World::colliders).unwrap_or_default();
    all.reserve_exact(description.platforms.len() + description.entities.len());
    all.extend(colliders(description, models, true));
    all.extend(description.entities.iter().filter(|entity| entity.solid).filter_map(|entity| {
        Some(Collider {
            shape: Shape::Clip(models[entity.model].clip.clone()?, entity.pose),
            line: entity.placed_by,
        })
    }));
    let Machinery { movers, buttons } = &description.machinery;
    all.extend(
        buttons.iter().map(|button| Collider { shape: Shape::Box(button.bounds()), line: button.line }),
    );
    all.extend(movers.iter().map(|mover| {
        let mesh =
            mover.model.and_then(|(model, pose)| Some(Shape::Mesh(models[model].collision.clone()?, pose)));
        let shape = mesh.or_else(|| mover.platform.shapes().next()).expect("a box is one shape");
        Collider { shape, line: mover.platform.line }
    }));
    CollisionWorld::with_movers(
        all,
        movers.iter().map(|mover| mover.travel).collect(),
        world.map(World::boundary),
    )
}

fn clip(entity: &EntityLine, models: &[LevelModel], problems: &mut Problems) -> usize {
    let (Some(name), model) = (entity.animation, &models[entity.model]) else { return Rig::DEFAULT_CLIP };
    let found = model.mesh.rig.as_ref().and_then(|rig| rig.clip_named(name));
    if found.is_none() && model.collision.is_some() && !name.eq_ignore_ascii_case("none") {
        let names =
            model.mesh.rig.as_ref().map(|rig| rig.clip_names().take(20).map(quoted).collect::<Vec<_>>());
        let help =
            names.map_or("it has none".to_owned(), |names| format!("write one of {}", names.join(", ")));
        problems.add(
            entity
                .line
                .error(name, format!("the model has no animation {}", quoted(name)))
                .help(help)
                .warning(),
        );
    }
    found.unwrap_or(Rig::DEFAULT_CLIP)
}

/// The bounds of the entities, the platforms, the movers and the starts.
fn placed_bounds(description: &Description, model_bounds: &[Aabb]) -> Aabb {
    let entities = description.entities.iter().map(|e| e.pose.box_to_world(model_bounds[e.model]));
    let starts = description.player.iter().chain(&description.starts).map(|(start, _)| start.position);
    let points = Aabb::around(starts.chain(description.bunny_starts.iter().copied()));
    let movers = description.machinery.movers.iter().map(Mover::path_bounds);
    entities
        .chain(description.platforms.iter().map(Platform::world_bounds))
        .chain(movers)
        .fold(points, Aabb::union)
}

/// Those of the solid platforms and entities, or else of the ghosts.
fn colliders(
    description: &Description,
    models: &[LevelModel],
    solid: bool,
) -> impl Iterator<Item = Collider> {
    let platforms = description.platforms.iter().filter(move |platform| platform.is_solid == solid);
    let entities = description.entities.iter().filter(move |entity| entity.solid == solid);
    let entities = entities.filter_map(|entity| entity_collider(entity, models));
    platforms.flat_map(|it| it.shapes().map(|shape| Collider { shape, line: it.line })).chain(entities)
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
    // The nearest free place to a buried start may be under the floor, where a player would fall for ever.
    let depenetrated = |at: Vec3| {
        let is_over_ground = |body: Cylinder| {
            !collision.is_passable(body.centre(), body.base.with_y(collision.bounds().min.y - 1.0))
        };
        collision
            .nearest_free_position(description.body.at(at), |body| body.base == at || is_over_ground(body))
    };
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
            problems.add(warning_about("start", line, "is inside something solid").help(help));
        }
        Start { position, ..start }
    });
    let mut starts: Vec<Start> = written.collect();
    if starts.is_empty() {
        let area = |bounds: &Aabb| bounds.size().xz().element_product();
        let boxes = description
            .platforms
            .iter()
            .filter(|it| it.is_solid && world.is_none())
            .map(Platform::world_bounds);
        let floor = boxes.max_by(|a, b| area(a).total_cmp(&area(b)).then(b.max.y.total_cmp(&a.max.y)));
        let position = floor.map_or(Vec3::ZERO, |floor| floor.centre().with_y(floor.max.y));
        starts.push(Start { position: depenetrated(above_terrain(position)), ..Start::default() });
    }
    starts
}
