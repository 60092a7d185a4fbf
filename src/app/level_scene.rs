//! The level that is being drawn. After a reload, the old one stays until a worker has built the new scene and
//! uploaded it.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::thread::JoinHandle;
use std::time::Instant;

use anyhow::Result;

use super::ambient_light::AmbientLight;
use crate::game::LoadedLevel;
use crate::irradiance::VolumeCache;
use crate::level::Level;
use crate::render::SceneLoader;
use crate::scene::StaticScene;
use crate::session::LevelChange;
use crate::view::{Cast, static_scene};

/// A scene that has been built and uploaded, with the level that it shows and its light.
pub type BuiltScene = (Arc<LoadedLevel>, Arc<StaticScene>, AmbientLight);

type Builder = Arc<dyn Fn(&Level) -> Result<Arc<StaticScene>> + Send + Sync>;

pub struct LevelScene {
    pub loaded: Arc<LoadedLevel>,
    pub scene: Arc<StaticScene>,
    pub ambient_light: AmbientLight,
    /// When this level was saved, until its first frame has been drawn.
    pub saved_at: Option<Instant>,
    built: Receiver<Result<(LevelChange, Arc<StaticScene>)>>,
    builder: Builder,
    /// It ends with the simulation.
    scene_worker: Option<JoinHandle<()>>,
    navigation_worker: Option<JoinHandle<()>>,
}

impl LevelScene {
    /// Blocks while it builds the first scene, unless the last game has left the same one.
    pub fn new(
        loaded: Arc<LoadedLevel>,
        left: Option<BuiltScene>,
        changes: Receiver<LevelChange>,
        cast: Cast,
        (loader, cache): (SceneLoader, VolumeCache),
    ) -> Result<Self> {
        let unlit = AmbientLight::new(cache, loader.clone());
        let builder: Builder = Arc::new(move |level| {
            let scene = Arc::new(static_scene(level, &cast));
            loader.prepare(&scene).map(|()| scene)
        });
        let build = builder.clone();
        let (scene, ambient_light) = match left {
            Some((level, scene, light)) if Arc::ptr_eq(&level, &loaded) => (scene, light),
            _ => (build(&loaded.level)?, unlit),
        };
        let (results, built) = channel();
        let worker = std::thread::Builder::new().name("scene".to_owned()).spawn(move || {
            while let Ok(change) = changes.recv() {
                let newest = changes.try_iter().last().unwrap_or(change);
                let _ = results.send(build(&newest.level.level).map(|scene| (newest, scene)));
            }
        })?;
        Ok(Self {
            loaded,
            scene,
            ambient_light,
            saved_at: None,
            built,
            builder,
            scene_worker: Some(worker),
            navigation_worker: None,
        })
    }

    /// Another scene that the same frames can be drawn in. It blocks until that is uploaded.
    pub fn build(&self, level: &Level) -> Result<Arc<StaticScene>> {
        (self.builder)(level)
    }

    /// Switches to the newest scene that can be drawn with no wait. After an error the old one stays.
    pub fn swap_in_newest(&mut self) -> Result<()> {
        if let Some(worker) = self.scene_worker.take_if(|worker| worker.is_finished()) {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        if let Some((change, scene)) = self.built.try_iter().last().transpose()? {
            if change.level.level.file != self.loaded.level.file {
                self.ambient_light.forget();
            }
            (self.loaded, self.saved_at, self.scene) = (change.level, change.saved_at, scene);
            self.navigation_worker = None;
        }
        Ok(())
    }

    /// Builds the navigation graph on a worker, if the level has none yet.
    pub fn request_navigation(&mut self) {
        if self.navigation_worker.is_none() && self.loaded.navigation_if_built().is_none() {
            let level = self.loaded.clone();
            self.navigation_worker = Some(std::thread::spawn(move || _ = level.navigation()));
        }
    }
}
