//! The settings page. Every change applies at once.

use egui::{Button, Checkbox, Ui};

use super::MenuContext;
use super::focus::{default_focus, focusable};
use super::widgets::{button, describe, form, name_row, one_of, row, slider, text_field, underline_if};
use crate::input::{Action, Binding, Bindings, Control, KeyLabels};
use crate::render::{Gpu, Quality};
use crate::storage::{CrosshairColour, CrosshairShape, Settings};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Game,
    Picture,
    Access,
    Keys,
    Gamepad,
}

pub const TABS: [(Tab, &str); 5] = [
    (Tab::Game, "Game"),
    (Tab::Picture, "Picture"),
    (Tab::Access, "Accessibility"),
    (Tab::Keys, "Keys"),
    (Tab::Gamepad, "Gamepad"),
];

/// An action that the next press will be bound to.
#[derive(Clone, Copy, PartialEq)]
enum Rebinding {
    Key(Action),
    Button(Action),
}

#[derive(Default)]
pub struct SettingsPage {
    pub(super) tab: Tab,
    rebinding: Option<Rebinding>,
}

/// The notice for a binding that took another action's control.
fn swap_notice(other: Action, label: &str) -> String {
    format!("That one was taken, so {} is now {label}", other.name())
}

impl SettingsPage {
    pub fn is_rebinding(&self) -> bool {
        self.rebinding.is_some()
    }

    pub(super) fn cancel_rebinding(&mut self) {
        self.rebinding = None;
    }

    /// Ends a rebinding with this press. Escape cancels, except for Pause. Returns a notice, if one is due.
    pub fn bind_key(&mut self, key: Binding, settings: &mut Settings, labels: &KeyLabels) -> Option<String> {
        let Rebinding::Key(action) = self.rebinding.take()? else { return None };
        if key == Binding::ESCAPE && action != Action::Pause {
            return None;
        }
        settings.bindings.bind(action, key).map(|(other, key)| swap_notice(other, &labels.key(key)))
    }

    /// Ends a rebinding with this press. Returns a notice, if one is due.
    pub fn bind_button(
        &mut self,
        button: gilrs::Button,
        settings: &mut Settings,
        labels: &KeyLabels,
    ) -> Option<String> {
        let Rebinding::Button(action) = self.rebinding.take()? else { return None };
        settings.gamepad.bind(action, button).map(|(other, old)| swap_notice(other, &labels.button(old)))
    }

    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut MenuContext) {
        ui.horizontal(|ui| {
            for (tab, name) in TABS {
                let response = ui.add_sized([127.0, 28.0], Button::new(name).selected(self.tab == tab));
                underline_if(self.tab == tab, ui, response.rect);
                if focusable(default_focus(response)).clicked() {
                    self.tab = tab;
                }
            }
        });
        ui.separator();
        match self.tab {
            Tab::Game => form(ui, "game", |ui| game(ui, context.settings)),
            Tab::Picture => form(ui, "picture", |ui| picture(ui, context.settings, context.gpu)),
            Tab::Access => form(ui, "access", |ui| accessibility(ui, context.settings)),
            Tab::Keys => {
                let label = |binding| context.labels.key(binding);
                self.bindings(ui, &mut context.settings.bindings, Rebinding::Key, label);
            }
            Tab::Gamepad => {
                form(ui, "gamepad", |ui| gamepad(ui, context.settings));
                ui.separator();
                let label = |button| {
                    let picture = context.labels.pad_layout.picture(button).unwrap_or(' ');
                    format!("{picture} {}", KeyLabels::button_name(button))
                };
                self.bindings(ui, &mut context.settings.gamepad, Rebinding::Button, label)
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
            for pair in C::DEFAULTS.chunks(2) {
                for &(action, _) in pair {
                    let is_waiting = self.rebinding == Some(rebinding(action));
                    let text = match bindings.working(action) {
                        _ if is_waiting => "Press one".to_owned(),
                        control => control.map_or("None".to_owned(), &label),
                    };
                    ui.label(action.name());
                    let response = ui.add_sized([150.0, 24.0], Button::new(&text).selected(is_waiting));
                    describe(&response, || format!("{}: {text}", action.name()));
                    if focusable(response).clicked() {
                        self.rebinding = Some(rebinding(action));
                    }
                }
                ui.end_row();
            }
        });
        if button(ui, "Restore the defaults").clicked() {
            *bindings = Bindings::default();
        }
    }
}

fn game(ui: &mut Ui, settings: &mut Settings) {
    name_row(ui, &mut settings.name);
    row(
        ui,
        "Mouse sensitivity",
        slider(&mut settings.sensitivity, Settings::SENSITIVITIES, "%").logarithmic(true).step_by(5.0),
    );
    row(ui, "Look", Checkbox::new(&mut settings.invert, "Invert up and down"));
    row(ui, "Field of view", slider(&mut settings.field_of_view, Settings::FIELDS_OF_VIEW, "°"));
    row(ui, "Volume", slider(&mut settings.volume, Settings::PERCENT, "%").step_by(5.0));
    row(ui, "Music", slider(&mut settings.music, Settings::PERCENT, "%").step_by(5.0));
    row(ui, "Cards", Checkbox::new(&mut settings.pause_for_cards, "Pause a solo run while I choose"));
    row(ui, "Tutorial", Checkbox::new(&mut settings.tutorial, "Show it in the next run"));
    row(ui, "Feats", Checkbox::new(&mut settings.unlock_all, "Unlock everything"));
    row(ui, "Relay for invites", text_field(&mut settings.relay).hint_text("none: iroh's public relays"));
}

fn accessibility(ui: &mut Ui, settings: &mut Settings) {
    use {
        CrosshairColour::*,
        CrosshairShape::{Cross, Dot, Ring},
    };
    one_of(
        ui,
        "Text size",
        &mut settings.text_size,
        &[(100, "100%"), (125, "125%"), (150, "150%"), (200, "200%")],
    );
    let shapes = [(Cross, "Cross"), (Dot, "Dot"), (Ring, "Ring"), (CrosshairShape::None, "None")];
    one_of(ui, "Crosshair", &mut settings.crosshair, &shapes);
    let colours = [(White, "White"), (Yellow, "Yellow"), (Cyan, "Cyan"), (Pink, "Pink")];
    one_of(ui, "Its colour", &mut settings.crosshair_colour, &colours);
    row(ui, "Its size", slider(&mut settings.crosshair_size, Settings::SIZES, "%").step_by(25.0));
    row(ui, "Captions", Checkbox::new(&mut settings.captions, "Show warning sounds, and their direction"));
    row(ui, "Comfort", Checkbox::new(&mut settings.calm, "Less shake and flashing"));
    row(ui, "Auto-fire", Checkbox::new(&mut settings.auto_fire, "Fire while a bunny is near the crosshair"));
    let ways = [(false, "Hold"), (true, "Toggle")];
    one_of(ui, "Fire", &mut settings.toggle_fire, &ways);
    one_of(ui, "Scoreboard", &mut settings.toggle_scoreboard, &ways);
}

fn gamepad(ui: &mut Ui, settings: &mut Settings) {
    let sensitivity = slider(&mut settings.pad_sensitivity, Settings::SENSITIVITIES, "%");
    row(ui, "Stick sensitivity", sensitivity.logarithmic(true).step_by(5.0));
    row(ui, "Dead zone", slider(&mut settings.dead_zone, Settings::DEAD_ZONES, "%").step_by(2.0));
    row(ui, "Aim assist on bunnies", slider(&mut settings.aim_assist, Settings::PERCENT, "%").step_by(10.0));
    row(ui, "Rumble", slider(&mut settings.rumble, Settings::PERCENT, "%").step_by(10.0));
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
        egui::Label::new("Medium adds shadows, and High smooths edges. At 100%, Auto trades sharpness and then these for a steady frame rate.")
            .wrap(),
    );
    row(ui, "Drawing with", egui::Label::new(&gpu.name));
}
