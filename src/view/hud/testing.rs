//! Paints the HUD for tests, and reads back its texts.

use std::sync::Arc;

use crate::assets::{Bundle, Files};
use crate::level::{self, Level};

pub fn modded(rules: &str) -> Level {
    let files = [("flat.level", b"mod a.toml\nworld flat".as_slice()), ("a.toml", rules.as_bytes())];
    level::load(Files::in_memory(Arc::new(Bundle::of(&files)))).without_errors().unwrap()
}
