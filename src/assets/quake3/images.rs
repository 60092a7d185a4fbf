//! Finds a map's pictures, and makes stand-ins for those that are missing.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;
use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};
use indexmap::IndexMap;

use crate::assets::names::in_paks_of;
use crate::assets::text::quoted;
use crate::assets::{Blob, Loader, Problem, Texture, Usage, pack_colour};

/// A shader may name one and mean another.
const EXTENSIONS: [&str; 4] = ["tga", "jpg", "png", "jpeg"];
const MAX_FRAME_SIDE: u32 = 256;
/// Past this many, an animation shows only its first frame.
const MAX_ANIMATIONS: usize = 64;
/// Linear. They are muted, and differ enough to tell a floor from its trim.
const STAND_IN_COLOURS: [[f32; 3]; 6] = [
    [0.2, 0.19, 0.17],
    [0.24, 0.19, 0.14],
    [0.15, 0.17, 0.2],
    [0.21, 0.14, 0.11],
    [0.15, 0.18, 0.15],
    [0.27, 0.25, 0.21],
];

pub struct Images<'a> {
    loader: &'a mut Loader,
    /// The map's name among the loader's files.
    map: &'a str,
    missing: BTreeSet<String>,
    animations: IndexMap<Vec<String>, Arc<Texture>>,
    stand_ins: IndexMap<usize, Arc<Texture>>,
}

pub fn without_extension(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, end)| !end.contains('/')).map_or(name, |(stem, _)| stem)
}

impl<'a> Images<'a> {
    pub fn new(loader: &'a mut Loader, map: &'a str) -> Self {
        Self {
            loader,
            map,
            missing: BTreeSet::new(),
            animations: IndexMap::new(),
            stand_ins: IndexMap::new(),
        }
    }

    /// Every shader script, in the order of their names, each with its name among the loader's files.
    pub fn scripts(&mut self) -> Vec<(String, Blob)> {
        let mut names = self.loader.files.list(&in_paks_of(self.map, "scripts/"));
        names.retain(|name| name.ends_with(".shader"));
        names
            .into_iter()
            .filter_map(|name| Some((self.loader.read_traced(&name).ok()?, name)))
            .map(|(bytes, name)| (name, bytes))
            .collect()
    }

    pub fn keep_script(&mut self, name: &str) {
        self.loader.mark_used(name);
    }

    /// For a picture that the map can do without.
    pub fn optional(&mut self, name: &str, usage: Usage) -> Option<Arc<Texture>> {
        let name = name.trim_start_matches('/');
        let own = EXTENSIONS.iter().filter(|end| name.ends_with(*end));
        let (found, bytes) = own.chain(&EXTENSIONS).find_map(|end| {
            let candidate = in_paks_of(self.map, &format!("{}.{end}", without_extension(name)));
            let bytes = self.loader.read_traced(&candidate).ok()?;
            Some((candidate, bytes))
        })?;
        let file = self.loader.files.display(self.map);
        self.loader.texture_from(&found, Ok(&bytes), usage, &|message| Problem::in_file(&file, message))
    }

    pub fn find(&mut self, name: &str, usage: Usage) -> Option<Arc<Texture>> {
        let found = self.optional(name, usage);
        if found.is_none() {
            self.missing.insert(without_extension(name).to_owned());
        }
        found
    }

    /// The frames that are there, as one strip, and how many they are.
    pub fn animation(&mut self, names: &[String], usage: Usage) -> Option<(Arc<Texture>, u32)> {
        let frames = Vec::from_iter(names.iter().filter_map(|name| self.find(name, usage)));
        if frames.len() < 2 || self.animations.len() >= MAX_ANIMATIONS {
            return frames.into_iter().next().map(|first| (first, 1));
        }
        let strip = self.animations.entry(names.to_vec()).or_insert_with(|| {
            let (width, height) = frames[0].mips()[0].dimensions();
            let [width, height] = [width, height].map(|side| side.min(MAX_FRAME_SIDE));
            let texels = frames.iter().flat_map(|frame| {
                let mip = frame.mips().iter().rfind(|mip| mip.width() >= width).unwrap_or(&frame.mips()[0]);
                let fits = mip.dimensions() == (width, height);
                if fits { mip.to_vec() } else { resize(mip, width, height, FilterType::Triangle).into_raw() }
            });
            let strip = RgbaImage::from_raw(width, height * frames.len() as u32, texels.collect());
            Arc::new(Texture::of_image(&names[0], strip.expect("each frame has that size"), usage))
        });
        Some((strip.clone(), frames.len() as u32))
    }

    /// Bevelled panels, in a colour that follows from the name.
    pub fn stand_in(&mut self, name: &str) -> Arc<Texture> {
        let index = crc32fast::hash(name.as_bytes()) as usize % STAND_IN_COLOURS.len();
        let make = || {
            let panels = RgbaImage::from_fn(128, 128, |x, y| {
                let shade = match (x % 64, y % 64) {
                    (0, _) | (_, 0) => 0.5,
                    (1, _) | (_, 1) => 1.25,
                    (63, _) | (_, 63) => 0.75,
                    _ if x / 64 == y / 64 => 1.0,
                    _ => 0.9,
                };
                Rgba(pack_colour(Vec3::from(STAND_IN_COLOURS[index]) * shade, 1.0))
            });
            Arc::new(Texture::of_image("stand-in", panels, Usage::Colour))
        };
        self.stand_ins.entry(index).or_insert_with(make).clone()
    }

    /// Gives one warning for all that is missing.
    pub fn finish(self) {
        let Some(first) = self.missing.first().map(|name| quoted(name)) else { return };
        let cause = match self.missing.len() {
            1 => format!("the texture {first} is missing"),
            count => format!("{count} textures are missing, such as {first}"),
        };
        let help = "give --paks the folder that has the game's .pk3 files, such as baseq3 or baseoa, or put those beside the map";
        self.loader
            .report(Problem::in_file(&self.loader.files.display(self.map), cause).help(help).warning());
    }
}
