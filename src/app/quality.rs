//! Carries out what automatic quality decides. New features are built on a worker, so that no frame waits for them.

use std::sync::{Arc, Weak};
use std::thread::JoinHandle;

use crate::render::{AutoQuality, FrameBudget, FrameTimes, Options, Quality, QualityStep, SceneLoader};
use crate::scene::StaticScene;

pub struct QualityGovernor {
    auto: AutoQuality,
    /// It lags the controller's while the worker runs.
    step: QualityStep,
    /// With the scene that it prepares.
    worker: Option<(Weak<StaticScene>, JoinHandle<()>)>,
    loader: SceneLoader,
}

impl QualityGovernor {
    pub fn new(start: Quality, loader: SceneLoader) -> Self {
        let auto = AutoQuality::new(start);
        Self { step: auto.step(), auto, worker: None, loader }
    }

    pub fn apply(&self, options: Options) -> Options {
        Options { scale: self.step.scale, ..options.at(self.step.quality) }
    }

    /// For a frame of `scene` that was drawn with the options that it gave.
    pub fn observe(&mut self, scene: &Arc<StaticScene>, frame: FrameTimes, budget: FrameBudget) {
        if self.worker.as_ref().is_some_and(|(_, worker)| !worker.is_finished()) {
            return;
        }
        match self.worker.take() {
            None => self.auto.observe(frame, budget),
            Some((prepared, _)) if prepared.as_ptr() == Arc::as_ptr(scene) => return self.take_step(),
            // Another scene has been loaded meanwhile, and is prepared in its turn.
            Some(_) => {}
        }
        let wanted = self.auto.step();
        if wanted.quality != self.step.quality {
            let (loader, own) = (self.loader.clone(), scene.clone());
            // After a failure the frame builds it again, and reports the error.
            let worker = std::thread::spawn(move || _ = loader.prepare_at(&own, wanted.quality));
            self.worker = Some((Arc::downgrade(scene), worker));
        } else if wanted != self.step {
            self.take_step();
        }
    }

    fn take_step(&mut self) {
        self.step = self.auto.step();
        log::info!(
            "automatic quality: {}, at {:.0}% scale",
            self.step.quality.name(),
            100.0 * self.step.scale
        );
    }
}
