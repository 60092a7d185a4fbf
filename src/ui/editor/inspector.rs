//! The panel that tunes the selection or, with none, the level as a whole.

use egui::{DragValue, RichText, Slider, SliderClamping, TextEdit, Ui};
use glam::Vec3;

use super::keys;
use super::panels::{CELL, cell, grid};
use super::viewport::Viewport;
use crate::assets::BUILT_IN;
use crate::assets::text::printable;
use crate::editor::{Editor, Motion, NO_TEXTURE, Statement, short};
use crate::level::schema::{Field, Kind, MAX_COORDINATE, Role};
use crate::level::tokens::{QUOTES, unquoted};
use crate::level::{Keyword, MAX_CREDIT_CHARACTERS, Rise};
use crate::view::hud::GOLD;

/// The options that a world keeps when its kind changes.
const KEPT_WORLD_OPTIONS: [&str; 2] = ["size", "texture"];

#[derive(Clone, Copy)]
enum Setting {
    Colour(Vec3),
    /// A field's name and value.
    Number(&'static str, f32),
    Offset(Vec3),
}

/// What can be typed for the selection as a whole.
#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Position,
    Size,
}

impl Setting {
    fn apply(self, statement: &mut Statement) {
        match self {
            Self::Colour(colour) => statement.set_colour(colour),
            Self::Number(name, value) => statement.set_number(name, value),
            Self::Offset(offset) => statement.set_offset(offset),
        }
    }
}

#[derive(Default)]
pub struct Inspector {
    /// The value of a slider that is held. It becomes one edit when the slider is let go.
    pending: Option<Setting>,
    typed: Option<(Measure, Vec3)>,
    /// The selection's name, while it is typed.
    name: String,
    /// The editor's revision when `pending` was set.
    revision: u64,
    /// The title and the author, while they are typed.
    credits: [String; 2],
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, viewport: &mut Viewport) {
        if self.revision != editor.revision {
            (self.pending, self.typed) = (None, None);
            self.revision = editor.revision;
        }
        let Some((line, mut first)) = editor.selected().next() else { return self.level(ui, editor) };
        let count = editor.selection().lines.len();
        let heading = if count == 1 { format!("Line {line}") } else { format!("{count} selected") };
        ui.label(RichText::new(heading).color(GOLD));
        ui.add(egui::Label::new(printable(first.code())).truncate());
        keys::buttons(ui, editor, viewport, &keys::FOR_THE_SELECTION);
        self.measures(ui, editor, first.shape().map(|it| it.bounds.size()).filter(|_| count == 1));
        if let Some(setting) = self.pending {
            setting.apply(&mut first);
        }
        if let Some(offset) = first.offset().and_then(|offset| vector(ui, "Slides", offset, editor.step)) {
            self.pending = Some(Setting::Offset(offset));
        }
        if first.schema().field("name").is_some() {
            self.name(ui, editor, &first);
        }
        switches(ui, editor, &first);
        rises(ui, editor, &first);
        for field in first.schema().fields() {
            self.slider(ui, field, first.number(field.name));
        }
        if let Some(colour) = first.colour() {
            self.colour_sliders(ui, colour);
        }
        if let Some(setting) = self.finished(ui) {
            editor.change(|statement| setting.apply(statement));
        }
    }

    fn measures(&mut self, ui: &mut Ui, editor: &mut Editor, size: Option<Vec3>) {
        let position = editor.position();
        for (measure, name, value) in [(Measure::Position, "At", position), (Measure::Size, "Size", size)] {
            let typed = self.typed.filter(|&(it, _)| it == measure).map(|(_, value)| value);
            if let Some(changed) = typed.or(value).and_then(|value| vector(ui, name, value, editor.step)) {
                self.typed = Some((measure, changed));
            }
        }
        match (self.typed.take_if(|_| !is_busy(ui)), position) {
            (Some((Measure::Position, to)), Some(from)) => editor.transform(Motion::Move(to - from)),
            (Some((Measure::Size, size)), _) => editor.resize(size),
            _ => {}
        }
    }

    /// A button sets off the doors and lifts of its name.
    fn name(&mut self, ui: &mut Ui, editor: &mut Editor, first: &Statement) {
        let field =
            ui.add(TextEdit::singleline(&mut self.name).char_limit(40).hint_text("name, for a button"));
        if field.lost_focus() {
            editor.change(|statement| statement.set_name("name", &self.name));
        } else if !field.has_focus() {
            self.name = printable(first.word("name").unwrap_or_default());
        }
    }

    /// Takes the pending setting, once the user has let go of its slider or has finished typing.
    fn finished(&mut self, ui: &Ui) -> Option<Setting> {
        self.pending.take_if(|_| !is_busy(ui))
    }

    /// Shows the field's slider, if it has one. A field with no value sets no limit, so its slider is at the top.
    fn slider(&mut self, ui: &mut Ui, field: &Field, value: Option<f32>) {
        let Some(range) = field.slider else { return };
        let mut value = value.unwrap_or(range.max);
        // A typed number may go past the slider's ends. The statement clamps it to what the parser takes.
        let slider = Slider::new(&mut value, range.min..=range.max).clamping(SliderClamping::Never);
        let slider = match field.kind {
            Kind::Integer(_) => slider.fixed_decimals(0),
            Kind::Angle(_) => slider.suffix("°"),
            _ => slider,
        };
        if ui.add(slider.text(field.name)).changed() && value.is_finite() {
            self.pending = Some(Setting::Number(field.name, value));
        }
    }

    fn colour_sliders(&mut self, ui: &mut Ui, mut colour: Vec3) {
        for (channel, name) in ["red", "green", "blue"].into_iter().enumerate() {
            if ui.add(Slider::new(&mut colour[channel], 0.0..=1.0).text(name)).changed() {
                self.pending = Some(Setting::Colour(colour));
            }
        }
    }

    fn level(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let name = printable(&editor.file().file_name().unwrap_or_default().to_string_lossy());
        ui.label(RichText::new(name).color(GOLD));
        for (draft, keyword) in self.credits.iter_mut().zip([Keyword::Title, Keyword::Author]) {
            credit(ui, editor, keyword, draft);
        }
        skies(ui, editor);
        world_kinds(ui, editor);
        self.world_sliders(ui, editor);
    }

    fn world_sliders(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let Some(mut world) = editor.global(Keyword::World) else { return };
        if let Some(setting) = self.pending {
            setting.apply(&mut world);
        }
        // An open world with no size grows to hold what is placed.
        let grown_size = editor.loaded().level.world.as_ref().map(|world| world.size);
        for field in world.schema().fields() {
            let fallback = if field.name == "size" { grown_size } else { None };
            self.slider(ui, field, world.number(field.name).or(fallback));
        }
        if let Some(setting) = self.finished(ui) {
            setting.apply(&mut world);
            editor.set_global(Keyword::World, Some(world.rest()));
        }
    }
}

fn is_busy(ui: &Ui) -> bool {
    ui.input(|input| input.pointer.primary_down()) || ui.ctx().text_edit_focused()
}

/// Three numbers to type or drag. Returns them if one has changed.
fn vector(ui: &mut Ui, name: &str, mut value: Vec3, step: f32) -> Option<Vec3> {
    let mut has_changed = false;
    ui.horizontal(|ui| {
        ui.add_sized([38.0, CELL.y], egui::Label::new(name));
        for part in value.as_mut() {
            let field = DragValue::new(part).speed(step / 10.0).custom_formatter(|it, _| short(it as f32));
            has_changed |= ui.add_sized([54.0, CELL.y], field).changed();
        }
    });
    (has_changed && value.abs().max_element() <= MAX_COORDINATE && value.is_finite()).then_some(value)
}

/// The panel of the tools that sculpt the ground.
pub fn ground_brush(ui: &mut Ui, editor: &mut Editor) {
    ui.label(RichText::new("The brush, in metres").color(GOLD));
    for (name, value) in [("radius", &mut editor.brush.radius), ("height", &mut editor.brush.height)] {
        if let Some(range) = Keyword::Sculpt.schema().field(name).and_then(|field| field.slider) {
            ui.add(Slider::new(value, range.min..=range.max).text(name));
        }
    }
    if ui.button("Clear all sculpting").clicked() {
        editor.clear_sculpting();
    }
}

fn switches(ui: &mut Ui, editor: &mut Editor, first: &Statement) {
    let switches = first.schema().options.iter().filter(|option| option.kind == Kind::Switch);
    grid(ui, switches, |ui, switch| {
        let is_on = first.words().has(switch.name);
        if cell(ui, switch.name, is_on) {
            editor.change(|statement| statement.set_option(switch.name, (!is_on).then_some("")));
        }
    });
}

fn rises(ui: &mut Ui, editor: &mut Editor, first: &Statement) {
    let Some(current) = first.shape().and_then(|shape| shape.form.rise()) else { return };
    grid(ui, Rise::ALL, |ui, rise| {
        if cell(ui, &format!("Climbs to {}", rise.name()), rise == current) {
            editor.change(|statement| statement.set_option("rise", Some(rise.name())));
        }
    });
}

fn credit(ui: &mut Ui, editor: &mut Editor, keyword: Keyword, draft: &mut String) {
    let field =
        ui.add(TextEdit::singleline(draft).char_limit(MAX_CREDIT_CHARACTERS).hint_text(keyword.name()));
    if field.lost_focus() {
        let text = printable(draft.trim()).replace(QUOTES, "'");
        let text = if text.contains('#') { format!("\"{text}\"") } else { text };
        editor.set_global(keyword, (!text.is_empty()).then_some(&text));
    } else if !field.has_focus() {
        *draft = editor.global(keyword).map(|it| unquoted(it.rest()).to_owned()).unwrap_or_default();
    }
}

fn skies(ui: &mut Ui, editor: &mut Editor) {
    let options = Keyword::Sky.schema().options.iter();
    let presets = options.filter(|it| it.role == Role::Preset && it.kind == Kind::Switch).map(|it| it.name);
    let current = match editor.global(Keyword::Sky) {
        Some(sky) => presets.clone().find(|preset| sky.words().has(preset)),
        None => presets.clone().next(),
    };
    grid(ui, presets, |ui, preset| {
        let is_current = current == Some(preset);
        if cell(ui, &format!("Sky: {preset}"), is_current) && !is_current {
            let sky = editor.global(Keyword::Sky);
            let rest: Vec<_> = [Some(preset), sky.as_ref().and_then(|it| it.words().option_word("image"))]
                .into_iter()
                .flatten()
                .collect();
            let rest = rest.join(" ");
            editor.set_global(Keyword::Sky, Some(&rest));
        }
    });
}

/// `terrain` takes the chosen texture as its heightmap.
fn world_kinds(ui: &mut Ui, editor: &mut Editor) {
    let world = editor.global(Keyword::World);
    let current = world.as_ref().map(|world| world.schema().name);
    grid(ui, Keyword::World.schema().variants, |ui, kind| {
        let (is_current, has_map) = (Some(kind.name) == current, kind.option("heightmap").is_some());
        if !cell(ui, &format!("World: {}", kind.name), is_current) || is_current && !has_map {
            return;
        }
        let image = unquoted(&editor.brush.texture);
        if has_map && (image.starts_with(BUILT_IN) || image == NO_TEXTURE) {
            let need = "Put a grey picture beside the level, and choose it below as its heightmap first";
            return editor.messages.push(need.to_owned());
        }
        let map = has_map.then(|| format!("heightmap=\"{image}\""));
        let kept = KEPT_WORLD_OPTIONS.into_iter().filter(|option| kind.option(option).is_some());
        let kept = kept.filter_map(|option| world.as_ref()?.words().option_word(option));
        let words: Vec<_> = [kind.name].into_iter().chain(map.as_deref()).chain(kept).collect();
        editor.set_global(Keyword::World, Some(&words.join(" ")));
    });
}
