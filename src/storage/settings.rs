//! The settings, and their file.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::toml_file::{read_for_update, read_toml};
use crate::input::{Action, Binding, Bindings, InputSettings, variant_named};
use crate::render::{DebugView, DeviceClass, Gpu, Options, Quality};

/// Older versions read as they are. Version 2 added `server` and `gamepad`, 3 `music` and the actions of Horde,
/// 4 `pause_for_cards`, `tutorial`, `unlock_all` and the action `reroll`, 5 `relay` and the action `mark`, and 6 the pad's
/// own values and those for accessibility.
const VERSION: u32 = 6;
/// Before this version, `sensitivity` was the pad's too.
const OWN_PAD_SENSITIVITY: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CrosshairShape {
    Cross,
    Dot,
    Ring,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CrosshairColour {
    White,
    Yellow,
    Cyan,
    Pink,
}

/// A `None` is left to the game, which goes by the device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub(super) version: u32,
    pub name: String,
    /// The address that was last typed, to join a game.
    pub server: String,
    /// The address of the relay for invites. If it is empty, the public ones are used.
    pub relay: String,
    /// Percent.
    #[serde(deserialize_with = "sensitivity")]
    pub sensitivity: u16,
    pub invert: bool,
    /// These four are percentages too.
    #[serde(deserialize_with = "sensitivity")]
    pub pad_sensitivity: u16,
    #[serde(deserialize_with = "dead_zone")]
    pub dead_zone: u16,
    #[serde(deserialize_with = "percent")]
    pub aim_assist: u16,
    #[serde(deserialize_with = "percent")]
    pub rumble: u16,
    /// Vertical, in degrees.
    #[serde(deserialize_with = "field_of_view")]
    pub field_of_view: u16,
    /// Percent.
    #[serde(deserialize_with = "percent")]
    pub volume: u16,
    /// Percent of the volume.
    #[serde(deserialize_with = "percent")]
    pub music: u16,
    pub full_screen: bool,
    pub vsync: bool,
    /// Frames a second; 0 is no cap.
    pub frame_cap: Option<u16>,
    /// Percent.
    #[serde(deserialize_with = "render_scale")]
    pub render_scale: u16,
    #[serde(deserialize_with = "quality")]
    pub quality: Option<Quality>,
    /// Less shake and flashing.
    pub calm: bool,
    /// Percent. It scales the menus and the HUD with their text.
    #[serde(deserialize_with = "size")]
    pub text_size: u16,
    #[serde(deserialize_with = "crosshair")]
    pub crosshair: CrosshairShape,
    #[serde(deserialize_with = "crosshair_colour")]
    pub crosshair_colour: CrosshairColour,
    /// Percent.
    #[serde(deserialize_with = "size")]
    pub crosshair_size: u16,
    pub captions: bool,
    pub auto_fire: bool,
    pub toggle_fire: bool,
    pub toggle_scoreboard: bool,
    /// Whether a game with nobody else in it waits while a card is chosen.
    pub pause_for_cards: bool,
    /// It turns itself off once the tutorial has been seen through.
    pub tutorial: bool,
    /// Opens all that feats unlock. The profile goes on recording them.
    pub unlock_all: bool,
    pub bindings: Bindings<Binding>,
    pub gamepad: Bindings<gilrs::Button>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            name: "Player".to_owned(),
            server: String::new(),
            relay: String::new(),
            sensitivity: 100,
            invert: false,
            pad_sensitivity: 100,
            dead_zone: 18,
            aim_assist: 60,
            rumble: 70,
            field_of_view: 60,
            volume: 80,
            music: 70,
            full_screen: false,
            vsync: true,
            frame_cap: None,
            render_scale: 100,
            quality: None,
            calm: false,
            text_size: 100,
            crosshair: CrosshairShape::Cross,
            crosshair_colour: CrosshairColour::White,
            crosshair_size: 100,
            captions: false,
            auto_fire: false,
            toggle_fire: false,
            toggle_scoreboard: false,
            pause_for_cards: true,
            tutorial: true,
            unlock_all: false,
            bindings: Bindings::default(),
            gamepad: Bindings::default(),
        }
    }
}

fn within<'de, D: Deserializer<'de>>(range: RangeInclusive<u16>, source: D) -> Result<u16, D::Error> {
    let (min, max) = range.into_inner();
    match f32::deserialize(source) {
        Ok(value) if (min.into()..=max.into()).contains(&value) => Ok(value.round() as u16),
        _ => Err(de::Error::custom(format!("write a number from {min} to {max}"))),
    }
}

fn sensitivity<'de, D: Deserializer<'de>>(source: D) -> Result<u16, D::Error> {
    within(Settings::SENSITIVITIES, source)
}

fn field_of_view<'de, D: Deserializer<'de>>(source: D) -> Result<u16, D::Error> {
    within(Settings::FIELDS_OF_VIEW, source)
}

fn percent<'de, D: Deserializer<'de>>(source: D) -> Result<u16, D::Error> {
    within(Settings::PERCENT, source)
}

fn dead_zone<'de, D: Deserializer<'de>>(source: D) -> Result<u16, D::Error> {
    within(Settings::DEAD_ZONES, source)
}

fn size<'de, D: Deserializer<'de>>(source: D) -> Result<u16, D::Error> {
    within(Settings::SIZES, source)
}

fn crosshair<'de, D: Deserializer<'de>>(source: D) -> Result<CrosshairShape, D::Error> {
    variant_named(&String::deserialize(source)?)
        .ok_or(de::Error::custom("write \"cross\", \"dot\", \"ring\" or \"none\""))
}

fn crosshair_colour<'de, D: Deserializer<'de>>(source: D) -> Result<CrosshairColour, D::Error> {
    variant_named(&String::deserialize(source)?)
        .ok_or(de::Error::custom("write \"white\", \"yellow\", \"cyan\" or \"pink\""))
}

fn render_scale<'de, D: Deserializer<'de>>(source: D) -> Result<u16, D::Error> {
    within(25..=200, source)
}

fn quality<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Quality>, D::Error> {
    let name = String::deserialize(source)?;
    if name.eq_ignore_ascii_case("auto") {
        return Ok(None);
    }
    variant_named(&name).map(Some).ok_or(de::Error::custom("write \"auto\", \"low\", \"medium\" or \"high\""))
}

impl Settings {
    pub const SENSITIVITIES: RangeInclusive<u16> = 5..=1000;
    pub const FIELDS_OF_VIEW: RangeInclusive<u16> = 40..=110;
    pub const PERCENT: RangeInclusive<u16> = 0..=100;
    pub const DEAD_ZONES: RangeInclusive<u16> = 2..=50;
    pub const SIZES: RangeInclusive<u16> = 75..=300;

    pub fn input(&self) -> InputSettings<'_> {
        InputSettings {
            keys: &self.bindings,
            gamepad: &self.gamepad,
            mouse_sensitivity: f32::from(self.sensitivity) / 100.0,
            stick_sensitivity: f32::from(self.pad_sensitivity) / 100.0,
            invert: self.invert,
            aim_assist: f32::from(self.aim_assist) / 100.0,
            auto_fire: self.auto_fire,
            toggles: [
                self.toggle_fire.then_some(Action::Fire),
                self.toggle_scoreboard.then_some(Action::Scoreboard),
            ],
        }
    }

    /// As a share of a stick's travel.
    pub fn dead_zone(&self) -> f32 {
        f32::from(self.dead_zone) / 100.0
    }

    fn migrated(mut self) -> Self {
        if self.version < OWN_PAD_SENSITIVITY && self.pad_sensitivity == Self::default().pad_sensitivity {
            self.pad_sensitivity = self.sensitivity;
        }
        Self { version: VERSION, ..self }
    }

    /// The address of the relay for invites, given that on the command line, which may be empty.
    pub fn relay_for<'a>(&'a self, flag: &'a str) -> &'a str {
        if flag.is_empty() { &self.relay } else { flag }
    }

    /// A quality or a render scale that the user chose is left alone.
    pub fn has_automatic_quality(&self) -> bool {
        self.quality.is_none() && self.render_scale == 100
    }

    pub fn options(&self, gpu: &Gpu, view: DebugView) -> Options {
        let preset = Options::of(self.quality.unwrap_or(gpu.starting_quality()));
        Options { scale: f32::from(self.render_scale) / 100.0, vsync: self.vsync, view, ..preset }
    }

    /// A software renderer is capped by default, to leave CPU time for the game.
    pub fn frame_cap(&self, gpu: &Gpu) -> u16 {
        self.frame_cap.unwrap_or(if gpu.class == DeviceClass::Cpu { 60 } else { 0 })
    }
}

#[derive(Clone)]
pub struct SettingsFile {
    pub(super) path: PathBuf,
}

impl SettingsFile {
    /// With a message, if not all of the file could be used.
    pub fn load(&self) -> (Settings, Option<String>) {
        match read_toml::<Settings>(&self.path, VERSION).map(Option::unwrap_or_default) {
            Ok(file) => (file.value.migrated(), file.warning),
            Err(error) => (Settings::default(), Some(error)),
        }
    }

    /// Saves what differs from `before`, and keeps the rest of the file, with whatever an editor or another
    /// window has changed in the meantime. An error may only say that a damaged file was set aside first.
    pub fn save(&self, before: &Settings, now: &Settings) -> Result<(), String> {
        let file = read_for_update::<Settings>(&self.path, VERSION)?;
        let table = |settings: &Settings| toml::Table::try_from(settings).unwrap_or_default();
        let mut before = if file.text.is_empty() { toml::Table::new() } else { table(before) };
        if file.warning.is_some() {
            // A value on a bad line reads as the default. Forget that it was saved, so that it is written again.
            let (on_disk, default) = (table(&file.value), table(&Settings::default()));
            before
                .retain(|key, known| on_disk.get(key) != default.get(key) || default.get(key) == Some(known));
        }
        before.remove("version");
        if file.value.version < OWN_PAD_SENSITIVITY && file.value.pad_sensitivity != now.pad_sensitivity {
            before.remove("pad_sensitivity");
        }
        file.save_changes(&self.path, &before, &table(now))?;
        file.warning.map_or(Ok(()), Err)
    }
}
