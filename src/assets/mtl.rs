//! Wavefront MTL. Its problems are only warnings.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine2, Vec2, Vec3};
use indexmap::IndexMap;

use super::text::{self, Line, Parsed, folded, parse_number, quoted};
use super::{AlphaMode, Loader, Map, Material, Sampler, Sides, Specular, Usage, Wrap, linear_from_srgb};

/// Statements that exporters write for every material, and that are left out with no warning.
const UNREPORTED: [&str; 8] = ["newmtl", "ka", "kt", "ni", "tf", "pcr", "anisor", "sharpness"];

/// A material, with the part of it that goes into the vertex colours.
#[derive(Clone)]
pub struct Paint {
    pub colour: Vec3,
    pub is_unlit: bool,
    pub material: Material,
}

impl Default for Paint {
    fn default() -> Self {
        Self {
            colour: Vec3::ONE,
            is_unlit: false,
            material: Material { sides: Sides::Unstated, ..Material::default() },
        }
    }
}

#[derive(Default)]
pub struct Materials {
    by_name: IndexMap<String, Paint>,
    /// For each of the [`spellings`], the exact name of the first material that has it.
    by_spelling: [BTreeMap<String, String>; 4],
    libraries: BTreeSet<String>,
    /// Suppresses the warnings of unknown materials, which a missing library explains.
    has_missing_library: bool,
}

/// Names may hold `#`, so in a name a comment starts only after a space.
fn clean_name(name: &str) -> &str {
    let comment = name.match_indices('#').find(|&(at, _)| name[..at].ends_with(char::is_whitespace));
    name[..comment.map_or(name.len(), |(at, _)| at)].trim().trim_matches('"')
}

/// The forms in which two names are compared, strictest first: as written and without a comment, and then both of
/// those in any letter case and spacing.
fn spellings(name: &str) -> [String; 4] {
    let loose = |name: &str| folded(name).split_whitespace().collect::<Vec<_>>().join(" ");
    [name.to_owned(), clean_name(name).to_owned(), loose(name), loose(clean_name(name))]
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
            match loader.read_library(model, written) {
                (name, Ok(bytes)) => self.read(loader, &name, &text::decode(&bytes)),
                (name, Err(error)) => {
                    let problem = loader.unreadable(&name, &error, &|message| line.error(written, message));
                    loader.report(problem.warning());
                    self.has_missing_library = true;
                }
            }
        }
    }

    fn read(&mut self, loader: &mut Loader, library: &str, text: &str) {
        let file = loader.files.display(library);
        let is_from_blender = text.trim_start().starts_with("# Blender");
        let mut definitions: BTreeMap<&str, Vec<Statement>> = BTreeMap::new();
        let mut current = "";
        for line in text::lines(&file, text) {
            let Some(keyword) = line.without_comment().split_whitespace().next() else { continue };
            if keyword.eq_ignore_ascii_case("newmtl") {
                current = line.after(keyword);
                for (known, spelling) in self.by_spelling.iter_mut().zip(spellings(current)) {
                    known.entry(spelling).or_insert_with(|| current.to_owned());
                }
            }
            let statement = Statement { keyword, line };
            definitions.entry(current).or_default().push(statement);
        }
        for (name, statements) in definitions {
            let definition =
                Definition { loader, library, name: clean_name(name), statements, is_from_blender };
            self.by_name.insert(name.to_owned(), definition.paint());
        }
    }

    pub fn find(&mut self, loader: &mut Loader, line: Line, name: &str) -> Paint {
        let defined = self.by_spelling.iter().zip(spellings(name)).find_map(|(known, it)| known.get(&it));
        if let Some(paint) = self.by_name.get(defined.map_or(name, String::as_str)) {
            return paint.clone();
        }
        if !self.has_missing_library && !self.libraries.is_empty() {
            let problem = line.error(name, format!("there is no material {}", quoted(name)));
            loader.report(problem.help("add it to the MTL file with `newmtl`").warning());
        }
        self.by_name.entry(name.to_owned()).or_default().clone()
    }
}

#[derive(Clone, Copy)]
struct Statement<'a> {
    keyword: &'a str,
    line: Line<'a>,
}

impl<'a> Statement<'a> {
    fn is(&self, keyword: &str) -> bool {
        self.keyword.eq_ignore_ascii_case(keyword)
    }

    fn colour(self) -> Parsed<Vec3> {
        let words = self.line.without_comment().split_whitespace().skip(1).filter(|word| *word != "-halo");
        match self.line.numbers(words)?[..] {
            [grey] => Ok(Vec3::splat(grey)),
            [r, g, b, ..] => Ok(Vec3::new(r, g, b)),
            _ => self.line.fail("", "a colour needs one number or three", "is the file only half saved?"),
        }
    }

    /// A map's options, such as `-s 2 2 1` and `-clamp on`, and the name of its image.
    fn options_and_image(self) -> (Vec<(&'a str, Vec<&'a str>)>, &'a str) {
        let (mut options, mut rest) = (Vec::<(_, Vec<_>)>::new(), clean_name(self.line.after(self.keyword)));
        while let Some((word, after)) = rest.split_once(char::is_whitespace) {
            let is_switch = ["on", "off"].iter().any(|switch| word.eq_ignore_ascii_case(switch));
            let is_value = parse_number::<f32>(word).is_some() || is_switch || word.len() == 1;
            match options.last_mut() {
                Some((_, values)) if is_value => values.push(word),
                Some(("-type" | "-colorspace", values)) if values.is_empty() => values.push(word),
                _ if word.starts_with('-') => options.push((word, Vec::new())),
                _ => break,
            }
            rest = after.trim_start();
        }
        (options, rest.trim_matches('"'))
    }

    fn option(self, name: &str) -> Vec<&'a str> {
        let found =
            self.options_and_image().0.into_iter().rfind(|(option, _)| option.eq_ignore_ascii_case(name));
        found.map(|(_, values)| values).unwrap_or_default()
    }

    fn option_number(self, name: &str, index: usize) -> Option<f32> {
        parse_number(self.option(name).get(index)?).filter(|value: &f32| value.is_finite())
    }
}

/// One `newmtl` and the statements under it. Of a repeated statement, the last counts.
struct Definition<'a> {
    loader: &'a mut Loader,
    library: &'a str,
    name: &'a str,
    statements: Vec<Statement<'a>>,
    /// Blender writes linear colours, and its Principled shader's inputs in place of Phong's.
    is_from_blender: bool,
}

impl<'a> Definition<'a> {
    /// Removes the statement, so that those that are left over can be reported.
    fn take(&mut self, keywords: &[&str]) -> Option<Statement<'a>> {
        self.statements
            .extract_if(.., |statement| keywords.iter().any(|keyword| statement.is(keyword)))
            .last()
    }

    fn numbers(&mut self, keyword: &str) -> Option<Vec3> {
        let each = self.statements.extract_if(.., |statement| statement.is(keyword)).map(Statement::colour);
        each.filter_map(|result| result.map_err(|problem| self.loader.report(problem.warning())).ok()).last()
    }

    fn number(&mut self, keyword: &str) -> Option<f32> {
        Some(self.numbers(keyword)?.x)
    }

    fn colour(&mut self, keyword: &str) -> Option<Vec3> {
        let written = self.numbers(keyword)?.clamp(Vec3::ZERO, Vec3::splat(1e4));
        Some(if self.is_from_blender { written } else { linear_from_srgb(written) })
    }

    fn warn(&mut self, statement: Statement, what: &str, help: &str) {
        let message = format!("material {}: {what}", quoted(self.name));
        self.loader.report(statement.line.error(statement.keyword, message).help(help).warning());
    }

    fn map(&mut self, statement: Option<Statement<'a>>, usage: Usage) -> Option<Map> {
        let statement = statement?;
        let (options, image) = statement.options_and_image();
        for (option, _) in options.iter().filter(|(it, _)| ["-mm", "-t", "-imfchan"].contains(it)) {
            self.warn(statement, &format!("`{option}` is ignored"), "apply it to the image itself");
        }
        let texture = self
            .loader
            .texture(self.library, image, usage, &|message| statement.line.error(image, message))?;
        let pair =
            |name, default| Vec2::from([0, 1].map(|i| statement.option_number(name, i).unwrap_or(default)));
        let (scale, offset) = (pair("-s", 1.0), pair("-o", 0.0));
        let clamps =
            statement.option("-clamp").first().is_some_and(|switch| switch.eq_ignore_ascii_case("on"));
        Some(Map {
            sampler: Sampler {
                wrap: [if clamps { Wrap::Clamp } else { Wrap::Repeat }; 2],
                ..Sampler::default()
            },
            // In the file V runs up the image.
            transform: Affine2::from_cols(
                Vec2::X * scale,
                Vec2::Y * scale,
                offset.with_y(1.0 - scale.y - offset.y),
            ),
            ..Map::new(texture)
        })
    }

    fn paint(mut self) -> Paint {
        let [diffuse, alpha, emission] = ["map_kd", "map_d", "map_ke"].map(|keyword| self.take(&[keyword]));
        let bump = self.take(&["norm"]).or_else(|| self.take(&["map_bump", "bump"]));
        let image = |statement: Option<Statement<'a>>| statement.map(|it| it.options_and_image().1);
        let is_shared = image(diffuse) == image(alpha);
        let mut material = Material {
            colour_map: self.map(diffuse, if is_shared { Usage::ColourAndOpacity } else { Usage::Colour }),
            opacity_map: self.map(alpha.filter(|_| !is_shared), Usage::Opacity),
            emissive_map: self.map(emission, Usage::Colour),
            normal_map: self.map(bump, Usage::Bump),
            normal_scale: bump.and_then(|it| it.option_number("-bm", 0)).unwrap_or(1.0),
            opacity: self.opacity(alpha.is_some()),
            ..Paint::default().material
        };
        (material.specular, material.specular_map) = self.specular();
        if alpha.is_some() || material.opacity < 1.0 {
            material.alpha_mode = AlphaMode::Blend;
        }
        // Some exporters write black where a map gives the colour.
        let mut beside =
            |keyword, map: &Option<Map>| self.colour(keyword).filter(|it| map.is_none() || *it != Vec3::ZERO);
        let colour = beside("kd", &material.colour_map).unwrap_or(Vec3::ONE);
        let emissive = beside("ke", &material.emissive_map)
            .unwrap_or(Vec3::splat(material.emissive_map.is_some().into()));
        let is_fixed_function = !self.is_from_blender && emission.is_none() && emissive != Vec3::ZERO;
        // That much emission saturates fixed-function lighting, which leaves only the surface's own colours.
        let is_unlit = is_fixed_function && colour == Vec3::ONE && emissive == Vec3::ONE;
        // Without its map, the emission would light the whole surface.
        if !is_unlit && emission.is_some() == material.emissive_map.is_some() {
            (material.emissive, material.modulates_emissive) = (emissive, is_fixed_function);
        }
        self.warn_of_the_rest();
        Paint { colour, is_unlit, material }
    }

    fn warn_of_the_rest(&mut self) {
        for statement in std::mem::take(&mut self.statements) {
            let is_off = statement.colour().is_ok_and(|value| value == Vec3::ZERO);
            if !is_off && !UNREPORTED.iter().any(|keyword| statement.is(keyword)) {
                self.warn(
                    statement,
                    &format!("{} is ignored", quoted(statement.keyword)),
                    "it may look different here",
                );
            }
        }
    }

    fn opacity(&mut self, has_map: bool) -> f32 {
        let statement = self.statements.iter().rfind(|it| it.is("d") || it.is("tr")).copied();
        let opacity = self.number("d").or(self.number("tr").map(|clear| 1.0 - clear)).unwrap_or(1.0);
        // Exporters disagree on which way these run, and a material that cannot be seen is never meant.
        if let Some(statement) = statement
            && opacity <= 0.0
            && !has_map
        {
            self.warn(
                statement,
                "it would be invisible, and is drawn opaque",
                "write `d 1`, or delete its faces",
            );
        }
        if opacity <= 0.0 { 1.0 } else { opacity.min(1.0) }
    }

    fn specular(&mut self) -> (Specular, Option<Map>) {
        let (strength, shininess, model) = (self.numbers("ks"), self.number("ns"), self.number("illum"));
        let (mut roughness, mut metalness) = (self.number("pr"), self.number("pm"));
        if self.is_from_blender && (strength.is_some() || shininess.is_some()) {
            roughness = roughness.or(Some(1.0 - (shininess.unwrap_or(0.0).max(0.0) / 1000.0).sqrt()));
            metalness = metalness.or(self.number("ka").filter(|_| matches!(model, Some(3.0 | 6.0))));
        }
        if roughness.is_some() || metalness.is_some() {
            let statement = self.take(&["map_pr", "map_ns"]);
            let map = self.map(statement, Usage::Data);
            let roughness = if map.is_some() { 1.0 } else { roughness.unwrap_or(0.5).clamp(0.0, 1.0) };
            let reflectance = strength.map_or(Vec3::splat(0.04), |strength| strength.saturate() * 0.08);
            let metalness = metalness.unwrap_or(0.0).clamp(0.0, 1.0);
            return (Specular::MetallicRoughness { metalness, roughness, reflectance }, map);
        }
        let statement = self.take(&["map_ks"]);
        let map = self.map(statement, Usage::Colour);
        let Some(strength) = strength.or(map.as_ref().map(|_| Vec3::ONE)) else {
            return (Specular::Default, None);
        };
        let shininess = shininess.unwrap_or(16.0).clamp(0.0, 2000.0);
        // Exporters write `Ns 0` for "dull", and taken literally it would whiten the whole surface.
        let dullness = if model.is_some_and(|model| model < 2.0) { 0.0 } else { (shininess / 16.0).min(1.0) };
        (
            Specular::Phong {
                colour: linear_from_srgb(strength.saturate()) * dullness,
                shininess: shininess.max(1.0),
            },
            map,
        )
    }
}
