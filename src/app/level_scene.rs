//! The level that is being drawn. After a reload, the old one stays until workers have built the new scene and
//! uploaded it.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Instant;

use anyhow::Result;

use crate::game::LoadedLevel;
use crate::scene::StaticScene;
use crate::view::{Cast, static_scene};

pub struct LevelScene {
    pub loaded: Arc<LoadedLevel>,
    pub scene: Arc<StaticScene>,
    /// When this level was saved, until its first frame has been drawn.
    pub saved_at: Option<Instant>,
    cast: Cast,
    next: Option<JoinHandle<Self>>,
    /// Built, but not yet on the GPU.
    built: Option<Box<Self>>,
    navigation_worker: Option<JoinHandle<()>>,
}

impl LevelScene {
    pub fn build(level: Arc<LoadedLevel>, cast: Cast, saved_at: Option<Instant>) -> Self {
        let scene = Arc::new(static_scene(&level.level, &cast));
        Self { loaded: level, scene, saved_at, cast, next: None, built: None, navigation_worker: None }
    }

    /// Catches up with the level that the simulation runs on. Never waits.
    pub fn follow(&mut self, level: &Arc<LoadedLevel>, saved_at: Option<Instant>) {
        if let Some(worker) = self.next.take_if(|worker| worker.is_finished()) {
            self.built =
                Some(Box::new(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))));
        }
        if self.next.is_none() && self.built.is_none() && !Arc::ptr_eq(&self.loaded, level) {
            let (level, cast) = (level.clone(), self.cast.clone());
            self.next = Some(std::thread::spawn(move || Self::build(level, cast, saved_at)));
        }
    }

    /// Switches to the next scene once `prepare` says that it can be drawn with no wait.
    pub fn adopt_when_prepared(
        &mut self,
        prepare: impl FnOnce(&Arc<StaticScene>) -> Result<bool>,
    ) -> Result<()> {
        let is_prepared = self.built.as_ref().map_or(Ok(false), |built| prepare(&built.scene))?;
        if let Some(built) = self.built.take_if(|_| is_prepared) {
            *self = *built;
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
