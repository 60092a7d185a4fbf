//! A level's errors and warnings over the picture: one line, which opens into a line for each kind.

use std::collections::BTreeSet;

use egui::{Align2, Color32, Id, Label, RichText, ScrollArea, Sense, Ui, vec2};

use crate::assets::text::printable;
use crate::assets::{Problem, Severity};
use crate::view::hud::{BLUE, GOLD, PANEL};

/// In a game, where nothing can be clicked, a new warning shows for this long. The pause menu has it too.
const WARNING_SECONDS: f64 = 8.0;
const MAX_NAMED_LINES: usize = 8;
const ERROR: Color32 = Color32::from_rgb(255, 160, 120);

/// What like problems share: their message, without what it quotes or counts.
fn kind_of(problem: &Problem) -> String {
    let unquoted = problem.message.split('`').step_by(2).flat_map(str::chars);
    unquoted.filter(|c| !c.is_ascii_digit()).collect()
}

/// Like problems together, with the errors first.
fn gathered<'a>(problems: impl Iterator<Item = &'a Problem>) -> Vec<Vec<&'a Problem>> {
    let mut groups: Vec<(String, Vec<&Problem>)> = Vec::new();
    for problem in problems {
        let kind = kind_of(problem);
        match groups.iter_mut().find(|(known, group)| *known == kind && group[0].severity == problem.severity)
        {
            Some((_, group)) => group.push(problem),
            None => groups.push((kind, vec![problem])),
        }
    }
    groups.sort_by_key(|(_, group)| group[0].severity == Severity::Warning);
    groups.into_iter().map(|(_, group)| group).collect()
}

fn summary(group: &[&Problem]) -> String {
    let file = group[0].file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let first = format!("{}  {}", group[0].severity.name(), Problem { file, ..group[0].clone() });
    let others = group[1..].iter().filter(|it| it.file == group[0].file && it.line > 0);
    let lines: Vec<_> = others.take(MAX_NAMED_LINES).map(|it| it.line.to_string()).collect();
    match (group.len() - 1, lines.len()) {
        (0, _) => first,
        (more, 0) => format!("{first} (and {more} like it)"),
        (more, named) => {
            format!(
                "{first} (and {more} like it: line {}{})",
                lines.join(", "),
                if named < more { "…" } else { "" }
            )
        }
    }
}

/// What the user has seen and done. egui keeps it between frames.
#[derive(Clone, Default)]
struct State {
    is_open: bool,
    /// Kinds of warning. One that is mended and comes back shows again.
    dismissed: BTreeSet<String>,
    known: BTreeSet<String>,
    /// When the latest kind appeared, by egui's clock.
    since: f64,
}

impl State {
    /// The groups to show now. Errors stay until they are mended.
    fn update<'a>(
        &mut self,
        problems: impl Iterator<Item = &'a Problem> + Clone,
        now: f64,
        has_pointer: bool,
    ) -> Vec<Vec<&'a Problem>> {
        let kinds: BTreeSet<_> = problems.clone().map(kind_of).collect();
        if !kinds.is_subset(&self.known) {
            self.since = now;
        }
        self.dismissed.retain(|kind| kinds.contains(kind));
        self.known = kinds;
        let shows_warnings = has_pointer || now - self.since < WARNING_SECONDS;
        gathered(problems.filter(|it| {
            it.severity == Severity::Error || shows_warnings && !self.dismissed.contains(&kind_of(it))
        }))
    }
}

/// It lies under the top of the HUD, clear of the hints and the health bar.
pub fn show_problems<'a>(ui: &Ui, problems: impl Iterator<Item = &'a Problem> + Clone, has_pointer: bool) {
    let id = Id::new("problems");
    let mut state: State = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    let groups = state.update(problems, ui.input(|input| input.time), has_pointer);
    if !groups.is_empty() {
        let area = egui::Area::new(id).anchor(Align2::CENTER_TOP, vec2(0.0, 76.0)).fade_in(false);
        area.interactable(has_pointer).show(ui.ctx(), |ui| {
            egui::Frame::new().fill(PANEL).corner_radius(8).inner_margin(6).show(ui, |ui| {
                ui.set_width((ui.ctx().content_rect().width() - 520.0).clamp(300.0, 900.0));
                lines(ui, &groups, &mut state, has_pointer);
            });
        });
    }
    ui.data_mut(|data| data.insert_temp(id, state));
}

fn lines(ui: &mut Ui, groups: &[Vec<&Problem>], state: &mut State, has_pointer: bool) {
    let line = |group: &[&Problem]| {
        let colour = if group[0].severity == Severity::Error { ERROR } else { GOLD };
        Label::new(RichText::new(printable(&summary(group))).size(14.0).color(colour)).selectable(false)
    };
    // A gamepad and the keys pass over these, so that they never take the focus from a menu.
    let link = |ui: &mut Ui, text: &str| {
        ui.add(Label::new(RichText::new(text).size(14.0).color(BLUE)).selectable(false).sense(Sense::CLICK))
            .clicked()
    };
    let has_error = groups[0][0].severity == Severity::Error;
    ui.spacing_mut().interact_size.y = 16.0;
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
        if has_pointer && !has_error && link(ui, "Dismiss") {
            state.dismissed.extend(groups.iter().map(|group| kind_of(group[0])));
        }
        let count: usize = groups.iter().map(Vec::len).sum();
        let opener = if state.is_open { "Close".to_owned() } else { format!("Open {count}") };
        state.is_open = has_pointer && state.is_open ^ link(ui, &opener);
        ui.vertical(|ui| {
            if state.is_open {
                let list = ScrollArea::vertical().max_height(240.0).min_scrolled_height(240.0);
                list.show(ui, |ui| groups.iter().for_each(|group| _ = ui.add(line(group).wrap())));
            } else {
                ui.add(if has_error { line(&groups[0]).wrap() } else { line(&groups[0]).truncate() });
            }
        });
    });
}

#[test]
fn like_warnings_are_one_line_which_leaves_a_game_and_an_error_stays() {
    let missing =
        |line| Problem { line, ..Problem::in_file("my/a.level", format!("cannot find `{line}.png`")) };
    let mut problems: Vec<_> = (1..=3).map(|line| missing(line).warning()).collect();
    let mut state = State::default();
    let groups = state.update(problems.iter(), 100.0, false);
    assert_eq!(groups.len(), 1);
    assert_eq!(summary(&groups[0]), "warning  a.level:1: cannot find `1.png` (and 2 like it: line 2, 3)");
    assert_eq!(
        [false, true].map(|has_pointer| state.update(problems.iter(), 110.0, has_pointer).len()),
        [0, 1]
    );
    state.dismissed.insert(kind_of(&problems[0]));
    problems.extend([Problem::in_file("a.level", "it is odd").warning(), missing(9)]);
    let mut firsts =
        |now| Vec::from_iter(state.update(problems.iter(), now, false).iter().map(|group| group[0].line));
    assert_eq!([firsts(120.0), firsts(130.0)], [vec![9, 0], vec![9]]);
}
