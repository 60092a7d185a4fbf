//! The description of one layer of a sound: a source, a filter and an envelope.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Sine,
    Saw,
    /// A pulse wave that is high for this share of its period.
    Pulse(f32),
    /// A sine whose phase another sine modulates. The modulation fades with the envelope.
    Fm {
        ratio: f32,
        index: f32,
    },
    /// A plucked string, by the Karplus-Strong method. It keeps its first pitch.
    String,
    Noise,
    /// Clicks at random times. The frequency is their mean rate.
    Crackle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pass {
    Low,
    Band,
    High,
}

/// A frequency that glides between two values, evenly in pitch.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    from: f32,
    to: f32,
    /// `None` takes the whole layer.
    seconds: Option<f32>,
}

impl Sweep {
    pub(super) fn at(self, time: f32, length: f32) -> f32 {
        let progress = time / self.seconds.unwrap_or(length);
        if progress >= 1.0 || self.from == self.to {
            return self.to;
        }
        self.from * (self.to / self.from).powf(progress)
    }
}

impl From<f32> for Sweep {
    fn from(hertz: f32) -> Self {
        [hertz; 2].into()
    }
}

impl From<[f32; 2]> for Sweep {
    fn from([from, to]: [f32; 2]) -> Self {
        Self { from, to, seconds: None }
    }
}

/// A sweep that arrives after this many seconds, and then stays.
pub fn glide(from: f32, to: f32, seconds: f32) -> Sweep {
    Sweep { from, to, seconds: Some(seconds) }
}

#[derive(Clone, Copy, Debug)]
pub struct Filter {
    pub pass: Pass,
    pub cutoff: Sweep,
    pub q: f32,
}

/// A low-frequency oscillator.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lfo {
    pub hertz: f32,
    pub depth: f32,
}

/// Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub source: Source,
    pub hertz: Sweep,
    pub filter: Option<Filter>,
    pub start: f32,
    pub attack: f32,
    pub hold: f32,
    pub decay: f32,
    pub vibrato: Lfo,
    pub tremolo: Lfo,
    /// The gain into a saturator that comes before the filter. With 0 there is none.
    pub drive: f32,
    pub gain: f32,
    /// From -1 at the left to 1 at the right.
    pub pan: f32,
}

/// A layer that starts at once, and dies away over `decay` seconds.
pub fn layer(source: Source, hertz: impl Into<Sweep>, decay: f32, gain: f32) -> Layer {
    Layer {
        source,
        hertz: hertz.into(),
        filter: None,
        start: 0.0,
        attack: 0.002,
        hold: 0.0,
        decay,
        vibrato: Lfo::default(),
        tremolo: Lfo::default(),
        drive: 0.0,
        gain,
        pan: 0.0,
    }
}

pub fn sine(hertz: impl Into<Sweep>, decay: f32, gain: f32) -> Layer {
    layer(Source::Sine, hertz, decay, gain)
}

pub fn saw(hertz: impl Into<Sweep>, decay: f32, gain: f32) -> Layer {
    layer(Source::Saw, hertz, decay, gain)
}

pub fn square(hertz: impl Into<Sweep>, decay: f32, gain: f32) -> Layer {
    layer(Source::Pulse(0.5), hertz, decay, gain)
}

/// A struck bar or bell, whose partials are not harmonic.
pub fn metal(hertz: impl Into<Sweep>, decay: f32, gain: f32) -> Layer {
    layer(Source::Fm { ratio: 2.76, index: 1.4 }, hertz, decay, gain)
}

/// It is as loud through any filter.
pub fn noise(decay: f32, gain: f32) -> Layer {
    layer(Source::Noise, 1.0, decay, gain)
}

pub fn crackle(rate: impl Into<Sweep>, decay: f32, gain: f32) -> Layer {
    layer(Source::Crackle, rate, decay, gain)
}

impl Layer {
    pub fn at(self, start: f32) -> Self {
        Self { start: self.start + start, ..self }
    }

    pub fn attack(self, attack: f32) -> Self {
        Self { attack, ..self }
    }

    pub fn hold(self, hold: f32) -> Self {
        Self { hold: hold.max(0.0), ..self }
    }

    pub fn low_pass(self, cutoff: impl Into<Sweep>) -> Self {
        self.filtered(Pass::Low, cutoff, 0.8)
    }

    pub fn high_pass(self, cutoff: impl Into<Sweep>) -> Self {
        self.filtered(Pass::High, cutoff, 0.7)
    }

    pub fn band_pass(self, centre: impl Into<Sweep>, q: f32) -> Self {
        self.filtered(Pass::Band, centre, q)
    }

    pub fn filtered(self, pass: Pass, cutoff: impl Into<Sweep>, q: f32) -> Self {
        Self { filter: Some(Filter { pass, cutoff: cutoff.into(), q }), ..self }
    }

    /// `depth` is a share of the frequency.
    pub fn vibrato(self, hertz: f32, depth: f32) -> Self {
        Self { vibrato: Lfo { hertz, depth }, ..self }
    }

    /// With a `depth` of 1 it falls silent once a cycle.
    pub fn tremolo(self, hertz: f32, depth: f32) -> Self {
        Self { tremolo: Lfo { hertz, depth }, ..self }
    }

    pub fn drive(self, drive: f32) -> Self {
        Self { drive, ..self }
    }

    pub fn amplified(self, gain: f32) -> Self {
        Self { gain: self.gain * gain, ..self }
    }

    pub fn panned(self, pan: f32) -> Self {
        Self { pan: (self.pan + pan).clamp(-1.0, 1.0), ..self }
    }

    /// Seconds from its own start to its end.
    pub fn length(&self) -> f32 {
        self.attack + self.hold + self.decay
    }

    /// It goes from 0 to 1 and back, so that no layer clicks at either end.
    pub(super) fn envelope(&self, time: f32) -> f32 {
        let rise = (time / self.attack).min(1.0);
        let fall = ((self.length() - time) / self.decay).clamp(0.0, 1.0);
        rise * rise * (3.0 - 2.0 * rise) * fall * fall * fall
    }
}
