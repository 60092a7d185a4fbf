//! The bunnies that a game shows. They are part of its scene, beside the level.

use std::sync::Arc;

use super::breeds::{self, COATS, OWN_COAT};
use super::modes::{CrowdKinds, KindLook, crowd_kinds};
use super::props::{BUNNY_PHASES, PropId};
use crate::assets::{BunnyModel, Prop, Rig};
use crate::game::Snapshot;
use crate::level::Level;
use crate::rules::Asset;
use crate::scene::{CrowdLook, Playback};

#[derive(Clone, Default)]
pub struct Cast {
    bunny: Option<Arc<BunnyModel>>,
    /// `None` if it has no crowd.
    kinds: Option<CrowdKinds>,
}

impl Cast {
    /// A crowd with no model of its own gets the built-in one.
    pub fn new(bunny: Option<&Arc<BunnyModel>>, snapshot: &Snapshot) -> Self {
        let kinds = crowd_kinds(&snapshot.mode);
        Self { bunny: bunny.cloned().or_else(|| kinds.map(|_| Arc::new(BunnyModel::built_in()))), kinds }
    }

    fn kinds(&self, level: &Level) -> Vec<KindLook> {
        self.kinds.map(|kinds| kinds(&level.rules)).unwrap_or_default()
    }

    /// They follow the other props, from `PropId::Bunny` on.
    pub(super) fn props(&self, level: &Level) -> impl Iterator<Item = Arc<Prop>> {
        let has_breeds = self.kinds(level).iter().any(|kind| breed_of(kind).is_some());
        let breeds = if has_breeds { breeds::props() } else { &[] };
        self.bunny.iter().map(|bunny| &bunny.prop).chain(breeds).cloned()
    }

    pub(super) fn playbacks(&self) -> Vec<Playback> {
        let rig = self.bunny.as_ref().and_then(|bunny| bunny.prop.lods[0].model.rig.as_ref());
        let Some(rig) = rig else { return Vec::new() };
        let (clip, step) = (Rig::DEFAULT_CLIP, rig.duration(Rig::DEFAULT_CLIP) / BUNNY_PHASES as f32);
        (0..BUNNY_PHASES).map(|i| Playback { rig: rig.clone(), clip, phase: i as f32 * step }).collect()
    }

    pub(super) fn crowd_looks(&self, level: &Level) -> Vec<CrowdLook> {
        let playbacks = self.playbacks().len().max(1) as u32;
        let look = |kind: &KindLook| {
            let (offset, coats) = breed_of(kind).map_or((0, COATS), |breed| (1 + breed, [OWN_COAT; 4]));
            CrowdLook { gait: kind.gait, prop: (PropId::Bunny.index() + offset) as u32, coats, playbacks }
        };
        self.kinds(level).iter().map(look).collect()
    }
}

fn breed_of(kind: &KindLook) -> Option<usize> {
    match kind.model {
        Asset::BuiltIn(model) => breeds::index_of(model),
        Asset::File(_) => None,
    }
}
