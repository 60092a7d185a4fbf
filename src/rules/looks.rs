//! The names of the built-in models, icons, trails and sounds. `view/` and `audio/` make them.

use serde::{Deserialize, Serialize};

use super::schema::{FileKind, Shape, choice, number};

/// A model or a sound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Asset<T> {
    BuiltIn(T),
    /// An index into the files that the rules name.
    File(usize),
}

pub const PROP_MODEL: Shape = Shape::Asset(FileKind::PropModel, PropModel::WORDS);
pub const ENEMY_MODEL: Shape = Shape::Asset(FileKind::EnemyModel, EnemyModel::WORDS);
pub const SOUND: Shape = Shape::Asset(FileKind::Sound, Sound::WORDS);
pub const COLOUR: Shape = Shape::Optional(&Shape::List { item: &number(0.0, 1.0), min: 3, max: 3 });

choice! {
    /// What a weapon, a shot or an item can look like.
    pub enum PropModel {
        Ball = "ball",
        Rocket = "rocket",
        Blaster = "blaster",
        Launcher = "launcher",
        Carrot = "carrot",
        Cross = "cross",
        Shield = "shield",
        Bazooka = "bazooka",
        Railgun = "railgun",
        Lobber = "lobber",
        Blower = "blower",
        Slinger = "slinger",
        Zapper = "zapper",
        Bowler = "bowler",
        Hailstorm = "hailstorm",
        Fireworks = "fireworks",
        Sunbeam = "sunbeam",
        Vortex = "vortex",
        Dragon = "dragon",
        Cyclone = "cyclone",
        Thunder = "thunder",
        Avalanche = "avalanche",
        Missile = "missile",
        Radish = "radish",
        Gust = "gust",
        Boomerang = "boomerang",
        BowlingBall = "bowling_ball",
        Hailstone = "hailstone",
        Star = "star",
        Seed = "seed",
        Flame = "flame",
        Tornado = "tornado",
        Snowball = "snowball",
        Egg = "egg",
        Clod = "clod",
        Jewel = "jewel",
        Meteor = "meteor",
        Mole = "mole",
        Hawk = "hawk",
        Carrots = "carrots",
    }
}

choice! {
    pub enum EnemyModel {
        Bunny = "bunny",
        Sprinter = "sprinter",
        Armoured = "armoured",
        Burrower = "burrower",
        Burster = "burster",
        Breeder = "breeder",
        King = "king",
        Golden = "golden",
        Burrow = "burrow",
        Warren = "warren",
        Citadel = "citadel",
        Ram = "ram",
        Bombardier = "bombardier",
        Thumper = "thumper",
        Throne = "throne",
        Digger = "digger",
        Moon = "moon",
    }
}

choice! {
    /// The picture that stands for a weapon, an upgrade or a character.
    pub enum Icon {
        Star = "star",
        Bunny = "bunny",
        Warren = "warren",
        Warning = "warning",
        Dice = "dice",
        Blaster = "blaster",
        Rocket = "rocket",
        Rail = "rail",
        Grenade = "grenade",
        Blower = "blower",
        Boomerang = "boomerang",
        Zapper = "zapper",
        Bowler = "bowler",
        Hailstorm = "hailstorm",
        Fireworks = "fireworks",
        Sunbeam = "sunbeam",
        Vortex = "vortex",
        Dragon = "dragon",
        Cyclone = "cyclone",
        Thunder = "thunder",
        Avalanche = "avalanche",
        Pierce = "pierce",
        Ricochet = "ricochet",
        Rapid = "rapid",
        Fan = "fan",
        Weight = "weight",
        Twin = "twin",
        Fuse = "fuse",
        Widen = "widen",
        Prism = "prism",
        Cluster = "cluster",
        Belt = "belt",
        Hose = "hose",
        Juggle = "juggle",
        Dumbbell = "dumbbell",
        Battery = "battery",
        Fork = "fork",
        Pin = "pin",
        Stopwatch = "stopwatch",
        Sword = "sword",
        Burst = "burst",
        Grow = "grow",
        Spyglass = "spyglass",
        Chain = "chain",
        PlusOne = "plus_one",
        Crown = "crown",
        Target = "target",
        Gem = "gem",
        Cannon = "cannon",
        Flag = "flag",
        Sparkle = "sparkle",
        Heart = "heart",
        Apple = "apple",
        Helmet = "helmet",
        Cactus = "cactus",
        Sunglasses = "sunglasses",
        Wings = "wings",
        Shield = "shield",
        Trophy = "trophy",
        Shoe = "shoe",
        Spring = "spring",
        Stomp = "stomp",
        Slipstream = "slipstream",
        Flame = "flame",
        Magnet = "magnet",
        Sprout = "sprout",
        Basket = "basket",
        Clover = "clover",
        Carrot = "carrot",
        LevelUp = "level_up",
        Backpack = "backpack",
        Warden = "warden",
        Courier = "courier",
        Sapper = "sapper",
        Ranger = "ranger",
        Gardener = "gardener",
        Tinker = "tinker",
    }
}

choice! {
    /// What a shot leaves behind it. Its beam and its blast are drawn to match.
    pub enum Trail {
        None = "none",
        Smoke = "smoke",
        Sparkle = "sparkle",
        Flame = "flame",
        Frost = "frost",
        Dust = "dust",
        Swirl = "swirl",
        Lightning = "lightning",
        Light = "light",
    }
}

choice! {
    pub enum Sound {
        Throw = "throw",
        Tap = "tap",
        Hop = "hop",
        Pop = "pop",
        Jump = "jump",
        Launch = "launch",
        Explosion = "explosion",
        Hit = "hit",
        Hurt = "hurt",
        Win = "win",
        Loss = "loss",
        Step = "step",
        Rail = "rail",
        Lob = "lob",
        Thud = "thud",
        Reward = "reward",
        Whistle = "whistle",
        Clank = "clank",
        Scrape = "scrape",
        Fizz = "fizz",
        Coo = "coo",
        Roar = "roar",
        Teleport = "teleport",
        Heal = "heal",
        Surge = "surge",
        Buckle = "buckle",
        Charge = "charge",
        Rattle = "rattle",
        Frag = "frag",
        Alarm = "alarm",
        Fanfare = "fanfare",
    }
}
