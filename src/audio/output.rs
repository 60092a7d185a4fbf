//! The mixer on the sound device. It is opened again whenever the device stops asking for samples.
//!
//! kira moves to another device only if there is one at the moment of the loss, and never looks again.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use kira::Frame;
use kira::backend::Backend;
use kira::effect::Effect;

use super::mixer::Mixer;

/// A device that asks for nothing for this long is gone. With no device, this is the time between attempts.
const TIMEOUT: Duration = Duration::from_secs(2);
/// A longer frame counts as this long, because the whole machine may have been asleep.
const MAX_FRAME: Duration = Duration::from_millis(500);

/// A kira backend that a worker can open.
pub trait Driver: Backend<Settings: Default, Error: Display> + Send + 'static {}

impl<B: Backend<Settings: Default, Error: Display> + Send + 'static> Driver for B {}

pub struct Output<B: Driver> {
    /// Absent when there is no device.
    pub mixer: Option<Mixer<B>>,
    /// The mixer sets it with each block of samples.
    heartbeat: Arc<AtomicBool>,
    /// The time since the last heartbeat or the last attempt to open.
    idle: Duration,
    /// Opening can block, so a worker does it.
    pub(super) opening: Option<JoinHandle<Result<Mixer<B>, String>>>,
}

impl<B: Driver> Output<B> {
    pub fn open() -> Self {
        let heartbeat = Arc::<AtomicBool>::default();
        let mixer = open_mixer(heartbeat.clone());
        let mixer = mixer.inspect_err(|error| log::warn!("no sound, so playing in silence: {error}")).ok();
        Self { mixer, heartbeat, idle: Duration::ZERO, opening: None }
    }

    /// Call it once a frame.
    pub fn reconnect(&mut self, elapsed: Duration) {
        if let Some(worker) = self.opening.take_if(|worker| worker.is_finished()) {
            self.mixer = worker.join().ok().and_then(Result::ok);
            self.idle = Duration::ZERO;
            if self.mixer.is_some() {
                log::info!("found a sound device");
            }
            return;
        }
        let is_alive = self.heartbeat.swap(false, Ordering::Relaxed);
        self.idle = if is_alive { Duration::ZERO } else { self.idle + elapsed.min(MAX_FRAME) };
        if self.idle >= TIMEOUT && self.opening.is_none() {
            if self.mixer.take().is_some() {
                log::warn!("the sound device has gone, so playing in silence until there is one");
            }
            let heartbeat = self.heartbeat.clone();
            self.opening = Some(std::thread::spawn(move || open_mixer(heartbeat)));
        }
    }
}

fn open_mixer<B: Driver>(heartbeat: Arc<AtomicBool>) -> Result<Mixer<B>, String> {
    // With no device, ALSA would print many errors of its own on this thread.
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
    Mixer::open(Box::new(Heartbeat(heartbeat))).map_err(|error: B::Error| error.to_string())
}

/// Changes no sample. It only shows that the device is still asking for them.
struct Heartbeat(Arc<AtomicBool>);

impl Effect for Heartbeat {
    fn process(&mut self, _: &mut [Frame], _: f64, _: &kira::info::Info) {
        self.0.store(true, Ordering::Relaxed);
    }
}
