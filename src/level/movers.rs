//! Doors, lifts and their buttons, as a level places them. `game/movers.rs` moves them.

use glam::Vec3;

use super::keyword::Keyword;
use super::origin::Origin;
use super::placement::Placement;
use super::platform::Platform;
use super::words::Words;
use crate::assets::text::{Parsed, folded, nearest_word, quoted};
use crate::assets::{MoverKind, Problems};
use crate::geom::{Aabb, Pose};

/// Of movers, and of buttons. An index must fit a byte.
const MAX_MOVERS: usize = 256;
/// In seconds, one way.
pub const MAX_TRAVEL_TIME: f32 = 600.0;

/// A solid that slides to and fro along a straight line.
#[derive(Clone, Debug)]
pub struct Mover {
    pub kind: MoverKind,
    /// At rest. With a model, it only says where that stands and how tall it is.
    pub platform: Platform,
    /// An index into the level's models.
    pub model: Option<(usize, Pose)>,
    /// Of what is solid, at rest.
    pub bounds: Aabb,
    /// From its rest to its far end.
    pub travel: Vec3,
    /// In metres a second.
    pub speed: f32,
    /// The seconds that it stays at its far end.
    pub wait: f32,
    /// In lower case. With one, only a button sets it off.
    pub name: Option<String>,
    pub origin: Origin,
}

impl Mover {
    /// With the defaults of its kind's line.
    pub(super) fn new(kind: MoverKind, platform: Platform, travel: Vec3, origin: Origin) -> Self {
        let keyword = if kind == MoverKind::Door { Keyword::Door } else { Keyword::Lift };
        let default =
            |name| keyword.schema().field(name).and_then(|it| it.default?.parse().ok()).unwrap_or(1.0);
        let (speed, wait, bounds) = (default("speed"), default("wait"), platform.world_bounds());
        Self { kind, platform, model: None, bounds, travel, speed, wait, name: None, origin }
    }

    pub(super) fn read(words: &Words, platform: Platform) -> Parsed<Self> {
        let kind = match words.keyword {
            Keyword::Door => MoverKind::Door,
            _ if words.has("loop") => MoverKind::LoopingLift,
            _ => MoverKind::Lift,
        };
        let travel = Placement { position: Vec3::ZERO, yaw: words.turn() }.apply(words.vector("offset")?);
        let mover = Self {
            speed: words.number("speed")?,
            wait: words.number("wait")?,
            name: words.optional_name("name")?.map(folded),
            ..Self::new(kind, platform, travel, Origin::new(words.line))
        };
        let word = words.written("offset")[0];
        if travel.length() < 0.01 {
            return words.line.fail(
                word,
                "this offset does not move it",
                "give how far it slides along X, Y and Z",
            );
        } else if travel.length() > MAX_TRAVEL_TIME * mover.speed {
            return words.line.fail(
                word,
                "this would take it over ten minutes",
                "shorten it, or raise its `speed`",
            );
        }
        Ok(mover)
    }

    /// Stands a model of these bounds in the middle of its box's floor, as tall as the box.
    pub(super) fn fit_model(&mut self, model: usize, bounds: Aabb) {
        let (own, rotation) = (self.platform.bounds, self.platform.pose().rotation);
        let scale = if bounds.size().y > 1e-6 { own.size().y / bounds.size().y } else { 1.0 };
        let foot = bounds.centre().with_y(bounds.min.y);
        let pose =
            Pose { position: own.centre().with_y(own.min.y) - rotation * (foot * scale), rotation, scale };
        (self.model, self.bounds) = (Some((model, pose)), pose.box_to_world(bounds));
    }

    pub fn is_door(&self) -> bool {
        self.kind == MoverKind::Door
    }

    /// The box around its whole path.
    pub fn path_bounds(&self) -> Aabb {
        self.bounds.swept(self.travel)
    }

    /// The middle of its top, at rest.
    pub fn top(&self) -> Vec3 {
        self.bounds.centre().with_y(self.bounds.max.y)
    }
}

/// A small solid cube, so that a shot stops at it.
#[derive(Clone, Debug)]
pub struct Button {
    pub position: Vec3,
    /// In lower case.
    pub name: String,
    /// The indices of the movers that have its name.
    pub movers: Vec<usize>,
    pub line: u32,
    pub origin: Origin,
}

impl Button {
    /// In metres.
    pub const HALF_SIZE: f32 = 0.25;

    pub fn bounds(&self) -> Aabb {
        Aabb::centred(self.position, Vec3::splat(Self::HALF_SIZE))
    }
}

#[derive(Default)]
pub struct Machinery {
    pub movers: Vec<Mover>,
    pub buttons: Vec<Button>,
}

impl Machinery {
    pub(super) fn limit_passed(&self) -> Option<&'static str> {
        let counts = [(self.movers.len(), "256 doors and lifts"), (self.buttons.len(), "256 buttons")];
        counts.into_iter().find_map(|(count, limit)| (count > MAX_MOVERS).then_some(limit))
    }

    /// Joins each button to its movers, and warns of a name that joins nothing.
    pub(super) fn connect(&mut self, problems: &mut Problems) {
        let Self { movers, buttons } = self;
        for Button { name, movers: own, origin, .. } in buttons.iter_mut() {
            own.extend((0..movers.len()).filter(|&index| movers[index].name.as_ref() == Some(name)));
            if own.is_empty() {
                let help = match nearest_word(name, movers.iter().filter_map(|it| it.name.as_deref())) {
                    Some(nearest) => format!("did you mean {}?", quoted(nearest)),
                    None => format!("give a door or a lift {}", quoted(&format!("name={name}"))),
                };
                problems.add(origin.warning("button", "sets off nothing").help(help));
            }
        }
        for mover in movers.iter().filter(|it| it.kind != MoverKind::LoopingLift) {
            if let Some(name) = mover.name.as_ref().filter(|&name| buttons.iter().all(|it| it.name != *name))
            {
                let help = format!("add {}, or take its name away", quoted(&format!("button X Y Z {name}")));
                let noun = if mover.is_door() { "door" } else { "lift" };
                problems.add(mover.origin.warning(noun, "has a name, but no button").help(help));
            }
        }
    }
}
