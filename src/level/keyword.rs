//! The kinds of line in a level. Each has one row here, which the parser, its help and the editor all follow.

use super::schema::{Field, Kind, MAX_COORDINATE, Range, Role, Schema, Stance, keywords};

pub const MAX_CREDIT_CHARACTERS: usize = 80;
/// The most quads along one side of an enclosed world's wall or ground.
pub const MAX_QUADS: u32 = 512;

pub const STROKES: [&str; 4] = ["raise", "lower", "smooth", "flatten"];

const POSITION: Field = Field::new("position", Kind::Point);
const TARGET: Field = Field::new("target", Kind::Point);
const CORNERS: Field = Field::new("corners", Kind::Corners);
const COLOUR: Field = Field::new("colour", Kind::Colour);
const ANGLES: Field = Field::new("angles", Kind::Angles).or("0 0 0");
const YAW: Field = Field::new("yaw", Kind::Yaw);
const FILE: Field = Field::new("file", Kind::File);
const CREDIT: Field = Field::new("text", Kind::Text(MAX_CREDIT_CHARACTERS));
const TILE: Field = Field::number("tile", 0.01, MAX_COORDINATE);
const GROUND: Field = Field::switch("ground");
const OFF: Field = Field::switch("off").role(Role::Exclusive);

const GLOW: Field = Field::switch("glow");
const GHOST: Field = Field::switch("ghost");
const INVISIBLE: Field = Field::switch("invisible");
const RISE: Field =
    Field::new("rise", Kind::Choice(&["+x", "-x", "+z", "-z"])).called("a direction").role(Role::Required);
const BLOCK_OPTIONS: &[Field] = &[YAW.or("0"), GLOW, GHOST, INVISIBLE];
const SLOPE_OPTIONS: &[Field] = &[RISE, YAW.or("0"), GLOW, GHOST, INVISIBLE];

const POWER: Field = Field::number("power", 0.0, 1000.0).or("3").slider(0.0, 20.0);
const LINEAR: Field = Field::number("linear", 0.0, 100.0).or("0.1").slider(0.0, 1.0);
const QUADRATIC: Field = Field::number("quadratic", 0.0, 100.0).or("0.08").slider(0.0, 1.0);
const GLOBE: Field = Field::number("size", 0.0, 100.0).or("0.25").slider(0.0, 1.0);
const RADIUS: Field = Field::number("radius", 0.01, MAX_COORDINATE).slider(1.0, 60.0);
const NO_SHADOW: Field = Field::switch("noshadow");
const BEAM: Field =
    Field::new("angle", Kind::Angle(Range { min: 0.5, max: 180.0 })).or("45deg").slider(5.0, 90.0);

const OFFSET: Field = Field::new("offset", Kind::Offset);
const NAME: Field = Field::new("name", Kind::Word);
const SPEED: Field = Field::number("speed", 0.1, 100.0).slider(0.5, 15.0);
const WAIT: Field = Field::number("wait", 0.0, 1000.0).slider(0.0, 60.0);
const MODEL: Field = Field::new("model", Kind::File);

const DOOR_OPTIONS: &[Field] = &[NAME, SPEED.or("5"), WAIT.or("4"), YAW.or("0"), MODEL];
const LIFT_OPTIONS: &[Field] =
    &[NAME, SPEED.or("3"), WAIT.or("2"), YAW.or("0"), MODEL, Field::switch("loop")];

const fn mover(name: &'static str, options: &'static [Field]) -> Schema {
    let schema = Schema::new(name, &[CORNERS, OFFSET]).optional(&[COLOUR]).options(options);
    schema.depends_on("texture").marker_never_hidden("M", [200, 110, 20])
}

const fn platform(name: &'static str, options: &'static [Field]) -> Schema {
    Schema::new(name, &[CORNERS]).optional(&[COLOUR]).options(options).depends_on("texture")
}

keywords! {
    /// The first word of a line. The editor lists its tools in this order.
    enum Keyword {
        Model => Schema::new("m", &[Field::new("model", Kind::Model)])
            .optional(&[Field::new("texture", Kind::File)]),
        Entity => Schema::new("e", &[POSITION])
            .optional(&[
                ANGLES,
                Field::number("scale", 1e-6, MAX_COORDINATE).or("1").called("a scale").slider(0.1, 10.0),
            ])
            .options(&[GROUND, GHOST, Field::new("animation", Kind::Word)])
            .depends_on("m")
            .tool_with("Model", Stance::FacingUser, ""),
        Body => Schema::new("i", &[
                Field::number("height", 0.1, 20.0).called("a height"),
                Field::number("width", 0.05, 20.0).called("a width"),
                Field::number("eye", 0.0, 20.0).called("an eye height"),
            ])
            .global(),
        Platform => platform("p", BLOCK_OPTIONS).tool("Box"),
        PlatformAlias => platform("h", BLOCK_OPTIONS),
        Ramp => platform("ramp", SLOPE_OPTIONS).tool("Ramp"),
        Stairs => platform("stairs", SLOPE_OPTIONS).tool("Stairs"),
        Door => mover("door", DOOR_OPTIONS).tool_with("Door", Stance::Sliding, ""),
        Lift => mover("lift", LIFT_OPTIONS).tool_with("Lift", Stance::Rising, ""),
        Button => Schema::new("button", &[POSITION, NAME.called("a name")])
            .marker_never_hidden("O", [200, 110, 20])
            .tool_with("Button", Stance::Resting, "gate"),
        Water => Schema::new("water", &[CORNERS])
            .optional(&[COLOUR.or("0.1 0.36 0.45")])
            .marker_never_hidden("~", [30, 110, 170])
            .tool("Water"),
        Texture => Schema::new("texture", &[FILE]).options(&[TILE.or("2")]),
        Include => Schema::new("include", &[Field::new("file", Kind::Part)])
            .optional(&[POSITION.or("0 0 0"), YAW.or("0")])
            .marker_never_hidden("P", [20, 130, 130]),
        Title => Schema::new("title", &[CREDIT]).global(),
        Author => Schema::new("author", &[CREDIT]).global(),
        Music => Schema::new("music", &[FILE]).global(),
        Sound => Schema::new("sound", &[POSITION, FILE])
            .options(&[Field::number("radius", 0.1, 10_000.0).or("20").slider(2.0, 100.0)])
            .marker("♪", [90, 70, 170])
            .tool_with("Sound", Stance::Hanging, ""),
        Mod => Schema::new("mod", &[FILE]).global(),
        Start => Schema::new("f", &[POSITION])
            .optional(&[ANGLES])
            .global()
            .marker("S", [30, 140, 60])
            .tool_with("Start", Stance::FacingAway, ""),
        World => Schema::new("world", &[]).variants(WorldKeyword::SCHEMAS).global(),
        Sculpt => Schema::new("sculpt", &[Field::new("stroke", Kind::Choice(&STROKES)).called("a stroke"), POSITION])
            .options(&[
                Field::number("radius", 0.1, 500.0).or("8").slider(1.0, 40.0),
                Field::number("height", 0.0, 500.0).or("1").slider(0.1, 8.0),
            ])
            .global()
            .tool_with("{} ground", Stance::Brushed, ""),
        Sun => Schema::new("sun", &[Field::new("direction", Kind::Direction)])
            .optional(&[COLOUR])
            .options(&[Field::number("power", 0.0, 100.0).or("0.8"), OFF])
            .global(),
        Ambient => Schema::new("ambient", &[COLOUR]).global(),
        Sky => Schema::new("sky", &[Field::new("zenith", Kind::Colour), Field::new("horizon", Kind::Colour)])
            .options(&[
                Field::switch("day").role(Role::Preset),
                Field::switch("dusk").role(Role::Preset),
                Field::switch("night").role(Role::Preset),
                Field::new("image", Kind::File).role(Role::Preset),
            ])
            .global(),
        Fog => Schema::new("fog", &[Field::number("metres", 1.0, 1e6).called("fog")]).options(&[OFF]).global(),
        Light => Schema::new("light", &[POSITION])
            .optional(&[COLOUR])
            .options(&[POWER, LINEAR, QUADRATIC, GLOBE, RADIUS, NO_SHADOW])
            .marker("L", [190, 140, 10])
            .tool_with("Lamp", Stance::Hanging, "1 0.9 0.7"),
        Spot => Schema::new("spot", &[POSITION, TARGET])
            .optional(&[COLOUR])
            .options(&[BEAM, POWER, LINEAR, QUADRATIC, GLOBE, RADIUS, NO_SHADOW])
            .marker("L", [190, 140, 10])
            .tool_with("Spotlight", Stance::Hanging, ""),
        Pad => Schema::new("pad", &[POSITION, TARGET])
            .options(&[GROUND])
            .marker("J", [20, 120, 200])
            .tool("Jump pad"),
        Teleport => Schema::new("teleport", &[POSITION, TARGET])
            .optional(&[YAW])
            .options(&[GROUND])
            .marker("T", [140, 60, 200])
            .tool("Teleporter"),
        Hurt => Schema::new("hurt", &[CORNERS])
            .options(&[Field::integer("damage", 1.0, 10_000.0).or("50").slider(5.0, 500.0), GROUND])
            .marker_never_hidden("H", [200, 40, 30])
            .tool("Hurt zone"),
        Item => Schema::new("item", &[Field::new("kind", Kind::Item).called("a kind of item"), POSITION])
            .options(&[GROUND])
            .marker("+", [200, 70, 130])
            .tool("{}"),
        Bunny => Schema::new("bunny", &[POSITION]).global().marker("B", [130, 100, 70]).tool("Bunny"),
        Warren => Schema::new("warren", &[POSITION]).global().marker("W", [150, 90, 40]).tool("Warren"),
        Flag => Schema::new("flag", &[Field::new("team", Kind::Choice(&["red", "blue"])).called("a team"), POSITION])
            .options(&[GROUND])
            .global()
            .marker("F", [90, 90, 110])
            .tool("{} flag"),
    }
}

impl Keyword {
    /// The earlier line that gives this one its model or its texture.
    pub fn dependency(self) -> Option<Self> {
        self.schema().depends_on.and_then(Self::parse)
    }
}

const SIZE: Field = Field::number("size", 4.0, 2.0 * MAX_COORDINATE).slider(20.0, 400.0);
const HEIGHT: Field = Field::number("height", 0.0, 1000.0).slider(3.0, 30.0);
const GROUND_TEXTURE: Field = Field::new("texture", Kind::File).or("builtin:grass.png");
const GROUND_TILE: Field = TILE.or("6").slider(1.0, 20.0);
const CLIFF: Field = Field::new("cliff", Kind::File);
const PEAK: Field = Field::new("peak", Kind::File);
const PEAK_HEIGHT: Field = Field::number("peak_height", -1000.0, 1000.0);

keywords! {
    /// The word after `world`.
    enum WorldKeyword {
        Flat => Schema::new("flat", &[]).options(&[SIZE, GROUND_TEXTURE, GROUND_TILE, CLIFF, PEAK, PEAK_HEIGHT]),
        Hills => Schema::new("hills", &[]).options(&[
            SIZE,
            HEIGHT.or("7"),
            Field::integer("seed", 0.0, 16_000_000.0).or("1").slider(0.0, 100.0),
            GROUND_TEXTURE,
            GROUND_TILE,
            CLIFF,
            PEAK,
            PEAK_HEIGHT,
        ]),
        Terrain => Schema::new("terrain", &[]).options(&[
            Field::new("heightmap", Kind::File).role(Role::Required),
            SIZE.or("256"),
            HEIGHT.or("30").slider(3.0, 120.0),
            GROUND_TEXTURE,
            GROUND_TILE,
            CLIFF,
            PEAK,
            PEAK_HEIGHT,
        ]),
        Enclosed => Schema::new("enclosed", &[]).options(&[
            SIZE.or("60"),
            HEIGHT.or("7.5"),
            GROUND_TEXTURE,
            Field::new("walls", Kind::File).or("builtin:cinder.png"),
            Field::new("roof", Kind::SwitchOrFile).or("builtin:planks.png"),
            Field::new("wall_quads", Kind::Grid(MAX_QUADS)).called("a count of quads"),
            Field::new("ground_quads", Kind::Grid(MAX_QUADS)).called("a count of quads"),
        ]),
        None => Schema::new("none", &[]),
    }
}

#[test]
fn the_manual_has_every_keyword_and_every_option_with_its_default() {
    let manual = include_str!("../../docs/levels.md");
    for schema in Keyword::SCHEMAS {
        let name = schema.name;
        assert!([" ", "`"].iter().any(|end| manual.contains(&format!("`{name}{end}"))), "{name}");
        for variant in schema.variants {
            assert!(manual.contains(&format!("`{name} {}", variant.name)), "{}", variant.name);
        }
        for option in schema.variants.iter().chain([schema]).flat_map(|it| it.options) {
            let expected = match (option.kind, option.default) {
                (Kind::Yaw | Kind::SwitchOrFile, _) | (_, None) => option.name.to_owned(),
                (_, Some(default)) => format!("{}={default}", option.name),
            };
            assert!(manual.contains(&expected), "{name}: {expected}");
        }
    }
}

#[test]
fn each_dependency_is_a_keyword() {
    for keyword in Keyword::ALL {
        assert_eq!(keyword.dependency().map(Keyword::name), keyword.schema().depends_on);
    }
}
