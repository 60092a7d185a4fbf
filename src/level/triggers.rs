//! What acts on a player who touches it: jump pads, teleporters, hurt zones, items and flags.

use glam::Vec3;
use serde::Serialize;

use super::origin::Origin;
use super::words::Words;
use crate::assets::text::{Parsed, nearest_word, quoted};
use crate::geom::Aabb;

/// Of each kind. An item's index must fit a byte.
const MAX_TRIGGERS: usize = 256;

#[derive(Default)]
pub struct Triggers {
    pub pads: Vec<Pad>,
    pub teleporters: Vec<Teleporter>,
    pub hurt_zones: Vec<HurtZone>,
    pub items: Vec<Item>,
    /// By team.
    pub bases: [Option<Base>; 2],
}

impl Triggers {
    /// The pads, then the teleporters.
    pub fn rides(&self) -> impl Iterator<Item = Ride> {
        let pads = self.pads.iter().map(|it| Ride { from: it.from, to: it.to, is_instant: false });
        pads.chain(self.teleporters.iter().map(|it| Ride { from: it.from, to: it.to, is_instant: true }))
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
        }
    }

    fn counts(&self) -> [usize; 4] {
        [self.pads.len(), self.teleporters.len(), self.hurt_zones.len(), self.items.len()]
    }
}

/// Whatever carries a player from one point to another.
#[derive(Clone, Copy)]
pub struct Ride {
    pub from: Vec3,
    pub to: Vec3,
    pub is_instant: bool,
}

/// A jump pad. It throws whoever steps on `from` so that they land on `to`.
#[derive(Debug)]
pub struct Pad {
    pub from: Vec3,
    pub to: Vec3,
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
    pub const DEFAULT_DAMAGE: u32 = 50;
}

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: ItemKind,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Health,
    Megahealth,
    Armour,
    Rail,
    Grenades,
}

impl ItemKind {
    /// A kind is stored as its index, so this may only grow at the end.
    pub const ALL: [Self; 5] = [Self::Health, Self::Megahealth, Self::Armour, Self::Rail, Self::Grenades];
    const NAMES: [(&str, Self); 6] = [
        ("health", Self::Health),
        ("megahealth", Self::Megahealth),
        ("armour", Self::Armour),
        ("armor", Self::Armour),
        ("rail", Self::Rail),
        ("grenades", Self::Grenades),
    ];

    pub fn named(word: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|&(_, kind)| kind)
    }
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
    Item(Item),
}

/// The triggers as written, before the terrain is known.
#[derive(Default)]
pub struct TriggerLines {
    absolute: Triggers,
    /// Their heights are measured from the terrain.
    on_ground: Triggers,
}

impl TriggerLines {
    fn push(&mut self, trigger: Trigger, words: &Words) {
        let list = if words.option("ground").is_some() { &mut self.on_ground } else { &mut self.absolute };
        list.push(trigger);
    }

    fn has_flag(&self, team: Team) -> bool {
        self.absolute.bases[team as usize].is_some() || self.on_ground.bases[team as usize].is_some()
    }

    pub fn limit_passed(&self) -> Option<&'static str> {
        let (absolute, on_ground) = (self.absolute.counts(), self.on_ground.counts());
        let kind = (0..absolute.len()).find(|&i| absolute[i] + on_ground[i] > MAX_TRIGGERS)?;
        Some(["256 pads", "256 teleporters", "256 hurt zones", "256 items"][kind])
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
        words.expect(&[6])?;
        let pad = Pad { from: words.point(0)?, to: words.point(3)?, origin: Origin::new(words.line) };
        if pad.from.distance(pad.to) > Pad::MAX_THROW {
            let message = format!("a pad throws at most {} m", Pad::MAX_THROW);
            return words.line.fail(words.values[3], message, "land on a second pad, to go further");
        }
        self.push(Trigger::Pad(pad), words);
        Ok(())
    }

    pub fn teleporter(&mut self, words: &Words, yaw: Option<f32>) -> Parsed<()> {
        let teleporter =
            Teleporter { from: words.point(0)?, to: words.point(3)?, yaw, origin: Origin::new(words.line) };
        self.push(Trigger::Teleporter(teleporter), words);
        Ok(())
    }

    pub fn hurt_zone(&mut self, words: &Words) -> Parsed<()> {
        words.expect(&[6])?;
        let damage = words
            .option_in("damage", 1.0..=10_000.0)?
            .map_or(HurtZone::DEFAULT_DAMAGE, |damage| damage.round() as u32);
        let zone = HurtZone { bounds: words.volume(0)?, damage };
        self.push(Trigger::HurtZone(zone), words);
        Ok(())
    }

    /// `words` are those after the `kind`.
    pub fn item(&mut self, kind: &str, words: &Words) -> Parsed<()> {
        let Some(kind) = ItemKind::named(kind) else {
            let help = match nearest_word(kind, ItemKind::NAMES.map(|(name, _)| name)) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => "write health, megahealth, armour, rail or grenades after `item`".to_owned(),
            };
            return words.line.fail(kind, format!("{} is not a kind of item", quoted(kind)), help);
        };
        words.expect(&[3])?;
        let item = Item { kind, position: words.point(0)?, origin: Origin::new(words.line) };
        self.push(Trigger::Item(item), words);
        Ok(())
    }

    /// `words` are those after the `team`.
    pub fn flag(&mut self, word: &str, words: &Words) -> Parsed<()> {
        let Some(team) = Team::named(word) else {
            return words.line.fail(
                word,
                format!("{} is not a team", quoted(word)),
                "write red or blue after `flag`",
            );
        };
        words.expect(&[3])?;
        if self.has_flag(team) {
            return words.line.fail(word, format!("there is a {} flag already", team.name()), "remove one");
        }
        self.push(
            Trigger::Base(team, Base { position: words.point(0)?, origin: Origin::new(words.line) }),
            words,
        );
        Ok(())
    }

    /// Those on the ground come after the others. Replays store an item's index, so that order must stay.
    pub fn finish(self, ground_height: impl Fn(Vec3) -> f32) -> Triggers {
        let mut all = self.absolute;
        let Triggers { pads, teleporters, hurt_zones, items, bases } = self.on_ground;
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
