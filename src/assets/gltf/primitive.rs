//! One glTF primitive, as a submesh in its mesh's own space.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec4};

use super::accessor::Accessor;
use super::document::{DRACO, Document, damaged, draco, item};
use super::materials::Surface;
use super::schema::{Attributes, Primitive};
use crate::assets::submesh::{Influence, MorphDelta, Stream, Streams};
use crate::assets::text::Parsed;
use crate::assets::triangle_soup::{NO_NORMAL, NO_UV, triangle};
use crate::assets::{AlphaMode, Submesh, Vertex, VertexExtras, pack_colour};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// From the JSON alone.
pub fn triangle_count(document: &Document, json: &Primitive) -> Parsed<usize> {
    let Some(&positions) = json.attributes.get("POSITION") else { return Ok(0) };
    let corners = item(&document.json.accessors, json.indices.unwrap_or(positions), "an accessor")?.count;
    Ok(match json.mode.unwrap_or(TRIANGLES) {
        TRIANGLES => corners / 3,
        STRIP | FAN => corners.saturating_sub(2),
        _ => 0,
    })
}

pub struct PrimitiveReader<'a> {
    document: &'a Document<'a>,
    json: &'a Primitive,
    positions: Accessor<'a>,
    /// The elements of the attributes that become vertices. Primitives may share one long accessor.
    elements: Vec<usize>,
    indices: Vec<u32>,
}

impl<'a> PrimitiveReader<'a> {
    /// The primitive must have triangles.
    pub fn new(document: &'a Document<'a>, json: &'a Primitive) -> Parsed<Self> {
        let positions = json.attributes["POSITION"];
        if json.extensions.contains_key(DRACO)
            && item(&document.json.accessors, positions, "an accessor")?.buffer_view.is_none()
        {
            return Err(draco());
        }
        let positions = Accessor::new(document, positions, 3..=3)?;
        let listed = json.indices.map(|index| Accessor::of_indices(document, index)).transpose()?;
        let corners = (0..triangle_count(document, json)?).flat_map(|i| match json.mode {
            Some(STRIP) => [i, i + 1 + i % 2, i + 2 - i % 2],
            Some(FAN) => [0, i + 1, i + 2],
            _ => [3 * i, 3 * i + 1, 3 * i + 2],
        });
        let mut indices: Vec<u32> =
            corners.map(|i| listed.as_ref().map_or(i as u32, |it| it.integer(i, 0))).collect();
        if indices.iter().any(|&index| index as usize >= positions.count) {
            return Err(damaged("a face names a vertex that is not there"));
        }
        let mut elements: Vec<usize> = (0..positions.count.min(indices.len())).collect();
        if positions.count > indices.len() {
            elements = indices.iter().map(|&index| index as usize).collect();
            elements.sort_unstable();
            elements.dedup();
            indices
                .iter_mut()
                .for_each(|index| *index = elements.partition_point(|&it| it < *index as usize) as u32);
        }
        Ok(Self { document, json, positions, elements, indices })
    }

    fn checked(&self, accessor: Accessor<'a>) -> Parsed<Accessor<'a>> {
        let is_complete = self.elements.last().is_none_or(|&last| last < accessor.count);
        if is_complete {
            Ok(accessor)
        } else {
            Err(damaged("an attribute has fewer values than there are vertices"))
        }
    }

    fn attribute(
        &self,
        of: &Attributes,
        name: &str,
        widths: RangeInclusive<usize>,
    ) -> Parsed<Option<Accessor<'a>>> {
        of.get(name).map(|&index| self.checked(Accessor::new(self.document, index, widths)?)).transpose()
    }

    pub fn submesh(self, surface: Surface, is_skinned: bool) -> Parsed<Submesh> {
        let own = &self.json.attributes;
        let normals = self.attribute(own, "NORMAL", 3..=3)?;
        let colours = self.attribute(own, "COLOR_0", 3..=4)?.map(Accessor::normalised);
        let uvs = |set: u32| self.attribute(own, &format!("TEXCOORD_{set}"), 2..=2);
        let first_uvs = uvs(surface.uv_sets.first().copied().unwrap_or(0))?;
        let second_uvs = surface.uv_sets.get(1).copied().map(uvs).transpose()?;
        let colour = |i| colours.as_ref().map_or(Vec4::ONE, |it| Vec4::from(it.get(i)));
        let vertex = |&i: &usize| Vertex {
            position: self.positions.get(i).into(),
            normal: normals.as_ref().map_or(NO_NORMAL, |it| Vec3::from(it.get(i)).normalize_or(NO_NORMAL)),
            uv: first_uvs.as_ref().map_or(NO_UV, |it| it.get(i).into()),
            colour: pack_colour(colour(i).truncate() * surface.base_colour, surface.is_unlit.into()),
        };
        let vertices = self.elements.iter().map(vertex).collect();

        let mut streams = Streams { morphs: self.morphs()?, ..Streams::default() };
        if is_skinned {
            streams.influences = self.influences()?;
        }
        let has_alpha = surface.material.alpha_mode != AlphaMode::Opaque
            && self.elements.iter().any(|&i| colour(i).w < 1.0);
        if has_alpha || second_uvs.is_some() {
            let second_uv =
                |i| second_uvs.as_ref().and_then(Option::as_ref).map_or(Vec2::ZERO, |it| it.get(i).into());
            let extras =
                self.elements.iter().map(|&i| VertexExtras { second_uv: second_uv(i), opacity: colour(i).w });
            streams.extras = Stream { per_vertex: 1, items: extras.collect() };
        }
        Ok(with_flat_normals(Submesh {
            vertices,
            indices: self.indices,
            material: surface.material,
            streams,
            ..Submesh::default()
        }))
    }

    fn influences(&self) -> Parsed<Stream<Influence>> {
        let (own, mut sets) = (&self.json.attributes, Vec::new());
        while let Some(&joints) = own.get(&format!("JOINTS_{}", sets.len()))
            && let Some(weights) = self.attribute(own, &format!("WEIGHTS_{}", sets.len()), 4..=4)?
        {
            sets.push((self.checked(Accessor::new(self.document, joints, 4..=4)?)?, weights.normalised()));
        }
        let mut stream = Stream { per_vertex: 4 * sets.len(), items: Vec::new() };
        self.document.reserve(self.elements.len(), 3 * stream.per_vertex * size_of::<Influence>())?;
        for &i in self.elements.iter().filter(|_| !sets.is_empty()) {
            let weights = |set: &Accessor| {
                set.get::<4>(i).map(|weight| if weight > 0.0 { weight.min(1e6) } else { 0.0 })
            };
            let total: f32 = sets.iter().flat_map(|(_, set)| weights(set)).sum();
            let first = stream.items.len();
            for (joints, set) in &sets {
                stream.items.extend(weights(set).into_iter().enumerate().map(
                    |(slot, weight)| match weight {
                        0.0 => Influence { joint: 0, weight },
                        _ => Influence { joint: joints.integer(i, slot), weight: weight / total },
                    },
                ));
            }
            // A vertex with no weights follows the first joint.
            stream.items[first].weight += f32::from(total == 0.0);
        }
        Ok(stream)
    }

    fn morphs(&self) -> Parsed<Stream<MorphDelta>> {
        let per_vertex = self.json.targets.len();
        self.document.reserve(self.elements.len(), 3 * per_vertex * size_of::<MorphDelta>())?;
        let targets = self.json.targets.iter().map(|target| {
            Ok([self.attribute(target, "POSITION", 3..=3)?, self.attribute(target, "NORMAL", 3..=3)?])
        });
        let targets = targets.collect::<Parsed<Vec<_>>>()?;
        let deltas = self.elements.iter().flat_map(|&i| {
            targets.iter().map(move |target| {
                let [position, normal] =
                    target.each_ref().map(|it| it.as_ref().map_or(Vec3::ZERO, |it| it.get(i).into()));
                MorphDelta { position, normal }
            })
        });
        Ok(Stream { per_vertex, items: deltas.collect() })
    }
}

/// The specification has a mesh without normals drawn faceted.
fn with_flat_normals(submesh: Submesh) -> Submesh {
    if submesh.vertices.iter().all(|vertex| vertex.normal != NO_NORMAL) {
        return submesh;
    }
    let corners = submesh.corners().flat_map(|face| {
        let flat = triangle(&face).scaled_normal().normalize_or(Vec3::Y);
        face.map(|corner| Vertex {
            normal: if corner.normal == NO_NORMAL { flat } else { corner.normal },
            ..corner
        })
    });
    submesh.with_corners(&corners.collect::<Vec<_>>())
}
