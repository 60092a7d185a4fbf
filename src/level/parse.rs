//! Parses a level's lines into a [`Description`], and collects every problem.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use typed_arena::Arena;

use super::description::{BodyShape, Description, EntityLine, FileRef, Folder, ModelLine, Start};
use super::includes::Includes;
use super::keyword::Keyword;
use super::placement::Placement;
use super::platform::{Form, Platform, Rise};
use super::words::{MAX_COORDINATE, Words, split, split_file_name, strip_comment, unquoted};
use super::world::{WorldKeyword, WorldLine};
use crate::assets::text::{self, Line, Parsed, nearest_word, printable, quoted};
use crate::assets::{Loader, Problem, foreign_format, is_model_name, join};
use crate::geom::{Aabb, Aim, Pose, rotation};

const MAX_CREDIT_CHARACTERS: usize = 80;

/// Returns `None` when the text is past a limit. `arena` gets the included files.
pub fn parse<'a>(
    file: &'a str,
    text: &'a str,
    arena: &'a Arena<String>,
    loader: &mut Loader,
) -> Option<Description<'a>> {
    let (level, reported, includes) = (Description::default(), BTreeSet::new(), Includes::new(arena));
    let mut parser = Parser {
        level,
        loader,
        includes,
        scope: Scope::new(None),
        pieces: 0,
        reported,
        named: BTreeMap::new(),
        has_stopped: false,
    };
    parser.file(file, text);
    (!parser.has_stopped).then_some(parser.level)
}

fn folder_of(line: Line) -> String {
    format!("{}/", unquoted(strip_comment(line)).replace('\\', "/").trim_end_matches('/'))
}

fn credit(line: Line, text: &str) -> Parsed<String> {
    match unquoted(text).chars().count() {
        1..=MAX_CREDIT_CHARACTERS => Ok(printable(unquoted(text))),
        0 => line.fail("", "this line has no text", "put text with a `#` in double quotes"),
        _ => line.fail(text, format!("this is longer than {MAX_CREDIT_CHARACTERS} characters"), "shorten it"),
    }
}

struct Parser<'a, 'l> {
    level: Description<'a>,
    loader: &'l mut Loader,
    includes: Includes<'a>,
    scope: Scope<'a>,
    /// Boxes, ramps and steps.
    pieces: usize,
    /// Lines of included files. Each is reported once, however often it is included.
    reported: BTreeSet<(String, u32)>,
    /// The index that each name of a model or a texture got, by its address. A part names them anew each time.
    named: BTreeMap<usize, usize>,
    has_stopped: bool,
}

/// What a line sets for those after it in the same file.
struct Scope<'a> {
    /// The model for `e` lines. It is `Some(None)` after a bad `m` line, whose entities are dropped.
    model: Option<Option<usize>>,
    /// The texture for platforms.
    texture: Option<usize>,
    tile: f32,
    included: Option<Included<'a>>,
}

#[derive(Clone, Copy)]
struct Included<'a> {
    name: &'a str,
    /// The file, or its assets directory.
    beside: &'a str,
    placement: Placement,
    /// The number of the outermost `include` line.
    placed_by: u32,
}

impl<'a> Scope<'a> {
    fn new(included: Option<Included<'a>>) -> Self {
        Self { model: None, texture: None, tile: 2.0, included }
    }
}

impl<'a> Parser<'a, '_> {
    fn file(&mut self, file: &'a str, text: &'a str) {
        for line in text::lines(file, text) {
            if let Err(problem) = self.line(line) {
                let is_folder =
                    self.scope.included.is_none() && self.loader.files.find_folder(&folder_of(line));
                if is_folder { self.folder(line) } else { self.report(*problem) }
            }
            if self.has_stopped || self.stop_if_past_a_limit(line) {
                return;
            }
        }
    }

    fn report(&mut self, problem: Problem) {
        if self.scope.included.is_none() || self.reported.insert((problem.file.clone(), problem.line)) {
            self.loader.problems.add(problem);
        }
    }

    fn stop_if_past_a_limit(&mut self, line: Line) -> bool {
        if let Some(limit) = self.limit_passed() {
            let problem = line.error("", format!("this line is past the limit of {limit}"));
            self.loader.problems.add(problem.help("split the level, or remove some"));
            self.has_stopped = true;
        }
        self.has_stopped
    }

    fn words(&self, line: Line<'a>, text: &'a str, keyword: Keyword) -> Parsed<Words<'a>> {
        Ok(Words::new(line, text, keyword.form())?
            .with(self.scope.included.map(|included| included.placement)))
    }

    fn placed_by(&self, line: Line) -> u32 {
        self.scope.included.map_or(line.number, |included| included.placed_by)
    }

    fn limit_passed(&self) -> Option<&'static str> {
        let level = &self.level;
        let limits = [
            (level.entities.len() > 200_000, "200,000 entities"),
            (level.platforms.len() > 20_000, "20,000 platforms"),
            (self.pieces > 100_000, "100,000 platforms and steps"),
            (level.starts.len() + level.bunny_starts.len() > 20_000, "20,000 starts"),
            (level.models.len() + level.textures.len() > 20_000, "20,000 models and textures"),
            (level.mods.len() > 64, "64 mods"),
            (level.folders.len() > 20_000, "20,000 assets directories"),
            (self.loader.problems.has_too_many_errors(), "1,000 errors"),
        ];
        let own = limits.into_iter().find_map(|(passed, name)| passed.then_some(name));
        own.or(level.triggers.limit_passed()).or(self.includes.limit_passed())
    }

    fn line(&mut self, line: Line<'a>) -> Parsed<()> {
        let code = strip_comment(line);
        let Some(first) = split(code).next() else { return Ok(()) };
        let keyword = Keyword::parse(first);
        // A credit is free text, so it is a folder only if there is one of that name.
        let is_folder = match keyword {
            Some(Keyword::Title | Keyword::Author) => self.loader.files.find_folder(&folder_of(line)),
            _ => unquoted(code).ends_with(['/', '\\']),
        };
        if is_folder {
            self.folder(line);
            return Ok(());
        }
        let is_global = keyword.map_or(text::parse_number::<f32>(first).is_some(), Keyword::is_global);
        if is_global && self.scope.included.is_some() {
            let problem = line.error(first, "this line has no effect in an included file");
            return Err(problem.help("move it to the level's own file").warning().into());
        }
        let Some(keyword) = keyword else { return self.bare_line(line, code, first) };
        let rest = code[first.len()..].trim_start();
        let placement = self.scope.included.map(|included| included.placement);
        let words = || Words::new(line, rest, keyword.form()).map(|words| words.with(placement));
        match keyword {
            Keyword::Model => self.model(line, rest),
            Keyword::Entity => self.entity(&words()?),
            Keyword::Body => self.body(&words()?),
            Keyword::Platform | Keyword::PlatformAlias => self.platform(&words()?, |_| Ok(Form::Block)),
            Keyword::Ramp => self.platform(&words()?, |words| Rise::parse(words).map(Form::Ramp)),
            Keyword::Stairs => self.platform(&words()?, |words| Rise::parse(words).map(Form::Stairs)),
            Keyword::Include => self.include(line, rest),
            Keyword::Title => credit(line, rest).map(|text| self.level.credits.title = Some(text)),
            Keyword::Author => credit(line, rest).map(|text| self.level.credits.author = Some(text)),
            Keyword::Mod => self.mod_file(line, rest),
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

    fn folder(&mut self, line: Line<'a>) {
        match &mut self.scope.included {
            Some(included) => included.beside = self.includes.keep(join(included.name, &folder_of(line))),
            None => self.level.folders.push((folder_of(line), line)),
        }
    }

    fn include(&mut self, line: Line<'a>, rest: &'a str) -> Parsed<()> {
        let (written, numbers) = split_file_name(rest);
        let words = self.words(line, numbers, Keyword::Include)?;
        if written.is_empty() {
            return words.fail("", "this names no file");
        }
        let position = if words.expect(&[0, 3, 4])? > 0 { words.point(0) } else { words.placed(Vec3::ZERO) }?;
        let placement = Placement {
            position,
            yaw: self.yaw(&words, words.values.get(3).copied())?.unwrap_or(words.yaw()),
        };
        let name =
            join(self.scope.included.map_or(self.loader.files.main(), |it| it.name), unquoted(written));
        let part = self.includes.open(&name, (line, written), self.loader)?;
        if !self.stop_if_past_a_limit(line) {
            let (name, placed_by) = (part.name, self.placed_by(line));
            let inner = Scope::new(Some(Included { name, beside: name, placement, placed_by }));
            let outer = std::mem::replace(&mut self.scope, inner);
            self.file(part.file, part.text);
            self.scope = outer;
        }
        self.includes.close();
        Ok(())
    }

    /// An angle that may be left out, with the turn of the `include` that it is in.
    fn yaw(&mut self, words: &Words, word: Option<&str>) -> Parsed<Option<f32>> {
        let yaw = word.map(|word| words.angle_in(word)).transpose()?;
        self.doubt_radians(words.line, word.as_slice());
        Ok(yaw.map(|yaw| yaw + words.yaw()))
    }

    fn file_ref(&self, name: &'a str, line: Line<'a>) -> FileRef<'a> {
        let own = Folder::Assets(self.level.folders.len().saturating_sub(1));
        FileRef {
            name: unquoted(name),
            line,
            folder: self.scope.included.map_or(own, |it| Folder::Beside(it.beside)),
        }
    }

    fn add_texture(&mut self, name: &'a str, line: Line<'a>) -> usize {
        let (file, textures) = (self.file_ref(name, line), &mut self.level.textures);
        *self.named.entry(name.as_ptr().addr()).or_insert_with(|| (textures.push(file), textures.len() - 1).1)
    }

    fn model(&mut self, line: Line<'a>, rest: &'a str) -> Parsed<()> {
        self.scope.model = Some(None);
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
        let (name, texture) = rest.split_at(text::range_of(last, rest).end);
        let texture = (!texture.is_empty()).then(|| self.add_texture(texture, line));
        let (model, models) =
            (ModelLine { file: self.file_ref(name, line), texture }, &mut self.level.models);
        let index = self
            .named
            .entry(name.as_ptr().addr())
            .or_insert_with(|| (models.push(model), models.len() - 1).1);
        self.scope.model = Some(Some(*index));
        Ok(())
    }

    fn mod_file(&mut self, line: Line<'a>, name: &'a str) -> Parsed<()> {
        if unquoted(name).is_empty() {
            return line.fail("", "this names no file", "write `mod FILE`");
        }
        self.level.mods.push(self.file_ref(name, line));
        Ok(())
    }

    fn entity(&mut self, words: &Words<'a>) -> Parsed<()> {
        let Some(model) = self.scope.model else {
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
        let placed_by = self.placed_by(words.line);
        self.level.entities.extend(model.map(|model| EntityLine {
            model,
            pose: Pose { position, rotation: rotation(angles.x, angles.y + words.yaw(), angles.z), scale },
            solid: words.option("ghost").is_none(),
            on_ground: words.option("ground").is_some(),
            animation,
            line: words.line,
            placed_by,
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
            self.report(problem.help(format!("write `{word}deg` for degrees")).warning());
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

    fn platform(&mut self, words: &Words, form: fn(&Words) -> Parsed<Form>) -> Parsed<()> {
        words.expect(&[6, 9])?;
        let mut bounds = words.written_volume(0)?;
        if words.placement.is_some() {
            let shift = words.placed(bounds.centre())? - bounds.centre();
            bounds = Aabb { min: bounds.min + shift, max: bounds.max + shift };
        }
        let platform = Platform {
            bounds,
            form: form(words)?,
            yaw: self.yaw(words, words.value_of("yaw")?)?.unwrap_or(words.yaw()),
            colour: words.colour(6)?,
            texture: self.scope.texture,
            tile: self.scope.tile,
            emissive: words.option("glow").is_some(),
            is_solid: words.option("ghost").is_none(),
            is_visible: words.option("invisible").is_none(),
            line: self.placed_by(words.line),
        };
        if platform.is_too_steep() {
            let problem = words.line.error("", "this is too steep to walk up");
            self.report(problem.help("make it longer, or check its `rise`").warning());
        }
        self.pieces += platform.piece_count();
        self.level.platforms.push(platform.squared());
        Ok(())
    }

    fn platform_texture(&mut self, line: Line<'a>, rest: &'a str) -> Parsed<()> {
        let option = split(rest).last().filter(|word| word.contains('=')).unwrap_or("");
        let words = Words::new(line, option, Keyword::Texture.form())?;
        self.scope.tile = words.option_in("tile", 0.01..=MAX_COORDINATE)?.unwrap_or(2.0);
        let name = if words.option("tile").is_some() {
            rest.rsplit_once(char::is_whitespace).unzip().0
        } else {
            Some(rest)
        };
        let Some(name) = name.filter(|name| !name.is_empty()) else {
            return words.fail("", "this names no texture");
        };
        self.scope.texture =
            (!name.trim().eq_ignore_ascii_case("none")).then(|| self.add_texture(name, line));
        Ok(())
    }

    fn bunny(&mut self, words: &Words) -> Parsed<()> {
        words.expect(&[3])?;
        self.level.bunny_starts.push(words.point(0)?);
        Ok(())
    }

    fn teleporter(&mut self, words: &Words) -> Parsed<()> {
        words.expect(&[6, 7])?;
        let yaw = self.yaw(words, words.values.get(6).copied())?;
        self.level.triggers.teleporter(words, yaw)
    }

    fn item(&mut self, line: Line<'a>, rest: &'a str) -> Parsed<()> {
        let kind = split(rest).next().unwrap_or(rest);
        self.level.triggers.item(kind, &self.words(line, &rest[kind.len()..], Keyword::Item)?)
    }

    fn flag(&mut self, line: Line<'a>, rest: &'a str) -> Parsed<()> {
        let team = split(rest).next().unwrap_or(rest);
        self.level.triggers.flag(team, &self.words(line, &rest[team.len()..], Keyword::Flag)?)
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
