//! Turns submodels into what is drawn and what is solid, within one budget. Their faces and brushes can be named over
//! and over, so a small file could otherwise ask for any amount of work.

use glam::Vec3;

use super::brushes::Solids;
use super::bsp::{Bsp, Face, Fault, Submodel, in_metres};
use super::materials::Materials;
use super::patches::Grid;
use super::surfaces::Surfaces;
use crate::assets::Submesh;
use crate::geom::{Convex, Pose, Triangle};

/// In triangles. The largest of OpenArena's maps takes a tenth of it.
const BUDGET: usize = 3_000_000;
const MAX_BRUSH_SIDES: u32 = 256;

/// A submodel, and how far it is moved from where it was compiled.
#[derive(Clone, Copy)]
pub struct Part {
    pub submodel: Submodel,
    pub offset: Vec3,
    pub is_solid: bool,
}

pub struct Parts<'a> {
    bsp: &'a Bsp<'a>,
    pub materials: Materials<'a>,
    budget: usize,
}

impl<'a> Parts<'a> {
    pub fn new(bsp: &'a Bsp<'a>, materials: Materials<'a>) -> Self {
        Self { bsp, materials, budget: BUDGET }
    }

    /// `None` if there is no such submodel, or it is empty.
    pub fn part(&self, submodel: usize, offset: Vec3) -> Option<Part> {
        let submodel =
            *self.bsp.submodels.get(submodel).filter(|it| it.faces.count > 0 || it.brushes.count > 0)?;
        Some(Part { submodel, offset, is_solid: true })
    }

    fn spend(&mut self, triangles: usize) -> Result<(), Fault> {
        let left = self.budget.checked_sub(triangles + 1);
        self.budget =
            left.ok_or_else(|| Fault::past_limit("3 million triangles, with those of its brushes"))?;
        Ok(())
    }

    /// Each with its contents.
    pub fn brushes(&mut self, part: Part) -> Result<Vec<(Convex, u32)>, Fault> {
        let (bsp, mut brushes) = (self.bsp, Vec::new());
        for brush in &bsp.brushes[part.submodel.brushes.range()] {
            if brush.sides.count > MAX_BRUSH_SIDES {
                return Err(Fault::past_limit(format!("{MAX_BRUSH_SIDES} sides to a brush")));
            }
            // Each side clips every other.
            let sides = &bsp.sides[brush.sides.range()];
            self.spend(sides.len() * (2 + sides.len() / 16))?;
            let convex =
                Convex::new(sides.iter().map(|side| bsp.planes[side.plane as usize].in_metres()).collect());
            let convex = convex.map(|it| match part.offset {
                Vec3::ZERO => it,
                position => it.posed(Pose { position, ..Pose::IDENTITY }),
            });
            brushes.extend(convex.map(|it| (it, bsp.shaders[brush.shader as usize].contents)));
        }
        Ok(brushes)
    }

    /// Makes one thing of them.
    pub fn assemble(&mut self, parts: &[Part]) -> Result<(Vec<Submesh>, Solids), Fault> {
        let (bsp, mut surfaces, mut solids, mut brushes) =
            (self.bsp, Surfaces::default(), Solids::default(), Vec::new());
        for &part in parts {
            for face in &bsp.faces[part.submodel.faces.range()] {
                let corners = &bsp.corners[face.corners.range()];
                self.spend((corners.len() + face.indices.range().len()) / 3)?;
                if face.kind == Face::PATCH {
                    let grid = Grid::new(corners, face.size);
                    self.spend(2 * grid.triangle_count())?;
                    let (corners, indices) = (grid.corners(), grid.indices());
                    surfaces.add(face, (&corners, &indices), part.offset, &mut self.materials);
                    let at = |index: u32| in_metres(corners[index as usize].position) + part.offset;
                    let triangles = indices.as_chunks().0.iter().map(|triangle| Triangle(triangle.map(at)));
                    solids.add(
                        if part.is_solid { bsp.shaders[face.shader as usize].contents } else { 0 },
                        triangles,
                    );
                } else if matches!(face.kind, Face::POLYGON | Face::MESH) {
                    surfaces.add(face, (corners, &bsp.triangles_of(face)?), part.offset, &mut self.materials);
                }
            }
            if part.is_solid {
                brushes.extend(self.brushes(part)?);
            }
        }
        solids.add_brushes(&brushes);
        Ok((surfaces.finish(), solids))
    }
}
