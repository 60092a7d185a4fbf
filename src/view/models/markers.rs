//! The small white shapes that effects and warnings are made of. They shine by themselves, in an instance's tint.

use glam::Vec3;

use super::modeller::Modeller;
use super::motifs::tongue;
use crate::assets::Prop;

/// One that is laid along a line runs from its origin to 1 along -Z. The rest are 1 across, about their origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marker {
    /// A piece of a line on the ground.
    Stripe,
    /// The same with a stake, and a rail that shows over a crowd.
    Fence,
    /// A piece of a shockwave.
    Crest,
    /// An arrowhead that lies on the ground.
    Chevron,
    /// A piece of a line of light.
    Rod,
    /// An arrow that points down at its origin.
    Pointer,
    /// A tongue of flame, which stands on its origin.
    Tongue,
    /// A weak point: a bull's-eye that faces -Z, on a ball.
    Target,
    Star,
    Shard,
    Confetti,
}

impl Marker {
    pub const ALL: [Self; 11] = {
        use Marker::*;
        [Stripe, Fence, Crest, Chevron, Rod, Pointer, Tongue, Target, Star, Shard, Confetti]
    };
    pub const ROD_RADIUS: f32 = 0.04;

    pub fn prop(self) -> Prop {
        let name = format!("{self:?}").to_lowercase();
        let model = Modeller::build(&name, |m| self.shapes(m.glow([1.0; 3])));
        Prop { casts_shadow: false, ..Prop::plain(model) }
    }

    fn shapes(self, m: &mut Modeller) {
        match self {
            Self::Stripe => bar(m, 0.03, 0.075, 4),
            Self::Fence => {
                bar(m, 0.03, 0.11, 4);
                bar(m, 0.95, 0.022, 4);
                m.facets(&[[0.06, 0.0], [0.0, 1.25]], 3);
            }
            Self::Crest => {
                bar(m.glow([0.85; 3]), 0.12, 0.22, 5);
                for (along, height) in [(0.25, 0.95), (0.75, 0.7)] {
                    m.at(Vec3::NEG_Z * along, 1.0, |m| {
                        _ = m.glow([1.0; 3]).facets(&[[0.17, 0.1], [0.0, height]], 4)
                    });
                }
            }
            Self::Chevron => _ = m.mirrored(|m| _ = m.beam([-0.03, 0.03, -0.3], [0.5, 0.03, 0.2], 0.05)),
            Self::Rod => bar(m, 0.0, Self::ROD_RADIUS, 6),
            Self::Pointer => {
                m.facets(&[[0.0, 0.0], [0.36, 0.5]], 4);
                m.glow([0.75; 3]).facets(&[[0.36, 0.5], [0.14, 0.5], [0.14, 1.0], [0.0, 1.0]], 4);
            }
            Self::Tongue => tongue(m),
            Self::Target => {
                let (red, gold) = ([1.0, 0.16, 0.1], [1.0, 0.92, 0.35]);
                for (ring, colour) in (0..8_u8).map(f32::from).zip([red, gold].into_iter().cycle()) {
                    m.glow(colour).tube(2, |t| {
                        let (sin, cos) = (std::f32::consts::PI * (ring + t) / 8.0).sin_cos();
                        (Vec3::NEG_Z * (0.5 * cos), 0.5 * sin.max(0.0))
                    });
                }
            }
            Self::Star => _ = m.star(Vec3::ZERO, 0.5),
            Self::Shard => {
                m.facets(&[[0.4, 0.0], [0.0, 0.5]], 3);
                m.glow([0.7; 3]).facets(&[[0.0, -0.5], [0.4, 0.0]], 3);
            }
            Self::Confetti => _ = m.block(Vec3::ZERO, [0.5, 0.3, 0.01]),
        }
    }
}

/// It is a little longer than 1, which closes the gap at a bend.
fn bar(m: &mut Modeller, height: f32, radius: f32, sides: u32) {
    m.along(Vec3::Y * height, Vec3::NEG_Z, |m| {
        m.facets(&[[0.0, -0.04], [radius, -0.01], [radius, 1.01], [0.0, 1.04]], sides);
    });
}
