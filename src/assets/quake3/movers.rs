//! Doors, platforms, bobbing blocks and trains, as what slides along one line.

use glam::Vec3;

use super::bsp::UNIT;
use super::entities::Entity;
use crate::assets::MoverKind;
use crate::geom::Aabb;

const START_OPEN: u32 = 1;
/// In seconds. It stands for a door that stays open.
const LONGEST_WAIT: f32 = 120.0;
const MAX_TRAVEL_TIME: f32 = 120.0;

/// In metres and seconds.
pub struct Course {
    pub kind: MoverKind,
    /// From where it was compiled.
    pub rest: Vec3,
    pub travel: Vec3,
    pub speed: f32,
    pub wait: f32,
}

/// `None` if it goes nowhere. `stops` are the first corners of a train's path.
pub fn course(entity: &Entity, bounds: Aabb, stops: &[Vec3]) -> Option<Course> {
    let length = |key: &str, default: f32| entity.number(key).unwrap_or(default) * UNIT;
    let lip = entity.text("lip").map_or(8.0, |_| entity.number("lip").unwrap_or(0.0)) * UNIT;
    let (kind, rest, travel, speed, wait) = match (entity.class().as_str(), stops) {
        ("func_door", _) => {
            let direction = entity.direction();
            let slide = direction * (direction.abs().dot(bounds.size()) - lip);
            let (rest, travel) =
                if entity.has_flag(START_OPEN) { (slide, -slide) } else { (Vec3::ZERO, slide) };
            // Authors also make lifts of doors.
            let is_lift =
                travel.y > 1.0 && bounds.size().x.min(bounds.size().z) > 1.4 && entity.has_flag(START_OPEN);
            let kind = if is_lift { MoverKind::Lift } else { MoverKind::Door };
            (kind, rest, travel, length("speed", 400.0), entity.number("wait").unwrap_or(2.0))
        }
        ("func_plat", _) => {
            let height = entity.number("height").map_or(bounds.size().y - lip, |height| height * UNIT);
            (MoverKind::Lift, Vec3::NEG_Y * height, Vec3::Y * height, length("speed", 200.0), 1.0)
        }
        ("func_bobbing", _) => {
            let axis = [(1, Vec3::X), (2, Vec3::Z)].into_iter().find(|&(flag, _)| entity.has_flag(flag));
            let (reach, period) = (length("height", 32.0).abs(), entity.number("speed").unwrap_or(4.0));
            let sway = axis.map_or(Vec3::Y, |(_, axis)| axis) * reach;
            // It rests for as long as Quake's sine wave lingers.
            (MoverKind::LoopingLift, -sway, 2.0 * sway, 5.0 * reach / period, period / 10.0)
        }
        ("func_train", &[first, second]) => {
            (MoverKind::LoopingLift, first - entity.origin(), second - first, length("speed", 100.0), 0.0)
        }
        _ => return None,
    };
    let speed = speed.clamp(0.1, 100.0).max(travel.length() / MAX_TRAVEL_TIME);
    let wait = if wait < 0.0 { LONGEST_WAIT } else { wait.min(LONGEST_WAIT) };
    (travel.length() > 0.05).then_some(Course { kind, rest, travel, speed, wait })
}
