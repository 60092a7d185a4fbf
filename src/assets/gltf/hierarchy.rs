//! The nodes of a glTF file: which are shown, and where each is at rest.

use glam::{Affine3A, DAffine3, DMat4, DQuat, DVec3, Mat3, Vec3};

use super::document::{damaged, item};
use super::schema::{Node, Root};
use crate::assets::text::Parsed;

pub struct Hierarchy {
    /// Every node, each after its parent.
    pub order: Vec<usize>,
    /// For each node, whether it is in the scene.
    pub is_shown: Vec<bool>,
    pub parents: Vec<Option<usize>>,
    /// Each node's transform into the model's space.
    pub transforms: Vec<Affine3A>,
    /// The same in double precision, and from the file's origin.
    pub exact: Vec<DAffine3>,
}

impl Hierarchy {
    pub fn new(json: &Root) -> Parsed<Self> {
        let count = json.nodes.len();
        let mut is_child = vec![false; count];
        for &child in json.nodes.iter().flat_map(|node| &node.children) {
            item(&json.nodes, child, "a node")?;
            is_child[child] = true;
        }
        let roots: Vec<_> = (0..count).filter(|&node| !is_child[node]).collect();
        let default = json.scene.and_then(|index| json.scenes.get(index));
        let scene = default.into_iter().chain(&json.scenes).find(|scene| !scene.nodes.is_empty());
        let mut hierarchy = Self {
            order: Vec::new(),
            is_shown: Vec::new(),
            parents: vec![None; count],
            transforms: vec![Affine3A::IDENTITY; count],
            exact: vec![DAffine3::IDENTITY; count],
        };
        let mut is_visited = vec![false; count];
        hierarchy.visit(json, scene.map_or(&roots, |scene| &scene.nodes), &mut is_visited)?;
        hierarchy.is_shown = is_visited.clone();
        // A skin's joints may lie outside the scene.
        hierarchy.visit(json, &roots, &mut is_visited)?;
        hierarchy.visit(json, &(0..count).collect::<Vec<_>>(), &mut is_visited)?;
        Ok(hierarchy)
    }

    /// Each node is visited once, so a cycle of nodes still terminates.
    fn visit(&mut self, json: &Root, roots: &[usize], is_visited: &mut [bool]) -> Parsed<()> {
        let mut pending: Vec<_> = roots.iter().map(|&node| (node, None)).collect();
        while let Some((index, parent)) = pending.pop() {
            let node = item(&json.nodes, index, "a node")?;
            if std::mem::replace(&mut is_visited[index], true) {
                continue;
            }
            self.order.push(index);
            self.parents[index] = parent;
            self.transforms[index] =
                parent.map_or(Affine3A::IDENTITY, |it| self.transforms[it]) * local(node);
            self.exact[index] = parent.map_or(DAffine3::IDENTITY, |it| self.exact[it]) * exact_local(node);
            if !self.transforms[index].is_finite() {
                return Err(damaged("a node is not at a finite place"));
            }
            pending.extend(node.children.iter().map(|&child| (child, Some(index))));
        }
        Ok(())
    }

    /// For each node, whether it is a mesh or only holds meshes. Optimisers such as gltfpack move a node's mesh to a
    /// new child with no name, so a node with such a child is a mesh whatever else it holds.
    pub fn mesh_nodes(&self, json: &Root) -> Vec<bool> {
        let mut is_mesh = vec![false; json.nodes.len()];
        let is_moved_mesh =
            |node: &Node| node.mesh.is_some() && node.name.is_empty() && node.children.is_empty();
        for &index in self.order.iter().rev() {
            let Node { mesh, children, .. } = &json.nodes[index];
            is_mesh[index] = mesh.is_some()
                || !children.is_empty() && children.iter().all(|&child| is_mesh[child])
                || children.iter().any(|&child| is_moved_mesh(&json.nodes[child]));
        }
        is_mesh
    }

    /// Measures every transform from `origin`.
    pub fn move_origin(&mut self, origin: DVec3) {
        for (transform, exact) in self.transforms.iter_mut().zip(&self.exact) {
            *transform = (DAffine3::from_translation(-origin) * *exact).as_affine3a();
        }
    }
}

pub fn exact_local(node: &Node) -> DAffine3 {
    let (scale, rotation) = (node.scale.unwrap_or([1.0; 3]), node.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]));
    let rotation = DQuat::from_vec4(glam::DVec4::from(rotation).normalize_or(glam::DVec4::W));
    match &node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
        None => DAffine3::from_scale_rotation_translation(scale.into(), rotation, node.translation.into()),
    }
}

/// Collision meshes are baked with this, so a replay verifies only while its rounding stays the same.
fn local(node: &Node) -> Affine3A {
    let (None, Some(rotation)) = (node.matrix, node.rotation) else { return exact_local(node).as_affine3a() };
    let [x, y, z, w] = rotation.map(|part| part as f32);
    let [x2, y2, z2] = [x + x, y + y, z + z];
    let scale = node.scale.map_or(Vec3::ONE, |scale| DVec3::from(scale).as_vec3());
    let axes = Mat3::from_cols(
        Vec3::new(1.0 - y2 * y - z2 * z, x2 * y + z2 * w, x2 * z - y2 * w) * scale.x,
        Vec3::new(x2 * y - z2 * w, 1.0 - x2 * x - z2 * z, y2 * z + x2 * w) * scale.y,
        Vec3::new(x2 * z + y2 * w, y2 * z - x2 * w, 1.0 - x2 * x - y2 * y) * scale.z,
    );
    Affine3A::from_mat3_translation(axes, DVec3::from(node.translation).as_vec3())
}
