//! Helpers for the tests of the rules: levels from text, and shorthand commands.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3};

use super::combat::{Arsenal, Projectile};
use super::{Buttons, Command, LoadedLevel, PlayerId, Random};
use crate::assets::{Bundle, BunnyModel, Files};
pub use crate::geom::testing::{assert_near, scaled};
use crate::geom::{Aim, Triangle};
use crate::level::{self, Level};
use crate::rules::{Rules, Ruleset, WeaponId, Weapons};

/// A slab 200 m square with its top at 0.
pub const FLOOR: &str = "p -100 -1 -100  100 0 100\n";

/// Its coordinates take the most bytes to store.
pub const FAR_FLOOR: &str = "p 9000 499 9000  9200 500 9200\nf 9100 500 9100\nf 9120 500 9120\n";

fn loaded(files: Files) -> Level {
    level::load(files).without_errors().unwrap_or_else(|problems| panic!("{problems}"))
}

pub fn level(text: &str) -> Level {
    level_with(text, &[])
}

/// The text may place `triangles` as `shape.obj`.
pub fn level_with(text: &str, triangles: &[Triangle]) -> Level {
    let face = |Triangle(corners): &Triangle| {
        corners.map(|at| format!("v {}\n", words(at))).concat() + "f -3 -2 -1\n"
    };
    let obj: String = triangles.iter().map(face).collect();
    let bundle = Bundle::of(&[("test.level", text.as_bytes()), ("shape.obj", obj.as_bytes())]);
    loaded(Files::in_memory(Arc::new(bundle)))
}

pub fn load_level(text: &str) -> Arc<LoadedLevel> {
    Arc::new(LoadedLevel::new(level(text)))
}

/// The level has a `mod` line for these rules.
pub fn load_modded(text: &str, rules: &str) -> Arc<LoadedLevel> {
    load_with_mods(text, &[rules])
}

/// The same, with several in order.
pub fn load_with_mods(text: &str, mods: &[&str]) -> Arc<LoadedLevel> {
    let names: Vec<_> = (0..mods.len()).map(|i| format!("test{}.toml", "s".repeat(i))).collect();
    let text = names.iter().map(|name| format!("mod {name}\n")).collect::<String>() + text;
    let mods = names.iter().zip(mods).map(|(name, rules)| (name.as_str(), rules.as_bytes()));
    let files: Vec<_> = [("test.level", text.as_bytes())].into_iter().chain(mods).collect();
    Arc::new(LoadedLevel::new(loaded(Files::in_memory(Arc::new(Bundle::of(&files))))))
}

/// The built-in rules.
pub fn rules() -> &'static Rules {
    Ruleset::built_in()
}

pub fn weapon_named(weapons: &Weapons, name: &str) -> WeaponId {
    weapons.id_of(name).unwrap_or_else(|| panic!("there is no {name}"))
}

/// A rocket of Rocket Fighters, as it is fired.
pub fn rocket(owner: PlayerId, position: Vec3, direction: Vec3) -> Projectile {
    let weapons = &rules().fighters.weapons;
    Projectile::new(
        weapon_named(weapons, "rocket"),
        owner,
        position,
        direction.normalize(),
        Arsenal::new(weapons),
    )
}

fn built_in_files(name: &str) -> Files {
    Files::built_in(&format!("{name}.level"))
}

pub fn load_built_in(name: &str) -> Arc<LoadedLevel> {
    Arc::new(LoadedLevel::new(loaded(built_in_files(name))))
}

pub fn built_in_text(name: &str) -> String {
    let mut files = built_in_files(name);
    let main = files.main().to_owned();
    String::from_utf8(files.read(&main, 1, "level").unwrap().to_vec()).unwrap()
}

pub fn bunny_model() -> &'static BunnyModel {
    static MODEL: LazyLock<BunnyModel> = LazyLock::new(BunnyModel::built_in);
    &MODEL
}

/// A vector as a level file writes it.
pub fn words(at: Vec3) -> String {
    format!("{} {} {}", at.x, at.y, at.z)
}

pub fn platform(corner: Vec3, opposite: Vec3) -> String {
    format!("p {}  {}\n", words(corner), words(opposite))
}

pub fn quad([a, b, c, d]: [[f32; 3]; 4]) -> [Triangle; 2] {
    [[a, b, c], [a, c, d]].map(|corners| Triangle(corners.map(Vec3::from)))
}

pub fn idle() -> Command {
    Command::default()
}

/// Runs along a direction in the world, facing it.
pub fn running(direction: Vec3) -> Command {
    Command::aiming(Aim::along(direction)).walking(Vec2::Y)
}

pub fn firing(direction: Vec3) -> Command {
    Command::aiming(Aim::along(direction)).pressing(Buttons::FIRE, true)
}

/// Under the mod `BARRAGE`, half of the fighters fire projectiles upward and half fire beams, on both odd and even ticks.
pub fn barrage(id: PlayerId, tick: u32) -> Command {
    let (button, pitch) = if id % 2 == 1 { (Buttons::FIRE, -0.8) } else { (Buttons::RAIL, 0.0) };
    let aim = Aim { yaw: f32::from(id) + tick as f32 / 50.0, pitch };
    Command::aiming(aim).pressing(button, tick % 2 == u32::from(id / 2 % 2))
}

pub fn jumping(command: Command) -> Command {
    command.pressing(Buttons::JUMP, true)
}

/// Platforms over a void, each within a step, a jump or a drop of an earlier one, and some pillars.
pub fn random_platforms(seed: u64) -> String {
    let mut random = Random::new(seed, 99);
    let mut tops = vec![(Vec3::ZERO, Vec3::new(8.0, 0.0, 8.0))];
    for _ in 0..9 {
        let (centre, half) = tops[random.below(tops.len())];
        let size = Vec3::new(random.between(2.5, 7.0), 0.0, random.between(2.5, 7.0));
        let side = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z][random.below(4)];
        let along = side.cross(Vec3::Y) * random.within(2.5) + Vec3::Y * random.within(1.2);
        tops.push((centre + side * (half + size + random.between(-1.0, 3.0)) + along, size));
    }
    let mut text = "f 0 3 0\n".to_owned();
    for (centre, half) in tops {
        text += &platform(centre - half - Vec3::Y, centre + half);
        if random.chance(0.5) {
            let foot = centre + half * random.in_cube(0.6);
            text += &platform(foot, foot + Vec3::new(1.2, random.between(1.0, 4.0), 1.2));
        }
    }
    text
}

/// A yard with three pillars, beside a terrace that is too far down to climb back from.
pub const TERRACE: &str = "i 1.7 0.25 1.5\nf 0 0 0\np -18 -4 -21  18 0 21\np 18 -9 -21  37 -3.2 21
    p 4 0 -12  6 5 -10\np -9 0 3  -7 8 5\np 9 0 6  11 3 8\n";

/// The same, with stairs down to the terrace.
pub fn terrace_with_stairs() -> String {
    let step = |i: u8| Vec3::new(18.0 + 0.75 * f32::from(i), -0.25 * f32::from(i + 1), -8.0);
    (0..9)
        .fold(TERRACE.to_owned(), |text, i| text + &platform(step(i), step(i) + Vec3::new(0.75, -1.0, 16.0)))
}

/// A closed room 36 m wide with its roof at 9 m, and a platform outside its walls.
pub const CLOSED_ROOM: &str = "i 1.7 0.5 0.65\nf 0 2 0  0 0.8 0\np -18 -3 -18  18 0 18\np -18 9 -18  18 10 18
    p 18 0 -18  19 9 18\np -19 0 -18  -18 9 18\np -18 0 18  18 9 19\np -18 0 -19  18 9 -18
    p 4 0 -12  6 3 -10\np 9 0 6  11 8 8\np 18 -6 -18  36 -2 18\n";

/// Three yards in a row behind high walls. A door joins the first two, and a gate with a button on each side the next.
/// The last has a gallery, which only a lift reaches. Each of the four has a start.
pub const WORKS: &str =
    "p -30 -1 -8  30 0 8\np -31 0 -9  31 30 -8\np -31 0 8  31 30 9\np -31 0 -8  -30 30 8\np 30 0 -8  31 30 8
    p -11 0 -8  -10 30 -2\np -11 0 2  -10 30 8\np -11 4 -2  -10 30 2\ndoor -10.8 0 -2  -10.2 4 2  0 4 0
    p 5 0 -8  6 30 -2\np 5 0 2  6 30 8\np 5 4 -2  6 30 2\ndoor 5.2 0 -2  5.8 4 2  0 4 0 name=gate
    button 5 1.2 5 gate\nbutton 6 1.2 -5 gate
    p 22 0 -8  30 9 8\nlift 18.5 0 -2  22 0.25 2  0 8.75 0
    f -22 0 0\nf -3 0 4\nf 11 0 4\nf 26 9 4\n";
