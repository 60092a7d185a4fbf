//! What the nodes of a glTF scene add to a level that places it: starts, lamps and a sun.

use std::sync::Arc;

use glam::Vec3;

use super::description::{Description, Start};
use super::lighting::Lamp;
use crate::assets::text::Line;
use crate::assets::{Cone, DecodedModel, Empty, Light, LightKind, Problem, Problems, SceneNodes};
use crate::geom::{Aim, Pose, flat};

const START_PREFIXES: [&str; 3] = ["spawn", "start", "info_player"];
const MAX_STARTS: usize = 20_000;
/// The brightest lamps are chosen from this many.
const MAX_LIGHTS: usize = 200_000;
/// A lamp falls off with the square of the distance from this many metres on, as one of that radius would.
const LAMP_RADIUS: f32 = 0.25;

pub fn is_start(name: &str) -> bool {
    START_PREFIXES
        .iter()
        .any(|prefix| name.get(..prefix.len()).is_some_and(|it| it.eq_ignore_ascii_case(prefix)))
}

pub fn has_starts(scene: &SceneNodes) -> bool {
    scene.layout.is_some() || scene.empties.iter().any(|empty| is_start(&empty.name))
}

/// Adds the nodes of every entity's model. A level's own starts and its own sun take precedence.
/// `sources` has the decoded file of each model, and `file` is the level's path.
pub fn add_scene_nodes<'a>(
    description: &mut Description<'a>,
    sources: &'a [Option<Arc<DecodedModel>>],
    file: &'a str,
    problems: &mut Problems,
) {
    let Description { entities, starts, player, lighting, start_height, .. } = description;
    let scenes =
        || entities.iter().filter_map(|entity| Some((&sources[entity.model].as_ref()?.scene, entity.pose)));
    if starts.is_empty() && player.is_none() {
        let with_starts: Vec<_> =
            sources.iter().map(|it| it.as_ref().is_some_and(|it| has_starts(&it.scene))).collect();
        let entities = entities.iter().filter(|entity| with_starts[entity.model]);
        let scenes =
            entities.filter_map(|entity| Some((&sources[entity.model].as_ref()?.scene, entity.pose)));
        starts.extend(scenes.flat_map(|(scene, pose)| starts_of(scene, pose, file)).take(MAX_STARTS));
        *start_height = if starts.is_empty() { *start_height } else { 0.0 };
    }
    let mut warn = |light: &Light, cause: &str, help: &str| {
        problems.add(Problem::in_file(file, format!("{}: {cause}", light.name)).help(help).warning());
    };
    let mut sun: Option<(Vec3, Vec3)> = None;
    let lights = scenes().flat_map(|(scene, pose)| scene.lights.iter().map(move |light| (light, pose)));
    let mut lights: Vec<_> = lights.take(MAX_LIGHTS).collect();
    lights.sort_by(|(a, _), (b, _)| b.colour.max_element().total_cmp(&a.colour.max_element()));
    let mut has_room = true;
    for &(light, pose) in &lights {
        match light.kind {
            LightKind::Sun { .. } if sun.is_some() => {
                warn(light, "a second sun is ignored", "a level has one")
            }
            LightKind::Sun { toward } => sun = Some((pose.rotation * toward, light.colour)),
            LightKind::Lamp { .. } if !has_room => {}
            LightKind::Lamp { position, radius, cone } => {
                has_room = lighting.add_lamp(lamp(position, light.colour, radius, cone, pose));
                if !has_room {
                    warn(
                        light,
                        "this lamp and dimmer ones are past the limit of 1,024",
                        "use fewer, stronger ones",
                    );
                }
            }
        }
    }
    if !lights.is_empty() {
        lighting.adopt_scene(sun, starts.first().is_some_and(|(_, line)| line.number == 0));
    }
}

/// A node's line has the number 0, and its name as its text.
fn starts_of<'a>(
    scene: &'a SceneNodes,
    pose: Pose,
    file: &'a str,
) -> impl Iterator<Item = (Start, Line<'a>)> {
    scene.empties.iter().filter(|empty| is_start(&empty.name)).map(move |empty| {
        (
            Start { position: pose.to_world(empty.position), aim: facing(empty, pose), ..Start::default() },
            Line { file, number: 0, text: &empty.name },
        )
    })
}

pub fn facing(empty: &Empty, pose: Pose) -> Aim {
    let forward = flat(pose.rotation * empty.forward.normalize_or_zero());
    if forward.length() > 0.01 { Aim::along(forward) } else { Aim::default() }
}

/// It is scaled with its entity, so that the model is lit alike at any size.
fn lamp(position: Vec3, at_one_metre: Vec3, radius: Option<f32>, cone: Option<Cone>, pose: Pose) -> Lamp {
    Lamp {
        position: pose.to_world(position),
        colour: at_one_metre / LAMP_RADIUS.powi(2),
        linear: 0.0,
        quadratic: (LAMP_RADIUS * pose.scale).powi(-2),
        size: 0.0,
        radius: radius.map(|radius| radius * pose.scale),
        cone: cone.map(|cone| Cone { axis: pose.rotation * cone.axis, ..cone }),
        casts_shadows: true,
    }
}
