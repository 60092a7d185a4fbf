//! The screens, drawn with egui: menus, the overlay and the profiler. They read state and return a
//! [`MenuAction`]; `app` decides which one is shown.

mod backup_list;
mod card_choice;
mod career;
mod chat;
mod confirmation;
mod dialog;
mod editor;
mod feat_list;
mod focus;
mod guests;
mod herd_sizes;
mod in_game;
mod invite_row;
mod join;
mod keyboard;
mod level_picker;
mod lobby;
mod logo;
mod main_menu;
mod match_form;
mod menus;
mod mod_picker;
mod new_game;
mod notices;
mod overlay;
mod pictures;
mod problems;
mod profiler;
mod replay_list;
mod results;
mod run_picker;
mod run_results;
mod score_list;
mod settings;
mod state;
mod thumbnails;
mod widgets;

pub use career::Career;
pub use chat::Chat;
pub use confirmation::{ask_consent, confirm};
pub use dialog::Dialog;
pub use editor::EditorScreen;
pub use focus::take_late_events;
pub use menus::Menus;
pub use notices::Notices;
pub use overlay::{game_hints, labelled_hud, paint_overlay};
pub use problems::show_problems;
pub use profiler::Profiler;
pub use state::{ConsentPurpose, GameKind, GameStatus, MenuAction, MenuContext, Page, ReplayStatus};
pub use widgets::apply_style;

#[cfg(test)]
mod tests;
