//! One line of a level, changed a word at a time, so that its spacing, letter case and comment stay.

use std::ops::Range;

use glam::Vec3;

use crate::assets::text::{Line, parse_number, range_of};
use crate::geom::{Aabb, wrap_angle};
use crate::level::words::{Words, split, split_file_name, strip_comment};
use crate::level::{Form, Keyword, Platform, Rise};

/// To the millimetre, with no trailing zeros.
pub fn short(value: f32) -> String {
    ((f64::from(value) * 1e3).round() / 1e3 + 0.0).to_string()
}

pub fn short_point(point: Vec3) -> String {
    point.to_array().map(short).join(" ")
}

pub fn degrees(angle: f32) -> String {
    let degrees = (wrap_angle(angle).to_degrees() * 100.0).round() / 100.0;
    if degrees == 0.0 { "0".to_owned() } else { format!("{}deg", short(degrees)) }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub keyword: Keyword,
    pub text: String,
}

fn line(text: &str) -> Line<'_> {
    Line { file: "", number: 0, text }
}

/// `None` for a blank line, a comment or a folder. The player's start has no keyword, and counts as an `f`.
pub fn keyword_of(text: &str) -> Option<Keyword> {
    let first = split(strip_comment(line(text))).next()?;
    Keyword::parse(first).or(parse_number::<f32>(first).map(|_| Keyword::Start))
}

impl Statement {
    pub fn parse(text: &str) -> Option<Self> {
        Some(Self { keyword: keyword_of(text)?, text: text.to_owned() })
    }

    /// Without its comment.
    pub fn code(&self) -> &str {
        strip_comment(line(&self.text))
    }

    /// All after the keyword.
    pub fn rest(&self) -> &str {
        let keyword = split(self.code()).next().filter(|first| Keyword::parse(first).is_some());
        self.code()[keyword.map_or(0, str::len)..].trim_start()
    }

    pub fn has_keyword(&self) -> bool {
        self.rest().len() < self.code().len()
    }

    /// The name or the kind that comes before the numbers, and then the rest.
    fn head(&self) -> (&str, &str) {
        match self.keyword {
            Keyword::Include => split_file_name(self.rest()),
            Keyword::Item | Keyword::Flag | Keyword::World => {
                self.rest().split_at(split(self.rest()).next().map_or(0, str::len))
            }
            _ => self.rest().split_at(0),
        }
    }

    pub fn kind(&self) -> &str {
        self.head().0
    }

    fn values(&self) -> Vec<&str> {
        split(self.head().1).filter(|word| !word.starts_with(char::is_alphabetic)).collect()
    }

    fn option_word(&self, name: &str) -> Option<&str> {
        split(self.head().1)
            .filter(|word| word.split('=').next().is_some_and(|it| it.eq_ignore_ascii_case(name)))
            .last()
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        self.option_word(name).map(|word| word.split_once('=').map_or("", |(_, value)| value))
    }

    pub fn takes(&self, option: &str) -> bool {
        self.keyword.form().split(['[', '=', ']']).any(|word| word == option)
    }

    fn end_of(&self, part: &str) -> Range<usize> {
        let end = range_of(part, &self.text).end;
        end..end
    }

    /// `Some("")` is an option with no value, and `None` removes it.
    pub fn set_option(&mut self, name: &str, value: Option<&str>) {
        let written = |value: &str| if value.is_empty() { String::new() } else { format!("={value}") };
        let (range, new) = match (self.option_word(name).map(|word| range_of(word, &self.text)), value) {
            (Some(word), Some(value)) => (word.start + name.len()..word.end, written(value)),
            (Some(word), None) => (self.text[..word.start].trim_end().len()..word.end, String::new()),
            (None, Some(value)) => (self.end_of(self.code()), format!("  {name}{}", written(value))),
            (None, None) => return,
        };
        self.text.replace_range(range, &new);
    }

    pub fn set_rest(&mut self, rest: &str) {
        let gap = if self.rest().is_empty() { " " } else { "" };
        self.text.replace_range(range_of(self.rest(), &self.text), &format!("{gap}{rest}"));
    }

    /// Writes out a group of values that was left off.
    fn fill(&mut self, count: usize, group: &str) {
        let values = self.values();
        if values.len() < count {
            let end = self.end_of(values.last().copied().unwrap_or(self.kind()));
            self.text.replace_range(end, &format!("  {group}"));
        }
    }

    fn number(&self, index: usize) -> Option<f32> {
        parse_number::<f32>(self.values().get(index)?).filter(|number| number.is_finite())
    }

    /// A value that has not changed stays as it was typed.
    fn set_number(&mut self, index: usize, value: f32) {
        if let Some(word) =
            self.values().get(index).filter(|_| self.number(index).map(short) != Some(short(value)))
        {
            self.text.replace_range(range_of(word, &self.text), &short(value));
        }
    }

    fn vector(&self, from: usize) -> Option<Vec3> {
        Some(Vec3::new(self.number(from)?, self.number(from + 1)?, self.number(from + 2)?))
    }

    fn set_vector(&mut self, from: usize, vector: Vec3) {
        self.fill(from + 3, &short_point(vector));
        (0..3).for_each(|axis| self.set_number(from + axis, vector[axis]));
    }

    /// Its position, and its target or its opposite corner. There are none if it is not a thing in the level.
    pub fn points(&self) -> Vec<Vec3> {
        use Keyword::*;
        let count = match self.keyword {
            Include if self.values().is_empty() => return vec![Vec3::ZERO],
            Entity | Start | Bunny | Item | Flag | Light | Include => 1,
            Platform | PlatformAlias | Ramp | Stairs | Hurt | Pad | Teleport | Spot => 2,
            Model | Body | World | Texture | Sun | Ambient | Sky | Fog | Title | Author | Mod => 0,
        };
        (0..count).map(|index| self.vector(3 * index)).collect::<Option<_>>().unwrap_or_default()
    }

    pub fn set_point(&mut self, index: usize, point: Vec3) {
        self.set_vector(3 * index, point);
    }

    fn angle(&self, word: &str) -> Option<f32> {
        Words::new(line(&self.text), "", "").ok()?.angle_in(word).ok()
    }

    /// Where the yaw is among its values, and the group that it is part of.
    fn yaw_place(&self) -> Option<(usize, &'static str)> {
        match self.keyword {
            Keyword::Entity | Keyword::Start => Some((4, "0 0 0")),
            Keyword::Include => Some((3, "0")),
            // Without one, a traveller keeps their own.
            Keyword::Teleport if self.values().len() > 6 => Some((6, "")),
            _ => None,
        }
    }

    /// The way that it faces, if it has a front.
    pub fn yaw(&self) -> Option<f32> {
        self.values().get(self.yaw_place()?.0).map_or(Some(0.0), |word| self.angle(word))
    }

    pub fn set_yaw(&mut self, yaw: f32) {
        let Some((index, group)) = self.yaw_place().filter(|_| self.yaw().map(degrees) != Some(degrees(yaw)))
        else {
            return;
        };
        self.fill(3, "0 0 0");
        self.fill(index + 1, group);
        if let Some(word) = self.values().get(index) {
            self.text.replace_range(range_of(word, &self.text), &degrees(yaw));
        }
    }

    /// Only an entity has a scale of its own.
    pub fn scale_by(&mut self, factor: f32) {
        if self.keyword == Keyword::Entity && factor != 1.0 {
            self.fill(6, "0 0 0");
            self.fill(7, "1");
            self.set_number(6, (self.number(6).unwrap_or(1.0) * factor).max(0.001));
        }
    }

    fn colour_place(&self) -> Option<usize> {
        self.keyword.form().contains("R G B").then(|| 3 * self.points().len()).filter(|&index| index > 0)
    }

    /// In sRGB, if it can have one.
    pub fn colour(&self) -> Option<Vec3> {
        Some(self.vector(self.colour_place()?).unwrap_or(Vec3::ONE))
    }

    pub fn set_colour(&mut self, colour: Vec3) {
        if let Some(index) = self.colour_place() {
            self.set_vector(index, (colour * 100.0).round() / 100.0);
        }
    }

    /// The shape of a platform or a hurt zone.
    pub fn shape(&self) -> Option<Platform> {
        let rise = || Rise::named(self.option("rise")?);
        let form = match self.keyword {
            Keyword::Platform | Keyword::PlatformAlias | Keyword::Hurt => Form::Block,
            Keyword::Ramp => Form::Ramp(rise()?),
            Keyword::Stairs => Form::Stairs(rise()?),
            _ => return None,
        };
        let yaw = self.option("yaw").map_or(Some(0.0), |word| self.angle(word))?;
        Some(Platform::new(Aabb::around([self.vector(0)?, self.vector(3)?]), form, yaw))
    }

    /// The corners keep their order, and the box keeps some thickness.
    pub fn set_shape(&mut self, shape: Platform) {
        let (Some(old), [first, second]) = (self.shape(), &self.points()[..]) else { return };
        let (min, is_ascending) = (shape.bounds.min, first.cmple(*second));
        let max = shape.bounds.max.max(min + old.bounds.size().clamp(Vec3::splat(0.002), Vec3::splat(0.01)));
        self.set_point(0, Vec3::select(is_ascending, min, max));
        self.set_point(1, Vec3::select(is_ascending, max, min));
        if let Some(rise) = shape.form.rise().filter(|_| shape.form != old.form) {
            self.set_option("rise", Some(rise.name()));
        }
        if self.takes("yaw") && degrees(shape.yaw) != degrees(old.yaw) {
            self.set_option("yaw", Some(degrees(shape.yaw)).filter(|yaw| yaw != "0").as_deref());
        }
    }
}
