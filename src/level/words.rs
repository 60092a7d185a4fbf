//! The words after a keyword: values in order, then options such as `size=60` and `ghost`.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::placement::Placement;
use crate::assets::linear_from_srgb;
use crate::assets::text::{Line, Parsed, nearest_word, parse_number, quoted, range_of};
use crate::geom::Aabb;

pub const MAX_COORDINATE: f32 = 100_000.0;
const QUOTES: [char; 3] = ['"', '\u{201c}', '\u{201d}'];

/// Declares an enum of keywords from rows of `Variant = name, form;`, so that no variant can lack either.
/// The form is both the help for a wrong line and the list of its options: see [`Words::new`].
macro_rules! keywords {
    ($(#[$doc:meta])* enum $keyword:ident { $($variant:ident = $name:literal, $form:literal;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum $keyword {
            $($variant,)*
        }

        impl $keyword {
            pub fn parse(word: &str) -> Option<Self> {
                let mut all = Self::names().zip([$(Self::$variant),*]);
                all.find_map(|(name, keyword)| word.eq_ignore_ascii_case(name).then_some(keyword))
            }

            pub fn names() -> impl Iterator<Item = &'static str> + Clone {
                [$($name),*].into_iter()
            }

            pub fn form(self) -> &'static str {
                match self {
                    $(Self::$variant => $form,)*
                }
            }
        }
    };
}
pub(super) use keywords;

/// The line up to its comment. A `#` within quotes is part of a name.
pub fn strip_comment(line: Line<'_>) -> &str {
    let mut in_quotes = false;
    let mut pieces = line.text.split(|c| {
        in_quotes ^= QUOTES.contains(&c);
        c == '#' && !in_quotes
    });
    pieces.next().unwrap_or_default().trim()
}

pub fn unquoted(word: &str) -> &str {
    let word = word.trim().trim_matches(QUOTES);
    word.strip_prefix('\'').and_then(|word| word.strip_suffix('\'')).unwrap_or(word)
}

/// Splits at spaces that are not within quotes.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut in_quotes = false;
    let words = text.split(move |c: char| {
        in_quotes ^= QUOTES.contains(&c);
        c.is_whitespace() && !in_quotes
    });
    words.filter(|word| !word.is_empty())
}

/// A name, which may have spaces, and the words after it. It ends at `.level`, or else before the first number.
pub fn split_file_name(text: &str) -> (&str, &str) {
    let start_of = |word| range_of(word, text).start;
    let last =
        split(text).find(|word| unquoted(word).to_lowercase().trim_end_matches('\'').ends_with(".level"));
    let number = || split(text).skip(1).find(|word| parse_number::<f32>(word).is_some()).map(start_of);
    let (name, rest) =
        text.split_at(last.map(|word| start_of(word) + word.len()).or_else(number).unwrap_or(text.len()));
    (name.trim_end(), rest)
}

pub struct Words<'a> {
    pub line: Line<'a>,
    pub values: Vec<&'a str>,
    options: Vec<(&'a str, &'a str)>,
    /// The line's syntax, shown as help for an error.
    form: &'static str,
    /// In an included file, it applies to every point.
    pub placement: Option<Placement>,
}

impl<'a> Words<'a> {
    /// The options that a line takes are those in brackets in its `form`, as `[size=N]` or `[ghost]`.
    pub fn new(line: Line<'a>, text: &'a str, form: &'static str) -> Parsed<Self> {
        let is_option = |word: &&str| word.starts_with('[') && word.ends_with(']');
        let known =
            || form.split(' ').filter(is_option).filter_map(|word| word[1..].split(['=', ']']).next());
        let mut words = Self { line, values: Vec::new(), options: Vec::new(), form, placement: None };
        for word in split(text) {
            let (name, value) = word.split_once('=').unwrap_or((word, &word[word.len()..]));
            let is_word = word.starts_with(char::is_alphabetic) && parse_number::<f32>(word).is_none();
            if is_word && known().any(|known| name.eq_ignore_ascii_case(known)) {
                words.options.push((name, unquoted(value)));
            } else if is_word && (word.contains('=') || nearest_word(name, known()).is_some()) {
                let help = nearest_word(name, known()).map(|near| format!("did you mean `{near}`?"));
                let message = format!("{} is not an option here", quoted(name));
                return line.fail(word, message, help.unwrap_or(format!("write `{form}`")));
            } else {
                words.values.push(word);
            }
        }
        Ok(words)
    }

    pub fn with(self, placement: Option<Placement>) -> Self {
        Self { placement, ..self }
    }

    pub fn fail<T>(&self, word: &str, message: impl Into<String>) -> Parsed<T> {
        self.line.fail(word, message, format!("write `{}`", self.form))
    }

    /// Checks the number of values. A malformed value is reported first, as the likelier cause.
    pub fn expect(&self, counts: &[usize]) -> Parsed<usize> {
        let count = self.values.len();
        if counts.contains(&count) {
            return Ok(count);
        }
        if counts != [0] {
            (0..count).try_for_each(|index| self.angle(index).map(drop))?;
        }
        let wanted = counts.iter().map(usize::to_string).collect::<Vec<_>>().join(" or ");
        self.fail("", format!("this line has {count} values and takes {wanted}"))
    }

    pub fn number_in(&self, word: &str, range: RangeInclusive<f32>, what: &str) -> Parsed<f32> {
        let value = self.line.number(word)?;
        if range.contains(&value) {
            return Ok(value);
        }
        let help = format!("write a number from {} to {}", range.start(), range.end());
        self.line.fail(word, format!("{what} cannot be {}", quoted(word)), help)
    }

    fn vector(from: usize, read: impl Fn(usize) -> Parsed<f32>) -> Parsed<Vec3> {
        Ok(Vec3::new(read(from)?, read(from + 1)?, read(from + 2)?))
    }

    pub fn point(&self, from: usize) -> Parsed<Vec3> {
        self.placed(self.written_point(from)?)
    }

    pub fn placed(&self, point: Vec3) -> Parsed<Vec3> {
        let point = self.placement.map_or(point, |placement| placement.apply(point));
        if point.abs().max_element() > MAX_COORDINATE {
            return self.line.fail(
                "",
                "its `include` puts this beyond the limit of 100 km",
                "lengths are in metres",
            );
        }
        Ok(point)
    }

    /// What an included file's angles are turned by.
    pub fn yaw(&self) -> f32 {
        self.placement.map_or(0.0, |placement| placement.yaw)
    }

    fn written_point(&self, from: usize) -> Parsed<Vec3> {
        Self::vector(from, |index| match (self.values[index], self.line.number(self.values[index])?) {
            (_, value) if value.abs() <= MAX_COORDINATE => Ok(value),
            (word, _) => {
                let message = format!("{} is beyond the limit of 100 km for coordinates", quoted(word));
                self.line.fail(word, message, "lengths are in metres")
            }
        })
    }

    /// The box between two opposite corners. If an `include` turns it, this is the box around that.
    pub fn volume(&self, from: usize) -> Parsed<Aabb> {
        let corners = self.written_volume(from)?.corners().map(|corner| self.placed(corner));
        Ok(Aabb::around(corners.into_iter().collect::<Parsed<Vec<_>>>()?))
    }

    pub fn written_volume(&self, from: usize) -> Parsed<Aabb> {
        let bounds = Aabb::around([self.written_point(from)?, self.written_point(from + 3)?]);
        if bounds.size().min_element() == 0.0 {
            let axis = bounds.size().min_position();
            let help = format!("give its corners different values of {}", ["X", "Y", "Z"][axis]);
            return self.line.fail(self.values[from + 3 + axis], "this box has no volume", help);
        }
        Ok(bounds)
    }

    fn angle(&self, index: usize) -> Parsed<f32> {
        self.angle_in(self.values[index])
    }

    /// In radians, unless the word ends in `deg`.
    pub fn angle_in(&self, word: &str) -> Parsed<f32> {
        let in_degrees = |unit: &&str| {
            let (number, end) = word.split_at_checked(word.len().checked_sub(unit.len())?)?;
            end.eq_ignore_ascii_case(unit).then_some(number)
        };
        match ["deg", "°"].iter().find_map(in_degrees) {
            Some("") => {
                self.line.fail(word, "the unit is apart from its number", "write `90deg`, with no space")
            }
            Some(number) => Ok(self.line.number(number)?.to_radians()),
            None => self.line.number(word),
        }
    }

    /// Pitch, yaw and roll, or zero if the line ends before them.
    pub fn angles(&self, from: usize) -> Parsed<Vec3> {
        if self.values.len() < from + 3 {
            Ok(Vec3::ZERO)
        } else {
            Self::vector(from, |index| self.angle(index))
        }
    }

    /// Reads sRGB, and returns linear RGB.
    pub fn colour(&self, from: usize) -> Parsed<Option<Vec3>> {
        let channel = |index: usize| self.number_in(self.values[index], 0.0..=1.0, "a part of a colour");
        (self.values.len() >= from + 3).then(|| Self::vector(from, channel).map(linear_from_srgb)).transpose()
    }

    pub fn option(&self, name: &str) -> Option<&'a str> {
        self.options.iter().rfind(|(written, _)| written.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
    }

    /// An option that needs a value.
    pub fn value_of(&self, name: &str) -> Parsed<Option<&'a str>> {
        match self.option(name) {
            Some("") => self.line.fail(
                "",
                format!("`{name}` has no value"),
                format!("write `{name}=…`, with no spaces"),
            ),
            value => Ok(value),
        }
    }

    pub fn option_in(&self, name: &str, range: RangeInclusive<f32>) -> Parsed<Option<f32>> {
        self.value_of(name)?.map(|word| self.number_in(word, range, &format!("`{name}`"))).transpose()
    }
}
