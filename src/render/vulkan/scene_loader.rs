//! Puts a scene on the GPU from a worker thread, while the renderer draws another.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use anyhow::Result;

use super::gpu_irradiance::GpuIrradiance;
use super::material_sets::Images;
use super::pipeline_desc::BuildContext;
use super::render_passes::RenderPasses;
use super::scene_resources::SceneResources;
use crate::render::{Options, Quality};
use crate::scene::{IrradianceVolume, StaticScene};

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
    /// At most one for each scene, with the options that it was built for.
    prepared: Vec<(Options, SceneResources)>,
    irradiance: Option<GpuIrradiance>,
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
        self.prepare_with(scene, |options| options)
    }

    /// The same for a change of quality, so that the first frame at that quality builds nothing.
    pub fn prepare_at(&self, scene: &Arc<StaticScene>, quality: Quality) -> Result<()> {
        self.prepare_with(scene, |options| options.at(quality))
    }

    fn prepare_with(&self, scene: &Arc<StaticScene>, change: impl FnOnce(Options) -> Options) -> Result<()> {
        let _building = self.0.builds.read();
        let target = self.state().target.clone();
        let Some(Target { mut context, options, images }) = target else { return Ok(()) };
        let options = change(options).for_scene(scene);
        let settings = context.passes.settings.with(&options);
        if settings != context.passes.settings {
            context.passes = Arc::new(RenderPasses::new(context.layouts.device(), settings)?);
        }
        let resources = SceneResources::new(scene, &context, &options, &images)?;
        let mut state = self.state();
        state.prepared.retain(|(_, other)| !Arc::ptr_eq(&other.gpu.scene, scene));
        state.prepared.push((options, resources));
        Ok(())
    }

    /// Stages the volume's upload, so that its first frame need not. It blocks.
    pub fn prepare_irradiance(&self, volume: &Arc<IrradianceVolume>) -> Result<()> {
        let _building = self.0.builds.read();
        let Some(Target { context, .. }) = self.state().target.clone() else { return Ok(()) };
        let prepared = GpuIrradiance::new(context.layouts.device(), volume.clone())?;
        self.state().irradiance = Some(prepared);
        Ok(())
    }

    pub(super) fn take_irradiance(&self, volume: &Arc<IrradianceVolume>) -> Option<GpuIrradiance> {
        self.state().irradiance.take_if(|it| Arc::ptr_eq(&it.volume, volume))
    }

    /// It drops each scene that nothing else holds any more. That was never drawn, so it needs no deletion queue.
    fn state(&self) -> MutexGuard<'_, State> {
        let mut state = self.0.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.prepared.retain(|(_, resources)| Arc::strong_count(&resources.gpu.scene) > 1);
        state
    }

    pub(super) fn set_target(&self, target: Target) {
        self.state().target = Some(target);
    }

    /// The scene, if it has been prepared with options that are `wanted`.
    pub(super) fn take(
        &self,
        scene: &Arc<StaticScene>,
        wanted: impl Fn(&Options) -> bool,
    ) -> Option<SceneResources> {
        let mut state = self.state();
        let mut found = state
            .prepared
            .extract_if(.., |(options, it)| Arc::ptr_eq(&it.gpu.scene, scene) && wanted(options));
        found.next().map(|(_, resources)| resources)
    }

    /// Waits for the builds that are running, and lets go of the device.
    pub(super) fn close(&self) {
        let _idle = self.0.builds.write();
        *self.state() = State::default();
    }
}
