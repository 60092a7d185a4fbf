//! The editor's tools. Those that add a line follow from the table of keywords.

use crate::level::schema::{Kind, Schema, Stance};
use crate::level::{Keyword, Level};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Select,
    Pull,
    Door,
    Window,
    /// Adds a line. If that starts with a name, as `item rail` does, `choice` is the name's index.
    Add {
        keyword: Keyword,
        choice: usize,
    },
}

/// What the user gives a tool that adds a line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Input {
    Point,
    TwoPoints,
    Box,
    Trail,
}

/// The names that a line may start with in this level. A line that starts with none has one, which is empty.
fn choices<'a>(schema: &Schema, level: &'a Level) -> Vec<&'a str> {
    match schema.values().next().map(|field| field.kind) {
        Some(Kind::Choice(names)) => names.to_vec(),
        Some(Kind::Item) => level.rules.items.names().iter().map(String::as_str).collect(),
        _ => vec![""],
    }
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
}

impl Tool {
    pub const MODEL: Self = Self::add(Keyword::Entity);
    pub const SOUND: Self = Self::add(Keyword::Sound);
    /// The tools on the number keys.
    pub const NUMBERED: [Self; 9] = [
        Self::Select,
        Self::add(Keyword::Platform),
        Self::add(Keyword::Ramp),
        Self::add(Keyword::Stairs),
        Self::Pull,
        Self::Door,
        Self::Window,
        Self::add(Keyword::Light),
        Self::add(Keyword::Start),
    ];

    pub const fn add(keyword: Keyword) -> Self {
        Self::Add { keyword, choice: 0 }
    }

    /// Every tool for this level, with the numbered ones first.
    pub fn all(level: &Level) -> Vec<Self> {
        let mut tools = Self::NUMBERED.to_vec();
        for &keyword in Keyword::ALL.iter().filter(|keyword| keyword.schema().tool.is_some()) {
            let own = (0..choices(keyword.schema(), level).len()).map(|choice| Self::Add { keyword, choice });
            tools.extend(own.filter(|tool| !Self::NUMBERED.contains(tool)));
        }
        tools
    }

    /// A reload can remove a kind of item, and then the first kind takes its place.
    fn chosen_name(self, level: &Level) -> &str {
        let Self::Add { keyword, choice } = self else { return "" };
        let names = choices(keyword.schema(), level);
        names.get(choice).unwrap_or(&names[0])
    }

    /// The text of its button.
    pub fn label(self, level: &Level) -> String {
        let name = match self {
            Self::Select => "Select",
            Self::Pull => "Push, pull",
            Self::Door => "Doorway",
            Self::Window => "Window",
            Self::Add { keyword, .. } => keyword.schema().tool.map_or(keyword.name(), |spec| spec.label),
        };
        let name = capitalised(&name.replace("{}", self.chosen_name(level)));
        match Self::NUMBERED.iter().position(|&tool| tool == self) {
            Some(index) => format!("{} {name}", index + 1),
            None => name,
        }
    }

    /// The words that the line which it adds starts with.
    pub(super) fn first_words(self, level: &Level) -> String {
        match (self, self.chosen_name(level)) {
            (Self::Add { keyword, .. }, "") => keyword.name().to_owned(),
            (Self::Add { keyword, .. }, name) => format!("{} {name}", keyword.name()),
            _ => String::new(),
        }
    }

    pub fn stance(self) -> Option<Stance> {
        let Self::Add { keyword, .. } = self else { return None };
        Some(keyword.schema().tool?.stance)
    }

    pub(super) fn is_slope(self) -> bool {
        matches!(self, Self::Add { keyword, .. } if keyword.schema().option("rise").is_some())
    }

    /// `None` for a tool that adds no line.
    pub(super) fn input(self) -> Option<Input> {
        let Self::Add { keyword, .. } = self else { return None };
        let count = |kind| keyword.schema().values().filter(|field| field.kind == kind).count();
        Some(match (count(Kind::Corners), count(Kind::Point)) {
            _ if self.stance() == Some(Stance::Brushed) => Input::Trail,
            (1.., _) => Input::Box,
            (_, 2..) => Input::TwoPoints,
            _ => Input::Point,
        })
    }

    /// What the user should do next.
    pub fn hint(self) -> &'static str {
        match self {
            Self::Select => "Click to select; Shift adds; drag to select all in a box",
            Self::Pull => "Drag a face of a box in or out",
            Self::Door | Self::Window => "Click a box to cut through it, or drag out the opening",
            Self::Add { keyword: Keyword::Button, .. } => {
                "Click a surface. It sets off the nearest door or lift."
            }
            Self::Add { .. } => match self.input() {
                Some(Input::Trail) => "Drag over the ground",
                Some(Input::Box) if self.stance() == Some(Stance::Rising) => {
                    "Drag out its floor, let go, and click at the height that it rises to"
                }
                Some(Input::Box) if self.is_slope() => {
                    "Drag out the base from its foot to its head, let go, and click at the height"
                }
                Some(Input::Box) => "Drag out the base on any surface, let go, and click at the height",
                Some(Input::TwoPoints) => "Click where it is, and then where it leads",
                _ => "Click a surface",
            },
        }
    }
}
