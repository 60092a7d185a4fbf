//! The lines for light and sky: `sun`, `ambient`, `light`, `spot`, `sky` and `fog`. Colours here are linear.

use std::sync::Arc;

use glam::Vec3;

use super::words::Words;
use crate::assets::text::Parsed;
use crate::assets::{Cone, LightGrid, linear_from_srgb};
use crate::geom::Pose;

pub const MAX_LAMPS: usize = 1024;
/// A `spot` line's beam starts to fade at this share of its angle.
const SPOT_CORE: f32 = 0.7;
/// A little under Blender's default sun, of strength 1.
const MIN_DAYLIGHT: f32 = 0.3;

#[derive(Clone)]
pub struct Lighting {
    pub toward_sun: Vec3,
    pub sun: Vec3,
    pub ambient: Vec3,
    /// Whether an `ambient` line gave it.
    pub has_own_ambient: bool,
    /// An index into the level's textures.
    pub sky_picture: Option<usize>,
    pub lamps: Vec<Lamp>,
    /// A map's own light for what moves, and where that map is.
    pub light_grid: Option<(Arc<LightGrid>, Pose)>,
    pub zenith: Vec3,
    /// Also the colour of fog.
    pub horizon: Vec3,
    /// How bright the stars are, from 0 to 1.
    pub stars: f32,
    /// Metres at which fog hides everything.
    pub fog: f32,
}

/// Its light at a distance `d` is `colour / (1 + linear·d + quadratic·d²)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    pub position: Vec3,
    pub colour: Vec3,
    pub linear: f32,
    pub quadratic: f32,
    /// The radius of its globe; 0 leaves only the light.
    pub size: f32,
    /// It gives no light past this distance.
    pub radius: Option<f32>,
    pub cone: Option<Cone>,
    pub casts_shadows: bool,
}

impl Lamp {
    /// Its colour at full brightness, whatever its power.
    pub fn hue(&self) -> Vec3 {
        self.colour / self.colour.max_element().max(1e-6)
    }
}

#[derive(Clone, Copy)]
enum TimeOfDay {
    Day,
    Dusk,
    Night,
}

/// What the file sets. The time of day supplies the rest.
#[derive(Default)]
pub struct LightingLines {
    time_of_day: Option<TimeOfDay>,
    sky: Option<[Vec3; 2]>,
    sun: Option<(Vec3, Vec3)>,
    ambient: Option<Vec3>,
    scene_ambient: Option<Vec3>,
    sky_picture: Option<usize>,
    fog: Option<f32>,
    light_grid: Option<(Arc<LightGrid>, Pose)>,
    lamps: Vec<Lamp>,
}

impl LightingLines {
    pub fn sun(&mut self, words: &Words) -> Parsed<()> {
        if words.has("off") {
            self.sun = Some((Vec3::Y, Vec3::ZERO));
            return Ok(());
        }
        let Some(toward) = words.vector("direction")?.try_normalize() else {
            return words.fail("", "the direction to the sun has no length");
        };
        self.sun = Some((toward, words.colour("colour")?.unwrap_or(Vec3::ONE) * words.number("power")?));
        Ok(())
    }

    pub fn ambient(&mut self, words: &Words) -> Parsed<()> {
        self.ambient = words.colour("colour")?;
        Ok(())
    }

    pub fn spot(&mut self, words: &Words) -> Parsed<()> {
        let Some(axis) = (words.point("target")? - words.point("position")?).try_normalize() else {
            return words.line.fail("", "the spot is aimed at itself", "give it two different points");
        };
        let outer = words.angle("angle")?;
        self.lamp(words, Some(Cone { axis, inner: SPOT_CORE * outer, outer }))
    }

    pub fn lamp(&mut self, words: &Words, cone: Option<Cone>) -> Parsed<()> {
        let lamp = Lamp {
            position: words.point("position")?,
            colour: words.colour("colour")?.unwrap_or(Vec3::ONE) * words.number("power")?,
            linear: words.number("linear")?,
            quadratic: words.number("quadratic")?,
            size: words.number("size")?,
            radius: words.optional_number("radius")?,
            cone,
            casts_shadows: !words.has("noshadow"),
        };
        if !self.add_lamp(lamp) {
            return words.line.fail("", "this is past the limit of 1,024 lights", "use fewer, stronger ones");
        }
        Ok(())
    }

    /// Returns false if the level has no room for it.
    pub fn add_lamp(&mut self, lamp: Lamp) -> bool {
        let has_room = self.lamps.len() < MAX_LAMPS;
        if has_room {
            self.lamps.push(lamp);
        }
        has_room
    }

    /// Takes the sun of a glTF scene that has lights, unless the level sets one. glTF has no sky, so a scene
    /// that is the level gets the one that suits its sun.
    pub fn adopt_scene(&mut self, sun: Option<(Vec3, Vec3)>, is_the_level: bool) {
        self.sun = self.sun.or(sun);
        if is_the_level && self.time_of_day.is_none() {
            let (_, colour) = *self.sun.get_or_insert((Vec3::Y, Vec3::ZERO));
            let is_day = colour.max_element() >= MIN_DAYLIGHT;
            self.time_of_day = Some(if is_day { TimeOfDay::Day } else { TimeOfDay::Night });
            // Blender's default world is much darker than the default day.
            self.scene_ambient = is_day.then_some(Vec3::new(0.18, 0.19, 0.22));
        }
    }

    /// Takes the light and the sky of a map, whose sunlight is baked in already.
    pub fn adopt_baked(&mut self, light_grid: Option<(Arc<LightGrid>, Pose)>, sky_picture: Option<usize>) {
        if light_grid.is_some() {
            self.sun.get_or_insert((Vec3::Y, Vec3::ZERO));
        }
        // This is the share of their light that bodies take wherever they are, so it must not follow a dark sky.
        self.ambient.get_or_insert(Vec3::splat(0.5));
        self.fog.get_or_insert(f32::INFINITY);
        self.sky_picture = if self.time_of_day.is_some() { self.sky_picture } else { sky_picture };
        self.light_grid = light_grid;
    }

    pub fn sky(&mut self, words: &Words, picture: Option<usize>) -> Parsed<()> {
        self.sky_picture = picture;
        let presets = [("day", TimeOfDay::Day), ("dusk", TimeOfDay::Dusk), ("night", TimeOfDay::Night)];
        let preset = presets.into_iter().find(|(name, _)| words.has(name));
        self.time_of_day = Some(preset.map_or(TimeOfDay::Day, |(_, time_of_day)| time_of_day));
        self.sky = words.colour("zenith")?.zip(words.colour("horizon")?).map(Into::into);
        Ok(())
    }

    pub fn fog(&mut self, words: &Words) -> Parsed<()> {
        self.fog = Some(if words.has("off") { f32::INFINITY } else { words.number("metres")? });
        Ok(())
    }

    /// `extent` is the level's width, which the default fog stays beyond.
    pub fn finish(self, extent: f32) -> Lighting {
        let (sky, toward_sun, sun, ambient, stars) = match self.time_of_day.unwrap_or(TimeOfDay::Day) {
            TimeOfDay::Day => {
                ([[0.25, 0.5, 0.9], [0.75, 0.85, 0.95]], [0.45, 0.75, 0.5], [0.9; 3], [0.64, 0.65, 0.69], 0.0)
            }
            TimeOfDay::Dusk => (
                [[0.09, 0.1, 0.29], [0.85, 0.5, 0.45]],
                [-0.7, 0.45, 0.4],
                [0.9, 0.72, 0.55],
                [0.5, 0.48, 0.6],
                0.7,
            ),
            TimeOfDay::Night => (
                [[0.02, 0.03, 0.1], [0.13, 0.16, 0.3]],
                [0.3, 0.8, 0.4],
                [0.45, 0.5, 0.62],
                [0.36, 0.38, 0.48],
                1.0,
            ),
        };
        let linear = |colour: [f32; 3]| linear_from_srgb(colour.into());
        let [zenith, horizon] = self.sky.unwrap_or(sky.map(linear));
        let (toward_sun, sun) = self.sun.unwrap_or((Vec3::from(toward_sun).normalize(), linear(sun)));
        let ambient = self.ambient.or(self.scene_ambient).unwrap_or(linear(ambient));
        let (has_own_ambient, sky_picture) = (self.ambient.is_some(), self.sky_picture);
        let fog = self.fog.unwrap_or((2.5 * extent).max(300.0));
        Lighting {
            toward_sun,
            sun,
            ambient,
            has_own_ambient,
            sky_picture,
            lamps: self.lamps,
            light_grid: self.light_grid,
            zenith,
            horizon,
            stars,
            fog,
        }
    }
}
