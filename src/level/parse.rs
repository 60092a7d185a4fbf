//! Parses a level's lines into a [`Description`], and collects every problem.

use glam::Vec3;

use super::description::{BodyShape, Description, EntityLine, FileRef, ModelLine, Platform, Start};
use super::words::{MAX_COORDINATE, Words, keywords, split, strip_comment, unquoted};
use super::world::{WorldKeyword, WorldLine};
use crate::assets::text::{self, Line, Parsed, nearest_word, quoted};
use crate::assets::{Loader, foreign_format, is_model_name};
use crate::geom::{Aim, Pose, rotation};

keywords! {
    /// The first word of a line.
    enum Keyword {
        Model = "m", "m MODEL.obj TEXTURE.png";
        Entity = "e", "e X Y Z  PITCH YAW ROLL  SCALE [ground] [ghost] [animation=NAME]";
        Body = "i", "i HEIGHT WIDTH EYE";
        Platform = "p", "p X Y Z  X Y Z  R G B [glow]";
        PlatformAlias = "h", "h X Y Z  X Y Z  R G B [glow]";
        Start = "f", "f X Y Z  PITCH YAW ROLL";
        World = "world", "world flat, world hills or world enclosed";
        Texture = "texture", "texture FILE [tile=N]";
        Bunny = "bunny", "bunny X Y Z";
        Pad = "pad", "pad X Y Z  X Y Z [ground]";
        Teleport = "teleport", "teleport X Y Z  X Y Z  YAW [ground]";
        Hurt = "hurt", "hurt X Y Z  X Y Z [damage=N] [ground]";
        Item = "item", "item KIND X Y Z [ground]";
        Flag = "flag", "flag TEAM X Y Z [ground]";
        Sun = "sun", "sun X Y Z  R G B [power=N] [off]";
        Ambient = "ambient", "ambient R G B";
        Light = "light", "light X Y Z  R G B [power=N] [linear=N] [quadratic=N] [size=N] [radius=M] [noshadow]";
        Spot = "spot", "spot X Y Z  X Y Z  R G B [angle=45deg] [power=N] [linear=N] [quadratic=N] [size=N] [radius=M] [noshadow]";
        Sky = "sky", "sky [day] [dusk] [night] R G B  R G B";
        Fog = "fog", "fog METRES [off]";
    }
}

/// Returns `None` when the text is past a limit.
pub fn parse<'a>(file: &'a str, text: &'a str, loader: &mut Loader) -> Option<Description<'a>> {
    let mut parser = Parser { level: Description::default(), loader, model: None, texture: None, tile: 2.0 };
    for line in text::lines(file, text) {
        let result = parser.line(line).or_else(|problem| {
            if parser.loader.files.find_folder(&folder_of(line)) { parser.folder(line) } else { Err(problem) }
        });
        if let Err(problem) = result {
            parser.loader.problems.add(*problem);
        }
        if let Some(limit) = parser.limit_passed() {
            let problem = line.error("", format!("this line is past the limit of {limit}"));
            parser.loader.problems.add(problem.help("split the level, or remove some"));
            return None;
        }
    }
    Some(parser.level)
}

fn folder_of(line: Line) -> String {
    format!("{}/", unquoted(strip_comment(line)).replace('\\', "/").trim_end_matches('/'))
}

struct Parser<'a, 'l> {
    level: Description<'a>,
    loader: &'l mut Loader,
    /// The model for `e` lines. It is `Some(None)` after a bad `m` line, whose entities are dropped.
    model: Option<Option<usize>>,
    /// The texture for `p` lines.
    texture: Option<usize>,
    tile: f32,
}

impl<'a> Parser<'a, '_> {
    fn limit_passed(&self) -> Option<&'static str> {
        let level = &self.level;
        let limits = [
            (level.entities.len() > 200_000, "200,000 entities"),
            (level.platforms.len() > 20_000, "20,000 platforms"),
            (level.starts.len() + level.bunny_starts.len() > 20_000, "20,000 starts"),
            (level.models.len() + level.textures.len() > 20_000, "20,000 models and textures"),
            (level.folders.len() > 20_000, "20,000 assets directories"),
            (self.loader.problems.has_too_many_errors(), "1,000 errors"),
        ];
        limits.into_iter().find_map(|(passed, name)| passed.then_some(name)).or(level.triggers.limit_passed())
    }

    fn line(&mut self, line: Line<'a>) -> Parsed<()> {
        let code = strip_comment(line);
        let Some(first) = split(code).next() else { return Ok(()) };
        if unquoted(code).ends_with(['/', '\\']) {
            return self.folder(line);
        }
        let Some(keyword) = Keyword::parse(first) else { return self.bare_line(line, code, first) };
        let rest = code[first.len()..].trim_start();
        let words = || Words::new(line, rest, keyword.form());
        match keyword {
            Keyword::Model => self.model(line, rest),
            Keyword::Entity => self.entity(&words()?),
            Keyword::Body => self.body(&words()?),
            Keyword::Platform | Keyword::PlatformAlias => self.platform(&words()?),
            Keyword::Start => self.start(&words()?).map(|start| self.level.starts.push((start, line))),
            Keyword::World => self.world(line, rest),
            Keyword::Texture => self.platform_texture(line, rest),
            Keyword::Bunny => self.bunny(&words()?),
            Keyword::Pad => self.level.triggers.pad(&words()?),
            Keyword::Teleport => self.teleporter(&words()?),
            Keyword::Hurt => self.level.triggers.hurt_zone(&words()?),
            Keyword::Item => self.item(line, rest),
            Keyword::Flag => self.flag(line, rest),
            Keyword::Sun => self.level.lighting.sun(&words()?),
            Keyword::Ambient => self.level.lighting.ambient(&words()?),
            Keyword::Light => self.level.lighting.light(&words()?),
            Keyword::Spot => self.level.lighting.spot(&words()?),
            Keyword::Sky => self.level.lighting.sky(&words()?),
            Keyword::Fog => self.level.lighting.fog(&words()?),
        }
    }

    /// A line with no keyword is the player's start, or a mistake.
    fn bare_line(&mut self, line: Line<'a>, code: &'a str, first: &str) -> Parsed<()> {
        if first.starts_with(char::is_alphabetic) && text::parse_number::<f32>(first).is_none() {
            let spelled_out =
                [("model", "m"), ("entity", "e"), ("platform", "p"), ("start", "f"), ("fighter", "f")];
            let names = spelled_out.into_iter().chain(Keyword::names().map(|name| (name, name)));
            let nearest = nearest_word(first, names.clone().map(|(name, _)| name));
            let help = match names.into_iter().find(|&(name, _)| Some(name) == nearest) {
                Some((_, keyword)) => format!("did you mean `{keyword}`?"),
                None => {
                    "start a comment with `#`, and end the name of the assets directory with `/`".to_owned()
                }
            };
            return line.fail(first, format!("{} is not a keyword", quoted(first)), help);
        }
        let start = self.start(&Words::new(line, code, "X Y Z  PITCH YAW ROLL")?)?;
        if let Some((_, earlier)) = self.level.player {
            let message = format!("line {} already gives the player's position", earlier.number);
            return line.fail(
                "",
                message,
                "start this line with `f` for another start, or `e` for an entity",
            );
        }
        self.level.player = Some((start, line));
        Ok(())
    }

    fn folder(&mut self, line: Line<'a>) -> Parsed<()> {
        self.level.folders.push((folder_of(line), line));
        Ok(())
    }

    fn file_ref(&self, name: &'a str, line: Line<'a>) -> FileRef<'a> {
        FileRef { name: unquoted(name), line, folder: self.level.folders.len().saturating_sub(1) }
    }

    fn add_texture(&mut self, name: &'a str, line: Line<'a>) -> usize {
        self.level.textures.push(self.file_ref(name, line));
        self.level.textures.len() - 1
    }

    fn model(&mut self, line: Line<'a>, rest: &'a str) -> Parsed<()> {
        self.model = Some(None);
        let end_of = |word: &str| word.as_ptr().addr() - rest.as_ptr().addr() + word.len();
        let Some(last) = split(rest).find(|word| is_model_name(unquoted(word).trim_end_matches('\''))) else {
            if let Some((word, (what, help))) =
                split(rest).find_map(|it| Some((it, foreign_format(unquoted(it))?)))
            {
                return line.fail(
                    word,
                    format!("{} is {what}, not a model that can be placed", quoted(word)),
                    help,
                );
            }
            return line.fail(rest, "this names no model", "give a file that ends in .obj, .gltf or .glb");
        };
        let (name, texture) = rest.split_at(end_of(last));
        let texture = (!texture.is_empty()).then(|| self.add_texture(texture, line));
        self.level.models.push(ModelLine { file: self.file_ref(name, line), texture });
        self.model = Some(Some(self.level.models.len() - 1));
        Ok(())
    }

    fn entity(&mut self, words: &Words<'a>) -> Parsed<()> {
        let Some(model) = self.model else {
            return words.line.fail(
                "",
                "this entity comes before any model",
                "put a line like `m house.obj` above it",
            );
        };
        words.expect(&[3, 6, 7])?;
        let (position, angles, animation) =
            (words.point(0)?, self.angles(words)?, words.value_of("animation")?);
        let scale = words
            .values
            .get(6)
            .map_or(Ok(1.0), |word| words.number_in(word, 1e-6..=MAX_COORDINATE, "a scale"))?;
        self.level.entities.extend(model.map(|model| EntityLine {
            model,
            pose: Pose { position, rotation: rotation(angles.x, angles.y, angles.z), scale },
            solid: words.option("ghost").is_none(),
            on_ground: words.option("ground").is_some(),
            animation,
            line: words.line,
        }));
        Ok(())
    }

    fn start(&mut self, words: &Words) -> Parsed<Start> {
        words.expect(&[3, 6])?;
        let (position, Vec3 { x: pitch, y: yaw, .. }) = (words.point(0)?, self.angles(words)?);
        Ok(Start { position, aim: Aim::default().turned(yaw, pitch), line: words.line.number })
    }

    /// The angles after a position.
    fn angles(&mut self, words: &Words) -> Parsed<Vec3> {
        let angles = words.angles(3)?;
        self.doubt_radians(words.line, words.values.get(3..6).unwrap_or_default());
        Ok(angles)
    }

    /// An angle of over a full turn in radians was probably meant as degrees.
    fn doubt_radians(&mut self, line: Line, angles: &[&str]) {
        let is_doubtful =
            |word: &&&str| text::parse_number::<f32>(word).is_some_and(|angle| angle.abs() > 6.3);
        if let Some(word) = angles.iter().find(is_doubtful) {
            let problem = line.error(word, format!("{} is read as radians", quoted(word)));
            self.loader.problems.add(problem.help(format!("write `{word}deg` for degrees")).warning());
        }
    }

    /// buffdog and severin gave `i` three meanings and no version mark, so the values decide which is meant.
    fn body(&mut self, words: &Words) -> Parsed<()> {
        words.expect(&[3])?;
        let height = words.number_in(words.values[0], 0.1..=20.0, "a height")?;
        let width = words.number_in(words.values[1], 0.05..=20.0, "a width")?;
        let eye = words.number_in(words.values[2], 0.0..=height, "an eye height")?;
        let mut warn = |word, message: String, help: &str| {
            self.loader.problems.add(words.line.error(word, message).help(help).warning());
        };
        let (is_half_width, is_from_centre) = (width <= 0.3, eye <= height / 2.0);
        if is_half_width {
            let message = format!("read as buffdog's half-width, so fighters are {} m wide", 2.0 * width);
            warn(words.values[1], message, "write the full width to remove the doubt");
        }
        let start_height = if is_from_centre { height / 2.0 } else { 0.0 };
        if is_from_centre {
            let message =
                "read as late severin: the eye and the `f` positions are measured from the body's centre";
            warn(words.values[2], message.to_owned(), "measure both from the feet to remove the doubt");
        }
        let radius = if is_half_width { width } else { width / 2.0 };
        self.level.body = BodyShape { height, radius, eye: (eye + start_height).min(height - 0.01) };
        self.level.start_height = start_height;
        Ok(())
    }

    fn platform(&mut self, words: &Words) -> Parsed<()> {
        words.expect(&[6, 9])?;
        let bounds = words.volume(0)?;
        let colour = words.colour(6)?;
        let emissive = words.option("glow").is_some();
        let texture = self.texture;
        let tile = self.tile;
        let line = words.line.number;
        self.level.platforms.push(Platform { bounds, colour, texture, tile, emissive, line });
        Ok(())
    }

    fn platform_texture(&mut self, line: Line<'a>, rest: &'a str) -> Parsed<()> {
        let option = split(rest).last().filter(|word| word.contains('=')).unwrap_or("");
        let words = Words::new(line, option, Keyword::Texture.form())?;
        self.tile = words.option_in("tile", 0.01..=MAX_COORDINATE)?.unwrap_or(2.0);
        let name = if words.option("tile").is_some() {
            rest.rsplit_once(char::is_whitespace).unzip().0
        } else {
            Some(rest)
        };
        let Some(name) = name.filter(|name| !name.is_empty()) else {
            return words.fail("", "this names no texture");
        };
        self.texture = (!name.trim().eq_ignore_ascii_case("none")).then(|| self.add_texture(name, line));
        Ok(())
    }

    fn bunny(&mut self, words: &Words) -> Parsed<()> {
        words.expect(&[3])?;
        self.level.bunny_starts.push(words.point(0)?);
        Ok(())
    }

    fn teleporter(&mut self, words: &Words) -> Parsed<()> {
        words.expect(&[6, 7])?;
        let yaw = words.values.get(6).map(|word| words.angle_in(word)).transpose()?;
        self.doubt_radians(words.line, &words.values[6..]);
        self.level.triggers.teleporter(words, yaw)
    }

    fn item(&mut self, line: Line<'a>, rest: &'a str) -> Parsed<()> {
        let kind = split(rest).next().unwrap_or(rest);
        self.level.triggers.item(kind, &Words::new(line, &rest[kind.len()..], Keyword::Item.form())?)
    }

    fn flag(&mut self, line: Line<'a>, rest: &'a str) -> Parsed<()> {
        let team = split(rest).next().unwrap_or(rest);
        self.level.triggers.flag(team, &Words::new(line, &rest[team.len()..], Keyword::Flag.form())?)
    }

    fn world(&mut self, line: Line<'a>, rest: &'a str) -> Parsed<()> {
        let written = split(rest).next().unwrap_or(rest);
        let Some(kind) = WorldKeyword::parse(written) else {
            let help = match nearest_word(written, WorldKeyword::names()) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!("write {}", Keyword::World.form()),
            };
            return line.fail(written, format!("{} is not a kind of world", quoted(written)), help);
        };
        if self.level.world.is_some() {
            return line.fail(
                "",
                "a level has one world, and this is a second",
                "remove one of the two lines",
            );
        }
        let words = Words::new(line, &rest[written.len()..], kind.form())?;
        self.level.world = Some(WorldLine::parse(kind, &words, |name| self.add_texture(name, line))?);
        Ok(())
    }
}

#[test]
fn every_keyword_starts_its_own_form_and_is_in_the_manual() {
    let manual = include_str!("../../docs/levels.md");
    for name in Keyword::names() {
        assert_eq!(Keyword::parse(&name.to_uppercase()).unwrap().form().split(' ').next(), Some(name));
        assert!([" ", "`"].iter().any(|end| manual.contains(&format!("`{name}{end}"))), "{name}");
    }
}
