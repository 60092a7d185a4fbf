//! The scoreboard of a match, with the tally of earlier matches and the vote on the next level.

use std::cmp::Reverse;

use egui::{Align2, Color32, Painter, Rect, pos2, vec2};

use super::options::HudOptions;
use super::players::colour;
use super::text::elided;
use super::widgets::{GOLD, PALE, PANEL, label};
use crate::game::{MatchKind, MatchScore, PlayerId, PlayerView, Side, TICK_RATE};
use crate::view::ViewContext;

// In points.
const NAME_WIDTH: f32 = 215.0;
const COLUMN: f32 = 66.0;
const TALLY_COLUMN: f32 = 96.0;
const BALLOT_HEIGHT: f32 = 48.0;

fn title(painter: &Painter, score: MatchScore, context: &ViewContext) -> String {
    let (snapshot, [red, blue]) = (context.interpolation.current, score.teams);
    let Some(ticks_left) = snapshot.intermission() else {
        return format!("{} on {}", score.kind.title(), context.level.name);
    };
    let result = match snapshot.leader() {
        None => "A draw".to_owned(),
        Some(Side::Team(team)) => format!("{} wins, {} to {}", team.title(), red.max(blue), red.min(blue)),
        Some(Side::Fighter(id)) => format!("{} wins", elided(painter, context.name_of(id), 22.0, NAME_WIDTH)),
    };
    format!("{result}. Next match in {}", ticks_left.div_ceil(TICK_RATE))
}

/// Each column's heading and width, and its cell for each of `rows`. A spectator has no fighter.
fn columns(
    rows: &[(PlayerId, Option<&PlayerView>)],
    score: MatchScore,
    context: &ViewContext,
    options: &HudOptions,
) -> Vec<(&'static str, f32, Vec<String>)> {
    let cells = |cell: &dyn Fn(PlayerId, Option<&PlayerView>) -> Option<String>| {
        rows.iter().map(|&(id, fighter)| cell(id, fighter).unwrap_or("-".to_owned())).collect()
    };
    let count = |of: fn(&PlayerView) -> u16| cells(&|_, fighter| Some(of(fighter?).to_string()));
    let mut columns =
        vec![("FRAGS", COLUMN, count(|it| it.score.frags)), ("DEATHS", COLUMN, count(|it| it.score.deaths))];
    match score.kind {
        MatchKind::CaptureTheFlag => columns.insert(0, ("FLAGS", COLUMN, count(|it| it.score.captures))),
        MatchKind::Deathmatch | MatchKind::Teams => {
            columns.push(("FALLS", COLUMN, count(|it| it.score.falls)))
        }
    }
    columns.push(("PING", COLUMN, cells(&|id, _| Some(context.roster.get(&id)?.ping?.to_string()))));
    let standings = &options.lobby.standings;
    if !standings.is_empty() {
        columns.push(("WINS", COLUMN, cells(&|id, _| Some(standings.get(&id)?.wins.to_string()))));
        columns.push((
            "ALL FRAGS",
            TALLY_COLUMN,
            cells(&|id, _| Some(standings.get(&id)?.frags.to_string())),
        ));
    }
    columns
}

pub fn paint(painter: &Painter, score: MatchScore, context: &ViewContext, options: &HudOptions) {
    let (screen, snapshot) = (painter.clip_rect(), context.interpolation.current);
    let mut rows: Vec<_> = context.roster.keys().map(|&id| (id, snapshot.player(id))).collect();
    let side = |it: &PlayerView| it.team.map(|team| (Reverse(score.teams[team as usize]), team as u8));
    rows.sort_by_key(|(_, it)| {
        (it.is_none(), it.map(|it| (side(it), Reverse((it.score.captures, it.score.frags)), it.score.deaths)))
    });
    let columns = columns(&rows, score, context, options);
    let spare = 76.0 + if options.lobby.ballot.is_empty() { 0.0 } else { BALLOT_HEIGHT };
    let row_height = ((screen.height() - spare) / rows.len().max(1) as f32).min(21.0);
    let width = 48.0 + NAME_WIDTH + columns.iter().map(|(_, width, _)| width).sum::<f32>();
    let panel = Rect::from_center_size(screen.center(), vec2(width, spare + row_height * rows.len() as f32));
    painter.rect_filled(panel, 10.0, PANEL);
    let title = elided(painter, &title(painter, score, context), 22.0, panel.width() - 24.0);
    label(painter, panel.center_top() + vec2(0.0, 10.0), Align2::CENTER_TOP, &title, 22.0, GOLD);

    let y = |row: usize| panel.top() + 65.0 + row_height * row as f32;
    let colour_of = |row: usize| rows[row].1.map_or(Color32::GRAY, |it| colour(context, it.id));
    for (row, &(id, fighter)) in rows.iter().enumerate() {
        let (note, room) = match fighter {
            None => ("  (watching)", 86.0),
            Some(_) if context.is_viewer(id) => ("  (you)", 46.0),
            Some(_) => ("", 0.0),
        };
        let name = elided(painter, context.name_of(id), 16.0, NAME_WIDTH - room) + note;
        label(painter, pos2(panel.left() + 24.0, y(row)), Align2::LEFT_TOP, &name, 16.0, colour_of(row));
    }
    // A rule and a name begin each team, so that colour alone does not tell them apart.
    let team_of = |row: usize| rows[row].1.and_then(|it| it.team);
    for row in (0..rows.len()).filter(|&row| row == 0 || team_of(row) != team_of(row - 1)) {
        let Some(team) = team_of(row) else { continue };
        painter.hline(panel.shrink(20.0).x_range(), y(row) - 1.0, (1.0, colour_of(row)));
        let at = pos2(panel.left() + 28.0 + NAME_WIDTH, y(row) + 2.0);
        label(painter, at, Align2::LEFT_TOP, &team.title().to_uppercase(), 13.0, colour_of(row));
    }
    let mut right = panel.left() + 24.0 + NAME_WIDTH;
    for (heading, width, cells) in &columns {
        right += width;
        label(painter, pos2(right, panel.top() + 46.0), Align2::RIGHT_TOP, heading, 13.0, PALE);
        for (row, cell) in cells.iter().enumerate() {
            label(painter, pos2(right, y(row)), Align2::RIGHT_TOP, cell, 16.0, colour_of(row));
        }
    }
    ballot(painter, panel.with_min_y(panel.bottom() - BALLOT_HEIGHT).shrink2(vec2(16.0, 0.0)), options);
}

fn ballot(painter: &Painter, strip: Rect, options: &HudOptions) {
    let ballot = &options.lobby.ballot;
    let width = strip.width() / ballot.len().max(1) as f32;
    for (index, (candidate, key)) in ballot.iter().zip(&options.choice_keys).enumerate() {
        let card = Rect::from_min_size(strip.min + vec2(width * index as f32, 0.0), vec2(width, 42.0))
            .shrink2(vec2(4.0, 0.0));
        painter.rect_filled(card, 6.0, Color32::from_rgb(62, 57, 110));
        let level = elided(painter, &candidate.level, 17.0, card.width() - 12.0);
        label(painter, card.center_top() + vec2(0.0, 2.0), Align2::CENTER_TOP, &level, 17.0, Color32::WHITE);
        let (votes, colour) = match candidate.votes {
            0 => (String::new(), PALE),
            1 => (": 1 vote".to_owned(), GOLD),
            votes => (format!(": {votes} votes"), GOLD),
        };
        let caption = format!("Press {key} to vote{votes}");
        label(painter, card.center_bottom() - vec2(0.0, 3.0), Align2::CENTER_BOTTOM, &caption, 13.0, colour);
    }
}
