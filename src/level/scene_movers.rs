//! The doors, lifts and buttons that a glTF scene places by the names of its empties.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::description::Description;
use super::movers::{Button, MAX_TRAVEL_TIME, Mover};
use super::origin::Origin;
use super::platform::{Form, Platform};
use super::scene_triggers::split;
use crate::assets::text::{Line, folded, quoted};
use crate::assets::{DecodedModel, Empty, MoverKind, Problem, Problems};
use crate::geom::Aabb;

/// An empty's first word, and the name that follows it: `Door_gate.001` gives `door` and `gate`.
fn kind_and_name(empty: &Empty) -> (String, String) {
    let (word, rest) = split(&empty.name);
    let name = rest.trim_start_matches(['_', '-', ' ']);
    (word, folded(name.split('.').next().unwrap_or(name)))
}

/// A scene's mover, with its target and whether a button has its name. An empty that has no target is left alone,
/// because it is more likely the parent of some scenery.
fn movers_of(empties: &[Empty]) -> Vec<(MoverKind, &Empty, &Empty, Option<String>)> {
    let of_kind = |kind: &'static str| empties.iter().filter(move |it| split(&it.name).0 == kind);
    let mut targets: BTreeMap<_, _> = of_kind("target").map(|it| (folded(split(&it.name).1), it)).collect();
    // A target that a pad or a teleporter leads to is theirs alone.
    for ride in ["pad", "teleport", "teleporter"].into_iter().flat_map(of_kind) {
        targets.remove(&folded(split(&ride.name).1));
    }
    let buttons: BTreeSet<_> = of_kind("button").map(|it| kind_and_name(it).1).collect();
    let movers = empties.iter().filter_map(|empty| {
        let (word, name) = kind_and_name(empty);
        let kind = match word.as_str() {
            "door" => MoverKind::Door,
            "lift" if name.starts_with("loop") => MoverKind::LoopingLift,
            "lift" => MoverKind::Lift,
            _ => return None,
        };
        Some((
            kind,
            empty,
            *targets.get(&folded(split(&empty.name).1))?,
            buttons.contains(&name).then_some(name),
        ))
    });
    movers.collect()
}

/// `sources` has the decoded file of each model, and `file` is the level's path.
pub fn add_scene_movers(
    description: &mut Description,
    sources: &[Option<Arc<DecodedModel>>],
    file: &str,
    problems: &mut Problems,
) {
    let nodes = sources.iter().map(|source| {
        let empties = source.as_ref().map_or(&[][..], |it| &it.scene.empties);
        let movers = movers_of(empties);
        let names: BTreeSet<_> = movers.iter().filter_map(|it| it.3.clone()).collect();
        let is_button = |empty: &&Empty| matches!(kind_and_name(empty), (word, name) if word == "button" && names.contains(&name));
        let buttons = Vec::from_iter(empties.iter().filter(is_button));
        (movers, buttons)
    });
    let (nodes, machinery) = (Vec::from_iter(nodes), &mut description.machinery);
    let origin = |empty: &Empty| Origin::new(Line { file, number: 0, text: &empty.name });
    for entity in &description.entities {
        let ((movers, buttons), pose, line) = (&nodes[entity.model], entity.pose, entity.placed_by);
        for (kind, empty, target, name) in movers {
            let bounds = pose.box_to_world(Aabb::centred(empty.position, empty.half_size));
            let travel = pose.to_world(target.position) - pose.to_world(empty.position);
            let platform = Platform { line, ..Platform::new(bounds, Form::Block, 0.0) };
            let mover = Mover { name: name.clone(), ..Mover::new(*kind, platform, travel, origin(empty)) };
            if !(0.01..=MAX_TRAVEL_TIME * mover.speed).contains(&travel.length())
                || bounds.size().min_element() <= 0.0
            {
                let cause =
                    format!("{} has no volume, or its target is on it or too far away", quoted(&empty.name));
                return problems.add(
                    Problem::in_file(file, cause).help("scale it, and put its target where it slides to"),
                );
            }
            machinery.movers.push(mover);
        }
        machinery.buttons.extend(buttons.iter().map(|empty| Button {
            position: pose.to_world(empty.position),
            name: kind_and_name(empty).1,
            movers: Vec::new(),
            line,
            origin: origin(empty),
        }));
        if let Some(limit) = machinery.limit_passed() {
            *machinery = Default::default();
            let cause = format!("with its scenes' nodes, the level has more than {limit}");
            return problems.add(Problem::in_file(file, cause).help("remove some"));
        }
    }
}
