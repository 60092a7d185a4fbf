//! Sound files, which are WAV or Ogg Vorbis, decoded through the decode cache.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use super::panic_guard::guarded;
use super::{ContentHash, Loader, ProblemAt, WeakCache};

const MAX_MIB: u64 = 16;
const MAX_SECONDS: usize = 30;
/// A level's music and its placed sounds may be longer. The frames are ten minutes at 48 kHz.
const MAX_LOOP_MIB: u64 = 128;
const MAX_LOOP_FRAMES: usize = 600 * 48_000;
const MAX_CHANNELS: usize = 8;
const SAMPLE_RATES: std::ops::RangeInclusive<u32> = 1000..=192_000;
/// The numbers that a file's Vorbis codebooks may hold.
const MAX_CODEBOOK_VALUES: u64 = 1 << 22;

static CACHE: WeakCache<ContentHash, SoundClip> = WeakCache::new();

static LOOPS: WeakCache<ContentHash, SoundLoop> = WeakCache::new();

/// A long sound, in 16-bit stereo.
pub struct SoundLoop {
    pub sample_rate: u32,
    /// Never empty.
    pub frames: Vec<[i16; 2]>,
}

impl SoundLoop {
    pub fn load(loader: &mut Loader, name: &str, problem_at: ProblemAt) -> Option<Arc<Self>> {
        loader.decoded(name, (MAX_LOOP_MIB, "a sound"), &LOOPS, problem_at, |bytes| {
            let frame = |channels: &[f32]| {
                let sides = if let [left, right] = channels { [*left, *right] } else { [mixed(channels); 2] };
                sides.map(|side| (side * 32_767.0) as i16)
            };
            let (sample_rate, frames) = decode_or_explain(bytes, frame, |_| MAX_LOOP_FRAMES)?;
            Ok(Self { sample_rate, frames })
        })
    }
}

pub struct SoundClip {
    /// Samples a second.
    pub sample_rate: u32,
    /// From -1 to 1, and never empty. The file's channels are mixed to one, because the game places the sound itself.
    pub samples: Vec<f32>,
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("it is not a WAV or Ogg Vorbis sound, or it is damaged ({0})")]
    Undecodable(#[from] Error),
    /// Some invalid Vorbis headers make the decoder panic.
    #[error("it is damaged")]
    Malformed,
    #[error("it has no sound in it")]
    Empty,
    #[error("it is longer than the limit of {0} seconds")]
    TooLong(usize),
    #[error("it has more than {MAX_CHANNELS} channels, or a sample rate outside 1 to 192 kHz")]
    Format,
}

impl SoundClip {
    pub fn load(loader: &mut Loader, name: &str, problem_at: ProblemAt) -> Option<Arc<Self>> {
        loader.decoded(name, (MAX_MIB, "a sound"), &CACHE, problem_at, |bytes| {
            let (sample_rate, samples) = decode_or_explain(bytes, mixed, |rate| MAX_SECONDS * rate)?;
            Ok(Self { sample_rate, samples })
        })
    }

    pub fn seconds(&self) -> f32 {
        self.samples.len() as f32 / self.sample_rate as f32
    }
}

fn decode_or_explain<T>(
    bytes: &[u8],
    frame: fn(&[f32]) -> T,
    max_frames: fn(usize) -> usize,
) -> Result<(u32, Vec<T>), (String, &'static str)> {
    let decoded = guarded(|| decode(bytes, frame, max_frames)).unwrap_or(Err(Refusal::Malformed));
    decoded.map_err(|refusal| (refusal.to_string(), "export a short sound as 16-bit WAV or as Ogg Vorbis"))
}

/// Returns the sample rate, and what `frame` makes of each moment's channels. `max_frames` is given that rate.
fn decode<T>(
    bytes: &[u8],
    frame: fn(&[f32]) -> T,
    max_frames: fn(usize) -> usize,
) -> Result<(u32, Vec<T>), Refusal> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let probe = symphonia::default::get_probe();
    let mut reader = probe.probe(&Default::default(), stream, Default::default(), Default::default())?;
    let track = reader.default_track(TrackType::Audio).ok_or(Refusal::Empty)?;
    let (track_id, format) =
        (track.id, track.codec_params.as_ref().and_then(|it| it.audio()).ok_or(Refusal::Empty)?);
    let (sample_rate, channels) =
        (format.sample_rate.unwrap_or(0), format.channels.as_ref().map_or(0, |it| it.count()));
    if !SAMPLE_RATES.contains(&sample_rate) || !(1..=MAX_CHANNELS).contains(&channels) {
        return Err(Refusal::Format);
    }
    if codebook_values(format.extra_data.as_deref().unwrap_or_default()) > MAX_CODEBOOK_VALUES {
        return Err(Refusal::Malformed);
    }
    let mut decoder = symphonia::default::get_codecs().make_audio_decoder(format, &Default::default())?;
    let limit = max_frames(sample_rate as usize);
    let (mut samples, mut interleaved) = (Vec::new(), Vec::<f32>::new());
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track_id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            // A program that writes a WAV file to a pipe cannot state its length.
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
            Err(error) => return Err(error.into()),
        };
        let buffer = decoder.decode(&packet)?;
        interleaved.resize(buffer.samples_interleaved(), 0.0);
        buffer.copy_to_slice_interleaved(&mut interleaved);
        samples.extend(interleaved.chunks_exact(channels).map(frame));
        if samples.len() > limit {
            return Err(Refusal::TooLong(limit / sample_rate as usize));
        }
    }
    if samples.is_empty() { Err(Refusal::Empty) } else { Ok((sample_rate, samples)) }
}

/// An upper bound on what the decoder would allocate for a Vorbis setup header, in which a few kilobytes can ask for
/// 4 GB. Each codebook begins with a 24-bit mark at any bit offset, and then has its dimensions and its entries.
pub(super) fn codebook_values(setup: &[u8]) -> u64 {
    const MARK: u64 = 0x56_43_42;
    let size_at = |bits: u64| {
        let (dimensions, entries) = ((bits >> 24) & 0xffff, bits >> 40);
        // The decoder refuses a larger one, so a chance mark in other data seldom counts.
        if bits & 0xff_ffff == MARK && dimensions <= 32 && entries <= 1 << 17 {
            dimensions * entries
        } else {
            0
        }
    };
    let bits_from = |bytes: &[u8]| bytes.iter().rfold(0_u128, |bits, &byte| bits << 8 | u128::from(byte));
    setup
        .windows(9)
        .map(bits_from)
        .flat_map(|bits| (0..8).map(move |shift| size_at((bits >> shift) as u64)))
        .sum()
}

fn mixed(channels: &[f32]) -> f32 {
    let mean = channels.iter().sum::<f32>() / channels.len() as f32;
    if mean.is_nan() { 0.0 } else { mean.clamp(-1.0, 1.0) }
}
