//! The bunnies and other enemies that a game shows. They are part of its scene, beside the level.

use std::slice;
use std::sync::Arc;

use rayon::prelude::*;

use super::breeds::{self, COATS, OWN_COAT};
use super::models::{self, Figure};
use super::modes::{CrowdKinds, KindLook, crowd_kinds};
use super::props::{BUNNY_PHASES, PropId};
use crate::assets::{BunnyModel, Prop, Rig};
use crate::game::Snapshot;
use crate::level::Level;
use crate::rules::{Asset, EnemyModel};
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
        let layout = Layout::new(&kinds, level);
        let others: Vec<_> = layout.sources.par_iter().flat_map_iter(|it| it.props(level)).collect();
        props.extend([bunny].into_iter().chain(others.iter().copied()).cloned());
        for rig in others.into_iter().chain([bunny]).filter_map(|prop| prop.rig()) {
            let (clip, step) = (Rig::DEFAULT_CLIP, rig.duration(Rig::DEFAULT_CLIP) / BUNNY_PHASES as f32);
            playbacks.extend((0..BUNNY_PHASES).map(|i| Playback {
                rig: rig.clone(),
                clip,
                phase: i as f32 * step,
            }));
        }
        let look = |kind: &KindLook| {
            let source = Source::in_crowd(kind, level);
            let place = layout.place(source);
            let is_bunny = matches!(source, Source::Bunny | Source::Breed(_));
            // Another model may have no ears, and is not distorted if it moves by itself or does not hop.
            let bounces = is_bunny || (props[place.prop].rig().is_none() && kind.gait.hop_height > 0.0);
            CrowdLook {
                gait: kind.gait,
                prop: place.prop as u32,
                coats: if source == Source::Bunny { COATS } else { [OWN_COAT; 4] },
                first_playback: place.first_playback,
                playbacks: BUNNY_PHASES as u32,
                bounce: bounces.into(),
                ear_bend: is_bunny.into(),
            }
        };
        kinds.iter().map(look).collect()
    }
}

/// Where an enemy's props come from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Bunny,
    Breed(EnemyModel),
    /// A figure, with a prop for each of its moving parts.
    Parts(EnemyModel),
    /// A figure in one piece.
    Whole(EnemyModel),
    File(usize),
}

impl Source {
    /// A missing file gives the bunny.
    fn of(kind: &KindLook, level: &Level) -> Self {
        match kind.model {
            Asset::BuiltIn(EnemyModel::Bunny) => Self::Bunny,
            Asset::BuiltIn(model) if models::figure(model).is_none() => Self::Breed(model),
            Asset::BuiltIn(model) if kind.is_elite => Self::Parts(model),
            Asset::BuiltIn(model) => Self::Whole(model),
            Asset::File(file) => level.rule_files.model(file).map_or(Self::Bunny, |_| Self::File(file)),
        }
    }

    /// An elite is in the crowd only in an old replay, whose boss was the crowned bunny.
    fn in_crowd(kind: &KindLook, level: &Level) -> Self {
        match Self::of(kind, level) {
            Self::Parts(_) => Self::Breed(EnemyModel::King),
            source => source,
        }
    }

    /// The bunny's is not among them, because the game may have its own.
    fn props(self, level: &Level) -> &[Arc<Prop>] {
        match self {
            Self::Bunny => &[],
            Self::Breed(model) => breeds::prop_of(model).map_or(&[], slice::from_ref),
            Self::Parts(model) => models::figure_parts(model),
            Self::Whole(model) => models::figure_for_crowd(model),
            Self::File(file) => level.rule_files.model(file).map_or(&[], slice::from_ref),
        }
    }
}

/// Where a model is in the scene's lists.
#[derive(Clone, Copy)]
pub struct Place {
    pub prop: usize,
    pub first_playback: u32,
    /// If there is one, its parts are the props from `prop` on.
    pub figure: Option<&'static Figure>,
}

/// The order of the enemies' models in a scene. It follows from the level alone, so a frame can work it out too.
pub struct Layout<'a> {
    /// Each once, without the bunny. That is the first prop, and has the last playbacks.
    sources: Vec<Source>,
    level: &'a Level,
}

impl<'a> Layout<'a> {
    pub fn new(kinds: &[KindLook], level: &'a Level) -> Self {
        let mut sources = Vec::new();
        for source in kinds.iter().flat_map(|kind| [Source::in_crowd(kind, level), Source::of(kind, level)]) {
            if source != Source::Bunny && !sources.contains(&source) {
                sources.push(source);
            }
        }
        Self { sources, level }
    }

    /// The model of one that is drawn by itself, outside the crowd.
    pub fn place_of(&self, kind: &KindLook) -> Place {
        self.place(Source::of(kind, self.level))
    }

    fn place(&self, source: Source) -> Place {
        let before =
            || self.sources.iter().take_while(|&&it| it != source).flat_map(|it| it.props(self.level));
        let bunny = PropId::Bunny.index(self.level);
        let rigs = before().filter_map(|prop| prop.rig()).count();
        Place {
            prop: if source == Source::Bunny { bunny } else { bunny + 1 + before().count() },
            first_playback: PropId::Bunny.playback(self.level) + (rigs * BUNNY_PHASES) as u32,
            figure: if let Source::Parts(model) = source { models::figure(model) } else { None },
        }
    }
}
