//! Props: the models that move, and so are instanced every frame. This says where each is in a scene's lists.
//!
//! Those places follow from the level alone, so a frame that is built for a scene's level always fits that scene.

use std::sync::{Arc, LazyLock};

use super::models::{self, Marker, fittings};
use super::platforms;
use super::soldier_parts::Part;
use crate::assets::{Prop, Rig};
use crate::level::{Level, Mover};
use crate::rules::schema::FileKind;
use crate::rules::{Asset, PropModel};
use crate::scene::Playback;

/// An animated enemy's clip plays this many times, out of step.
pub const BUNNY_PHASES: usize = 8;

/// One of a scene's props, which are drawn in this order. A model's file must not be missing.
#[derive(Clone, Copy)]
pub enum PropId {
    /// A weapon in the first-person view. It casts no shadow.
    Viewmodel(Asset<PropModel>),
    /// A weapon, a shot or an item in the world.
    Object(Asset<PropModel>),
    /// What holds a viewmodel.
    Paw,
    Soldier(Part),
    Marker(Marker),
    Flag,
    Button,
    /// One of the level's.
    Mover(usize),
    /// The other kinds of a crowd follow it.
    Bunny,
}

impl PropId {
    /// An index into the scene's props.
    pub fn index(self, level: &Level) -> usize {
        let place = |model| match model {
            Asset::BuiltIn(model) => model as usize,
            Asset::File(file) => PropModel::ALL.len() + files_before(file, level).count(),
        };
        let models = place(Asset::File(usize::MAX));
        let soldier = 2 * models + 1;
        let markers = soldier + Part::ALL.len();
        let flag = markers + Marker::ALL.len();
        match self {
            Self::Viewmodel(model) => place(model),
            Self::Object(model) => models + place(model),
            Self::Paw => 2 * models,
            Self::Soldier(part) => soldier + part as usize,
            Self::Marker(marker) => markers + marker as usize,
            Self::Flag => flag,
            Self::Button => flag + 1,
            Self::Mover(index) => flag + 2 + index,
            Self::Bunny => flag + 2 + level.movers.len(),
        }
    }

    /// The index of its first playback, if it is animated.
    pub fn playback(self, level: &Level) -> u32 {
        let (files, movers) = match self {
            Self::Viewmodel(Asset::File(file)) | Self::Object(Asset::File(file)) => (file, 0),
            Self::Mover(index) if mover_rig(&level.movers[index], level).is_some() => (usize::MAX, index),
            // This holds in a game whose enemies are all plain bunnies. `cast::Layout` says where the others' are.
            Self::Bunny => (usize::MAX, level.movers.len()),
            _ => return 0,
        };
        rigs_before(files, movers, level).count() as u32
    }
}

/// The model in one of the rules' files, if it is one for a weapon, a shot or an item.
pub fn file_model(file: usize, level: &Level) -> Option<&Arc<Prop>> {
    let is_prop = level.rules.files.get(file)?.kind == FileKind::PropModel;
    if is_prop { level.rule_files.model(file) } else { None }
}

fn files_before(end: usize, level: &Level) -> impl Iterator<Item = &Arc<Prop>> {
    (0..end.min(level.rules.files.len())).filter_map(|file| file_model(file, level))
}

fn mover_rig<'a>(mover: &Mover, level: &'a Level) -> Option<&'a Arc<Rig>> {
    level.models[mover.model?.0].mesh.rig.as_ref()
}

/// Those of so many of the rules' files, and then of so many movers.
fn rigs_before(files: usize, movers: usize, level: &Level) -> impl Iterator<Item = &Arc<Rig>> {
    let of_movers = level.movers[..movers].iter().filter_map(|mover| mover_rig(mover, level));
    files_before(files, level).filter_map(|prop| prop.rig()).chain(of_movers)
}

/// The model that a definition names, or `fallback` if its file is missing.
pub fn model_or(model: Asset<PropModel>, fallback: PropModel, level: &Level) -> Asset<PropModel> {
    match model {
        Asset::File(file) if file_model(file, level).is_none() => Asset::BuiltIn(fallback),
        _ => model,
    }
}

/// All those before the bunny.
pub fn props(level: &Level) -> Vec<Arc<Prop>> {
    static BUILT_IN: LazyLock<Vec<Arc<Prop>>> =
        LazyLock::new(|| PropModel::ALL.map(models::built_in).map(Arc::new).into());
    let objects: Vec<_> = BUILT_IN.iter().chain(files_before(usize::MAX, level)).cloned().collect();
    let viewmodel =
        |prop: &Arc<Prop>| Prop { casts_shadow: false, ..Prop::plain(prop.lods[0].model.clone()) };
    let mut props: Vec<_> = objects.iter().map(viewmodel).map(Arc::new).collect();
    props.extend(objects);
    props.push(Arc::new(models::paw()));
    props.extend(Part::ALL.map(Part::model).map(Prop::plain).map(Arc::new));
    props.extend(Marker::ALL.map(Marker::prop).map(Arc::new));
    props.push(Arc::new(Prop::plain(fittings::flag())));
    props.push(Arc::new(Prop::plain(fittings::button())));
    props.extend(level.movers.iter().map(|mover| match mover.model {
        Some((model, _)) => Prop::scenery(&level.models[model].mesh, false),
        None => Arc::new(Prop::plain(platforms::moving(&mover.platform, level))),
    }));
    props
}

/// All those before the enemies'.
pub fn playbacks(level: &Level) -> Vec<Playback> {
    let rigs = rigs_before(usize::MAX, level.movers.len(), level);
    rigs.map(|rig| Playback { rig: rig.clone(), clip: Rig::DEFAULT_CLIP, phase: 0.0 }).collect()
}
