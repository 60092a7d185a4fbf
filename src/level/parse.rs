//! Parses a level's lines into a [`Description`], and collects every problem.

use glam::Vec3;
use indexmap::{IndexMap, IndexSet};
use typed_arena::Arena;

use super::description::{BodyShape, Description, EntityLine, FileRef, Folder, ModelLine, SoundLine, Start};
use super::includes::Includes;
use super::keyword::Keyword;
use super::movers::{Button, Mover};
use super::origin::Origin;
use super::placement::Placement;
use super::platform::Platform;
use super::sculpt::Dab;
use super::tokens::{
    ends_model_name, is_alphabetic, split, split_keyword, split_word, strip_comment, unquoted,
};
use super::words::Words;
use super::world::WorldLine;
use crate::assets::text::{self, Line, Parsed, folded, nearest_word, quoted};
use crate::assets::{Loader, Problem, foreign_format, join};
use crate::geom::{Aim, Pose, rotation};

/// Returns `None` when the text is past a limit. `arena` gets the included files.
pub fn parse<'a>(
    file: &'a str,
    text: &'a str,
    arena: &'a Arena<String>,
    loader: &mut Loader,
) -> Option<Description<'a>> {
    let mut parser = Parser {
        level: Description::default(),
        loader,
        includes: Includes::new(arena),
        scope: Scope::new(None),
        pieces: 0,
        reported: IndexSet::new(),
        named: IndexMap::new(),
        has_stopped: false,
    };
    parser.file(file, text);
    (!parser.has_stopped).then_some(parser.level)
}

fn folder_of(line: Line) -> String {
    format!("{}/", unquoted(strip_comment(line)).replace('\\', "/").trim_end_matches('/'))
}

fn unknown_keyword<T>(line: Line, word: &str) -> Parsed<T> {
    let spelled_out = [("model", "m"), ("entity", "e"), ("platform", "p"), ("start", "f"), ("fighter", "f")];
    let mut names = spelled_out.into_iter().chain(Keyword::ALL.iter().map(|it| (it.name(), it.name())));
    let nearest = nearest_word(word, names.clone().map(|(name, _)| name));
    let help = match names.find(|&(name, _)| Some(name) == nearest) {
        Some((_, keyword)) => format!("did you mean `{keyword}`?"),
        None => "start a comment with `#`, and end the name of the assets directory with `/`".to_owned(),
    };
    line.fail(word, format!("{} is not a keyword", quoted(word)), help)
}

fn read_start(words: &Words) -> Parsed<Start> {
    let position = words.point("position")?;
    let Vec3 { x: pitch, y: yaw, .. } = words.angles("angles")?;
    Ok(Start { position, aim: Aim::default().turned(yaw, pitch), line: words.line.number, team: None })
}

struct Parser<'a, 'l> {
    level: Description<'a>,
    loader: &'l mut Loader,
    includes: Includes<'a>,
    scope: Scope<'a>,
    /// Boxes, ramps and steps.
    pieces: usize,
    /// Lines of included files. Each is reported once, however often it is included.
    reported: IndexSet<(String, u32)>,
    /// The index that each name of a model or a texture got, by its address. A part names them anew each time.
    named: IndexMap<usize, usize>,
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
            (level.warrens.len() > 256, "256 warrens"),
            (level.sounds.len() > 256, "256 sounds"),
            (level.dabs.len() > 50_000, "50,000 `sculpt` lines"),
            (level.models.len() + level.textures.len() > 20_000, "20,000 models and textures"),
            (level.mods.len() > 64, "64 mods"),
            (level.folders.len() > 20_000, "20,000 assets directories"),
            (self.loader.problems.has_too_many_errors(), "1,000 errors"),
        ];
        let own = limits.into_iter().find_map(|(passed, name)| passed.then_some(name));
        own.or(level.triggers.limit_passed())
            .or(level.machinery.limit_passed())
            .or(self.includes.limit_passed())
    }

    fn line(&mut self, line: Line<'a>) -> Parsed<()> {
        let code = strip_comment(line);
        if code.is_empty() {
            return Ok(());
        }
        let first = split_word(code).0;
        if self.names_folder(line, code, Keyword::parse(first)) {
            self.folder(line);
            return Ok(());
        }
        let (keyword, rest) = match split_keyword(code) {
            Some(found) => found,
            None if is_alphabetic(first) => return unknown_keyword(line, first),
            // Anything else, such as `1,5`, is taken for a start, so that the error is about its number.
            None => (Keyword::Start, code),
        };
        let mut words = Words::new(line, keyword, rest);
        if let Some(included) = self.scope.included {
            if keyword.schema().is_global && split_keyword(code).is_some() {
                let problem = line.error(first, "this line has no effect in an included file");
                return Err(problem.help("move it to the level's own file").warning().into());
            }
            words.placement = Some(included.placement);
        }
        if keyword == Keyword::Model {
            // If the line is wrong, its entities must not get the model before it.
            self.scope.model = Some(None);
        }
        words.check()?;
        self.apply(&words, rest.len() < code.len())?;
        if let Some(warning) = words.radians_warning() {
            self.report(warning);
        }
        Ok(())
    }

    /// Whether a line is an assets directory. A line that fails is also tried as one.
    fn names_folder(&mut self, line: Line, code: &str, keyword: Option<Keyword>) -> bool {
        let has_slash = unquoted(code).ends_with(['/', '\\']);
        match keyword {
            // A credit is free text, so it is a folder only if there is one of that name.
            Some(Keyword::Title | Keyword::Author) => self.loader.files.find_folder(&folder_of(line)),
            // Any text is a valid file name, so a folder such as `mod files` would never be tried.
            Some(Keyword::Mod | Keyword::Music) => {
                has_slash || self.loader.files.find_folder(&folder_of(line))
            }
            _ => has_slash,
        }
    }

    /// Adds a checked line to the description.
    fn apply(&mut self, words: &Words<'a>, has_keyword: bool) -> Parsed<()> {
        let level = &mut self.level;
        match words.keyword {
            Keyword::Model => self.model(words)?,
            Keyword::Entity => self.entity(words)?,
            Keyword::Body => self.body(words)?,
            Keyword::Platform | Keyword::PlatformAlias | Keyword::Ramp | Keyword::Stairs => {
                self.platform(words)?
            }
            Keyword::Door | Keyword::Lift => self.mover(words)?,
            Keyword::Button => self.button(words)?,
            Keyword::Water => level.triggers.water(words)?,
            Keyword::Music => self.level.music = Some(self.file_ref(words.name("file")?, words.line)),
            Keyword::Sound => {
                let (position, radius) = (words.point("position")?, words.number("radius")?);
                let file = self.file_ref(words.name("file")?, words.line);
                self.level.sounds.push(SoundLine { file, position, radius });
            }
            Keyword::Texture => self.platform_texture(words)?,
            Keyword::Include => self.include(words)?,
            Keyword::Title => level.credits.title = Some(words.text("text")?),
            Keyword::Author => level.credits.author = Some(words.text("text")?),
            Keyword::Mod => {
                let file = self.file_ref(words.name("file")?, words.line);
                self.level.mods.push(file);
            }
            Keyword::Start if has_keyword => level.starts.push((read_start(words)?, words.line)),
            Keyword::Start => self.player_start(words)?,
            Keyword::World => self.world(words)?,
            Keyword::Sculpt => level.dabs.push((Dab::read(words)?, words.line)),
            Keyword::Sun => level.lighting.sun(words)?,
            Keyword::Ambient => level.lighting.ambient(words)?,
            Keyword::Sky => self.sky(words)?,
            Keyword::Fog => level.lighting.fog(words)?,
            Keyword::Light => level.lighting.lamp(words, None)?,
            Keyword::Spot => level.lighting.spot(words)?,
            Keyword::Pad => level.triggers.pad(words)?,
            Keyword::Teleport => level.triggers.teleporter(words)?,
            Keyword::Hurt => level.triggers.hurt_zone(words)?,
            Keyword::Item => level.triggers.item(words)?,
            Keyword::Warren => level.warrens.push(words.point("position")?),
            Keyword::Bunny => level.bunny_starts.push(words.point("position")?),
            Keyword::Flag => level.triggers.flag(words)?,
        }
        Ok(())
    }

    fn player_start(&mut self, words: &Words<'a>) -> Parsed<()> {
        let start = read_start(words)?;
        if let Some((_, earlier)) = self.level.player {
            let message = format!("line {} already gives the player's position", earlier.number);
            let help = "start this line with `f` for another start, or `e` for an entity";
            return words.line.fail("", message, help);
        }
        self.level.player = Some((start, words.line));
        Ok(())
    }

    fn folder(&mut self, line: Line<'a>) {
        match &mut self.scope.included {
            Some(included) => included.beside = self.includes.keep(join(included.name, &folder_of(line))),
            None => self.level.folders.push((folder_of(line), line)),
        }
    }

    fn include(&mut self, words: &Words<'a>) -> Parsed<()> {
        let (line, written) = (words.line, words.name("file")?);
        let placement =
            Placement { position: words.point("position")?, yaw: words.angle("yaw")? + words.turn() };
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

    fn file_ref(&self, name: &'a str, line: Line<'a>) -> FileRef<'a> {
        let own = Folder::Assets(self.level.folders.len().saturating_sub(1));
        FileRef {
            name: unquoted(name),
            line,
            folder: self.scope.included.map_or(own, |it| Folder::Beside(it.beside)),
        }
    }

    fn add_texture(&mut self, name: &'a str, line: Line<'a>) -> usize {
        let file = self.file_ref(name, line);
        *self.named.entry(name.as_ptr().addr()).or_insert_with(|| {
            self.level.textures.push(file);
            self.level.textures.len() - 1
        })
    }

    fn model(&mut self, words: &Words<'a>) -> Parsed<()> {
        let (line, name) = (words.line, words.name("model")?);
        if !split(name).any(ends_model_name) {
            for word in split(name) {
                if let Some((what, help)) = foreign_format(unquoted(word)) {
                    let message = format!("{} is {what}, not a model that can be placed", quoted(word));
                    return line.fail(word, message, help);
                }
            }
            return line.fail(
                name,
                "this names no model",
                "give a file that ends in .obj, .gltf, .glb, .bsp or .pk3",
            );
        }
        let texture = words.optional_name("texture")?.map(|texture| self.add_texture(texture, line));
        self.scope.model = Some(Some(self.add_model(name, texture, line)));
        Ok(())
    }

    fn add_model(&mut self, name: &'a str, texture: Option<usize>, line: Line<'a>) -> usize {
        let model = ModelLine { file: self.file_ref(name, line), texture };
        *self.named.entry(name.as_ptr().addr()).or_insert_with(|| {
            self.level.models.push(model);
            self.level.models.len() - 1
        })
    }

    fn entity(&mut self, words: &Words<'a>) -> Parsed<()> {
        let Some(model) = self.scope.model else {
            let help = "put a line like `m house.obj` above it";
            return words.line.fail("", "this entity comes before any model", help);
        };
        let position = words.point("position")?;
        let angles = words.angles("angles")?;
        let rotation = rotation(angles.x, angles.y + words.turn(), angles.z);
        let pose = Pose { position, rotation, scale: words.number("scale")? };
        let animation = words.optional_name("animation")?;
        if let Some(model) = model {
            self.level.entities.push(EntityLine {
                model,
                pose,
                solid: !words.has("ghost"),
                on_ground: words.has("ground"),
                animation,
                line: words.line,
                placed_by: self.placed_by(words.line),
            });
        }
        Ok(())
    }

    /// buffdog and severin gave `i` three meanings and no version mark, so the values decide which is meant.
    fn body(&mut self, words: &Words) -> Parsed<()> {
        let height = words.number("height")?;
        let width = words.number("width")?;
        let eye = words.number_up_to("eye", height)?;
        let mut warn = |word, message: String, help: &str| {
            self.loader.problems.add(words.line.error(word, message).help(help).warning());
        };
        let (is_half_width, is_from_centre) = (width <= 0.3, eye <= height / 2.0);
        if is_half_width {
            let message = format!("read as buffdog's half-width, so fighters are {} m wide", 2.0 * width);
            warn(words.name("width")?, message, "write the full width to remove the doubt");
        }
        let start_height = if is_from_centre { height / 2.0 } else { 0.0 };
        if is_from_centre {
            let message =
                "read as late severin: the eye and the `f` positions are measured from the body's centre";
            warn(words.name("eye")?, message.to_owned(), "measure both from the feet to remove the doubt");
        }
        let radius = if is_half_width { width } else { width / 2.0 };
        self.level.body = BodyShape { height, radius, eye: (eye + start_height).min(height - 0.01) };
        self.level.start_height = start_height;
        Ok(())
    }

    /// The box of a line, with the texture that is in force.
    fn painted_box(&self, words: &Words) -> Parsed<Platform> {
        let (texture, tile, line) = (self.scope.texture, self.scope.tile, self.placed_by(words.line));
        Ok(Platform { texture, tile, line, ..Platform::read(words)? })
    }

    fn mover(&mut self, words: &Words<'a>) -> Parsed<()> {
        let (platform, model) = (self.painted_box(words)?, words.optional_name("model")?);
        // A model needs the whole of its turn.
        let mut mover = Mover::read(words, if model.is_some() { platform } else { platform.squared() })?;
        mover.model = model.map(|name| (self.add_model(name, None, words.line), Pose::IDENTITY));
        self.level.machinery.movers.push(mover);
        Ok(())
    }

    fn button(&mut self, words: &Words) -> Parsed<()> {
        self.level.machinery.buttons.push(Button {
            position: words.point("position")?,
            name: folded(unquoted(words.name("name")?)),
            movers: Vec::new(),
            line: self.placed_by(words.line),
            origin: Origin::new(words.line),
        });
        Ok(())
    }

    fn platform(&mut self, words: &Words) -> Parsed<()> {
        let platform = self.painted_box(words)?;
        if platform.is_too_steep() {
            let problem = words.line.error("", "this is too steep to walk up");
            self.report(problem.help("make it longer, or check its `rise`").warning());
        }
        self.pieces += platform.piece_count();
        self.level.platforms.push(platform.squared());
        Ok(())
    }

    fn platform_texture(&mut self, words: &Words<'a>) -> Parsed<()> {
        let name = words.name("file")?;
        self.scope.tile = words.number("tile")?;
        self.scope.texture = (!name.eq_ignore_ascii_case("none")).then(|| self.add_texture(name, words.line));
        Ok(())
    }

    fn sky(&mut self, words: &Words<'a>) -> Parsed<()> {
        let picture = words.optional_name("image")?.map(|name| self.add_texture(name, words.line));
        self.level.lighting.sky(words, picture)
    }

    fn world(&mut self, words: &Words<'a>) -> Parsed<()> {
        if self.level.has_world_line {
            let message = "a level has one world, and this is a second";
            return words.line.fail("", message, "remove one of the two lines");
        }
        let heightmap = words.schema.option("heightmap").map(|it| words.name(it.name)).transpose()?;
        self.level.world = WorldLine::read(words, |name| self.add_texture(name, words.line))?;
        self.level.heightmap = heightmap.map(|name| self.file_ref(name, words.line));
        self.level.has_world_line = true;
        Ok(())
    }
}
