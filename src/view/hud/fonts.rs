//! Font fallback: adds the font of the pads' buttons, and finds system fonts for the characters that egui's own lack, on a thread of its own.

use std::sync::mpsc::{Sender, channel};

use egui::epaint::ClippedShape;
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{FontData, FontDefinitions, FontFamily, Shape};
use fontdb::{Database, FaceInfo, Style, Weight};
use indexmap::IndexSet;
use skrifa::{FontRef, MetadataProvider};

/// Fonts are never unloaded, and other players' names decide which are loaded, so their total is limited.
const MAX_FONT_BYTES: usize = 256 << 20;

fn button_font() -> FontData {
    FontData::from_static(include_bytes!("../../../assets/buttons.ttf"))
}

fn as_fallback(name: &str, font: FontData) -> FontInsert {
    let families = [FontFamily::Proportional, FontFamily::Monospace]
        .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
    FontInsert::new(name, font, families.into())
}

pub struct FontFallback {
    seen: IndexSet<char>,
    requests: Sender<Vec<char>>,
}

impl FontFallback {
    /// Each font that is found is added to `context`, and shows from its next frame.
    pub fn new(context: &egui::Context) -> Self {
        context.add_font(as_fallback("buttons", button_font()));
        let (context, (requests, receiver)) = (context.clone(), channel::<Vec<char>>());
        std::thread::spawn(move || {
            let mut finder = FontFinder::default();
            for font in receiver.iter().flat_map(|characters| finder.fonts_for(characters)) {
                context.add_font(font);
            }
        });
        Self { seen: IndexSet::new(), requests }
    }

    /// Scans all of a frame's text for new characters, so that no label has to request fonts itself.
    pub fn request_for(&mut self, shapes: &[ClippedShape]) {
        let texts = shapes.iter().filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) => Some(text.galley.text()),
            _ => None,
        });
        let new: Vec<char> =
            texts.flat_map(str::chars).filter(|&c| !c.is_ascii() && self.seen.insert(c)).collect();
        if !new.is_empty() {
            let _ = self.requests.send(new);
        }
    }
}

struct FontFinder {
    in_use: Vec<FontData>,
    /// Read when a character is first missing, which for most players is never.
    system: Option<Database>,
}

impl Default for FontFinder {
    /// The monospace font has more letters than the proportional one, but the HUD never falls back to it.
    fn default() -> Self {
        let FontDefinitions { font_data, families } = FontDefinitions::default();
        let in_use = families[&FontFamily::Proportional].iter().map(|name| (*font_data[name]).clone());
        Self { in_use: in_use.chain([button_font()]).collect(), system: None }
    }
}

impl FontFinder {
    fn fonts_for(&mut self, mut missing: Vec<char>) -> Vec<FontInsert> {
        let mut found = Vec::new();
        loop {
            missing.retain(|&c| self.in_use.iter().all(|font| coverage(&font.font, font.index, &[c]) == 0));
            let has_room = self.in_use.iter().map(|font| font.font.len()).sum::<usize>() < MAX_FONT_BYTES;
            let Some((name, font)) =
                (has_room && !missing.is_empty()).then(|| self.best_for(&missing)).flatten()
            else {
                return found;
            };
            log::debug!("falling back to the font {name}");
            found.push(as_fallback(&name, font.clone()));
            self.in_use.push(font);
        }
    }

    /// Among the fonts closest to a regular sans serif, the one that covers the most of the characters.
    fn best_for(&mut self, missing: &[char]) -> Option<(String, FontData)> {
        let system = self.system.get_or_insert_with(|| {
            let mut system = Database::new();
            system.load_system_fonts();
            system
        });
        // macOS has a font of placeholder boxes, which claims every character.
        let faces = system.faces().filter(|face| !face.post_script_name.contains("LastResort"));
        let scored = faces.filter_map(|face| {
            let count = system.with_face_data(face.id, |bytes, index| coverage(bytes, index, missing))?;
            (count > 0).then_some((face, count))
        });
        let (face, _) = scored.min_by_key(|&(face, count)| {
            (style_distance(face), usize::MAX - count, &face.post_script_name)
        })?;
        // egui copies owned bytes, on the main thread, each time that it gains a font.
        let load = |bytes: &[u8], index| FontData { index, ..FontData::from_static(bytes.to_vec().leak()) };
        Some((face.post_script_name.clone(), system.with_face_data(face.id, load)?))
    }
}

/// How far a face is from a regular sans serif.
fn style_distance(face: &FaceInfo) -> (bool, u16, bool) {
    const PLAIN: [&str; 8] =
        ["Sans", "Gothic", "Segoe", "Arial", "Helvetica", "YaHei", "PingFang", "Nirmala"];
    let is_plain = PLAIN.iter().any(|part| face.post_script_name.contains(part)) && !face.monospaced;
    let is_distorted = face.style != Style::Normal || face.stretch != fontdb::Stretch::Normal;
    (is_distorted, face.weight.0.abs_diff(Weight::NORMAL.0) / 200, !is_plain)
}

/// How many of the characters it can draw. egui draws outlines only, which a bitmap font lacks.
fn coverage(bytes: &[u8], index: u32, characters: &[char]) -> usize {
    let Ok(font) = FontRef::from_index(bytes, index) else { return 0 };
    let (charmap, outlines) = (font.charmap(), font.outline_glyphs());
    characters.iter().filter_map(|&c| outlines.get(charmap.map(c)?)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters_in_the_built_in_fonts_cause_no_search() {
        let mut finder = FontFinder::default();
        assert!(
            finder.fonts_for("Zoë × 90° … Ада \u{e000}\u{e01f}".chars().collect()).is_empty()
                && finder.system.is_none()
        );
    }

    #[test]
    #[ignore = "needs the Noto fonts: scripts/test runs it"]
    fn names_in_any_script_get_their_glyphs() {
        let names = "さくら 山田 王伟 김민준 محمد שרה अनन्या Nguyễn";
        let (context, font) = (egui::Context::default(), egui::FontId::proportional(16.0));
        let mut fallback = FontFallback::new(&context);
        let mut boxes = || {
            let mut output = context.run_ui(Default::default(), |ui| _ = ui.label(names));
            fallback.request_for(&output.shapes);
            output.textures_delta.clear();
            context.fonts_mut(|fonts| names.chars().filter(|&c| !fonts.has_glyph(&font, c)).count())
        };
        assert!(boxes() > 20);
        let has_all_glyphs = (0..3000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            boxes() == 0
        });
        assert!(has_all_glyphs, "{} characters are still boxes", boxes());
    }
}
