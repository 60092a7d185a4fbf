//! The definition of a telegraphed attack: a boss's, or one that punishes a player who hides.

use super::catalog::Id;
use super::looks::{Asset, COLOUR, PROP_MODEL, PropModel, SOUND, Sound};
use super::schema::{Shape, choice, number, table, whole};

pub type AttackId = Id<AttackDef>;

pub const ATTACKS: Shape = Shape::Catalog { entry: &AttackDef::SHAPE, max: 64 };
pub const ATTACK: Shape = Shape::Reference("horde.attacks");

choice! {
    pub enum AttackKind {
        /// A missile lands on a circle.
        Barrage = "barrage",
        /// The attacker jumps onto a circle.
        Leap = "leap",
        /// The attacker digs its way to a circle, and cannot be hit meanwhile.
        Tunnel = "tunnel",
        /// The attacker runs down a lane.
        Charge = "charge",
        /// A beam burns its way down a lane.
        Beam = "beam",
        /// A ring spreads along the ground, and has to be jumped.
        Shockwave = "shockwave",
        /// It hurts nobody, and only sends enemies.
        Call = "call",
    }
}

table! {
    pub struct AttackDef {
        /// What the results call it, if it ends a run.
        title: String = Shape::Text(32),
        /// The first three strike a circle, the next two a lane, and a "shockwave" whoever does not jump it.
        kind: AttackKind = AttackKind::SHAPE,
        /// Seconds for which it is marked before it strikes.
        warning: f32 = number(0.2, 10.0).or(1.3),
        /// The damage to a player.
        damage: u8 = whole(0, 255).or(20.0),
        /// Metres from the middle of its circle, lane or ring to the edge.
        radius: f32 = number(0.3, 30.0).or(4.0),
        /// It is used on a player within this many metres, which is also how far a lane or a ring goes.
        range: f32 = number(1.0, 500.0).or(60.0),
        /// Metres a second at which it moves down a lane, or a ring spreads.
        speed: f32 = number(5.0, 300.0).or(25.0),
        /// With 0 it is aimed at the player, and with 1 at where they will be if they keep their course.
        lead: f32 = number(0.0, 1.5).or(0.0),
        /// Metres by which it may miss that point.
        scatter: f32 = number(0.0, 50.0).or(0.0),
        /// How many times in a row it is made.
        count: u8 = whole(1, 30).or(1.0),
        /// Seconds between those.
        interval: f32 = number(0.1, 10.0).or(0.5),
        /// The entry of the schedule that comes when it strikes.
        sends: Option<String> = Shape::Optional(&Shape::NameIn(&["horde.schedule"])),
        /// What flies to a barrage's circle.
        missile: Asset<PropModel> = PROP_MODEL,
        /// The red, green and blue of its mark.
        colour: Option<[f32; 3]> = COLOUR,
        /// The sound of its warning. With none, it has that of its kind.
        sound: Option<Asset<Sound>> = Shape::Optional(&SOUND),
        /// The sound of its strike. With none, it has that of its kind.
        strike_sound: Option<Asset<Sound>> = Shape::Optional(&SOUND),
    }
}

impl AttackDef {
    pub fn moves_attacker(&self) -> bool {
        matches!(self.kind, AttackKind::Leap | AttackKind::Tunnel | AttackKind::Charge)
    }
}
