//! The tracks of the mix, each with its synthesiser, and the queues by which the game plays on them.

use std::convert::Infallible;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Duration;

use kira::backend::Backend;
use kira::effect::Effect;
use kira::effect::reverb::ReverbBuilder;
use kira::info::Info;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::sound::{Sound as Playing, SoundData};
use kira::track::{MainTrackBuilder, SendTrackBuilder, SendTrackHandle, TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Frame, Mix, Tween};

use super::dynamics::{Limiter, Sidechain};
use super::loops::{Loops, Wanted};
use super::music::{Sequencer, Theme};
use super::synth::{Layer, Synth};

/// No sample is larger. The margin is for the peaks between samples.
pub const CEILING: f32 = 0.85;
/// The battle is held under this, which leaves room for the alerts and the music.
const WORLD_CEILING: f32 = 0.42;
/// The gains of the battle and of the music under an alert.
const WORLD_DUCKED: f32 = 0.35;
const MUSIC_DUCKED: f32 = 0.6;
const MUSIC_FADE: Duration = Duration::from_millis(400);
const QUEUE_LENGTH: usize = 128;

/// Each has voices of its own, so that no battle can take those of a warning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bus {
    /// Whatever happens in the level.
    World,
    /// What the player is told, and the strikes that they have to hear over a battle.
    Interface,
    /// Warnings, under which the world and the music duck.
    Alert,
}

/// How one sound is played.
#[derive(Clone, Copy, Debug)]
pub struct Playback {
    pub bus: Bus,
    pub gain: f32,
    pub pan: f32,
    pub pitch: f32,
    /// In seconds.
    pub delay: f32,
}

/// A track, with the queue to the instrument that plays on it.
struct Track<Message> {
    handle: TrackHandle,
    queue: SyncSender<Message>,
}

pub struct Mixer<B: Backend> {
    pub(super) manager: AudioManager<B>,
    /// Indexed by `Bus`.
    buses: [Track<(&'static [Layer], Playback)>; 3],
    music: Track<Option<Theme>>,
    /// A level's own music, and its placed sounds.
    loops: [Track<Vec<Wanted>>; 2],
    _reverb: SendTrackHandle,
    /// What was last sent, so that only changes are.
    theme: Option<Theme>,
    gain: f32,
    music_gain: f32,
}

impl<B: Backend<Settings: Default>> Mixer<B> {
    /// `monitor` is the last effect on the whole mix.
    pub fn open(monitor: Box<dyn Effect>) -> Result<Self, B::Error> {
        let main_track_builder = MainTrackBuilder::new()
            .with_built_effect(Box::new(Limiter::new(CEILING)))
            .with_built_effect(monitor);
        let mut manager =
            AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() })?;
        let room = ReverbBuilder::new().feedback(0.8).damping(0.45).mix(Mix::WET);
        let reverb = manager.add_send_track(SendTrackBuilder::new().with_effect(room)).expect(HAS_ROOM);
        let sent = |decibels| TrackBuilder::new().with_send(&reverb, Decibels(decibels));

        let sidechain = Sidechain::default();
        let world = sent(-20.0)
            .with_built_effect(Box::new(Limiter::new(WORLD_CEILING)))
            .with_built_effect(Box::new(sidechain.ducker(WORLD_DUCKED)));
        let music = sent(-9.0).with_built_effect(Box::new(sidechain.ducker(MUSIC_DUCKED)));
        let loops = [MUSIC_DUCKED, WORLD_DUCKED]
            .map(|ducked| TrackBuilder::new().with_built_effect(Box::new(sidechain.ducker(ducked))));
        let alert = sent(-15.0).with_built_effect(Box::new(sidechain));
        let buses = [(world, 160), (sent(-16.0), 96), (alert, 96)]
            .map(|(track, voices)| add_track(&mut manager, track, Synth::new(voices)));
        let music = add_track(&mut manager, music.volume(Decibels::SILENCE), Sequencer::new());
        let loops = loops.map(|track| add_track(&mut manager, track, Loops::default()));
        Ok(Self { manager, buses, music, loops, _reverb: reverb, theme: None, gain: 1.0, music_gain: 0.0 })
    }

    pub fn play(&mut self, layers: &'static [Layer], playback: Playback) {
        // The queue is full only while the device takes no samples, and the sound would be stale by then.
        let _ = self.buses[playback.bus as usize].queue.try_send((layers, playback));
    }

    /// `None` if every voice is busy.
    pub fn play_clip(&mut self, clip: &StaticSoundData, playback: Playback) -> Option<StaticSoundHandle> {
        let Playback { bus, gain, pan, pitch, .. } = playback;
        let clip = clip.volume(decibels(gain)).panning(pan).playback_rate(f64::from(pitch));
        self.buses[bus as usize].handle.play(clip).ok()
    }

    /// The gain of the whole mix. It comes after the limiters, so the balance is the same at any volume.
    pub fn set_gain(&mut self, gain: f32) {
        if std::mem::replace(&mut self.gain, gain) != gain {
            self.manager.main_track().set_volume(decibels(gain), Tween::default());
        }
    }

    pub fn set_loops(&mut self, music: Option<Wanted>, placed: Vec<Wanted>) {
        // The next frame sends them again.
        self.loops
            .iter()
            .zip([Vec::from_iter(music), placed])
            .for_each(|(track, all)| _ = track.queue.try_send(all));
    }

    pub fn set_music(&mut self, theme: Option<Theme>, gain: f32) {
        if theme != self.theme && self.music.queue.try_send(theme).is_ok() {
            self.theme = theme;
        }
        if std::mem::replace(&mut self.music_gain, gain) != gain {
            self.music.handle.set_volume(decibels(gain), Tween { duration: MUSIC_FADE, ..Tween::default() });
        }
    }
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

const HAS_ROOM: &str = "a new mixer has room for a few tracks";

fn add_track<B: Backend, G: Generator>(
    manager: &mut AudioManager<B>,
    track: TrackBuilder,
    generator: G,
) -> Track<G::Message> {
    let (queue, messages) = sync_channel(QUEUE_LENGTH);
    let mut handle = manager.add_sub_track(track).expect(HAS_ROOM);
    handle.play(Endless { generator, messages }).expect(HAS_ROOM);
    Track { handle, queue }
}

/// Makes samples on the device's thread, as messages from the game direct.
trait Generator: Send + 'static {
    type Message: Send;

    fn receive(&mut self, message: Self::Message);
    fn generate(&mut self, out: &mut [Frame], dt: f32);
}

impl Generator for Synth {
    type Message = (&'static [Layer], Playback);

    fn receive(&mut self, (layers, playback): Self::Message) {
        if layers.len() <= self.free_voices() {
            for layer in layers {
                self.start(
                    layer.at(playback.delay).amplified(playback.gain).panned(playback.pan),
                    playback.pitch,
                );
            }
        }
    }

    fn generate(&mut self, out: &mut [Frame], dt: f32) {
        self.render(out, dt);
    }
}

impl Generator for Sequencer {
    type Message = Option<Theme>;

    fn receive(&mut self, theme: Self::Message) {
        self.wanted = theme;
    }

    fn generate(&mut self, out: &mut [Frame], dt: f32) {
        self.render(out, dt);
    }
}

impl Generator for Loops {
    type Message = Vec<Wanted>;

    fn receive(&mut self, all: Self::Message) {
        self.want(all);
    }

    fn generate(&mut self, out: &mut [Frame], dt: f32) {
        self.render(out, dt);
    }
}

/// A generator as a kira sound that never ends.
struct Endless<G: Generator> {
    generator: G,
    messages: Receiver<G::Message>,
}

impl<G: Generator> Playing for Endless<G> {
    fn on_start_processing(&mut self) {
        self.messages.try_iter().for_each(|message| self.generator.receive(message));
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        self.generator.generate(out, dt as f32);
    }

    fn finished(&self) -> bool {
        false
    }
}

impl<G: Generator> SoundData for Endless<G> {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Playing>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}
