//! What each tool makes of a press, a drag and a release.

use glam::Vec3;

use super::edits::{cut, with_bounds};
use super::statement::{Statement, degrees, short_point};
use super::tool::{Input, Tool};
use crate::geom::{Aabb, Hit, Pose, Ray, flat, yaw_of};
use crate::level::schema::{Kind, Schema, Stance};
use crate::level::{Form, Rise};

/// Width and height in metres, for a click with no drag.
const DOOR: [f32; 2] = [2.0, 2.5];
const WINDOW: [f32; 2] = [2.0, 1.0];
const LAMP_DISTANCE: f32 = 2.5;

fn snapped(value: Vec3, step: f32) -> Vec3 {
    (value / step).round() * step
}

/// The axis that is nearest to a direction, with its sign.
fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}

/// A plane to drag in, through a point and across an axis of its own space.
#[derive(Clone, Copy)]
struct Face {
    pose: Pose,
    point: Vec3,
    normal: Vec3,
    step: f32,
}

impl Face {
    fn new(pose: Pose, hit: Hit, step: f32) -> Self {
        Self {
            pose,
            point: pose.to_local(hit.at),
            normal: nearest_axis(pose.rotation.conjugate() * hit.normal),
            step,
        }
    }

    fn on_grid(self, point: Vec3) -> Vec3 {
        Vec3::select(self.normal.cmpeq(Vec3::ZERO), snapped(point, self.step), self.point)
    }

    /// Where the ray meets the plane, if that is ahead.
    fn across(self, ray: Ray) -> Option<Vec3> {
        let ray = self.pose.ray_to_local(ray);
        let fraction = (self.point - ray.from).dot(self.normal) / ray.delta.dot(self.normal);
        (0.0..1.0).contains(&fraction).then(|| self.on_grid(ray.at(fraction)))
    }

    /// How far out from `grip` the ray passes, in whole steps. There is no telling if it runs along the normal.
    fn along(self, grip: Vec3, ray: Ray) -> Option<f32> {
        let ray = self.pose.ray_to_local(ray);
        let sideways = self.normal.reject_from(ray.delta);
        let distance = (ray.from - grip).dot(sideways) / sideways.length_squared();
        (sideways.length() > 0.1).then(|| (distance / self.step).round() * self.step)
    }
}

/// From the first press until the edit is made.
pub struct Gesture {
    tool: Tool,
    /// The words that a new line starts with, such as `item rail`.
    first_words: String,
    face: Face,
    /// The line that it changes, if it adds none.
    pub target: Option<(u32, Statement)>,
    to: Vec3,
    /// Out of the face, once the base is drawn.
    height: Option<f32>,
    /// The way that the user faces.
    forward: Vec3,
    was_released: bool,
}

impl Gesture {
    /// `under` is the line that was hit. An error says what the tool needs.
    pub fn begin(
        tool: Tool,
        first_words: String,
        ray: Ray,
        hit: Hit,
        under: Option<(u32, Statement)>,
        step: f32,
    ) -> Result<Self, &'static str> {
        let shape = under.as_ref().and_then(|(_, statement)| statement.shape());
        let (target, pose) = match (tool, shape) {
            (Tool::Pull, Some(shape)) => (under, shape.pose()),
            (Tool::Door | Tool::Window, Some(shape)) if shape.form == Form::Block => (under, shape.pose()),
            (Tool::Pull | Tool::Door | Tool::Window, _) => {
                return Err("That is not a box of this level's own");
            }
            _ => (None, Pose::IDENTITY),
        };
        let face = Face::new(pose, hit, step);
        Ok(Self {
            tool,
            first_words,
            face,
            target,
            to: face.on_grid(face.point),
            height: None,
            forward: flat(ray.delta),
            was_released: false,
        })
    }

    /// `hit` is what the ray meets in the level.
    pub fn drag(&mut self, ray: Ray, hit: Option<Hit>) {
        let face = self.face;
        match (self.tool, self.tool.input()) {
            (Tool::Pull, _) => self.height = face.along(face.point, ray).or(self.height),
            (_, Some(Input::Box)) if self.was_released => {
                self.height = face.along(self.to, ray).or(self.height)
            }
            (_, Some(Input::TwoPoints)) => {
                let on_grid = |hit| Face::new(Pose::IDENTITY, hit, face.step).on_grid(hit.at);
                self.to = hit.map_or(self.to, on_grid);
            }
            _ => self.to = face.across(ray).unwrap_or(self.to),
        }
    }

    /// Returns whether that finishes it. Otherwise the next click does.
    pub fn release(&mut self) -> bool {
        let is_first = !std::mem::replace(&mut self.was_released, true);
        !(is_first && matches!(self.tool.input(), Some(Input::Box | Input::TwoPoints)))
    }

    /// The lines that it makes, as it stands.
    pub fn statements(&self) -> Vec<Statement> {
        let from = self.face.on_grid(self.face.point);
        match (self.tool, &self.target) {
            (Tool::Pull, Some((_, statement))) => vec![self.pulled(statement.clone())],
            (_, Some((_, wall))) => {
                wall.shape().map_or(Vec::new(), |it| cut(wall, self.opening(from, it.bounds)))
            }
            (Tool::Add { keyword, .. }, None) => Vec::from_iter(self.added(keyword.schema(), from)),
            (_, None) => Vec::new(),
        }
    }

    fn added(&self, schema: &Schema, from: Vec3) -> Option<Statement> {
        let spec = schema.tool?;
        let position = if spec.stance == Stance::Hanging { self.lifted(from) } else { from };
        let points = match self.tool.input()? {
            Input::Point => vec![position],
            Input::TwoPoints => vec![position, self.to],
            Input::Box => self.drawn_corners(from).to_vec(),
        };
        let mut groups: Vec<String> = points.into_iter().map(short_point).collect();
        let facing = match spec.stance {
            Stance::FacingAway => Some(self.forward),
            Stance::FacingUser => Some(-self.forward),
            Stance::Resting | Stance::Hanging | Stance::Brushed => None,
        };
        if let Some(facing) = facing {
            let yaw = degrees(yaw_of(Rise::nearest(facing).direction()));
            groups.push(if schema.field_of(Kind::Angles).is_some() { format!("0 {yaw} 0") } else { yaw });
        }
        if !spec.suffix.is_empty() {
            groups.push(spec.suffix.to_owned());
        }
        let mut statement = Statement::parse(&format!("{} {}", self.first_words, groups.join("  ")))?;
        statement.set_option("rise", Some(self.drawn_rise(from).name()));
        Some(statement)
    }

    /// A lamp hangs high over a floor, and close to a wall or a ceiling.
    fn lifted(&self, point: Vec3) -> Vec3 {
        point + self.face.normal * if self.face.normal == Vec3::Y { LAMP_DISTANCE } else { 0.5 }
    }

    /// No side is thinner than one step of the grid.
    fn drawn_corners(&self, from: Vec3) -> [Vec3; 2] {
        let Face { normal, step, .. } = self.face;
        let height = self.height.filter(|&height| height != 0.0).unwrap_or(step);
        let size = self.to - from + normal * height;
        let to = from + Vec3::select(size.abs().cmplt(Vec3::splat(1e-3)), Vec3::splat(step), size);
        [from.min(to), from.max(to)]
    }

    /// A slope climbs toward its wall, or else along the drag, or else away from the user.
    fn drawn_rise(&self, from: Vec3) -> Rise {
        let candidates = [-flat(self.face.normal), flat(self.to - from), self.forward];
        Rise::nearest(candidates.into_iter().find(|&it| it != Vec3::ZERO).unwrap_or_default())
    }

    fn pulled(&self, mut statement: Statement) -> Statement {
        if let Some(shape) = statement.shape() {
            let (normal, thickness) = (self.face.normal, shape.bounds.size().dot(self.face.normal.abs()));
            let shift = normal * self.height.unwrap_or(0.0).max(self.face.step.min(thickness) - thickness);
            let Aabb { min, max } = shape.bounds;
            let bounds = if normal.min_element() < 0.0 {
                Aabb { min: min + shift, max }
            } else {
                Aabb { min, max: max + shift }
            };
            statement.set_shape(with_bounds(shape, bounds));
        }
        statement
    }

    /// It goes right through the wall. A doorway reaches down to the wall's foot.
    fn opening(&self, from: Vec3, wall: Aabb) -> Aabb {
        let (normal, mut hole) = (self.face.normal.abs(), Aabb::around([from, self.to]));
        let is_door = self.tool == Tool::Door && normal.y == 0.0;
        if (hole.size() + normal).min_element() < 1e-3 {
            let [width, height] = if is_door { DOOR } else { WINDOW };
            hole = Aabb::centred(from, Vec3::new(width, height, width) / 2.0);
            hole.max.y = if is_door { wall.min.y + height } else { hole.max.y };
        }
        hole.min.y = if is_door { wall.min.y } else { hole.min.y };
        let through = normal * wall.size();
        Aabb { min: hole.min - through, max: hole.max + through }
    }
}
