//! The panel that tunes the selection or, with none, the level as a whole.

use std::ops::RangeInclusive;

use egui::{RichText, Slider, TextEdit, Ui};
use glam::Vec3;

use super::keys;
use super::panels::{cell, grid};
use super::viewport::Viewport;
use crate::assets::text::{parse_number, printable};
use crate::editor::{Editor, Statement, short};
use crate::level::words::unquoted;
use crate::level::{Keyword, Rise};
use crate::view::hud::GOLD;

/// Each with its range, its unit and its default.
const NUMBERS: [(&str, RangeInclusive<f32>, &str, f32); 5] = [
    ("power", 0.0..=20.0, "", 3.0),
    ("radius", 1.0..=60.0, "", 60.0),
    ("size", 0.0..=1.0, "", 0.25),
    ("angle", 5.0..=90.0, "deg", 45.0),
    ("damage", 5.0..=500.0, "", 50.0),
];
const SWITCHES: [&str; 4] = ["glow", "ghost", "invisible", "noshadow"];

#[derive(Clone, Copy)]
enum Setting {
    Colour(Vec3),
    /// An option's name, value and unit.
    Number(&'static str, f32, &'static str),
}

impl Setting {
    fn apply(self, statement: &mut Statement) {
        match self {
            Self::Colour(colour) => statement.set_colour(colour),
            Self::Number(name, value, unit)
                if statement.takes(name) || statement.keyword == Keyword::World =>
            {
                statement.set_option(name, Some(&(short(value) + unit)));
            }
            Self::Number(..) => {}
        }
    }
}

#[derive(Default)]
pub struct Inspector {
    /// While a slider is held. It is one edit, made when that is let go.
    pending: Option<Setting>,
    /// The editor's, when that was set.
    revision: u64,
    /// The title and the author, while they are typed.
    credits: [String; 2],
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, viewport: &mut Viewport) {
        self.pending.take_if(|_| self.revision != editor.revision);
        self.revision = editor.revision;
        let Some((line, mut first)) = editor.selected().next() else { return self.level(ui, editor) };
        let count = editor.selection().lines.len();
        ui.label(
            RichText::new(if count == 1 { format!("Line {line}") } else { format!("{count} selected") })
                .color(GOLD),
        );
        ui.add(egui::Label::new(printable(first.code())).truncate());
        keys::buttons(ui, editor, viewport, &keys::FOR_THE_SELECTION);
        ui.label("Arrows move it, with Shift up and down. + and − scale it.");
        self.pending.inspect(|setting| setting.apply(&mut first));
        let switches = SWITCHES.into_iter().filter(|name| first.takes(name));
        grid(ui, switches, |ui, name| {
            let is_on = first.option(name).is_some();
            if cell(ui, name, is_on) {
                editor.change(|it| _ = it.takes(name).then(|| it.set_option(name, (!is_on).then_some(""))));
            }
        });
        let rises = first
            .shape()
            .and_then(|shape| shape.form.rise())
            .into_iter()
            .flat_map(|now| Rise::ALL.map(|it| (it, it == now)));
        grid(ui, rises, |ui, (rise, is_on)| {
            if cell(ui, &format!("Climbs to {}", rise.name()), is_on) {
                editor.change(|it| _ = it.takes("rise").then(|| it.set_option("rise", Some(rise.name()))));
            }
        });
        for number in NUMBERS.into_iter().filter(|(name, ..)| first.takes(name)) {
            self.slider(ui, &first, number);
        }
        if let Some(mut colour) = first.colour() {
            let sliders = colour.as_mut().iter_mut().zip(["red", "green", "blue"]);
            if sliders.fold(false, |any, (part, name)| {
                ui.add(Slider::new(part, 0.0..=1.0).text(name)).changed() | any
            }) {
                self.pending = Some(Setting::Colour(colour));
            }
        }
        self.finished(ui).inspect(|setting| editor.change(|statement| setting.apply(statement)));
    }

    fn finished(&mut self, ui: &Ui) -> Option<Setting> {
        self.pending
            .take_if(|_| !ui.input(|input| input.pointer.primary_down()) && !ui.ctx().text_edit_focused())
    }

    fn slider(
        &mut self,
        ui: &mut Ui,
        of: &Statement,
        (name, range, unit, default): (&'static str, RangeInclusive<f32>, &'static str, f32),
    ) {
        let mut value =
            of.option(name).and_then(|word| parse_number(word.trim_end_matches(unit))).unwrap_or(default);
        if ui.add(Slider::new(&mut value, range).clamping(egui::SliderClamping::Edits).text(name)).changed() {
            self.pending = Some(Setting::Number(name, value, unit));
        }
    }

    fn level(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.label(
            RichText::new(printable(&editor.file().file_name().unwrap_or_default().to_string_lossy()))
                .color(GOLD),
        );
        for (draft, (word, keyword)) in
            self.credits.iter_mut().zip([("title", Keyword::Title), ("author", Keyword::Author)])
        {
            let field = ui.add(TextEdit::singleline(draft).char_limit(80).hint_text(word));
            if field.lost_focus() {
                let text = printable(draft.trim()).replace(['"', '\u{201c}', '\u{201d}'], "'");
                let text = if text.contains('#') { format!("\"{text}\"") } else { text };
                editor.set_global(word, Some(text.as_str()).filter(|text| !text.is_empty()));
            } else if !field.has_focus() {
                *draft = editor.global(keyword).map(|it| unquoted(it.rest()).to_owned()).unwrap_or_default();
            }
        }
        let sky = editor.global(Keyword::Sky).map_or("day".to_owned(), |sky| sky.rest().to_lowercase());
        grid(ui, ["day", "dusk", "night"], |ui, hour| {
            if cell(ui, &format!("Sky: {hour}"), sky.starts_with(hour)) && !sky.starts_with(hour) {
                editor.set_global("sky", Some(hour));
            }
        });
        self.world(ui, editor);
    }

    fn world(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let world = editor.global(Keyword::World);
        let kind = world.as_ref().map_or("none".to_owned(), |world| world.kind().to_lowercase());
        // Every kind has these two options.
        let kept = ["size", "texture"].map(|name| {
            world.as_ref().and_then(|it| Some(format!(" {name}={}", it.option(name)?))).unwrap_or_default()
        });
        grid(ui, ["flat", "hills", "enclosed", "none"], |ui, name| {
            if cell(ui, &format!("World: {name}"), kind == name) && kind != name {
                editor.set_global(
                    "world",
                    Some(name.to_owned() + &kept.concat()).filter(|_| name != "none").as_deref(),
                );
            }
        });
        let Some(mut world) = world else { return };
        self.pending.inspect(|setting| setting.apply(&mut world));
        self.slider(ui, &world, ("size", 20.0..=400.0, "", if kind == "enclosed" { 60.0 } else { 120.0 }));
        if kind != "flat" {
            self.slider(ui, &world, ("height", 3.0..=30.0, "", 7.0));
        }
        if let Some(setting) = self.finished(ui) {
            setting.apply(&mut world);
            editor.set_global("world", Some(world.rest()));
        }
    }
}
