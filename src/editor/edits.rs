//! Edits that depend on the lines around them, each as a [`Patch`].

use std::collections::BTreeSet;

use glam::Vec3;

use super::brush::{Brush, NO_TEXTURE};
use super::document::{Document, NewLine, Patch};
use super::motion::Motion;
use super::statement::{Statement, degrees, keyword_of, short_point};
use crate::assets::text::{Line, folded};
use crate::assets::{BUILT_IN, is_network_path};
use crate::geom::{Aabb, Aim};
use crate::level::tokens::{as_word, strip_comment, unquoted};
use crate::level::{Keyword, Level, Platform, Team};

pub fn statement(document: &Document, number: u32) -> Option<Statement> {
    Statement::parse(document.line(number)?.text)
}

/// The assets directories.
pub fn folders(document: &Document) -> impl Iterator<Item = &str> {
    document.lines().filter_map(|line| folder_of(line, document))
}

/// One may have no slash, if it exists. Otherwise that line is a mistake.
pub fn folder_of<'a>(line: Line<'a>, document: &Document) -> Option<&'a str> {
    let code = unquoted(strip_comment(line));
    let exists = || !is_network_path(&code.replace('\\', "/")) && document.path.with_file_name(code).is_dir();
    (!code.is_empty() && keyword_of(code).is_none() && (code.ends_with(['/', '\\']) || exists()))
        .then_some(code)
}

/// The line that names an assets directory.
pub fn folder_line(folder: &str) -> String {
    format!("\"{}/\"", folder.trim_end_matches(['/', '\\']))
}

/// The last line of this kind, which is the one in force at the end.
pub fn last(document: &Document, keyword: Keyword) -> Option<(u32, Statement)> {
    let line = document.lines().rfind(|line| keyword_of(line.text) == Some(keyword))?;
    Some((line.number, Statement::parse(line.text)?))
}

/// Replaces each of the lines with what `change` makes of it.
pub fn each(document: &Document, lines: &BTreeSet<u32>, change: impl Fn(Statement) -> Vec<NewLine>) -> Patch {
    let replaced = lines.iter().filter_map(|&number| Some((number, change(statement(document, number)?))));
    Patch { replaced: replaced.collect(), appended: Vec::new() }
}

/// A copy goes right after its original, where it has the same model and texture.
pub fn duplicate(document: &Document, lines: &BTreeSet<u32>, offset: Vec3) -> Patch {
    each(document, lines, |original| {
        let mut copy = original.copy();
        Motion::Move(offset).apply(&mut copy, None);
        let copy = (original.keyword != Keyword::Flag).then(|| NewLine::selected(copy.text));
        [NewLine::plain(original.text)].into_iter().chain(copy).collect()
    })
}

/// The lines with their numbers.
pub fn statements(document: &Document) -> impl Iterator<Item = (u32, Statement)> {
    document.lines().filter_map(|line| Some((line.number, Statement::parse(line.text)?)))
}

/// Removes the lines, and each `m` or `texture` line that only they used.
pub fn delete(document: &Document, lines: &BTreeSet<u32>) -> Patch {
    let mut patch = each(document, lines, |_| Vec::new());
    for source in [Keyword::Model, Keyword::Texture] {
        let (mut in_force, mut dropped, mut kept) = (None, BTreeSet::new(), BTreeSet::new());
        for line in document.lines() {
            match keyword_of(line.text) {
                Some(keyword) if keyword == source => in_force = Some(line.number),
                Some(keyword) if keyword.dependency() == Some(source) => {
                    if lines.contains(&line.number) { &mut dropped } else { &mut kept }.extend(in_force)
                }
                _ => {}
            }
        }
        patch.replaced.extend(dropped.difference(&kept).map(|&number| (number, Vec::new())));
    }
    patch
}

/// A line to add. What it leaves open is the brush's, or the level's last.
pub struct Addition {
    pub statement: Statement,
    /// What follows `m` or `texture` for it.
    pub source: Option<String>,
    /// The line of the assets directory that its names are in. It counts only if the level has that directory.
    pub folder: Option<String>,
}

impl From<Statement> for Addition {
    fn from(statement: Statement) -> Self {
        Self { statement, source: None, folder: None }
    }
}

/// Adds lines at the end, each after the `texture` or `m` line that it needs. A flag takes the place of its team's.
pub fn add(document: &Document, additions: Vec<Addition>, brush: &Brush) -> Patch {
    let in_force =
        |keyword| last(document, keyword).map_or(NO_TEXTURE.to_owned(), |(_, it)| it.rest().to_owned());
    let (mut model, mut texture) = (in_force(Keyword::Model), in_force(Keyword::Texture));
    let mut patch = Patch::default();
    let folders: Vec<_> = folders(document).map(folder_line).collect();
    let mut current_folder = folders.last();
    for Addition { statement: new, source, folder } in additions {
        let folder = folders.iter().find(|&it| Some(it) == folder.as_ref()).or(folders.last());
        if std::mem::replace(&mut current_folder, folder) != folder {
            patch.appended.extend(folder.map(NewLine::plain));
            (model, texture) = Default::default();
        }
        if new.keyword == Keyword::Flag
            && let Some((number, mut old)) = same_flag(document, &new)
        {
            old.set_rest(new.rest());
            patch.replaced.insert(number, vec![NewLine::selected(old.text)]);
            continue;
        }
        if let Some(keyword) = new.keyword.dependency() {
            let (current, own) = if keyword == Keyword::Model {
                (&mut model, &brush.model)
            } else {
                (&mut texture, &brush.texture)
            };
            let wanted = source.as_ref().unwrap_or(own);
            if current != wanted {
                patch.appended.push(NewLine::plain(format!("{} {wanted}", keyword.name())));
                current.clone_from(wanted);
            }
        }
        patch.appended.push(NewLine { is_selected: new.is_thing(), text: new.text });
    }
    patch.appended.extend(folders.last().filter(|&last| Some(last) != current_folder).map(NewLine::plain));
    patch
}

/// Gives a button the name of the nearest door or lift. If that has none, it returns its line with a new one.
pub fn connect(document: &Document, level: &Level, button: &mut Statement) -> Option<(u32, Vec<NewLine>)> {
    let at = *button.points().first()?;
    let movers: Vec<_> = statements(document).filter(|(_, it)| it.offset().is_some()).collect();
    let distance = |it: &Statement| it.shape().map_or(f32::MAX, |it| it.world_bounds().distance_to(at));
    let (number, nearest) = movers.iter().min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)))?;
    if let Some(name) = nearest.word("name") {
        button.set_word("name", 0, &as_word(name));
        return None;
    }
    // A part shares its names with the level.
    let is_free = |name: &String| {
        movers.iter().all(|(_, it)| it.word("name").map(folded).as_ref() != Some(name))
            && level.movers.iter().all(|it| it.name.as_ref() != Some(name))
    };
    let name = (1..).map(|count| format!("{}{count}", nearest.keyword.name())).find(is_free)?;
    let mut named = nearest.clone();
    [button, &mut named].into_iter().for_each(|it| it.set_name("name", &name));
    Some((*number, vec![NewLine::plain(named.text)]))
}

/// The line that has the flag of the same team.
fn same_flag(document: &Document, flag: &Statement) -> Option<(u32, Statement)> {
    let team = |flag: &Statement| flag.words().choice("team", Team::named).ok();
    statements(document).find(|(_, old)| old.keyword == Keyword::Flag && team(old) == team(flag))
}

/// Gives the platforms among `lines` a texture, with as few `texture` lines as leave the others as they were.
/// `None` if a name might come to lie under another assets directory, and so mean another file.
pub fn paint(document: &Document, lines: &BTreeSet<u32>, texture: &str) -> Option<Patch> {
    let is_unsafe = |name: &str| name != NO_TEXTURE && !name.to_lowercase().starts_with(BUILT_IN);
    let has_several_folders = folders(document).count() > 1;
    let mut patch = each(document, lines, |statement| vec![NewLine::selected(statement.text)]);
    let (mut before, mut after) = (NO_TEXTURE.to_owned(), NO_TEXTURE.to_owned());
    // A `texture` line that no platform has used yet.
    let mut unused = None;
    for line in document.lines() {
        let Some(statement) = Statement::parse(line.text) else { continue };
        if statement.keyword == Keyword::Texture {
            (before, after) = (statement.rest().to_owned(), statement.rest().to_owned());
            unused = Some((line.number, statement));
        } else if statement.keyword.dependency() == Some(Keyword::Texture) {
            let is_selected = lines.contains(&line.number);
            let wanted = if is_selected { texture } else { &before };
            match unused.take() {
                _ if wanted == after => {}
                _ if has_several_folders && is_unsafe(wanted) => return None,
                Some((number, mut unused)) => {
                    unused.set_rest(wanted);
                    patch.replaced.insert(number, vec![NewLine::plain(unused.text)]);
                }
                None => {
                    let lines = vec![
                        NewLine::plain(format!("texture {wanted}")),
                        NewLine { text: statement.text, is_selected },
                    ];
                    patch.replaced.insert(line.number, lines);
                }
            }
            after = wanted.to_owned();
        }
    }
    Some(patch)
}

/// Sets or removes the level's one line of this kind, such as `sky`.
pub fn set_global(document: &Document, keyword: Keyword, rest: Option<&str>) -> Patch {
    let mut patch = Patch::default();
    match (last(document, keyword), rest) {
        (Some((number, mut old)), Some(rest)) => {
            old.set_rest(rest);
            patch.replaced.insert(number, vec![NewLine::plain(old.text)]);
        }
        (Some((number, _)), None) => _ = patch.replaced.insert(number, Vec::new()),
        (None, Some(rest)) => patch.appended.push(NewLine::plain(format!("{} {rest}", keyword.name()))),
        (None, None) => {}
    }
    patch
}

/// Makes this the player's start.
pub fn start_at(document: &Document, feet: Vec3, aim: Aim) -> Patch {
    let is_players = |text| Statement::parse(text).is_some_and(|it| !it.has_keyword());
    let new =
        vec![NewLine::plain(format!("{}  {} {} 0", short_point(feet), degrees(aim.pitch), degrees(aim.yaw)))];
    match document.lines().find(|line| is_players(line.text)) {
        Some(old) => Patch { replaced: [(old.number, new)].into(), appended: Vec::new() },
        None => Patch { appended: new, ..Patch::default() },
    }
}

/// What is left of a box around a hole, which is in the box's own space. The first piece keeps the comment.
pub fn cut(wall: &Statement, hole: Aabb) -> Vec<Statement> {
    let Some(shape) = wall.shape() else { return vec![wall.clone()] };
    let (mut rest, mut pieces) = (shape.bounds, Vec::new());
    // The sides come first, so that they reach from floor to ceiling.
    for axis in [0, 2, 1] {
        let (mut low, mut high) = (rest, rest);
        low.max[axis] = hole.min[axis].clamp(rest.min[axis], rest.max[axis]);
        high.min[axis] = hole.max[axis].clamp(rest.min[axis], rest.max[axis]);
        (rest.min[axis], rest.max[axis]) = (low.max[axis], high.min[axis]);
        pieces.extend([low, high].into_iter().filter(|piece| piece.size().min_element() >= 0.01));
    }
    let pieces = pieces.into_iter().enumerate().map(|(index, piece)| {
        let mut statement =
            Statement { text: if index == 0 { &wall.text } else { wall.code() }.to_owned(), ..*wall };
        statement.set_shape(with_bounds(shape, piece));
        statement
    });
    pieces.collect()
}

/// `bounds` are in the shape's own space. It turns about their centre, so that has to be put in place.
pub fn with_bounds(shape: Platform, bounds: Aabb) -> Platform {
    Platform { bounds: Aabb::centred(shape.pose().to_world(bounds.centre()), bounds.size() / 2.0), ..shape }
}
