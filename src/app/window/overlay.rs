//! What the window adds to the HUD: the keys to press, the maker's readout and the replay's bar.

use egui::{Align2, Color32, Painter, Rect, vec2};

use super::{Launch, Session};
use crate::session::Simulation;
use crate::view::hud::{GOLD, PALE, PANEL, backed_label, clock_time, problem_strip};
use crate::view::{ViewContext, maker};

/// There are no `hints` under a menu.
pub fn paint(
    painter: &Painter,
    session: &Session,
    context: &ViewContext,
    shows_scoreboard: bool,
    hints: Option<Vec<String>>,
) {
    if matches!(session.launch, Launch::Demo) {
        return;
    }
    session.view.paint_hud(painter, context, shows_scoreboard);
    if matches!(session.launch, Launch::Explore(_)) {
        readout(painter, session, context);
    }
    replay_bar(painter, session, context);
    let has_tools = matches!(session.launch, Launch::Explore(_) | Launch::Replay(_));
    if let Some(hints) = hints
        && session.problems.is_empty()
        && (has_tools || session.age.as_secs() < 6)
    {
        for (row, hints) in hints.chunks(7).rev().enumerate() {
            let at = painter.clip_rect().center_bottom() - vec2(0.0, 10.0 + 21.0 * row as f32);
            backed_label(painter, at, Align2::CENTER_BOTTOM, &hints.join("     "), 14.0, Color32::WHITE);
        }
    }
    problem_strip(painter, &session.problems);
}

fn readout(painter: &Painter, session: &Session, context: &ViewContext) {
    let (camera, level) = (session.view.camera(context), context.level);
    let place = |at: glam::Vec3| format!("{:.2}  {:.2}  {:.2}", at.x + 0.0, at.y + 0.0, at.z + 0.0);
    let feet = context.player().map_or(camera.eye, |me| me.position);
    let mut lines = vec![format!("You: {}   yaw {:.0}°", place(feet), camera.aim.yaw.to_degrees())];
    if let Some(spot) = maker::spot(level, &camera) {
        lines.push(format!("Crosshair: {}", place(spot.position)));
        let file = level.file.rsplit(['/', '\\']).next().unwrap_or_default();
        lines.extend(level.line(spot.line).map(|line| {
            format!("{file}:{}   {}", line.number, &line.text[..line.text.floor_char_boundary(70)])
        }));
    }
    for (line, row) in lines.iter().zip(0_u8..) {
        let at = painter.clip_rect().min + vec2(18.0, 16.0 + 23.0 * f32::from(row));
        backed_label(painter, at, Align2::LEFT_TOP, line, 16.0, if row == 2 { GOLD } else { Color32::WHITE });
    }
}

fn replay_bar(painter: &Painter, session: &Session, context: &ViewContext) {
    let (Some(viewer), Simulation::Replay(replay)) = (&session.viewer, &session.simulation) else { return };
    let screen = painter.clip_rect();
    let bar =
        Rect::from_center_size(screen.center_bottom() - vec2(0.0, 64.0), vec2(0.4 * screen.width(), 6.0));
    painter.rect_filled(bar.expand(2.0), 3.0, PANEL);
    painter.rect_filled(
        bar.with_max_x(bar.left() + bar.width() * replay.position() as f32 / replay.length().max(1) as f32),
        2.0,
        GOLD,
    );
    let who = viewer.followed.and_then(|id| context.roster.get(&id)).map_or("flying free", |seat| &seat.name);
    let speed = if replay.position() == replay.length() {
        "the end".to_owned()
    } else if viewer.is_held {
        "held".to_owned()
    } else {
        format!("{}×", viewer.speed)
    };
    let text =
        format!("{} / {}     {speed}     {who}", clock_time(replay.position()), clock_time(replay.length()));
    backed_label(painter, bar.center_top() - vec2(0.0, 8.0), Align2::CENTER_BOTTOM, &text, 16.0, PALE);
}
