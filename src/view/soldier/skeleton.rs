//! The soldier's skeleton, posed procedurally: forward kinematics for the spine and ears, and two-bone inverse
//! kinematics for the limbs.

use glam::{Quat, Vec3};

use crate::geom::{Pose, flat};
use crate::view::soldier_parts::{BONE, Part};

/// In metres, without the ears.
pub const HEIGHT: f32 = 1.7;
const HIP_HEIGHT: f32 = 0.74;
const ANKLE_HEIGHT: f32 = 0.1;
const ARM_SCALE: f32 = 0.7;
const FULL_SPEED: f32 = 8.0;

/// What a pose is made from. Vectors are in the soldier's own space.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    pub velocity: Vec3,
    /// Down is positive.
    pub pitch: f32,
    /// The run cycle, in radians.
    pub stride: f32,
    // These weights go from 0 to 1.
    pub airborne: f32,
    pub flinch: f32,
    pub limp: f32,
    /// Metres by which the weapon is pushed back.
    pub recoil: f32,
}

fn child(parent: Pose, offset: Vec3, rotation: Quat) -> Pose {
    Pose { position: parent.to_world(offset), rotation: parent.rotation * rotation, scale: parent.scale }
}

/// The two bones from `root` toward `target`, bent toward `pole`, and where they end.
fn limb(root: Vec3, target: Vec3, pole: Vec3, scale: f32) -> ([Pose; 2], Vec3) {
    let (length, direction) = (BONE * scale, (target - root).normalize_or(Vec3::NEG_Y));
    let half = (root.distance(target) / 2.0).min(length);
    let bend = pole.reject_from_normalized(direction).normalize_or(direction.any_orthonormal_vector());
    let middle = root + direction * half + bend * (length * length - half * half).sqrt();
    let end = root + direction * (2.0 * half);
    let bone = |from: Vec3, to: Vec3| Pose {
        position: from,
        rotation: Quat::from_rotation_arc(Vec3::NEG_Y, (to - from).normalize()),
        scale,
    };
    ([bone(root, middle), bone(middle, end)], end)
}

/// The soldier's feet are at the origin.
pub struct Posture {
    pub parts: Vec<(Part, Pose)>,
    pub weapon: Pose,
}

pub fn pose(motion: Motion) -> Posture {
    let Motion { velocity, pitch, stride, airborne, flinch, limp, recoil } = motion;
    let (heading, pace) =
        (flat(velocity).normalize_or_zero(), (flat(velocity).length() / FULL_SPEED).min(1.0));
    let running = pace * (1.0 - airborne);
    let hips = Vec3::Y * (HIP_HEIGHT - running * (0.07 + 0.035 * (2.0 * stride).cos()) - 0.08 * flinch);
    let lean = Quat::from_scaled_axis(Vec3::Y.cross(heading) * (0.16 * pace));
    let bow = Quat::from_rotation_x(0.45 * flinch - 0.2 * pitch);
    let torso = Pose { position: hips, rotation: lean * bow, scale: 1.0 };
    let gaze = Quat::from_rotation_x(0.6 * flinch - 0.7 * pitch);
    let head = Pose { rotation: gaze, ..child(torso, Vec3::Y * 0.56, Quat::IDENTITY) };
    let aim = Quat::from_rotation_x(1.4 * limp - pitch);
    let mount = torso.to_world(Vec3::new(0.27, 0.62, 0.0).lerp(Vec3::new(0.6, 0.3, 0.1), limp));
    let weapon = Pose { position: mount + aim * Vec3::Z * recoil, rotation: aim, scale: 1.0 };
    let tail = child(torso, Vec3::new(0.0, 0.03, 0.22), Quat::IDENTITY);
    let mut parts = vec![(Part::Torso, torso), (Part::Head, head), (Part::Helmet, head), (Part::Tuft, tail)];
    let trail = 0.1 + 0.5 * pace + (0.07 * velocity.y).clamp(-0.3, 0.6) - 0.9 * flinch;
    for side in [-1.0, 1.0] {
        let (sin, cos) = (stride + side * std::f32::consts::FRAC_PI_2).sin_cos();
        let droop = Quat::from_rotation_z(-side * (0.16 + 0.8 * limp))
            * Quat::from_rotation_x(trail + 0.2 * running * sin);
        parts.push((Part::Ear, child(head, Vec3::new(0.085 * side, 0.33, 0.03), droop)));

        let planted = Vec3::new(side * (0.14 + 0.15 * limp), ANKLE_HEIGHT, 0.0);
        let step = (heading * (0.36 * cos) + Vec3::Y * (0.26 * (-sin).max(0.0))) * running;
        let tucked = Vec3::new(0.0, 0.2 + 0.07 * side, 0.05 - 0.16 * side) * airborne;
        let (leg, ankle) = limb(hips + Vec3::X * (0.12 * side), planted + step + tucked, Vec3::NEG_Z, 1.0);
        let toes =
            Quat::from_rotation_y(-0.2 * side) * Quat::from_rotation_x(-2.5 * (ankle.y - ANKLE_HEIGHT));
        parts.push((Part::Foot, Pose { position: ankle, rotation: toes, scale: 1.0 }));

        let shoulder = torso.to_world(Vec3::new(0.23 * side, 0.45, 0.0));
        let swinging = shoulder + Vec3::new(-0.1, -0.33, -0.14 + 0.22 * running * cos);
        let held = if side > 0.0 { weapon.to_world(Vec3::new(0.02, -0.12, -0.27)) } else { swinging };
        let flung = shoulder + Vec3::new(0.42 * side, 0.15, 0.05);
        let (arm, paw) = limb(shoulder, held.lerp(flung, limp), Vec3::new(side, -1.0, 0.6), ARM_SCALE);
        parts.push((Part::Tuft, Pose { position: paw, rotation: Quat::IDENTITY, scale: 0.8 }));
        parts.extend(leg.into_iter().chain(arm).map(|bone| (Part::Bone, bone)));
    }
    Posture { parts, weapon }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Random;

    fn joints(motion: Motion, part: Part) -> Vec<Pose> {
        pose(motion).parts.into_iter().filter(|&(it, _)| it == part).map(|(_, pose)| pose).collect()
    }

    #[test]
    fn a_limb_keeps_its_length_and_reaches_what_it_can() {
        let mut random = Random::new(0, 0);
        let targets = (0..500).map(|_| random.in_cube(0.7)).chain([Vec3::ZERO, Vec3::NEG_Z * 0.3]);
        for target in targets {
            let ([upper, lower], end) = limb(Vec3::ZERO, target, Vec3::NEG_Z, 1.0);
            let tip = |bone: Pose| bone.to_world(Vec3::NEG_Y * BONE);
            assert!(
                tip(upper).distance(lower.position) < 2e-3 && tip(lower).distance(end) < 2e-3,
                "{target}"
            );
            assert!(end.distance(target.clamp_length_max(2.0 * BONE)) < 1e-4, "{target}");
        }
    }

    #[test]
    fn a_runner_steps_along_its_way_with_one_foot_down_and_a_jumper_lifts_both() {
        for velocity in [Vec3::NEG_Z * 9.0, Vec3::X * 9.0] {
            let feet = |stride| joints(Motion { velocity, stride, ..Motion::default() }, Part::Foot);
            for feet in (0..20_u8).map(|step| feet(0.33 * f32::from(step))) {
                let lowest = feet[0].position.y.min(feet[1].position.y);
                assert!((lowest - ANKLE_HEIGHT).abs() < 0.03, "{lowest}");
            }
            let swing = feet(1.57)[0].position - feet(-1.57)[0].position;
            assert!(swing.dot(velocity.normalize()) > 0.6, "{swing}");
        }
        let feet = joints(Motion { airborne: 1.0, ..Motion::default() }, Part::Foot);
        assert!(feet.iter().all(|foot| foot.position.y > 0.2));
    }

    #[test]
    fn the_weapon_is_on_the_shoulder_and_points_along_the_aim() {
        for pitch in [-1.2, 0.0, 0.8] {
            let weapon = pose(Motion { pitch, ..Motion::default() }).weapon;
            let aim = crate::geom::Aim { yaw: 0.0, pitch }.direction();
            assert!((weapon.rotation * Vec3::NEG_Z).distance(aim) < 1e-4 && weapon.position.y > 1.3);
        }
    }
}
