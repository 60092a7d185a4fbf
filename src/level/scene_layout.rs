//! What a model that is a whole level adds to the level that places it.

use std::sync::Arc;

use glam::Vec3;

use super::LevelModel;
use super::description::{BodyShape, Description, Start};
use super::movers::{Button, MAX_TRAVEL_TIME, Mover};
use super::origin::Origin;
use super::platform::{Form, Platform};
use super::triggers::{Base, HurtZone, Item, Pad, Team, Teleporter, Trigger, Water, item_named};
use crate::assets::text::Line;
use crate::assets::{DecodedModel, Layout, Mark, MarkKind, MoverMark, Problem, Problems, Texture};
use crate::geom::{Aim, Pose, flat};
use crate::rules::{Catalog, ItemDef};

const MAX_PLACED: usize = 16;

/// Each layout that an entity places, with that entity's pose and line.
pub fn placed_layouts<'a>(
    description: &Description,
    sources: &'a [Option<Arc<DecodedModel>>],
) -> Vec<(&'a Layout, Pose, u32)> {
    let entities = description.entities.iter();
    let layouts = entities
        .filter_map(|it| Some((sources[it.model].as_ref()?.scene.layout.as_ref()?, it.pose, it.placed_by)));
    layouts.collect()
}

/// What layouts add to, apart from the description.
pub struct Additions<'a> {
    pub models: &'a mut Vec<LevelModel>,
    pub textures: &'a mut Vec<Option<Arc<Texture>>>,
    pub item_kinds: &'a Catalog<ItemDef>,
}

/// The level's own title, body, sky and starts take precedence, and then those of the first layout. `file` is its path.
pub fn add_layouts<'a>(
    description: &mut Description<'a>,
    layouts: &[(&'a Layout, Pose, u32)],
    mut additions: Additions,
    file: &'a str,
    problems: &mut Problems,
) {
    let Some(&(first, pose, _)) = layouts.first() else { return };
    if layouts.len() > MAX_PLACED {
        let cause = format!("the level places more than the limit of {MAX_PLACED} maps");
        return problems.add(Problem::in_file(file, cause).help("remove some"));
    }
    description.credits.title = description.credits.title.take().or(first.title.clone());
    if description.body == BodyShape::default() {
        let [height, radius, eye] = first.body;
        description.body = BodyShape { height, radius, eye };
    }
    let sky = first.sky.clone().map(|sky| {
        additions.textures.push(Some(sky));
        additions.textures.len() - 1
    });
    description.lighting.adopt_baked(first.light_grid.clone().map(|grid| (grid, pose)), sky);
    let takes_starts = description.player.is_none() && description.starts.is_empty();
    for (index, &(layout, pose, line)) in layouts.iter().enumerate() {
        for Mark { name, kind } in &layout.marks {
            let placer = Placer { pose, line, name: Line { file, number: 0, text: name }, index };
            if let Some(limit) = placer.add(kind, description, &mut additions, takes_starts) {
                let cause = format!("with what its maps hold, the level has more than {limit}");
                description.machinery = Default::default();
                return problems.add(Problem::in_file(file, cause).help("remove some"));
            }
        }
    }
}

struct Placer<'a> {
    pose: Pose,
    /// Of the entity.
    line: u32,
    /// Of the mark.
    name: Line<'a>,
    /// Of the layout. It keeps one's buttons from another's doors.
    index: usize,
}

impl<'a> Placer<'a> {
    fn facing(&self, forward: Vec3) -> Aim {
        Aim::along(flat(self.pose.rotation * forward).normalize_or(Vec3::X))
    }

    fn switch(&self, name: &str) -> String {
        if self.index == 0 { name.to_owned() } else { format!("{name}.{}", self.index) }
    }

    /// Returns the limit that this passes, if any.
    fn add(
        &self,
        kind: &MarkKind,
        description: &mut Description<'a>,
        additions: &mut Additions,
        takes_starts: bool,
    ) -> Option<&'static str> {
        let (pose, origin) = (self.pose, Origin::new(self.name));
        let at = |point: &Vec3| pose.to_world(*point);
        let trigger = match kind {
            MarkKind::Start { feet, forward, team } if takes_starts => {
                let team = team.map(|team| Team::ALL[team]);
                description.starts.push((
                    Start { position: at(feet), aim: self.facing(*forward), line: 0, team },
                    self.name,
                ));
                description.start_height = 0.0;
                return None;
            }
            MarkKind::Flag { position, team } if !description.triggers.has_flag(Team::ALL[*team]) => {
                Trigger::Base(Team::ALL[*team], Base { position: at(position), origin })
            }
            MarkKind::Start { .. } | MarkKind::Flag { .. } => return None,
            MarkKind::Item { position, kind } => Trigger::Item(Item {
                kind: item_named(additions.item_kinds, kind)?,
                position: at(position),
                origin,
            }),
            MarkKind::Pad { volume, from, apex } => {
                Trigger::Pad(Pad { from: at(from), to: at(apex), volume: Some(volume.posed(pose)), origin })
            }
            MarkKind::Teleporter { volume, to, forward } => Trigger::Teleporter(Teleporter {
                from: at(&volume.bounds().centre()),
                to: at(to),
                yaw: Some(self.facing(*forward).yaw),
                volume: Some(volume.posed(pose)),
                origin,
            }),
            &MarkKind::HurtZone { bounds, damage } => {
                Trigger::HurtZone(HurtZone { bounds: pose.box_to_world(bounds), damage })
            }
            &MarkKind::Liquid { bounds, colour } => {
                Trigger::Water(Water { bounds: pose.box_to_world(bounds), colour, has_surface: false })
            }
            MarkKind::Mover(mark) => {
                description.machinery.movers.push(self.mover(mark, additions.models, origin));
                return description.machinery.limit_passed();
            }
            MarkKind::Button { position, sets_off } => {
                let name = self.switch(sets_off);
                let button =
                    Button { position: at(position), name, movers: Vec::new(), line: self.line, origin };
                description.machinery.buttons.push(button);
                return description.machinery.limit_passed();
            }
        };
        description.triggers.add(trigger)
    }

    fn mover(&self, mark: &MoverMark, models: &mut Vec<LevelModel>, origin: Origin) -> Mover {
        let pose = Pose { position: self.pose.to_world(mark.rest), ..self.pose };
        let (bounds, travel) =
            (pose.box_to_world(mark.collision.bounds()), pose.rotation * mark.travel * pose.scale);
        let platform = Platform { line: self.line, ..Platform::new(bounds, Form::Block, 0.0) };
        models.push(LevelModel {
            mesh: mark.mesh.clone(),
            collision: Some(mark.collision.clone()),
            clip: None,
        });
        Mover {
            model: Some((models.len() - 1, pose)),
            speed: (mark.speed * pose.scale).max(travel.length() / MAX_TRAVEL_TIME),
            wait: mark.wait,
            name: mark.name.as_deref().map(|name| self.switch(name)),
            ..Mover::new(mark.kind, platform, travel, origin)
        }
    }
}
