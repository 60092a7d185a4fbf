//! Puts a scene on the GPU from a worker thread, while the renderer draws another.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use anyhow::Result;

use super::material_sets::Images;
use super::pipeline_desc::BuildContext;
use super::scene_resources::SceneResources;
use crate::render::Options;
use crate::scene::StaticScene;

/// A handle that a renderer shares with its workers.
#[derive(Clone, Default)]
pub struct SceneLoader(Arc<Shared>);

#[derive(Default)]
struct Shared {
    /// Never held during a build, so the renderer does not wait for one.
    state: Mutex<State>,
    /// Each build holds it for reading. The renderer takes it at the end, to wait for them.
    builds: RwLock<()>,
}

#[derive(Default)]
struct State {
    /// Absent before the renderer's first frame and after its last.
    target: Option<Target>,
    prepared: Vec<SceneResources>,
}

/// How the last frame was drawn.
#[derive(Clone)]
pub(super) struct Target {
    pub context: BuildContext,
    pub options: Options,
    pub images: Arc<Images>,
}

impl SceneLoader {
    /// Uploads `scene` and builds its pipelines, so that its first frame need not. It blocks.
    pub fn prepare(&self, scene: &Arc<StaticScene>) -> Result<()> {
        let _building = self.0.builds.read();
        let target = self.state().target.clone();
        if let Some(Target { context, options, images }) = target {
            let resources = SceneResources::new(scene, &context, &options, &images)?;
            self.state().prepared.push(resources);
        }
        Ok(())
    }

    /// It drops each scene that nothing else holds any more. That was never drawn, so it needs no deletion queue.
    fn state(&self) -> MutexGuard<'_, State> {
        let mut state = self.0.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.prepared.retain(|resources| Arc::strong_count(&resources.gpu.scene) > 1);
        state
    }

    pub(super) fn set_target(&self, target: Target) {
        self.state().target = Some(target);
    }

    pub(super) fn take(&self, scene: &Arc<StaticScene>) -> Option<SceneResources> {
        self.state().prepared.extract_if(.., |resources| Arc::ptr_eq(&resources.gpu.scene, scene)).next()
    }

    /// Waits for the builds that are running, and lets go of the device.
    pub(super) fn close(&self) {
        let _idle = self.0.builds.write();
        *self.state() = State::default();
    }
}
