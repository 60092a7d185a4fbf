//! Checks one rules file against the schema, and lays it over the files before it. A wrong value is reported and left out.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use unicode_normalization::UnicodeNormalization;

use super::definitions::Rules;
use super::schema::{Field, Shape, TITLE};
use super::tree::{Node, Place, Source, Table, Value};
use crate::assets::text::{folded, lookalike_help, nearest_word, printable, quoted};
use crate::assets::{Problem, Problems};

pub const ROOT: &[Field] = match Rules::SHAPE {
    Shape::Table(fields) => fields,
    _ => unreachable!(),
};
const MAX_NAME_CHARACTERS: usize = 32;
const LIKE: &str = "like";

type Written<'a> = Spanned<DeValue<'a>>;

/// One key of a table, as it is compared, with its place and its value.
struct Entry<'a> {
    key: String,
    place: Place,
    value: &'a Written<'a>,
}

struct Overlay<'a> {
    source: &'a Arc<Source>,
    problems: &'a mut Problems,
    /// All the rules, up to the top-level table that is being read.
    root: Table,
}

pub fn lay_over(root: Table, source: &Arc<Source>, problems: &mut Problems) -> Table {
    let mut overlay = Overlay { source, problems, root };
    match source.parse() {
        Ok(written) => {
            for entry in overlay.entries(&written) {
                let mut root = overlay.root.clone();
                overlay.field(&mut root, ROOT, &entry, "");
                overlay.root = root;
            }
        }
        Err(error) => {
            let problem = overlay.place(error.span().unwrap_or_default()).error(error.message());
            let help = syntax_help(&problem.source);
            overlay.problems.add(problem.help(help));
        }
    }
    overlay.root
}

/// The likely fix for a line that is not TOML.
fn syntax_help(line: &str) -> &'static str {
    let code = line.split('#').next().unwrap_or_default().trim();
    let (key, value) = code.split_once('=').map_or((code, ""), |(key, value)| (key, value.trim()));
    if let Some(help) = lookalike_help(line) {
        help
    } else if !key.is_ascii() && !key.contains(['"', '\'', '\u{fffd}']) {
        "put a name that has accents in quotes, like \"fée\""
    } else if value.starts_with(|it: char| it.is_ascii_digit() || "-−–.".contains(it)) {
        "TOML takes one value for each name, and numbers like `1.5`, `-0.5` and `10_000`, with no unit"
    } else if value.starts_with(char::is_alphabetic) {
        "put text in quotes, and write `true` and `false` in lower case"
    } else {
        "a mod is a TOML file, like the one that `bunnyroids rules` prints"
    }
}

/// The fields of each entry, if `path` is that of a catalog.
fn catalog_fields(path: &str) -> Option<&'static [Field]> {
    let shape = path.split('.').try_fold(Rules::SHAPE, |shape, key| match shape {
        Shape::Table(fields) => Some(fields.iter().find(|field| field.name == key)?.shape),
        _ => None,
    })?;
    if let Shape::Catalog { entry: &Shape::Table(fields), .. } = shape { Some(fields) } else { None }
}

fn hold_the_same_kind(paths: [&str; 2]) -> bool {
    let [first, second] = paths.map(|path| catalog_fields(path).unwrap_or_default().iter().map(|it| it.name));
    first.eq(second)
}

/// The likely fix for a word that is not among the `known`.
pub fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.collect();
    match nearest_word(word, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("write one of: {}", known.join(", ")),
    }
}

fn joined(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

fn number_of(value: &DeValue) -> Option<f64> {
    match value {
        DeValue::Integer(it) => {
            Some(i64::from_str_radix(it.as_str(), it.radix()).map_or(f64::NAN, |it| it as f64))
        }
        DeValue::Float(it) => it.as_str().parse().ok(),
        _ => None,
    }
}

impl Overlay<'_> {
    fn place(&self, span: Range<usize>) -> Place {
        Place { source: self.source.clone(), span }
    }

    fn reject<T>(&mut self, problem: Problem) -> Option<T> {
        self.problems.add(problem);
        None
    }

    /// In the order of the file, so that `like` can name an entry above it.
    fn entries<'a>(&mut self, table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
        if self.problems.has_too_many_errors() {
            return Vec::new();
        }
        let mut entries: Vec<_> = (table.iter())
            .map(|(key, value)| Entry { key: folded(key.get_ref()), place: self.place(key.span()), value })
            .collect();
        entries.sort_by_key(|entry| entry.place.span.start);
        let mut seen = std::collections::BTreeSet::new();
        // TOML tells `[Horde]` from `[horde]`, and here both add to one table.
        for entry in entries.iter().filter(|entry| !entry.value.get_ref().is_table()) {
            if !seen.insert(&entry.key) {
                let problem = entry.place.error(format!("{} is given twice", quoted(&entry.key)));
                self.problems.add(problem.help("remove one"));
            }
        }
        entries
    }

    /// `path` is that of the table, for messages.
    fn field(&mut self, table: &mut Table, fields: &[Field], entry: &Entry, path: &str) {
        let Some(field) = fields.iter().find(|field| field.name == entry.key) else {
            let owner = if path.is_empty() { "a mod".to_owned() } else { format!("[{path}]") };
            let problem = entry.place.error(format!("{owner} has no {}", quoted(&entry.key)));
            return self.problems.add(problem.help(suggestion(&entry.key, fields.iter().map(|it| it.name))));
        };
        if matches!((field.shape, entry.value.get_ref()), (Shape::Optional(_), DeValue::Boolean(false))) {
            return table.set(field.name, None);
        }
        if let Some(node) =
            self.value(&field.shape, table.get(field.name), entry.value, &joined(path, field.name))
        {
            table.set(field.name, Some(node));
        }
    }

    /// `before` is what earlier files gave it.
    fn value(
        &mut self,
        declared: &Shape,
        before: Option<&Node>,
        written: &Written,
        path: &str,
    ) -> Option<Node> {
        let place = self.place(written.span());
        let name = quoted(path.rsplit('.').next().unwrap_or(path));
        let wrong = |cause: &str| {
            place.error(format!("{name} {cause}")).help(format!("write {}", declared.describe()))
        };
        let earlier_table = || before.and_then(Node::table).cloned().unwrap_or_default();
        let shape = if let Shape::Optional(inner) = declared { inner } else { declared };
        let value = match (*shape, written.get_ref()) {
            (Shape::Number { min, max, is_whole, .. }, written) => match number_of(written) {
                None if written.is_str() => return self.reject(wrong("is in quotes, so it is not a number")),
                None => return self.reject(wrong("is not a number")),
                Some(number) if !(min..=max).contains(&number) => {
                    return self.reject(wrong("is out of range"));
                }
                Some(number) if is_whole && number.fract() != 0.0 => {
                    return self.reject(wrong("has a fraction"));
                }
                Some(number) => Value::Number(number),
            },
            (Shape::Flag, &DeValue::Boolean(flag)) => Value::Flag(flag),
            (_, DeValue::String(text)) if text.contains('\u{fffd}') => {
                let problem = place.error(format!("the accents of {name} were lost"));
                return self.reject(problem.help("save the file as UTF-8"));
            }
            (Shape::Text(max), DeValue::String(text)) if text.nfc().count() > max => {
                return self.reject(wrong("is too long"));
            }
            (Shape::Text(_), DeValue::String(text)) => Value::Text(printable(text).nfc().collect()),
            (Shape::Choice(words), DeValue::String(word))
                if !words.contains(&folded(word.trim()).as_str()) =>
            {
                let problem = place.error(format!("{name} cannot be {}", quoted(word)));
                return self.reject(problem.help(suggestion(word, words.iter().copied())));
            }
            (Shape::Choice(_) | Shape::Reference(_) | Shape::NameIn(_), DeValue::String(word)) => {
                Value::Text(folded(word.trim()))
            }
            (Shape::Asset(_, words), DeValue::String(text)) => {
                let word = folded(text.trim());
                if words.contains(&word.as_str()) {
                    Value::Text(word)
                } else if word.contains('.') {
                    Value::Text(text.trim().to_owned())
                } else {
                    let problem =
                        place.error(format!("{} is neither built in nor a file's name", quoted(text)));
                    return self.reject(problem.help(suggestion(&word, words.iter().copied())));
                }
            }
            (Shape::List { min, max, .. }, DeValue::Array(items)) if !(min..=max).contains(&items.len()) => {
                return self.reject(wrong(&format!("has {} values", items.len())));
            }
            (Shape::List { item, .. }, DeValue::Array(items)) => {
                let items: Vec<_> = items.iter().map(|it| self.value(item, None, it, path)).collect();
                Value::List(items.into_iter().collect::<Option<_>>()?)
            }
            (Shape::Table(fields), DeValue::Table(written)) => {
                let mut table = earlier_table();
                for entry in self.entries(written) {
                    self.field(&mut table, fields, &entry, path);
                }
                Value::Table(table)
            }
            (Shape::Catalog { entry: &Shape::Table(fields), max }, DeValue::Table(written)) => {
                let mut catalog = earlier_table();
                for entry in self.entries(written) {
                    if let Some(node) = self.definition(&catalog, fields, max, &entry, path) {
                        catalog.set(&entry.key, Some(node));
                    }
                }
                Value::Table(catalog)
            }
            (_, other) => return self.reject(wrong(&format!("cannot be of the type {}", other.type_str()))),
        };
        Some(Node { value, place })
    }

    /// One entry of the catalog at `path`, which holds at most `max`.
    fn definition(
        &mut self,
        catalog: &Table,
        fields: &[Field],
        max: usize,
        entry: &Entry,
        path: &str,
    ) -> Option<Node> {
        let Entry { key: name, place, value } = entry;
        let is_word = name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
        if !is_word || !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
            let help = format!("use up to {MAX_NAME_CHARACTERS} letters, digits, `_` and `-`");
            return self.reject(place.error(format!("{} cannot be a name", quoted(name))).help(help));
        }
        let DeValue::Table(written) = value.get_ref() else {
            let problem = place.error(format!("[{path}] holds only named tables"));
            return self.reject(problem.help(format!("put this line under a heading like [{path}.NAME]")));
        };
        let known = catalog.get(name).and_then(Node::table);
        if known.is_none() && catalog.0.len() >= max {
            return self.reject(place.error(format!("[{path}] is full, at {max}")).help("remove some"));
        }
        let entries = self.entries(written);
        let mut table = match entries.iter().find(|it| it.key == LIKE) {
            Some(like) => self.copy_of(catalog, like, path)?,
            None => known.cloned().unwrap_or_default(),
        };
        for field in entries.iter().filter(|it| it.key != LIKE) {
            self.field(&mut table, fields, field, &joined(path, name));
        }
        Some(Node { value: Value::Table(table), place: place.clone() })
    }

    /// `like` names an entry of this catalog, or by its whole path one of another mode's.
    fn copy_of(&mut self, catalog: &Table, like: &Entry, path: &str) -> Option<Table> {
        let place = self.place(like.value.span());
        let Some(name) = like.value.get_ref().as_str().map(|name| folded(name.trim())) else {
            return self.reject(place.error("`like` is not a name").help("write a name in quotes"));
        };
        let original = match name.rsplit_once('.') {
            None => catalog.at(&name),
            Some((other, name)) if other == path => catalog.at(name),
            Some((other, _)) if hold_the_same_kind([other, path]) => self.root.at(&name),
            Some(_) => None,
        };
        let Some(mut copy) = original.cloned() else {
            let problem = place.error(format!("there is no {} above this line to start from", quoted(&name)));
            return self.reject(problem.help(suggestion(&name, catalog.keys())));
        };
        copy.set(TITLE, None);
        Some(copy)
    }
}
