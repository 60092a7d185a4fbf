//! The level editor, without its screen. Each edit is a [`Patch`] to the file's text, and the picture follows by
//! the same hot reload as after a save from any other program.

mod analysis;
mod brush;
mod document;
mod edits;
mod encoding;
mod excerpt;
mod gesture;
mod hidden;
mod motion;
mod outline;
mod snapping;
mod statement;
pub mod survey;
mod tool;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use analysis::Analysis;
use anyhow::Result;
pub use brush::{Brush, NO_TEXTURE};
use document::{Document, NewLine, Patch};
use gesture::Gesture;
use glam::Vec3;
pub use hidden::Hidden;
pub use motion::Motion;
pub use outline::{Marker, Segment};
use snapping::Snapping;
pub use statement::{Statement, short};
pub use tool::Tool;

use crate::assets::{
    BUILT_IN, Blob, Problem, create_file, first_free_path, is_model_name, is_network_path, is_pack_name,
};
use crate::game::LoadedLevel;
use crate::game::navigation::trigger_checks;
use crate::geom::{Aabb, Aim, Hit, Ray};
use crate::level::Keyword;
use crate::level::schema::MAX_COORDINATE;

/// Of a box whose size is typed, in metres.
const MAX_SIZE: f32 = 10_000.0;

#[derive(Clone, Default)]
pub struct Selection {
    pub lines: BTreeSet<u32>,
    /// For one line with two points: the one that was clicked, which moves alone.
    pub point: Option<usize>,
}

/// What follows from the text, the selection and the level. It is made again when one of them changes.
#[derive(Default)]
pub struct Outlines {
    pub markers: Vec<Marker>,
    pub selected: Vec<Segment>,
    /// Of the selection, with its doors and lifts at rest.
    bounds: Option<Aabb>,
    pub arcs: Vec<Segment>,
    /// Those of all boxes, made on first use.
    boxes: OnceCell<Vec<Segment>>,
}

pub struct Editor {
    pub tool: Tool,
    pub brush: Brush,
    /// The grid, in metres.
    pub step: f32,
    /// Whether faces attract what is dragged near them.
    pub snaps_to_faces: bool,
    pub overlay: survey::SurveyOverlay,
    /// For the user, until they are taken.
    pub messages: Vec<String>,
    document: Document,
    /// It lags the document by one reload.
    loaded: Arc<LoadedLevel>,
    selection: Selection,
    /// It counts the changes of selection and of text. A drag that began before one must be dropped.
    pub revision: u64,
    outlines: Outlines,
    /// The lines about the whole level, which its panel reads every frame.
    globals: Vec<Statement>,
    gesture: Option<Gesture>,
    /// From the last original to its copy, while that copy is selected.
    copy_offset: Option<Vec3>,
    hidden: Hidden,
    trigger_problems: Analysis<Vec<Problem>>,
}

/// Only text can be edited, which a zip, a scene and a Quake III map are not.
pub fn reason_not_to_edit(level: &Path) -> Option<&'static str> {
    if is_pack_name(level) {
        Some("a zip cannot be edited; unzip it, and edit the level in it")
    } else if is_model_name(&level.to_string_lossy()) {
        Some(
            "a model cannot be edited; put it beside a level, and place it there with the editor's Model tool",
        )
    } else {
        None
    }
}

pub fn is_editable(level: &Path) -> bool {
    reason_not_to_edit(level).is_none()
}

impl Editor {
    pub fn open(file: &Path, loaded: Arc<LoadedLevel>) -> Result<Self> {
        let mut editor = Self {
            tool: Tool::Select,
            brush: Brush::default(),
            step: 0.5,
            snaps_to_faces: true,
            revision: 0,
            overlay: Default::default(),
            messages: Vec::new(),
            document: Document::open(file)?,
            loaded,
            selection: Selection::default(),
            outlines: Outlines::default(),
            globals: Vec::new(),
            gesture: None,
            copy_offset: None,
            hidden: Hidden::default(),
            trigger_problems: Analysis::default(),
        };
        editor.refresh();
        Ok(editor)
    }

    pub fn file(&self) -> &Path {
        &self.document.path
    }

    /// The file, as it was last read or saved.
    pub fn bytes(&self) -> &Blob {
        self.document.bytes()
    }

    pub fn loaded(&self) -> &Arc<LoadedLevel> {
        &self.loaded
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    pub fn outlines(&self) -> &Outlines {
        &self.outlines
    }

    /// Pads, teleporters, items and flags that cannot do their job, which loading does not find.
    pub fn trigger_problems(&self) -> &[Problem] {
        self.trigger_problems.newest.as_deref().unwrap_or_default()
    }

    /// The folder that the names in new lines are relative to, unless it is a network path, which is never opened.
    pub fn assets_folder(&self) -> Option<PathBuf> {
        let folder = edits::folders(&self.document).last().unwrap_or_default().replace('\\', "/");
        (!is_network_path(&folder)).then(|| Path::new(".").join(self.file().with_file_name("")).join(folder))
    }

    /// Call it once a frame, with the level that the game has.
    pub fn update(&mut self, loaded: &Arc<LoadedLevel>) {
        self.overlay.update(loaded);
        self.trigger_problems.update(loaded, |loaded| trigger_checks::problems(&loaded.level));
        if self.document.poll() {
            self.messages.push("Another program saved the file. Undo takes that back too.".to_owned());
            self.reset_selection();
        }
        if !Arc::ptr_eq(&std::mem::replace(&mut self.loaded, loaded.clone()), loaded) {
            self.refresh();
        }
    }

    /// Whether the level's line numbers are the document's.
    pub fn is_current(&self) -> bool {
        let bundle = &self.loaded.level.bundle;
        bundle.files.get(&bundle.main).is_some_and(|main| main.hash() == self.document.hash())
    }

    /// After a change of the text or of the level.
    fn refresh(&mut self) {
        let is_global = |text: &&str| {
            statement::keyword_of(text).is_some_and(|it| it.schema().is_global && !it.schema().is_placed())
        };
        self.globals = self
            .document
            .lines()
            .map(|line| line.text)
            .filter(is_global)
            .filter_map(Statement::parse)
            .collect();
        let hidden = self.hidden.lines_in(&self.document);
        self.outlines.markers = outline::markers(&self.document, &self.loaded.level);
        self.outlines.markers.retain(|marker| !hidden.contains(&marker.line));
        self.outlines.boxes.take();
        if self.is_current() || hidden.is_empty() {
            self.hidden.lines = hidden;
        }
        self.outlines.arcs = outline::pad_arcs(&self.loaded.level);
        self.outline_selection();
    }

    fn outline_selection(&mut self) {
        let level = &self.loaded.level;
        let mut selected: Vec<_> =
            self.selected().flat_map(|(_, it)| outline::of_statement(&it, level)).collect();
        let placed =
            self.selected().filter(|(_, it)| matches!(it.keyword, Keyword::Entity | Keyword::Include));
        let placed: BTreeSet<_> = placed.map(|(line, _)| line).collect();
        if self.is_current() && !placed.is_empty() {
            selected.extend(outline::of_colliders(level, |line| placed.contains(&line)));
        }
        self.outlines.bounds = Some(Aabb::around(selected.iter().flatten().copied()));
        selected.extend(self.selected().flat_map(|(_, it)| outline::of_path(&it)));
        self.outlines.selected = selected;
    }

    pub fn selected(&self) -> impl Iterator<Item = (u32, Statement)> {
        self.selection.lines.iter().filter_map(|&line| Some((line, edits::statement(&self.document, line)?)))
    }

    pub fn select(&mut self, mut selection: Selection) {
        let is_thing = |line| edits::statement(&self.document, line).is_some_and(|it| it.is_thing());
        selection.lines.retain(|&line| is_thing(line) && self.hidden.shows(line));
        (self.selection, self.copy_offset, self.revision) = (selection, None, self.revision + 1);
        self.outline_selection();
    }

    /// The lines whose position, or whose box's centre, `is_inside` accepts.
    pub fn lines_where(&self, is_inside: impl Fn(Vec3) -> bool) -> BTreeSet<u32> {
        let is_chosen = |it: Statement| {
            it.is_thing()
                && outline::anchors(&it, &self.loaded.level).first().is_some_and(|&at| is_inside(at))
        };
        self.document
            .lines()
            .filter(|line| Statement::parse(line.text).is_some_and(is_chosen))
            .map(|line| line.number)
            .collect()
    }

    /// What the selection turns and scales about: the middle of its foot, or its one point.
    pub fn pivot(&self) -> Option<Vec3> {
        let (_, first) = self.selected().next()?;
        if self.selection.lines.len() == 1 && (first.shape().is_none() || self.selection.point == Some(1)) {
            return outline::anchors(&first, &self.loaded.level)
                .get(self.selection.point.unwrap_or(0))
                .copied();
        }
        Some(self.bounds()).map(|bounds| bounds.centre().with_y(bounds.min.y))
    }

    pub fn bounds(&self) -> Aabb {
        self.outlines.bounds.unwrap_or(Aabb::EMPTY)
    }

    /// The lowest corner of the selection's box, or its one point.
    pub fn position(&self) -> Option<Vec3> {
        let is_box = self.selected().nth(1).is_some() || self.selected().next()?.1.shape().is_some();
        if is_box && self.selection.point != Some(1) { Some(self.bounds().min) } else { self.pivot() }
    }

    /// Gives each selected box this size. Its lowest corner stays.
    pub fn resize(&mut self, size: Vec3) {
        self.change(|statement| {
            if let Some(shape) = statement.shape() {
                let (min, size) = (shape.bounds.min, size.clamp(Vec3::splat(0.01), Vec3::splat(MAX_SIZE)));
                statement.set_shape(edits::with_bounds(shape, Aabb { min, max: min + size }));
            }
        });
    }

    fn snapping(&self) -> Snapping {
        let level = self.snaps_to_faces.then(|| self.loaded.clone());
        Snapping { step: self.step, level, ignored: self.hidden.lines.clone() }
    }

    /// A drag of the selection, ending against a face if one is near.
    pub fn snapped(&self, motion: Motion) -> Motion {
        let (Motion::Move(offset), Some(pivot)) = (motion, self.pivot()) else { return motion };
        let bounds = if self.position() == Some(pivot) { Aabb::around([pivot]) } else { self.bounds() };
        let mut snapping = self.snapping();
        snapping.ignored.extend(&self.selection.lines);
        Motion::Move(snapping.offset(bounds, offset))
    }

    pub fn hidden(&self) -> &Hidden {
        &self.hidden
    }

    /// Takes the selection out of the editor's view, or with none brings everything back. The file does not change.
    pub fn toggle_hiding(&mut self) {
        self.hidden.toggle(&self.document, &self.selection.lines);
        self.reset_selection();
    }

    pub fn box_outlines(&self) -> &[Segment] {
        let is_shown = |line| self.hidden.shows(line);
        self.outlines.boxes.get_or_init(|| outline::of_boxes(&self.loaded.level, is_shown))
    }

    /// The nearest surface, solid or not, with its line if that is known. Over a void it is the plane at height 0.
    pub fn pick(&self, ray: Ray) -> Option<(Hit, Option<u32>)> {
        let ground = || ray.hit_box(Aabb { min: Vec3::splat(-1e4), max: Vec3::new(1e4, 0.0, 1e4) });
        let found = self.loaded.level.pick_among(ray, |line| self.hidden.shows(line));
        let found = found.map(|(hit, line)| (hit, self.is_current().then_some(line)));
        found.or_else(|| Some((ground().filter(|hit| hit.fraction > 0.0)?, None)))
    }

    /// What a press here would begin, or what the tool needs. `None` if nothing is there.
    fn gesture_at(&self, ray: Ray) -> Option<Result<Gesture, &'static str>> {
        let (hit, line) = self.pick(ray)?;
        let under = line.and_then(|line| Some((line, edits::statement(&self.document, line)?)));
        let first_words = self.tool.first_words(&self.loaded.level);
        Some(Gesture::begin(self.tool, first_words, &self.brush, ray, hit, under, self.snapping()))
    }

    /// Begins to use the tool, unless that has begun.
    pub fn press(&mut self, ray: Ray) {
        match self.gesture_at(ray).filter(|_| self.gesture.is_none()) {
            Some(Ok(gesture)) => self.gesture = Some(gesture),
            Some(Err(need)) => self.messages.push(need.to_owned()),
            None => {}
        }
    }

    pub fn drag(&mut self, ray: Ray) {
        let hit = self.gesture.as_ref().and_then(|_| self.pick(ray));
        self.gesture.iter_mut().for_each(|gesture| gesture.drag(ray, hit.map(|(hit, _)| hit)));
    }

    pub fn release(&mut self, ray: Ray) {
        self.drag(ray);
        let Some(gesture) = self.gesture.take_if(Gesture::release) else { return };
        let mut made = gesture.statements();
        let patch = if let Some((line, _)) = gesture.target {
            let lines = made.into_iter().map(|it| NewLine::selected(it.text));
            Patch { replaced: [(line, lines.collect())].into(), appended: Vec::new() }
        } else {
            let button = made.iter_mut().find(|it| it.keyword == Keyword::Button);
            let named = button.and_then(|button| edits::connect(&self.document, &self.loaded.level, button));
            let mut patch =
                edits::add(&self.document, made.into_iter().map(Into::into).collect(), &self.brush);
            patch.replaced.extend(named);
            patch
        };
        self.commit(&patch);
        self.selection.point = None;
    }

    /// What the tool would make now. Before a press, that is what a click would.
    pub fn preview(&self, pointer: Ray) -> Vec<Statement> {
        let hovering = || Some(self.gesture_at(pointer)?.ok()?.statements());
        self.gesture.as_ref().map(Gesture::statements).or_else(hovering).unwrap_or_default()
    }

    pub fn outline_of(&self, statement: &Statement) -> Vec<Segment> {
        [outline::of_statement(statement, &self.loaded.level), outline::of_path(statement)].concat()
    }

    /// Drops the gesture, or else the tool, or else the selection. Returns whether there was any.
    pub fn cancel(&mut self) -> bool {
        if self.gesture.take().is_some() || std::mem::replace(&mut self.tool, Tool::Select) != Tool::Select {
            return true;
        }
        let had_selection = !self.selection.lines.is_empty();
        self.select(Selection::default());
        had_selection
    }

    pub fn choose(&mut self, tool: Tool) {
        (self.tool, self.gesture) = (tool, None);
    }

    fn commit(&mut self, patch: &Patch) {
        self.revision += 1;
        let result = self.document.apply(patch).inspect_err(|error| self.messages.push(format!("{error:#}")));
        (self.selection.lines, self.gesture) = (result.unwrap_or_default().into_iter().collect(), None);
        self.refresh();
    }

    /// Changes each selected line.
    pub fn change(&mut self, change: impl Fn(&mut Statement)) {
        self.commit(&edits::each(&self.document, &self.selection.lines, |mut statement| {
            change(&mut statement);
            vec![NewLine::selected(statement.text)]
        }));
    }

    pub fn transform(&mut self, motion: Motion) {
        if self.selection.lines.is_empty() {
            return;
        }
        if self
            .bounds()
            .corners()
            .iter()
            .any(|&corner| motion.point(corner).abs().max_element() > MAX_COORDINATE)
        {
            return self.messages.push("That would reach past the limit of 100 km".to_owned());
        }
        if let (Motion::Move(offset), Some(copy_offset)) = (motion, &mut self.copy_offset) {
            *copy_offset += offset;
        }
        let point = self.selection.point;
        self.change(|statement| motion.apply(statement, point));
    }

    /// The copy lies beside its original, toward `side`. A copy of that copy is as far again, which makes a row.
    pub fn duplicate(&mut self, side: Vec3) {
        let width = (self.bounds().size().dot(side.abs()) / self.step - 1e-3).ceil().max(1.0) * self.step;
        let copy_offset = *self.copy_offset.get_or_insert(side * width);
        self.selection.point = None;
        self.commit(&edits::duplicate(&self.document, &self.selection.lines, copy_offset));
    }

    pub fn delete(&mut self) {
        self.commit(&edits::delete(&self.document, &self.selection.lines));
    }

    /// Takes back all that the brush has done to the ground.
    pub fn clear_sculpting(&mut self) {
        let dabs = edits::statements(&self.document).filter(|(_, it)| it.keyword == Keyword::Sculpt);
        self.commit(&edits::delete(&self.document, &dabs.map(|(line, _)| line).collect()));
    }

    /// The selection as the text of a level.
    pub fn copy(&self) -> String {
        excerpt::write(&self.document, &self.selection.lines, Vec3::ZERO)
    }

    /// Adds what a text places, standing on what the `pointer` meets. With none it goes where the text says.
    pub fn paste(&mut self, text: &str, pointer: Option<Ray>) {
        let mut things = match excerpt::read(text) {
            Ok(things) => things,
            Err(cause) => return self.messages.push(cause.to_owned()),
        };
        if let Some((hit, _)) = pointer.and_then(|ray| self.pick(ray)) {
            excerpt::set_down(&mut things, hit.at, &self.snapping(), &self.loaded.level);
        }
        self.selection.point = None;
        self.commit(&edits::add(&self.document, things, &self.brush));
    }

    /// Moves the selection to a new file beside the level, and includes that. Starts and flags stay, as a part has none.
    pub fn make_part(&mut self) {
        let fits = |it: &Statement| !it.schema().is_global;
        let lines: BTreeSet<_> = self.selected().filter(|(_, it)| fits(it)).map(|(line, _)| line).collect();
        let (Some(&first), Some(pivot)) = (lines.first(), self.pivot()) else {
            return self
                .messages
                .push("Select what the part should hold first. It can hold no start or flag.".to_owned());
        };
        let origin = self.snapping().on_grid(pivot).with_y(0.0);
        let file = first_free_path(|number| self.file().with_file_name(format!("part-{number}.level")));
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if let Err(error) = create_file(&file, excerpt::write(&self.document, &lines, -origin).as_bytes()) {
            return self.messages.push(format!("cannot write {}: {error}", file.display()));
        }
        let mut patch = edits::delete(&self.document, &lines);
        let include = format!("include {name}  {}", statement::short_point(origin));
        patch.replaced.insert(first, vec![NewLine::selected(include)]);
        self.selection.point = None;
        self.commit(&patch);
    }

    /// Paints the selection, and what is drawn next.
    pub fn paint(&mut self, texture: &str) {
        self.brush.texture = texture.to_owned();
        match edits::paint(&self.document, &self.selection.lines, texture) {
            Some(patch) => self.commit(&patch),
            None => self.messages.push(
                "This level has several assets directories, so set its textures in the text".to_owned(),
            ),
        }
    }

    /// As `set_global`, for a line that names a file of the last assets directory.
    pub fn set_global_with_file(&mut self, keyword: Keyword, rest: &str) {
        if edits::folders(&self.document).count() > 1 && !rest.contains(BUILT_IN) {
            return self
                .messages
                .push("This level has several assets directories, so set that in the text".to_owned());
        }
        self.set_global(keyword, Some(rest));
    }

    pub fn global(&self, keyword: Keyword) -> Option<Statement> {
        self.globals.iter().rfind(|it| it.keyword == keyword).cloned()
    }

    /// Sets the level's one line with this keyword, or with no `rest` removes it.
    pub fn set_global(&mut self, keyword: Keyword, rest: Option<&str>) {
        self.commit(&edits::set_global(&self.document, keyword, rest));
    }

    pub fn undo(&mut self) {
        let result = self.document.undo();
        self.after_history_step(result, "undo");
    }

    pub fn redo(&mut self) {
        let result = self.document.redo();
        self.after_history_step(result, "redo");
    }

    fn after_history_step(&mut self, result: Result<bool>, verb: &str) {
        match result {
            Ok(true) => {}
            Ok(false) => self.messages.push(format!("There is nothing to {verb}")),
            Err(error) => self.messages.push(format!("{error:#}")),
        }
        self.reset_selection();
    }

    /// Puts an earlier version in place of the whole file. Undo takes that back.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let result = self.document.replace(bytes);
        self.reset_selection();
        result
    }

    /// After a change that may have moved any line.
    fn reset_selection(&mut self) {
        self.gesture = None;
        self.select(Selection::default());
        self.refresh();
    }

    /// The file as it would be if the player began under this eye, or at their own start if nothing is under it.
    pub fn starting_at(&self, eye: Vec3, aim: Aim) -> Blob {
        let level = &self.loaded.level;
        let ground = level.collision.cast(Ray { from: eye, delta: Vec3::NEG_Y * 500.0 });
        let feet = ground.map(|hit| {
            level.collision.nearest_free_position(level.body.at(hit.at + Vec3::Y * 0.01), |_| true)
        });
        self.document.preview(&feet.map_or(Patch::default(), |feet| {
            edits::start_at(&self.document, feet + Vec3::Y * 0.01, Aim { pitch: 0.0, ..aim })
        }))
    }
}

#[cfg(test)]
mod tests;
