//! Puts each mesh where its nodes are: baked into the model, as copies of one submesh, or on the rig.

use std::collections::btree_map::{BTreeMap, Entry};

use glam::{Affine3A, DVec3, Quat, Vec3, Vec4};
use indexmap::IndexMap;

use super::accessor::Accessor;
use super::animation::{Animations, joints, rest_weights};
use super::document::{DRACO, Document, damaged, item, label, past_limit};
use super::hierarchy::Hierarchy;
use super::materials::Materials;
use super::primitive::{PrimitiveReader, triangle_count};
use crate::assets::import::{Import, origin_for};
use crate::assets::rig::{Binding, matrix_from_rows, push_pose};
use crate::assets::submesh::{PoseRange, Streams};
use crate::assets::text::Parsed;
use crate::assets::triangle_soup::{
    BYTES_PER_TRIANGLE, MAX_COORDINATE, MAX_TRIANGLES, TriangleSoup, too_many_triangles, triangle,
};
use crate::assets::{Placement, Submesh, Vertex, memory};

/// Repeats are baked, which saves draws, as long as that adds no more triangles than this.
const MAX_BAKED_REPEATS: usize = 100_000;
const MAX_DRAWN_TRIANGLES: usize = 500_000_000;
/// For mesh instances, each of their primitives and joints counted.
const MAX_MATRICES: usize = 1_000_000;

/// One instance of a mesh.
struct Instance {
    mesh: usize,
    binding: Binding,
    is_skinned: bool,
    is_animated: bool,
    /// Whether its mesh can be shared with others as it is: no skin, no morph and no scale of zero.
    is_rigid: bool,
    is_mirrored: bool,
}

/// Instances with the same key can share a submesh.
type ShareKey = (usize, bool, bool, usize);

impl Instance {
    fn share_key(&self) -> ShareKey {
        (self.mesh, self.is_skinned, self.is_mirrored, self.binding.joints.len())
    }

    fn matrices(&self, hierarchy: &Hierarchy) -> impl Iterator<Item = Affine3A> {
        self.binding.joints.iter().map(|&(node, inverse_bind)| hierarchy.transforms[node] * inverse_bind)
    }
}

pub fn read(
    document: &Document,
    materials: &mut Materials,
    hierarchy: &mut Hierarchy,
    animations: Animations,
    name: &str,
) -> Parsed<Import> {
    let instances = instances(document, hierarchy, &animations)?;
    let shares_repeats = check_size(document, &instances)?;
    let mut meshes = BTreeMap::new();
    for (index, instance) in instances.iter().enumerate() {
        if let Entry::Vacant(entry) = meshes.entry((instance.mesh, instance.is_skinned)) {
            materials.loader.files.report_progress("Reading", name, index as f32 / instances.len() as f32);
            entry.insert(submeshes(document, materials, instance)?);
        }
    }
    // The meshes themselves may have taken much of what was there.
    check_size(document, &instances)?;
    let mesh_of = |instance: &Instance| &meshes[&(instance.mesh, instance.is_skinned)];
    let origin = origin(&instances, hierarchy, &meshes);
    if origin != DVec3::ZERO {
        hierarchy.move_origin(origin);
    }

    let mut placer = Placer {
        document,
        hierarchy,
        origin,
        soup: TriangleSoup::default(),
        bindings: Vec::new(),
        pose_rows: 0,
    };
    let mut uses = vec![0; document.json.meshes.len()];
    instances.iter().for_each(|instance| uses[instance.mesh] += 1);
    let mut shared: BTreeMap<_, Vec<&Instance>> = BTreeMap::new();
    for instance in &instances {
        let is_repeat = shares_repeats && instance.is_rigid && uses[instance.mesh] > 1;
        if !is_repeat {
            mesh_of(instance).iter().try_for_each(|submesh| placer.bake(submesh, instance))?;
        }
        if is_repeat || instance.is_animated {
            shared.entry((instance.share_key(), instance.is_animated, is_repeat)).or_default().push(instance);
        }
    }
    for ((_, _, is_repeat), group) in shared {
        placer.share(mesh_of(group[0]), &group, is_repeat)?;
    }
    let Placer { soup, bindings, .. } = placer;
    let rig =
        (!bindings.is_empty()).then(|| animations.into_rig(&document.json, hierarchy, bindings, origin));
    let mut import = Import { soup, rig, ..Import::default() };
    import.scene.origin = origin;
    Ok(import)
}

fn instances(document: &Document, hierarchy: &Hierarchy, animations: &Animations) -> Parsed<Vec<Instance>> {
    let (json, mut instances, mut matrices) = (&document.json, Vec::new(), 0_usize);
    for &node in hierarchy.order.iter().filter(|&&node| hierarchy.is_shown[node]) {
        let Some(mesh) = json.nodes[node].mesh else { continue };
        let primitives = &item(&json.meshes, mesh, "a mesh")?.primitives;
        let has_joints = primitives
            .iter()
            .all(|it| ["JOINTS_0", "WEIGHTS_0"].iter().all(|name| it.attributes.contains_key(*name)));
        let skin = json.nodes[node].skin.filter(|_| has_joints);
        if json.nodes[node].skin.is_some()
            && (skin.is_none() || json.nodes[node].extensions.instancing.is_some())
        {
            let what = if skin.is_none() {
                "its skin is ignored, as part of it has no weights"
            } else {
                "its GPU instances are ignored"
            };
            document.warn(&label("node", &json.nodes[node].name, node), what, "it may look different here");
        }
        // The specification has a skinned mesh ignore its own node's transform.
        let each: Vec<_> = match skin {
            Some(skin) => vec![joints(document, skin)?],
            None => {
                gpu_instances(document, node)?.into_iter().map(|transform| vec![(node, transform)]).collect()
            }
        };
        let weights = rest_weights(json, node);
        for joints in each {
            matrices += joints.len() + primitives.len() + weights.len();
            if matrices > MAX_MATRICES {
                return Err(past_limit(
                    "a million mesh instances, primitives, joints and morph targets together",
                ));
            }
            let determinants =
                joints.iter().map(|&(it, bind)| (hierarchy.transforms[it] * bind).matrix3.determinant());
            let determinant: f32 = determinants.sum();
            let is_morphed = animations.morphs[node] || weights.iter().any(|&weight| weight != 0.0);
            instances.push(Instance {
                mesh,
                is_skinned: skin.is_some(),
                is_animated: animations.morphs[node]
                    || joints.iter().any(|&(joint, _)| animations.moves[joint]),
                is_rigid: skin.is_none() && !is_morphed && determinant.abs() > 1e-24,
                is_mirrored: determinant < 0.0,
                binding: Binding { joints, node },
            });
        }
    }
    Ok(instances)
}

/// `EXT_mesh_gpu_instancing`: the transforms of a node's instances within it.
fn gpu_instances(document: &Document, node: usize) -> Parsed<Vec<Affine3A>> {
    let Some(json) = &document.json.nodes[node].extensions.instancing else {
        return Ok(vec![Affine3A::IDENTITY]);
    };
    let attribute = |name: &str, width| {
        json.attributes.get(name).map(|&it| Accessor::new(document, it, width..=width)).transpose()
    };
    let (translations, rotations, scales) =
        (attribute("TRANSLATION", 3)?, attribute("ROTATION", 4)?, attribute("SCALE", 3)?);
    if json.attributes.keys().any(|name| name.starts_with("_COLOR")) {
        let owner = label("node", &document.json.nodes[node].name, node);
        document.warn(
            &owner,
            "the colours of its instances are ignored",
            "give each colour a mesh of its own",
        );
    }
    let count =
        [&translations, &rotations, &scales].into_iter().flatten().map(|it| it.count).min().unwrap_or(1);
    let transform = |i| {
        Affine3A::from_scale_rotation_translation(
            scales.as_ref().map_or(Vec3::ONE, |it| it.get(i).into()),
            Quat::from_vec4(rotations.as_ref().map_or(Vec4::W, |it| it.get(i).into()).normalize_or(Vec4::W)),
            translations.as_ref().map_or(Vec3::ZERO, |it| it.get(i).into()),
        )
    };
    Ok((0..count.min(MAX_MATRICES + 1)).map(transform).collect())
}

/// Refuses a model that is past a limit, and returns whether its repeated meshes are too many to bake.
fn check_size(document: &Document, instances: &[Instance]) -> Parsed<bool> {
    let mut is_counted = vec![false; document.json.meshes.len()];
    let (mut stored, mut repeated) = (0_usize, 0_usize);
    for instance in instances {
        let is_repeat = instance.is_rigid && std::mem::replace(&mut is_counted[instance.mesh], true);
        let total = if is_repeat { &mut repeated } else { &mut stored };
        for primitive in &document.json.meshes[instance.mesh].primitives {
            *total = total.saturating_add(triangle_count(document, primitive)?);
        }
    }
    if stored > MAX_TRIANGLES {
        return Err(too_many_triangles("").into());
    } else if repeated > MAX_DRAWN_TRIANGLES {
        return Err(past_limit("500 million triangles, with every copy counted"));
    }
    memory::ensure("", stored * BYTES_PER_TRIANGLE)?;
    Ok(repeated > MAX_BAKED_REPEATS)
}

fn submeshes(document: &Document, materials: &mut Materials, instance: &Instance) -> Parsed<Vec<Submesh>> {
    let (mesh, node) = (&document.json.meshes[instance.mesh], instance.binding.node);
    let owner = label(
        "node",
        Some(&document.json.nodes[node].name).filter(|it| !it.is_empty()).unwrap_or(&mesh.name),
        node,
    );
    let mut submeshes = Vec::new();
    for primitive in &mesh.primitives {
        document.warn_of_extensions(&owner, primitive.extensions.keys().filter(|name| *name != DRACO));
        if primitive.mode.is_some_and(|mode| !(4..=6).contains(&mode)) {
            document.warn(
                &owner,
                "its lines and points are not drawn",
                "turn them into faces, or delete them",
            );
        } else if triangle_count(document, primitive)? > 0 {
            let surface = materials.get(primitive.material)?;
            submeshes.push(PrimitiveReader::new(document, primitive)?.submesh(surface, instance.is_skinned)?);
        }
    }
    Ok(submeshes)
}

fn origin(
    instances: &[Instance],
    hierarchy: &Hierarchy,
    meshes: &BTreeMap<(usize, bool), Vec<Submesh>>,
) -> DVec3 {
    let bounds: IndexMap<_, Vec<_>> = meshes
        .iter()
        .map(|(key, mesh)| (key, mesh.iter().map(|it| it.loose_bounds(&[])).collect()))
        .collect();
    origin_for(instances.iter().flat_map(|instance| {
        let (node, inverse_bind) = instance.binding.joints[0];
        let transform = hierarchy.exact[node] * inverse_bind.as_daffine3();
        let corners = bounds[&(instance.mesh, instance.is_skinned)].iter().flat_map(|it| it.corners());
        corners.map(move |corner| transform.transform_point3(corner.as_dvec3()))
    }))
}

fn ensure_finite(mut points: impl Iterator<Item = Vec3>) -> Parsed<()> {
    let is_finite = points.all(|point| point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all());
    if is_finite { Ok(()) } else { Err(damaged("a vertex is not at a finite place")) }
}

fn wound(indices: &[u32], is_mirrored: bool) -> impl Iterator<Item = u32> {
    indices.as_chunks().0.iter().flat_map(move |&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] })
}

struct Placer<'a> {
    document: &'a Document<'a>,
    hierarchy: &'a Hierarchy,
    origin: DVec3,
    soup: TriangleSoup,
    bindings: Vec<Binding>,
    /// The length of a pose of those bindings.
    pose_rows: usize,
}

impl Placer<'_> {
    fn rest_rows(&self, instance: &Instance) -> Vec<Vec4> {
        let mut rows = Vec::new();
        push_pose(
            &mut rows,
            instance.matrices(self.hierarchy),
            &rest_weights(&self.document.json, instance.binding.node),
        );
        rows
    }

    /// Adds an instance's triangles at rest. Those of an animated one are solid, but not drawn.
    fn bake(&mut self, submesh: &Submesh, instance: &Instance) -> Parsed<()> {
        let (rows, joints) = (self.rest_rows(instance), &instance.binding.joints);
        if submesh.streams.influences.items.iter().any(|influence| influence.joint as usize >= joints.len()) {
            return Err(damaged("a vertex names a joint that is not there"));
        }
        self.document.reserve(submesh.streams.morphs.items.len(), 1)?;
        let mut vertices: Vec<Vertex> =
            (0..submesh.vertices.len()).map(|i| submesh.deformed(i, &rows, 3 * joints.len())).collect();
        if instance.is_rigid && self.origin != DVec3::ZERO {
            let exact = self.hierarchy.exact[joints[0].0] * joints[0].1.as_daffine3();
            for (vertex, own) in vertices.iter_mut().zip(&submesh.vertices) {
                vertex.position = (exact.transform_point3(own.position.as_dvec3()) - self.origin).as_vec3();
            }
        }
        ensure_finite(vertices.iter().map(|vertex| vertex.position))?;
        let indices = || wound(&submesh.indices, instance.is_mirrored).map(|index| index as usize);
        let (corners, extras) = (indices().map(|index| vertices[index]), &submesh.streams.extras);
        if instance.is_animated {
            self.soup
                .solid
                .add(&submesh.material, corners.collect::<Vec<_>>().as_chunks().0.iter().map(triangle));
        } else {
            let group = self.soup.group(&submesh.material, extras.per_vertex > 0);
            self.soup.add(group, corners, indices().flat_map(|index| extras.of(index)).copied());
        }
        Ok(())
    }

    /// Adds a mesh once for all of `group`. Unless they are repeats, they are solid already.
    fn share(&mut self, mesh: &[Submesh], group: &[&Instance], is_repeat: bool) -> Parsed<()> {
        let rest = |instance: &&Instance| matrix_from_rows(self.rest_rows(instance).as_chunks().0[0]);
        let transforms: Vec<_> = group.iter().map(rest).collect();
        let placement = if group[0].is_animated {
            let (first, stride) = (self.pose_rows, self.rest_rows(group[0]).len());
            self.bindings.extend(group.iter().map(|instance| instance.binding.clone()));
            self.pose_rows += stride * group.len();
            Placement::Animated(PoseRange {
                first,
                copies: group.len(),
                stride,
                weights: 3 * group[0].binding.joints.len(),
            })
        } else {
            Placement::Copies(transforms.as_slice().into())
        };
        for submesh in mesh {
            let mut placed = Submesh { placement: placement.clone(), ..submesh.clone() };
            placed.indices = wound(&submesh.indices, group[0].is_mirrored).collect();
            if is_repeat {
                placed.streams = Streams { extras: placed.streams.extras, ..Streams::default() };
                let bounds = submesh.loose_bounds(&[]);
                ensure_finite(submesh.vertices.iter().map(|vertex| vertex.position))?;
                ensure_finite(
                    transforms
                        .iter()
                        .flat_map(|it| bounds.corners().map(|corner| it.transform_point3(corner))),
                )?;
            }
            self.soup.placed.push(placed);
        }
        if is_repeat && !mesh.is_empty() {
            let triangles = mesh.iter().flat_map(Submesh::corners).map(|face| triangle(&face));
            self.soup.solid.add_repeated(triangles.collect(), transforms);
        }
        Ok(())
    }
}
