//! The entities of a map: blocks of quoted keys and values.

use glam::Vec3;
use indexmap::IndexMap;

use super::bsp::{Fault, MAX_COORDINATE, in_metres, turned};
use crate::assets::text::printable;

const MAX_ENTITIES: usize = 20_000;
const MAX_TITLE_CHARACTERS: usize = 80;

/// Its keys are in lower case.
#[derive(Debug, Default)]
pub struct Entity<'a>(IndexMap<String, &'a str>);

/// The first is the world.
pub fn parse(text: &str) -> Result<Vec<Entity<'_>>, Fault> {
    let (mut entities, mut key) = (Vec::<Entity>::new(), None);
    // Between quotes there are only braces and spaces.
    for (piece, is_quoted) in text.split('"').zip([false, true].into_iter().cycle()) {
        if !is_quoted {
            for _ in piece.matches('{') {
                entities.push(Entity::default());
                key = None;
                if entities.len() > MAX_ENTITIES {
                    return Err(Fault::past_limit("20,000 entities"));
                }
            }
        } else if let Some((key, entity)) = key.take().zip(entities.last_mut()) {
            entity.0.entry(key).or_insert(piece);
        } else {
            key = Some(piece.to_lowercase());
        }
    }
    if entities.first().is_none_or(|world| world.class() != "worldspawn") {
        return Err(Fault::damaged("its first entity is not the world"));
    }
    Ok(entities)
}

impl<'a> Entity<'a> {
    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.0.get(key).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    /// A value that is compared in any letter case.
    pub fn word(&self, key: &str) -> Option<String> {
        self.text(key).map(str::to_lowercase)
    }

    pub fn class(&self) -> String {
        self.word("classname").unwrap_or_default()
    }

    fn numbers(&self, key: &str) -> impl Iterator<Item = f32> {
        let words = self.text(key).unwrap_or_default().split_whitespace();
        words.map_while(|word| word.parse().ok().filter(|value: &f32| value.abs() <= MAX_COORDINATE))
    }

    /// As in Quake, zero stands for the default.
    pub fn number(&self, key: &str) -> Option<f32> {
        self.numbers(key).next().filter(|&value| value != 0.0)
    }

    /// In Quake's axes and units.
    pub fn vector(&self, key: &str) -> Option<Vec3> {
        let mut numbers = self.numbers(key);
        Some(Vec3::new(numbers.next()?, numbers.next()?, numbers.next()?))
    }

    pub fn has_flag(&self, bit: u32) -> bool {
        self.number("spawnflags").is_some_and(|flags| flags as u32 & bit != 0)
    }

    pub fn origin(&self) -> Vec3 {
        in_metres(self.vector("origin").unwrap_or_default())
    }

    /// An `angle` of -1 is up, and -2 down.
    pub fn direction(&self) -> Vec3 {
        let [pitch, yaw, _] = match self.vector("angles") {
            Some(angles) => angles.to_array(),
            None => [0.0, self.number("angle").unwrap_or(0.0), 0.0],
        };
        let [(drop, level), (sin, cos)] = [pitch, yaw].map(|angle| libm::sincosf(angle.to_radians()));
        let direction = match yaw {
            -1.0 => Vec3::Y,
            -2.0 => Vec3::NEG_Y,
            _ => turned(Vec3::new(cos * level, sin * level, -drop)),
        };
        // A door must slide exactly along its wall.
        direction.map(|part| if part.abs() < 1e-5 { 0.0 } else { part })
    }

    /// The index of its submodel, unless that is the world.
    pub fn submodel(&self) -> Option<usize> {
        self.text("model")?.strip_prefix('*')?.parse().ok().filter(|&index| index > 0)
    }

    /// The world's message, without Quake's colour codes.
    pub fn title(&self) -> Option<String> {
        let mut pieces = self.text("message")?.split('^');
        let first = pieces.next().unwrap_or_default().chars();
        let plain: String =
            first.chain(pieces.flat_map(|it| it.chars().skip(1))).take(MAX_TITLE_CHARACTERS).collect();
        Some(printable(plain.trim())).filter(|title| !title.is_empty())
    }

    /// Its class and where an editor shows it.
    pub fn label(&self) -> String {
        match self.text("model").filter(|_| self.submodel().is_some()).or(self.text("origin")) {
            Some(place) => format!("{} {place}", self.class()),
            None => self.class(),
        }
    }
}
