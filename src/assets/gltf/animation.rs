//! glTF's animations, and the rig that is made of the nodes that they move.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3};
use indexmap::IndexMap;

use super::accessor::Accessor;
use super::document::{Document, damaged, item, label};
use super::hierarchy::{Hierarchy, exact_local};
use super::schema;
use crate::assets::Rig;
use crate::assets::rig::{Binding, Channel, Clip, Interpolation, Parent, Property, RigNode};
use crate::assets::text::Parsed;

/// Its channels and bindings name nodes by their index in the file, until it becomes a rig.
pub struct Animations {
    clips: Vec<Clip>,
    /// For each node, whether it or an ancestor is moved.
    pub moves: Vec<bool>,
    /// For each node, whether its morph weights are animated.
    pub morphs: Vec<bool>,
}

/// A node's morph weights at rest, one for each target of its mesh.
pub fn rest_weights(json: &schema::Root, node: usize) -> Vec<f32> {
    let Some(mesh) = json.nodes[node].mesh.and_then(|mesh| json.meshes.get(mesh)) else { return Vec::new() };
    let mut weights = json.nodes[node].weights.as_ref().unwrap_or(&mesh.weights).clone();
    weights.resize(mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0), 0.0);
    weights
}

impl Animations {
    pub fn read(document: &Document, hierarchy: &Hierarchy) -> Self {
        let mut reader = ChannelReader { document, numbers: IndexMap::new() };
        let clips = document.json.animations.iter().enumerate().map(|(index, json)| reader.clip(json, index));
        let clips = clips.collect::<Vec<_>>();
        let [mut moves, mut morphs] = [(); 2].map(|()| vec![false; document.json.nodes.len()]);
        for channel in clips.iter().flat_map(|clip| &clip.channels) {
            (if channel.property == Property::Weights { &mut morphs } else { &mut moves })[channel.node] =
                true;
        }
        for &node in &hierarchy.order {
            moves[node] |= hierarchy.parents[node].is_some_and(|parent| moves[parent]);
        }
        Self { clips, moves, morphs }
    }

    /// Keeps only the nodes that the bindings depend on. `origin` is the model's.
    pub fn into_rig(
        mut self,
        json: &schema::Root,
        hierarchy: &Hierarchy,
        mut bindings: Vec<Binding>,
        origin: DVec3,
    ) -> Rig {
        let mut is_needed = vec![false; json.nodes.len()];
        for Binding { joints, node } in &bindings {
            joints.iter().map(|(joint, _)| *joint).chain([*node]).for_each(|node| is_needed[node] = true);
        }
        let moving_parent = |node: usize| hierarchy.parents[node].filter(|&parent| self.moves[parent]);
        for &node in hierarchy.order.iter().rev() {
            if let Some(parent) = moving_parent(node) {
                is_needed[parent] |= is_needed[node];
            }
        }
        let (mut nodes, mut indices) = (Vec::new(), vec![0; json.nodes.len()]);
        for &node in hierarchy.order.iter().filter(|&&node| is_needed[node]) {
            let fixed = hierarchy.parents[node].map_or(DAffine3::IDENTITY, |parent| hierarchy.exact[parent]);
            let fixed = (DAffine3::from_translation(-origin) * fixed).as_affine3a();
            let parent =
                moving_parent(node).map_or(Parent::Fixed(fixed), |parent| Parent::Node(indices[parent]));
            indices[node] = nodes.len();
            nodes.push(rig_node(json, node, parent));
        }
        for Binding { joints, node } in &mut bindings {
            joints.iter_mut().map(|(joint, _)| joint).chain([node]).for_each(|node| *node = indices[*node]);
        }
        for clip in &mut self.clips {
            clip.channels.retain(|channel| is_needed[channel.node]);
            clip.channels.iter_mut().for_each(|channel| channel.node = indices[channel.node]);
        }
        Rig::new(nodes, bindings, self.clips)
    }
}

fn rig_node(json: &schema::Root, index: usize, parent: Parent) -> RigNode {
    let node = &json.nodes[index];
    let (scale, rotation, translation) = match node.matrix.map(|_| exact_local(node).as_affine3a()) {
        Some(matrix) if matrix.matrix3.determinant() != 0.0 => matrix.to_scale_rotation_translation(),
        Some(matrix) => (glam::Vec3::ZERO, glam::Quat::IDENTITY, matrix.translation.into()),
        None => (
            node.scale.map_or(DVec3::ONE, DVec3::from).as_vec3(),
            glam::Quat::from_vec4(
                node.rotation.map_or(glam::DVec4::W, Into::into).normalize_or(glam::DVec4::W).as_vec4(),
            ),
            DVec3::from(node.translation).as_vec3(),
        ),
    };
    RigNode { parent, translation, rotation, scale, weights: rest_weights(json, index).into() }
}

/// The joints of a skin, each with its inverse bind matrix.
pub fn joints(document: &Document, skin: usize) -> Parsed<Vec<(usize, Affine3A)>> {
    let skin = item(&document.json.skins, skin, "a skin")?;
    let matrices =
        skin.inverse_bind_matrices.map(|index| Accessor::new(document, index, 16..=16)).transpose()?;
    if skin.joints.is_empty() || matrices.as_ref().is_some_and(|it| it.count < skin.joints.len()) {
        return Err(damaged("a skin lacks joints or their matrices"));
    }
    let matrix =
        |i| matrices.as_ref().map_or(glam::Mat4::IDENTITY, |it| glam::Mat4::from_cols_array(&it.get(i)));
    let joint = |(i, &node)| {
        item(&document.json.nodes, node, "a node").map(|_| (node, Affine3A::from_mat4(matrix(i))))
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

struct ChannelReader<'a> {
    document: &'a Document<'a>,
    /// By accessor: the channels of an animation mostly share their times.
    numbers: IndexMap<usize, Arc<[f32]>>,
}

impl ChannelReader<'_> {
    fn numbers(&mut self, index: usize) -> Parsed<Arc<[f32]>> {
        if !self.numbers.contains_key(&index) {
            let accessor = Accessor::new(self.document, index, 1..=4)?;
            self.document.reserve(accessor.count, 2 * accessor.width * size_of::<f32>())?;
            let numbers: Arc<[f32]> = accessor.numbers().collect();
            if !numbers.iter().all(|number| number.is_finite()) {
                return Err(damaged(format_args!("accessor {index} has a number that is not finite")));
            }
            self.numbers.insert(index, numbers);
        }
        Ok(self.numbers[&index].clone())
    }

    /// An animation that cannot be played costs only a warning, because the model is whole without it.
    fn clip(&mut self, json: &schema::Animation, index: usize) -> Clip {
        let mut channels = Vec::new();
        for channel in &json.channels {
            match self.channel(json, channel) {
                Ok(Some(channel)) => channels.push(channel),
                Ok(None) | Err(_) => self.document.warn(
                    &label("animation", &json.name, index),
                    "a channel is ignored",
                    "only whole keys for a node's location, rotation, scale or shape keys are played",
                ),
            }
        }
        let period =
            channels.iter().map(|channel| channel.times[channel.times.len() - 1]).fold(0.0, f32::max);
        channels.iter_mut().for_each(|channel| channel.period = period);
        Clip { name: if json.name.is_empty() { index.to_string() } else { json.name.clone() }, channels }
    }

    fn channel(&mut self, animation: &schema::Animation, json: &schema::Channel) -> Parsed<Option<Channel>> {
        let Some(node) = json.target.node.filter(|&node| node < self.document.json.nodes.len()) else {
            return Ok(None);
        };
        let (property, width) = match json.target.path.as_str() {
            "translation" => (Property::Translation, 3),
            "rotation" => (Property::Rotation, 4),
            "scale" => (Property::Scale, 3),
            "weights" => (Property::Weights, rest_weights(&self.document.json, node).len()),
            _ => return Ok(None),
        };
        let sampler = item(&animation.samplers, json.sampler, "a sampler")?;
        let (interpolation, values_per_key) = match sampler.interpolation.as_str() {
            "STEP" => (Interpolation::Step, 1),
            "CUBICSPLINE" => (Interpolation::CubicSpline, 3),
            _ => (Interpolation::Linear, 1),
        };
        let (times, values) = (self.numbers(sampler.input)?, self.numbers(sampler.output)?);
        let is_whole = !values.is_empty() && values.len() == times.len() * values_per_key * width;
        Ok(is_whole.then_some(Channel { node, property, interpolation, times, values, period: 0.0 }))
    }
}
