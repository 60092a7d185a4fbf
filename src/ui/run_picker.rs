//! The choice of a run's character, tier and length: in full before a run, and in one row after it.

use egui::{Align2, Color32, Painter, Rect, Response, Sense, Ui, Vec2, vec2};

use super::MenuAction;
use super::career::Career;
use super::feat_list::{FEAT_HEIGHT, paint_feat, paint_padlock, paint_star};
use super::widgets::{DIM, TILE, WELL, text_at, text_in, tile, underline_if};
use crate::rules::{CharacterId, Unlock};
use crate::storage::RunChoice;
use crate::view::hud::{DANGER, GOLD, PALE, character_figures, paint_icon};

const ENDLESS: &str = "Endless: bosses keep coming, and the run ends only when you fall";

/// Shows the options as tiles. It notes the one that is pointed at, and the one that is pressed.
struct Picker<'a> {
    career: Career<'a>,
    choice: RunChoice,
    hovered: Option<Unlock>,
    focused: Option<Unlock>,
    is_changed: bool,
}

/// Returns [`MenuAction::Choose`] if the choice has changed.
pub fn show(ui: &mut Ui, career: Career) -> Option<MenuAction> {
    let mut picker = Picker::new(career);
    let (width, gap) = (ui.available_width(), ui.spacing().item_spacing.x);
    let share = |count: usize| ((width + gap) / count as f32 - gap).floor();
    ui.horizontal(|ui| {
        for (id, _) in career.characters().iter() {
            picker.character_card(ui, id, vec2(share(career.characters().entries().len()), 88.0));
        }
    });
    let shown = match picker.pointed() {
        Some(Unlock::Character(id)) => id,
        _ => picker.character(),
    };
    let (well, _) = ui.allocate_exact_size(vec2(width, FEAT_HEIGHT + 26.0), Sense::hover());
    paint_character(ui.painter(), well, career, shown);
    ui.horizontal(|ui| {
        let size = vec2(share(career.tiers().count() + 1), 28.0);
        for (tier, def) in career.tiers() {
            picker.button(ui, Unlock::Tier(tier), &format!("{tier}  {}", def.title), size);
        }
        picker.button(ui, Unlock::Endless, "Endless", size);
    });
    let shown = picker.pointed().filter(|it| !matches!(it, Unlock::Character(_)));
    picker.explain(ui, shown.unwrap_or(Unlock::Tier(picker.choice.tier)));
    picker.finish()
}

/// With friends the tier stays as the host began it, so only the character can be changed.
pub fn show_row(ui: &mut Ui, career: Career, is_tier_fixed: bool) -> Option<MenuAction> {
    let mut picker = Picker::new(career);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        let caption = |ui: &mut Ui, text: &str, width| {
            let (rect, _) = ui.allocate_exact_size(vec2(width, 34.0), Sense::hover());
            text_in(ui.painter(), rect.shrink(4.0), Align2::RIGHT_CENTER, text, 14.0, PALE);
        };
        caption(ui, "Next run as", 84.0);
        for (id, _) in career.characters().iter() {
            let rect = picker.option(ui, Unlock::Character(id), vec2(38.0, 34.0)).rect;
            picker.portrait(ui.painter(), Rect::from_center_size(rect.center(), Vec2::splat(28.0)), id);
        }
        if !is_tier_fixed {
            caption(ui, "at tier", 52.0);
            for (tier, _) in career.tiers() {
                picker.button(ui, Unlock::Tier(tier), &tier.to_string(), vec2(36.0, 34.0));
            }
            picker.button(ui, Unlock::Endless, "Endless", vec2(86.0, 34.0));
        }
    });
    picker.explain(ui, picker.pointed().unwrap_or(Unlock::Character(picker.character())));
    picker.finish()
}

impl<'a> Picker<'a> {
    fn new(career: Career<'a>) -> Self {
        Self { career, choice: career.choice(), hovered: None, focused: None, is_changed: false }
    }

    fn finish(self) -> Option<MenuAction> {
        self.is_changed.then_some(MenuAction::Choose(self.choice))
    }

    fn character(&self) -> CharacterId {
        self.career.characters().id_of(&self.choice.character).unwrap_or_default()
    }

    fn pointed(&self) -> Option<Unlock> {
        self.hovered.or(self.focused)
    }

    /// An empty tile. A locked one takes the focus too, so that its feat can be read.
    fn option(&mut self, ui: &mut Ui, option: Unlock, size: Vec2) -> Response {
        let is_chosen = match option {
            Unlock::Character(id) => id == self.character(),
            Unlock::Tier(tier) => tier == self.choice.tier,
            Unlock::Endless => self.choice.endless,
            Unlock::Upgrade(_) => false,
        };
        let (is_open, visuals) = (self.career.lock(option).is_none(), ui.visuals());
        let idle = if is_open { visuals.widgets.inactive.bg_fill } else { TILE };
        let fill = if is_chosen { visuals.selection.bg_fill } else { idle };
        let name = format!("{}{}", if is_chosen { "Chosen. " } else { "" }, self.explanation(option));
        let response = tile(ui, size, fill, &name);
        underline_if(is_chosen, ui, response.rect);
        if response.hovered() {
            self.hovered = Some(option);
        }
        if response.has_focus() {
            self.focused = Some(option);
        }
        if response.clicked() && is_open {
            self.is_changed = true;
            match option {
                Unlock::Character(id) => {
                    self.choice.character = self.career.characters().name_of(id).to_owned()
                }
                Unlock::Tier(tier) => self.choice.tier = tier,
                Unlock::Endless => self.choice.endless ^= true,
                Unlock::Upgrade(_) => {}
            }
        }
        response
    }

    fn button(&mut self, ui: &mut Ui, option: Unlock, text: &str, size: Vec2) {
        let mut rect = self.option(ui, option, size).rect.shrink(3.0);
        let is_locked = self.career.lock(option).is_some();
        if is_locked {
            paint_padlock(ui.painter(), rect.right_center() - vec2(8.0, 0.0), 11.0);
            rect.max.x -= 13.0;
        }
        text_in(
            ui.painter(),
            rect,
            Align2::CENTER_CENTER,
            text,
            15.0,
            if is_locked { DIM } else { Color32::WHITE },
        );
    }

    fn portrait(&self, painter: &Painter, rect: Rect, id: CharacterId) {
        let (mut faded, is_locked) = (painter.clone(), self.career.lock(Unlock::Character(id)).is_some());
        faded.multiply_opacity(if is_locked { 0.35 } else { 1.0 });
        paint_icon(&faded, rect, self.career.characters()[id].icon);
        if is_locked {
            paint_padlock(painter, rect.lerp_inside(vec2(0.85, 0.75)), 0.4 * rect.width());
        }
    }

    /// It has a star for each tier that the character has won.
    fn character_card(&mut self, ui: &mut Ui, id: CharacterId, size: Vec2) {
        let (rect, career) = (self.option(ui, Unlock::Character(id), size).rect, self.career);
        self.portrait(
            ui.painter(),
            Rect::from_center_size(rect.center_top() + vec2(0.0, 28.0), Vec2::splat(46.0)),
            id,
        );
        let colour = if career.lock(Unlock::Character(id)).is_some() { DIM } else { Color32::WHITE };
        text_in(
            ui.painter(),
            rect.shrink2(vec2(4.0, 18.0)),
            Align2::CENTER_BOTTOM,
            &career.characters()[id].title,
            15.0,
            colour,
        );
        let best = career.profile.best_tiers.get(career.characters().name_of(id)).copied().unwrap_or(0);
        for (tier, _) in career.tiers() {
            let at = rect.center_bottom() + vec2(12.0 * (f32::from(tier) - 3.0), -10.0);
            paint_star(ui.painter(), at, 5.0, if tier <= best { GOLD } else { WELL });
        }
    }

    fn explain(&self, ui: &mut Ui, option: Unlock) {
        let colour = if self.career.lock(option).is_some() { GOLD } else { PALE };
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
        text_in(ui.painter(), rect, Align2::CENTER_CENTER, &self.explanation(option), 14.0, colour);
    }

    /// One line on an option: what it is, or how to unlock it.
    fn explanation(&self, option: Unlock) -> String {
        let career = self.career;
        match (career.lock(option), option) {
            (Some(feat), _) => {
                format!(
                    "To unlock {}: {}   {}",
                    career.name_of(option),
                    feat.def.description,
                    feat.progress()
                )
            }
            (None, Unlock::Character(id)) => {
                let def = &career.characters()[id];
                format!("{}: {}", def.title, def.description)
            }
            (None, Unlock::Tier(tier)) => {
                let def = career.tier(tier);
                format!("Tier {tier}, {}: {}", def.title, def.description)
            }
            (None, _) => ENDLESS.to_owned(),
        }
    }
}

/// Their weapons are on the left. On the right are their numbers or, while they are locked, their feat.
fn paint_character(painter: &Painter, rect: Rect, career: Career, id: CharacterId) {
    painter.rect_filled(rect, 7.0, WELL);
    let (def, inner) = (&career.characters()[id], rect.shrink2(vec2(12.0, 7.0)));
    let (left, right) = inner.split_left_right_at_fraction(0.54);
    text_in(painter, left, Align2::LEFT_TOP, &def.title, 18.0, GOLD);
    text_in(painter, left.translate(vec2(0.0, 23.0)), Align2::LEFT_TOP, &def.description, 13.0, PALE);
    let mut at = left.left_bottom() - vec2(0.0, 15.0);
    for weapon in def.weapons.iter().map(|&weapon| &career.weapons()[weapon]) {
        paint_icon(painter, Rect::from_center_size(at + vec2(15.0, 0.0), Vec2::splat(30.0)), weapon.icon);
        at.x =
            text_at(painter, at + vec2(35.0, 0.0), Align2::LEFT_CENTER, &weapon.title, 14.0, Color32::WHITE)
                .right()
                + 16.0;
    }
    if let Some(feat) = career.lock(Unlock::Character(id)) {
        let card = Rect::from_center_size(right.center(), vec2(right.width(), FEAT_HEIGHT));
        painter.rect_filled(card, 7.0, TILE);
        return paint_feat(painter, card, career, feat);
    }
    let figures = character_figures(def, career.weapons());
    if figures.is_empty() {
        text_in(painter, right, Align2::LEFT_CENTER, "No bonuses, and no drawbacks", 13.0, PALE);
    }
    let step = (right.height() / figures.len() as f32).min(18.0);
    for (row, figure) in figures.iter().enumerate() {
        let line = right.translate(vec2(0.0, step * (row as f32 - (figures.len() - 1) as f32 / 2.0)));
        let colour = if figure.is_drawback { DANGER } else { Color32::WHITE };
        text_in(painter, line, Align2::LEFT_CENTER, &figure.to_string(), 13.0, colour);
    }
}
