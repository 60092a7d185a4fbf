//! Keeps the modes apart: from the shared parts of `game/`, from each other, and from most of the other layers.

use std::collections::BTreeSet;

use syn::visit::{self, Visit};
use syn::{Expr, Item, Member};

use super::imports::{Graph, is_test_only};
use super::{import_graph, is_test, sources};

const MAX_FILES_THAT_NAME_A_MODE: usize = 15;

/// The items of `Mode` that stand for no one mode.
const NEUTRAL_CONSTANTS: [&str; 2] = ["ALL", "MAX_CROWD"];
const VIEW_TYPES: [&str; 3] = ["HordeView", "WaveView", "MatchView"];
const ACCESSORS: [&str; 2] = ["horde", "fight"];
const SECTIONS: [&str; 3] = ["horde", "fighters", "bunnyroids"];
const SECTION_TYPES: [&str; 3] = ["HordeRules", "FightersRules", "BunnyroidsRules"];
/// The entry points of the benchmarks and the fuzzers, which are tests in all but their place.
const HARNESSES: [&str; 2] = ["workloads.rs", "fuzzing.rs"];

/// The ways in which a file names a mode. Comments, strings and test code do not count. These do:
///
/// - a variant or a constant of an enum called `Mode`, `ModeView` or `ViewKind`, the game's or the protocol's;
/// - a mode's view type, or the method of `Snapshot` that returns it;
/// - a mode's section of the rules, as a field or, outside `rules/`, which declares them, as a type.
#[derive(Default)]
struct Mentions(BTreeSet<String>);

impl Mentions {
    fn of(code: &str) -> BTreeSet<String> {
        let mut mentions = Self::default();
        mentions.visit_file(&syn::parse_file(code).unwrap());
        mentions.0
    }

    fn path(&mut self, segments: &[String]) {
        for pair in segments.windows(2) {
            let is_one_mode =
                pair[1].starts_with(char::is_uppercase) && !NEUTRAL_CONSTANTS.contains(&pair[1].as_str());
            if is_one_mode && ["Mode", "ModeView", "ViewKind"].contains(&pair[0].as_str()) {
                self.0.insert(pair.join("::"));
            }
        }
        let is_type = |name: &&String| VIEW_TYPES.iter().chain(&SECTION_TYPES).any(|it| it == name);
        self.0.extend(segments.iter().filter(is_type).cloned());
    }

    fn member(&mut self, owner: &str, name: &str, is_call: bool) {
        // Other types have a field called `fighters` too.
        let is_section = SECTIONS.contains(&name) && (name != "fighters" || owner.ends_with("rules"));
        let names_a_mode = if is_call { ACCESSORS.contains(&name) } else { is_section };
        if names_a_mode {
            self.0.insert(format!(".{name}"));
        }
    }
}

impl Visit<'_> for Mentions {
    fn visit_item(&mut self, item: &Item) {
        let attrs = match item {
            Item::Mod(item) => &item.attrs[..],
            Item::Fn(item) => &item.attrs,
            Item::Impl(item) => &item.attrs,
            _ => &[],
        };
        if !is_test_only(attrs) {
            visit::visit_item(self, item);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.path(&path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>());
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.member("", &call.method.to_string(), true);
        visit::visit_expr_method_call(self, call);
    }

    fn visit_expr_field(&mut self, field: &syn::ExprField) {
        let owner = match &*field.base {
            Expr::Path(owner) => owner.path.get_ident().map(ToString::to_string),
            Expr::Field(syn::ExprField { member: Member::Named(owner), .. }) => Some(owner.to_string()),
            _ => None,
        };
        if let Member::Named(name) = &field.member {
            self.member(owner.as_deref().unwrap_or("rules"), &name.to_string(), false);
        }
        visit::visit_expr_field(self, field);
    }

    /// syn leaves a macro's arguments unparsed, so they are searched as text.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let text = call.tokens.to_string().replace(" :: ", "::").replace(" . ", ".").replace(" (", "(");
        let outside_strings = text.split('"').step_by(2).collect::<Vec<_>>().join(" ").replace('(', "( ");
        for word in outside_strings.split(|c: char| !c.is_alphanumeric() && !"_:.(".contains(c)) {
            let parts: Vec<_> = word.split('.').collect();
            self.path(&parts[0].trim_end_matches('(').split("::").map(str::to_owned).collect::<Vec<_>>());
            for pair in parts.windows(2) {
                self.member(pair[0], pair[1].trim_end_matches('('), pair[1].ends_with('('));
            }
        }
    }
}

#[test]
fn each_way_to_name_a_mode_is_seen() {
    let names = |code: &str| Vec::from_iter(Mentions::of(&format!("fn f() {{ {code}; }}"))).join(" ");
    for (code, expected) in [
        ("game::Mode::Horde { population }", "Mode::Horde"),
        ("new(Mode::HORDE)", "Mode::HORDE"),
        ("let ModeView::Walking = view", "ModeView::Walking"),
        ("let view: &MatchView", "MatchView"),
        ("snapshot.fight()", ".fight"),
        ("level.rules.fighters.health", ".fighters"),
        ("Mode::ALL; Mode::info; PresentMode::Fifo; result.fighters; args.fight; \"Mode::Horde\"", ""),
    ] {
        assert_eq!(names(code), expected);
        assert_eq!(names(&format!("any!({code})")), expected, "in a macro");
    }
    assert!(Mentions::of("#[cfg(test)] mod tests { const A: Mode = Mode::HORDE; }").is_empty());
}

/// Run it with `--nocapture` to see the list.
#[test]
fn few_files_outside_the_game_name_a_mode() {
    let mut files = Vec::new();
    for (path, code) in sources() {
        if path.starts_with("game")
            || is_test(&path)
            || HARNESSES.iter().any(|name| path.as_os_str() == *name)
        {
            continue;
        }
        let mut mentions = Mentions::of(&code);
        if path.starts_with("rules") {
            mentions.retain(|name| !SECTION_TYPES.contains(&name.as_str()));
        }
        if !mentions.is_empty() {
            files.push(format!("{}: {}", path.display(), Vec::from_iter(mentions).join(", ")));
        }
    }
    files.sort();
    println!("{} files name a mode:\n{}", files.len(), files.join("\n"));
    assert!((1..=MAX_FILES_THAT_NAME_A_MODE).contains(&files.len()), "ask the table in game/mode.rs instead");
}

/// The imports of one of the `modes` from outside it. Only `game/mod.rs`, which builds each, may have one.
fn imports_of_modes(graph: &Graph, modes: &[String]) -> Vec<String> {
    let mode_of = |file: &str| modes.iter().find(|mode| file.starts_with(mode.as_str()));
    let edges = graph.iter().flat_map(|(user, all)| all.iter().map(move |used| (user, used)));
    edges
        .filter(|(user, _)| user.starts_with("game/") && *user != "game/mod.rs")
        .filter(|(user, used)| mode_of(used).is_some_and(|mode| mode_of(user) != Some(mode)))
        .map(|(user, used)| format!("{user} -> {used}"))
        .collect()
}

/// A mode is the file or the folder that implements `GameMode`.
#[test]
fn no_shared_part_of_the_game_imports_a_mode_and_no_mode_another() {
    let modes: Vec<_> = (sources().iter())
        .filter(|(path, code)| !is_test(path) && code.contains("impl GameMode for"))
        .map(|(path, _)| path.to_string_lossy().replace('\\', "/").trim_end_matches("mod.rs").to_owned())
        .collect();
    assert!(modes.len() >= 4, "{modes:?}");
    let mut graph = import_graph();
    assert_eq!(imports_of_modes(&graph, &modes), [""; 0]);

    graph.get_mut("game/items.rs").unwrap().insert("game/horde/survivor.rs".to_owned());
    assert_eq!(imports_of_modes(&graph, &modes), ["game/items.rs -> game/horde/survivor.rs"]);
}
