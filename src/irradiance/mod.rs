//! Traces a scene's ambient light into an irradiance volume: the sky, and what bounces from the sky, the sun and the
//! lamps. `docs/renderer.md` gives the overview.

mod cache;
mod cancellation;
mod octree;
mod partition;
mod probes;
mod radiosity;
mod sources;
mod surfaces;
#[cfg(test)]
mod tests;

use std::time::Instant;

pub use cache::VolumeCache;
use xxhash_rust::xxh3::Xxh3;

use self::cancellation::IsWanted;
use self::octree::Octree;
use self::probes::Probes;
use self::sources::Sources;
use self::surfaces::{Facet, Surfaces};
use crate::geom::Aabb;
use crate::scene::{IrradianceVolume, Lighting, StaticScene};

/// Raise it when the same scene would give another volume, or the volume's layout changes.
const VERSION: u32 = 1;

/// Of the ambient light: what is shown of a place that was taken for the inside of a solid.
const UNKNOWN_SHARE: f32 = 0.15;

/// All that a volume depends on.
pub struct Tracer {
    facets: Vec<Facet>,
    lighting: Lighting,
    bounds: Aabb,
}

impl Tracer {
    pub fn new(scene: &StaticScene) -> Self {
        let Lighting { toward_sun, sun, ambient, is_filled, sky_picture, lamps, .. } = scene.lighting.clone();
        let lighting =
            Lighting { toward_sun, sun, ambient, is_filled, sky_picture, lamps, ..Lighting::default() };
        Self { facets: surfaces::facets(scene), lighting, bounds: scene.bounds }
    }

    /// The same for scenes that differ only in what does not bear on their light.
    pub fn content_hash(&self) -> u128 {
        let mut hasher = Xxh3::new();
        hasher.update(bytemuck::cast_slice(&self.facets));
        hasher.update(format!("{VERSION} {:?} {:?}", self.lighting, self.bounds).as_bytes());
        hasher.digest128()
    }

    /// It takes seconds, on the current rayon pool. The result does not depend on the number of threads.
    pub fn trace(self, is_wanted: IsWanted) -> Option<IrradianceVolume> {
        let started = Instant::now();
        let surfaces = Surfaces::new(self.facets);
        let octree = Octree::new(&surfaces, self.bounds, is_wanted)?;
        let probes = Probes::new(octree, &surfaces, is_wanted)?;
        let cubes = radiosity::solve(&probes, &surfaces, &Sources::new(&self.lighting), is_wanted)?;
        log::debug!(
            "traced {} probes for {} bricks in {:?}",
            cubes.len(),
            probes.regions.len(),
            started.elapsed()
        );
        Some(probes.into_volume(&cubes, UNKNOWN_SHARE * self.lighting.ambient))
    }
}
