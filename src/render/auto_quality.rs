//! Automatic quality: holds a frame rate, by the render scale first and then by the features.
//!
//! It is given each frame's times and reads no clock, so its tests run on a model of a GPU.

use super::Quality;

/// The render scales that it uses. Few enough that each step is worth rebuilding the render targets.
const SCALES: [f32; 7] = [1.0, 0.85, 0.7, 0.6, 0.5, 0.42, 0.35];
/// Above low quality, it gives up features before the scale falls under both this and so many lines.
const MIN_SHARP_SCALE: f32 = 0.7;
const MIN_SHARP_LINES: f32 = 900.0;
/// The next quality is taken to cost this many times as much.
const QUALITY_COST: f32 = 2.2;

/// It judges frames in windows of at least this many seconds, and frames.
const WINDOW: f32 = 0.5;
const WINDOW_FRAMES: usize = 5;
/// Frames are late if they take this many times the budget. A display's true rate is a little off its stated one.
const LATE: f32 = 1.02;
/// Late frames are blamed on the GPU if it is busy for this share of them, or if it needs more than the target share of
/// the budget, which vsync may round up to two frames. Otherwise a poorer picture would not help.
const GPU_BOUND: f32 = 0.6;
const TARGET: f32 = 0.9;
/// It steps down after this many late windows in a row.
const LATE_WINDOWS: u32 = 2;
/// It steps up if the GPU would then need at most this share of the budget.
const HEADROOM: f32 = 0.75;
/// That has to hold for so many seconds, at first and at most.
const SCALE_PATIENCE: (f32, f32) = (3.0, 30.0);
const QUALITY_PATIENCE: (f32, f32) = (15.0, 900.0);
/// A step up that is undone within this many seconds makes it this many times as patient.
const PROBATION: f32 = 120.0;
const BACK_OFF: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QualityStep {
    pub quality: Quality,
    pub scale: f32,
}

/// In seconds.
#[derive(Clone, Copy)]
pub struct FrameTimes {
    /// Since the frame before.
    pub interval: f32,
    /// From the timestamps. It is 0 on a device that has none.
    pub gpu: f32,
}

#[derive(Clone, Copy)]
pub struct FrameBudget {
    pub seconds: f32,
    /// The output's height, in pixels.
    pub lines: u32,
}

/// When a step up of one kind may be tried.
struct Raise {
    limits: (f32, f32),
    patience: f32,
    /// Seconds since the last, while it is on probation.
    age: Option<f32>,
}

impl Raise {
    fn new(limits: (f32, f32)) -> Self {
        Self { limits, patience: limits.0, age: None }
    }

    /// One that has just worked may be followed by the next as soon as at first.
    fn wait(&self) -> f32 {
        if self.age.is_some() { self.limits.0 } else { self.patience }
    }

    fn grow_older(&mut self, seconds: f32) {
        self.age = self.age.map(|age| age + seconds);
        if self.age > Some(PROBATION) {
            *self = Self::new(self.limits);
        }
    }

    fn note_step_down(&mut self) {
        if self.age.take().is_some() {
            self.patience = (BACK_OFF * self.patience).min(self.limits.1);
        }
    }
}

pub struct AutoQuality {
    quality: Quality,
    /// An index into `SCALES`.
    scale: usize,
    window: Vec<FrameTimes>,
    /// The first window after a step still has frames from before it.
    is_settling: bool,
    late_windows: u32,
    /// For how many seconds there has been room for the next step up.
    spare_time: f32,
    scale_raise: Raise,
    quality_raise: Raise,
}

/// The mean of all but the longest tenth, so that one stall does not count.
fn trimmed_mean(times: impl Iterator<Item = f32>) -> f32 {
    let mut times: Vec<_> = times.collect();
    times.sort_by(f32::total_cmp);
    times.truncate(times.len() * 9 / 10);
    times.iter().sum::<f32>() / times.len() as f32
}

impl AutoQuality {
    pub fn new(quality: Quality) -> Self {
        let [scale_raise, quality_raise] = [SCALE_PATIENCE, QUALITY_PATIENCE].map(Raise::new);
        let window = Vec::new();
        Self {
            quality,
            scale: 0,
            window,
            is_settling: true,
            late_windows: 0,
            spare_time: 0.0,
            scale_raise,
            quality_raise,
        }
    }

    pub fn step(&self) -> QualityStep {
        QualityStep { quality: self.quality, scale: SCALES[self.scale] }
    }

    /// For a frame that was drawn at the current step.
    pub fn observe(&mut self, frame: FrameTimes, budget: FrameBudget) {
        self.window.push(frame);
        if self.window.len() < WINDOW_FRAMES || self.window.iter().map(|it| it.interval).sum::<f32>() < WINDOW
        {
            return;
        }
        let interval = trimmed_mean(self.window.iter().map(|it| it.interval));
        let mean = FrameTimes { interval, gpu: trimmed_mean(self.window.iter().map(|it| it.gpu)) };
        let (seconds, before) = (interval * self.window.len() as f32, self.step());
        self.window.clear();
        if !std::mem::take(&mut self.is_settling) && mean.gpu > 0.0 {
            self.judge(mean, seconds, budget);
        }
        if self.step() != before {
            (self.is_settling, self.late_windows, self.spare_time) = (true, 0, 0.0);
        }
    }

    fn judge(&mut self, mean: FrameTimes, seconds: f32, budget: FrameBudget) {
        self.scale_raise.grow_older(seconds);
        self.quality_raise.grow_older(seconds);
        let is_late = mean.interval > LATE * budget.seconds;
        let is_gpu_bound = mean.gpu > (GPU_BOUND * mean.interval).min(TARGET * budget.seconds);
        self.late_windows = if is_late && is_gpu_bound { self.late_windows + 1 } else { 0 };
        if self.late_windows >= LATE_WINDOWS {
            return self.step_down(TARGET * budget.seconds / mean.gpu, budget.lines);
        }
        let (cost, raise) = match self.scale.checked_sub(1) {
            Some(next) => ((SCALES[next] / SCALES[self.scale]).powi(2), &mut self.scale_raise),
            None if self.quality < Quality::High => (QUALITY_COST, &mut self.quality_raise),
            None => return,
        };
        let has_room = !is_late && mean.gpu * cost < HEADROOM * budget.seconds;
        self.spare_time = if has_room { self.spare_time + seconds } else { 0.0 };
        if self.spare_time >= raise.wait() {
            raise.age = Some(0.0);
            match self.scale {
                0 => self.quality = Quality::ALL[self.quality as usize + 1],
                _ => self.scale -= 1,
            }
        }
    }

    /// By at least one step, toward this share of the GPU's time.
    fn step_down(&mut self, share: f32, lines: u32) {
        let is_allowed = |scale: f32| {
            self.quality == Quality::Low
                || scale >= MIN_SHARP_SCALE
                || scale * lines as f32 >= MIN_SHARP_LINES
        };
        let lowest = SCALES.iter().rposition(|&scale| is_allowed(scale)).unwrap_or(0);
        if self.scale < lowest {
            let wanted = SCALES[self.scale] * share.sqrt();
            self.scale = SCALES
                .iter()
                .position(|&scale| scale <= wanted)
                .unwrap_or(lowest)
                .clamp(self.scale + 1, lowest);
            self.scale_raise.note_step_down();
        } else if self.quality > Quality::Low {
            self.quality = Quality::ALL[self.quality as usize - 1];
            self.quality_raise.note_step_down();
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::render::Quality::*;

    const BUDGET: FrameBudget = FrameBudget { seconds: 1.0 / 60.0, lines: 1080 };

    /// A GPU's milliseconds for a frame, if low quality at full size takes `ms`. A fifth does not follow the pixels.
    fn gpu_ms(ms: f32, QualityStep { quality, scale }: QualityStep) -> f32 {
        ms * [1.0, 2.0, 4.0][quality as usize] * (0.2 + 0.8 * scale * scale)
    }

    /// Each step that it takes, with its time. `frame` gives the CPU's and the GPU's milliseconds at a time.
    fn run(
        start: Quality,
        seconds: f32,
        mut frame: impl FnMut(f32, QualityStep) -> (f32, f32),
    ) -> Vec<(f32, QualityStep)> {
        let (mut auto, mut now) = (AutoQuality::new(start), 0.0);
        let mut steps = vec![(now, auto.step())];
        while now < seconds {
            let (before, (cpu, gpu)) = (auto.step(), frame(now, auto.step()));
            let interval = BUDGET.seconds.max(cpu.max(gpu) / 1e3);
            auto.observe(FrameTimes { interval, gpu: gpu / 1e3 }, BUDGET);
            now += interval;
            steps.extend((auto.step() != before).then(|| (now, auto.step())));
        }
        steps
    }

    fn without_times(steps: &[(f32, QualityStep)]) -> Vec<(Quality, f32)> {
        steps.iter().map(|(_, step)| (step.quality, step.scale)).collect()
    }

    #[test]
    fn a_slow_gpu_loses_scale_first_and_then_features() {
        let steps = run(High, 60.0, |_, step| (2.0, gpu_ms(5.0, step)));
        assert_eq!(without_times(&steps), [(High, 1.0), (High, 0.85)]);
        let steps = run(High, 60.0, |_, step| (2.0, gpu_ms(35.0, step)));
        assert_eq!(without_times(&steps), [(High, 1.0), (High, 0.7), (Medium, 0.7), (Low, 0.7), (Low, 0.5)]);
    }

    #[test]
    fn a_frame_that_just_misses_vsync_costs_one_step() {
        let steps = run(High, 60.0, |_, step| {
            let gpu = gpu_ms(4.5, step);
            ((gpu * 0.06).ceil() / 0.06, gpu)
        });
        assert_eq!(without_times(&steps), [(High, 1.0), (High, 0.85)]);
    }

    #[test]
    fn a_fast_gpu_gains_features_slowly() {
        let steps = run(Low, 60.0, |_, step| (2.0, gpu_ms(1.0, step)));
        assert_eq!(without_times(&steps), [(Low, 1.0), (Medium, 1.0), (High, 1.0)]);
        assert!(steps[1].0 > 15.0 && steps[2].0 > 30.0, "{steps:?}");
    }

    #[test]
    fn stalls_a_slow_cpu_and_a_lack_of_timestamps_change_nothing() {
        let mut frames = 0;
        let stalling = run(Medium, 60.0, |_, _| {
            frames += 1;
            (2.0, if frames % 40 == 0 { 400.0 } else { 12.0 })
        });
        let others =
            [(40.0, 12.0), (40.0, 0.0), (2.0, 0.0)].map(|times| run(Medium, 60.0, |_, _| times).len());
        assert_eq!((stalling.len(), others), (1, [1; 3]));
    }

    #[test]
    fn the_picture_comes_back_after_a_stampede() {
        let load = |now| if (10.0..40.0).contains(&now) { 12.0 } else { 2.0 };
        let steps = run(High, 90.0, |now, step| (2.0, gpu_ms(load(now), step)));
        let (held_from, lowest) = *steps.iter().rfind(|(time, _)| *time < 40.0).unwrap();
        assert!(held_from < 15.0 && gpu_ms(12.0, lowest) < 17.0, "{steps:?}");
        assert_eq!(without_times(&steps).last(), Some(&(High, 1.0)));
    }

    #[test]
    fn it_is_sharp_again_within_a_minute_of_the_last_of_many_stampedes() {
        let load = |now: f32| if now < 600.0 && now % 100.0 > 70.0 { 30.0 } else { 8.0 };
        let steps = run(Low, 660.0, |now, step| (2.0, gpu_ms(load(now), step)));
        assert!(steps.len() > 12 && without_times(&steps).last() == Some(&(Low, 1.0)), "{steps:?}");
    }

    #[test]
    fn a_step_that_costs_far_more_than_it_should_is_tried_ever_more_rarely() {
        let steps =
            run(Medium, 1800.0, |_, step| (2.0, if step.quality == High { 60.0 } else { gpu_ms(1.0, step) }));
        let tries = steps.windows(2).filter(|pair| pair[0].1.quality < pair[1].1.quality).count();
        assert!((2..=5).contains(&tries), "{steps:?}");
    }

    #[test]
    fn a_load_that_comes_and_goes_stops_moving_the_scale() {
        let steps =
            run(High, 600.0, |now, step| (2.0, gpu_ms(if now % 16.0 < 8.0 { 5.0 } else { 2.5 }, step)));
        assert!(steps.last().unwrap().0 < 60.0, "{steps:?}");
    }

    proptest! {
        #![proptest_config(crate::geom::testing::seeded_cases(40))]

        #[test]
        fn under_a_steady_load_with_noise_it_settles_at_the_rate(ms in 0.5_f32..35.0, start in 0..3_usize, seed: u32) {
            let mut state = seed;
            let steps = run(Quality::ALL[start], 240.0, |_, step| {
                state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                (2.0, gpu_ms(ms, step) * (0.9 + 0.2 * (state as f32 / u32::MAX as f32)))
            });
            let (_, last) = *steps.last().unwrap();
            prop_assert!(gpu_ms(ms, last) < 17.5, "{steps:?}");
            // A load on the very edge may cost a feature late, and the scale then rises into the room that is left.
            let late = Vec::from_iter(steps.windows(2).filter(|pair| pair[1].0 > 60.0));
            let drops_a_feature = late.first().is_some_and(|pair| pair[1].1.quality < pair[0].1.quality);
            prop_assert!(late.len() <= 1 + usize::from(drops_a_feature), "{steps:?}");
        }
    }
}
