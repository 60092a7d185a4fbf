//! `KHR_lights_punctual`, at the brightness that Blender shows.

use std::f32::consts::PI;

use glam::Vec3;

use super::document::{Document, item, label};
use super::hierarchy::Hierarchy;
use super::schema::Root;
use crate::assets::text::Parsed;
use crate::assets::{Cone, Light, LightKind};

/// Lumens to the watt, by which Blender converts its lights.
const LUMINOUS_EFFICACY: f32 = 683.0;
/// Most web tools leave the lumens out. A sun or a lamp under this many lux or candelas is taken to be theirs.
const UNITLESS_BELOW: [f32; 2] = [100.0, 1000.0];

/// What to divide the intensity of a sun, and of a lamp, by to get watts of irradiance.
fn units(json: &Root) -> [f32; 2] {
    let version = json.asset.generator.split_once("Blender I/O v").map(|(_, version)| version.split('.'));
    let version = version.map(|parts| parts.map(|part| part.parse().unwrap_or(0)).collect::<Vec<u32>>());
    match version {
        // Before 3.4, Blender wrote a lamp's whole power in watts.
        Some(version) if version[..] < [3, 4][..] => [1.0, 4.0 * PI],
        Some(_) => [LUMINOUS_EFFICACY; 2],
        None => [0, 1].map(|kind| {
            let lights = json.extensions.punctual.lights.iter();
            let mut alike = lights.filter(|light| usize::from(light.r#type != "directional") == kind);
            if alike.all(|light| light.intensity.unwrap_or(1.0) < UNITLESS_BELOW[kind]) {
                1.0
            } else {
                LUMINOUS_EFFICACY
            }
        }),
    }
}

/// `moves` says which nodes are animated.
pub fn read(document: &Document, hierarchy: &Hierarchy, moves: &[bool]) -> Parsed<Vec<Light>> {
    let (json, mut lights) = (&document.json, Vec::new());
    let [sun_unit, lamp_unit] = units(json);
    for (index, node) in json.nodes.iter().enumerate().filter(|(index, _)| hierarchy.is_shown[*index]) {
        let Some(reference) = &node.extensions.light else { continue };
        let light = item(&json.extensions.punctual.lights, reference.light, "a light")?;
        let (name, transform) = (label("node", &node.name, index), hierarchy.transforms[index]);
        let (kind, unit) = match light.r#type.as_str() {
            "directional" => {
                (LightKind::Sun { toward: Vec3::from(transform.z_axis).normalize_or(Vec3::Y) }, sun_unit)
            }
            kind => {
                let cone = (kind == "spot").then(|| Cone {
                    axis: -Vec3::from(transform.z_axis).normalize_or(Vec3::Y),
                    inner: light.spot.inner_cone_angle.unwrap_or(0.0),
                    outer: light.spot.outer_cone_angle.unwrap_or(PI / 4.0),
                });
                let radius = light.range.filter(|&range| range > 0.0);
                (LightKind::Lamp { position: transform.translation.into(), radius, cone }, lamp_unit)
            }
        };
        if moves[index] {
            document.warn(
                &name,
                "its light does not follow its animation",
                "it shines from where it is at rest",
            );
        }
        let irradiance = (light.intensity.unwrap_or(1.0) / unit).clamp(0.0, 1e6);
        lights.push(Light {
            name,
            kind,
            colour: light.color.map_or(Vec3::ONE, Vec3::from).saturate() * irradiance / PI,
        });
    }
    Ok(lights)
}
