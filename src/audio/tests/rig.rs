//! The whole of `Audio`, on a device that hands its samples to the test.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec3;
use kira::Frame;
use kira::backend::{Backend, Renderer};

use super::measure::{SAMPLE_RATE, samples};
use crate::audio::mixer::{Bus, Playback};
use crate::audio::music::{self, Theme};
use crate::audio::{Ambience, Audio, Listener, effects};
use crate::game::{Event, HordeView, ModeView, PlayerView, Snapshot, ticks};
use crate::geom::Aim;
use crate::level::{self, Level};
use crate::rules::Sound;

pub struct TestBackend<const IS_REMOVABLE: bool = false>(Option<Renderer>);

/// Whether the removable backend has no device. Only one test uses that backend.
pub static IS_UNPLUGGED: AtomicBool = AtomicBool::new(false);

impl<const IS_REMOVABLE: bool> Backend for TestBackend<IS_REMOVABLE> {
    type Settings = ();
    type Error = &'static str;

    fn setup((): (), _: usize) -> Result<(Self, u32), Self::Error> {
        if IS_REMOVABLE && IS_UNPLUGGED.load(Ordering::Relaxed) {
            return Err("no device");
        }
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Self::Error> {
        self.0 = Some(renderer);
        Ok(())
    }
}

pub const FLOOR: &str = "texture none\np -9 -1 -9  9 0 9\n";
pub static LEVEL: LazyLock<Level> = LazyLock::new(|| level::load_text("a.level", FLOOR).level);

pub const LISTENER: Listener = Listener {
    team: None,
    position: Vec3::ZERO,
    aim: Aim { yaw: 0.0, pitch: 0.0 },
    player: Some(0),
    is_trailing: false,
    volume: 1.0,
    music: 0.0,
};

/// It starts as a run of Horde with nothing in it, and with the music off.
pub struct Rig<'a, const IS_REMOVABLE: bool = false> {
    pub audio: Audio<TestBackend<IS_REMOVABLE>>,
    pub snapshot: Snapshot,
    pub level: &'a Level,
    pub listener: Listener,
}

pub fn rig<'a>() -> Rig<'a> {
    Rig::open()
}

impl<const IS_REMOVABLE: bool> Rig<'_, IS_REMOVABLE> {
    pub fn open() -> Self {
        music::prepare();
        let players = vec![PlayerView { health: 100, ..PlayerView::default() }];
        let snapshot = Snapshot { players, mode: ModeView::Horde(Box::default()), ..Snapshot::default() };
        Self { audio: Audio::open(), snapshot, level: &LEVEL, listener: LISTENER }
    }

    pub fn run(&mut self) -> &mut HordeView {
        let ModeView::Horde(run) = &mut self.snapshot.mode else { panic!("not a run") };
        run
    }

    /// One tick, and one frame.
    pub fn tick(&mut self, events: &[Event]) -> Vec<Frame> {
        self.snapshot.tick += 1;
        self.audio.play(events, &self.snapshot, self.level, &self.listener);
        self.audio.set_ambience(
            Ambience::of(&self.snapshot, &self.level.rules),
            &self.level.sounds,
            &self.listener,
        );
        self.render(SAMPLE_RATE as usize / ticks(1.0) as usize)
    }

    /// The events happen in the first tick.
    pub fn hear(&mut self, events: &[Event], seconds: f32) -> Vec<Frame> {
        (0..ticks(seconds)).flat_map(|tick| self.tick(if tick == 0 { events } else { &[] })).collect()
    }

    pub fn render(&mut self, frames: usize) -> Vec<Frame> {
        let renderer = self.audio.output.mixer.as_mut().unwrap().manager.backend_mut().0.as_mut().unwrap();
        let mut samples = vec![0.0; 2 * frames];
        renderer.on_start_processing();
        renderer.process(&mut samples, 2);
        samples.chunks(2).map(|pair| Frame::new(pair[0], pair[1])).collect()
    }
}

/// One sound from its start to its end, as if it were at the listener.
pub fn render_sound(sound: Sound) -> Vec<Frame> {
    let mut rig = rig();
    let playback = Playback { bus: Bus::Interface, gain: 1.0, pan: 0.0, pitch: 1.0, delay: 0.0 };
    rig.audio.output.mixer.as_mut().unwrap().play(effects::layers(sound), playback);
    rig.render(samples(effects::length(sound) + 0.25))
}

/// At full volume.
pub fn render_theme(theme: Theme, seconds: f32) -> Vec<Frame> {
    let mut rig = rig();
    rig.audio.output.mixer.as_mut().unwrap().set_music(Some(theme), 1.0);
    rig.render(samples(seconds))
}

/// The time that it takes to play each of its sections once.
pub fn length_of(theme: Theme) -> f32 {
    theme.sections().iter().map(|section| section.bar(0).seconds * section.bar_count() as f32).sum()
}
