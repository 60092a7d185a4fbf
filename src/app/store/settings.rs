//! The settings, and their file.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Store, VERSION, read_toml, write_toml};
use crate::app::input::Bindings;
use crate::render::{DebugView, Gpu, GpuKind, Options, Quality};

/// What is absent is chosen to suit the device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub(super) version: u32,
    pub name: String,
    /// Percent.
    #[serde(deserialize_with = "within::<_, 5, 1000>")]
    pub sensitivity: u16,
    pub invert: bool,
    /// Vertical, in degrees.
    #[serde(deserialize_with = "within::<_, 40, 110>")]
    pub field_of_view: u16,
    /// Percent.
    #[serde(deserialize_with = "within::<_, 0, 100>")]
    pub volume: u16,
    pub full_screen: bool,
    pub vsync: bool,
    /// Frames a second; 0 is no cap.
    pub frame_cap: Option<u16>,
    /// Percent.
    #[serde(deserialize_with = "within::<_, 25, 200>")]
    pub render_scale: u16,
    pub quality: Option<Quality>,
    /// Less shake and flashing.
    pub calm: bool,
    pub bindings: Bindings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            name: "Player".to_owned(),
            sensitivity: 100,
            invert: false,
            field_of_view: 60,
            volume: 80,
            full_screen: false,
            vsync: true,
            frame_cap: None,
            render_scale: 100,
            quality: None,
            calm: false,
            bindings: Bindings::default(),
        }
    }
}

fn within<'de, D: Deserializer<'de>, const MIN: u16, const MAX: u16>(
    deserializer: D,
) -> Result<u16, D::Error> {
    let value = f32::deserialize(deserializer)?;
    match (MIN.into()..=MAX.into()).contains(&value) {
        true => Ok(value.round() as u16),
        false => Err(de::Error::custom(format!("write a number from {MIN} to {MAX}"))),
    }
}

impl Settings {
    pub fn options(&self, gpu: &Gpu, view: DebugView) -> Options {
        let usual = Options::of(self.quality.unwrap_or(gpu.kind.default_quality()));
        Options { scale: f32::from(self.render_scale) / 100.0, vsync: self.vsync, view, ..usual }
    }

    /// A CPU that draws needs time left over for the game.
    pub fn frame_cap(&self, gpu: &Gpu) -> u16 {
        self.frame_cap.unwrap_or(if gpu.kind == GpuKind::Cpu { 60 } else { 0 })
    }
}

impl Store {
    fn settings_path(&self) -> PathBuf {
        self.config.join("settings.toml")
    }

    pub fn settings(&self) -> Result<Settings, String> {
        read_toml(&self.settings_path()).map(Option::unwrap_or_default)
    }

    /// Looks at the file first, in case it has been damaged or comes from a later release.
    pub fn save_settings(&self, settings: &Settings) -> Result<(), String> {
        self.settings()?;
        write_toml(&self.settings_path(), settings)
    }
}
