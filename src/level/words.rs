//! Reads one line by its [`Schema`]. The parser and the editor both use this, so they cannot disagree.

use glam::Vec3;

use super::keyword::Keyword;
use super::placement::Placement;
use super::schema::{Field, Kind, MAX_COORDINATE, Range, Role, Schema};
use super::tokens::{is_alphabetic, split, split_level_name, split_model_name, split_word, unquoted};
use crate::assets::text::{Line, Parsed, nearest_word, parse_number, printable, quoted, range_of};
use crate::assets::{Problem, linear_from_srgb};
use crate::geom::Aabb;

/// In radians. A larger angle with no unit was probably meant as degrees.
const FULL_TURN: f32 = 6.3;

/// The words after a keyword, sorted into values and options. Each is a slice of the line.
///
/// [`Words::check`] checks their number and their names. A field's value is checked when it is read.
pub struct Words<'a> {
    pub line: Line<'a>,
    pub keyword: Keyword,
    /// The keyword's schema, or that of the variant which the line names.
    pub schema: &'static Schema,
    /// The word that names the variant, as in `world hills`. It is empty for a keyword with none.
    pub variant: &'a str,
    pub values: Vec<&'a str>,
    options: Vec<OptionWord<'a>>,
    /// The first word that looks like an option, and is not one of this line's.
    unknown_option: Option<&'a str>,
    /// In an included file, this applies to every point.
    pub placement: Option<Placement>,
}

struct OptionWord<'a> {
    field: &'static Field,
    word: &'a str,
    /// The text after `=`, without quotes. It is empty if there is none.
    value: &'a str,
}

fn name_and_value(option: &str) -> (&str, &str) {
    option.split_once('=').unwrap_or((option, &option[option.len()..]))
}

/// As in "a, b or c".
fn alternatives(choices: impl IntoIterator<Item = String>) -> String {
    let choices: Vec<String> = choices.into_iter().collect();
    match choices.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => choices.concat(),
    }
}

fn noun(field: &Field) -> String {
    field.noun.map_or_else(|| quoted(field.name), str::to_owned)
}

/// Splits off a file's name, which ends before the options at the end of the text.
fn split_file_name<'a>(text: &'a str, schema: &Schema) -> (&'a str, &'a str) {
    let mut end = text.len();
    let words: Vec<&str> = split(text).collect();
    for (from_end, word) in words.into_iter().rev().take(schema.options.len()).enumerate() {
        let has_value = word.contains('=');
        let is_option = match schema.option(name_and_value(word).0) {
            Some(option) => has_value || option.kind == Kind::Switch,
            // A misspelt option is reported as one, and not as a missing file.
            None => from_end == 0 && has_value && is_alphabetic(word),
        };
        if !is_option {
            break;
        }
        end = range_of(word, text).start;
    }
    (text[..end].trim_end(), &text[end..])
}

impl<'a> Words<'a> {
    /// `text` is the part of `line` between its keyword and its comment. Any text can be split, even a wrong one.
    pub fn new(line: Line<'a>, keyword: Keyword, text: &'a str) -> Self {
        let mut schema = keyword.schema();
        let (variant, mut rest) =
            if schema.variants.is_empty() { text.split_at(0) } else { split_word(text) };
        schema = schema.variants.iter().find(|it| variant.eq_ignore_ascii_case(it.name)).unwrap_or(schema);
        let mut words = Self {
            line,
            keyword,
            schema,
            variant,
            values: Vec::new(),
            options: Vec::new(),
            unknown_option: None,
            placement: None,
        };
        while !rest.trim_start().is_empty() {
            rest = words.take_next(rest.trim_start());
        }
        words
    }

    /// Takes one value or option from the start of the text, and returns what is left.
    fn take_next(&mut self, text: &'a str) -> &'a str {
        let (name, rest) = match self.schema.value_at(self.values.len()).map(|field| field.kind) {
            Some(Kind::Choice(_) | Kind::Item | Kind::Word) => split_word(text),
            Some(Kind::File) => split_file_name(text, self.schema),
            Some(Kind::Model) => split_model_name(text),
            Some(Kind::Part) => split_level_name(text),
            Some(Kind::Text(_)) => text.split_at(text.len()),
            _ => text.split_at(0),
        };
        if !name.is_empty() {
            self.values.push(name);
            return rest;
        }
        let (word, rest) = split_word(text);
        let (name, value) = name_and_value(word);
        if !is_alphabetic(word) {
            self.values.push(word);
        } else if let Some(field) = self.schema.option(name) {
            self.options.push(OptionWord { field, word, value: unquoted(value) });
        } else if word.contains('=') || self.nearest_option(name).is_some() {
            self.unknown_option.get_or_insert(word);
        } else {
            self.values.push(word);
        }
        rest
    }

    fn nearest_option(&self, name: &str) -> Option<&'static str> {
        nearest_word(name, self.schema.options.iter().map(|option| option.name))
    }

    /// Fails with the line's syntax as the help.
    pub fn fail<T>(&self, word: &str, message: impl Into<String>) -> Parsed<T> {
        let parent =
            if self.variant.is_empty() { String::new() } else { format!("{} ", self.keyword.name()) };
        let mut help = format!("write `{parent}{}`", self.schema.usage());
        if let Some(option) =
            self.schema.options.iter().find(|it| matches!(it.role, Role::Preset | Role::Exclusive))
        {
            help += &format!(" or `{parent}{} {}`", self.schema.name, option.option_usage());
        }
        self.line.fail(word, message, help)
    }

    /// Checks the variant, the options' names and the number of values.
    pub fn check(&self) -> Parsed<()> {
        if !self.schema.variants.is_empty() {
            return self.unknown_variant();
        }
        if let Some(word) = self.unknown_option {
            let name = name_and_value(word).0;
            let message = format!("{} is not an option here", quoted(name));
            return match self.nearest_option(name) {
                Some(nearest) => self.line.fail(word, message, format!("did you mean `{nearest}`?")),
                None => self.fail(word, message),
            };
        }
        if self.allowed_counts().any(|count| count == self.values.len()) {
            Ok(())
        } else {
            self.wrong_count()
        }
    }

    fn unknown_variant(&self) -> Parsed<()> {
        let keyword = self.schema.name;
        let names = self.schema.variants.iter().map(|variant| variant.name);
        let help = match nearest_word(self.variant, names.clone()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("write {}", alternatives(names.map(|name| format!("{keyword} {name}")))),
        };
        self.line.fail(self.variant, format!("{} is not a kind of {keyword}", quoted(self.variant)), help)
    }

    /// The numbers of values that the line may have, given its options.
    fn allowed_counts(&self) -> impl Iterator<Item = usize> {
        let has = |role| self.options.iter().any(|option| option.field.role == role);
        let is_exclusive = has(Role::Exclusive);
        let may_be_empty = is_exclusive || has(Role::Preset);
        let required = self.schema.required_values.len();
        let ends = [0].into_iter().chain(self.schema.layout().map(|(_, indices)| indices.end));
        ends.enumerate().filter_map(move |(fields, end)| {
            let is_allowed = (fields == 0 && may_be_empty) || (fields >= required && !is_exclusive);
            is_allowed.then_some(end)
        })
    }

    /// A missing name or a malformed value is reported in place of the count, as the likelier cause.
    fn wrong_count(&self) -> Parsed<()> {
        let name_at = |index| self.schema.value_at(index).filter(|field| field.kind.is_name());
        if let Some(field) = name_at(self.values.len()) {
            return self.missing(field.name);
        }
        if self.allowed_counts().any(|count| count > 0) {
            for (index, word) in self.values.iter().enumerate() {
                let is_wrong_name = |field: &Field| match field.kind {
                    Kind::Choice(names) => !names.iter().any(|name| word.eq_ignore_ascii_case(name)),
                    Kind::Item | Kind::Word => parse_number::<f32>(word).is_some(),
                    _ => false,
                };
                match name_at(index) {
                    Some(field) if is_wrong_name(field) => return self.unknown_name(field, word),
                    Some(_) => {}
                    None => _ = self.parse_angle(word)?,
                }
            }
        }
        let numbers = |count| (0..count).filter(|&index| name_at(index).is_none()).count();
        let wanted = alternatives(self.allowed_counts().map(|count| numbers(count).to_string()));
        self.fail("", format!("this line has {} values and takes {wanted}", numbers(self.values.len())))
    }

    fn missing<T>(&self, name: &str) -> Parsed<T> {
        let Some(field) = self.schema.field(name) else {
            return self.fail("", format!("this line takes no `{name}`"));
        };
        let message = match field.kind {
            Kind::Text(_) => {
                return self.line.fail("", "this line has no text", "put text with a `#` in double quotes");
            }
            _ if field.role == Role::Required => format!("this line needs `{name}`"),
            _ => format!("this names no {name}"),
        };
        self.fail_with_names(field, "", message)
    }

    fn unknown_name<T>(&self, field: &Field, word: &str) -> Parsed<T> {
        self.fail_with_names(field, word, format!("{} is not {}", quoted(word), noun(field)))
    }

    /// Fails with the names that the field takes as the help.
    fn fail_with_names<T>(&self, field: &Field, word: &str, message: String) -> Parsed<T> {
        let keyword = self.keyword.name();
        let help = match field.kind {
            Kind::Choice(names) if self.schema.option(field.name).is_some() => {
                format!("write {}", alternatives(names.iter().map(|name| format!("{}={name}", field.name))))
            }
            Kind::Choice(names) => {
                format!("write {} after `{keyword}`", alternatives(names.iter().map(|&name| name.to_owned())))
            }
            Kind::Item => format!("write a name such as megahealth after `{keyword}`"),
            Kind::Model => "give a file that ends in .obj, .gltf or .glb".to_owned(),
            _ => return self.fail(word, message),
        };
        self.line.fail(word, message, help)
    }

    /// A warning for the first angle that has no unit and is over a full turn.
    pub fn radians_warning(&self) -> Option<Problem> {
        let angles = self.schema.fields().filter(|field| matches!(field.kind, Kind::Angles | Kind::Yaw));
        let word = angles
            .flat_map(|field| self.written(field.name))
            .find(|word| parse_number::<f32>(word).is_some_and(|angle| angle.abs() > FULL_TURN))?;
        let problem = self.line.error(word, format!("{} is read as radians", quoted(word)));
        Some(problem.help(format!("write `{word}deg` for degrees")).warning())
    }

    /// The last one counts, if an option is repeated.
    fn option(&self, name: &str) -> Option<&OptionWord<'a>> {
        self.options.iter().rfind(|option| option.field.name == name)
    }

    /// A whole option as it is written, such as `size=60`.
    pub fn option_word(&self, name: &str) -> Option<&'a str> {
        self.option(name).map(|option| option.word)
    }

    /// The words that the line has for a field. There are none if it is left out.
    pub fn written(&self, name: &str) -> &[&'a str] {
        match self.schema.layout().find(|(field, _)| field.name == name) {
            Some((_, indices)) => self.values.get(indices).unwrap_or_default(),
            None => self.option(name).map_or(&[], |option| std::slice::from_ref(&option.value)),
        }
    }

    /// Whether the line has this switch, option or value.
    pub fn has(&self, name: &str) -> bool {
        !self.written(name).is_empty()
    }

    /// Reads a field of one word, or its default. `None` if it has neither.
    fn read<T>(&self, name: &str, parse: impl FnOnce(&Field, &'a str) -> Parsed<T>) -> Parsed<Option<T>> {
        let Some(field) = self.schema.field(name) else { return Ok(None) };
        let word = match (self.written(name).first(), field.kind) {
            (None, Kind::SwitchOrFile) => None,
            (None, _) | (Some(&""), Kind::SwitchOrFile) => field.default,
            (Some(&""), _) => {
                let help = format!("write `{name}=…`, with no spaces");
                return self.line.fail("", format!("`{name}` has no value"), help);
            }
            (Some(&word), _) => Some(word),
        };
        word.map(|word| parse(field, word)).transpose()
    }

    /// Reads a field of three words, or its default. `None` if it has neither.
    fn read_vector(&self, name: &str, parse: impl Fn(&str) -> Parsed<f32>) -> Parsed<Option<Vec3>> {
        let vector =
            |words: &[&str]| Ok(Some(Vec3::new(parse(words[0])?, parse(words[1])?, parse(words[2])?)));
        if let written @ [_, _, _] = self.written(name) {
            return vector(written);
        }
        match self.schema.field(name).and_then(|field| field.default) {
            Some(default) => vector(&default.split(' ').collect::<Vec<_>>()),
            None => Ok(None),
        }
    }

    fn required<T>(&self, name: &str, value: Parsed<Option<T>>) -> Parsed<T> {
        value?.map_or_else(|| self.missing(name), Ok)
    }

    /// A word or a file's name. A value keeps its quotes.
    pub fn optional_name(&self, name: &str) -> Parsed<Option<&'a str>> {
        self.read(name, |_, word| Ok(word))
    }

    pub fn name(&self, name: &str) -> Parsed<&'a str> {
        self.required(name, self.optional_name(name))
    }

    /// Free text, made printable.
    pub fn text(&self, name: &str) -> Parsed<String> {
        let text = self.read(name, |field, written| match (field.kind, unquoted(written)) {
            (_, "") => self.missing(name),
            (Kind::Text(limit), text) if text.chars().count() > limit => {
                self.line.fail(written, format!("this is longer than {limit} characters"), "shorten it")
            }
            (_, text) => Ok(printable(text)),
        });
        self.required(name, text)
    }

    /// `find` gives the value that one of the field's names stands for.
    pub fn choice<T>(&self, name: &str, find: fn(&str) -> Option<T>) -> Parsed<T> {
        let choice =
            self.read(name, |field, word| find(word).map_or_else(|| self.unknown_name(field, word), Ok));
        self.required(name, choice)
    }

    pub fn optional_number(&self, name: &str) -> Parsed<Option<f32>> {
        self.read(name, |field, word| match field.kind.range() {
            Some(range) => self.parse_number_in(word, range, || noun(field)),
            None => self.line.number(word),
        })
    }

    pub fn number(&self, name: &str) -> Parsed<f32> {
        self.required(name, self.optional_number(name))
    }

    /// A number whose upper limit depends on another field.
    pub fn number_up_to(&self, name: &str, max: f32) -> Parsed<f32> {
        let number = self.read(name, |field, word| {
            let min = field.kind.range().map_or(f32::MIN, |range| range.min);
            self.parse_number_in(word, Range { min, max }, || noun(field))
        });
        self.required(name, number)
    }

    fn parse_number_in(&self, word: &str, range: Range, noun: impl FnOnce() -> String) -> Parsed<f32> {
        let value = self.line.number(word)?;
        if (range.min..=range.max).contains(&value) {
            return Ok(value);
        }
        let help = format!("write a number from {} to {}", range.min, range.max);
        self.line.fail(word, format!("{} cannot be {}", noun(), quoted(word)), help)
    }

    /// Two counts, as in `64x8`.
    pub fn grid(&self, name: &str) -> Parsed<Option<[u32; 2]>> {
        self.read(name, |field, word| {
            let limit = if let Kind::Grid(limit) = field.kind { limit } else { u32::MAX };
            let count = |text: &str| text.parse().ok().filter(|count| (1..=limit).contains(count));
            if let Some((across, up)) = word.split_once(['x', 'X', '×'])
                && let (Some(across), Some(up)) = (count(across), count(up))
            {
                return Ok([across, up]);
            }
            let message = format!("{} is not {}", quoted(word), noun(field));
            self.line.fail(word, message, format!("write `64x8`, up to {limit} each"))
        })
    }

    /// In radians, and without the turn of an `include`.
    pub fn optional_angle(&self, name: &str) -> Parsed<Option<f32>> {
        self.read(name, |field, word| {
            let angle = self.parse_angle(word)?;
            match field.kind.range() {
                // The margin admits a limit that is written in radians, and rounded.
                Some(Range { min, max }) if !(min..=max + 0.01).contains(&angle.to_degrees()) => {
                    let help = format!("write an angle from {min}deg to {max}deg, as in `{name}=30deg`");
                    self.line.fail(word, format!("{} cannot be {}", noun(field), quoted(word)), help)
                }
                _ => Ok(angle),
            }
        })
    }

    pub fn angle(&self, name: &str) -> Parsed<f32> {
        self.required(name, self.optional_angle(name))
    }

    /// Pitch, yaw and roll in radians, without the turn of an `include`.
    pub fn angles(&self, name: &str) -> Parsed<Vec3> {
        self.required(name, self.read_vector(name, |word| self.parse_angle(word)))
    }

    /// A word is in radians, unless it ends in `deg` or `°`.
    fn parse_angle(&self, word: &str) -> Parsed<f32> {
        let without_unit = |unit: &&str| {
            let (number, end) = word.split_at_checked(word.len().checked_sub(unit.len())?)?;
            end.eq_ignore_ascii_case(unit).then_some(number)
        };
        match ["deg", "°"].iter().find_map(without_unit) {
            Some("") => {
                self.line.fail(word, "the unit is apart from its number", "write `90deg`, with no space")
            }
            Some(number) => Ok(self.line.number(number)?.to_radians()),
            None => self.line.number(word),
        }
    }

    /// The yaw that the line's `include` adds to its own.
    pub fn turn(&self) -> f32 {
        self.placement.map_or(0.0, |placement| placement.yaw)
    }

    /// A colour as it is written.
    pub fn srgb(&self, name: &str) -> Parsed<Option<Vec3>> {
        let range = Range { min: 0.0, max: 1.0 };
        self.read_vector(name, |word| self.parse_number_in(word, range, || "a part of a colour".to_owned()))
    }

    /// A colour in linear RGB.
    pub fn colour(&self, name: &str) -> Parsed<Option<Vec3>> {
        Ok(self.srgb(name)?.map(linear_from_srgb))
    }

    fn parse_coordinate(&self, word: &str) -> Parsed<f32> {
        let value = self.line.number(word)?;
        if value.abs() > MAX_COORDINATE {
            let message = format!("{} is beyond the limit of 100 km for coordinates", quoted(word));
            return self.line.fail(word, message, "lengths are in metres");
        }
        Ok(value)
    }

    /// A point or a direction as it is written.
    pub fn vector(&self, name: &str) -> Parsed<Vec3> {
        self.required(name, self.read_vector(name, |word| self.parse_coordinate(word)))
    }

    /// A point in the level's space.
    pub fn point(&self, name: &str) -> Parsed<Vec3> {
        self.placed(self.vector(name)?)
    }

    /// Takes a point from the space of the line's file to the level's.
    pub fn placed(&self, point: Vec3) -> Parsed<Vec3> {
        let point = self.placement.map_or(point, |placement| placement.apply(point));
        if point.abs().max_element() > MAX_COORDINATE {
            let message = "its `include` puts this beyond the limit of 100 km";
            return self.line.fail("", message, "lengths are in metres");
        }
        Ok(point)
    }

    /// A box's two corners as they are written.
    pub fn corners(&self, name: &str) -> Parsed<[Vec3; 2]> {
        let words @ [_, _, _, _, _, _] = self.written(name) else { return self.missing(name) };
        let mut corners = [Vec3::ZERO; 2];
        for (index, word) in words.iter().enumerate() {
            corners[index / 3][index % 3] = self.parse_coordinate(word)?;
        }
        Ok(corners)
    }

    /// A box in the space of the line's file.
    pub fn written_volume(&self, name: &str) -> Parsed<Aabb> {
        let bounds = Aabb::around(self.corners(name)?);
        if bounds.size().min_element() == 0.0 {
            let axis = bounds.size().min_position();
            let help = format!("give its corners different values of {}", ["X", "Y", "Z"][axis]);
            return self.line.fail(self.written(name)[3 + axis], "this box has no volume", help);
        }
        Ok(bounds)
    }

    /// A box in the level's space. If an `include` turns it, this is the box around that.
    pub fn volume(&self, name: &str) -> Parsed<Aabb> {
        let corners = self.written_volume(name)?.corners().map(|corner| self.placed(corner));
        Ok(Aabb::around(corners.into_iter().collect::<Parsed<Vec<_>>>()?))
    }
}
