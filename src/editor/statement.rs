//! One line of a level, changed a word at a time, so that its spacing, letter case and comment stay.
//!
//! It is read by the parser's own [`Words`], and its [`Schema`] says which words are points, colours and options.

use std::ops::Range;

use glam::Vec3;

use crate::assets::text::{Line, range_of};
use crate::geom::{Aabb, wrap_angle};
use crate::level::schema::{Field, Kind, Schema};
use crate::level::tokens::{split_keyword, strip_comment, unquoted};
use crate::level::words::Words;
use crate::level::{Form, Keyword, Platform};

/// The least positive number that [`short`] can write.
const SMALLEST: f32 = 0.001;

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
    let code = strip_comment(line(text));
    let is_folder =
        |keyword: &Keyword| unquoted(code).ends_with(['/', '\\']) && keyword.schema().field("text").is_none();
    split_keyword(code).map(|(keyword, _)| keyword).filter(|keyword| !is_folder(keyword))
}

impl Statement {
    pub fn parse(text: &str) -> Option<Self> {
        Some(Self { keyword: keyword_of(text)?, text: text.to_owned() })
    }

    /// A copy of it, with no comment. That of the player's start is another start.
    pub fn copy(&self) -> Self {
        let keyword = if self.has_keyword() { "" } else { "f " };
        Self { text: format!("{keyword}{}", self.code()), keyword: self.keyword }
    }

    /// Whether it is a thing that can be selected. A dab of the brush has a place, but is part of the ground.
    pub fn is_thing(&self) -> bool {
        self.keyword != Keyword::Sculpt && !self.points().is_empty()
    }

    /// The line without its comment.
    pub fn code(&self) -> &str {
        strip_comment(line(&self.text))
    }

    /// All the code after the keyword.
    pub fn rest(&self) -> &str {
        split_keyword(self.code()).map_or(self.code(), |(_, rest)| rest)
    }

    pub fn has_keyword(&self) -> bool {
        self.rest().len() < self.code().len()
    }

    pub fn words(&self) -> Words<'_> {
        Words::new(line(&self.text), self.keyword, self.rest())
    }

    /// The schema of its keyword, or of the variant that it names.
    pub fn schema(&self) -> &'static Schema {
        if self.keyword.schema().variants.is_empty() { self.keyword.schema() } else { self.words().schema }
    }

    fn range_of(&self, part: &str) -> Range<usize> {
        range_of(part, &self.text)
    }

    pub fn set_rest(&mut self, rest: &str) {
        let gap = if self.rest().is_empty() { " " } else { "" };
        self.text.replace_range(self.range_of(self.rest()), &format!("{gap}{rest}"));
    }

    /// `Some("")` is a switch, and `None` removes the option. One that the line does not take is ignored.
    pub fn set_option(&mut self, name: &str, value: Option<&str>) {
        if self.schema().option(name).is_none() {
            return;
        }
        let Some(value) = value else {
            // An option may be written more than once.
            while let Some(word) = self.words().option_word(name).map(|word| self.range_of(word)) {
                self.text.replace_range(self.text[..word.start].trim_end().len()..word.end, "");
            }
            return;
        };
        let assignment = if value.is_empty() { String::new() } else { format!("={value}") };
        match self.words().option_word(name).map(|word| self.range_of(word)) {
            Some(word) => self.text.replace_range(word.start + name.len()..word.end, &assignment),
            None => self.text.insert_str(self.range_of(self.code()).end, &format!("  {name}{assignment}")),
        }
    }

    /// Writes out a value that was left off, after the defaults of any others that come before it.
    fn write_out(&mut self, name: &str, text: &str) {
        for (field, indices) in self.schema().layout() {
            let values = self.words().values;
            let filler = if field.name == name { Some(text) } else { field.default };
            if let Some(filler) = filler
                && let Some(last) = values.last()
                && values.len() == indices.start
            {
                let end = self.range_of(last).end;
                self.text.insert_str(end, &format!("  {filler}"));
            }
            if field.name == name {
                return;
            }
        }
    }

    /// Replaces one word of a value, if the line has that value.
    pub(super) fn set_word(&mut self, name: &str, index: usize, text: &str) {
        if let Some(word) = self.words().written(name).get(index).map(|word| self.range_of(word)) {
            self.text.replace_range(word, text);
        }
    }

    /// Sets some of a value's numbers. One that has not changed stays as it was typed.
    fn set_numbers(&mut self, name: &str, first: usize, numbers: &[f32]) {
        for (index, &number) in (first..).zip(numbers) {
            let words = self.words();
            let old = words.written(name).get(index).and_then(|word| words.line.number(word).ok());
            if old.map(short) != Some(short(number)) {
                self.set_word(name, index, &short(number));
            }
        }
    }

    fn set_vector(&mut self, name: &str, vector: Vec3) {
        self.write_out(name, &short_point(vector));
        self.set_numbers(name, 0, &vector.to_array());
    }

    /// The value of a field that has a range, or its default. An angle is in degrees.
    pub fn number(&self, name: &str) -> Option<f32> {
        match self.schema().field(name)?.kind {
            Kind::Angle(_) => self.words().angle(name).ok().map(f32::to_degrees),
            _ => self.words().number(name).ok(),
        }
    }

    /// Sets a field that has a range to the nearest value that the parser takes. An angle is in degrees.
    pub fn set_number(&mut self, name: &str, value: f32) {
        let Some(field) = self.schema().field(name) else { return };
        let Some(range) = field.kind.range() else { return };
        let min = if range.min > 0.0 { range.min.max(SMALLEST) } else { range.min };
        let value = value.clamp(min, range.max);
        let text = match field.kind {
            Kind::Angle(_) => format!("{}deg", short(value)),
            Kind::Integer(_) => short(value.round()),
            _ => short(value),
        };
        if self.schema().option(name).is_some() {
            self.set_option(name, Some(&text));
        } else {
            self.write_out(name, &text);
            self.set_word(name, 0, &text);
        }
    }

    fn point_fields(&self) -> impl Iterator<Item = &'static Field> + use<> {
        self.schema().values().filter(|field| field.kind == Kind::Point)
    }

    /// Its position and its target, or the corners of its box. There are none if it has no place in the level.
    pub fn points(&self) -> Vec<Vec3> {
        let words = self.words();
        let points = match words.schema.field_of(Kind::Corners) {
            Some(field) => words.corners(field.name).map(Vec::from),
            None => self.point_fields().map(|field| words.vector(field.name)).collect(),
        };
        points.unwrap_or_default()
    }

    /// `index` is that of one of its [`points`](Self::points).
    pub fn set_point(&mut self, index: usize, point: Vec3) {
        if let Some(field) = self.schema().field_of(Kind::Corners) {
            self.set_numbers(field.name, 3 * index, &point.to_array());
        } else if let Some(field) = self.point_fields().nth(index) {
            self.set_vector(field.name, point);
        }
    }

    /// How far it slides, if it does.
    pub fn offset(&self) -> Option<Vec3> {
        self.words().vector(self.schema().field_of(Kind::Offset)?.name).ok()
    }

    /// An offset that would not move it is ignored.
    pub fn set_offset(&mut self, offset: Vec3) {
        if let Some(field) = self.schema().field_of(Kind::Offset)
            && offset.length() > 0.02
        {
            self.set_vector(field.name, offset);
        }
    }

    /// What a field of one word holds, such as a button's name.
    pub fn word(&self, name: &str) -> Option<&str> {
        self.words().optional_name(name).ok().flatten().map(unquoted)
    }

    /// Spaces become underscores, and what would end the word is left out. With no text an option is removed.
    pub fn set_name(&mut self, name: &str, text: &str) {
        let text = text.trim().replace(char::is_whitespace, "_");
        let text = text.replace(|c: char| !c.is_alphanumeric() && !"_-.".contains(c), "");
        if self.schema().option(name).is_some() {
            self.set_option(name, (!text.is_empty()).then_some(&text));
        } else if !text.is_empty() {
            self.set_word(name, 0, &text);
        }
    }

    /// The value that says which way it faces.
    fn facing_field(&self) -> Option<&'static Field> {
        self.schema().values().find(|field| matches!(field.kind, Kind::Angles | Kind::Yaw))
    }

    /// The way that it faces, if it has a front.
    pub fn yaw(&self) -> Option<f32> {
        let field = self.facing_field()?;
        match field.kind {
            Kind::Angles => self.words().angles(field.name).ok().map(|angles| angles.y),
            _ => self.words().angle(field.name).ok(),
        }
    }

    pub fn set_yaw(&mut self, yaw: f32) {
        let (Some(field), Some(old)) = (self.facing_field(), self.yaw()) else { return };
        if degrees(old) != degrees(yaw) {
            if let Some(default) = field.default {
                self.write_out(field.name, default);
            }
            self.set_word(field.name, if field.kind == Kind::Angles { 1 } else { 0 }, &degrees(yaw));
        }
    }

    /// This changes only a line that has a scale of its own.
    pub fn scale_by(&mut self, factor: f32) {
        if let Some(scale) = self.number("scale")
            && factor != 1.0
        {
            self.set_number("scale", scale * factor);
        }
    }

    /// Its first colour in sRGB, if it can have one. That is its default or white until it is written.
    pub fn colour(&self) -> Option<Vec3> {
        let field = self.schema().field_of(Kind::Colour)?;
        Some(self.words().srgb(field.name).ok().flatten().unwrap_or(Vec3::ONE))
    }

    pub fn set_colour(&mut self, colour: Vec3) {
        if let Some(field) = self.schema().field_of(Kind::Colour) {
            self.set_vector(field.name, (colour * 100.0).round() / 100.0);
        }
    }

    /// The shape of a line that has a box.
    pub fn shape(&self) -> Option<Platform> {
        let field = self.schema().field_of(Kind::Corners)?;
        let words = self.words();
        let bounds = Aabb::around(words.corners(field.name).ok()?);
        let yaw = words.optional_angle("yaw").ok()?.unwrap_or(0.0);
        Some(Platform::new(bounds, Form::read(&words).ok()?, yaw))
    }

    /// The corners keep their order, and the box keeps some thickness.
    pub fn set_shape(&mut self, shape: Platform) {
        let (Some(old), [first, second]) = (self.shape(), &self.points()[..]) else { return };
        let is_ascending = first.cmple(*second);
        let min = shape.bounds.min;
        let max = shape.bounds.max.max(min + old.bounds.size().clamp(Vec3::splat(0.002), Vec3::splat(0.01)));
        self.set_point(0, Vec3::select(is_ascending, min, max));
        self.set_point(1, Vec3::select(is_ascending, max, min));
        if let Some(rise) = shape.form.rise()
            && shape.form != old.form
        {
            self.set_option("rise", Some(rise.name()));
        }
        let yaw = degrees(shape.yaw);
        if yaw != degrees(old.yaw) {
            self.set_option("yaw", (yaw != "0").then_some(&yaw));
        }
    }
}
