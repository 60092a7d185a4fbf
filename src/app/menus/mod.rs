//! The menus: a stack of pages over the live scene, worked by mouse, keyboard or gamepad.

mod controls;
mod focus;
mod front;
mod in_game;
mod levels;
mod lists;
mod notices;
mod page;
mod profiler;
mod settings;
mod thumbnails;
mod widgets;

use std::path::PathBuf;

pub use controls::controls;
use egui::{Align2, Ui};
pub use focus::take_late_arrows;
pub use page::Page;
pub use profiler::Profiler;
pub use widgets::apply_style;

use super::input::{Action, Labels};
use super::store::{Settings, Store};
use super::window::{Launch, Session};
use crate::render::{DeviceOptions, Gpu};

/// What the menus ask of the window.
pub enum Choice {
    Start(Launch),
    NewLevel,
    Retry,
    NextWave,
    Seek(u32),
    /// Stop loading or joining.
    Cancel,
    Quit,
}

/// What the menus are shown of the window.
pub struct Situation<'a> {
    pub settings: &'a mut Settings,
    pub labels: &'a Labels,
    pub gpu: &'a Gpu,
    pub session: Option<&'a Session>,
    /// Of what is starting: its state in words, and its progress.
    pub status: Option<(String, f32)>,
}

/// An action that waits for the next press to be bound to.
#[derive(Clone, Copy, PartialEq)]
pub enum Rebinding {
    Key(Action),
    Pad(Action),
}

pub struct Menus {
    pub rebinding: Option<Rebinding>,
    /// Of the last score, on its board.
    pub place: Option<usize>,
    pub notices: notices::Notices,
    pages: Vec<Page>,
    tab: settings::Tab,
    form: levels::Form,
    shelf: thumbnails::Shelf,
    lists: lists::Lists,
    store: Store,
}

impl Menus {
    pub fn new(store: Store, startup: DeviceOptions) -> Self {
        Self {
            rebinding: None,
            place: None,
            pages: Vec::new(),
            notices: Default::default(),
            tab: Default::default(),
            form: Default::default(),
            shelf: thumbnails::Shelf::new(startup),
            lists: Default::default(),
            store,
        }
    }

    pub fn page(&self) -> Option<Page> {
        self.pages.last().copied()
    }

    pub fn title(&self) -> Option<&'static str> {
        self.page().map(Page::title)
    }

    pub fn is_closed(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn stops_time(&self) -> bool {
        !matches!(self.page(), None | Some(Page::Won | Page::Lost))
    }

    /// Reads from disk what the page will list.
    pub fn open(&mut self, page: Page) {
        match page {
            Page::Bunnyroids | Page::Fight | Page::Explore => self.shelf.refresh(&self.store),
            Page::Replays | Page::Scores => {
                for trouble in self.lists.refresh(&self.store) {
                    self.notices.warn(&trouble);
                }
            }
            _ => {}
        }
        self.pages.push(page);
    }

    pub fn close(&mut self) {
        self.pages.clear();
        self.shelf.stop();
        self.rebinding = None;
    }

    fn back(&mut self) {
        self.pages.pop_if(|page| !matches!(page, Page::Front | Page::Won | Page::Lost));
        self.rebinding = None;
    }

    pub fn show(&mut self, ui: &mut Ui, mut situation: Situation) -> Option<Choice> {
        self.notices.show(ui);
        focus::steer(ui.ctx());
        let is_backing_out = ui.input(|input| {
            input.events.iter().any(|event| {
                matches!(event, egui::Event::Key { key: egui::Key::Escape, pressed: true, repeat: false, .. })
            })
        });
        if let Some((status, progress)) = &situation.status {
            return (waiting(ui, status, *progress) || is_backing_out).then_some(Choice::Cancel);
        }
        let page = self.page()?;
        if let Some(file) = pasted_file(ui) {
            return Some(Choice::Start(Launch::of_file(file)));
        }
        let choice = match page {
            Page::Front => self.front(ui, &situation),
            Page::Pause | Page::ConfirmQuit | Page::Won | Page::Lost => self.in_game(ui, page, &situation),
            _ => {
                // Its tabs differ in height, and must stay under the pointer.
                let anchor = if page == Page::Settings { Align2::CENTER_TOP } else { Align2::CENTER_CENTER };
                widgets::panel(ui, page, anchor, 680.0, |ui| self.inner_page(ui, page, &mut situation))
            }
        };
        if is_backing_out {
            self.back();
        }
        choice
    }

    fn inner_page(&mut self, ui: &mut Ui, page: Page, situation: &mut Situation) -> Option<Choice> {
        widgets::heading(ui, page.title());
        let room = ui.ctx().content_rect().height() - 150.0;
        let scrolled = egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(
            ui,
            |ui| match page {
                Page::Settings => {
                    self.settings(ui, situation);
                    None
                }
                Page::Replays => self.lists.replays(ui, &self.store).map(Choice::Start),
                Page::Scores => self.lists.scores(ui).map(Choice::Start),
                Page::Explore => self.explore_page(ui),
                _ => self.game_page(ui, page, situation.settings).map(Choice::Start),
            },
        );
        if focus::first(widgets::button(ui, "Back")).clicked() {
            self.back();
        }
        scrolled.inner
    }
}

/// Pasting opens a file as dropping it does, for winit reports no drops under Wayland.
fn pasted_file(ui: &Ui) -> Option<PathBuf> {
    let pasted =
        |event: &egui::Event| if let egui::Event::Paste(text) = event { file_named_by(text) } else { None };
    ui.input(|input| input.events.iter().find_map(pasted)).filter(|_| !ui.ctx().text_edit_focused())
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
fn waiting(ui: &Ui, status: &str, progress: f32) -> bool {
    widgets::panel(ui, "waiting", Align2::CENTER_CENTER, 380.0, |ui| {
        widgets::heading(ui, status);
        if progress > 0.0 {
            ui.add(egui::ProgressBar::new(progress));
        } else {
            ui.spinner();
        }
        focus::first(widgets::button(ui, "Cancel")).clicked()
    })
}

#[cfg(test)]
mod tests;
