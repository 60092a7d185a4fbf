//! What the HUD shows that is not part of the game's state.

use egui::Color32;

use crate::game::Lobby;
use crate::rules::Button;

/// What has the pointer or the focus, while the game is paused for a choice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Highlight {
    /// By its place in the offer.
    Card(usize),
    Reroll,
}

#[derive(Clone, Copy)]
pub struct Crosshair {
    pub has_arms: bool,
    pub has_dot: bool,
    pub has_ring: bool,
    pub colour: Color32,
    pub scale: f32,
}

impl Default for Crosshair {
    fn default() -> Self {
        Self { has_arms: true, has_dot: false, has_ring: false, colour: Color32::WHITE, scale: 1.0 }
    }
}

#[derive(Default)]
pub struct HudOptions {
    pub crosshair: Crosshair,
    pub shows_scoreboard: bool,
    /// The controls of the fire buttons and of the three choices. An empty one is not shown.
    pub weapon_keys: [String; Button::ALL.len()],
    pub choice_keys: [String; 3],
    /// The other controls that it names. `move_keys` is all four directions, or the stick.
    pub reroll_key: String,
    pub move_keys: String,
    pub jump_key: String,
    pub scoreboard_key: String,
    /// Whether the game waits for a card to be chosen. The cards are then large.
    pub is_paused_for_choice: bool,
    pub highlight: Option<Highlight>,
    /// Whether to show the lessons of a first run.
    pub teaches: bool,
    /// The best score on this game's leaderboard.
    pub best: Option<u32>,
    pub lobby: Lobby,
}

impl HudOptions {
    pub(super) fn key_of(&self, button: Button) -> &str {
        &self.weapon_keys[button as usize]
    }
}
