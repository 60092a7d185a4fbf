//! What each tool makes of a press, a drag and a release.

use glam::Vec3;

use super::brush::Brush;
use super::edits::{cut, with_bounds};
use super::snapping::Snapping;
use super::statement::{Statement, degrees, short_point};
use super::tool::{Input, Tool};
use crate::geom::{Aabb, Hit, Pose, Ray, flat, yaw_of};
use crate::level::schema::{Kind, Schema, Stance};
use crate::level::{Form, Rise};

/// Width and height in metres, for a click with no drag.
const DOOR: [f32; 2] = [2.0, 2.5];
const WINDOW: [f32; 2] = [2.0, 1.0];
const LAMP_DISTANCE: f32 = 2.5;
// In metres.
/// Of a slope whose base was dragged out as a line.
const SLOPE_WIDTH: f32 = 2.0;
/// A slope climbs to a ledge that the pointer is on, if that is this near its base.
const LEDGE_RANGE: f32 = 1.5;
const LIFT_THICKNESS: f32 = 0.25;
/// A door is this much thinner on each side than it was drawn, so that it does not flicker inside its wall.
const DOOR_INSET: f32 = 0.05;
/// The brush leaves a dab each time that it has gone this share of its radius.
const DAB_SPACING: f32 = 0.4;
/// In one stroke. A pointer that slips to the horizon would leave thousands.
const MAX_DABS: usize = 400;

/// The axis that is nearest to a direction, with its sign.
fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}

/// The corners of a drawn box, and its offset if it moves.
fn box_values(Aabb { min, max }: Aabb, stance: Stance) -> Vec<Vec3> {
    let size = max - min;
    match stance {
        Stance::Sliding => {
            let thin = if size.x < size.z { Vec3::X } else { Vec3::Z };
            let inset = thin * DOOR_INSET.min(size.dot(thin) / 4.0);
            vec![min + inset, max - inset, Vec3::Y * size.y]
        }
        Stance::Rising => {
            let thickness = LIFT_THICKNESS.min(size.y / 2.0);
            vec![min, max.with_y(min.y + thickness), Vec3::Y * (size.y - thickness)]
        }
        _ => vec![min, max],
    }
}

/// A plane to drag in, through a point and across an axis of its own space.
struct Face {
    pose: Pose,
    point: Vec3,
    normal: Vec3,
    snapping: Snapping,
}

impl Face {
    fn new(pose: Pose, hit: Hit, mut snapping: Snapping) -> Self {
        // Other faces are not along the axes of a turned box.
        snapping.level.take_if(|_| !pose.rotation.is_near_identity());
        let normal = nearest_axis(pose.rotation.conjugate() * hit.normal);
        Self { pose, point: pose.to_local(hit.at), normal, snapping }
    }

    /// Snaps a point, and drops it onto the plane.
    fn snapped(&self, point: Vec3) -> Vec3 {
        let is_in_world = self.pose == Pose::IDENTITY;
        let point = if is_in_world { self.snapping.point(point) } else { self.snapping.on_grid(point) };
        Vec3::select(self.normal.cmpeq(Vec3::ZERO), point, self.point)
    }

    /// Where the ray meets the plane, if that is ahead.
    fn across(&self, ray: Ray) -> Option<Vec3> {
        let ray = self.pose.ray_to_local(ray);
        let fraction = (self.point - ray.from).dot(self.normal) / ray.delta.dot(self.normal);
        (0.0..1.0).contains(&fraction).then(|| self.snapped(ray.at(fraction)))
    }

    /// How far the ray takes `part` of the plane, which is held at `grip`. There is no telling if it runs along the normal.
    fn along(&self, part: Aabb, grip: Vec3, ray: Ray) -> Option<f32> {
        let ray = self.pose.ray_to_local(ray);
        let sideways = self.normal.reject_from(ray.delta);
        let distance = (ray.from - grip).dot(sideways) / sideways.length_squared();
        let part = self.pose.box_to_world(part);
        (sideways.length() > 0.2).then(|| self.snapping.distance(part, self.normal, distance))
    }

    /// The side of a box that lies in the plane.
    fn side_of(&self, bounds: Aabb) -> Aabb {
        let onto = |corner| Vec3::select(self.normal.cmpeq(Vec3::ZERO), corner, self.point);
        Aabb { min: onto(bounds.min), max: onto(bounds.max) }
    }
}

/// From the first press until the edit is made.
pub struct Gesture {
    tool: Tool,
    /// The words that a new line starts with, such as `item rail`, and those that it ends with.
    first_words: String,
    last_words: String,
    /// The centres of the brush's dabs, and the least distance between them.
    trail: Vec<Vec3>,
    spacing: f32,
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
        brush: &Brush,
        ray: Ray,
        hit: Hit,
        under: Option<(u32, Statement)>,
        mut snapping: Snapping,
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
        snapping.ignored.extend(target.as_ref().map(|&(line, _)| line));
        let face = Face::new(pose, hit, snapping);
        Ok(Self {
            tool,
            first_words,
            last_words: brush.last_words(tool)?,
            trail: vec![hit.at],
            spacing: DAB_SPACING * brush.radius,
            to: face.snapped(face.point),
            face,
            target,
            height: None,
            forward: flat(ray.delta),
            was_released: false,
        })
    }

    /// `hit` is what the ray meets in the level.
    pub fn drag(&mut self, ray: Ray, hit: Option<Hit>) {
        let face = &self.face;
        let base = Aabb::around([face.snapped(face.point), self.to]);
        // A slope that is dragged to an upper floor ends under the pointer, and not where the ray meets the ground.
        let is_slope = self.tool.is_slope() && face.normal == Vec3::Y;
        let raised = hit.map(|hit| hit.at).filter(|at| is_slope && at.y > face.point.y + 0.1);
        match (self.tool.input(), &self.target) {
            (_, Some((_, target))) if self.tool == Tool::Pull => {
                let side = target.shape().map_or(base, |shape| face.side_of(shape.bounds));
                self.height = face.along(side, face.point, ray).or(self.height)
            }
            (Some(Input::Box), _) if self.was_released => {
                let near = raised.filter(|at| base.distance_to(at.with_y(base.min.y)) < LEDGE_RANGE);
                let to_ledge = near.and_then(|at| Some(face.snapping.ledge(at)? - face.point.y));
                self.height = to_ledge.or(face.along(base, self.to, ray)).or(self.height)
            }
            (Some(Input::TwoPoints), _) => {
                let snapped = |hit| Face::new(Pose::IDENTITY, hit, face.snapping.clone()).snapped(hit.at);
                self.to = hit.map_or(self.to, snapped);
            }
            (Some(Input::Trail), _) => {
                let to = hit.map_or(self.to, |hit| hit.at);
                while let Some(&last) = self.trail.last().filter(|last| last.distance(to) >= self.spacing)
                    && self.trail.len() < MAX_DABS
                {
                    self.trail.push(last.move_towards(to, self.spacing));
                }
            }
            _ => self.to = raised.map(|at| face.snapped(at)).or(face.across(ray)).unwrap_or(self.to),
        }
    }

    /// Returns whether that finishes it. Otherwise the next click does.
    pub fn release(&mut self) -> bool {
        let is_first = !std::mem::replace(&mut self.was_released, true);
        !(is_first && matches!(self.tool.input(), Some(Input::Box | Input::TwoPoints)))
    }

    /// The lines that it makes, as it stands.
    pub fn statements(&self) -> Vec<Statement> {
        let from = self.face.snapped(self.face.point);
        match (self.tool, &self.target) {
            (Tool::Pull, Some((_, statement))) => vec![self.pulled(statement.clone())],
            (_, Some((_, wall))) => {
                wall.shape().map_or(Vec::new(), |it| cut(wall, self.opening(from, it.bounds)))
            }
            (Tool::Add { keyword, .. }, None) if self.tool.input() == Some(Input::Trail) => {
                // The whole stroke flattens to the height at which it began.
                let dab = |at: &Vec3| self.added(keyword.schema(), at.with_y(self.face.point.y));
                self.trail.iter().filter_map(dab).collect()
            }
            (Tool::Add { keyword, .. }, None) => Vec::from_iter(self.added(keyword.schema(), from)),
            (_, None) => Vec::new(),
        }
    }

    fn added(&self, schema: &Schema, from: Vec3) -> Option<Statement> {
        let spec = schema.tool?;
        let position = if spec.stance == Stance::Hanging { self.lifted(from) } else { from };
        let points = match self.tool.input()? {
            Input::Point | Input::Trail => vec![position],
            Input::TwoPoints => vec![position, self.to],
            Input::Box => box_values(self.drawn_box(from), spec.stance),
        };
        let mut groups: Vec<String> = points.into_iter().map(short_point).collect();
        let facing = match spec.stance {
            Stance::FacingAway => Some(self.forward),
            Stance::FacingUser => Some(-self.forward),
            _ => None,
        };
        if let Some(facing) = facing {
            let yaw = degrees(yaw_of(Rise::nearest(facing).direction()));
            groups.push(if schema.field_of(Kind::Angles).is_some() { format!("0 {yaw} 0") } else { yaw });
        }
        groups.extend(
            [spec.suffix, &self.last_words].map(str::to_owned).into_iter().filter(|it| !it.is_empty()),
        );
        let mut statement = Statement::parse(&format!("{} {}", self.first_words, groups.join("  ")))?;
        statement.set_option("rise", Some(self.drawn_rise(from).name()));
        Some(statement)
    }

    /// A lamp hangs high over a floor, and close to a wall or a ceiling.
    fn lifted(&self, point: Vec3) -> Vec3 {
        point + self.face.normal * if self.face.normal == Vec3::Y { LAMP_DISTANCE } else { 0.5 }
    }

    /// No side is thinner than one step of the grid.
    fn drawn_box(&self, mut from: Vec3) -> Aabb {
        let (normal, step) = (self.face.normal, self.face.snapping.step);
        let height = self.height.filter(|&height| height != 0.0).unwrap_or(step);
        let mut size = self.to - from + normal * height;
        let across = self.drawn_rise(from).direction().cross(Vec3::Y).abs();
        if self.tool.is_slope() && size.dot(across).abs() < 2.0 * step {
            from -= across * SLOPE_WIDTH / 2.0;
            size += across * (SLOPE_WIDTH - size.dot(across));
        }
        Aabb::around([
            from,
            from + Vec3::select(size.abs().cmplt(Vec3::splat(1e-3)), Vec3::splat(step), size),
        ])
    }

    /// A slope climbs toward its wall, or else along the drag, or else away from the user.
    fn drawn_rise(&self, from: Vec3) -> Rise {
        let candidates = [-flat(self.face.normal), flat(self.to - from), self.forward];
        Rise::nearest(candidates.into_iter().find(|&it| it != Vec3::ZERO).unwrap_or_default())
    }

    fn pulled(&self, mut statement: Statement) -> Statement {
        if let Some(shape) = statement.shape() {
            let (normal, thickness) = (self.face.normal, shape.bounds.size().dot(self.face.normal.abs()));
            let shift =
                normal * self.height.unwrap_or(0.0).max(self.face.snapping.step.min(thickness) - thickness);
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
