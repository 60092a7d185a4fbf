//! The panel that tunes the selection or, with none, the level as a whole.

use std::mem::discriminant;

use egui::{DragValue, RichText, Slider, SliderClamping, TextEdit, Ui};
use glam::Vec3;

use super::keys;
use super::panels::{CELL, cell, grid};
use super::viewport::Viewport;
use crate::assets::BUILT_IN;
use crate::assets::text::printable;
use crate::editor::{Editor, Motion, NO_TEXTURE, Statement, short};
use crate::level::schema::{Field, Kind, MAX_COORDINATE, Role};
use crate::level::tokens::{QUOTES, as_word, unquoted};
use crate::level::{Keyword, MAX_CREDIT_CHARACTERS, Rise};
use crate::view::hud::GOLD;

/// The options that a world keeps when its kind changes.
const KEPT_WORLD_OPTIONS: [&str; 2] = ["size", "texture"];

#[derive(Clone)]
enum Setting {
    Colour(Vec3),
    /// A field's name and value.
    Number(&'static str, f32),
    Offset(Vec3),
    Name(String),
    /// These two are of the selection as a whole.
    Position(Vec3),
    Size(Vec3),
}

impl Setting {
    fn apply(&self, statement: &mut Statement) {
        match *self {
            Self::Colour(colour) => statement.set_colour(colour),
            Self::Number(name, value) => statement.set_number(name, value),
            Self::Offset(offset) => statement.set_offset(offset),
            Self::Name(ref name) => statement.set_name("name", name),
            Self::Position(_) | Self::Size(_) => {}
        }
    }

    fn replaces(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(name, _), Self::Number(other, _)) => name == other,
            _ => discriminant(self) == discriminant(other),
        }
    }
}

#[derive(Default)]
pub struct Inspector {
    /// What is being dragged or typed. Each becomes one edit when that is over.
    pending: Vec<Setting>,
    /// The editor's revision when they were set.
    revision: u64,
    /// The title and the author, while they are typed.
    credits: [String; 2],
}

impl Inspector {
    /// Makes the edits that are finished. Call it before all else in a frame, because a click may change the selection.
    pub fn commit(&mut self, ui: &Ui, editor: &mut Editor) {
        let (is_down, is_pressed) = ui.input(|it| (it.pointer.primary_down(), it.pointer.primary_pressed()));
        if self.revision != editor.revision {
            self.pending.clear();
        }
        if is_pressed || !(is_down || ui.ctx().text_edit_focused()) {
            for setting in self.pending.drain(..) {
                match (&setting, editor.position(), editor.global(Keyword::World)) {
                    (&Setting::Position(to), Some(from), _) => editor.transform(Motion::Move(to - from)),
                    (&Setting::Size(size), ..) => editor.resize(size),
                    (_, Some(_), _) => editor.change(|statement| setting.apply(statement)),
                    (_, None, Some(mut world)) => {
                        setting.apply(&mut world);
                        editor.set_global(Keyword::World, Some(world.rest()));
                    }
                    (_, None, None) => {}
                }
            }
        }
        self.revision = editor.revision;
    }

    fn hold(&mut self, setting: Option<Setting>) {
        self.pending.retain(|it| setting.as_ref().is_none_or(|new| !new.replaces(it)));
        self.pending.extend(setting);
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, viewport: &mut Viewport) {
        let Some((line, first)) = editor.selected().next() else { return self.level(ui, editor) };
        let count = editor.selection().lines.len();
        let heading = if count == 1 { format!("Line {line}") } else { format!("{count} selected") };
        ui.label(RichText::new(heading).color(GOLD));
        ui.add(egui::Label::new(printable(first.code())).truncate());
        keys::buttons(ui, editor, viewport, &keys::FOR_THE_SELECTION);
        // A field that loses the focus writes its text again, which must not reach the next selection.
        ui.push_id((line, count, editor.selection().point), |ui| self.fields(ui, editor, first));
    }

    fn fields(&mut self, ui: &mut Ui, editor: &mut Editor, mut first: Statement) {
        let (mut position, mut name) = (editor.position(), printable(first.word("name").unwrap_or_default()));
        let mut size =
            first.shape().map(|it| it.bounds.size()).filter(|_| editor.selection().lines.len() == 1);
        for setting in &self.pending {
            match setting {
                Setting::Position(typed) => position = Some(*typed),
                Setting::Size(typed) => size = Some(*typed),
                Setting::Name(typed) => name.clone_from(typed),
                _ => setting.apply(&mut first),
            }
        }
        let mut row = |label, value: Option<Vec3>| vector(ui, label, value?, editor.step);
        self.hold(row("At", position).map(Setting::Position));
        self.hold(row("Size", size).map(Setting::Size));
        self.hold(row("Slides", first.offset()).map(Setting::Offset));
        if first.schema().field("name").is_some() {
            let field =
                ui.add(TextEdit::singleline(&mut name).char_limit(40).hint_text("name, for a button"));
            self.hold(field.changed().then_some(Setting::Name(name)));
        }
        switches(ui, editor, &first);
        rises(ui, editor, &first);
        for field in first.schema().fields() {
            self.slider(ui, field, first.number(field.name));
        }
        if let Some(colour) = first.colour() {
            self.colour_sliders(ui, colour);
        }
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
            self.hold(Some(Setting::Number(field.name, value)));
        }
    }

    fn colour_sliders(&mut self, ui: &mut Ui, mut colour: Vec3) {
        for (channel, name) in ["red", "green", "blue"].into_iter().enumerate() {
            if ui.add(Slider::new(&mut colour[channel], 0.0..=1.0).text(name)).changed() {
                self.hold(Some(Setting::Colour(colour)));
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
        self.pending.iter().for_each(|setting| setting.apply(&mut world));
        // An open world with no size grows to hold what is placed.
        let grown_size = editor.loaded().level.world.as_ref().map(|world| world.size);
        for field in world.schema().fields() {
            let fallback = if field.name == "size" { grown_size } else { None };
            self.slider(ui, field, world.number(field.name).or(fallback));
        }
    }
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
            let need = "Put a grey picture in the level's assets directory, and choose it below first";
            return editor.messages.push(need.to_owned());
        }
        let kept = KEPT_WORLD_OPTIONS.into_iter().filter(|option| kind.option(option).is_some());
        let kept = kept.filter_map(|option| world.as_ref()?.words().option_word(option));
        let words: Vec<_> = ["world", kind.name].into_iter().chain(kept).collect();
        let Some(mut new) = world.clone().filter(|_| is_current).or(Statement::parse(&words.join(" ")))
        else {
            return;
        };
        if has_map {
            new.set_option("heightmap", Some(&as_word(image)));
            editor.set_global_with_file(Keyword::World, new.rest());
        } else {
            editor.set_global(Keyword::World, Some(new.rest()));
        }
    });
}
