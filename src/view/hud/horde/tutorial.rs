//! The lessons of a first run. One shows at a time, until it has been done or has had its time.

use egui::{Align2, Color32, Rect, Stroke, StrokeKind, vec2};

use super::run::{HudContext, Me, Run};
use crate::game::{Outcome, PlayerId, Snapshot, TICK};
use crate::rules::{Button, Icon, Movement, Rank, Rules};
use crate::view::hud::icons::paint_icon;
use crate::view::hud::options::HudOptions;
use crate::view::hud::text::wrapped;
use crate::view::hud::widgets::{BLUE, PANEL, check_box, label, square};

// In seconds.
const MIN_SHOWN: f32 = 4.0;
const MAX_SHOWN: f32 = 20.0;
/// A lesson that has been done stays this long, with a tick.
const PRAISE: f32 = 1.5;
/// Strafe-jumping has been learnt at this many times the speed of a run.
const STRAFE_SPEED: f32 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lesson {
    Stampede,
    Fire,
    Warren,
    Carrots,
    StrafeJump,
    RocketJump,
}

impl Lesson {
    /// The first that applies is shown, so a stampede interrupts any other.
    const ALL: [Self; 6] =
        [Self::Stampede, Self::Fire, Self::Warren, Self::Carrots, Self::StrafeJump, Self::RocketJump];

    fn applies(self, run: Run, me: &Me) -> bool {
        let (enemies, weapons) = (&run.rules.enemies, &run.rules.weapons);
        match self {
            Self::Stampede => run.view.stampede.is_some(),
            Self::Warren => run.view.elites.iter().any(|it| it.rank(&enemies[it.kind]) == Rank::Warren),
            Self::RocketJump => me.player.inventory.owned(weapons).any(|id| weapons[id].boost.is_some()),
            Self::Fire | Self::Carrots | Self::StrafeJump => true,
        }
    }

    fn is_done(self, me: &Me, movement: &Movement) -> bool {
        let (survivor, records) = (me.survivor, &me.survivor.records);
        match self {
            Self::Stampede => false,
            Self::Fire => survivor.kills > 0 && records.top_speed > 0.5 * movement.run_speed,
            Self::Warren => records.weak_point_hits > 0,
            Self::Carrots => survivor.upgrades.taken().next().is_some(),
            Self::StrafeJump => records.top_speed >= STRAFE_SPEED * movement.run_speed,
            Self::RocketJump => records.rocket_jumps > 0,
        }
    }

    fn icon(self) -> Icon {
        match self {
            Self::Stampede => Icon::Warning,
            Self::Fire => Icon::Blaster,
            Self::Warren => Icon::Warren,
            Self::Carrots => Icon::Carrot,
            Self::StrafeJump => Icon::Slipstream,
            Self::RocketJump => Icon::Rocket,
        }
    }

    fn text(self, me: &Me, options: &HudOptions) -> String {
        let with = |keys: &str| if keys.is_empty() { String::new() } else { format!(" with [{keys}]") };
        let (fire, jump) = (with(options.key_of(Button::Fire)), with(&options.jump_key));
        match self {
            Self::Stampede => {
                "Get out of the stampede's way: run across its path, or put a wall between you.".to_owned()
            }
            Self::Fire => format!(
                "Move{}, and fire{fire}. That one button fires all your weapons.",
                with(&options.move_keys)
            ),
            Self::Warren => {
                "Warrens breed the herd. Shoot one's bull's-eye to bring it down fast.".to_owned()
            }
            Self::Carrots if me.survivor.upgrades.offer.is_empty() => {
                "Run near carrots to collect them. Each level that they fill gives you a card.".to_owned()
            }
            Self::Carrots => {
                let keys: Vec<_> =
                    options.choice_keys.iter().map(String::as_str).filter(|it| !it.is_empty()).collect();
                let build = match with(&options.scoreboard_key) {
                    key if key.is_empty() => key,
                    key => format!(" See your build{key}."),
                };
                format!("Carrots gave you a level. Take a card{}.{build}", with(&keys.join("] [")))
            }
            Self::StrafeJump => {
                format!(
                    "Strafe-jump for speed: keep jumping{jump}, hold forward and one side, and turn slowly to that side."
                )
            }
            Self::RocketJump => {
                format!("Rocket jump: look at your feet, jump{jump} and fire{fire}. It does not hurt.")
            }
        }
    }
}

/// In seconds on screen.
#[derive(Clone, Copy, Default)]
struct Progress {
    shown: f32,
    shown_done: f32,
}

impl Progress {
    fn is_over(self) -> bool {
        self.shown >= MAX_SHOWN || self.shown >= MIN_SHOWN && self.shown_done >= PRAISE
    }
}

#[derive(Default)]
pub struct Tutorial {
    progress: [Progress; Lesson::ALL.len()],
    current: Option<Lesson>,
    is_finished: bool,
}

impl Tutorial {
    /// Advances by one tick.
    pub fn observe(&mut self, snapshot: &Snapshot, me: Option<PlayerId>, rules: &Rules) {
        self.current = None;
        let (Some(run), Some(&player)) = (Run::of(snapshot, rules), me.and_then(|id| snapshot.player(id)))
        else {
            return;
        };
        let Some(survivor) = run.view.survivor(player.id) else { return };
        if !player.is_alive() || snapshot.outcome != Outcome::Playing {
            return;
        }
        let me = &Me { player, survivor };
        let is_due = |&lesson: &Lesson| lesson.applies(run, me) && !self.progress[lesson as usize].is_over();
        self.current = Lesson::ALL.into_iter().find(is_due);
        match self.current {
            Some(lesson) => {
                let progress = &mut self.progress[lesson as usize];
                progress.shown += TICK;
                if lesson.is_done(me, &rules.movement) {
                    progress.shown_done += TICK;
                }
            }
            None => self.is_finished |= self.progress[Lesson::Stampede as usize].shown > 0.0,
        }
    }

    /// Whether every lesson that applies has been shown, the stampede's among them.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// It gives way to the `warning` of a hazard, on a screen that has no room for both.
    pub(super) fn paint(&self, hud: &HudContext, me: &Me, warning: Rect) -> Rect {
        const PICTURE: f32 = 46.0;
        let Some(lesson) = self.current else { return Rect::NOTHING };
        let (painter, column) = (hud.painter, hud.layout.column);
        let size = if column.width() < 400.0 { 13.0 } else { 17.0 };
        let lines = wrapped(painter, &lesson.text(me, hud.options), size, column.width() - PICTURE - 8.0);
        let (line_height, bottom) = (1.2 * size, column.center_bottom() + vec2(0.0, 9.0));
        let text_height = line_height * lines.len() as f32;
        let panel =
            Align2::CENTER_BOTTOM.anchor_size(bottom, vec2(column.width(), text_height.max(32.0) + 10.0));
        if panel.intersects(warning) {
            return Rect::NOTHING;
        }
        painter.rect(panel, 8.0, PANEL.gamma_multiply(0.9), Stroke::new(1.5, BLUE), StrokeKind::Inside);
        let picture = square(panel.left_center() + vec2(PICTURE / 2.0, 0.0), 30.0);
        if self.progress[lesson as usize].shown_done > 0.0 {
            check_box(painter, picture.shrink(4.0), true);
        } else {
            paint_icon(painter, picture, lesson.icon());
        }
        for (row, line) in lines.iter().enumerate() {
            let at = panel.left_center() + vec2(PICTURE, line_height * row as f32 - text_height / 2.0);
            label(painter, at, Align2::LEFT_TOP, line, size, Color32::WHITE);
        }
        panel
    }
}
