//! The profiler: a graph of frame times, and where the last frames' time went.

use std::collections::VecDeque;
use std::time::Duration;

use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, pos2, vec2};

use crate::render::{DebugView, FrameResults, Gpu, Options, PASSES, Quality, Renderer, Stats};
use crate::session::TickCost;
use crate::view::hud::{BLUE, DANGER, PALE, PANEL};

const FRAMES: usize = 130;
/// Milliseconds at the top of the graph; its line is at a third of that, 60 frames a second.
const GRAPH_MS: f32 = 50.0;

#[derive(Default)]
pub struct Profiler {
    pub is_shown: bool,
    frame_ms: VecDeque<f32>,
    tick_ms: f32,
    tick_part_ms: [f32; TickCost::PARTS.len()],
    view_ms: f32,
    stats: Stats,
    gpu_bytes: u64,
    options: Option<Options>,
}

/// An exponential moving average, so that the figures hold still enough to be read.
fn smooth(mean: &mut f32, sample: f32) {
    *mean += (sample - *mean) * 0.1;
}

impl Profiler {
    /// `tick` is the cost of the latest tick, on the simulation thread.
    pub fn record_frame(&mut self, interval: Duration, tick: TickCost, view: Duration) {
        self.frame_ms.push_back(interval.as_secs_f32() * 1e3);
        self.frame_ms.drain(..self.frame_ms.len().saturating_sub(FRAMES));
        smooth(&mut self.tick_ms, tick.total.as_secs_f32() * 1e3);
        for (mean, part) in self.tick_part_ms.iter_mut().zip(tick.parts) {
            smooth(mean, part.as_secs_f32() * 1e3);
        }
        smooth(&mut self.view_ms, view.as_secs_f32() * 1e3);
    }

    pub fn record_renderer(&mut self, renderer: &Renderer, options: &Options) {
        self.options = Some(*options);
        let (new, mean) = (renderer.stats(), &mut self.stats);
        let finished = FrameResults { gpu_ms: mean.finished.gpu_ms, ..new.finished };
        *mean = Stats { cull_ms: mean.cull_ms, cpu_ms: mean.cpu_ms, finished, ..new };
        smooth(&mut mean.cull_ms, new.cull_ms);
        for pass in 0..PASSES.len() {
            smooth(&mut mean.cpu_ms[pass], new.cpu_ms[pass]);
            smooth(&mut mean.finished.gpu_ms[pass], new.finished.gpu_ms[pass]);
        }
        if self.is_shown {
            self.gpu_bytes = renderer.memory_bytes();
        }
    }

    fn text(&self, gpu: &Gpu, view: DebugView) -> String {
        let mean = self.frame_ms.iter().sum::<f32>() / self.frame_ms.len().max(1) as f32;
        let Stats {
            cull_ms,
            cpu_ms,
            upload_bytes,
            static_recordings,
            pipeline_builds,
            crowd_triangles,
            finished,
        } = self.stats;
        let FrameResults { counts, gpu_ms, .. } = finished;
        let mut lines =
            vec![format!("{:.34}", gpu.name), format!("{mean:.1} ms a frame, {:.0} a second", 1e3 / mean)];
        lines.push(format!("{:<12}{:>9}{:>9}", "ms", "CPU", "GPU"));
        let on_cpu = |name: &str, ms: f32| format!("{name:<12}{ms:>9.2}");
        lines.push(on_cpu("tick", self.tick_ms));
        let parts = TickCost::PARTS.iter().zip(self.tick_part_ms);
        lines.extend(parts.map(|(name, ms)| on_cpu(&format!("  {name}"), ms)));
        lines.extend([on_cpu("view", self.view_ms), on_cpu("cull, sort", cull_ms)]);
        lines
            .extend((0..PASSES.len()).map(|pass| {
                format!("{:<12}{:>9.2}{:>9.2}", PASSES[pass].name(), cpu_ms[pass], gpu_ms[pass])
            }));
        let rows = [
            ("draws", counts.draw_calls),
            ("triangles", counts.triangles),
            ("  of the crowd", crowd_triangles.unwrap_or(0)),
            ("uploaded, KiB", upload_bytes >> 10),
            ("static recordings", static_recordings),
            ("pipelines built", pipeline_builds),
            ("GPU memory, MiB", self.gpu_bytes >> 20),
        ];
        lines.extend(rows.map(|(name, count)| format!("{name:<18}{count:>12}")));
        if let Some(options) = self.options
            && let Some(quality) = Quality::ALL.into_iter().find(|&it| options.at(it) == options)
        {
            lines.push(format!(
                "{:<18}{:>12}",
                "quality",
                format!("{} {:.0}%", quality.name(), 100.0 * options.scale)
            ));
        }
        lines.push(format!("{:<18}{:>12}", "view", format!("{view:?}")));
        lines.join("\n")
    }

    pub fn paint(&self, painter: &Painter, gpu: &Gpu, view: DebugView) {
        if !self.is_shown {
            return;
        }
        let galley = painter.layout_no_wrap(self.text(gpu, view), FontId::monospace(13.0), PALE);
        let panel = Align2::RIGHT_CENTER.anchor_size(
            painter.clip_rect().right_center() - vec2(16.0, 0.0),
            vec2(276.0, galley.size().y + 66.0),
        );
        painter.rect_filled(panel.expand(8.0), 8.0, PANEL);
        painter.galley(panel.min + vec2(0.0, 66.0), galley, PALE);
        let graph = Rect::from_min_size(panel.min, vec2(panel.width(), 60.0));
        let height = |ms: f32| graph.bottom() - graph.height() * (ms / GRAPH_MS).min(1.0);
        for (i, &ms) in self.frame_ms.iter().enumerate() {
            let x = graph.left() + graph.width() * i as f32 / FRAMES as f32;
            painter.rect_filled(
                Rect::from_min_max(pos2(x, height(ms)), pos2(x + 2.0, graph.bottom())),
                0.0,
                if ms > 20.0 { DANGER } else { BLUE },
            );
        }
        painter.hline(graph.x_range(), height(GRAPH_MS / 3.0), Stroke::new(1.0, Color32::WHITE));
    }
}
