//! What acts on a player who touches it: jump pads, teleporters, hurt zones, items and flags.

use glam::Vec3;
use serde::Serialize;

use super::origin::Origin;
use super::words::Words;
use crate::assets::text::{Line, Parsed, nearest_word, quoted};
use crate::geom::Aabb;

/// Of each kind. An item's index must fit a byte.
const MAX_TRIGGERS: usize = 256;

#[derive(Default)]
pub struct Triggers {
    pub pads: Vec<Pad>,
    pub teleporters: Vec<Teleporter>,
    pub hurt_zones: Vec<HurtZone>,
    pub items: Vec<Item>,
    /// Each team's base.
    pub flags: [Option<Vec3>; 2],
    pub origins: Origins,
}

/// Where the triggers were written, each at its trigger's index.
#[derive(Default)]
pub struct Origins {
    pub pads: Vec<Origin>,
    pub teleporters: Vec<Origin>,
    pub items: Vec<Origin>,
    pub flags: [Option<Origin>; 2],
}

impl Triggers {
    /// The pads, then the teleporters.
    pub fn rides(&self) -> impl Iterator<Item = Ride> {
        let pads = self.pads.iter().map(|it| Ride { from: it.from, to: it.to, is_instant: false });
        pads.chain(self.teleporters.iter().map(|it| Ride { from: it.from, to: it.to, is_instant: true }))
    }

    fn push(&mut self, trigger: Trigger, line: Line) {
        let origin = Origin::new(line);
        match trigger {
            Trigger::Flag(team, at) => {
                self.flags[team as usize] = Some(at);
                self.origins.flags[team as usize] = Some(origin);
            }
            Trigger::Pad(pad) => {
                self.pads.push(pad);
                self.origins.pads.push(origin);
            }
            Trigger::Teleporter(teleporter) => {
                self.teleporters.push(teleporter);
                self.origins.teleporters.push(origin);
            }
            Trigger::Item(item) => {
                self.items.push(item);
                self.origins.items.push(origin);
            }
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pad {
    pub from: Vec3,
    pub to: Vec3,
}

impl Pad {
    /// In metres.
    pub const RADIUS: f32 = 1.1;
    pub const MAX_THROW: f32 = 200.0;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Teleporter {
    pub from: Vec3,
    pub to: Vec3,
    /// Which way the traveller faces. With none, they keep their aim.
    pub yaw: Option<f32>,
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    pub kind: ItemKind,
    /// It hovers over this point.
    pub position: Vec3,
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
    Flag(Team, Vec3),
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
        list.push(trigger, words.line);
    }

    fn has_flag(&self, team: Team) -> bool {
        self.absolute.flags[team as usize].or(self.on_ground.flags[team as usize]).is_some()
    }

    pub fn limit_passed(&self) -> Option<&'static str> {
        let (absolute, on_ground) = (self.absolute.counts(), self.on_ground.counts());
        let kind = (0..absolute.len()).find(|&i| absolute[i] + on_ground[i] > MAX_TRIGGERS)?;
        Some(["256 pads", "256 teleporters", "256 hurt zones", "256 items"][kind])
    }

    /// Adds a scene's trigger, and returns the limit that this passes, if any.
    pub fn add(&mut self, trigger: Trigger, node: Line) -> Option<&'static str> {
        if matches!(trigger, Trigger::Flag(team, _) if self.has_flag(team)) {
            return Some("one flag for each team");
        }
        self.absolute.push(trigger, node);
        self.limit_passed()
    }

    pub fn pad(&mut self, words: &Words) -> Parsed<()> {
        words.expect(&[6])?;
        let pad = Pad { from: words.point(0)?, to: words.point(3)? };
        if pad.from.distance(pad.to) > Pad::MAX_THROW {
            let message = format!("a pad throws at most {} m", Pad::MAX_THROW);
            return words.line.fail(words.values[3], message, "land on a second pad, to go further");
        }
        self.push(Trigger::Pad(pad), words);
        Ok(())
    }

    pub fn teleporter(&mut self, words: &Words, yaw: Option<f32>) -> Parsed<()> {
        let teleporter = Teleporter { from: words.point(0)?, to: words.point(3)?, yaw };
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
        let item = Item { kind, position: words.point(0)? };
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
        self.push(Trigger::Flag(team, words.point(0)?), words);
        Ok(())
    }

    pub fn finish(self, ground_height: impl Fn(Vec3) -> f32) -> Triggers {
        let mut all = self.absolute;
        let Triggers { pads, teleporters, hurt_zones, items, flags, origins } = self.on_ground;
        let raised = |at: Vec3| at + Vec3::Y * ground_height(at);
        all.pads.extend(pads.iter().map(|it| Pad { from: raised(it.from), to: raised(it.to) }));
        all.teleporters.extend(teleporters.iter().map(|it| Teleporter {
            from: raised(it.from),
            to: raised(it.to),
            ..*it
        }));
        all.hurt_zones.extend(hurt_zones.iter().map(|it| HurtZone {
            bounds: Aabb::centred(raised(it.bounds.centre()), it.bounds.size() / 2.0),
            ..*it
        }));
        all.items.extend(items.iter().map(|it| Item { position: raised(it.position), ..*it }));
        all.flags = [0, 1].map(|team| all.flags[team].or(flags[team].map(raised)));
        all.origins.pads.extend(origins.pads);
        all.origins.teleporters.extend(origins.teleporters);
        all.origins.items.extend(origins.items);
        for (known, origin) in all.origins.flags.iter_mut().zip(origins.flags) {
            *known = known.take().or(origin);
        }
        all
    }
}
