//! Baked light for what moves: a probe at each point of a grid.

use glam::{IVec3, Vec3};

pub struct LightGrid {
    /// Of the first probe.
    pub origin: Vec3,
    pub spacing: Vec3,
    pub size: IVec3,
    /// X runs fastest, then Y. One that is inside a wall is `None`.
    pub probes: Vec<Option<Probe>>,
}

/// Its colours are the square roots of linear light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Probe {
    pub ambient: Vec3,
    pub directed: Vec3,
    pub toward_light: Vec3,
}

impl Probe {
    /// The square root of the light that falls on a surface.
    pub fn light_on(self, normal: Vec3) -> Vec3 {
        self.ambient + self.directed * normal.dot(self.toward_light).max(0.0)
    }
}

impl LightGrid {
    /// It is interpolated between those of the eight nearest that are not in walls.
    pub fn probe_at(&self, point: Vec3) -> Option<Probe> {
        let at = ((point - self.origin) / self.spacing).clamp(Vec3::ZERO, (self.size - 1).as_vec3());
        let (first, within) = (at.as_ivec3(), at - at.as_ivec3().as_vec3());
        let (mut sum, mut total) = (Probe::default(), 0.0);
        for corner in (0..8).map(|corner| IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2)) {
            let IVec3 { x, y, z } = (first + corner).min(self.size - 1);
            let Some(probe) = self.probes[(x + self.size.x * (y + self.size.y * z)) as usize] else {
                continue;
            };
            // A point that lies on a buried probe takes the light of its neighbours.
            let weight = (1.0 - (within - corner.as_vec3()).abs()).element_product() + 1e-3;
            sum.ambient += probe.ambient * weight;
            sum.directed += probe.directed * weight;
            sum.toward_light += probe.toward_light * weight;
            total += weight;
        }
        (total > 0.0).then(|| Probe {
            ambient: sum.ambient / total,
            directed: sum.directed / total,
            toward_light: sum.toward_light.normalize_or(Vec3::Y),
        })
    }
}

#[test]
fn a_buried_probe_does_not_darken_the_light_beside_it() {
    let lit = |ambient| Some(Probe { ambient: Vec3::splat(ambient), ..Probe::default() });
    let probes = vec![lit(0.2), lit(0.6), None, None];
    let grid = LightGrid { origin: Vec3::ZERO, spacing: Vec3::splat(2.0), size: IVec3::new(4, 1, 1), probes };
    let found =
        [-9.0, 1.0, 3.5, 5.0].map(|x| grid.probe_at(Vec3::X * x).map(|it| (it.ambient.x * 10.0).round()));
    assert_eq!(found, [Some(2.0), Some(4.0), Some(6.0), None]);
}
