//! The settings page. Every change applies at once.

use egui::{Button, Checkbox, Ui};

use super::focus::{first, stop};
use super::widgets::{button, form, name_row, one_of, row, slider};
use super::{Menus, Rebinding, Situation};
use crate::app::input::{Action, Bindings, Control, Labels};
use crate::app::store::Settings;
use crate::render::{Gpu, Quality};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Game,
    Picture,
    Keys,
    Gamepad,
}

pub const TABS: [(Tab, &str); 4] =
    [(Tab::Game, "Game"), (Tab::Picture, "Picture"), (Tab::Keys, "Keys"), (Tab::Gamepad, "Gamepad")];

impl Menus {
    pub(super) fn settings(&mut self, ui: &mut Ui, situation: &mut Situation) {
        ui.horizontal(|ui| {
            for (tab, name) in TABS {
                let response = ui.add_sized([161.0, 28.0], Button::new(name).selected(self.tab == tab));
                if stop(first(response)).clicked() {
                    self.tab = tab;
                }
            }
        });
        ui.separator();
        match self.tab {
            Tab::Game => form(ui, "game", |ui| game(ui, situation.settings)),
            Tab::Picture => form(ui, "picture", |ui| picture(ui, situation.settings, situation.gpu)),
            Tab::Keys => {
                let label = |binding| situation.labels.key(binding);
                self.bindings(ui, &mut situation.settings.bindings, Rebinding::Key, label);
            }
            Tab::Gamepad => {
                self.bindings(ui, &mut situation.settings.gamepad, Rebinding::Pad, Labels::button)
            }
        }
    }

    fn bindings<C: Control>(
        &mut self,
        ui: &mut Ui,
        bindings: &mut Bindings<C>,
        rebinding: fn(Action) -> Rebinding,
        label: impl Fn(C) -> String,
    ) {
        egui::Grid::new("bindings").min_col_width(150.0).show(ui, |ui| {
            for pair in C::USUAL.chunks(2) {
                for &(action, _) in pair {
                    let is_waiting = self.rebinding == Some(rebinding(action));
                    let text =
                        bindings.of(action).filter(|_| !is_waiting).map_or("Press one".to_owned(), &label);
                    ui.label(action.name());
                    let response = ui.add_sized([140.0, 24.0], Button::new(text).selected(is_waiting));
                    if stop(response).clicked() {
                        self.rebinding = Some(rebinding(action));
                    }
                }
                ui.end_row();
            }
        });
        if button(ui, "Back to the usual ones").clicked() {
            *bindings = Bindings::default();
        }
    }
}

fn game(ui: &mut Ui, settings: &mut Settings) {
    name_row(ui, &mut settings.name);
    row(
        ui,
        "Sensitivity",
        slider(&mut settings.sensitivity, Settings::SENSITIVITIES, "%").logarithmic(true).step_by(5.0),
    );
    row(ui, "Look", Checkbox::new(&mut settings.invert, "Invert up and down"));
    row(ui, "Field of view", slider(&mut settings.field_of_view, Settings::FIELDS_OF_VIEW, "°"));
    row(ui, "Volume", slider(&mut settings.volume, Settings::VOLUMES, "%").step_by(5.0));
    row(ui, "Comfort", Checkbox::new(&mut settings.calm, "Less shake and flashing"));
}

fn picture(ui: &mut Ui, settings: &mut Settings, gpu: &Gpu) {
    row(ui, "Window", Checkbox::new(&mut settings.full_screen, "Full screen"));
    row(ui, "Tearing", Checkbox::new(&mut settings.vsync, "Vsync"));
    let caps = [
        (None, "Auto"),
        (Some(30), "30"),
        (Some(60), "60"),
        (Some(144), "144"),
        (Some(240), "240"),
        (Some(0), "None"),
    ];
    one_of(ui, "Frame cap", &mut settings.frame_cap, &caps);
    one_of(
        ui,
        "Render scale",
        &mut settings.render_scale,
        &[(25, "25%"), (50, "50%"), (75, "75%"), (100, "100%"), (150, "150%"), (200, "200%")],
    );
    let qualities = [
        (None, "Auto"),
        (Some(Quality::Low), "Low"),
        (Some(Quality::Medium), "Medium"),
        (Some(Quality::High), "High"),
    ];
    one_of(ui, "Quality", &mut settings.quality, &qualities);
    row(
        ui,
        "",
        egui::Label::new("Medium adds shadows from the sun. High also smooths edges and sharpens textures.")
            .wrap(),
    );
    row(ui, "Drawing with", egui::Label::new(&gpu.name));
}
