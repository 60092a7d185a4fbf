//! The bunnies and other enemies that a game shows. They are part of its scene, beside the level.

use std::sync::Arc;

use super::breeds::{self, COATS, OWN_COAT};
use super::modes::{CrowdKinds, KindLook, crowd_kinds};
use super::props::BUNNY_PHASES;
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

    /// Appends the bunny and then each other model, with their playbacks. Returns the look of each kind in the crowd.
    pub(super) fn add_to(
        &self,
        props: &mut Vec<Arc<Prop>>,
        playbacks: &mut Vec<Playback>,
        level: &Level,
    ) -> Vec<CrowdLook> {
        let Some(bunny) = self.bunny.as_ref().map(|bunny| &bunny.prop) else { return Vec::new() };
        let kinds = self.kinds.map(|kinds| kinds(&level.rules)).unwrap_or_default();
        let own_models: Vec<_> = kinds.iter().map(|kind| own_model(kind, level)).collect();
        let mut models: Vec<&Arc<Prop>> = Vec::new();
        let mut places = Vec::new();
        for model in [bunny].into_iter().chain(own_models.iter().flatten().copied()) {
            if !models.iter().any(|known| Arc::ptr_eq(known, model)) {
                models.push(model);
                places.push(add_model(model, props, playbacks));
            }
        }
        let look = |(kind, own): (&KindLook, Option<&Arc<Prop>>)| {
            let model = own.unwrap_or(bunny);
            let place = places[models.iter().position(|known| Arc::ptr_eq(known, model)).unwrap_or(0)];
            let is_from_file = own.is_some() && matches!(kind.model, Asset::File(_));
            // A mod's model may have no ears, and is not distorted if it moves by itself or does not hop.
            let bounces = !is_from_file || (model.rig().is_none() && kind.gait.hop_height > 0.0);
            CrowdLook {
                gait: kind.gait,
                prop: place.prop,
                coats: if own.is_some() { [OWN_COAT; 4] } else { COATS },
                first_playback: place.first_playback,
                playbacks: BUNNY_PHASES as u32,
                bounce: bounces.into(),
                ear_bend: (!is_from_file).into(),
            }
        };
        kinds.iter().zip(own_models).map(look).collect()
    }
}

/// Where a model is in the scene's lists.
#[derive(Clone, Copy)]
struct Place {
    prop: u32,
    first_playback: u32,
}

fn add_model(model: &Arc<Prop>, props: &mut Vec<Arc<Prop>>, playbacks: &mut Vec<Playback>) -> Place {
    let place = Place { prop: props.len() as u32, first_playback: playbacks.len() as u32 };
    props.push(model.clone());
    if let Some(rig) = model.rig() {
        let (clip, step) = (Rig::DEFAULT_CLIP, rig.duration(Rig::DEFAULT_CLIP) / BUNNY_PHASES as f32);
        playbacks.extend((0..BUNNY_PHASES).map(|i| Playback {
            rig: rig.clone(),
            clip,
            phase: i as f32 * step,
        }));
    }
    place
}

/// `None` if it is the plain bunny, or its file is missing.
fn own_model<'a>(kind: &KindLook, level: &'a Level) -> Option<&'a Arc<Prop>> {
    match kind.model {
        Asset::BuiltIn(model) => breeds::prop_of(model),
        Asset::File(file) => level.rule_files.model(file),
    }
}
