//! Wavefront MTL: each material's colour, emission and texture. Its problems are only warnings.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;

use super::text::{self, Line, Parsed, parse_number, quoted};
use super::{Loader, Texture, linear_from_srgb};

#[derive(Clone)]
pub struct Material {
    pub colour: Vec3,
    pub emissive: f32,
    pub texture: Option<Arc<Texture>>,
}

impl Default for Material {
    fn default() -> Self {
        Self { colour: Vec3::ONE, emissive: 0.0, texture: None }
    }
}

#[derive(Default)]
pub struct Materials {
    by_name: BTreeMap<String, Material>,
    libraries: BTreeSet<String>,
    /// Suppresses the warnings of unknown materials, which a missing library explains.
    has_missing_library: bool,
}

/// Names may hold `#`, so in a name a comment starts only after a space.
fn clean_name(name: &str) -> &str {
    let comment = name.match_indices('#').find(|&(at, _)| name[..at].ends_with(char::is_whitespace));
    name[..comment.map_or(name.len(), |(at, _)| at)].trim().trim_matches('"')
}

fn key(name: &str) -> String {
    name.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Materials {
    /// `names` is one file name, which may hold spaces, or several that each end in `.mtl`.
    pub fn read_libraries(&mut self, loader: &mut Loader, model: &str, line: Line, names: &str) {
        let names = clean_name(names);
        let several = names.split_whitespace().all(|word| word.to_lowercase().ends_with(".mtl"));
        for written in names.split(|c: char| several && c.is_whitespace()).filter(|name| !name.is_empty()) {
            if !self.libraries.insert(written.to_owned()) {
                continue;
            }
            match loader.read_referenced(model, written) {
                (name, Ok(bytes)) => self.read(loader, &name, &text::decode(&bytes)),
                (name, Err(error)) => {
                    let problem = loader.unreadable(&name, &error, &|message| line.error(written, message));
                    loader.report(problem.warning());
                    self.has_missing_library = true;
                }
            }
        }
    }

    fn read(&mut self, loader: &mut Loader, name: &str, text: &str) {
        let file = loader.files.display(name);
        let mut current = String::new();
        for line in text::lines(&file, text) {
            let Some(keyword) = line.without_comment().split_whitespace().next() else { continue };
            let rest = line.after(keyword);
            if keyword.eq_ignore_ascii_case("newmtl") {
                current = key(rest);
            }
            let material = self.by_name.entry(current.clone()).or_default();
            let result = match keyword.to_ascii_lowercase().as_str() {
                "kd" => colour(line).map(|colour| material.colour = linear_from_srgb(colour)),
                "ke" => colour(line).map(|colour| material.emissive = colour.max_element()),
                "map_kd" => {
                    let image = without_options(clean_name(rest));
                    material.texture = loader.texture(name, image, &|message| line.error(image, message));
                    Ok(())
                }
                _ => Ok(()),
            };
            loader.report_if_err(result.map_err(|problem| problem.warning().into()));
        }
    }

    pub fn find(&mut self, loader: &mut Loader, line: Line, name: &str) -> Material {
        let plain = key(clean_name(name));
        let loosely =
            || self.by_name.range(plain.clone()..).next().filter(|(known, _)| clean_name(known) == plain);
        if let Some(material) = self.by_name.get(&key(name)).or_else(|| Some(loosely()?.1)) {
            // Some exporters write black where the texture gives the colour.
            let ignores_colour = material.texture.is_some() && material.colour == Vec3::ZERO;
            return Material {
                colour: if ignores_colour { Vec3::ONE } else { material.colour },
                ..material.clone()
            };
        }
        if !self.has_missing_library && !self.libraries.is_empty() {
            let problem = line.error(name, format!("there is no material {}", quoted(name)));
            loader.report(problem.help("add it to the MTL file with `newmtl`").warning());
        }
        self.by_name.entry(key(name)).or_default().clone()
    }
}

fn colour(line: Line) -> Parsed<Vec3> {
    match line.numbers(line.without_comment().split_whitespace().skip(1))?[..] {
        [grey] => Ok(Vec3::splat(grey)),
        [r, g, b, ..] => Ok(Vec3::new(r, g, b)),
        _ => line.fail("", "a colour needs one number or three", "is the file only half saved?"),
    }
}

/// Skips options such as `-s 2 2 1` and `-clamp on` before an image's name.
fn without_options(mut rest: &str) -> &str {
    let mut in_option = false;
    while let Some((word, after)) = rest.split_once(char::is_whitespace) {
        let is_value = parse_number(word).is_some() || ["on", "off"].contains(&word) || word.len() == 1;
        in_option = word.starts_with('-') || (in_option && is_value);
        if !in_option {
            break;
        }
        rest = after.trim_start();
    }
    rest.trim_matches('"')
}
