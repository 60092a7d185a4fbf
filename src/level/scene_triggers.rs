//! The items, pads, teleporters, hurt zones and flags that a glTF scene places by the names of its empties.

use std::sync::Arc;

use indexmap::IndexMap;

use super::description::Description;
use super::origin::Origin;
use super::scene_nodes::facing;
use super::triggers::{Base, HurtZone, Item, Pad, Team, Teleporter, Trigger, item_named};
use crate::assets::text::{Line, quoted};
use crate::assets::{DecodedModel, Empty, Problem, Problems, SceneNodes};
use crate::geom::{Aabb, Pose};
use crate::rules::{Catalog, ItemDef, ItemId};

/// A trigger in its scene's own space.
enum Node<'a> {
    Item(ItemId, &'a Empty),
    /// With its target.
    Pad(&'a Empty, &'a Empty),
    Teleporter(&'a Empty, &'a Empty),
    HurtZone(&'a Empty),
    Flag(Team, &'a Empty),
}

/// `sources` has the decoded file of each model, and `file` is the level's path.
pub fn add_scene_triggers(
    description: &mut Description,
    sources: &[Option<Arc<DecodedModel>>],
    item_kinds: &Catalog<ItemDef>,
    file: &str,
    problems: &mut Problems,
) {
    let nodes: Vec<_> = (sources.iter())
        .map(|source| {
            source.as_ref().map_or(Vec::new(), |it| nodes_of(&it.scene, item_kinds, file, problems))
        })
        .collect();
    for entity in &description.entities {
        for node in &nodes[entity.model] {
            let trigger = node.placed(entity.pose, file);
            if let (Node::Pad(empty, _), Trigger::Pad(pad)) = (node, &trigger)
                && pad.from.distance(pad.to) > Pad::MAX_THROW
            {
                let cause = format!("{} throws further than {} m", quoted(&empty.name), Pad::MAX_THROW);
                return problems.add(Problem::in_file(file, cause).help("move its target nearer"));
            }
            if let Some(limit) = description.triggers.add(trigger) {
                let cause = format!("with its scenes' nodes, the level has more than {limit}");
                return problems.add(Problem::in_file(file, cause).help("remove some"));
            }
        }
    }
}

/// A name's first word in lower case, and the rest: `Pad_roof.001` gives `pad` and `_roof.001`.
pub(super) fn split(name: &str) -> (String, &str) {
    let (word, rest) = name.split_at(name.find(|c: char| !c.is_alphabetic()).unwrap_or(name.len()));
    (word.to_lowercase(), rest)
}

/// The kind that a node names after `item`. A kind's name may have digits and `_`, so the longest one wins.
fn item_at_start(kinds: &Catalog<ItemDef>, text: &str) -> Option<ItemId> {
    // A kind's name has at most 32 characters, of up to 4 bytes each.
    let text = &text[..text.floor_char_boundary(256)];
    let word_ends = text.match_indices(|c: char| !c.is_alphabetic()).map(|(end, _)| end);
    let is_digit = |c: char| c.is_ascii_digit();
    let splits_number = |end: usize| text[..end].ends_with(is_digit) && text[end..].starts_with(is_digit);
    word_ends
        .filter(|&end| !splits_number(end))
        .chain([text.len()])
        .rev()
        .find_map(|end| item_named(kinds, &text[..end]))
}

fn nodes_of<'a>(
    scene: &'a SceneNodes,
    item_kinds: &Catalog<ItemDef>,
    file: &str,
    problems: &mut Problems,
) -> Vec<Node<'a>> {
    let named = || scene.empties.iter().map(|empty| (split(&empty.name), empty));
    let targets =
        || named().filter(|((word, _), _)| word == "target").map(|((_, rest), empty)| (rest, empty));
    let exact: IndexMap<_, _> = targets().collect();
    let in_any_case: IndexMap<_, _> = targets().map(|(rest, empty)| (rest.to_lowercase(), empty)).collect();
    let nodes = named().filter_map(|((word, rest), empty)| {
        let target = || {
            let found = exact.get(rest).or_else(|| in_any_case.get(&rest.to_lowercase()));
            found.copied().ok_or_else(|| format!("add an empty named {}", quoted(&format!("target{rest}"))))
        };
        let argument = rest.trim_start_matches(['_', '-', ' ', '.']);
        let node = match word.as_str() {
            // A plain `Flag` is more likely the parent of some scenery.
            "flag" => Ok(Node::Flag(Team::named(&split(argument).0)?, empty)),
            "item" => item_at_start(item_kinds, argument)
                .map(|kind| Node::Item(kind, empty))
                .ok_or_else(|| format!("name it one of item_{}", item_kinds.names().join(", item_"))),
            "pad" => target().map(|target| Node::Pad(empty, target)),
            "teleport" | "teleporter" => target().map(|target| Node::Teleporter(empty, target)),
            "hurt" => Ok(Node::HurtZone(empty)),
            _ => return None,
        };
        let ignored = |help| {
            let cause = format!("the node {} places no {word}", quoted(&empty.name));
            problems.add(Problem::in_file(file, cause).help(help).warning());
        };
        node.map_err(ignored).ok()
    });
    nodes.collect()
}

impl Node<'_> {
    fn name(&self) -> &str {
        let (Self::Item(_, empty)
        | Self::Flag(_, empty)
        | Self::Pad(empty, _)
        | Self::Teleporter(empty, _)
        | Self::HurtZone(empty)) = self;
        &empty.name
    }

    fn placed(&self, pose: Pose, file: &str) -> Trigger {
        let origin = Origin::new(Line { file, number: 0, text: self.name() });
        let at = |empty: &Empty| pose.to_world(empty.position);
        match *self {
            Self::Item(kind, empty) => Trigger::Item(Item { kind, position: at(empty), origin }),
            Self::Flag(team, empty) => Trigger::Base(team, Base { position: at(empty), origin }),
            Self::Pad(from, to) => Trigger::Pad(Pad { from: at(from), to: at(to), volume: None, origin }),
            Self::Teleporter(from, to) => Trigger::Teleporter(Teleporter {
                from: at(from),
                to: at(to),
                yaw: Some(facing(to, pose).yaw),
                volume: None,
                origin,
            }),
            Self::HurtZone(empty) => Trigger::HurtZone(HurtZone {
                bounds: pose.box_to_world(Aabb::centred(empty.position, empty.half_size)),
                damage: HurtZone::DEFAULT_DAMAGE,
            }),
        }
    }
}

#[test]
fn a_node_names_the_longest_kind_of_item_that_its_name_starts_with() {
    use crate::rules::{ModFile, Ruleset};

    let bytes = b"[items.rail_2]\nlike = \"rail\"";
    let rules = Ruleset::load(&[ModFile { name: "a.toml", file: "a.toml", bytes }], &mut Problems::default());
    let found = ["Rail_2.001", "rail_21", "rail.002", "Armor", "railing"]
        .map(|text| item_at_start(&rules.items, text).map(|id| rules.items.name_of(id)));
    assert_eq!(found, [Some("rail_2"), Some("rail"), Some("rail"), Some("armour"), None]);
}
