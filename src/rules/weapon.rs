//! The definition of a weapon, which is the same in every mode.

use super::catalog::{Catalog, Id};
use super::looks::{Asset, COLOUR, Icon, PROP_MODEL, PropModel, SOUND, Sound, Trail};
use super::schema::{Shape, choice, number, table, whole};

pub type WeaponId = Id<WeaponDef>;
pub type Weapons = Catalog<WeaponDef>;

/// In each mode.
pub const MAX_WEAPONS: usize = 32;
// Upgrades cannot take a shot past these either.
pub const MAX_COUNT: u8 = 16;
pub const MAX_DAMAGE: u16 = 1000;
pub const MAX_RADIUS: f32 = 8.0;
pub const MAX_BLAST_RADIUS: f32 = 30.0;
pub const MAX_REPEATS: u8 = 20;
pub const MAX_FRAGMENTS: u8 = 8;
pub const MAX_GENERATIONS: u8 = 3;
/// The reach of a hitscan weapon that has no range, in metres.
const DEFAULT_HITSCAN_RANGE: f32 = 100.0;

pub const WEAPONS: Shape = Shape::Catalog { entry: &WeaponDef::SHAPE, max: MAX_WEAPONS };
pub const HORDE_WEAPON: Shape = Shape::Reference("horde.weapons");

choice! {
    /// The four fire controls, named after the weapons that they began with.
    pub enum Button {
        Fire = "fire",
        Rocket = "rocket",
        Rail = "rail",
        Grenade = "grenade",
    }
}

choice! {
    pub enum Travel {
        Straight = "straight",
        /// It falls, and stops at a wall.
        Ballistic = "ballistic",
        /// It falls, and bounces off walls.
        Bouncing = "bouncing",
        /// It arrives at once, as a beam.
        Hitscan = "hitscan",
    }
}

table! {
    pub struct WeaponDef {
        /// Its name on the screen.
        title: String = Shape::Text(16),
        /// Horde: its picture on the screen.
        icon: Icon = Icon::SHAPE,
        /// The control that fires it. Several weapons may share one. In Horde, "fire" fires them all.
        button: Button = Button::SHAPE,
        /// Whether everyone has it from the start. Otherwise a character, an upgrade or an item has to give it.
        start: bool = Shape::Flag,
        /// Seconds between shots.
        cooldown: f32 = number(0.03, 60.0),
        /// How a shot moves. A hitscan one arrives at once, as a beam.
        travel: Travel = Travel::SHAPE,
        /// Metres a second.
        speed: f32 = number(1.0, 300.0).or(30.0),
        /// Seconds until a shot ends, or until a beam has faded.
        lifetime: f32 = number(0.05, 20.0).or(2.0),
        /// Metres that a beam reaches. A straight shot that has a range ends there, whatever its lifetime.
        range: Option<f32> = Shape::Optional(&number(1.0, 500.0)),
        /// How many shots are fired at once.
        count: u8 = whole(1, MAX_COUNT as u32).or(1.0),
        /// Radians between those shots.
        spread: f32 = number(0.0, 3.2).or(0.0),
        /// Radians above the aim at which a shot leaves.
        lob: f32 = number(-1.5, 1.5).or(0.0),
        /// Metres to the right of the eye at which a projectile starts. From there it heads for the crosshair.
        shoulder: f32 = number(0.0, 1.0).or(0.0),
        /// The radius of the shot or beam itself, in metres.
        radius: f32 = number(0.0, MAX_RADIUS as f64).or(0.0),
        /// Metres by which a projectile's radius grows each second.
        growth: f32 = number(0.0, 20.0).or(0.0),
        /// Health taken by a hit, or at the centre of a blast.
        damage: u16 = whole(0, MAX_DAMAGE as u32),
        /// With a radius, in metres, a shot explodes where it ends.
        blast_radius: f32 = number(0.0, MAX_BLAST_RADIUS as f64).or(0.0),
        /// Metres a second that a player gains for each point of damage.
        knockback: f32 = number(0.0, 1.0).or(0.0),
        /// Horde: a blast below its owner's knees throws them as one like this would, and does them no harm.
        boost: Option<Boost> = Shape::Optional(&Boost::SHAPE),
        /// How many targets a projectile with no blast passes through, if it destroys them.
        pierces: u8 = whole(0, MAX_REPEATS as u32).or(0.0),
        /// How many times a projectile then turns toward another target, or a beam jumps to one.
        ricochets: u8 = whole(0, MAX_REPEATS as u32).or(0.0),
        /// Horde: how many times over a pop may set off its neighbours.
        chains: u8 = whole(0, MAX_REPEATS as u32).or(0.0),
        /// Radians a second at which a projectile turns toward the nearest target in sight.
        homing: f32 = number(0.0, 30.0).or(0.0),
        /// The share of its speed that a bouncing shot keeps.
        bounce: f32 = number(0.0, 1.0).or(0.6),
        /// What an exploding projectile splits into.
        fragments: Option<Fragments> = Shape::Optional(&Fragments::SHAPE),
        /// Whether a shot goes through every target, and skims the ground. Such a projectile strikes 20 times a second.
        through: bool = Shape::Flag,
        /// Whether a projectile with no `range` turns back halfway through its lifetime.
        returns: bool = Shape::Flag,
        /// Horde: whether what it hits is thrown, as by a blast.
        throws: bool = Shape::Flag,
        /// Horde: what a shot leaves on the ground, in place of its blast.
        leaves: Option<Remains> = Shape::Optional(&Remains::SHAPE),
        /// Bots use it at targets that are at least this many metres away.
        bot_min_range: f32 = number(0.0, 500.0).or(0.0),
        /// Bots use it at targets that are nearer than this.
        bot_max_range: Option<f32> = Shape::Optional(&number(0.0, 500.0)),
        /// What its owner holds.
        model: Option<Asset<PropModel>> = Shape::Optional(&PROP_MODEL),
        /// What a projectile looks like.
        shot_model: Asset<PropModel> = PROP_MODEL,
        /// The size at which a projectile is drawn. A ball's is its radius in metres.
        shot_size: f32 = number(0.01, 10.0).or(0.15),
        /// The red, green and blue of a projectile or a beam.
        colour: Option<[f32; 3]> = COLOUR,
        /// What a projectile leaves behind.
        trail: Trail = Trail::SHAPE,
        /// The sound of firing it.
        sound: Asset<Sound> = SOUND,
        /// Metres at which that sound is half as loud.
        sound_range: f32 = number(1.0, 100.0).or(12.0),
    }
}

choice! {
    pub enum ZoneKind {
        /// A carrot that draws the herd, and then explodes.
        Decoy = "decoy",
        /// The same, and it hurts what comes to its middle.
        Vortex = "vortex",
        /// It hurts what stands in it, four times a second.
        Fire = "fire",
    }
}

table! {
    pub struct Remains {
        /// A "decoy" draws the herd and then explodes, a "vortex" also hurts at its middle, and "fire" only hurts.
        zone: ZoneKind = ZoneKind::SHAPE,
        /// Seconds that it lasts.
        lifetime: f32 = number(0.1, 60.0),
        /// The chance that a shot leaves it.
        chance: f32 = number(0.0, 1.0).or(1.0),
    }
}

table! {
    pub struct Boost {
        /// The damage at that blast's centre, which `knockback` multiplies.
        damage: u16 = whole(0, MAX_DAMAGE as u32),
        /// The radius of that blast, in metres.
        radius: f32 = number(0.1, MAX_BLAST_RADIUS as f64),
    }
}

table! {
    pub struct Fragments {
        /// How many fragments each blast throws.
        count: u8 = whole(1, MAX_FRAGMENTS as u32),
        /// How many times over they split.
        generations: u8 = whole(1, MAX_GENERATIONS as u32).or(1.0),
        /// The share of its parent's blast radius that a fragment has.
        shrink: f32 = number(0.1, 1.0).or(0.7),
    }
}

/// The first weapon that everyone starts with, or else the first of all.
pub fn main_weapon(weapons: &Weapons) -> WeaponId {
    weapons.iter().find(|(_, def)| def.start).map_or(WeaponId::new(0), |(id, _)| id)
}

impl WeaponDef {
    pub fn explodes(&self) -> bool {
        self.blast_radius > 0.0
    }

    pub fn falls(&self) -> bool {
        matches!(self.travel, Travel::Ballistic | Travel::Bouncing)
    }

    /// How far a shot can get, in metres.
    pub fn reach(&self) -> f32 {
        match (self.travel, self.range) {
            (Travel::Hitscan, range) => range.unwrap_or(DEFAULT_HITSCAN_RANGE),
            (Travel::Straight, Some(range)) => range,
            _ => self.speed * self.lifetime,
        }
    }

    /// Whether a bot would use it at a target this many metres away.
    pub fn suits(&self, distance: f32) -> bool {
        distance >= self.bot_min_range && self.bot_max_range.is_none_or(|max| distance < max)
    }
}
