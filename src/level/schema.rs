//! The types that describe a kind of line: its values, its options, and how the editor shows it.
//!
//! `keyword` has the table of them, and `words` reads a line by its row, for both the parser and the editor.

pub const MAX_COORDINATE: f32 = 100_000.0;

/// Declares an enum with one [`Schema`] for each variant, so that no variant can lack one.
macro_rules! keywords {
    ($(#[$doc:meta])* enum $keyword:ident { $($variant:ident => $schema:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum $keyword {
            $($variant,)*
        }

        impl $keyword {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub const SCHEMAS: &[Schema] = &[$($schema),*];

            pub fn parse(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|keyword| word.eq_ignore_ascii_case(keyword.name()))
            }

            pub fn name(self) -> &'static str {
                self.schema().name
            }

            pub fn schema(self) -> &'static Schema {
                &Self::SCHEMAS[self as usize]
            }
        }
    };
}
pub(super) use keywords;

/// The syntax of one kind of line.
#[derive(Debug)]
pub struct Schema {
    pub name: &'static str,
    /// If there are any, the line's next word names one of them, and the rest follows that schema.
    pub variants: &'static [Schema],
    pub required_values: &'static [Field],
    /// These follow the required values. The line may end before any of them.
    pub optional_values: &'static [Field],
    /// Each is written as `name=value` or as a single word, in any order.
    pub options: &'static [Field],
    /// Whether the line is about the level as a whole, and so has no effect in an included file.
    pub is_global: bool,
    /// The keyword of the earlier line that gives this one its model or its texture.
    pub depends_on: Option<&'static str>,
    pub marker: Option<MarkerStyle>,
    pub tool: Option<ToolSpec>,
}

/// How the editor marks the points of a line that has no surface to click.
#[derive(Clone, Copy, Debug)]
pub struct MarkerStyle {
    pub letter: &'static str,
    /// In sRGB.
    pub colour: [u8; 3],
    /// Whether it shows through solids, because it often lies inside one.
    pub is_never_hidden: bool,
}

/// The editor's tool that adds a line. The line's values decide the gesture: a box, two points or one.
#[derive(Clone, Copy, Debug)]
pub struct ToolSpec {
    /// A line that starts with a choice gets a button for each name, which replaces `{}` here.
    pub label: &'static str,
    pub stance: Stance,
    /// The words that a new line gets after its points.
    pub suffix: &'static str,
}

/// How a new thing sits on the surface that was clicked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stance {
    Resting,
    Hanging,
    FacingUser,
    FacingAway,
    /// A box that slides up by its own height.
    Sliding,
    /// A plate at the foot of the drawn box, which rises to its top.
    Rising,
    /// A drag leaves a row of them.
    Brushed,
}

/// A value or an option of a line.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Code reads the field by this name. For an option it is also the word that users write.
    pub name: &'static str,
    pub kind: Kind,
    /// What applies when the field is left out, as a user would write it.
    pub default: Option<&'static str>,
    /// What an error calls the field, if not by its name.
    pub noun: Option<&'static str>,
    /// The range of its slider in the editor. A typed number may go past this, up to the limits of its kind.
    pub slider: Option<Range>,
    /// This applies only to an option.
    pub role: Role,
}

/// How an option bears on the rest of its line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Optional,
    Required,
    /// With it, the values may be left out.
    Preset,
    /// With it, the values must be left out.
    Exclusive,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A position, which an `include` and the editor move.
    Point,
    /// A box, by two opposite corners.
    Corners,
    /// A vector that is not a position.
    Direction,
    /// How far something slides. It turns with its line.
    Offset,
    /// Red, green and blue, in sRGB.
    Colour,
    /// Pitch, yaw and roll.
    Angles,
    /// A turn about the Y axis.
    Yaw,
    /// The range is in degrees.
    Angle(Range),
    Number(Range),
    /// The editor writes whole numbers, and the parser takes any.
    Integer(Range),
    /// Two counts, as in `64x8`, each up to this limit.
    Grid(u32),
    Choice(&'static [&'static str]),
    /// The name of an item in the rules. It is looked up after the mods are loaded.
    Item,
    Word,
    /// A file's name, which may have spaces. It ends at the line's options.
    File,
    /// A model's name, which may have spaces. It ends at its extension.
    Model,
    /// A level's name, which may have spaces. It ends at `.level`, or else before the first number.
    Part,
    /// The rest of the line, up to this many characters.
    Text(usize),
    Switch,
    /// A switch that may also name a file. Written alone, it means the field's default.
    SwitchOrFile,
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub min: f32,
    pub max: f32,
}

impl Kind {
    /// How many of a line's values it takes up. A name counts as one, even with spaces.
    pub fn width(self) -> usize {
        match self {
            Self::Corners => 6,
            Self::Point | Self::Direction | Self::Offset | Self::Colour | Self::Angles => 3,
            _ => 1,
        }
    }

    /// Whether it is a name or a text, and not numbers.
    pub fn is_name(self) -> bool {
        matches!(
            self,
            Self::Choice(_) | Self::Item | Self::Word | Self::File | Self::Model | Self::Part | Self::Text(_)
        )
    }

    pub fn range(self) -> Option<Range> {
        match self {
            Self::Angle(range) | Self::Number(range) | Self::Integer(range) => Some(range),
            _ => None,
        }
    }
}

impl Field {
    pub(super) const fn new(name: &'static str, kind: Kind) -> Self {
        Self { name, kind, default: None, noun: None, slider: None, role: Role::Optional }
    }

    pub(super) const fn number(name: &'static str, min: f32, max: f32) -> Self {
        Self::new(name, Kind::Number(Range { min, max }))
    }

    pub(super) const fn integer(name: &'static str, min: f32, max: f32) -> Self {
        Self::new(name, Kind::Integer(Range { min, max }))
    }

    pub(super) const fn switch(name: &'static str) -> Self {
        Self::new(name, Kind::Switch)
    }

    pub(super) const fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    pub(super) const fn called(self, noun: &'static str) -> Self {
        Self { noun: Some(noun), ..self }
    }

    pub(super) const fn slider(self, min: f32, max: f32) -> Self {
        Self { slider: Some(Range { min, max }), ..self }
    }

    pub(super) const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// How help shows it as a value.
    fn value_usage(&self) -> String {
        match self.kind {
            Kind::Point | Kind::Direction => "X Y Z".to_owned(),
            Kind::Offset => "DX DY DZ".to_owned(),
            Kind::Corners => "X Y Z  X Y Z".to_owned(),
            Kind::Colour => "R G B".to_owned(),
            Kind::Angles => "PITCH YAW ROLL".to_owned(),
            Kind::Choice(names) => names.join("|"),
            _ => self.name.to_uppercase(),
        }
    }

    /// How help shows it as an option.
    pub(super) fn option_usage(&self) -> String {
        let value = match (self.kind, self.default) {
            (Kind::Switch, _) => return self.name.to_owned(),
            (Kind::File | Kind::SwitchOrFile, _) => "FILE",
            (Kind::Yaw, _) => "A",
            (_, Some(default)) => default,
            (Kind::Choice(names), None) => &names.join("|"),
            (Kind::Grid(_), None) => "NxN",
            (Kind::Word, None) => "NAME",
            (_, None) => "N",
        };
        format!("{}={value}", self.name)
    }
}

impl Schema {
    pub(super) const fn new(name: &'static str, required_values: &'static [Field]) -> Self {
        Self {
            name,
            variants: &[],
            required_values,
            optional_values: &[],
            options: &[],
            is_global: false,
            depends_on: None,
            marker: None,
            tool: None,
        }
    }

    pub(super) const fn variants(self, variants: &'static [Schema]) -> Self {
        Self { variants, ..self }
    }

    pub(super) const fn optional(self, optional_values: &'static [Field]) -> Self {
        Self { optional_values, ..self }
    }

    pub(super) const fn options(self, options: &'static [Field]) -> Self {
        Self { options, ..self }
    }

    pub(super) const fn global(self) -> Self {
        Self { is_global: true, ..self }
    }

    pub(super) const fn depends_on(self, keyword: &'static str) -> Self {
        Self { depends_on: Some(keyword), ..self }
    }

    pub(super) const fn marker(self, letter: &'static str, colour: [u8; 3]) -> Self {
        Self { marker: Some(MarkerStyle { letter, colour, is_never_hidden: false }), ..self }
    }

    pub(super) const fn marker_never_hidden(self, letter: &'static str, colour: [u8; 3]) -> Self {
        Self { marker: Some(MarkerStyle { letter, colour, is_never_hidden: true }), ..self }
    }

    pub(super) const fn tool(self, label: &'static str) -> Self {
        self.tool_with(label, Stance::Resting, "")
    }

    pub(super) const fn tool_with(self, label: &'static str, stance: Stance, suffix: &'static str) -> Self {
        Self { tool: Some(ToolSpec { label, stance, suffix }), ..self }
    }

    pub fn values(&self) -> impl Iterator<Item = &'static Field> + use<> {
        self.required_values.iter().chain(self.optional_values)
    }

    /// The values, and then the options.
    pub fn fields(&self) -> impl Iterator<Item = &'static Field> + use<> {
        self.values().chain(self.options)
    }

    pub fn field(&self, name: &str) -> Option<&'static Field> {
        self.fields().find(|field| field.name == name)
    }

    /// The first field of this kind.
    pub fn field_of(&self, kind: Kind) -> Option<&'static Field> {
        self.fields().find(|field| field.kind == kind)
    }

    /// The option that a word names, in any letter case.
    pub fn option(&self, word: &str) -> Option<&'static Field> {
        self.options.iter().find(|option| word.eq_ignore_ascii_case(option.name))
    }

    /// Whether its line has a place in the level.
    pub fn is_placed(&self) -> bool {
        self.values().any(|field| matches!(field.kind, Kind::Point | Kind::Corners))
    }

    /// Each value's field, with the indices that it has among a line's values.
    pub fn layout(&self) -> impl Iterator<Item = (&'static Field, std::ops::Range<usize>)> + use<> {
        self.values().scan(0, |end, field| {
            let start = *end;
            *end += field.kind.width();
            Some((field, start..*end))
        })
    }

    /// The field that a line's value at this index belongs to.
    pub(super) fn value_at(&self, index: usize) -> Option<&'static Field> {
        self.layout().find_map(|(field, indices)| indices.contains(&index).then_some(field))
    }

    /// The syntax, as in `f X Y Z [PITCH YAW ROLL]`. It leaves out an option that excludes the values.
    pub fn usage(&self) -> String {
        let mut usage = self.name.to_owned();
        let mut follows_vector = false;
        for field in self.required_values {
            usage += if follows_vector { "  " } else { " " };
            usage += &field.value_usage();
            follows_vector = field.kind.width() > 1;
        }
        for field in self.optional_values {
            usage += &format!(" [{}", field.value_usage());
        }
        usage += &"]".repeat(self.optional_values.len());
        for option in self.options {
            match option.role {
                Role::Required => usage += &format!(" {}", option.option_usage()),
                Role::Optional | Role::Preset => usage += &format!(" [{}]", option.option_usage()),
                Role::Exclusive => {}
            }
        }
        usage
    }
}
