//! Lays rings and lines of markers on the terrain.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use crate::geom::flat;
use crate::scene::Frame;
use crate::view::ViewContext;
use crate::view::draw::{add_marker, on_ground, spanning};
use crate::view::models::Marker;

/// A longer mark has longer pieces.
const MAX_PIECES: f32 = 240.0;
/// Two neighbours that differ in height by more than this many times their distance are on either side of a ledge.
const MAX_SLOPE: f32 = 1.2;

/// A kind of mark.
#[derive(Clone, Copy)]
pub struct Pen {
    pub marker: Marker,
    /// In metres. It also sets their width and height.
    pub piece_length: f32,
    pub colour: Vec3,
}

impl Pen {
    pub fn ring(self, frame: &mut Frame, context: &ViewContext, centre: Vec3, radius: f32) {
        let pieces = (TAU * radius / self.piece_length).clamp(9.0, MAX_PIECES) as u32;
        self.path(frame, context, pieces, |share| {
            centre + Quat::from_rotation_y(TAU * share) * Vec3::X * radius
        });
    }

    pub fn line(self, frame: &mut Frame, context: &ViewContext, from: Vec3, to: Vec3) {
        let pieces = (flat(to - from).length() / self.piece_length).clamp(1.0, MAX_PIECES) as u32;
        self.path(frame, context, pieces, |share| from.lerp(to, share));
    }

    fn path(self, frame: &mut Frame, context: &ViewContext, pieces: u32, point: impl Fn(f32) -> Vec3) {
        let mut from = on_ground(context.level, point(0.0));
        for piece in 1..=pieces {
            let to = on_ground(context.level, point(piece as f32 / pieces as f32));
            let is_ledge = (to.y - from.y).abs() > MAX_SLOPE * flat(to - from).length();
            let pose = spanning(from, if is_ledge { to.with_y(from.y) } else { to });
            add_marker(frame, context, self.marker, pose, self.colour);
            from = to;
        }
    }
}
