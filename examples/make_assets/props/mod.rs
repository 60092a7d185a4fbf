//! The props of the built-in levels, in metres. Each stands on its origin.

mod desert;
mod furniture;
mod hall;
mod houses;
mod landmarks;
mod nature;
mod siege;
mod toys;
mod works;

use crate::prop_builder::{Colour, PropBuilder};

const WHITE: Colour = [1.0; 3];
const CREAM: Colour = [1.0, 0.95, 0.84];
const TIMBER: Colour = [0.47, 0.32, 0.23];
const IRON: Colour = [0.24, 0.25, 0.3];
const GOLD: Colour = [1.0, 0.78, 0.3];
const RED: Colour = [0.86, 0.26, 0.24];
const BLUE: Colour = [0.25, 0.5, 0.8];
const LEAF: Colour = [0.44, 0.7, 0.28];
const CARROT: Colour = [1.0, 0.55, 0.15];
const FLAME: Colour = [1.0, 0.82, 0.45];
/// Baked ambient occlusion: the colour that the foot of a wall is multiplied by.
const SHADE: Colour = [0.76, 0.75, 0.8];

type Build = fn(&mut PropBuilder);

pub const ALL: &[(&str, Build)] = &[
    ("arcade", hall::arcade),
    ("arch", landmarks::arch),
    ("balustrade", hall::balustrade),
    ("banner", hall::banner),
    ("barrel", furniture::barrel),
    ("battlement", siege::battlement),
    ("bell", siege::bell),
    ("bench", furniture::bench),
    ("birch", |kit| nature::tree(kit, [1.0, 0.76, 0.26], [0.9, 0.88, 0.82], 20)),
    ("blossom", |kit| nature::tree(kit, [1.0, 0.74, 0.82], TIMBER, 10)),
    ("brazier", hall::brazier),
    ("bunting", furniture::bunting),
    ("bush", nature::bush),
    ("buttercups", |kit| nature::flowers(kit, [1.0, 0.86, 0.2], 1)),
    ("cactus", desert::cactus),
    ("carrots", nature::carrots),
    ("chandelier", hall::chandelier),
    ("chick", toys::chick),
    ("column", hall::column),
    ("cottage", |kit| houses::COTTAGE.build(kit)),
    ("crag", nature::crag),
    ("crate", furniture::crate_),
    ("crucible", works::crucible),
    ("crystal", works::crystal),
    ("crystals", desert::crystals),
    ("daisies", |kit| nature::flowers(kit, WHITE, 2)),
    ("door", hall::door),
    ("fence", furniture::fence),
    ("fountain", landmarks::fountain),
    ("gate", siege::gate),
    ("gear", works::gear),
    ("glowcaps", desert::glowcaps),
    ("haystack", siege::haystack),
    ("hoodoo", desert::hoodoo),
    ("house", |kit| houses::TIMBERED.build(kit)),
    ("house_blue", |kit| houses::TALL_BLUE.build(kit)),
    ("house_brick", |kit| houses::BRICK.build(kit)),
    ("house_rose", |kit| houses::ROSE.build(kit)),
    ("inn", |kit| houses::INN.build(kit)),
    ("lamp", furniture::lamp),
    ("lupins", nature::lupins),
    ("maple", |kit| nature::tree(kit, [0.92, 0.36, 0.2], TIMBER, 50)),
    ("menhir", nature::menhir),
    ("pine", nature::pine),
    ("pipe", works::pipe),
    ("pond", nature::pond),
    ("poppies", |kit| nature::flowers(kit, [1.0, 0.25, 0.2], 3)),
    ("pumpkins", siege::pumpkins),
    ("robot", toys::robot),
    ("rock", nature::rock),
    ("shop", |kit| houses::SHOP.build(kit)),
    ("skylight", works::skylight),
    ("stall", |kit| furniture::stall(kit, RED)),
    ("stall_blue", |kit| furniture::stall(kit, BLUE)),
    ("statue", hall::statue),
    ("table", furniture::table),
    ("toadstool", nature::toadstool),
    ("tower", landmarks::tower),
    ("tree", |kit| nature::tree(kit, LEAF, TIMBER, 0)),
    ("trilithon", nature::trilithon),
    ("tuft", nature::tuft),
    ("turret", landmarks::turret),
    ("well", landmarks::well),
    ("windmill", landmarks::windmill),
    ("window", hall::window),
];
