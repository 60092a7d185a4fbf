//! The built-in models that are made in code, apart from the soldier and the bunny's breeds.

mod bosses;
mod figure;
pub mod fittings;
mod items;
mod markers;
mod minibosses;
mod modeller;
mod motifs;
mod palette;
mod shots;
mod warrens;
mod weapons;

use std::sync::{Arc, OnceLock};

pub use figure::{Figure, Motion};
pub use markers::Marker;
use modeller::Modeller;

use crate::assets::{MeshBuilder, Prop, Texture};
use crate::rules::{EnemyModel, PropModel};

pub fn built_in(model: PropModel) -> Prop {
    let name = PropModel::WORDS[model as usize];
    let shapes: fn(&mut Modeller) = match model {
        PropModel::Ball => {
            let texture = Texture::built_in("ball.png");
            return Prop::plain(MeshBuilder::default().sphere(14).model(name, Some(texture)));
        }
        PropModel::Shield => return Prop::plain(items::shield()),
        PropModel::Cross => items::cross,
        PropModel::Carrot => items::carrot,
        PropModel::Carrots => items::carrots,
        PropModel::Blaster => weapons::blaster,
        PropModel::Launcher => weapons::launcher,
        PropModel::Bazooka => weapons::bazooka,
        PropModel::Railgun => weapons::railgun,
        PropModel::Lobber => weapons::lobber,
        PropModel::Blower => weapons::blower,
        PropModel::Slinger => weapons::slinger,
        PropModel::Zapper => weapons::zapper,
        PropModel::Bowler => weapons::bowler,
        PropModel::Hailstorm => weapons::hailstorm,
        PropModel::Fireworks => weapons::fireworks,
        PropModel::Sunbeam => weapons::sunbeam,
        PropModel::Vortex => weapons::vortex,
        PropModel::Dragon => weapons::dragon,
        PropModel::Cyclone => weapons::cyclone,
        PropModel::Thunder => weapons::thunder,
        PropModel::Avalanche => weapons::avalanche,
        PropModel::Blunderbuss => weapons::blunderbuss,
        PropModel::Coil => weapons::coil,
        PropModel::Bubbler => weapons::bubbler,
        PropModel::Clover => items::clover,
        PropModel::Rocket => shots::rocket,
        PropModel::Missile => shots::missile,
        PropModel::Radish => shots::radish,
        PropModel::Gust => shots::gust,
        PropModel::Boomerang => shots::boomerang,
        PropModel::BowlingBall => shots::bowling_ball,
        PropModel::Hailstone => shots::hailstone,
        PropModel::Star => shots::star,
        PropModel::Seed => shots::seed,
        PropModel::Flame => shots::flame,
        PropModel::Tornado => shots::tornado,
        PropModel::Snowball => shots::snowball,
        PropModel::Turnip => shots::turnip,
        PropModel::Egg => shots::egg,
        PropModel::Clod => shots::clod,
        PropModel::Jewel => shots::jewel,
        PropModel::Meteor => shots::meteor,
        PropModel::Mole => shots::mole,
        PropModel::Hawk => shots::hawk,
    };
    Modeller::prop(name, shapes)
}

/// Whether it was made to be held, at its true size and by a grip.
pub fn is_weapon(model: PropModel) -> bool {
    use PropModel::*;
    let first =
        matches!(model, Blaster | Launcher | Bazooka | Railgun | Lobber | Blower | Slinger | Zapper | Bowler);
    first
        || matches!(model, Hailstorm | Fireworks | Sunbeam | Vortex | Dragon | Cyclone | Thunder | Avalanche)
        || matches!(model, Blunderbuss | Coil | Bubbler)
}

pub fn paw() -> Prop {
    Prop { casts_shadow: false, ..Prop::plain(Modeller::build("paw", weapons::paw)) }
}

/// `None` for a breed of bunny.
pub fn figure(model: EnemyModel) -> Option<&'static Figure> {
    use EnemyModel::*;
    Some(match model {
        Burrow => &warrens::BURROW,
        Warren => &warrens::WARREN,
        Citadel => &warrens::CITADEL,
        Ram => &minibosses::RAM,
        Bombardier => &minibosses::BOMBARDIER,
        Thumper => &minibosses::THUMPER,
        Throne => &bosses::THRONE,
        Digger => &bosses::DIGGER,
        Moon => &bosses::MOON,
        Bunny | Sprinter | Armoured | Burrower | Burster | Breeder | King | Golden | Slinger => return None,
    })
}

/// Each model's props are made when a scene first needs them.
type PropCache = [OnceLock<Vec<Arc<Prop>>>; EnemyModel::ALL.len()];

/// One for each part of a figure.
pub fn figure_parts(model: EnemyModel) -> &'static [Arc<Prop>] {
    static CACHE: PropCache = [const { OnceLock::new() }; _];
    CACHE[model as usize]
        .get_or_init(|| figure(model).into_iter().flat_map(Figure::part_props).map(Arc::new).collect())
}

/// A figure in one piece, which can be drawn by the thousand.
pub fn figure_for_crowd(model: EnemyModel) -> &'static [Arc<Prop>] {
    static CACHE: PropCache = [const { OnceLock::new() }; _];
    let whole = |figure: &Figure| Arc::new(Prop::for_crowd(&figure.whole_model()));
    CACHE[model as usize].get_or_init(|| figure(model).map(whole).into_iter().collect())
}

#[cfg(test)]
mod tests;
