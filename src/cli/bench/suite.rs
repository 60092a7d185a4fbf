//! `bench --suite`: the same scenes on every machine, in one report that can be sent in.

use std::path::Path;

use anyhow::{Context, Result};
use clap::Parser;
use serde_json::{Value, json};

use super::args::BenchArgs;
use super::run::time;
use crate::assets::Output;
use crate::cli::report::{print_line, print_status};
use crate::render::{DeviceOptions, choose_gpu, vulkan_info};

/// The key that marks a report. Its value is the report's version.
const FORMAT: &str = "bunnyroids_bench_suite";
const VERSION: u32 = 1;

/// Each scene's name, and its arguments to `bench`. A level has its prefix, so that no file can stand in for it.
const SCENES: [(&str, &str); 6] = [
    ("downs", "builtin:downs.level"),
    ("town", "builtin:town.level"),
    ("hall", "builtin:hall.level"),
    ("match", "builtin:foundry.level --mode fighters --bots 15 --tick 600"),
    ("swarm", "--game --swarm 100000"),
    ("stampede", "builtin:downs.level --mode horde --population 40000 --skill easy --seed 1 --tick 4200"),
];

fn is_report(path: &Path) -> bool {
    let report =
        std::fs::File::open(path).map(std::io::BufReader::new).map(serde_json::from_reader::<_, Value>);
    matches!(report, Ok(Ok(report)) if report.get(FORMAT).is_some())
}

pub fn run(path: &Path, args: &BenchArgs, device: &DeviceOptions) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    let refusal = "that would overwrite a file that is not a report of the suite; choose another name";
    let output = Output::new(path, [], is_report, refusal).with_context(cannot_write)?;
    let gpus = vulkan_info(device.device_class)?.gpus;
    let gpu = &gpus[choose_gpu(&gpus, device.gpu.as_deref())?.0];

    let (mut runs, [width, height]) = (Vec::new(), args.size);
    for (scene, arguments) in SCENES {
        for quality in args.qualities() {
            let quality = quality.name();
            let command = format!(
                "bench {arguments} --quality {quality} --size {width}x{height} --frames {}",
                args.frames
            );
            let mut run = time(&BenchArgs::try_parse_from(command.split(' '))?, device)?;
            print_status(format_args!("{scene:<9} {quality:<7} {} ms a frame", run["frame_ms"]["median"]));
            (run["scene"], run["quality"], run["command"]) = (scene.into(), quality.into(), command.into());
            runs.push(run);
        }
    }
    let report = json!({
        FORMAT: VERSION,
        "game": env!("CARGO_PKG_VERSION"),
        "system": format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        "threads": rayon::current_num_threads(),
        "device": gpu.name,
        "kind": gpu.kind.name(),
        "class": gpu.class.name(),
        "driver": gpu.driver,
        "vulkan": format!("{}.{}", gpu.vulkan.0, gpu.vulkan.1),
        "runs": runs,
    });
    output.write(format!("{report:#}\n").as_bytes()).with_context(cannot_write)?;
    if args.json { print_line(report) } else { Ok(()) }
}
