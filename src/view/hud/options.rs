//! What the HUD shows that is not part of the game's state.

use crate::game::Lobby;

#[derive(Default)]
pub struct HudOptions {
    pub shows_scoreboard: bool,
    /// The controls of the weapons and of the three choices. An empty one is not shown.
    pub weapon_keys: [String; 4],
    pub choice_keys: [String; 3],
    /// The best score on this game's leaderboard.
    pub best: Option<u32>,
    pub lobby: Lobby,
}
