//! Fills in defaults and turns names into indices, which gives the data that serde reads into the rules.

use serde_json::{Value as Json, json};

use super::overlay::suggestion;
use super::schema::{Field, FileKind, Shape, TITLE};
use super::tree::{Node, Place, Table, Value};
use crate::assets::text::quoted;
use crate::assets::{Problem, Problems, join};

/// The field that turns the model of the same table.
const MODEL_YAW: &str = "model_yaw";

/// A model or a sound that a mod names.
#[derive(Clone, Debug)]
pub struct NamedFile {
    pub kind: FileKind,
    /// Its name in the bundle.
    pub name: String,
    /// The turn that makes an enemy's model face forward. A file is listed once for each turn.
    pub yaw_degrees: f32,
    /// Points at where it is first named, and has no message yet.
    pub problem: Problem,
}

pub struct Resolver<'a> {
    pub root: &'a Table,
    pub problems: &'a mut Problems,
    pub files: Vec<NamedFile>,
}

/// `None` if it has to be given.
pub fn default_of(shape: &Shape) -> Option<Json> {
    Some(match *shape {
        Shape::Number { default, is_whole, .. } => number(default?, is_whole),
        Shape::Flag => json!(false),
        Shape::Text(_) => json!(""),
        Shape::Choice(words) => json!(words[0]),
        Shape::Asset(_, words) => json!({ "BuiltIn": words[0] }),
        Shape::Optional(_) => Json::Null,
        Shape::List { .. } => json!([]),
        Shape::Reference(_) | Shape::NameIn(_) | Shape::Table(_) | Shape::Catalog { .. } => return None,
    })
}

fn number(value: f64, is_whole: bool) -> Json {
    if is_whole { json!(value as u32) } else { json!(value) }
}

/// Every problem is reported before any of them stops the load.
fn all(values: impl Iterator<Item = Option<Json>>) -> Option<Vec<Json>> {
    values.collect::<Vec<_>>().into_iter().collect()
}

impl Resolver<'_> {
    /// `Err` names the fields that are missing. It is empty if the table has other problems, which have been reported.
    pub fn table(&mut self, fields: &[Field], table: &Table) -> Result<Json, Vec<&'static str>> {
        let is_missing =
            |field: &&Field| table.get(field.name).is_none() && default_of(&field.shape).is_none();
        let missing: Vec<_> = fields.iter().filter(is_missing).map(|field| field.name).collect();
        let values = all(fields.iter().map(|field| match table.get(field.name) {
            Some(node) => self.value(&field.shape, node, table),
            None => default_of(&field.shape),
        }));
        Ok(fields.iter().map(|field| field.name).zip(values.ok_or(missing)?).collect())
    }

    /// `owner` is the table that the value is in.
    fn value(&mut self, shape: &Shape, node: &Node, owner: &Table) -> Option<Json> {
        Some(match (*shape, &node.value) {
            (Shape::Optional(inner), _) => self.value(inner, node, owner)?,
            (Shape::Number { is_whole, .. }, &Value::Number(value)) => number(value, is_whole),
            (Shape::Flag, Value::Flag(flag)) => json!(flag),
            (Shape::Text(_) | Shape::Choice(_), Value::Text(text)) => json!(text),
            (Shape::Asset(_, words), Value::Text(word)) if words.contains(&word.as_str()) => {
                json!({ "BuiltIn": word })
            }
            (Shape::Asset(kind, _), Value::Text(name)) => {
                json!({ "File": self.file(kind, name, &node.place, owner) })
            }
            (Shape::Reference(path), Value::Text(name)) => json!(self.index(&[path], name, &node.place)?),
            (Shape::NameIn(paths), Value::Text(name)) => {
                self.index(paths, name, &node.place)?;
                json!(name)
            }
            (Shape::List { item, .. }, Value::List(items)) => {
                json!(all(items.iter().map(|it| self.value(item, it, owner)))?)
            }
            (Shape::Table(fields), Value::Table(table)) => {
                let result = self.table(fields, table);
                self.report_missing(result, &node.place, String::new)?
            }
            (Shape::Catalog { entry: &Shape::Table(fields), .. }, Value::Table(catalog)) => {
                let entries =
                    all(catalog.0.iter().map(|(name, node)| self.definition(fields, name, node, catalog)))?;
                json!({ "names": catalog.keys().collect::<Vec<_>>(), "entries": entries })
            }
            _ => unreachable!("the overlay stores only values of the declared shape"),
        })
    }

    fn definition(&mut self, fields: &[Field], name: &str, node: &Node, catalog: &Table) -> Option<Json> {
        let result = self.table(fields, node.table()?);
        let others = || catalog.keys().filter(|&other| other != name);
        let alternative = || format!(", or start from another with `like`; {}", suggestion(name, others()));
        let mut entry = self.report_missing(result, &node.place, alternative)?;
        if entry.get(TITLE).is_some_and(|title| title == "") {
            let words = name.replace('_', " ");
            let (first, rest) = words.split_at(words.ceil_char_boundary(1));
            entry[TITLE] = json!(first.to_uppercase() + rest);
        }
        Some(entry)
    }

    fn report_missing(
        &mut self,
        result: Result<Json, Vec<&str>>,
        place: &Place,
        alternative: impl Fn() -> String,
    ) -> Option<Json> {
        if let Err(missing) = &result
            && !missing.is_empty()
        {
            let problem = place.error(format!("this is new, and has no `{}`", missing.join("` and no `")));
            self.problems.add(problem.help(format!("add what is missing{}", alternative())));
        }
        result.ok()
    }

    fn index(&mut self, paths: &[&str], name: &str, place: &Place) -> Option<usize> {
        let names = || paths.iter().filter_map(|path| self.root.at(path)).flat_map(Table::keys);
        let index = names().position(|known| known == name);
        if index.is_none() && !self.problems.has_too_many_errors() {
            let problem = place.error(format!("there is no {} in [{}]", quoted(name), paths.join("] or [")));
            let problem = problem.help(suggestion(name, names()));
            // An entry that is `like` another has the same mistake at the same place.
            if !self.problems.list().contains(&problem) {
                self.problems.add(problem);
            }
        }
        index
    }

    fn file(&mut self, kind: FileKind, written: &str, place: &Place, owner: &Table) -> usize {
        let name = join(&place.source.name, written);
        let yaw_degrees = match (kind, owner.get(MODEL_YAW).map(|node| &node.value)) {
            (FileKind::EnemyModel, Some(&Value::Number(degrees))) => degrees as f32,
            _ => 0.0,
        };
        let is_same =
            |file: &NamedFile| (file.kind, &file.name, file.yaw_degrees) == (kind, &name, yaw_degrees);
        self.files.iter().position(is_same).unwrap_or_else(|| {
            self.files.push(NamedFile { kind, name, yaw_degrees, problem: place.error("") });
            self.files.len() - 1
        })
    }
}
