//! What new things are made of.

use super::statement::short;
use super::tool::Tool;
use crate::level::Keyword;

/// What follows `texture` when no such line is in force.
pub const NO_TEXTURE: &str = "none";

/// The files are named as a line names them.
pub struct Brush {
    pub texture: String,
    pub model: String,
    pub sound: Option<String>,
    /// Of a dab on the ground, in metres.
    pub radius: f32,
    pub height: f32,
}

impl Default for Brush {
    fn default() -> Self {
        let (texture, model) = ("builtin:stone.png".to_owned(), "builtin:crate.obj".to_owned());
        Self { texture, model, sound: None, radius: 8.0, height: 1.0 }
    }
}

impl Brush {
    /// What it adds to the end of a tool's line, or what it lacks for that.
    pub(super) fn last_words(&self, tool: Tool) -> Result<String, &'static str> {
        match tool {
            Tool::Add { keyword: Keyword::Sculpt, .. } => {
                Ok(format!("radius={} height={}", short(self.radius), short(self.height)))
            }
            Tool::SOUND => self.sound.clone().ok_or("Choose a sound on the right first"),
            _ => Ok(String::new()),
        }
    }
}
