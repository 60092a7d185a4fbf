//! The layers and the palette of an icon's drawing, and its rasteriser.

use egui::{Color32, ColorImage};
use vello_cpu::color::AlphaColor;
use vello_cpu::kurbo::{Affine, BezPath, Circle, Shape, Stroke};
use vello_cpu::{Pixmap, RenderContext, Resources};

/// A drawing is this many units wide and high, with Y down. It leaves one unit free on each side, for its outline.
const GRID: f64 = 24.0;
const OUTLINE: f64 = 0.9;

pub const INK: Color32 = Color32::from_rgb(27, 22, 46);
pub const WHITE: Color32 = Color32::from_rgb(250, 248, 244);
pub const STEEL: Color32 = Color32::from_rgb(190, 200, 220);
pub const SLATE: Color32 = Color32::from_rgb(118, 128, 160);
pub const RED: Color32 = Color32::from_rgb(240, 78, 78);
pub const ORANGE: Color32 = Color32::from_rgb(255, 145, 48);
pub const YELLOW: Color32 = Color32::from_rgb(255, 216, 82);
pub const LIME: Color32 = Color32::from_rgb(150, 222, 92);
pub const GREEN: Color32 = Color32::from_rgb(64, 168, 92);
pub const ICE: Color32 = Color32::from_rgb(176, 232, 255);
pub const SKY: Color32 = Color32::from_rgb(78, 164, 250);
pub const VIOLET: Color32 = Color32::from_rgb(170, 120, 255);
pub const PINK: Color32 = Color32::from_rgb(255, 150, 190);
pub const TAN: Color32 = Color32::from_rgb(232, 180, 112);
pub const BROWN: Color32 = Color32::from_rgb(164, 108, 62);
pub const SKIN: Color32 = Color32::from_rgb(255, 206, 168);

/// Paths are in the syntax of SVG.
#[derive(Clone, Copy)]
pub enum Layer {
    Fill(Color32, &'static str),
    /// A line of this width, with round ends.
    Line(Color32, f64, &'static str),
    /// Its centre's X and Y, and its radius.
    Disc(Color32, f64, f64, f64),
    /// The layers after it are turned clockwise about the middle, by this many degrees.
    Turn(f64),
}

/// From the back to the front.
pub type Drawing = &'static [Layer];

/// A dark outline surrounds the whole, so that it reads over any background. `side` is in pixels.
pub fn rasterise(drawing: Drawing, side: u16) -> ColorImage {
    let mut canvas = RenderContext::new(side, side);
    paint_layers(&mut canvas, drawing, true);
    paint_layers(&mut canvas, drawing, false);
    let mut pixels = Pixmap::new(side, side);
    canvas.render(&mut pixels, &mut Resources::new());
    ColorImage::from_rgba_premultiplied([side.into(); 2], pixels.data_as_u8_slice())
}

fn paint_layers(canvas: &mut RenderContext, drawing: Drawing, as_outline: bool) {
    let scale = Affine::scale(f64::from(canvas.width()) / GRID);
    let parsed = |path| BezPath::from_svg(path).expect("the tests draw every icon");
    canvas.set_transform(scale);
    for &layer in drawing {
        let (colour, path, width) = match layer {
            Layer::Fill(colour, path) => (colour, parsed(path), None),
            Layer::Line(colour, width, path) => (colour, parsed(path), Some(width)),
            Layer::Disc(colour, x, y, radius) => (colour, Circle::new((x, y), radius).to_path(0.01), None),
            Layer::Turn(degrees) => {
                canvas.set_transform(
                    scale * Affine::rotate_about(degrees.to_radians(), (GRID / 2.0, GRID / 2.0)),
                );
                continue;
            }
        };
        let (colour, width) =
            if as_outline { (INK, Some(width.unwrap_or(0.0) + 2.0 * OUTLINE)) } else { (colour, width) };
        canvas.set_paint(AlphaColor::from_rgb8(colour.r(), colour.g(), colour.b()));
        match width {
            Some(width) => {
                canvas.set_stroke(Stroke::new(width));
                canvas.stroke_path(&path);
            }
            None => canvas.fill_path(&path),
        }
    }
}
