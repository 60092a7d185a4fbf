//! The bunnies that a game shows. They are part of its scene, beside the level.

use std::sync::Arc;

use super::breeds::{self, COATS, OWN_COAT};
use super::props::{BUNNY_PHASES, PropId};
use crate::assets::{BunnyModel, Prop, Rig};
use crate::game::Snapshot;
use crate::game::crowd::Kind;
use crate::scene::{CrowdLook, Playback};

#[derive(Clone, Default)]
pub struct Cast {
    bunny: Option<Arc<BunnyModel>>,
    /// Those that its crowd can have.
    kinds: &'static [Kind],
}

impl Cast {
    /// A crowd with no model of its own gets the built-in one.
    pub fn new(bunny: Option<&Arc<BunnyModel>>, snapshot: &Snapshot) -> Self {
        let kinds = snapshot.crowd_kinds();
        Self {
            bunny: bunny.cloned().or_else(|| kinds.first().map(|_| Arc::new(BunnyModel::built_in()))),
            kinds,
        }
    }

    /// They follow the other props, from `PropId::Bunny` on.
    pub(super) fn props(&self) -> impl Iterator<Item = Arc<Prop>> {
        let has_breeds = self.kinds.iter().any(|&kind| breeds::index_of(kind).is_some());
        let breeds = if has_breeds { breeds::props() } else { &[] };
        self.bunny.iter().map(|bunny| &bunny.prop).chain(breeds).cloned()
    }

    pub(super) fn playbacks(&self) -> Vec<Playback> {
        let rig = self.bunny.as_ref().and_then(|bunny| bunny.prop.lods[0].model.rig.as_ref());
        let Some(rig) = rig else { return Vec::new() };
        let (clip, step) = (Rig::DEFAULT_CLIP, rig.duration(Rig::DEFAULT_CLIP) / BUNNY_PHASES as f32);
        (0..BUNNY_PHASES).map(|i| Playback { rig: rig.clone(), clip, phase: i as f32 * step }).collect()
    }

    pub(super) fn crowd_looks(&self) -> Vec<CrowdLook> {
        let playbacks = self.playbacks().len().max(1) as u32;
        let look = |&kind: &Kind| {
            let (offset, coats) =
                breeds::index_of(kind).map_or((0, COATS), |breed| (1 + breed, [OWN_COAT; 4]));
            CrowdLook {
                gait: kind.traits().gait,
                prop: (PropId::Bunny as usize + offset) as u32,
                coats,
                playbacks,
            }
        };
        self.kinds.iter().map(look).collect()
    }
}
