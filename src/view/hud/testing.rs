//! Paints the HUD for tests, and reads back what it painted.

use std::sync::Arc;

use egui::{Rect, Shape};
use glam::Vec3;

use super::{HudOptions, RecentEvents, Tutorial, input_without_window};
use crate::assets::{Bundle, Files};
use crate::game::{Event, Interpolation, PlayerInfo, Roster, Snapshot};
use crate::level::{self, Level};
use crate::rules::{Button, MAX_WEAPONS, Ruleset};
use crate::scene::Camera;
use crate::view::modes::paint_hud;
use crate::view::{ViewContext, Viewpoint};

/// In pixels. No window has fewer points than the first.
pub const SIZES: [[u32; 2]; 5] = [[760, 430], [640, 360], [1024, 768], [1280, 720], [3840, 2160]];

pub fn modded(rules: &str) -> Level {
    let files = [("flat.level", b"mod a.toml\nworld flat".as_slice()), ("a.toml", rules.as_bytes())];
    level::load(Files::in_memory(Arc::new(Bundle::of(&files)))).without_errors().unwrap()
}

/// Fills a mode's catalog of weapons with ones that have the widest titles.
pub fn most_weapons(mode: &str) -> String {
    let rules = Ruleset::built_in();
    let built_in = if mode == "horde" { &rules.horde.weapons } else { &rules.fighters.weapons };
    let weapon = |i| {
        let (title, button) = (format!("{i:W<16}"), Button::WORDS[i % 3]);
        format!("[{mode}.weapons.w{i}]\ntitle = '{title}'\nbutton = '{button}'\ncooldown = 1\ndamage = 1\n")
    };
    (built_in.names().len()..MAX_WEAPONS).map(weapon).collect()
}

pub fn with_keys() -> HudOptions {
    HudOptions {
        weapon_keys: ["Left click", "Right click", "Middle click", "Right trigger"].map(str::to_owned),
        choice_keys: ["1", "2", "D-pad right"].map(str::to_owned),
        reroll_key: "Q".to_owned(),
        move_keys: "Z Q S D".to_owned(),
        jump_key: "Space".to_owned(),
        scoreboard_key: "Tab".to_owned(),
        ..HudOptions::default()
    }
}

/// Player 0's HUD. The camera is above the origin, and looks along -Z.
pub struct TestHud {
    pub level: Level,
    pub snapshot: Snapshot,
    pub options: HudOptions,
    pub viewpoint: Viewpoint,
    pub size: [u32; 2],
    pub tutorial: Tutorial,
    recent_events: RecentEvents,
    egui: egui::Context,
}

impl TestHud {
    pub fn new(rules: &str, snapshot: Snapshot) -> Self {
        Self {
            level: modded(rules),
            snapshot,
            options: with_keys(),
            viewpoint: Viewpoint::Player { id: 0, aim: None },
            size: SIZES[0],
            tutorial: Tutorial::default(),
            recent_events: RecentEvents::default(),
            egui: egui::Context::default(),
        }
    }

    pub fn tick(&mut self, events: &[Event]) {
        self.recent_events.observe(&self.snapshot, events, Some(0));
        self.tutorial.observe(&self.snapshot, Some(0), &self.level.rules);
    }

    pub fn wait(&mut self, seconds: f32) {
        (0..crate::game::ticks(seconds)).for_each(|_| self.tick(&[]));
    }

    pub fn screen(&self) -> Rect {
        input_without_window(self.size).screen_rect.unwrap()
    }

    pub fn shapes(&self) -> Vec<Shape> {
        let info = |id| PlayerInfo { name: format!("{id}{}", "W".repeat(22)), ping: Some(999) };
        let roster: &Roster = &(0..16).map(|id| (id, info(id))).collect();
        let context = ViewContext {
            interpolation: Interpolation { previous: &self.snapshot, current: &self.snapshot, blend: 1.0 },
            level: &self.level,
            roster,
            viewpoint: self.viewpoint,
            field_of_view: 1.0,
            has_sun_shadows: false,
            reduced_motion: false,
        };
        let camera = Camera { eye: Vec3::Y, ..Camera::default() };
        let paint = |ui: &mut egui::Ui| {
            paint_hud(ui.painter(), &context, &camera, &self.recent_events, &self.tutorial, &self.options);
        };
        let mut output = self.egui.run_ui(input_without_window(self.size), paint);
        output.textures_delta.clear();
        output.shapes.into_iter().map(|clipped| clipped.shape).collect()
    }

    /// Each text once, without its shadow.
    pub fn texts(&self) -> Vec<(String, Rect)> {
        let texts = self.shapes().into_iter().filter_map(|shape| match shape {
            Shape::Text(text) if !text.galley.is_empty() => {
                Some((text.galley.text().to_owned(), text.visual_bounding_rect()))
            }
            _ => None,
        });
        let mut texts: Vec<(String, Rect)> = texts.rev().collect();
        texts.dedup_by(|(a, here), (b, there)| a == b && here.min.distance(there.min) < 3.0);
        texts.reverse();
        texts
    }

    /// All the texts, with a space between two, so that a wrapped one reads whole.
    pub fn words(&self) -> String {
        self.texts().into_iter().map(|(text, _)| text).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn assert_says(&self, phrases: &[&str]) {
        let words = self.words();
        for phrase in phrases {
            assert!(words.contains(phrase), "\"{phrase}\" is not in: {words}");
        }
    }

    /// No two texts overlap, and all are on screen. Returns them.
    #[track_caller]
    pub fn assert_tidy(&self) -> Vec<(String, Rect)> {
        let (texts, size) = (self.texts(), self.size);
        for (i, (text, bounds)) in texts.iter().enumerate() {
            assert!(self.screen().contains_rect(*bounds), "{text} is at {bounds} in {size:?}");
            let overlapped = texts[..i].iter().find(|(_, other)| other.shrink(1.0).intersects(*bounds));
            assert_eq!(overlapped, None, "{text} at {bounds} in {size:?}");
        }
        texts
    }
}
