//! The definitions of an enemy of Horde, and of an effect. An enemy has effects, and an effect may spawn an enemy.

use super::attack::{ATTACK, AttackId};
use super::catalog::Id;
use super::looks::{Asset, ENEMY_MODEL, EnemyModel, SOUND, Sound};
use super::schema::{Field, Shape, choice, number, table, whole};
use super::weapon::{MAX_BLAST_RADIUS, MAX_DAMAGE};
use crate::geom::Gait;

pub type EnemyId = Id<EnemyDef>;

pub const ENEMIES: Shape = Shape::Catalog { entry: &EnemyDef::SHAPE, max: 64 };
pub const ENEMY: Shape = Shape::Reference("horde.enemies");

choice! {
    /// All but the first are elites, which the game tracks one by one, outside the crowd.
    pub enum Rank {
        Common = "common",
        Warren = "warren",
        Miniboss = "miniboss",
        Boss = "boss",
    }
}

table! {
    pub struct EnemyDef {
        /// Its name on the screen.
        title: String = Shape::Text(24),
        /// All but "common" are elites. A "warren" stands still, and a "boss" has to be popped to win.
        rank: Rank = Rank::SHAPE,
        /// Its height in metres. A model is scaled so that its longest side is this long.
        height: f32 = number(0.3, 14.0),
        /// How high it hops, in metres.
        hop_height: f32 = number(0.0, 4.0).or(0.35),
        /// How often it hops.
        hops_per_second: f32 = number(0.1, 10.0).or(2.1),
        /// Metres a second, when it charges.
        speed: f32 = number(0.1, 20.0),
        /// The damage that pops it.
        health: u8 = whole(1, 255).or(1.0),
        /// It takes this many times less damage, rounded at random.
        toughness: f32 = number(1.0, 1000.0).or(1.0),
        /// Its toughness grows steadily, to this many times as much when the time is up.
        health_growth: f32 = number(1.0, 1000.0).or(1.0),
        /// The damage of its bite. Each other biter adds 1, up to 6. With 0 it never bites.
        bite: u8 = whole(0, 200).or(6.0),
        /// The score for popping it.
        points: u32 = whole(0, 100_000).or(10.0),
        /// The carrots that it drops.
        carrots: f32 = number(0.0, 10_000.0).or(1.0),
        /// It also drops the carrots for this many levels.
        levels: f32 = number(0.0, 10.0).or(0.0),
        /// Its share of the births. Those that no enemy has a share of are of the common one.
        share: f32 = number(0.0, 1.0).or(0.0),
        /// Seconds into the run before it is first born.
        appears: f32 = number(0.0, 7200.0).or(0.0),
        /// Whether blasts throw it, and it bounces back from its own bite.
        throwable: bool = Shape::Flag,
        /// Whether it leaps at a player overhead.
        pounces: bool = Shape::Flag,
        /// Whether it goes on charging however far behind it is left.
        relentless: bool = Shape::Flag,
        /// Whether it charges under the ground, where only blasts reach it.
        burrows: bool = Shape::Flag,
        /// Whether it only ever grazes.
        passive: bool = Shape::Flag,
        /// Whether its pop is always seen and heard, and its arrival by the schedule.
        announced: bool = Shape::Flag,
        /// Whether it gives itself away with its voice as it charges.
        calls: bool = Shape::Flag,
        /// The young that it sends at the players.
        litter: Option<Litter> = Shape::Optional(&Litter::SHAPE),
        /// What a member of the crowd throws while it attacks.
        ranged: Option<Ranged> = Shape::Optional(&Ranged::SHAPE),
        /// An elite's part in breeding the herd.
        brood: Option<Brood> = Shape::Optional(&Brood::SHAPE),
        /// Where a direct hit hurts an elite more.
        weak_point: Option<WeakPoint> = Shape::Optional(&WeakPoint::SHAPE),
        /// How an elite fights, from full health down.
        phases: Vec<Phase> = Shape::List { item: &Phase::SHAPE, min: 0, max: 4 },
        /// Seconds after which an elite grows faster and stronger, to four times in a minute.
        fury: Option<f32> = Shape::Optional(&number(0.0, 7200.0)),
        /// Metres above the ground at which an elite floats.
        hover: f32 = number(0.0, 20.0).or(0.0),
        /// An elite walks no nearer to a player than this many metres.
        standoff: f32 = number(0.0, 100.0).or(0.0),
        /// What happens when it is popped, or bites.
        effects: Vec<Effect> = ENEMY_EFFECTS,
        /// What it looks like. A file's animation `idle` is played, or else its first.
        model: Asset<EnemyModel> = ENEMY_MODEL,
        /// Degrees by which to turn a model so that it faces forward.
        model_yaw: f32 = number(-360.0, 360.0).or(0.0),
        /// The sound of its call.
        voice: Asset<Sound> = SOUND,
    }
}

table! {
    pub struct Litter {
        /// Which enemy the young are.
        enemy: EnemyId = ENEMY,
        /// Seconds between litters.
        every: f32 = number(0.5, 600.0),
        /// How many a litter has at the start of a run.
        count: u32 = whole(0, 50).or(1.0),
        /// How many more it has when the time is up.
        growth: f32 = number(0.0, 50.0).or(0.0),
        /// A player has to be within this many metres.
        range: f32 = number(1.0, 500.0).or(70.0),
    }
}

table! {
    pub struct Ranged {
        /// It is made once, whatever its count. A player draws at most two each second.
        attack: AttackId = ATTACK,
        /// The mean seconds between two by the same enemy.
        every: f32 = number(0.5, 600.0),
    }
}

table! {
    pub struct Brood {
        /// Births each second, at the start of a run.
        births: f32 = number(0.0, 200.0),
        /// Seconds after which it becomes another enemy.
        grows_after: f32 = number(1.0, 7200.0).or(60.0),
        /// Which one that is.
        grows_into: Option<EnemyId> = Shape::Optional(&ENEMY),
        /// Seconds between the warrens that it founds.
        founds_every: f32 = number(1.0, 7200.0).or(60.0),
        /// Which enemy those are.
        founds: Option<EnemyId> = Shape::Optional(&ENEMY),
    }
}

table! {
    pub struct WeakPoint {
        /// Its place above the feet, as a share of the height.
        up: f32 = number(0.0, 1.5),
        /// Its place ahead of the middle, likewise.
        forward: f32 = number(-1.0, 1.0).or(0.0),
        /// Its radius, likewise.
        radius: f32 = number(0.02, 0.5).or(0.12),
    }
}

table! {
    pub struct Phase {
        /// It begins at this share of the health.
        health: f32 = number(0.0, 1.0).or(1.0),
        /// The attacks that it makes, in turn.
        attacks: Vec<AttackId> = Shape::List { item: &ATTACK, min: 0, max: 8 },
        /// Seconds between two of them.
        rest: f32 = number(0.2, 600.0).or(3.0),
        /// Multiplies its speed.
        pace: f32 = number(0.0, 5.0).or(1.0),
    }
}

impl EnemyDef {
    pub fn is_elite(&self) -> bool {
        self.rank != Rank::Common
    }

    pub fn gait(&self) -> Gait {
        Gait::new(self.height, self.hop_height, self.hops_per_second)
    }

    pub fn effects_on(&self, trigger: Trigger) -> impl Iterator<Item = &Effect> {
        self.effects.iter().filter(move |effect| effect.on == trigger)
    }
}

choice! {
    pub enum Trigger {
        /// An enemy dies, or its killer has the upgrade.
        Pop = "pop",
        /// An enemy bites, or its victim has the upgrade.
        Bite = "bite",
        /// The player chooses the upgrade.
        Taken = "taken",
        /// The player lands hard.
        Landing = "landing",
        Timer = "timer",
        /// The team gains a level.
        Level = "level",
        /// The player destroys an elite.
        Elite = "elite",
        /// The player uses up a spare life.
        Rescue = "rescue",
    }
}

choice! {
    pub enum Action {
        Blast = "blast",
        /// A carrot that draws the herd, and then explodes.
        Decoy = "decoy",
        /// Burning ground.
        Fire = "fire",
        /// Heals the player concerned.
        Heal = "heal",
        /// Gives them armour.
        Armour = "armour",
        /// Draws carrots to them.
        Gather = "gather",
        Spawn = "spawn",
    }
}

pub const EFFECTS: Shape = Shape::List { item: &Effect::SHAPE, min: 0, max: 4 };
/// The same, with only the triggers that can happen to an enemy.
const ENEMY_EFFECTS: Shape = {
    const ALL: &[Field] = match Effect::SHAPE {
        Shape::Table(fields) => fields,
        _ => unreachable!(),
    };
    const FIELDS: [Field; ALL.len()] = {
        let mut fields = *ALL.first_chunk().unwrap();
        fields[0].shape = Shape::Choice(&["pop", "bite"]);
        fields
    };
    Shape::List { item: &Shape::Table(&FIELDS), min: 0, max: 4 }
};

table! {
    pub struct Effect {
        /// What sets it off. An upgrade's may also be "taken", "landing", "timer", "level", "elite" or "rescue".
        on: Trigger = Trigger::SHAPE,
        /// What happens then.
        action: Action = Action::SHAPE,
        /// The chance that it does.
        chance: f32 = number(0.0, 1.0).or(1.0),
        /// timer: seconds between two, which is divided by the upgrade's level.
        interval: f32 = number(0.1, 600.0).or(10.0),
        /// blast, decoy and fire: the damage.
        damage: u16 = whole(0, MAX_DAMAGE as u32).or(6.0),
        /// blast, decoy and fire: the radius, in metres.
        radius: f32 = number(0.0, MAX_BLAST_RADIUS as f64).or(0.0),
        /// Metres more for each level of the upgrade.
        radius_per_level: f32 = number(0.0, 10.0).or(0.0),
        /// Metres more for each metre a second of a landing.
        radius_per_speed: f32 = number(0.0, 1.0).or(0.0),
        /// decoy and fire: how many metres ahead it is put. gather: how far it reaches.
        distance: f32 = number(0.0, 200.0).or(0.0),
        /// decoy and fire: seconds that it lasts.
        lifetime: f32 = number(0.1, 60.0).or(7.0),
        /// heal and armour: how much is given.
        health: u8 = whole(0, 255).or(10.0),
        /// spawn: which enemy appears. With none, it is the common one.
        enemy: Option<EnemyId> = Shape::Optional(&ENEMY),
        /// spawn: how many appear.
        count: u8 = whole(1, 16).or(1.0),
    }
}
