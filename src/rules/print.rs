//! Writes rules as a mod file, with each field's meaning and range as a comment.

use indexmap::IndexSet;

use super::load::Ruleset;
use super::overlay::ROOT;
use super::schema::{Field, Shape};
use super::tree::{Node, Table, Value};

const WIDTH: usize = 110;
const INTRODUCTION: &str = "The rules of Bunnyroids. This is a valid mod, but yours needs only what it changes. \
    A new weapon, enemy, upgrade or item starts from another with `like = \"NAME\"`. \
    File names are relative to the mod. Each field is explained where it first occurs.";

/// Laid over the built-in rules, the result gives these.
pub fn as_mod_file(rules: &Ruleset) -> String {
    let mut printer = Printer::default();
    printer.comment(INTRODUCTION);
    printer.table("", ROOT, &rules.tree, Some(&Ruleset::built_in().tree));
    printer.out
}

#[derive(Default)]
struct Printer {
    out: String,
    /// The kinds of table that have been explained, each by the names of its fields.
    explained: IndexSet<Vec<&'static str>>,
}

/// `built_in` is the value that it will be laid over.
fn inline(shape: &Shape, node: &Node, built_in: Option<&Node>) -> String {
    match &node.value {
        Value::Number(number) => number.to_string(),
        Value::Flag(flag) => flag.to_string(),
        Value::Text(text) => toml::Value::from(text.as_str()).to_string(),
        Value::List(items) => {
            format!("[{}]", items.iter().map(|it| inline(shape, it, None)).collect::<Vec<_>>().join(", "))
        }
        Value::Table(table) => {
            let fields = inner_fields(shape).iter();
            let fields =
                fields.filter_map(|field| assignment(field, table, built_in.and_then(Node::table), false));
            format!("{{ {} }}", fields.collect::<Vec<_>>().join(", "))
        }
    }
}

/// A field that is not given is left out, unless `shows_default` is set or that would restore its built-in value.
fn assignment(field: &Field, table: &Table, built_in: Option<&Table>, shows_default: bool) -> Option<String> {
    let built_in = built_in.and_then(|table| table.get(field.name));
    let value = match table.get(field.name) {
        Some(node) => inline(&field.shape, node, built_in),
        None if built_in.is_some() && matches!(field.shape, Shape::Text(_)) => "\"\"".to_owned(),
        None if built_in.is_some() || shows_default => default_text(&field.shape)?,
        None => return None,
    };
    Some(format!("{} = {value}", field.name))
}

fn doc_of(field: &Field) -> String {
    field.doc.concat().trim().to_owned()
}

/// What a field that is not given stands for, as it would be written.
fn default_text(shape: &Shape) -> Option<String> {
    Some(match *shape {
        Shape::Number { default, .. } => default?.to_string(),
        Shape::Flag | Shape::Optional(_) => "false".to_owned(),
        Shape::Choice(words) | Shape::Asset(_, words) => format!("\"{}\"", words[0]),
        Shape::List { .. } => "[]".to_owned(),
        _ => return None,
    })
}

/// The fields of the tables that are written inside a value of this shape.
fn inner_fields(shape: &Shape) -> &'static [Field] {
    match *shape {
        Shape::Optional(inner) | Shape::List { item: inner, .. } => inner_fields(inner),
        Shape::Table(fields) => fields,
        _ => &[],
    }
}

impl Printer {
    fn comment(&mut self, text: &str) {
        self.indented_comment("#", text);
    }

    fn indented_comment(&mut self, margin: &str, text: &str) {
        let mut line = margin.to_owned();
        for word in text.split(' ') {
            if line.len() + word.len() >= WIDTH {
                self.out += &(std::mem::replace(&mut line, margin.to_owned()) + "\n");
            }
            line = line + " " + word;
        }
        self.out += &(line + "\n");
    }

    /// Returns true the first time for each kind of table.
    fn should_explain(&mut self, fields: &[Field]) -> bool {
        self.explained.insert(fields.iter().map(|field| field.name).collect())
    }

    fn explain(&mut self, field: &Field) {
        self.comment(&format!("{} Write {}.", doc_of(field), field.shape.describe()));
        let inner = inner_fields(&field.shape);
        if self.should_explain(inner) {
            for Field { name, shape, doc } in inner {
                let default =
                    default_text(shape).map_or(String::new(), |it| format!(" The default is {it}."));
                let text = format!("{name}:{} Write {}.{default}", doc.concat(), shape.describe());
                self.indented_comment("#    ", &text);
            }
        }
    }

    fn table(&mut self, prefix: &str, fields: &[Field], table: &Table, built_in: Option<&Table>) {
        let has_heading = |field: &&Field| matches!(field.shape, Shape::Table(_) | Shape::Catalog { .. });
        let explains = self.should_explain(fields);
        for field in fields.iter().filter(|field| !has_heading(field)) {
            if explains {
                self.explain(field);
            }
            if let Some(line) = assignment(field, table, built_in, explains) {
                self.out += &(line + "\n");
            }
        }
        for field in fields.iter().filter(has_heading) {
            let Some(inner) = table.get(field.name).and_then(Node::table) else { continue };
            let built_in = built_in.and_then(|table| table.at(field.name));
            let path = format!("{prefix}{}", field.name);
            self.out.push('\n');
            self.comment(&doc_of(field));
            if let Shape::Catalog { entry, .. } = field.shape {
                for (index, (name, node)) in inner.0.iter().enumerate() {
                    let (gap, key) = (if index > 0 { "\n" } else { "" }, toml_edit::Key::new(name));
                    self.out += &format!("{gap}[{path}.{key}]\n");
                    let Some(definition) = node.table() else { continue };
                    self.table(
                        "",
                        inner_fields(entry),
                        definition,
                        built_in.and_then(|table| table.at(name)),
                    );
                }
            } else {
                self.out += &format!("[{path}]\n");
                self.table(&format!("{path}."), inner_fields(&field.shape), inner, built_in);
            }
        }
    }
}
