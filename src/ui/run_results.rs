//! The results of a run: how it ended, what was built, what that has earned, and the choice of the next.

use std::cmp::Reverse;

use egui::emath::Rot2;
use egui::{Align2, Button, Color32, Painter, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use super::career::Career;
use super::feat_list::{FEAT_HEIGHT, paint_feat, paint_reward};
use super::focus::focusable;
use super::widgets::{DIM, INK, TILE, WELL, bar, describe, main_button, panel, text_at, text_in};
use super::{GameStatus, MenuAction, MenuContext, Page, run_picker};
use crate::game::{Outcome, RunOptions, RunTally, SurvivorView};
use crate::session::GameConfig;
use crate::view::hud::{
    BLUE, DANGER, GOLD, PALE, card_colour, clock_time, grouped, label, paint_icon, paint_upgrade_icon,
    upgrade_figures, visual_order,
};

const WIDTH: f32 = 696.0;
/// The height of all but the two columns, which take what is left of the window.
const FIXED_HEIGHT: f32 = 262.0;
const CAPTION_HEIGHT: f32 = 18.0;
const TEAM_ROW: f32 = 19.0;

/// A run that is over, as one player saw it.
pub struct RunSummary<'a> {
    pub options: RunOptions,
    pub tally: &'a RunTally,
    pub me: &'a SurvivorView,
    /// Everyone, this player included.
    pub team: &'a [SurvivorView],
    pub clock: u32,
    pub level: u32,
    pub warrens: u32,
}

pub fn show(ui: &Ui, run: &RunSummary, game: GameStatus, context: &MenuContext) -> Option<MenuAction> {
    let career = Career::new(game.rules, context.profile, context.settings);
    let invitation_height = if game.invitation.is_some() { 22.0 } else { 0.0 };
    let team_rows = run.team.len().div_ceil(2) as f32;
    let team_height = if run.team.len() > 1 { TEAM_ROW * team_rows + 6.0 } else { 0.0 };
    let height =
        (ui.ctx().content_rect().height() - FIXED_HEIGHT - invitation_height).min(290.0 + team_height);
    // At the side, it leaves the herd in view in a wide window.
    panel(ui, Page::RunOver, Align2::LEFT_CENTER, WIDTH, |ui| {
        let [header, figures, columns] =
            [60.0, 42.0, height].map(|height| ui.allocate_response(vec2(WIDTH, height), Sense::hover()));
        describe(&header, || {
            let (title, _, detail) = verdict(run, game, career);
            let rank = game.ranking().unwrap_or_default();
            format!("{title} {} points. {detail}. {rank}", grouped(run.tally.score))
        });
        describe(&figures, || figures_of(run).map(|(name, value)| format!("{name}: {value}")).join(". "));
        describe(&columns, || {
            let feats = game.new_feats.iter().filter_map(|name| career.feat_named(name));
            feats.map(|feat| format!("New feat: {}. {}. ", feat.def.title, career.reward(feat))).collect()
        });
        let [header, figures, columns] = [header.rect, figures.rect, columns.rect];
        if game.snapshot.outcome == Outcome::Won && !context.settings.calm {
            paint_confetti(ui.painter(), header.expand(16.0), game.results_age.as_secs_f32());
        }
        paint_header(ui.painter(), header, run, game, career);
        paint_figures(ui.painter(), figures, run);
        let (team, columns) = columns.split_top_bottom_at_y(columns.top() + team_height);
        paint_team(ui.painter(), team, run, game, career);
        let (left, right) = columns.split_left_right_at_fraction(0.5);
        let (pops, build) = left.with_max_x(left.right() - 10.0).split_top_bottom_at_fraction(0.58);
        // In the smallest window, a large team leaves room for only one of the two.
        if left.height() < 110.0 {
            show_build(ui, pops.union(build), run.me, career);
        } else {
            paint_pops(ui.painter(), pops, run.me, career);
            show_build(ui, build, run.me, career);
        }
        paint_rewards(ui.painter(), right.with_min_x(right.left() + 10.0), run, game, career);
        let choice = run_picker::show_row(ui, career, game.config.is_networked());
        let action = ui.horizontal(|ui| buttons(ui, game, context)).inner;
        if let Some(invitation) = game.invitation {
            let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 15.0), Sense::hover());
            text_in(ui.painter(), rect, Align2::CENTER_CENTER, invitation, 14.0, PALE);
        }
        action.or(choice)
    })
}

fn buttons(ui: &mut Ui, game: GameStatus, context: &MenuContext) -> Option<MenuAction> {
    let again = main_button(ui, vec2(228.0, 32.0), &context.with_retry_key("Another run"), 18.0);
    let mut chosen = again.clicked().then_some(MenuAction::Retry);
    let watch = game.can_be_watched().then_some(("Watch replay", MenuAction::WatchReplay));
    let others =
        [("Feats", MenuAction::Open(Page::Feats)), (game.way_out(), MenuAction::start(GameConfig::demo()))];
    let others: Vec<_> = watch.into_iter().chain(others).collect();
    let width = (WIDTH - 228.0) / others.len() as f32 - ui.spacing().item_spacing.x;
    for (name, action) in others {
        if focusable(ui.add_sized([width, 32.0], Button::new(name))).clicked() {
            chosen = Some(action);
        }
    }
    chosen
}

/// The headline, its colour, and the line under it.
fn verdict(run: &RunSummary, game: GameStatus, career: Career) -> (&'static str, Color32, String) {
    let character = &career.characters()[run.me.upgrades.loadout.character];
    let length = if run.options.is_endless { ", endless" } else { "" };
    let setting = format!("{}, tier {}{length}", character.title, run.options.tier);
    match (game.snapshot.outcome, run.me.records.felled_by) {
        (Outcome::Won, _) => ("Victory!", GOLD, format!("{setting}.   The herd is beaten")),
        (_, Some(harm)) => ("Overrun!", DANGER, format!("{setting}.   Felled by: {}", career.harm(harm))),
        (_, None) => ("Overrun!", DANGER, setting),
    }
}

fn paint_header(painter: &Painter, rect: Rect, run: &RunSummary, game: GameStatus, career: Career) {
    let character = &career.characters()[run.me.upgrades.loadout.character];
    let (title, colour, detail) = verdict(run, game, career);
    painter.rect_filled(rect, 7.0, colour.gamma_multiply(0.16));
    paint_icon(
        painter,
        Rect::from_center_size(rect.left_center() + vec2(34.0, 0.0), Vec2::splat(50.0)),
        character.icon,
    );
    let text = Rect::from_min_max(rect.min + vec2(68.0, 1.0), rect.max - vec2(12.0, 5.0));
    label(painter, text.min, Align2::LEFT_TOP, title, 32.0, colour);
    let points = format!("{} points", grouped(run.tally.score));
    label(painter, text.right_top() + vec2(0.0, 5.0), Align2::RIGHT_TOP, &points, 26.0, Color32::WHITE);
    let rank = text_at(
        painter,
        text.right_bottom(),
        Align2::RIGHT_BOTTOM,
        &game.ranking().unwrap_or_default(),
        15.0,
        GOLD,
    );
    text_in(painter, text.with_max_x(rank.left() - 10.0), Align2::LEFT_BOTTOM, &detail, 15.0, Color32::WHITE);
}

fn paint_confetti(painter: &Painter, rect: Rect, seconds: f32) {
    const COLOURS: [Color32; 4] =
        [GOLD, BLUE, Color32::from_rgb(255, 150, 175), Color32::from_rgb(150, 230, 140)];
    for piece in 0..48_u8 {
        // Steps by irrational shares spread the pieces evenly, with no pattern to see.
        let [across, phase, pace] =
            [0.618_034, 0.414_214, 0.732_051].map(|step| (f32::from(piece) * step).fract());
        let fallen = (phase + seconds * (0.18 + 0.15 * pace)).fract();
        let centre = rect.shrink(6.0).lerp_inside(vec2(across, fallen))
            + vec2(5.0 * (2.0 * seconds + 9.0 * phase).sin(), 0.0);
        let turn = Rot2::from_angle(seconds * (1.0 + 3.0 * pace) + 6.0 * phase);
        let corners =
            [vec2(-3.5, -2.0), vec2(3.5, -2.0), vec2(3.5, 2.0), vec2(-3.5, 2.0)].map(|it| centre + turn * it);
        let colour = COLOURS[usize::from(piece) % COLOURS.len()].gamma_multiply(0.8 * (1.0 - fallen));
        painter.add(Shape::convex_polygon(corners.into(), colour, Stroke::NONE));
    }
}

fn figures_of(run: &RunSummary) -> [(&'static str, String); 6] {
    [
        ("Time", clock_time(run.clock)),
        ("Popped", grouped(run.tally.kills)),
        ("Level", grouped(run.level)),
        ("Warrens", grouped(run.warrens)),
        ("Most at once", grouped(run.tally.peak_charging)),
        ("Best chain", grouped(run.tally.best_chain)),
    ]
}

fn paint_figures(painter: &Painter, rect: Rect, run: &RunSummary) {
    let figures = figures_of(run);
    let width = rect.width() / figures.len() as f32;
    for (column, (name, value)) in figures.iter().enumerate() {
        let cell =
            Rect::from_min_size(rect.min + vec2(width * column as f32, 0.0), vec2(width, rect.height()));
        text_in(painter, cell, Align2::CENTER_TOP, value, 22.0, Color32::WHITE);
        text_in(painter, cell, Align2::CENTER_BOTTOM, name, 13.0, PALE);
    }
}

/// A row for each player, in two columns, with the most pops first.
fn paint_team(painter: &Painter, rect: Rect, run: &RunSummary, game: GameStatus, career: Career) {
    let mut team = Vec::from_iter(run.team);
    team.sort_by_key(|it| Reverse(it.kills));
    let (left, right) = rect.split_left_right_at_fraction(0.5);
    let cells = rows(left.with_max_x(left.right() - 10.0), TEAM_ROW)
        .chain(rows(right.with_min_x(right.left() + 10.0), TEAM_ROW));
    for (survivor, row) in team.into_iter().zip(cells) {
        let colour = if survivor.id == run.me.id { GOLD } else { Color32::WHITE };
        painter.rect_filled(row.shrink2(vec2(0.0, 0.5)), 4.0, TILE);
        let icon = career.characters()[survivor.upgrades.loadout.character].icon;
        paint_icon(painter, Rect::from_min_size(row.min, Vec2::splat(TEAM_ROW - 1.0)), icon);
        let (name, figures) = row.with_min_x(row.left() + TEAM_ROW + 5.0).split_left_right_at_fraction(0.42);
        let own = game.roster.get(&survivor.id).map_or("Someone", |info| &info.name);
        text_in(painter, name, Align2::LEFT_CENTER, own, 14.0, colour);
        let cards: u32 = survivor.upgrades.taken().map(|(_, level)| u32::from(level)).sum();
        let text = format!("{} popped,  cards: {cards}", grouped(survivor.kills));
        text_in(painter, figures.shrink2(vec2(6.0, 0.0)), Align2::RIGHT_CENTER, &text, 13.0, colour);
    }
}

/// Returns the room that is left under it.
fn caption(painter: &Painter, rect: Rect, text: &str) -> Rect {
    let end = text_at(painter, rect.min, Align2::LEFT_TOP, text, 12.0, BLUE).right_center();
    painter.hline(end.x + 6.0..=rect.right(), end.y, Stroke::new(1.0, BLUE.gamma_multiply(0.3)));
    rect.with_min_y(rect.top() + CAPTION_HEIGHT)
}

/// Rows of equal height, from the top.
fn rows(rect: Rect, height: f32) -> impl Iterator<Item = Rect> {
    let row = move |index| {
        Rect::from_min_size(rect.min + vec2(0.0, height * index as f32), vec2(rect.width(), height))
    };
    (0..(rect.height() / height + 0.01) as usize).map(row)
}

/// The last row has the pops by effects, and by any weapons that there is no room for.
fn paint_pops(painter: &Painter, rect: Rect, me: &SurvivorView, career: Career) {
    let (rect, mut pops) = (caption(painter, rect, "POPS BY WEAPON"), me.records.pops.clone());
    pops.sort_by_key(|&(_, count)| Reverse(count));
    let height = (rect.height() / (pops.len() + 1) as f32).clamp(17.0, 28.0);
    pops.truncate(rows(rect, height).count().saturating_sub(1));
    let rest = pops.iter().fold(me.kills, |rest, &(_, count)| rest.saturating_sub(count));
    let by_weapon = pops.iter().map(|&(weapon, count)| (Some(&career.weapons()[weapon]), count));
    let most = pops.first().map_or(0, |&(_, count)| count).max(rest).max(1);
    if me.kills == 0 {
        text_in(painter, rect, Align2::LEFT_TOP, "None", 14.0, DIM);
    }
    for ((weapon, count), row) in by_weapon.chain((rest > 0).then_some((None, rest))).zip(rows(rect, height))
    {
        if let Some(weapon) = weapon {
            paint_icon(painter, Rect::from_min_size(row.min, Vec2::splat(height - 1.0)), weapon.icon);
        }
        let (name, rest) =
            row.with_min_x(row.left() + height + 5.0).split_left_right_at_x(row.left() + 130.0);
        text_in(
            painter,
            name,
            Align2::LEFT_CENTER,
            weapon.map_or("Other", |it| &it.title),
            14.0,
            Color32::WHITE,
        );
        let meter = Rect::from_x_y_ranges(
            rest.left()..=rest.right() - 68.0,
            rest.center().y - 4.0..=rest.center().y + 4.0,
        );
        bar(painter, meter, count as f32 / most as f32, if weapon.is_some() { GOLD } else { DIM });
        text_in(painter, rest, Align2::RIGHT_CENTER, &grouped(count), 14.0, Color32::WHITE);
    }
}

/// The icons are as large as will fit. Weapons come first, and then what has the most levels.
fn show_build(ui: &Ui, rect: Rect, me: &SurvivorView, career: Career) {
    let (painter, defs) = (ui.painter(), career.upgrades());
    let (rect, mut taken) = (caption(painter, rect, "BUILD"), Vec::from_iter(me.upgrades.taken()));
    taken.sort_by_key(|&(id, level)| Reverse((defs[id].gives.is_some(), level)));
    let columns = |side: f32| (rect.width() / side) as usize;
    let fits = |&side: &f32| taken.len().div_ceil(columns(side)) as f32 * side <= rect.height();
    let side = (10..=44_u8).rev().map(f32::from).find(fits).unwrap_or(10.0);
    if taken.is_empty() {
        text_in(painter, rect, Align2::LEFT_TOP, "No cards. Carrots bring them", 14.0, DIM);
    }
    for (index, &(id, level)) in taken.iter().enumerate() {
        let place = vec2((index % columns(side)) as f32, (index / columns(side)) as f32);
        let cell = Rect::from_min_size(rect.min + place * side, Vec2::splat(side - 2.0));
        painter.rect(cell, 4.0, TILE, Stroke::new(1.0, card_colour(&defs[id])), StrokeKind::Inside);
        paint_upgrade_icon(painter, cell.shrink(1.5), &defs[id], career.weapons());
        if level > 1 {
            let corner = cell.left_bottom() + vec2(5.0, -5.0);
            painter.circle_filled(corner, 6.5, INK);
            text_at(painter, corner, Align2::CENTER_CENTER, &level.to_string(), 11.0, GOLD);
        }
        ui.interact(cell, ui.id().with(index), Sense::hover()).on_hover_ui(|ui| {
            ui.colored_label(GOLD, visual_order(&defs[id].title));
            for figure in upgrade_figures(&defs[id], 1..=level, career.weapons()) {
                ui.label(visual_order(&figure.to_string()));
            }
        });
    }
}

/// The new feats, the herd's graph if they leave room for it, and the nearest unlock.
fn paint_rewards(painter: &Painter, rect: Rect, run: &RunSummary, game: GameStatus, career: Career) {
    const ROW: f32 = 22.0;
    let (mut room, foot) = rect.split_top_bottom_at_y(rect.bottom() - FEAT_HEIGHT - CAPTION_HEIGHT);
    let mut feats: Vec<_> = game.new_feats.iter().filter_map(|name| career.feat_named(name)).collect();
    // Characters and tiers come before cards, which are the first to be left out.
    feats.sort_by_key(|feat| feat.def.unlocks_upgrade.is_some());
    if !feats.is_empty() {
        room = caption(
            painter,
            room,
            &if feats.len() == 1 { "A NEW FEAT".to_owned() } else { format!("{} NEW FEATS", feats.len()) },
        );
        let places = rows(room, ROW).count();
        let shown = if feats.len() > places { places.saturating_sub(1) } else { feats.len() };
        for (index, row) in rows(room, ROW).enumerate().take(feats.len()) {
            let text = row.with_min_x(row.left() + ROW + 4.0);
            if index == shown {
                text_in(
                    painter,
                    text,
                    Align2::LEFT_CENTER,
                    &format!("and {} more, under Feats", feats.len() - shown),
                    13.0,
                    PALE,
                );
                break;
            }
            paint_reward(painter, Rect::from_min_size(row.min, Vec2::splat(ROW - 1.0)), career, feats[index]);
            let title = text_at(
                painter,
                text.left_center(),
                Align2::LEFT_CENTER,
                &feats[index].def.title,
                14.0,
                GOLD,
            );
            text_in(
                painter,
                text.with_min_x(title.right() + 8.0),
                Align2::LEFT_CENTER,
                &career.reward(feats[index]),
                13.0,
                Color32::WHITE,
            );
        }
        room.min.y += ROW * feats.len() as f32 + 4.0;
    }
    if room.height() > 60.0 {
        let graph = caption(painter, room, &format!("THE HERD REACHED {}", grouped(run.tally.peak_bunnies)));
        paint_population(painter, graph.with_max_y(graph.bottom() - 6.0), run.tally);
    }
    match career.nearest_unlock() {
        _ if !game.earns_feats => {
            let note = caption(painter, foot, "PRACTICE");
            text_in(painter, note, Align2::LEFT_TOP, "This run earns no feats", 14.0, PALE);
            text_in(
                painter,
                note.translate(vec2(0.0, 20.0)),
                Align2::LEFT_TOP,
                &game.modding().unwrap_or_default(),
                14.0,
                BLUE,
            );
        }
        Some(feat) => {
            let card = caption(painter, foot, "NEXT UNLOCK");
            painter.rect_filled(card, 7.0, TILE);
            paint_feat(painter, card, career, feat);
        }
        None => text_in(
            painter,
            caption(painter, foot, "UNLOCKS"),
            Align2::LEFT_TOP,
            "You have earned them all",
            14.0,
            GOLD,
        ),
    }
}

fn paint_population(painter: &Painter, rect: Rect, tally: &RunTally) {
    let samples = &tally.populations;
    let point = |(i, &count): (usize, &u32)| {
        let (along, up) =
            (i as f32 / (samples.len() - 1).max(1) as f32, count as f32 / tally.peak_bunnies.max(1) as f32);
        pos2(rect.left() + rect.width() * along, rect.bottom() - (rect.height() - 4.0) * up)
    };
    painter.rect_filled(rect, 4.0, WELL);
    painter.add(Shape::line(samples.iter().enumerate().map(point).collect(), Stroke::new(2.5, BLUE)));
}
