//! The light that has not bounced yet: the sky's, the sun's and the lamps'. It matches `shaders/phong.glsl`.

use glam::Vec3;

use super::surfaces::{HORIZON, Hit, Surfaces};
use crate::geom::Ray;
use crate::scene::{Lamp, Lighting};

/// However many lamps reach a point, it casts no more shadow rays to them than this.
const LAMP_RAYS: usize = 4;
/// In metres. A shadow ray starts this far off its surface.
const SHADOW_BIAS: f32 = 0.01;
/// In metres. Light that is everywhere is dimmed by what is nearer than this, so corners still show.
const FILL_REACH: f32 = 2.5;
/// Of the ambient light. That much is everywhere in any level, so that a player in the dark can find the door.
const MIN_FILL: f32 = 0.012;

/// Where ambient light is everywhere, it already stands for light that has bounced. So surfaces there give back only
/// this share, and a level that was lit without bounces is not washed out.
const FILLED_BOUNCE: f32 = 0.5;

pub struct Sources<'a> {
    lighting: &'a Lighting,
    /// From the sky's picture to its light, which has the ambient light's mean.
    picture_scale: Vec3,
}

impl<'a> Sources<'a> {
    pub fn new(lighting: &'a Lighting) -> Self {
        let mean = lighting.sky_picture.as_ref().map_or(Vec3::ONE, |picture| picture.mean_overhead());
        Self { lighting, picture_scale: lighting.ambient / mean.max(Vec3::splat(1e-4)) }
    }

    /// A surface in the open gets 1 + 0.25 y + 0.1 x times the ambient light from this, by its normal.
    fn open_air(&self, direction: Vec3) -> Vec3 {
        self.lighting.ambient * (1.0 + 0.375 * direction.y + 0.15 * direction.x)
    }

    /// What a ray finds that meets nothing.
    pub fn sky(&self, direction: Vec3) -> Vec3 {
        match &self.lighting.sky_picture {
            _ if self.lighting.is_filled => Vec3::ZERO,
            Some(picture) => picture.blurred(direction) * self.picture_scale,
            None => self.open_air(direction),
        }
    }

    /// The ambient light that needs no way in, along a ray that goes this far. It does not bounce.
    pub fn fill(&self, direction: Vec3, distance: f32) -> Vec3 {
        let share = if self.lighting.is_filled { 1.0 } else { MIN_FILL * f32::from(distance < HORIZON) };
        self.open_air(direction) * (share * (0.25 + 0.75 * (distance / FILL_REACH).min(1.0)))
    }

    /// What multiplies each albedo.
    pub fn bounce(&self) -> f32 {
        if self.lighting.is_filled && self.lighting.ambient != Vec3::ZERO { FILLED_BOUNCE } else { 1.0 }
    }

    /// On a surface outside the volume, which is taken to be in the open.
    pub fn unshadowed(&self, normal: Vec3) -> Vec3 {
        self.sky(normal) + self.lighting.sun * normal.dot(self.lighting.toward_sun).max(0.0)
    }

    /// Of the sun and the lamps.
    pub fn direct(&self, surfaces: &Surfaces, Hit { at, normal, .. }: Hit) -> Vec3 {
        let (Lighting { toward_sun, sun, lamps, .. }, from) = (self.lighting, at + normal * SHADOW_BIAS);
        let sunlight = sun * normal.dot(*toward_sun).max(0.0);
        let is_sunlit =
            sunlight != Vec3::ZERO && surfaces.lit_by(Ray { from, delta: toward_sun * HORIZON }).is_none();
        let mut light = if is_sunlit { sunlight } else { Vec3::ZERO };

        // Systematic sampling: the rays go to the lamps in proportion to their light.
        let lamps: Vec<_> =
            lamps.iter().filter_map(|lamp| Some((lamp, lamplight(lamp, at, normal)?))).collect();
        let step = lamps.iter().map(|(_, it)| it.element_sum()).sum::<f32>() / LAMP_RAYS as f32;
        let mut sum = (at.dot(Vec3::new(127.1, 311.7, 74.7))).rem_euclid(1.0);
        for &(lamp, lamplight) in &lamps {
            let (before, share) = (sum, lamplight.element_sum() / step);
            sum += share;
            let weight = if lamps.len() <= LAMP_RAYS { 1.0 } else { (sum.floor() - before.floor()) / share };
            if weight > 0.0 && reaches(surfaces, lamp, from) {
                light += lamplight * weight;
            }
        }
        light
    }
}

fn lamplight(lamp: &Lamp, at: Vec3, normal: Vec3) -> Option<Vec3> {
    let (light, offset) = (lamp.light, lamp.light.position - at);
    let reach = lamp.radius.map_or(0.0, |radius| offset.length_squared() / (radius * radius));
    if reach >= 1.0 || offset.dot(normal) <= 0.0 {
        return None;
    }
    let (toward, distance) = offset.normalize_and_length();
    let beam = lamp.cone.map_or(1.0, |cone| {
        let (scale, offset) = cone.ramp();
        (offset - toward.dot(cone.axis) * scale).clamp(0.0, 1.0)
    });
    let window = (1.0 - reach * reach) * beam;
    let falloff = 1.0 + light.linear * distance + light.quadratic * distance * distance;
    Some(light.colour * (window * window * toward.dot(normal) / falloff)).filter(|it| it.element_sum() > 0.0)
}

/// Neither its housing nor what glows is in its way.
fn reaches(surfaces: &Surfaces, lamp: &Lamp, from: Vec3) -> bool {
    let (Some(housing), offset) = (lamp.shadow_near, lamp.light.position - from) else { return true };
    let delta = offset * (1.0 - housing / offset.abs().max_element()).max(0.0);
    surfaces
        .first(Ray { from, delta }, |facet, chance| chance < facet.opacity && !facet.only_glows())
        .is_none()
}
