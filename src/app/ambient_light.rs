//! The ambient light of the level that is being drawn. A worker traces it while frames go on. After an edit, the old
//! light stays until the new is there.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::irradiance::{Tracer, VolumeCache};
use crate::render::SceneLoader;
use crate::scene::{IrradianceVolume, StaticScene};

const FADE_IN: Duration = Duration::from_millis(700);
/// Tracing starts this long after an edit, so that a run of edits has the processor to itself.
const SETTLE: Duration = Duration::from_millis(400);

#[derive(Clone)]
struct Traced {
    volume: Arc<IrradianceVolume>,
    hash: u128,
    /// When the first of this level's volumes was ready.
    since: Instant,
}

/// What the workers share.
struct Shared {
    newest: Mutex<Option<Traced>>,
    /// A worker holds it throughout, so that a run of edits does not pile them up.
    turn: Mutex<()>,
    cache: VolumeCache,
    loader: SceneLoader,
}

#[derive(Clone)]
pub struct AmbientLight {
    shared: Arc<Shared>,
    /// The scene that was asked for last. Its worker gives up once this is dropped.
    wanted: Option<Arc<Weak<StaticScene>>>,
}

impl AmbientLight {
    pub fn new(cache: VolumeCache, loader: SceneLoader) -> Self {
        Self {
            shared: Arc::new(Shared { newest: Mutex::default(), turn: Mutex::default(), cache, loader }),
            wanted: None,
        }
    }

    /// Another level would be lit wrongly by this one's light.
    pub fn forget(&mut self) {
        *self = Self::new(self.shared.cache.clone(), self.shared.loader.clone());
    }

    /// As `Frame::irradiance` takes it.
    pub fn current(&self) -> Option<(Arc<IrradianceVolume>, f32)> {
        self.shared
            .newest()
            .clone()
            .map(|it| (it.volume, it.since.elapsed().div_duration_f32(FADE_IN).min(1.0)))
    }

    /// Starts on `scene`, unless it has already. `None`, for a quality that has no use for it, stops the work.
    pub fn trace_for(&mut self, scene: Option<&Arc<StaticScene>>) {
        if self.wanted.as_ref().map(|it| it.as_ptr()) == scene.map(Arc::as_ptr) {
            return;
        }
        let is_edit = self.wanted.is_some();
        self.wanted = scene.map(|scene| Arc::new(Arc::downgrade(scene)));
        let Some((wanted, shared)) = self.wanted.as_ref().map(|it| (Arc::downgrade(it), self.shared.clone()))
        else {
            return;
        };
        std::thread::spawn(move || {
            std::thread::sleep(if is_edit { SETTLE } else { Duration::ZERO });
            if let Err(error) = shared.update(&wanted, is_edit) {
                log::warn!("the ambient light was not traced or not kept: {error:#}");
            }
        });
    }
}

impl Shared {
    fn newest(&self) -> MutexGuard<'_, Option<Traced>> {
        self.newest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An edit's volume is not kept on disk, where it would push out those of other levels.
    fn update(&self, wanted: &Weak<Weak<StaticScene>>, is_edit: bool) -> Result<()> {
        let _turn = self.turn.lock();
        let Some(scene) = wanted.upgrade().and_then(|scene| scene.upgrade()) else { return Ok(()) };
        // In the global pool, a reload would queue behind it. Two cores are left for the frame and the simulation.
        let threads = rayon::current_num_threads().saturating_sub(2).max(1);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .thread_name(|_| "irradiance".to_owned())
            .build()?;
        let (started, is_wanted) = (Instant::now(), || wanted.strong_count() > 0);
        let tracer = pool.install(move || Tracer::new(&scene));
        let hash = tracer.content_hash();
        if !is_wanted() || self.newest().as_ref().is_some_and(|it| it.hash == hash) {
            return Ok(());
        }
        let cached = self.cache.get(hash);
        let is_cached = cached.is_some();
        let volume = cached.or_else(|| pool.install(|| tracer.trace(&is_wanted)));
        let Some(volume) = volume.filter(|_| is_wanted()).map(Arc::new) else { return Ok(()) };
        self.loader.prepare_irradiance(&volume)?;
        let since = self.newest().as_ref().map_or_else(Instant::now, |it| it.since);
        *self.newest() = Some(Traced { volume: volume.clone(), hash, since });
        let how = if is_cached { "read from the cache" } else { "traced" };
        log::info!("ambient light {how} in {} ms", started.elapsed().as_millis());
        if is_cached || is_edit { Ok(()) } else { self.cache.put(hash, &volume) }
    }
}
