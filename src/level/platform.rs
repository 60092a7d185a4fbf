//! Boxes, ramps and stairs. Each is a few convex pieces, from which it is both drawn and made solid.

use std::sync::Arc;

use glam::Vec3;

use super::keyword::Keyword;
use super::placement::quarter_turns;
use super::words::Words;
use crate::assets::text::Parsed;
use crate::geom::{Aabb, CollisionMesh, Pose, Shape, Triangle, rotation};

/// In metres.
const MAX_STEP: f32 = 0.25;

/// A direction along the ground, in the order in which a positive yaw turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rise(u8);

impl Rise {
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    pub fn name(self) -> &'static str {
        ["-z", "+x", "+z", "-x"][usize::from(self.0)]
    }

    pub fn direction(self) -> Vec3 {
        [Vec3::NEG_Z, Vec3::X, Vec3::Z, Vec3::NEG_X][usize::from(self.0)]
    }

    /// The plus may be left out.
    pub fn named(word: &str) -> Option<Self> {
        let word = word.trim_start_matches('+').replace(['\u{2212}', '\u{2013}'], "-");
        Self::ALL.into_iter().find(|rise| rise.name().trim_start_matches('+').eq_ignore_ascii_case(&word))
    }

    pub fn nearest(direction: Vec3) -> Self {
        let along = |rise: &Self| rise.direction().dot(direction);
        Self::ALL.into_iter().max_by(|a, b| along(a).total_cmp(&along(b))).unwrap_or(Self(0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Block,
    Ramp(Rise),
    Stairs(Rise),
}

impl Form {
    /// The form of any line that has a box.
    pub fn read(words: &Words) -> Parsed<Self> {
        Ok(match words.keyword {
            Keyword::Ramp => Self::Ramp(words.choice("rise", Rise::named)?),
            Keyword::Stairs => Self::Stairs(words.choice("rise", Rise::named)?),
            _ => Self::Block,
        })
    }

    pub fn rise(self) -> Option<Rise> {
        if let Self::Ramp(rise) | Self::Stairs(rise) = self { Some(rise) } else { None }
    }

    pub fn with_rise(self, change: impl FnOnce(Rise) -> Rise) -> Self {
        match self {
            Self::Block => self,
            Self::Ramp(rise) => Self::Ramp(change(rise)),
            Self::Stairs(rise) => Self::Stairs(change(rise)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Platform {
    /// Before it is turned.
    pub bounds: Aabb,
    pub form: Form,
    /// About its centre.
    pub yaw: f32,
    /// In linear RGB.
    pub colour: Option<Vec3>,
    pub texture: Option<usize>,
    /// Metres covered by one repeat of the texture.
    pub tile: f32,
    pub emissive: bool,
    pub is_solid: bool,
    pub is_visible: bool,
    /// Its line of the level's file, or else that of the `include`.
    pub line: u32,
}

impl Platform {
    /// Solid and visible, with no paint.
    pub fn new(bounds: Aabb, form: Form, yaw: f32) -> Self {
        Self {
            bounds,
            form,
            yaw,
            colour: None,
            texture: None,
            tile: 2.0,
            emissive: false,
            is_solid: true,
            is_visible: true,
            line: 0,
        }
    }

    /// Reads a `p`, `ramp` or `stairs` line. The caller adds what depends on other lines.
    pub(super) fn read(words: &Words) -> Parsed<Self> {
        let mut bounds = words.written_volume("corners")?;
        if words.placement.is_some() {
            let shift = words.placed(bounds.centre())? - bounds.centre();
            bounds = Aabb { min: bounds.min + shift, max: bounds.max + shift };
        }
        Ok(Self {
            colour: words.colour("colour")?,
            emissive: words.has("glow"),
            is_solid: !words.has("ghost"),
            is_visible: !words.has("invisible"),
            ..Self::new(bounds, Form::read(words)?, words.angle("yaw")? + words.turn())
        })
    }

    /// Whole quarter turns are taken into its box, which then stays exact and cheap to collide with.
    pub fn squared(self) -> Self {
        let Some(turns) = quarter_turns(self.yaw) else { return self };
        let form = self.form.with_rise(|Rise(index)| Rise((index + turns) % 4));
        let Vec3 { x, y, z } = self.bounds.size() / 2.0;
        let swapped = Aabb::centred(self.bounds.centre(), Vec3::new(z, y, x));
        Self { bounds: if turns % 2 == 1 { swapped } else { self.bounds }, form, yaw: 0.0, ..self }
    }

    /// From the space of `bounds` to the level's.
    pub fn pose(&self) -> Pose {
        if self.yaw == 0.0 {
            return Pose::IDENTITY;
        }
        let (centre, rotation) = (self.bounds.centre(), rotation(0.0, self.yaw, 0.0));
        Pose { position: centre - rotation * centre, rotation, scale: 1.0 }
    }

    pub fn world_bounds(&self) -> Aabb {
        if self.yaw == 0.0 { self.bounds } else { self.pose().box_to_world(self.bounds) }
    }

    pub(super) fn piece_count(&self) -> usize {
        let steps = || (self.bounds.size().y / MAX_STEP - 1e-3).ceil().max(1.0) as usize;
        if let Form::Stairs(_) = self.form { steps() } else { 1 }
    }

    /// The box around each piece. A step reaches down to the bottom.
    fn pieces(&self) -> impl Iterator<Item = Aabb> {
        let (Self { bounds, form, .. }, count) = (*self, self.piece_count());
        (0..count).map(move |step| {
            let Form::Stairs(rise) = form else { return bounds };
            let [near, far] = [step, step + 1].map(|edge| edge as f32 / count as f32);
            let (along, is_negative) = (rise.direction().abs(), rise.direction().min_element() < 0.0);
            let (from, to) = if is_negative { (1.0 - far, 1.0 - near) } else { (near, far) };
            let at = |shares: Vec3| bounds.min * (1.0 - shares) + bounds.max * shares;
            Aabb { min: at(along * from), max: at((Vec3::ONE - along + along * to).with_y(far)) }
        })
    }

    /// Convex, and counter-clockwise from outside. A ramp is a box whose low end has no height.
    fn faces_of(&self, piece: Aabb) -> impl Iterator<Item = Vec<Vec3>> + use<> {
        let corners = piece.corners().map(|corner| match self.form {
            Form::Ramp(rise) if (corner - piece.centre()).dot(rise.direction()) < 0.0 => {
                corner.with_y(piece.min.y)
            }
            _ => corner,
        });
        Aabb::FACES.into_iter().filter_map(move |face| {
            let distinct = (0..4).filter(|&i| corners[face[i]] != corners[face[(i + 1) % 4]]);
            Some(distinct.map(|i| corners[face[i]]).collect::<Vec<_>>()).filter(|points| points.len() > 2)
        })
    }

    /// In the space of `bounds`.
    pub fn faces(&self) -> impl Iterator<Item = Vec<Vec3>> {
        let last = self.piece_count() - 1;
        self.pieces().enumerate().flat_map(move |(step, piece)| {
            self.faces_of(piece).filter_map(move |mut face| {
                let Form::Stairs(rise) = self.form else { return Some(face) };
                // Steps hide most of each other's fronts and backs, which would all be shaded for nothing.
                let facing = Triangle([face[0], face[1], face[2]]).scaled_normal().dot(rise.direction());
                if facing < 0.0 {
                    let tread_below = piece.min.y + piece.size().y * step as f32 / (step + 1) as f32;
                    face.iter_mut().for_each(|corner| corner.y = corner.y.max(tread_below));
                }
                (facing <= 0.0 || step == last).then_some(face)
            })
        })
    }

    pub(super) fn shapes(&self) -> impl Iterator<Item = Shape> {
        self.pieces().map(|piece| {
            if self.yaw == 0.0 && !matches!(self.form, Form::Ramp(_)) {
                return Shape::Box(piece);
            }
            let fan =
                |face: Vec<Vec3>| (2..face.len()).map(move |i| Triangle([face[0], face[i - 1], face[i]]));
            Shape::Mesh(Arc::new(CollisionMesh::of(self.faces_of(piece).flat_map(fan))), self.pose())
        })
    }

    /// Whether it climbs at over 45°, or in steps too shallow to stand on.
    pub(super) fn is_too_steep(&self) -> bool {
        let Some(rise) = self.form.rise() else { return false };
        let (height, run) = (self.bounds.size().y, self.bounds.size().dot(rise.direction().abs()));
        let steepest = if let Form::Ramp(_) = self.form { 1.0 } else { 2.0 };
        self.is_solid && height > 0.5 && height > steepest * run * 1.001
    }
}
