//! The HUD of Rocket Fighters.

use std::cmp::Reverse;

use egui::{Align2, Color32, Painter, Rect, pos2, vec2};

use super::options::HudOptions;
use super::players::{colour, damage_indicators, health_panel, name_tags, weapon_slots};
use super::recent_events::{MAX_EVENT_AGE, RecentEvents};
use super::text::elided;
use super::widgets::{GOLD, MARGIN, PALE, PANEL, backed_label, bar, clock_time, label, stat, with_backdrop};
use crate::game::fighters::{MatchView, TUNING};
use crate::game::{Event, Outcome, PlayerId, PlayerView, TICK_RATE, ticks};
use crate::scene::Camera;
use crate::view::ViewContext;

/// In points, for a name of size 16. Two fit in the kill feed, beside the clock of the narrowest window.
const FEED_NAME_WIDTH: f32 = 105.0;
const SCOREBOARD_NAME_WIDTH: f32 = 215.0;

pub fn paint(
    painter: &Painter,
    view: &MatchView,
    context: &ViewContext,
    camera: &Camera,
    recent_events: &RecentEvents,
    options: &HudOptions,
) {
    let snapshot = context.interpolation.current;
    let mut ranked: Vec<&PlayerView> = snapshot.players.iter().collect();
    ranked.sort_by_key(|fighter| (Reverse(fighter.score.frags), fighter.score.deaths));
    let seconds = view.ticks_left.div_ceil(TICK_RATE);
    if snapshot.outcome == Outcome::Finished {
        let result = match ranked[..] {
            [first, second, ..] if first.score.frags == second.score.frags => "A draw".to_owned(),
            _ => {
                let winner = ranked.first().map_or("Nobody", |first| context.name_of(first.id));
                format!("{} wins", elided(painter, winner, 22.0, SCOREBOARD_NAME_WIDTH))
            }
        };
        return scoreboard(painter, &format!("{result}. Next match in {seconds}"), &ranked, context);
    }
    name_tags(painter, context, camera);
    stat(painter, Align2::CENTER_TOP, "TIME", &clock_time(seconds * TICK_RATE), Color32::WHITE);
    kill_feed(painter, context, recent_events);
    if let Some(me) = context.player() {
        let rank = 1 + ranked.iter().filter(|other| other.score.frags > me.score.frags).count();
        let caption = format!("FRAGS, PLACE {rank} OF {}", ranked.len());
        stat(painter, Align2::LEFT_TOP, &caption, &format!("{} / {}", me.score.frags, view.frag_limit), GOLD);
        damage_indicators(painter, &me, context, camera, recent_events);
        status_bars(painter, &me, context, recent_events);
        weapon_slots(painter, &me, |_| None, options);
    }
    if options.shows_scoreboard {
        scoreboard(painter, &context.level.name, &ranked, context);
    }
}

fn kill_feed(painter: &Painter, context: &ViewContext, recent_events: &RecentEvents) {
    let deaths = recent_events.within(MAX_EVENT_AGE).rev().filter_map(|(event, fade)| match event {
        Event::Died { victim, by, fell, .. } => Some((victim, by, fell, (5.0 * fade).min(1.0))),
        _ => None,
    });
    for (row, (victim, by, fell, opacity)) in deaths.take(5).enumerate() {
        let width = FEED_NAME_WIDTH + (painter.clip_rect().width() - 760.0).max(0.0) / 4.0;
        let name = |id: PlayerId| (elided(painter, context.name_of(id), 16.0, width), colour(id));
        let verb = |verb: &str| (verb.to_owned(), PALE);
        let words = match (victim == by, fell) {
            (true, true) => vec![name(victim), verb("fell")],
            (true, false) => vec![name(victim), verb("blew up")],
            (false, true) => vec![name(by), verb("knocked off"), name(victim)],
            (false, false) => vec![name(by), verb("fragged"), name(victim)],
        };
        let corner = painter.clip_rect().right_top() + vec2(-MARGIN, MARGIN + 23.0 * row as f32);
        with_backdrop(painter, opacity, || {
            let mut line = Rect::from_pos(corner);
            for (text, colour) in words.into_iter().rev() {
                let at = line.left_top() - vec2(5.0, 0.0);
                line |= label(painter, at, Align2::RIGHT_TOP, &text, 16.0, colour.gamma_multiply(opacity));
            }
            line
        });
    }
}

fn status_bars(painter: &Painter, me: &PlayerView, context: &ViewContext, recent_events: &RecentEvents) {
    let screen = painter.clip_rect();
    if !me.is_alive() {
        let text = recent_events
            .killer
            .map_or("You did that yourself".to_owned(), |by| format!("Fragged by {}", context.name_of(by)));
        backed_label(
            painter,
            screen.center() + vec2(0.0, 90.0),
            Align2::CENTER_CENTER,
            &text,
            26.0,
            Color32::WHITE,
        );
        return;
    }
    health_panel(painter, me, TUNING.health.into());
    if me.cooldown > 0 {
        let loaded = 1.0 - f32::from(me.cooldown) / ticks(TUNING.cooldown) as f32;
        bar(
            painter,
            Rect::from_center_size(screen.center() + vec2(0.0, 28.0), vec2(40.0, 3.0)),
            loaded,
            GOLD,
        );
    }
}

fn scoreboard(painter: &Painter, title: &str, ranked: &[&PlayerView], context: &ViewContext) {
    const ROW: f32 = 21.0;
    let panel =
        Rect::from_center_size(painter.clip_rect().center(), vec2(520.0, 80.0 + ROW * ranked.len() as f32));
    painter.rect_filled(panel, 10.0, PANEL);
    let title = elided(painter, title, 22.0, panel.width() - 24.0);
    label(painter, panel.center_top() + vec2(0.0, 10.0), Align2::CENTER_TOP, &title, 22.0, GOLD);
    let row = |index: usize, name: &str, columns: [String; 4], size: f32, colour: Color32| {
        let y = panel.top() + 46.0 + ROW * index as f32;
        label(painter, pos2(panel.left() + 24.0, y), Align2::LEFT_TOP, name, size, colour);
        for (text, column) in columns.iter().rev().zip(0_u8..) {
            label(
                painter,
                pos2(panel.right() - 24.0 - 68.0 * f32::from(column), y),
                Align2::RIGHT_TOP,
                text,
                size,
                colour,
            );
        }
    };
    row(0, "NAME", ["FRAGS", "DEATHS", "FALLS", "PING"].map(str::to_owned), 13.0, PALE);
    for (fighter, index) in ranked.iter().zip(1..) {
        let ping = context
            .roster
            .get(&fighter.id)
            .and_then(|info| info.ping)
            .map_or("-".to_owned(), |ping| ping.to_string());
        let [frags, deaths, falls] =
            [fighter.score.frags, fighter.score.deaths, fighter.score.falls].map(|n| n.to_string());
        let is_me = context.player().is_some_and(|me| me.id == fighter.id);
        let (you, width) =
            if is_me { ("  (you)", SCOREBOARD_NAME_WIDTH - 46.0) } else { ("", SCOREBOARD_NAME_WIDTH) };
        row(
            index,
            &format!("{}{you}", elided(painter, context.name_of(fighter.id), 16.0, width)),
            [frags, deaths, falls, ping],
            16.0,
            colour(fighter.id),
        );
    }
}

#[test]
fn the_widest_names_overlap_nothing_in_the_scoreboard() {
    use crate::game::fighters::Limits;
    use crate::game::{Game, Interpolation, LoadedLevel, Mode, PlayerInfo, Roster, Setup};

    let loaded =
        std::sync::Arc::new(LoadedLevel::new(crate::level::load_text("flat.level", "world flat").level));
    let setup = Setup { mode: Mode::Fighters(Limits::default()), seed: 0 };
    let mut game = Game::new(setup, loaded.clone(), || unreachable!());
    let roster: Roster =
        (0..2).map(|id| (id, PlayerInfo { name: "W".repeat(24), ping: Some(999) })).collect();
    roster.keys().for_each(|&id| game.join(id));
    let snapshot = game.snapshot();
    let context = ViewContext {
        interpolation: Interpolation { previous: &snapshot, current: &snapshot, blend: 1.0 },
        level: &loaded.level,
        roster: &roster,
        viewpoint: crate::view::Viewpoint::Player { id: 0, aim: None },
        field_of_view: 1.0,
        has_sun_shadows: false,
        reduced_motion: false,
    };
    let ranked: Vec<_> = snapshot.players.iter().collect();
    let input = super::input_without_window([1280, 720]);
    let mut output =
        egui::Context::default().run_ui(input, |ui| scoreboard(ui.painter(), "flat", &ranked, &context));
    output.textures_delta.clear();
    let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
        egui::Shape::Text(text) => Some((text.galley.text(), text.visual_bounding_rect())),
        _ => None,
    });
    let (names, columns): (Vec<_>, Vec<_>) = texts.partition(|(text, _)| text.starts_with("WWWW"));
    assert!(names.iter().any(|(name, _)| name.ends_with("…  (you)")) && columns.len() > 8);
    for (name, bounds) in names {
        assert!(columns.iter().all(|(_, column)| !column.intersects(bounds)), "{name}");
    }
}
