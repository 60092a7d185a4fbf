use proptest::prelude::*;

use super::notation::Step;
use super::*;

/// The left channel, rendered in blocks of this size.
fn render(layers: &[Layer], rate: f32, seconds: f32, block: usize) -> Vec<f32> {
    let (mut synth, mut frames) = (Synth::new(8), vec![Frame::ZERO; (rate * seconds) as usize]);
    layers.iter().for_each(|&layer| synth.start(layer, 1.0));
    frames.chunks_mut(block).for_each(|block| synth.render(block, 1.0 / rate));
    frames.iter().map(|frame| frame.left).collect()
}

/// The size of one frequency in some samples.
fn magnitude(samples: &[f32], turns_per_sample: f32) -> f32 {
    let (mut real, mut imaginary) = (0.0_f32, 0.0);
    for (index, sample) in samples.iter().enumerate() {
        let (sin, cos) = (std::f32::consts::TAU * turns_per_sample * index as f32).sin_cos();
        (real, imaginary) = (real + sample * cos, imaginary + sample * sin);
    }
    real.hypot(imaginary)
}

#[test]
fn notes_holds_and_rests_are_read() {
    let step = |word, start, length| Step { word, start, length };
    assert_eq!(steps(" G4 - . Bb3 "), [step("G4", 0.0, 0.5), step("Bb3", 0.75, 0.25)]);
    assert_eq!(["C4", "A4", "F#5", "Bb3"].map(pitch_of), [60, 69, 78, 58].map(Some));
    assert_eq!(["", "x", "10", "b7", "H4", "G"].map(pitch_of), [None; 6]);
    assert_eq!([-5, 0, 5].map(pentatonic), [0.5, 1.0, 2.0]);
}

#[test]
fn the_instruments_are_in_tune_at_any_sample_rate() {
    use Instrument::{Bass, Bell, Clarinet, Flute, Guitar, Harp, Horn, Marimba, Oboe, Trumpet};
    for rate in [22_050.0, 44_100.0, 192_000.0] {
        for instrument in [Guitar, Harp, Flute, Clarinet, Oboe, Trumpet, Horn, Bell, Marimba, Bass] {
            let samples = render(&instrument.note(81, 0.3), rate, 0.3, 128);
            let size = |cents: i16| magnitude(&samples, 880.0 * (f32::from(cents) / 1200.0).exp2() / rate);
            let strongest = [-30, -15, 0, 15, 30].map(|cents| (size(cents), cents));
            let (_, cents) = strongest.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            assert_eq!(cents, 0, "{instrument:?} at {rate} Hz");
        }
    }
}

proptest! {
    #![proptest_config(crate::geom::testing::seeded_cases(32))]

    #[test]
    fn a_layer_starts_on_time_and_never_steps_in_blocks_of_any_size(block in 1..300_usize, start in 0.0..0.02_f32) {
        let samples = render(&[sine(100.0, 0.03, 1.0).at(start)], 48_000.0, 0.06, block);
        let first = samples.iter().position(|sample| sample.abs() > 1e-9).unwrap();
        prop_assert!((first as f32 - start * 48_000.0).abs() < 3.0, "{first}");
        prop_assert!(samples.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.025));
        prop_assert!(samples.last().unwrap().abs() < 1e-9);
    }
}
