//! The tools, and what each makes of a press, a drag and a release.

use glam::Vec3;

use super::edits::{cut, with_bounds};
use super::statement::{Statement, degrees, short_point};
use crate::geom::{Aabb, Hit, Pose, Ray, flat, yaw_of};
use crate::level::{Form, Rise};

/// Width and height in metres, for a click with no drag.
const DOOR: [f32; 2] = [2.0, 2.5];
const WINDOW: [f32; 2] = [2.0, 1.0];
const LAMP_DISTANCE: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Select,
    /// A box, with this keyword.
    Draw(&'static str),
    Pull,
    Door,
    Window,
    /// One point, after these words.
    Place(&'static str),
    /// Two points, with this keyword.
    Link(&'static str),
}

impl Tool {
    pub const MODEL: Self = Self::Place("e");

    /// What to do next.
    pub fn hint(self) -> &'static str {
        match self {
            Self::Select => "Click to select; Shift adds; drag to select all in a box",
            Self::Draw("p" | "hurt") => "Drag out the base on any surface, let go, and click at the height",
            Self::Draw(_) => "Drag out the base from its foot to its head, let go, and click at the height",
            Self::Pull => "Drag a face of a box in or out",
            Self::Door | Self::Window => "Click a box to cut through it, or drag out the opening",
            Self::Place(_) => "Click a surface",
            Self::Link(_) => "Click where it is, and then where it leads",
        }
    }
}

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
        match self.tool {
            Tool::Pull => self.height = face.along(face.point, ray).or(self.height),
            Tool::Draw(_) if self.was_released => self.height = face.along(self.to, ray).or(self.height),
            Tool::Link(_) => {
                let on_grid = |hit| Face::new(Pose::IDENTITY, hit, face.step).on_grid(hit.at);
                self.to = hit.map_or(self.to, on_grid);
            }
            _ => self.to = face.across(ray).unwrap_or(self.to),
        }
    }

    /// Returns whether that finishes it. Otherwise the next click does.
    pub fn release(&mut self) -> bool {
        let is_first = !std::mem::replace(&mut self.was_released, true);
        !(is_first && matches!(self.tool, Tool::Draw(_) | Tool::Link(_)))
    }

    /// The lines that it makes, as it stands.
    pub fn statements(&self) -> Vec<Statement> {
        let from = self.face.on_grid(self.face.point);
        let text = match (self.tool, &self.target) {
            (Tool::Pull, Some((_, statement))) => return vec![self.pulled(statement.clone())],
            (_, Some((_, wall))) => {
                return wall.shape().map_or(Vec::new(), |it| cut(wall, self.opening(from, it.bounds)));
            }
            (Tool::Draw(keyword), _) => self.drawn(keyword, from),
            (Tool::Link("spot"), _) => {
                format!("spot {}  {}", short_point(self.lifted(from)), short_point(self.to))
            }
            (Tool::Link(keyword), _) => format!("{keyword} {}  {}", short_point(from), short_point(self.to)),
            (Tool::Place("light"), _) => format!("light {}  1 0.9 0.7", short_point(self.lifted(from))),
            (Tool::Place(keyword @ ("f" | "e")), _) => {
                // A start looks the way that the user does, and a model looks back.
                let facing = Rise::nearest(if keyword == "f" { self.forward } else { -self.forward });
                format!("{keyword} {}  0 {} 0", short_point(from), degrees(yaw_of(facing.direction())))
            }
            (Tool::Place(words), _) => format!("{words} {}", short_point(from)),
            (Tool::Select | Tool::Pull | Tool::Door | Tool::Window, None) => String::new(),
        };
        Vec::from_iter(Statement::parse(&text))
    }

    /// A lamp hangs high over a floor, and close to a wall or a ceiling.
    fn lifted(&self, point: Vec3) -> Vec3 {
        point + self.face.normal * if self.face.normal == Vec3::Y { LAMP_DISTANCE } else { 0.5 }
    }

    /// No side is thinner than one step of the grid.
    fn drawn(&self, keyword: &str, from: Vec3) -> String {
        let (Face { normal, step, .. }, base) = (self.face, self.to - from);
        let height = self.height.filter(|&height| height != 0.0).unwrap_or(step);
        let size = base + normal * height;
        let to = from + Vec3::select(size.abs().cmplt(Vec3::splat(1e-3)), Vec3::splat(step), size);
        let toward = [-flat(normal), flat(base), self.forward].into_iter().find(|&it| it != Vec3::ZERO);
        let rise = format!("  rise={}", Rise::nearest(toward.unwrap_or_default()).name());
        let rise = if ["ramp", "stairs"].contains(&keyword) { &rise } else { "" };
        format!("{keyword} {}  {}{rise}", short_point(from.min(to)), short_point(from.max(to)))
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
