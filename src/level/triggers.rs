//! What acts on a player who touches it: jump pads, teleporters, hurt zones, water, items and flags.

use glam::Vec3;
use indexmap::IndexSet;
use serde::Serialize;

use super::origin::Origin;
use super::words::Words;
use crate::assets::Problems;
use crate::assets::text::{Line, Parsed, folded, nearest_word, quoted};
use crate::geom::{Aabb, Convex};
use crate::rules::{Catalog, ItemDef, ItemId};

/// Of each kind. An item's index must fit a byte.
const MAX_TRIGGERS: usize = 256;

#[derive(Default)]
pub struct Triggers {
    pub pads: Vec<Pad>,
    pub teleporters: Vec<Teleporter>,
    pub hurt_zones: Vec<HurtZone>,
    pub waters: Vec<Water>,
    pub items: Vec<Item>,
    /// By team.
    pub bases: [Option<Base>; 2],
}

impl Triggers {
    /// The pads, then the teleporters.
    pub fn rides(&self) -> impl Iterator<Item = Ride<'_>> {
        let ride = |from, to, volume, is_instant| Ride { from, to, volume, is_instant };
        let pads = self.pads.iter().map(move |it| ride(it.from, it.to, it.volume.as_ref(), false));
        pads.chain(self.teleporters.iter().map(move |it| ride(it.from, it.to, it.volume.as_ref(), true)))
    }

    /// The height of the surface of the water that a point is in.
    #[inline]
    pub fn water_surface(&self, at: Vec3) -> Option<f32> {
        let top_at = |at: Vec3| {
            let around =
                self.waters.iter().filter(|water| water.bounds.intersects(Aabb { min: at, max: at }));
            around.map(|water| water.bounds.max.y).reduce(f32::max)
        };
        // One box may stand on another.
        std::iter::successors(top_at(at), |&top| top_at(at.with_y(top + 0.01)).filter(|&next| next > top))
            .last()
    }

    /// Where each team's flag stands, if the level says.
    pub fn flag_positions(&self) -> [Option<Vec3>; 2] {
        self.bases.each_ref().map(|base| base.as_ref().map(|base| base.position))
    }

    fn push(&mut self, trigger: Trigger) {
        match trigger {
            Trigger::Base(team, base) => self.bases[team as usize] = Some(base),
            Trigger::Pad(pad) => self.pads.push(pad),
            Trigger::Teleporter(teleporter) => self.teleporters.push(teleporter),
            Trigger::Item(item) => self.items.push(item),
            Trigger::HurtZone(zone) => self.hurt_zones.push(zone),
            Trigger::Water(water) => self.waters.push(water),
        }
    }
}

/// Whatever carries a player from one point to another.
#[derive(Clone, Copy)]
pub struct Ride<'a> {
    pub from: Vec3,
    pub to: Vec3,
    pub volume: Option<&'a Convex>,
    pub is_instant: bool,
}

/// A jump pad. It throws whoever steps on `from` so that they land on `to`.
#[derive(Debug)]
pub struct Pad {
    pub from: Vec3,
    pub to: Vec3,
    /// With one, it has no model. Whoever touches that, even in the air, gets the speed for an arc whose top is `to`.
    pub volume: Option<Convex>,
    pub origin: Origin,
}

impl Pad {
    /// In metres.
    pub const RADIUS: f32 = 1.1;
    pub const MAX_THROW: f32 = 200.0;
}

#[derive(Debug)]
pub struct Teleporter {
    pub from: Vec3,
    pub to: Vec3,
    /// Which way the traveller faces. With none, they keep their aim.
    pub yaw: Option<f32>,
    /// With one, it has no model. It takes whoever touches that, and pushes them out of its exit.
    pub volume: Option<Convex>,
    pub origin: Origin,
}

impl Teleporter {
    /// In metres.
    pub const RADIUS: f32 = 0.9;
    pub const HEIGHT: f32 = 2.4;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HurtZone {
    pub bounds: Aabb,
    /// Each second.
    pub damage: u32,
}

impl HurtZone {
    /// The damage of a zone that a scene places. A `hurt` line has the same default.
    pub const DEFAULT_DAMAGE: u32 = 50;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Water {
    pub bounds: Aabb,
    /// In linear RGB.
    pub colour: Vec3,
    /// Whether the game draws it. A map draws its own.
    pub has_surface: bool,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: ItemId,
    /// It hovers over this point.
    pub position: Vec3,
    pub origin: Origin,
}

/// Where a team's flag stands.
#[derive(Debug)]
pub struct Base {
    pub position: Vec3,
    pub origin: Origin,
}

/// The kind of item that a word names, in any letter case.
pub fn item_named(kinds: &Catalog<ItemDef>, word: &str) -> Option<ItemId> {
    let name = folded(word);
    kinds.id_of(&name).or_else(|| if name == "armor" { kinds.id_of("armour") } else { None })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Team {
    Red,
    Blue,
}

impl Team {
    pub const ALL: [Self; 2] = [Self::Red, Self::Blue];

    pub fn name(self) -> &'static str {
        ["red", "blue"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Red", "Blue"][self as usize]
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|team| word.eq_ignore_ascii_case(team.name()))
    }

    pub fn other(self) -> Self {
        Self::ALL[1 - self as usize]
    }
}

pub enum Trigger {
    Base(Team, Base),
    Pad(Pad),
    Teleporter(Teleporter),
    HurtZone(HurtZone),
    Water(Water),
    Item(Item),
}

/// An `item` line. A mod can add kinds, so its kind stays a word until the mods are loaded.
struct ItemLine<'a> {
    kind: &'a str,
    position: Vec3,
    is_on_ground: bool,
    line: Line<'a>,
}

/// The triggers as written, before the terrain and the rules are known.
#[derive(Default)]
pub struct TriggerLines<'a> {
    absolute: Triggers,
    /// Their heights are measured from the terrain.
    on_ground: Triggers,
    unresolved_items: Vec<ItemLine<'a>>,
    pub uses_ground: bool,
}

impl<'a> TriggerLines<'a> {
    fn list(&mut self, is_on_ground: bool) -> &mut Triggers {
        if is_on_ground { &mut self.on_ground } else { &mut self.absolute }
    }

    fn push(&mut self, trigger: Trigger, words: &Words) {
        self.uses_ground |= words.has("ground");
        self.list(words.has("ground")).push(trigger);
    }

    pub fn has_flag(&self, team: Team) -> bool {
        self.absolute.bases[team as usize].is_some() || self.on_ground.bases[team as usize].is_some()
    }

    pub fn limit_passed(&self) -> Option<&'static str> {
        let (absolute, on_ground) = (&self.absolute, &self.on_ground);
        let counts = [
            (absolute.pads.len() + on_ground.pads.len(), "256 pads"),
            (absolute.teleporters.len() + on_ground.teleporters.len(), "256 teleporters"),
            (absolute.hurt_zones.len() + on_ground.hurt_zones.len(), "256 hurt zones"),
            (absolute.waters.len(), "256 boxes of water"),
            (absolute.items.len() + on_ground.items.len() + self.unresolved_items.len(), "256 items"),
        ];
        counts.into_iter().find_map(|(count, limit)| (count > MAX_TRIGGERS).then_some(limit))
    }

    /// Adds a scene's trigger, and returns the limit that this passes, if any.
    pub fn add(&mut self, trigger: Trigger) -> Option<&'static str> {
        if matches!(trigger, Trigger::Base(team, _) if self.has_flag(team)) {
            return Some("one flag for each team");
        }
        self.absolute.push(trigger);
        self.limit_passed()
    }

    pub fn pad(&mut self, words: &Words) -> Parsed<()> {
        let pad = Pad {
            from: words.point("position")?,
            to: words.point("target")?,
            volume: None,
            origin: Origin::new(words.line),
        };
        if pad.from.distance(pad.to) > Pad::MAX_THROW {
            let message = format!("a pad throws at most {} m", Pad::MAX_THROW);
            return words.line.fail(
                words.written("target")[0],
                message,
                "land on a second pad, to go further",
            );
        }
        self.push(Trigger::Pad(pad), words);
        Ok(())
    }

    pub fn teleporter(&mut self, words: &Words) -> Parsed<()> {
        let teleporter = Teleporter {
            from: words.point("position")?,
            to: words.point("target")?,
            volume: None,
            yaw: words.optional_angle("yaw")?.map(|yaw| yaw + words.turn()),
            origin: Origin::new(words.line),
        };
        self.push(Trigger::Teleporter(teleporter), words);
        Ok(())
    }

    pub fn hurt_zone(&mut self, words: &Words) -> Parsed<()> {
        let zone =
            HurtZone { bounds: words.volume("corners")?, damage: words.number("damage")?.round() as u32 };
        self.push(Trigger::HurtZone(zone), words);
        Ok(())
    }

    pub fn water(&mut self, words: &Words) -> Parsed<()> {
        let colour = words.colour("colour")?.unwrap_or_default();
        self.absolute.waters.push(Water { bounds: words.volume("corners")?, colour, has_surface: true });
        Ok(())
    }

    pub fn item(&mut self, words: &Words<'a>) -> Parsed<()> {
        self.uses_ground |= words.has("ground");
        self.unresolved_items.push(ItemLine {
            kind: words.name("kind")?,
            position: words.point("position")?,
            is_on_ground: words.has("ground"),
            line: words.line,
        });
        Ok(())
    }

    /// Looks up the kind of each `item` line. Call it before a scene's items are added, which come after these.
    pub fn resolve_items(&mut self, kinds: &Catalog<ItemDef>, problems: &mut Problems) {
        // A part's line is reported once, however often the part is included.
        let mut reported = IndexSet::new();
        for ItemLine { kind, position, is_on_ground, line } in std::mem::take(&mut self.unresolved_items) {
            if let Some(kind) = item_named(kinds, kind) {
                self.list(is_on_ground).items.push(Item { kind, position, origin: Origin::new(line) });
            } else if reported.insert((line.file, line.number)) {
                let help = match nearest_word(kind, kinds.names().iter().map(String::as_str)) {
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None => format!("write one of {} after `item`", kinds.names().join(", ")),
                };
                problems.add(line.error(kind, format!("{} is not a kind of item", quoted(kind))).help(help));
            }
        }
    }

    pub fn flag(&mut self, words: &Words) -> Parsed<()> {
        let team = words.choice("team", Team::named)?;
        if self.has_flag(team) {
            let message = format!("there is a {} flag already", team.name());
            return words.line.fail(words.name("team")?, message, "remove one");
        }
        let base = Base { position: words.point("position")?, origin: Origin::new(words.line) };
        self.push(Trigger::Base(team, base), words);
        Ok(())
    }

    /// Those on the ground come after the others. Replays store an item's index, so that order must stay.
    pub fn finish(self, ground_height: impl Fn(Vec3) -> f32) -> Triggers {
        let mut all = self.absolute;
        let Triggers { pads, teleporters, hurt_zones, items, bases, .. } = self.on_ground;
        let raised = |at: Vec3| at + Vec3::Y * ground_height(at);
        for pad in pads {
            all.pads.push(Pad { from: raised(pad.from), to: raised(pad.to), ..pad });
        }
        for teleporter in teleporters {
            let (from, to) = (raised(teleporter.from), raised(teleporter.to));
            all.teleporters.push(Teleporter { from, to, ..teleporter });
        }
        for zone in hurt_zones {
            let bounds = Aabb::centred(raised(zone.bounds.centre()), zone.bounds.size() / 2.0);
            all.hurt_zones.push(HurtZone { bounds, ..zone });
        }
        for item in items {
            all.items.push(Item { position: raised(item.position), ..item });
        }
        for (team, base) in Team::ALL.into_iter().zip(bases) {
            if let Some(base) = base {
                all.push(Trigger::Base(team, Base { position: raised(base.position), ..base }));
            }
        }
        all
    }
}
