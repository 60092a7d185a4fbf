//! What a rules file may hold. [`table!`] and [`choice!`] declare a Rust type together with its [`Shape`], from which
//! follow the checks, the error messages, the defaults and the comments that `bunnyroids rules` prints.

use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
pub enum Shape {
    /// With no default, it has to be given.
    Number {
        min: f64,
        max: f64,
        is_whole: bool,
        default: Option<f64>,
    },
    /// It is false by default.
    Flag,
    /// Text of at most this many characters. It is empty by default.
    Text(usize),
    /// One of these words. The first is the default.
    Choice(&'static [&'static str]),
    /// One of these words, or a file's name. The first word is the default.
    Asset(FileKind, &'static [&'static str]),
    /// The name of an entry in the catalog at this path. It is read as that entry's index.
    Reference(&'static str),
    /// The name of an entry in at least one of the catalogs at these paths. It is read as text.
    NameIn(&'static [&'static str]),
    /// It is absent by default, and `false` removes it.
    Optional(&'static Shape),
    /// A file replaces the whole list. It is empty by default.
    List {
        item: &'static Shape,
        min: usize,
        max: usize,
    },
    Table(&'static [Field]),
    /// Up to `max` named tables. A file changes those that exist, and adds the others at the end.
    Catalog {
        entry: &'static Shape,
        max: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum FileKind {
    /// A model that is drawn in a crowd.
    EnemyModel,
    PropModel,
    Sound,
}

#[derive(Clone, Copy, Serialize)]
pub struct Field {
    pub name: &'static str,
    /// The lines of its doc comment.
    #[serde(skip)]
    pub doc: &'static [&'static str],
    pub shape: Shape,
}

pub const fn number(min: f64, max: f64) -> Shape {
    Shape::Number { min, max, is_whole: false, default: None }
}

pub const fn whole(min: u32, max: u32) -> Shape {
    Shape::Number { min: min as f64, max: max as f64, is_whole: true, default: None }
}

/// The field whose default is its entry's name, and which `like` therefore does not copy.
pub const TITLE: &str = "title";

impl Shape {
    /// The same number, with a default.
    pub const fn or(self, default: f64) -> Self {
        let Self::Number { min, max, is_whole, .. } = self else { panic!("only a number takes a default") };
        Self::Number { min, max, is_whole, default: Some(default) }
    }

    /// What may be written, as the object of "write".
    pub fn describe(&self) -> String {
        match *self {
            Self::Number { min, max, is_whole: true, .. } => format!("a whole number from {min} to {max}"),
            Self::Number { min, max, .. } => format!("a number from {min} to {max}"),
            Self::Flag => "true or false".to_owned(),
            Self::Text(max) => format!("text in quotes, of at most {max} characters"),
            Self::Choice(words) => format!("one of \"{}\"", words.join("\", \"")),
            Self::Asset(_, words) => {
                format!("a file's name in quotes, or one of \"{}\"", words.join("\", \""))
            }
            Self::Reference(path) => format!("a name from [{path}], in quotes"),
            Self::NameIn(paths) => format!("a name from [{}], in quotes", paths.join("] or [")),
            Self::Optional(inner) => format!("{}, or false", inner.describe()),
            Self::List { item, min, max } if min == max => {
                format!("a list of {max}, each {}", item.describe())
            }
            Self::List { item, max, .. } => format!("a list of up to {max}, each {}", item.describe()),
            Self::Table(_) => "a table".to_owned(),
            Self::Catalog { .. } => "a table for each name".to_owned(),
        }
    }
}

/// Declares a struct and its `SHAPE`. A field is written `name: Type = shape`, with a doc comment that players read.
macro_rules! table {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[doc = $doc:literal])* $field:ident: $type:ty = $shape:expr,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct $name {
            $($(#[doc = $doc])* pub $field: $type,)+
        }

        impl $name {
            pub const SHAPE: $crate::rules::schema::Shape = $crate::rules::schema::Shape::Table(&[
                $($crate::rules::schema::Field { name: stringify!($field), doc: &[$($doc),*], shape: $shape },)+
            ]);
        }
    };
}
pub(super) use table;

/// Declares an enum whose variants are written as words, and its `SHAPE`.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$doc])* #[serde(rename = $word)] $variant,)+
        }

        #[allow(dead_code, reason = "each enum uses some of these")]
        impl $name {
            pub const ALL: [Self; Self::WORDS.len()] = [$(Self::$variant),+];
            pub const WORDS: &[&str] = &[$($word),+];
            pub const SHAPE: $crate::rules::schema::Shape = $crate::rules::schema::Shape::Choice(Self::WORDS);
        }
    };
}
pub(super) use choice;
