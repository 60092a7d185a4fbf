//! The editor and the parser, on lines that are generated from the table of keywords.

use proptest::strategy::Union;

use super::*;
use crate::assets::{Bundle, linear_from_srgb};
use crate::editor::statement::keyword_of;
use crate::level::schema::{Field, Kind, Range, Role, Schema};
use crate::level::{LoadResult, WorldKind};

/// A part that shows where it was placed, and how it was turned.
const PART: &str = "teleport 0 0 0  1 0 0  0";

/// The files are tiny, and a platform far below stands in for the default world, so that a load is quick.
fn load_line(line: &str) -> LoadResult {
    let world = if keyword_of(line) == Some(Keyword::Sculpt) { "world flat size=8" } else { "" };
    let text = format!("m a hut.obj\n{line}\np 0 -99 0  1 -98 1\n{world}");
    let files = [
        ("a.level", text.as_bytes()),
        ("a part.level", PART.as_bytes()),
        ("my rules.toml", b""),
        ("a hut.obj", b"v 0 0 0\nv 1 0 0\nv 0 0 -1\nf 1 2 3"),
        ("brick.png", &crate::assets::tests::png()),
        ("a hum.wav", &crate::assets::tests::wav(1)),
    ];
    level::load(Files::in_memory(Arc::new(Bundle::of(&files))))
}

/// Every schema that a line can follow, with the words that such a line starts with.
fn forms() -> Vec<(Keyword, String, &'static Schema)> {
    let mut forms = Vec::new();
    for &keyword in Keyword::ALL {
        if keyword.schema().variants.is_empty() {
            forms.push((keyword, keyword.name().to_owned(), keyword.schema()));
        }
        for variant in keyword.schema().variants {
            forms.push((keyword, format!("{} {}", keyword.name(), variant.name), variant));
        }
    }
    forms
}

fn one_of(words: &[&str]) -> BoxedStrategy<String> {
    prop::sample::select(words.iter().map(|&word| word.to_owned()).collect::<Vec<_>>()).boxed()
}

fn joined(words: Vec<BoxedStrategy<String>>) -> BoxedStrategy<String> {
    words.prop_map(|words| words.join(" ")).boxed()
}

/// Text that the parser should take for this field.
fn valid_text(keyword: Keyword, field: &Field) -> BoxedStrategy<String> {
    let number = |min: f32, max: f32| (min..=max).prop_map(short).boxed();
    let point = || joined(vec![number(-30.0, 30.0), number(1.0, 9.0), number(-30.0, 30.0)]);
    let angle = || prop_oneof![number(-1.5, 1.5), number(-80.0, 80.0).prop_map(|it| it + "deg")].boxed();
    let usual = |range: Range| field.slider.unwrap_or(Range { min: range.min + 0.01, ..range });
    match field.kind {
        Kind::Point | Kind::Direction | Kind::Offset => point(),
        // The corners differ on every axis, so that the box has a volume.
        Kind::Corners => {
            let first = [number(-30.0, -1.0), number(6.0, 9.0), number(1.0, 30.0)];
            let second = [number(1.0, 30.0), number(1.0, 5.0), number(-30.0, -1.0)];
            joined([first, second].concat())
        }
        Kind::Colour => joined(vec![number(0.0, 1.0); 3]),
        Kind::Angles => joined(vec![angle(); 3]),
        Kind::Yaw => angle(),
        Kind::Angle(range) => number(range.min, range.max).prop_map(|it| it + "°").boxed(),
        // An eye must be under the top of its body.
        Kind::Number(_) if field.name == "eye" => number(0.0, 0.1),
        Kind::Number(range) => number(usual(range).min, usual(range).max),
        Kind::Integer(range) => (range.min as u32..=range.max as u32).prop_map(|it| it.to_string()).boxed(),
        Kind::Grid(limit) => (1..=limit, 1..=limit).prop_map(|(x, y)| format!("{x}x{y}")).boxed(),
        Kind::Choice(names) => one_of(names),
        Kind::Item => one_of(&["health", "Armor", "RAIL"]),
        Kind::Word => one_of(&["none"]),
        Kind::File if keyword == Keyword::Mod => one_of(&["my rules.toml", "\"my rules.toml\""]),
        Kind::File if matches!(keyword, Keyword::Music | Keyword::Sound) => {
            one_of(&["a hum.wav", "'a hum.wav'"])
        }
        Kind::File if field.name == "model" => one_of(&["\"a hut.obj\""]),
        Kind::File | Kind::SwitchOrFile => one_of(&["brick.png", "\"brick.png\""]),
        Kind::Model => one_of(&["a hut.obj", "'a hut.obj'"]),
        Kind::Part => one_of(&["a part.level", "\"a part.level\""]),
        Kind::Text(_) => one_of(&["Pit 2 of size=3", "\"Pit #2\""]),
        Kind::Switch => one_of(&[""]),
    }
}

/// A valid line with any of its optional fields, or with all of them if `is_full`.
fn valid_line(keyword: Keyword, first_words: &str, schema: &Schema, is_full: bool) -> BoxedStrategy<String> {
    let values: Vec<_> = schema.values().map(|field| valid_text(keyword, field)).collect();
    let least = if is_full { values.len() } else { schema.required_values.len() };
    let values = (least..=values.len(), values).prop_map(|(count, values)| values[..count].join("  "));
    let mut options = Vec::new();
    for option in schema.options.iter().filter(|option| option.role != Role::Exclusive) {
        let separator = if option.kind == Kind::Switch { "" } else { "=" };
        let name = one_of(&[option.name, &option.name.to_uppercase()]);
        let word = (name, valid_text(keyword, option)).prop_map(move |(name, text)| name + separator + &text);
        let is_needed = is_full || option.role == Role::Required;
        options.push(if is_needed { word.boxed() } else { prop_oneof![word, one_of(&[""])].boxed() });
    }
    let options = options.prop_shuffle().prop_map(|options| options.join("\t")).boxed();
    let first_words = one_of(&[first_words, &first_words.to_uppercase()]);
    joined(vec![first_words, values.boxed(), options, one_of(&["", "# 1 2 3 ghost"])])
}

/// One line of each form, so that no form is left to chance.
fn line_of_each_form(is_full: bool) -> Vec<BoxedStrategy<String>> {
    forms().iter().map(|(keyword, words, schema)| valid_line(*keyword, words, schema, is_full)).collect()
}

/// What the parser made of a line.
#[derive(Default)]
struct Loaded {
    points: Vec<Vec3>,
    bounds: Option<Aabb>,
    offset: Option<Vec3>,
    yaw: Option<f32>,
    /// In linear RGB, and multiplied by the line's power if it has one.
    colour: Option<Vec3>,
    numbers: Vec<(&'static str, Option<f32>)>,
}

impl Loaded {
    /// A new keyword needs an arm here, and `assert_agreement` fails until that has all that the editor shows.
    fn of(keyword: Keyword, level: &Level) -> Self {
        let triggers = &level.triggers;
        let at = |points: &[Vec3]| Self { points: points.to_vec(), ..Self::default() };
        match keyword {
            Keyword::Entity => {
                let pose = level.entities[0].pose;
                // Pitch and roll leave the heading of what faces ahead as it is.
                let yaw = Some(crate::geom::yaw_of(pose.rotation * Vec3::NEG_Z));
                Self { yaw, numbers: vec![("scale", Some(pose.scale))], ..at(&[pose.position]) }
            }
            Keyword::Platform | Keyword::PlatformAlias | Keyword::Ramp | Keyword::Stairs => {
                let platform = level.platforms[0];
                let colour = Some(platform.colour.unwrap_or(Vec3::ONE));
                Self { bounds: Some(platform.world_bounds()), colour, ..Self::default() }
            }
            Keyword::Door | Keyword::Lift => {
                let mover = &level.movers[0];
                Self {
                    bounds: Some(mover.platform.world_bounds()),
                    offset: Some(mover.travel),
                    colour: Some(mover.platform.colour.unwrap_or(Vec3::ONE)),
                    numbers: vec![("speed", Some(mover.speed)), ("wait", Some(mover.wait))],
                    ..Self::default()
                }
            }
            Keyword::Button => at(&[level.buttons[0].position]),
            Keyword::Water => {
                let water = &triggers.waters[0];
                Self { bounds: Some(water.bounds), colour: Some(water.colour), ..Self::default() }
            }
            Keyword::Sound => {
                let sound = &level.sounds.placed[0];
                Self { numbers: vec![("radius", Some(sound.radius))], ..at(&[sound.position]) }
            }
            Keyword::Sculpt => unreachable!("a level keeps only the ground that its dabs leave"),
            Keyword::Include => {
                Self { yaw: triggers.teleporters[0].yaw, ..at(&[triggers.teleporters[0].from]) }
            }
            Keyword::Start => Self { yaw: Some(level.starts[0].aim.yaw), ..at(&[level.starts[0].position]) },
            Keyword::Light | Keyword::Spot => {
                let lamp = level.lighting.lamps[0];
                let numbers = vec![
                    ("linear", Some(lamp.linear)),
                    ("quadratic", Some(lamp.quadratic)),
                    ("size", Some(lamp.size)),
                    ("radius", lamp.radius),
                    ("angle", lamp.cone.map(|cone| cone.outer.to_degrees())),
                ];
                let aim = lamp.cone.map(|cone| lamp.position + cone.axis);
                let points = [lamp.position].into_iter().chain(aim).collect();
                Self { points, colour: Some(lamp.colour), numbers, ..Self::default() }
            }
            Keyword::Pad => at(&[triggers.pads[0].from, triggers.pads[0].to]),
            Keyword::Teleport => {
                let teleporter = &triggers.teleporters[0];
                Self { yaw: teleporter.yaw, ..at(&[teleporter.from, teleporter.to]) }
            }
            Keyword::Hurt => {
                let zone = triggers.hurt_zones[0];
                let numbers = vec![("damage", Some(zone.damage as f32))];
                Self { bounds: Some(zone.bounds), numbers, ..Self::default() }
            }
            Keyword::Item => at(&[triggers.items[0].position]),
            Keyword::Warren => at(&level.warrens),
            Keyword::Bunny => at(&level.bunny_starts),
            Keyword::Flag => at(&Vec::from_iter(triggers.flag_positions().into_iter().flatten())),
            Keyword::World => {
                let Some(world) = &level.world else { return Self::default() };
                let mut numbers = vec![("size", Some(world.size)), ("tile", Some(world.tile))];
                match world.kind {
                    WorldKind::Flat => {}
                    WorldKind::Hills { height, seed } => {
                        numbers.extend([("height", Some(height)), ("seed", Some(seed as f32))]);
                    }
                    WorldKind::Enclosed { height, .. } | WorldKind::Heightmap { height } => {
                        numbers.push(("height", Some(height)))
                    }
                }
                Self { numbers, ..Self::default() }
            }
            Keyword::Model
            | Keyword::Body
            | Keyword::Texture
            | Keyword::Title
            | Keyword::Author
            | Keyword::Mod
            | Keyword::Music
            | Keyword::Sun
            | Keyword::Ambient
            | Keyword::Sky
            | Keyword::Fog => Self::default(),
        }
    }
}

#[track_caller]
fn load_without_errors(line: &str) -> Level {
    load_line(line).without_errors().unwrap_or_else(|problems| panic!("{line}: {problems}"))
}

/// The line loads, and all that the editor shows of it is what the parser made of it.
fn assert_agreement(statement: &Statement) {
    let text = &statement.text;
    let level = load_without_errors(text);
    if statement.keyword == Keyword::Sculpt {
        return assert!(level.world.unwrap().terrain.unwrap().is_sculpted, "{text}");
    }
    let loaded = Loaded::of(statement.keyword, &level);
    let is_near = |a: Vec3, b: Vec3| a.abs_diff_eq(b, 1e-3 + 1e-5 * a.length());
    let mut points = statement.points();
    assert_eq!(points.is_empty(), !statement.schema().is_placed(), "{text}");
    if let Some(shape) = statement.shape() {
        let (shown, real) = (shape.world_bounds(), loaded.bounds.expect(text));
        assert!(is_near(shown.min, real.min) && is_near(shown.max, real.max), "{text}");
    } else {
        if statement.keyword == Keyword::Spot {
            // A lamp keeps only the direction to its target.
            points[1] = points[0] + (points[1] - points[0]).normalize();
        }
        assert_eq!((points.len(), loaded.bounds), (loaded.points.len(), None), "{text}");
        assert!(points.iter().zip(&loaded.points).all(|(&a, &b)| is_near(a, b)), "{text}");
    }
    assert!(is_near(statement.offset().unwrap_or_default(), loaded.offset.unwrap_or_default()), "{text}");
    let heading = |yaw: Option<f32>| yaw.map_or(Vec3::ZERO, |yaw| Aim::from_yaw(yaw).forward());
    assert!(is_near(heading(statement.yaw()), heading(loaded.yaw)), "{text}");
    if statement.schema().is_placed() {
        let power = statement.number("power").unwrap_or(1.0);
        let shown = statement.colour().map_or(Vec3::NEG_ONE, |colour| linear_from_srgb(colour) * power);
        assert!(is_near(shown, loaded.colour.unwrap_or(Vec3::NEG_ONE)), "{text}");
    }
    for field in statement.schema().fields().filter(|field| field.slider.is_some() && field.name != "power") {
        let (_, real) = loaded.numbers.iter().find(|(name, _)| *name == field.name).expect(field.name);
        let shown = statement.number(field.name);
        // An open world with no size grows, and an enclosed one has a least height.
        let is_adjusted = statement.keyword == Keyword::World
            && shown.is_none_or(|shown| field.name == "height" && shown < 0.5);
        assert!(shown == *real || is_adjusted, "{text}: {} is {real:?}", field.name);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..crate::geom::testing::seeded_cases(12) })]

    #[test]
    fn the_editor_reads_every_keyword_as_the_parser_does(lines in line_of_each_form(false)) {
        for line in lines {
            assert_agreement(&Statement::parse(&line).unwrap());
        }
    }

    #[test]
    fn the_parser_reads_every_keyword_as_the_editor_wrote_it(
        lines in line_of_each_form(false),
        offset in [-9.0..9.0_f32, 0.0..4.0, -9.0..9.0],
        yaw in -3.0..3.0_f32,
        colour in [0.0..1.0_f32, 0.0..1.0, 0.0..1.0],
        // Most of these are past some field's limits.
        number in Union::new([-1.0..1.0_f32, 1.0..300.0]),
    ) {
        for line in lines {
            let mut statement = Statement::parse(&line).unwrap();
            let schema = statement.schema();
            let before = statement.points();
            Motion::Move(offset.into()).apply(&mut statement, None);
            for (old, new) in before.into_iter().zip(statement.points()) {
                prop_assert!((new - old).abs_diff_eq(offset.into(), 2e-3), "{}", statement.text);
            }
            Motion::Turn { pivot: Vec3::ZERO, yaw }.apply(&mut statement, None);
            statement.set_colour(colour.into());
            prop_assert!(statement.colour().is_none_or(|it| it.abs_diff_eq(colour.into(), 0.006)));
            for field in schema.fields().filter(|field| field.slider.is_some()) {
                let Range { min, max } = field.kind.range().unwrap();
                statement.set_number(field.name, number);
                let tolerance = if matches!(field.kind, Kind::Integer(_)) { 0.5 } else { 2e-3 };
                prop_assert!((statement.number(field.name).unwrap() - number.clamp(min, max)).abs() <= tolerance);
            }
            for switch in schema.options.iter().filter(|it| it.kind == Kind::Switch && it.role == Role::Optional) {
                let was_on = statement.words().has(switch.name);
                statement.set_option(switch.name, (!was_on).then_some(""));
                prop_assert_ne!(statement.words().has(switch.name), was_on);
            }
            prop_assert_eq!(statement.text.contains("# 1 2 3 ghost"), line.contains("# 1 2 3 ghost"));
            assert_agreement(&statement);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..crate::geom::testing::seeded_cases(1) })]

    /// A field that the parser forgot to read would take any word.
    #[test]
    fn a_wrong_word_in_any_field_is_an_error_at_that_word(lines in line_of_each_form(true)) {
        for line in lines {
            let statement = Statement::parse(&line).unwrap();
            let words = statement.words();
            for field in words.schema.fields() {
                let wrong = match field.kind {
                    Kind::Angle(range) | Kind::Number(range) | Kind::Integer(range) => short(range.max + 1.0),
                    Kind::Choice(_) | Kind::Item => "9z".to_owned(),
                    Kind::Switch | Kind::SwitchOrFile => continue,
                    kind if kind.is_name() => continue,
                    _ => "9z".to_owned(),
                };
                let last = words.written(field.name).last().unwrap();
                let mut text = line.clone();
                text.replace_range(crate::assets::text::range_of(last, &statement.text), &wrong);
                let problems = load_line(&text).problems;
                prop_assert_eq!(problems.errors(), 1, "{}", text);
                prop_assert!(problems.list().iter().any(|it| it.source[it.span.clone()] == wrong), "{}", text);
            }
        }
    }
}

#[test]
fn every_keyword_with_a_place_can_be_clicked_and_every_slider_is_within_its_limits() {
    for (_, name, schema) in forms() {
        let has_surface = schema.depends_on.is_some() || schema.name == "sculpt";
        assert_eq!(schema.marker.is_some() || has_surface, schema.is_placed(), "{name}");
        for field in schema.fields() {
            assert_eq!(schema.fields().filter(|other| other.name == field.name).count(), 1, "{name}");
            if let Some(slider) = field.slider {
                let limits = field.kind.range().unwrap();
                assert!(limits.min <= slider.min && slider.max <= limits.max, "{name}: {}", field.name);
            }
        }
    }
}

#[test]
fn every_tool_adds_a_line_that_loads_as_it_is_shown() {
    let mut fixture = Fixture::new("world flat\n");
    fs::write(fixture.folder.path().join("a hum.wav"), crate::assets::tests::wav(1)).unwrap();
    fixture.editor.brush.sound = Some("a hum.wav".to_owned());
    let level = fixture.editor.loaded().clone();
    let tools = Tool::all(&level.level);
    let labels: Vec<String> = tools.iter().map(|tool| tool.label(&level.level)).collect();
    for label in ["1 Select", "8 Lamp", "Model", "Megahealth", "Blue flag"] {
        assert_eq!(labels.iter().filter(|it| *it == label).count(), 1, "{labels:?}");
    }
    for tool in tools {
        let Tool::Add { keyword, .. } = tool else { continue };
        fixture.use_tool(tool, &[[[1.0, 0.0, 2.0], [4.0, 0.0, 6.0]], [[4.0, 1.0, 6.0]; 2]][..clicks(tool)]);
        let added = Statement::parse(fixture.text().lines().last().unwrap()).unwrap();
        assert_eq!(added.keyword, keyword);
        assert_agreement(&added);
        fixture.editor.undo();
        fixture.reload();
    }
}

fn clicks(tool: Tool) -> usize {
    if matches!(tool.input(), Some(tool::Input::Point | tool::Input::Trail)) { 1 } else { 2 }
}

#[test]
fn an_item_that_a_mod_adds_has_a_tool() {
    let mut fixture = Fixture::new("p -9 -1 -9  9 0 9\n");
    fs::write(fixture.folder.path().join("a.toml"), "[items.carrot]\nlike = \"health\"").unwrap();
    fixture.editor.set_global(Keyword::Mod, Some("a.toml"));
    let level = fixture.reload();
    let carrot = Tool::all(level).into_iter().find(|tool| tool.label(level) == "Carrot").unwrap();
    fixture.use_tool(carrot, &[[[1.0, 0.0, 2.0]; 2]]);
    assert!(fixture.text().ends_with("item carrot 1 0 2\n"));
    let level = fixture.reload();
    assert_eq!(level.rules.items.name_of(level.triggers.items[0].kind), "carrot");
}
