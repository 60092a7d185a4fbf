//! What the HUD shows that is not part of the game's state.

use crate::game::Lobby;
use crate::rules::Button;

#[derive(Default)]
pub struct HudOptions {
    pub shows_scoreboard: bool,
    /// The controls of the fire buttons and of the three choices. An empty one is not shown.
    pub weapon_keys: [String; Button::ALL.len()],
    pub choice_keys: [String; 3],
    /// The best score on this game's leaderboard.
    pub best: Option<u32>,
    pub lobby: Lobby,
}

impl HudOptions {
    pub(super) fn key_of(&self, button: Button) -> &str {
        &self.weapon_keys[button as usize]
    }
}
