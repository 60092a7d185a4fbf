//! What the editor draws over the level: markers for what has no surface, wireframes, and the pads' arcs.

use std::f32::consts::TAU;

use glam::Vec3;

use super::document::Document;
use super::statement::{Statement, keyword_of};
use crate::assets::pack_colour;
use crate::assets::text::printable;
use crate::game::movement::{Body, CharacterController};
use crate::game::{Command, ticks};
use crate::geom::{Aabb, Aim, Pose, Shape};
use crate::level::schema::MarkerStyle;
use crate::level::{Form, Keyword, Level, Platform, Team, item_named};

/// In metres. Higher stairs are outlined as a ramp.
const MAX_STEPPED_HEIGHT: f32 = 12.0;

pub type Segment = [Vec3; 2];

/// A point of a line that can be clicked.
pub struct Marker {
    pub line: u32,
    pub style: MarkerStyle,
    /// What tells it from the others of its keyword, such as an item's kind.
    pub name: Option<String>,
    /// Which of the line's points it is.
    pub index: usize,
    pub position: Vec3,
}

/// Its points as they are in the level, on the ground if it says `ground`. A box has its centre, and where
/// that slides to.
pub fn anchors(statement: &Statement, level: &Level) -> Vec<Vec3> {
    let is_on_ground = statement.words().has("ground");
    let ends = |centre: Vec3| [centre].into_iter().chain(statement.offset().map(|it| centre + it)).collect();
    let points = statement.shape().map_or_else(|| statement.points(), |shape| ends(shape.bounds.centre()));
    points
        .into_iter()
        .map(|at| if is_on_ground { at + Vec3::Y * level.ground_height(at) } else { at })
        .collect()
}

/// An item has the colour that the rules give it, and a flag that of its team.
fn own_colour(statement: &Statement, name: &str, level: &Level) -> Option<[u8; 3]> {
    match statement.keyword {
        Keyword::Item => {
            let colour = level.rules.items[item_named(&level.rules.items, name)?].colour?;
            // Dark enough for a white letter.
            let [red, green, blue, _] = pack_colour(Vec3::from(colour).min(Vec3::ONE) * 0.45, 0.0);
            Some([red, green, blue])
        }
        Keyword::Flag => Some(if Team::named(name)? == Team::Red { [200, 60, 40] } else { [40, 100, 210] }),
        _ => None,
    }
}

pub fn markers(document: &Document, level: &Level) -> Vec<Marker> {
    let mut markers = Vec::new();
    for line in document.lines() {
        if let Some(style) = keyword_of(line.text).and_then(|keyword| keyword.schema().marker)
            && let Some(statement) = Statement::parse(line.text)
        {
            let names = statement.schema().fields().filter(|field| field.kind.is_name());
            let name = names.into_iter().find_map(|field| statement.word(field.name)).map(printable);
            let colour = name.as_ref().and_then(|name| own_colour(&statement, name, level));
            let style = MarkerStyle { colour: colour.unwrap_or(style.colour), ..style };
            for (index, position) in anchors(&statement, level).into_iter().enumerate() {
                let name = name.clone().filter(|_| index == 0);
                markers.push(Marker { line: line.number, style, name, index, position });
            }
        }
    }
    markers
}

fn edges(shape: Platform, pose: Pose) -> Vec<Segment> {
    let has_many_steps = shape.bounds.size().y > MAX_STEPPED_HEIGHT;
    let shape = Platform {
        form: shape.form.rise().filter(|_| has_many_steps).map_or(shape.form, Form::Ramp),
        ..shape
    };
    let sides = |face: Vec<Vec3>| {
        (0..face.len()).map(move |i| [i, (i + 1) % face.len()].map(|i| pose.to_world(face[i])))
    };
    shape.faces().flat_map(sides).collect()
}

fn box_edges(bounds: Aabb, pose: Pose) -> Vec<Segment> {
    edges(Platform::new(bounds, Form::Block, 0.0), pose)
}

/// A circle that lies on the ground.
fn ring(centre: Vec3, radius: f32, level: &Level) -> Vec<Segment> {
    const SIDES: u8 = 32;
    let corner = |index: u8| {
        let at = centre + Aim::from_yaw(TAU * f32::from(index) / f32::from(SIDES)).forward() * radius;
        at.with_y(level.ground_height(at))
    };
    (0..SIDES).map(|index| [corner(index), corner(index + 1)]).collect()
}

/// Every box that `is_wanted` accepts the line of, for a view in which they hide each other.
pub fn of_boxes(level: &Level, is_wanted: impl Fn(u32) -> bool) -> Vec<Segment> {
    let boxes = level.platforms.iter().chain(level.movers.iter().map(|it| &it.platform));
    boxes
        .filter(|it| is_wanted(it.line))
        .flat_map(|it| box_edges(it.bounds, it.pose()))
        // Each edge belongs to two faces, which run along it opposite ways.
        .filter(|[a, b]| a.to_array() < b.to_array())
        .collect()
}

/// From its text alone, so it is up to date before the level has reloaded.
pub fn of_statement(statement: &Statement, level: &Level) -> Vec<Segment> {
    let anchors = anchors(statement, level);
    if let Some(shape) = statement.shape() {
        let lift = anchors[0] - shape.bounds.centre();
        return edges(shape, Pose { position: shape.pose().position + lift, ..shape.pose() });
    }
    if let (Keyword::Sculpt, Some(radius), &[centre]) =
        (statement.keyword, statement.number("radius"), &anchors[..])
    {
        return ring(centre, radius, level);
    }
    let mut segments: Vec<_> =
        anchors.iter().flat_map(|&at| Vec3::AXES.map(|axis| [at - axis * 0.2, at + axis * 0.2])).collect();
    segments.extend(anchors.first_chunk::<2>());
    if let Some((&at, yaw)) = anchors.last().zip(statement.yaw()) {
        segments.push([at, at + Aim::from_yaw(yaw).forward() * 1.2]);
    }
    if let (Keyword::Start, &[feet]) = (statement.keyword, &anchors[..]) {
        segments.extend(box_edges(level.body.at(feet).bounds(), Pose::IDENTITY));
    }
    segments
}

/// The far end of a door or a lift, and the way there.
pub fn of_path(statement: &Statement) -> Vec<Segment> {
    let Some((offset, shape)) = statement.offset().zip(statement.shape()) else { return Vec::new() };
    let (pose, centre) = (shape.pose(), shape.bounds.centre());
    let far_end = edges(shape, Pose { position: pose.position + offset, ..pose });
    [far_end, vec![[centre, centre + offset]]].concat()
}

/// The boxes around what the lines that `is_wanted` accepts have placed: their models, and their parts.
pub fn of_colliders(level: &Level, is_wanted: impl Fn(u32) -> bool) -> Vec<Segment> {
    let mut segments = Vec::new();
    for world in [&level.collision, &level.ghosts] {
        world.visit(world.bounds(), |collider| match &collider.shape {
            _ if !is_wanted(collider.line) => {}
            Shape::Box(bounds) => segments.extend(box_edges(*bounds, Pose::IDENTITY)),
            Shape::Mesh(mesh, pose) => segments.extend(box_edges(mesh.bounds(), *pose)),
            Shape::Heightfield(_) | Shape::Clip(..) => {}
        });
    }
    segments
}

/// The flight from each pad, by the game's own movement, so it shows what is in the way.
pub fn pad_arcs(level: &Level) -> Vec<Segment> {
    let (controller, mut segments) = (CharacterController::for_level(level), Vec::new());
    for pad in &level.triggers.pads {
        let mut body = Body::spawn(pad.from, &controller);
        for _ in 0..ticks(10.0) / 3 {
            let from = body.position;
            let is_flying = (0..3).all(|_| {
                body.step(Command::default(), &controller);
                !body.on_ground
            });
            segments.push([from, body.position]);
            if !is_flying || body.has_fallen_out(level) {
                break;
            }
        }
    }
    segments
}
