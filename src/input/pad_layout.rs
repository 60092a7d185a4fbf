//! A pad's controls, and what is printed on them. Each picture is a character of the button font, so any label can hold one.

use gilrs::Button;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stick {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PadLayout {
    /// Most other makers' pads copy this one.
    #[default]
    Xbox,
    PlayStation,
    Nintendo,
    SteamDeck,
}

/// The glyphs of `assets/buttons.ttf`, in its order.
#[derive(Clone, Copy)]
enum Glyph {
    A,
    B,
    X,
    Y,
    Cross,
    Circle,
    Square,
    Triangle,
    Lb,
    Rb,
    Lt,
    Rt,
    L1,
    R1,
    L2,
    R2,
    L,
    R,
    Zl,
    Zr,
    Up,
    Down,
    Left,
    Right,
    LeftStick,
    RightStick,
    L3,
    R3,
    Menu,
    View,
    Plus,
    Minus,
}

impl Glyph {
    /// They begin at the start of Unicode's private use area.
    fn character(self) -> char {
        char::from_u32(0xE000 + self as u32).expect("the area has 6,400 characters")
    }
}

impl PadLayout {
    /// By the maker's USB id.
    pub(super) fn of_vendor(id: Option<u16>) -> Self {
        match id {
            Some(0x054c) => Self::PlayStation,
            Some(0x057e) => Self::Nintendo,
            Some(0x28de) => Self::SteamDeck,
            _ => Self::Xbox,
        }
    }

    /// `None` for a button that few pads have.
    pub fn picture(self, button: Button) -> Option<char> {
        use Glyph::*;
        // The columns are in the order of the layouts.
        let row = match button {
            Button::South => [A, Cross, B, A],
            Button::East => [B, Circle, A, B],
            Button::West => [X, Square, Y, X],
            Button::North => [Y, Triangle, X, Y],
            Button::LeftTrigger => [Lb, L1, L, L1],
            Button::RightTrigger => [Rb, R1, R, R1],
            Button::LeftTrigger2 => [Lt, L2, Zl, L2],
            Button::RightTrigger2 => [Rt, R2, Zr, R2],
            Button::Start => [Menu, Menu, Plus, Menu],
            Button::Select => [View, View, Minus, View],
            Button::LeftThumb => [L3; 4],
            Button::RightThumb => [R3; 4],
            Button::DPadUp => [Up; 4],
            Button::DPadDown => [Down; 4],
            Button::DPadLeft => [Left; 4],
            Button::DPadRight => [Right; 4],
            _ => return None,
        };
        Some(row[self as usize].character())
    }
}

impl Stick {
    pub fn picture(self) -> char {
        match self {
            Self::Left => Glyph::LeftStick.character(),
            Self::Right => Glyph::RightStick.character(),
        }
    }
}
