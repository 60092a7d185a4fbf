//! The settings page. Every change applies at once.

use egui::{Button, Checkbox, Slider, TextEdit, Ui};

use super::widgets::{button, first, followed, form, one_of, row};
use super::{Menus, Situation};
use crate::app::input::ACTIONS;
use crate::app::store::Settings;
use crate::render::{Gpu, Quality};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Game,
    Picture,
    Keys,
}

impl Menus {
    pub(super) fn settings(&mut self, ui: &mut Ui, situation: &mut Situation) {
        ui.horizontal(|ui| {
            for (tab, name) in [(Tab::Game, "Game"), (Tab::Picture, "Picture"), (Tab::Keys, "Keys")] {
                if followed(first(ui.add_sized([216.0, 28.0], Button::new(name).selected(self.tab == tab))))
                    .clicked()
                {
                    self.tab = tab;
                }
            }
        });
        ui.separator();
        match self.tab {
            Tab::Game => form(ui, "game", |ui| game(ui, situation.settings)),
            Tab::Picture => form(ui, "picture", |ui| picture(ui, situation.settings, situation.gpu)),
            Tab::Keys => self.keys(ui, situation),
        }
    }

    fn keys(&mut self, ui: &mut Ui, situation: &mut Situation) {
        egui::Grid::new("keys").min_col_width(150.0).show(ui, |ui| {
            for pair in ACTIONS.chunks(2) {
                for &(action, name, _) in pair {
                    let is_waiting = self.rebinding == Some(action);
                    let text = if is_waiting { "Press a key".to_owned() } else { situation.key(action) };
                    ui.label(name);
                    if followed(ui.add_sized([140.0, 24.0], Button::new(text).selected(is_waiting))).clicked()
                    {
                        self.rebinding = Some(action);
                    }
                }
                ui.end_row();
            }
        });
        if button(ui, "Back to the usual keys").clicked() {
            situation.settings.bindings = Default::default();
        }
    }
}

fn game(ui: &mut Ui, settings: &mut Settings) {
    row(ui, "Your name", TextEdit::singleline(&mut settings.name).char_limit(24));
    row(ui, "Sensitivity", Slider::new(&mut settings.sensitivity, 5..=1000).logarithmic(true).suffix("%"));
    row(ui, "Look", Checkbox::new(&mut settings.invert, "Invert up and down"));
    row(ui, "Field of view", Slider::new(&mut settings.field_of_view, 40..=110).suffix("°"));
    row(ui, "Volume", Slider::new(&mut settings.volume, 0..=100).suffix("%"));
    row(ui, "Comfort", Checkbox::new(&mut settings.calm, "Less shake and flashing"));
}

fn picture(ui: &mut Ui, settings: &mut Settings, gpu: &Gpu) {
    row(ui, "Window", Checkbox::new(&mut settings.full_screen, "Full screen"));
    row(ui, "Tearing", Checkbox::new(&mut settings.vsync, "Vsync"));
    ui.label("Frame cap");
    let caps = [
        (None, "Auto"),
        (Some(30), "30"),
        (Some(60), "60"),
        (Some(144), "144"),
        (Some(240), "240"),
        (Some(0), "None"),
    ];
    one_of(ui, &mut settings.frame_cap, &caps);
    ui.end_row();
    ui.label("Render scale");
    one_of(
        ui,
        &mut settings.render_scale,
        &[(25, "25%"), (50, "50%"), (75, "75%"), (100, "100%"), (150, "150%"), (200, "200%")],
    );
    ui.end_row();
    ui.label("Quality");
    let qualities = [
        (None, "Auto"),
        (Some(Quality::Low), "Low"),
        (Some(Quality::Medium), "Medium"),
        (Some(Quality::High), "High"),
    ];
    one_of(ui, &mut settings.quality, &qualities);
    ui.end_row();
    row(
        ui,
        "",
        egui::Label::new("Medium adds shadows from the sun. High also smooths edges and sharpens textures.")
            .wrap(),
    );
    row(ui, "Drawing with", egui::Label::new(&gpu.name));
}
