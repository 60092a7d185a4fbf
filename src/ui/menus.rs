//! Shows one page of the menus, operated by mouse, keyboard or gamepad.

use std::path::PathBuf;

use egui::{Align2, Color32, Ui, vec2};
use gilrs::Button;

use super::backup_list::BackupList;
use super::card_choice::CardChoice;
use super::chat::Chat;
use super::join::JoinPage;
use super::keyboard::OnScreenKeyboard;
use super::level_picker::LevelPicker;
use super::mod_picker::ModPicker;
use super::new_game::{NewGameForm, leading_levels, make_page, section_of};
use super::notices::Notices;
use super::replay_list::ReplayList;
use super::score_list::ScoreList;
use super::settings::SettingsPage;
use super::{
    Career, Dialog, MenuAction, MenuContext, Page, feat_list, focus, guests, in_game, lobby, main_menu,
    match_form, widgets,
};
use crate::assets::BUILT_IN;
use crate::game::Outcome;
use crate::input::KeyLabels;
use crate::render::DeviceOptions;
use crate::session::{GameConfig, MatchPlan, Source, invite_in};
use crate::storage::Storage;
use crate::view::hud::{backed_label, elided, visual_order};

/// What the pages remember between frames.
pub struct Menus {
    pub notices: Notices,
    pub chat: Chat,
    pub cards: CardChoice,
    pub settings_page: SettingsPage,
    pub keyboard: OnScreenKeyboard,
    /// What `Page::Dialog` shows.
    pub dialog: Option<Dialog>,
    /// It is read when its page is first shown.
    backups: Option<BackupList>,
    join: JoinPage,
    /// The host's changes to a running match, until they are made.
    draft: Option<MatchPlan>,
    pub(super) form: NewGameForm,
    levels: LevelPicker,
    mods: ModPicker,
    replays: ReplayList,
    scores: ScoreList,
    storage: Storage,
}

impl Menus {
    pub fn new(storage: Storage, device: DeviceOptions) -> Self {
        Self {
            notices: Notices::default(),
            chat: Chat::default(),
            cards: CardChoice::default(),
            settings_page: SettingsPage::default(),
            keyboard: OnScreenKeyboard::default(),
            dialog: None,
            backups: None,
            join: JoinPage::default(),
            draft: None,
            form: NewGameForm::default(),
            levels: LevelPicker::new(device),
            mods: ModPicker::default(),
            replays: ReplayList::default(),
            scores: ScoreList::default(),
            storage,
        }
    }

    /// Call it when the page changes. It reads from disk what the new page lists.
    pub fn enter(&mut self, page: Option<Page>) {
        self.settings_page.cancel_rebinding();
        self.levels.thumbnails.stop();
        self.join.stop_searching();
        (self.dialog, self.backups) = (None, None);
        self.cards = CardChoice::default();
        self.form.herd_sizes.refresh();
        // The form's changes last while a level is picked, or a dialog asks about them.
        if !matches!(page, Some(Page::Match | Page::Levels(_) | Page::Dialog(_))) {
            self.draft = None;
        }
        match page {
            Some(Page::Setup(_) | Page::Levels(_) | Page::Match | Page::Make) => {
                self.levels.refresh(&self.storage);
                self.mods.refresh(&self.storage.mods);
            }
            Some(Page::Mods(_)) => self.mods.refresh(&self.storage.mods),
            Some(Page::Replays) => self.replays.refresh(&self.storage.replays),
            Some(Page::Scores) => {
                for error in self.scores.refresh(&self.storage) {
                    self.notices.warn(&error);
                }
            }
            _ => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, mut context: MenuContext) -> Option<MenuAction> {
        self.notices.show(ui);
        if matches!(context.page, None | Some(Page::Chat)) {
            let is_between_matches =
                context.game.is_some_and(|game| game.snapshot.outcome == Outcome::Finished);
            self.chat.paint(ui, context.page.is_some(), is_between_matches);
        }
        let is_editing = context.page == Some(Page::Editor) && context.progress.is_none();
        focus::forgive_clicks(ui.ctx(), !is_editing);
        if is_editing {
            return None;
        }
        focus::navigate(ui.ctx());
        if context.game.is_none() && context.page.is_none() {
            main_menu::splash(ui);
        }
        let is_escape = ui.input(|input| {
            input.events.iter().any(|event| {
                matches!(event, egui::Event::Key { key: egui::Key::Escape, pressed: true, repeat: false, .. })
            })
        });
        if let Some((status, progress)) = &context.progress {
            // Over the splash, it keeps clear of the logo.
            let anchor = if context.game.is_some() { Align2::CENTER_CENTER } else { Align2::CENTER_BOTTOM };
            let is_cancelled = progress_panel(ui, anchor, status, *progress) || is_escape;
            return is_cancelled.then_some(MenuAction::CancelLoading);
        }
        let page = context.page?;
        if let Some(file) = pasted_file(ui) {
            return Some(MenuAction::start(GameConfig::open(file)));
        }
        // In a chat, a code is being passed on.
        let is_chatting = matches!(page, Page::Chat | Page::Lobby) && ui.ctx().text_edit_focused();
        if let Some(address) = pasted(ui, |text| invite_in(text).map(str::to_owned))
            && !is_chatting
        {
            return Some(MenuAction::start(Source::Remote { address, password: None }));
        }
        if !self.keyboard.show(ui, context.labels) && context.labels.is_gamepad_active && page != Page::Cards
        {
            pad_hints(ui, page, context.labels);
        }
        // The cards are part of the game, and so cannot be backed out of.
        let escape = if page == Page::Cards { MenuAction::Open(Page::Pause) } else { MenuAction::Back };
        self.page(ui, page, &mut context).or(is_escape.then_some(escape))
    }

    fn page(&mut self, ui: &mut Ui, page: Page, context: &mut MenuContext) -> Option<MenuAction> {
        let Self {
            notices,
            chat,
            settings_page,
            join,
            draft,
            form,
            levels,
            mods,
            replays,
            scores,
            storage,
            ..
        } = self;
        let career = Career::built_in(context.profile, context.settings);
        match page {
            Page::MainMenu => main_menu::show(ui, context).inspect(|_| notices.clear()),
            Page::Pause | Page::Won | Page::Lost | Page::RunOver => in_game::show(ui, page, context),
            Page::Cards => {
                let game = context.game?;
                let defs = game.snapshot.mode.info().upgrades?(game.rules);
                self.cards.show(ui, game.snapshot.upgrades(game.me?)?, defs)
            }
            Page::Dialog(_) => self.dialog.as_ref()?.show(ui, context),
            Page::Backups => {
                let level = context.edited?;
                let list = self.backups.get_or_insert_with(|| BackupList::read(&storage.backups, level));
                sub_page(ui, page, |ui| list.show(ui))
            }
            Page::Play => sub_page(ui, page, main_menu::play_page),
            Page::Friends => sub_page(ui, page, |ui| main_menu::friends_page(ui, form, context)),
            Page::Make => sub_page(ui, page, |ui| make_page(ui, levels, &storage.levels)),
            Page::Setup(kind) => titled(ui, page, |ui| {
                let section = section_of(kind);
                mods.with_button(ui, section, |ui| {
                    form.show(ui, kind, levels, &mods.files_for(section), context, notices)
                })
            }),
            Page::Levels(kind) => sub_page(ui, page, |ui| {
                let level = levels.pick(ui, leading_levels(kind))?;
                match draft {
                    Some(plan) => match_form::set_level(plan, level),
                    None => form.set_level(kind, level),
                }
                Some(MenuAction::Back)
            }),
            Page::Match => titled(ui, page, |ui| match_form::running_page(ui, draft, levels, context.game?)),
            Page::Guests => sub_page(ui, page, |ui| guests::show(ui, context)),
            Page::Lobby => lobby::show(ui, chat, context),
            Page::Chat => chat.show_box(ui),
            Page::Join => sub_page(ui, page, |ui| join.show(ui, context.settings, notices)),
            Page::Mods(section) => sub_page(ui, page, |ui| {
                mods.show_list(ui, section, &storage.mods);
                None
            }),
            Page::Editor => None,
            Page::Replays => sub_page(ui, page, |ui| replays.show(ui, &storage.replays, notices)),
            Page::Scores => sub_page(ui, page, |ui| scores.show(ui, career)),
            Page::Feats => sub_page(ui, page, |ui| {
                feat_list::show(ui, career);
                None
            }),
            Page::Settings => sub_page(ui, page, |ui| {
                settings_page.show(ui, context);
                None
            }),
        }
    }
}

fn titled(ui: &Ui, page: Page, contents: impl FnOnce(&mut Ui) -> Option<MenuAction>) -> Option<MenuAction> {
    // The settings' tabs and the list of games vary in height. Anchored at the top, they stay under the pointer.
    let anchor =
        if matches!(page, Page::Settings | Page::Join) { Align2::CENTER_TOP } else { Align2::CENTER_CENTER };
    widgets::panel(ui, page, anchor, 680.0, |ui| {
        widgets::heading(ui, page.title());
        contents(ui)
    })
}

/// A panel with the page's title, its scrolling contents and a Back button.
fn sub_page(ui: &Ui, page: Page, contents: impl FnOnce(&mut Ui) -> Option<MenuAction>) -> Option<MenuAction> {
    titled(ui, page, |ui| {
        let action = widgets::scroll_area(ui, contents);
        let is_back = focus::default_focus(widgets::button(ui, "Back")).clicked();
        action.or(is_back.then_some(MenuAction::Back))
    })
}

/// What the pad's two main buttons do here.
fn pad_hints(ui: &Ui, page: Page, labels: &KeyLabels) {
    let verb = if ui.ctx().text_edit_focused() { "Type" } else { "Choose" };
    let mut text = format!("{} {verb}", labels.button(Button::South));
    if page != Page::MainMenu && !page.is_result() {
        text += &format!("     {} Back", labels.button(Button::East));
    }
    let corner = ui.ctx().content_rect().right_bottom() - vec2(14.0, 6.0);
    backed_label(ui.painter(), corner, Align2::RIGHT_BOTTOM, &text, 16.0, Color32::WHITE);
}

/// Pasting opens a file as dropping it does, because winit reports no drops under Wayland.
fn pasted_file(ui: &Ui) -> Option<PathBuf> {
    if ui.ctx().text_edit_focused() { None } else { pasted(ui, file_named_by) }
}

fn pasted<T>(ui: &Ui, read: impl Fn(&str) -> Option<T>) -> Option<T> {
    let read = |event: &egui::Event| if let egui::Event::Paste(text) = event { read(text) } else { None };
    ui.input(|input| input.events.iter().find_map(read))
}

/// File managers copy a path, a quoted path or a URI.
fn file_named_by(text: &str) -> Option<PathBuf> {
    let text = text.lines().next()?.trim().trim_matches('"');
    let path = match text.strip_prefix("file://") {
        Some(uri) => percent_encoding::percent_decode_str(uri).decode_utf8().ok()?,
        None => text.into(),
    };
    Some(PathBuf::from(&*path)).filter(|path| path.is_file())
}

/// Shown while a game loads or is joined. Says whether that was cancelled.
fn progress_panel(ui: &Ui, anchor: Align2, status: &str, progress: f32) -> bool {
    widgets::panel(ui, "waiting", anchor, 380.0, |ui| {
        widgets::heading(ui, "Loading");
        // A built-in file's name means nothing to a player.
        let status =
            if status.contains(BUILT_IN) || status.is_empty() { "Getting the level ready" } else { status };
        ui.label(visual_order(&elided(ui.painter(), status, 16.0, 380.0)));
        if progress > 0.0 {
            ui.add(egui::ProgressBar::new(progress));
        } else {
            ui.spinner();
        }
        focus::default_focus(widgets::button(ui, "Cancel")).clicked()
    })
}
