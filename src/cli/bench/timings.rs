//! The frames that `bench` has timed, and its report of them.

use std::time::Duration;

use serde_json::{Map, Value, json};

use crate::cli::report::plain;
use crate::render::{Gpu, PASSES, Stats};
use crate::session::TickCost;

struct Sample {
    tick: Option<TickCost>,
    /// From the start of the frame, with its tick.
    submitted: Duration,
    finished: Duration,
    stats: Stats,
}

#[derive(Default)]
pub struct Timings(Vec<Sample>);

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn rounded(ms: f64) -> f64 {
    (ms * 1e3).round() / 1e3
}

impl Timings {
    pub fn add(&mut self, tick: Option<TickCost>, submitted: Duration, finished: Duration, stats: Stats) {
        log::trace!(
            "frame {} took {:.2} ms, with {} triangles; by pass, {:.2?}",
            self.0.len(),
            ms(finished),
            stats.finished.counts.triangles,
            PASSES.map(|pass| (pass.name(), stats.finished.gpu_ms[pass as usize])),
        );
        self.0.push(Sample { tick, submitted, finished, stats });
    }

    /// The median and the 99th percentile.
    fn percentiles(&self, figure: impl Fn(&Sample) -> f64) -> [f64; 2] {
        let mut all: Vec<_> = self.0.iter().map(figure).collect();
        all.sort_by(f64::total_cmp);
        let count = all.len();
        [(all[(count - 1) / 2] + all[count / 2]) / 2.0, all[(count * 99).div_ceil(100) - 1]].map(rounded)
    }

    /// There must be at least one frame.
    pub fn report(&self, gpu: &Gpu, bunnies: u32) -> Value {
        let times = |figure: &dyn Fn(&Sample) -> f64| {
            let [median, p99] = self.percentiles(figure);
            json!({ "median": median, "p99": p99 })
        };
        let median = |figure: &dyn Fn(&Sample) -> f64| self.percentiles(figure)[0];
        let tick = |sample: &Sample| sample.tick.unwrap_or_default();
        let passes = PASSES.map(|pass| {
            (pass.name().to_owned(), json!(median(&|it| it.stats.finished.gpu_ms[pass as usize].into())))
        });
        let last = self.0.last().expect("a frame has been timed");
        let mut report = json!({
            "device": gpu.name,
            "driver": gpu.driver,
            "bunnies": bunnies,
            "frames": self.0.len(),
            "frame_ms": times(&|it| ms(it.finished)),
            "cpu_ms": times(&|it| ms(it.submitted - tick(it).total)),
            "gpu_ms": times(&|it| it.stats.finished.total_gpu_ms().into()),
            "draw_calls": last.stats.finished.counts.draw_calls,
            "triangles": last.stats.finished.counts.triangles,
            "fragments": last.stats.finished.fragments,
            "upload_bytes": median(&|it| it.stats.upload_bytes as f64) as u64,
            "pass_ms": Map::from_iter(passes),
            "static_recordings": last.stats.static_recordings,
        });
        if let Some(triangles) = last.stats.crowd_triangles {
            report["crowd_triangles"] = triangles.into();
        }
        if last.tick.is_some() {
            report["tick_ms"] = times(&|it| ms(tick(it).total));
            for (index, name) in TickCost::PARTS.into_iter().enumerate() {
                report["tick_part_ms"][name] = median(&|it| ms(tick(it).parts[index])).into();
            }
        }
        report
    }
}

pub fn as_text(report: &Value) -> String {
    let entry = |key: &str, width: usize| Some(format!("{key:<width$} {}", plain(report.get(key)?)));
    let times = ["frame_ms", "cpu_ms", "gpu_ms", "tick_ms", "pass_ms", "tick_part_ms"];
    let counts = [
        "bunnies",
        "frames",
        "draw_calls",
        "triangles",
        "crowd_triangles",
        "fragments",
        "upload_bytes",
        "static_recordings",
    ];
    let mut lines = vec![plain(&report["device"])];
    lines.extend(times.iter().filter_map(|key| entry(key, 9)));
    lines.push(Vec::from_iter(counts.iter().filter_map(|key| entry(key, 0))).join(", "));
    lines.join("\n")
}
