//! The on-screen keyboard, for a pad. The text field keeps the focus, and is sent what a real keyboard would send.

use egui::{Align2, Color32, Event, Key, LayerId, Order, Rect, Ui, vec2};
use gilrs::Button;

use super::widgets::{INK, TILE, WELL, text_in};
use crate::input::{KeyLabels, tap};
use crate::view::hud::{GOLD, PALE};

const COLUMNS: usize = 12;
/// Without and with Shift. Together they have all of ASCII, which a password may need.
const CHARACTERS: [[&str; 4]; 2] = [
    ["1234567890-=", "qwertyuiop[]", "asdfghjkl:'/", "zxcvbnm,.?!@"],
    ["`~#$%^&*()_+", "QWERTYUIOP{}", "ASDFGHJKL;\"\\", "ZXCVBNM<>|€£"],
];
/// The last row, by column. Columns with the same command are one wide key.
const COMMANDS: [Cap; COLUMNS] = {
    use Cap::*;
    [Shift, Shift, Paste, Paste, Space, Space, Space, Space, Delete, Delete, Done, Done]
};
const ROWS: usize = 5;
const PITCH: egui::Vec2 = vec2(42.0, 31.0);

#[derive(Clone, Copy, PartialEq)]
enum Cap {
    Character(char),
    Shift,
    Paste,
    Space,
    Delete,
    Done,
}

#[derive(Default)]
pub struct OnScreenKeyboard {
    is_open: bool,
    is_shifted: bool,
    row: usize,
    column: usize,
}

impl OnScreenKeyboard {
    pub fn close(&mut self) {
        self.is_open = false;
    }

    /// The events for a key that a pad has pressed. Enter in a text field opens the keyboard.
    pub fn press(
        &mut self,
        key: Key,
        is_typing: bool,
        clipboard: impl FnOnce() -> Option<String>,
    ) -> Vec<Event> {
        self.is_open &= is_typing;
        match key {
            Key::Enter if is_typing && !self.is_open => {
                *self = Self { is_open: true, row: 1, ..Self::default() }
            }
            _ if !self.is_open => return tap(key).into(),
            Key::Enter => return self.press_cap(clipboard),
            Key::Escape => self.close(),
            Key::ArrowUp => self.row = (self.row + ROWS - 1) % ROWS,
            Key::ArrowDown => self.row = (self.row + 1) % ROWS,
            Key::ArrowLeft => self.step_along_row(COLUMNS - 1),
            Key::ArrowRight => self.step_along_row(1),
            _ => return tap(key).into(),
        }
        Vec::new()
    }

    fn cap(&self, row: usize, column: usize) -> Cap {
        let characters = CHARACTERS[usize::from(self.is_shifted)].get(row);
        characters.and_then(|it| it.chars().nth(column)).map_or(COMMANDS[column], Cap::Character)
    }

    fn current(&self) -> Cap {
        self.cap(self.row, self.column)
    }

    fn step_along_row(&mut self, step: usize) {
        let from = self.current();
        while self.current() == from {
            self.column = (self.column + step) % COLUMNS;
        }
    }

    fn press_cap(&mut self, clipboard: impl FnOnce() -> Option<String>) -> Vec<Event> {
        match self.current() {
            Cap::Character(character) => vec![Event::Text(character.into())],
            Cap::Space => vec![Event::Text(" ".into())],
            Cap::Paste => Vec::from_iter(clipboard().map(Event::Paste)),
            Cap::Delete => tap(Key::Backspace).into(),
            Cap::Shift => {
                self.is_shifted ^= true;
                Vec::new()
            }
            Cap::Done => {
                self.close();
                tap(Key::Enter).into()
            }
        }
    }

    /// It takes the half of the window that the text field is not in. Returns whether it is open.
    pub(super) fn show(&mut self, ui: &Ui, labels: &KeyLabels) -> bool {
        self.is_open &= ui.ctx().text_edit_focused();
        let field = ui.memory(egui::Memory::focused).and_then(|id| ui.ctx().read_response(id));
        let (true, Some(field)) = (self.is_open, field) else { return false };
        let screen = ui.ctx().content_rect().shrink(14.0);
        let anchor = if field.rect.center().y < screen.center().y {
            Align2::CENTER_BOTTOM
        } else {
            Align2::CENTER_TOP
        };
        let board = anchor.align_size_within_rect(PITCH * vec2(COLUMNS as f32, ROWS as f32 + 0.7), screen);
        let painter = &ui.ctx().layer_painter(LayerId::new(Order::Foreground, "keyboard".into()));
        painter.rect(board.expand(6.0), 10.0, WELL, (1.5, PALE), egui::StrokeKind::Outside);
        for row in 0..ROWS {
            let mut left = 0.0;
            for columns in Vec::from_iter((0..COLUMNS).map(|column| self.cap(row, column))).chunk_by(Cap::eq)
            {
                let (cap, width) = (columns[0], columns.len() as f32);
                let rect =
                    Rect::from_min_size(board.min + PITCH * vec2(left, row as f32), PITCH * vec2(width, 1.0));
                let (fill, ink) = if cap == self.current() { (GOLD, INK) } else { (TILE, Color32::WHITE) };
                painter.rect_filled(rect.shrink(2.0), 5.0, fill);
                text_in(painter, rect, Align2::CENTER_CENTER, &cap.text(), 18.0, ink);
                left += width;
            }
        }
        let [south, west, east] = [Button::South, Button::West, Button::East].map(|it| labels.button(it));
        let hints = format!("{south} Type      {west} Delete      {east} Close");
        text_in(painter, board, Align2::CENTER_BOTTOM, &hints, 15.0, PALE);
        true
    }
}

impl Cap {
    fn text(self) -> String {
        match self {
            Self::Character(character) => return character.into(),
            Self::Shift => "Shift",
            Self::Paste => "Paste",
            Self::Space => "Space",
            Self::Delete => "Delete",
            Self::Done => "Done",
        }
        .to_owned()
    }
}

#[test]
fn it_has_a_key_for_all_of_ascii() {
    assert!(CHARACTERS.as_flattened().iter().all(|row| row.chars().count() == COLUMNS));
    assert!(('!'..='~').all(|character| CHARACTERS.as_flattened().concat().contains(character)));
}
