//! Keyframe animation: a hierarchy of nodes, the clips that move them, and the poses that result.
//!
//! A pose is what a vertex shader reads: for each [`Binding`], three rows for each joint's matrix and then
//! the morph weights, four to a row.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use indexmap::IndexMap;

#[derive(Clone)]
pub struct Rig {
    /// Each after its parent.
    nodes: Vec<RigNode>,
    bindings: Vec<Binding>,
    /// The default, then the file's own, then one that moves nothing.
    clips: Vec<Clip>,
    rest_pose: Vec<Vec4>,
}

#[derive(Clone)]
pub struct RigNode {
    pub parent: Parent,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub weights: Arc<[f32]>,
}

#[derive(Clone, Copy)]
pub enum Parent {
    Node(usize),
    /// The transform of an ancestry that never moves.
    Fixed(Affine3A),
}

/// What one copy of a mesh follows.
#[derive(Clone)]
pub struct Binding {
    /// Nodes, each with its inverse bind matrix. A rigid mesh has one.
    pub joints: Vec<(usize, Affine3A)>,
    /// The node whose morph weights it takes.
    pub node: usize,
}

#[derive(Clone, Default)]
pub struct Clip {
    pub name: String,
    pub channels: Vec<Channel>,
}

#[derive(Clone)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// In seconds, ascending, and never empty.
    pub times: Arc<[f32]>,
    /// A value for each time. A cubic spline has three: the in-tangent, the value and the out-tangent.
    pub values: Arc<[f32]>,
    /// The length of the animation that it came from, after which it loops.
    pub period: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

pub fn matrix_rows(matrix: Affine3A) -> [Vec4; 3] {
    [0, 1, 2].map(|row| Mat4::from(matrix).row(row))
}

pub fn matrix_from_rows([x, y, z]: [Vec4; 3]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
}

/// Appends one binding's share of a pose.
pub fn push_pose(pose: &mut Vec<Vec4>, matrices: impl Iterator<Item = Affine3A>, weights: &[f32]) {
    pose.extend(matrices.flat_map(matrix_rows));
    let row = |four: &[f32]| Vec4::from_array(std::array::from_fn(|i| four.get(i).copied().unwrap_or(0.0)));
    pose.extend(weights.chunks(4).map(row));
}

impl Rig {
    pub const DEFAULT_CLIP: usize = 0;

    pub fn new(nodes: Vec<RigNode>, bindings: Vec<Binding>, own_clips: Vec<Clip>) -> Self {
        let idle = find(&own_clips, "idle").map(|index| own_clips[index].clone());
        let default = Clip { name: String::new(), ..idle.unwrap_or_else(|| first_of_each_node(&own_clips)) };
        let still = Clip { name: "none".to_owned(), channels: Vec::new() };
        let clips = std::iter::once(default).chain(own_clips).chain([still]).collect();
        Self { nodes, bindings, clips, rest_pose: Vec::new() }.transformed(Affine3A::IDENTITY)
    }

    pub fn transformed(mut self, transform: Affine3A) -> Self {
        for node in &mut self.nodes {
            if let Parent::Fixed(fixed) = &mut node.parent {
                *fixed = transform * *fixed;
            }
        }
        self.rest_pose = self.pose(self.clips.len() - 1, 0.0);
        self
    }

    pub fn rest_pose(&self) -> &[Vec4] {
        &self.rest_pose
    }

    pub fn clip_named(&self, name: &str) -> Option<usize> {
        find(&self.clips, name)
    }

    pub fn clip_names(&self) -> impl Iterator<Item = &str> {
        self.clips[1..].iter().map(|clip| clip.name.as_str())
    }

    /// The length of the clip's longest loop, in seconds.
    pub fn duration(&self, clip: usize) -> f32 {
        self.clips[clip].channels.iter().map(|channel| channel.period).fold(0.0, f32::max)
    }

    pub fn pose(&self, clip: usize, seconds: f64) -> Vec<Vec4> {
        let mut nodes = self.nodes.clone();
        for channel in &self.clips[clip].channels {
            channel.apply(seconds, &mut nodes[channel.node]);
        }
        let mut transforms: Vec<Affine3A> = Vec::with_capacity(nodes.len());
        for node in &nodes {
            let parent = match node.parent {
                Parent::Node(index) => transforms[index],
                Parent::Fixed(transform) => transform,
            };
            let local =
                Affine3A::from_scale_rotation_translation(node.scale, node.rotation, node.translation);
            transforms.push(parent * local);
        }
        let mut pose = Vec::with_capacity(self.rest_pose.len());
        for Binding { joints, node } in &self.bindings {
            let matrices = joints.iter().map(|&(joint, inverse_bind)| transforms[joint] * inverse_bind);
            push_pose(&mut pose, matrices, &nodes[*node].weights);
        }
        pose
    }
}

/// Exporters add the armature's name, as in `Idle_Armature` or `Armature|Idle`, so a part of a name will do, in any letter
/// case. An exact name wins.
fn find(clips: &[Clip], name: &str) -> Option<usize> {
    if let Some(exact) = clips.iter().position(|clip| clip.name == name) {
        return Some(exact);
    }
    let name = name.to_lowercase();
    let names = || clips.iter().map(|clip| clip.name.to_lowercase());
    let by_part =
        |separators: &[char]| names().position(|whole| whole.split(separators).any(|part| part == name));
    let by_start = || names().position(|whole| whole.split('_').next() == Some(&name));
    by_part(&[]).or_else(|| by_part(&['|'])).or_else(by_start).or_else(|| by_part(&['|', '_']))
}

fn first_of_each_node(clips: &[Clip]) -> Clip {
    let mut owners = IndexMap::new();
    let channels = clips.iter().zip(0..).flat_map(|(clip, i)| clip.channels.iter().map(move |it| (it, i)));
    // Shape keys are often exported as an animation of their own, beside that of their node.
    let first = channels.filter(|&(channel, clip)| {
        *owners.entry((channel.node, channel.property == Property::Weights)).or_insert(clip) == clip
    });
    Clip { name: String::new(), channels: first.map(|(channel, _)| channel.clone()).collect() }
}

impl Channel {
    fn apply(&self, seconds: f64, node: &mut RigNode) {
        let time = if self.period > 0.0 { seconds.rem_euclid(self.period.into()) as f32 } else { 0.0 };
        let next = self.times.partition_point(|&key| key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let t = if span > 0.0 { (time - self.times[from]) / span } else { 0.0 };
        let key_size = self.values.len() / self.times.len();
        let [a, b] = [from, to].map(|key| &self.values[key * key_size..][..key_size]);
        let component = |i: usize| match self.interpolation {
            Interpolation::Step => a[i],
            Interpolation::Linear => a[i] + (b[i] - a[i]) * t,
            Interpolation::CubicSpline => {
                let (width, rest) = (key_size / 3, 1.0 - t);
                let (start, end) = (a[width + i], b[width + i]);
                let tangents = span * t * rest * (a[2 * width + i] * rest - b[i] * t);
                start + (end - start) * t * t * (3.0 - 2.0 * t) + tangents
            }
        };
        let unit = |parts: Vec4| Quat::from_vec4(parts.normalize_or(Vec4::W));
        match self.property {
            Property::Translation => node.translation = std::array::from_fn(component).into(),
            Property::Scale => node.scale = std::array::from_fn(component).into(),
            Property::Rotation if self.interpolation == Interpolation::Linear => {
                node.rotation = unit(Vec4::from_slice(a)).slerp(unit(Vec4::from_slice(b)), t)
            }
            Property::Rotation => node.rotation = unit(std::array::from_fn(component).into()),
            Property::Weights => node.weights = (0..node.weights.len()).map(component).collect(),
        }
    }
}
