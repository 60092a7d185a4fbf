//! Some of a level's lines as a text that stands alone: for the clipboard, and for a part.

use std::collections::BTreeSet;

use glam::Vec3;

use super::brush::NO_TEXTURE;
use super::document::Document;
use super::edits::{Addition, folder_line, folder_of, folders};
use super::motion::Motion;
use super::outline::anchors;
use super::snapping::Snapping;
use super::statement::Statement;
use crate::assets::text;
use crate::geom::Aabb;
use crate::level::tokens::unquoted;
use crate::level::{Keyword, Level};

/// A longer text is not pasted.
const MAX_PASTED_BYTES: usize = 4 << 20;

/// The lines, moved by `offset`, each after the `m` or `texture` line and the assets directory that it needs.
pub fn write(document: &Document, lines: &BTreeSet<u32>, offset: Vec3) -> String {
    // Names above the first assets directory are in that one too.
    let (mut out, mut folder, mut written_folder) = (String::new(), folders(document).next(), None);
    // The `m` and `texture` lines that are in force but not yet written, each with its directory.
    let mut sources: Vec<(Statement, Option<&str>)> = Vec::new();
    for line in document.lines() {
        folder = folder_of(line, document).or(folder);
        let Some(statement) = Statement::parse(line.text) else { continue };
        if matches!(statement.keyword, Keyword::Model | Keyword::Texture) {
            sources.retain(|(it, _)| it.keyword != statement.keyword);
            sources.push((statement.copy(), folder));
        } else if lines.contains(&line.number) {
            let mut copy = if statement.has_keyword() { statement } else { statement.copy() };
            Motion::Move(offset).apply(&mut copy, None);
            let needed = sources.iter().position(|(it, _)| Some(it.keyword) == copy.keyword.dependency());
            for (statement, own) in
                needed.map(|index| sources.remove(index)).into_iter().chain([(copy, folder)])
            {
                if std::mem::replace(&mut written_folder, own) != own {
                    out += &format!("{}\n", folder_line(own.unwrap_or(".")));
                }
                out += &format!("{}\n", statement.text.trim());
            }
        }
    }
    out
}

/// The things that a text places. All else in it is left out.
pub fn read(text: &str) -> Result<Vec<Addition>, &'static str> {
    if text.len() > MAX_PASTED_BYTES {
        return Err("The clipboard has over 4 MiB of text, which is the most that can be pasted");
    }
    // Each of the first two has the directory that it was named in.
    let (mut model, mut texture) = ((None, None), (Some(NO_TEXTURE.to_owned()), None));
    let (mut folder, mut things) = (None, Vec::new());
    for line in text::lines("", text).filter(|it| !it.text.contains(|c: char| c.is_control() && c != '\t')) {
        let Some(statement) = Statement::parse(line.text.trim()) else {
            folder =
                Some(unquoted(line.text.trim())).filter(|it| it.ends_with('/')).map(folder_line).or(folder);
            continue;
        };
        match statement.keyword {
            _ if statement.words().check().is_err() => {}
            Keyword::Model => model = (Some(statement.rest().to_owned()), folder.clone()),
            Keyword::Texture => texture = (Some(statement.rest().to_owned()), folder.clone()),
            keyword if statement.is_thing() => {
                let (source, own) = match keyword.dependency() {
                    Some(Keyword::Model) => model.clone(),
                    Some(_) => texture.clone(),
                    None => (None, None),
                };
                let statement = if statement.has_keyword() { statement } else { statement.copy() };
                things.push(Addition { statement, source, folder: own.or(folder.clone()) });
            }
            _ => {}
        }
    }
    if things.is_empty() { Err("The clipboard has no lines of a level") } else { Ok(things) }
}

/// Moves things together, so that they stand around a point. Those with `ground` keep their height over that.
pub fn set_down(things: &mut [Addition], at: Vec3, snapping: &Snapping, level: &Level) {
    let is_grounded = |it: &Statement| it.words().has("ground");
    let corners = |it: &Statement| if is_grounded(it) { anchors(it, level) } else { it.points() };
    let bounds = Aabb::around(things.iter().flat_map(|it| corners(&it.statement)));
    let offset = snapping.on_grid(at - bounds.centre());
    for Addition { statement: it, .. } in things {
        let rise = if is_grounded(it) { 0.0 } else { at.y - bounds.min.y };
        Motion::Move(offset.with_y(rise)).apply(it, None);
    }
}
