//! One card of an offer: what it says, and its two layouts.

use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2};

use super::run::{Me, Run};
use crate::rules::{Rarity, UpgradeDef, UpgradeId, Weapons};
use crate::view::hud::figures::{Figure, upgrade_figures};
use crate::view::hud::icons::{paint_icon, paint_upgrade_icon};
use crate::view::hud::text::{fitted, wrapped};
use crate::view::hud::widgets::{
    BLUE, GOLD, PALE, PANEL, arrowhead, fitted_label, glow, key_cap, label, pips, square,
};

const LARGE_TEXT: f32 = 15.0;
const LINE_SPACING: f32 = 1.15;
/// The room for a line's bullet.
const INDENT: f32 = 17.0;
const DRAWBACK: Color32 = Color32::from_rgb(255, 164, 120);

/// The measures of a compact card.
#[derive(Clone, Copy)]
pub struct Density {
    padding: f32,
    icon: f32,
    text: f32,
}

impl Density {
    pub const ROOMY: Self = Self { padding: 7.0, icon: 36.0, text: 13.0 };
    pub const TIGHT: Self = Self { padding: 4.0, icon: 29.0, text: 11.0 };

    fn header(self) -> f32 {
        self.padding + 1.08 * self.icon
    }
}

/// Each has its own word, frame and colour.
#[derive(Clone, Copy)]
enum Class {
    Upgrade(Rarity),
    Weapon,
    Evolution,
}

impl Class {
    fn of(def: &UpgradeDef) -> Self {
        match (def.needs, def.gives) {
            (Some(_), Some(_)) => Self::Evolution,
            (None, Some(_)) => Self::Weapon,
            (_, None) => Self::Upgrade(def.rarity),
        }
    }

    fn word(self) -> &'static str {
        match self {
            Self::Upgrade(Rarity::Common) => "COMMON",
            Self::Upgrade(Rarity::Rare) => "RARE",
            Self::Upgrade(Rarity::Epic) => "EPIC",
            Self::Weapon => "NEW WEAPON",
            Self::Evolution => "EVOLUTION",
        }
    }

    fn colour(self) -> Color32 {
        match self {
            Self::Upgrade(Rarity::Common) => PALE,
            Self::Upgrade(Rarity::Rare) => BLUE,
            Self::Upgrade(Rarity::Epic) => Color32::from_rgb(214, 156, 255),
            Self::Weapon => Color32::from_rgb(140, 235, 170),
            Self::Evolution => GOLD,
        }
    }

    /// Thin, double, studded, bracketed, or double and studded.
    fn paint_frame(self, painter: &Painter, card: Rect) {
        let colour = self.colour();
        let outline = |inset: f32, width: f32| {
            painter.rect_stroke(
                card.shrink(inset),
                8.0 - inset,
                Stroke::new(width, colour),
                StrokeKind::Inside,
            );
        };
        let corners = [Align2::LEFT_TOP, Align2::RIGHT_TOP, Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM];
        let studs = || {
            for at in corners.map(|corner| corner.pos_in_rect(&card.shrink(2.5))) {
                let points = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|out| at + out * 6.5);
                painter.add(Shape::convex_polygon(points.into(), colour, Stroke::new(1.0, PANEL)));
            }
        };
        match self {
            Self::Upgrade(Rarity::Common) => outline(0.0, 1.0),
            Self::Upgrade(Rarity::Rare) => {
                outline(0.0, 1.5);
                outline(3.0, 1.0);
            }
            Self::Upgrade(Rarity::Epic) => {
                outline(0.0, 2.5);
                studs();
            }
            Self::Weapon => {
                outline(0.0, 1.0);
                for corner in corners {
                    let (at, inward) = (corner.pos_in_rect(&card.shrink(1.5)), -18.0 * corner.to_sign());
                    let points = vec![at + vec2(inward.x, 0.0), at, at + vec2(0.0, inward.y)];
                    painter.line(points, Stroke::new(4.0, colour));
                }
            }
            Self::Evolution => {
                outline(0.0, 2.5);
                outline(4.0, 1.0);
                studs();
            }
        }
    }
}

pub fn card_colour(def: &UpgradeDef) -> Color32 {
    Class::of(def).colour()
}

/// The evolution to which a card leads.
struct Recipe<'a> {
    evolution: &'a UpgradeDef,
    /// What else it needs that the player lacks.
    missing: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Description,
    Benefit,
    Drawback,
    Recipe,
}

struct Line {
    role: Role,
    text: String,
    /// Whether it begins its paragraph, and so has the bullet.
    is_first: bool,
}

pub struct Card<'a> {
    def: &'a UpgradeDef,
    weapons: &'a Weapons,
    /// The level that taking it gives.
    level: u8,
    key: &'a str,
    figures: Vec<Figure>,
    recipe: Option<Recipe<'a>>,
}

impl<'a> Card<'a> {
    pub fn new(id: UpgradeId, key: &'a str, run: Run<'a>, me: &Me) -> Self {
        let (rules, upgrades) = (run.rules, &me.survivor.upgrades);
        let (def, level) = (&rules.upgrades[id], upgrades.level(id).saturating_add(1));
        let mut figures = upgrade_figures(def, level..=level, &rules.weapons);
        if let Some((old, _)) = def.evolution() {
            figures
                .push(Figure { text: format!("Replaces {}", rules.weapons[old].title), is_drawback: false });
        }
        let evolution = match def.gives {
            Some(weapon) => run.evolution_of(weapon, me),
            None => (upgrades.evolution_needing(id, &me.player.inventory, rules))
                .filter(|&evolution| level == 1 && run.is_in_deck(evolution, me))
                .map(|evolution| &rules.upgrades[evolution]),
        };
        let recipe = evolution.map(|evolution| {
            let lacking = evolution.requires.iter().filter(|&&it| it != id && upgrades.level(it) == 0);
            let mut missing: Vec<_> = lacking.map(|&it| rules.upgrades[it].title.clone()).collect();
            let needed = upgrades.level_for(evolution, rules);
            if run.view.level < needed {
                missing.push(format!("level {needed}"));
            }
            Recipe { evolution, missing }
        });
        Self { def, weapons: &rules.weapons, level, key, figures, recipe }
    }

    fn paragraphs(&self) -> Vec<(Role, String)> {
        let figure =
            |it: &Figure| (if it.is_drawback { Role::Drawback } else { Role::Benefit }, it.to_string());
        let recipe = self.recipe.as_ref().map(|Recipe { evolution, missing }| match missing.join(", ") {
            needs if needs.is_empty() => (Role::Recipe, format!("Leads to {}", evolution.title)),
            needs => (Role::Recipe, format!("Leads to {}: needs {needs}", evolution.title)),
        });
        let description = (Role::Description, self.def.description.clone());
        [description].into_iter().chain(self.figures.iter().map(figure)).chain(recipe).collect()
    }

    /// The text under the title, in at most `max_lines`. To fit, it gives up the description, then the wrapping, and then
    /// whole lines, of which the drawbacks go last.
    fn lines(&self, painter: &Painter, size: f32, width: f32, max_lines: usize) -> Vec<Line> {
        let wrap = |(role, text): (Role, String)| {
            let indent = if role == Role::Description { 0.0 } else { INDENT };
            let rows = wrapped(painter, &text, size, width - indent).into_iter().enumerate();
            rows.map(move |(row, text)| Line { role, text, is_first: row == 0 })
        };
        let mut lines: Vec<_> = self.paragraphs().into_iter().flat_map(wrap).collect();
        if lines.len() > max_lines {
            lines.retain(|line| line.role != Role::Description);
        }
        if lines.len() > max_lines {
            let rest = self.paragraphs().into_iter().filter(|&(role, _)| role != Role::Description);
            lines = rest.map(|(role, text)| Line { role, text, is_first: true }).collect();
        }
        if lines.len() > max_lines {
            lines.sort_by_key(|line| line.role != Role::Drawback);
            let text = format!("and {} more", lines.drain(max_lines.saturating_sub(1)..).count());
            lines.push(Line { role: Role::Description, text, is_first: false });
        }
        lines
    }

    fn paint_line(&self, painter: &Painter, line: &Line, row: Rect, size: f32) {
        let bullet = pos2(row.left() + 6.5, row.center().y);
        let colour = match line.role {
            Role::Description => PALE,
            Role::Benefit => Color32::WHITE,
            Role::Drawback => DRAWBACK,
            Role::Recipe => GOLD,
        };
        match (line.role, &self.recipe) {
            _ if !line.is_first => {}
            (Role::Benefit, _) => _ = painter.circle_filled(bullet, 2.2, Class::of(self.def).colour()),
            (Role::Drawback, _) => arrowhead(painter, bullet, Vec2::DOWN, 9.0, colour),
            (Role::Recipe, Some(recipe)) => {
                paint_icon(painter, square(bullet, row.height()), recipe.evolution.shown_icon(self.weapons));
            }
            _ => {}
        }
        let indent = if line.role == Role::Description { 0.0 } else { INDENT };
        fitted_label(
            painter,
            row.with_min_x(row.left() + indent),
            Align2::LEFT_CENTER,
            &line.text,
            size,
            colour,
        );
    }

    fn paint_background(&self, painter: &Painter, card: Rect, fill: Color32, halo: Rect) {
        let class = Class::of(self.def);
        painter.rect_filled(card, 8.0, fill);
        glow(&painter.with_clip_rect(card.shrink(2.0)), halo, class.colour().gamma_multiply(0.3));
        class.paint_frame(painter, card);
    }

    /// One for each level, unless it has only one.
    fn paint_pips(&self, painter: &Painter, room: Rect, anchor: Align2) {
        if self.def.levels > 1 {
            pips(painter, room, anchor, self.level, self.def.levels, GOLD);
        }
    }

    pub fn compact_height(&self, painter: &Painter, width: f32, density: Density, max_lines: usize) -> f32 {
        let lines = self.lines(painter, density.text, width - 20.0, max_lines).len();
        density.header() + density.text * LINE_SPACING * lines as f32 + density.padding
    }

    pub fn paint_compact(&self, painter: &Painter, card: Rect, density: Density, max_lines: usize) {
        let (class, inside) = (Class::of(self.def), card.shrink2(vec2(10.0, density.padding)));
        let picture = Rect::from_min_size(inside.min, Vec2::splat(density.icon));
        self.paint_background(painter, card, PANEL, picture.expand(36.0));
        paint_upgrade_icon(painter, picture, self.def, self.weapons);
        let key =
            key_cap(painter, inside.right_top() + vec2(0.0, 3.0), Align2::RIGHT_TOP, self.key, 15.0, 64.0);
        let header = picture.with_min_x(picture.right() + 9.0).with_max_x(key.left() - 5.0);
        fitted_label(painter, header, Align2::LEFT_TOP, &self.def.title, density.text + 4.0, Color32::WHITE);
        let at = header.left_bottom() + vec2(0.0, 1.0);
        let word = label(painter, at, Align2::LEFT_BOTTOM, class.word(), density.text - 1.0, class.colour());
        self.paint_pips(
            painter,
            word.with_min_x(word.right() + 7.0).with_max_x(header.right()),
            Align2::LEFT_CENTER,
        );
        let size = vec2(inside.width(), density.text * LINE_SPACING);
        let mut row = Rect::from_min_size(pos2(inside.left(), card.top() + density.header()), size);
        for line in self.lines(painter, density.text, inside.width(), max_lines) {
            self.paint_line(painter, &line, row, density.text);
            row = row.translate(vec2(0.0, size.y));
        }
    }

    pub fn paint_large(&self, painter: &Painter, card: Rect, is_lit: bool) {
        let (class, inside) = (Class::of(self.def), card.shrink2(vec2(14.0, 12.0)));
        let at = |down: f32| -> Pos2 { inside.center_top() + vec2(0.0, down) };
        let picture = square(at(62.0), 76.0);
        if is_lit {
            painter.rect_stroke(
                card.expand(3.0),
                11.0,
                Stroke::new(3.0, Color32::WHITE),
                StrokeKind::Outside,
            );
        }
        let fill = if is_lit { Color32::from_rgb(50, 46, 92) } else { Color32::from_rgb(27, 25, 54) };
        self.paint_background(painter, card, fill, picture.expand(64.0));
        label(painter, at(0.0), Align2::CENTER_TOP, class.word(), 14.0, class.colour());
        paint_upgrade_icon(painter, picture, self.def, self.weapons);
        let (title, size) = fitted(painter, &self.def.title, 23.0, inside.width());
        label(painter, at(121.0), Align2::CENTER_CENTER, &title, size, Color32::WHITE);
        self.paint_pips(
            painter,
            Rect::from_center_size(at(142.0), vec2(inside.width(), 14.0)),
            Align2::CENTER_CENTER,
        );
        let key =
            key_cap(painter, inside.center_bottom(), Align2::CENTER_BOTTOM, self.key, 17.0, inside.width());
        let body = inside.with_min_y(at(154.0).y).with_max_y(key.top() - 3.0);
        self.paint_large_text(painter, body);
    }

    /// The description is centred, and a gap parts it, the figures and the recipe.
    fn paint_large_text(&self, painter: &Painter, body: Rect) {
        const GAP: f32 = 6.0;
        let height = LARGE_TEXT * LINE_SPACING;
        let lines =
            self.lines(painter, LARGE_TEXT, body.width(), ((body.height() - 2.0 * GAP) / height) as usize);
        let (mut top, mut previous) = (body.top(), None);
        for line in &lines {
            if line.is_first && (line.role == Role::Recipe || previous == Some(Role::Description)) {
                top += GAP;
            }
            let row = Rect::from_x_y_ranges(body.x_range(), top..=top + height);
            match line.role {
                Role::Description => {
                    fitted_label(painter, row, Align2::CENTER_CENTER, &line.text, LARGE_TEXT, PALE)
                }
                _ => self.paint_line(painter, line, row, LARGE_TEXT),
            }
            (top, previous) = (row.bottom(), Some(line.role));
        }
    }
}
