//! Times the rules: `cargo bench --bench rules [-- fight|horde|stampede|mods|seek|navigation|load|reload|statues|swarm|frame]`.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use bunnyroids::workloads;

fn main() {
    let words: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let [word, what, count] = &words[..]
        && word == "memory"
    {
        return print_peak_memory(what, count.parse().expect("a count"));
    }
    let benchmarks: [(&str, fn()); 11] = [
        ("fight", fight),
        ("horde", horde),
        ("stampede", stampede),
        ("mods", mods),
        ("seek", seek),
        ("navigation", navigation),
        ("load", load),
        ("reload", reload),
        ("statues", statues),
        ("swarm", swarm),
        ("frame", frame),
    ];
    for (_, benchmark) in
        benchmarks.iter().filter(|(name, _)| words.is_empty() || words.iter().any(|word| word == name))
    {
        benchmark();
    }
}

/// The milliseconds of each run, quickest first.
fn times(runs: usize, mut work: impl FnMut()) -> Vec<f64> {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<f64> = (0..runs).map(time).collect();
    times.sort_by(f64::total_cmp);
    times
}

fn median(times: &[f64]) -> f64 {
    times[times.len() / 2]
}

fn fight() {
    println!("16 fighters for a minute, on one core");
    for level in workloads::levels() {
        let ticks = times(3600, workloads::fight_tick(level));
        let speed = 60_000.0 / ticks.iter().sum::<f64>();
        println!("  {level:8} {speed:5.0} times real time, slowest tick {:.1} ms", ticks[ticks.len() - 1]);
    }
}

fn navigation() {
    println!("Navigation");
    for level in workloads::levels() {
        let (mut build, mut nodes) = (workloads::navigation(level), 0);
        let ms = median(&times(5, || nodes = build()));
        println!("  {level:8} {ms:5.0} ms, {nodes} nodes");
    }
}

fn load() {
    println!("Loading entities");
    let [few, many] = [15_000, 150_000].map(|entities| {
        let ms = median(&times(7, workloads::load(entities)));
        let mib = peak_memory("entities", entities);
        println!("  {entities:7} {ms:6.0} ms, peak {mib:.1} MiB");
        (ms, mib)
    });
    println!("  {:.1} times the time, {:.1} times the memory", many.0 / few.0, many.1 / few.1);
}

fn reload() {
    println!("Loading a level with 30 MiB of models after a one-line save");
    let folder = tempfile::tempdir().expect("a temporary folder");
    for (name, is_warm) in [("cold", false), ("cached", true)] {
        println!("  {name:7} {:6.0} ms", median(&times(7, workloads::reload(folder.path(), is_warm))));
    }
}

fn statues() {
    let model = env::var_os("BUNNY").unwrap_or("/usr/share/glmark2/models/bunny.obj".into());
    println!("Loading 25 Stanford bunnies");
    if !fs::exists(&model).unwrap_or(false) {
        return println!("  not run: install glmark2-data, or set BUNNY to the model's absolute path");
    }
    let folder = tempfile::tempdir().expect("a temporary folder");
    let [alone, both] = [false, true]
        .map(|navigates| median(&times(9, workloads::statues(model.as_ref(), folder.path(), navigates))));
    println!("  {alone:.0} ms alone, {both:.0} ms with navigation: {:.1} times", both / alone);
}

/// MiB, in a process that does nothing else. It is NaN where there is no `/proc`.
fn peak_memory(what: &str, count: usize) -> f64 {
    let mut child = Command::new(env::current_exe().expect("its own path"));
    let output = child.args(["memory", what, &count.to_string()]).output().expect("it can run itself");
    String::from_utf8_lossy(&output.stdout).trim().parse().map_or(f64::NAN, |kib: f64| kib / 1024.0)
}

fn print_peak_memory(what: &str, count: usize) {
    match what {
        "entities" => workloads::load(count)(),
        _ => drop(times(60, workloads::swarm_tick("arena", count as u32))),
    }
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    println!("{}", peak.unwrap_or_default());
}

/// The milliseconds that one copy of 36 MB takes, which is the unit for a million bunnies.
fn copy_ms() -> impl FnMut() -> f64 {
    let (from, mut to) = (vec![1_u8; 36_000_000], vec![2_u8; 36_000_000]);
    move || median(&times(5, || black_box(&mut to).copy_from_slice(black_box(&from))))
}

/// The median of each measure. They take turns, so that a change in the machine's speed affects all alike.
fn interleaved<const N: usize>(rounds: usize, mut measures: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    let rows: Vec<_> = (0..rounds).map(|_| measures.each_mut().map(|measure| measure())).collect();
    std::array::from_fn(|i| {
        let mut column: Vec<_> = rows.iter().map(|row| row[i]).collect();
        column.sort_by(f64::total_cmp);
        median(&column)
    })
}

fn swarm() {
    println!("A swarm's tick, on {} threads", rayon::current_num_threads());
    let tick_ms = |level, count| {
        let mut tick = workloads::swarm_tick(level, count);
        // Distant tiles are steered once in 32 ticks, so the mean of that many is the fair figure.
        move || times(32, &mut tick).iter().sum::<f64>() / 32.0
    };
    let [million, copy] = interleaved(9, [&mut tick_ms("arena", 1_000_000), &mut copy_ms()]);
    println!("  a million: {million:.2} ms, which is {:.2} copies of 36 MB at {copy:.2} ms", million / copy);
    let [mut arena, mut meadow, mut town] = ["arena", "meadow", "town"].map(|level| tick_ms(level, 10_000));
    let [arena, meadow, town] = interleaved(9, [&mut arena, &mut meadow, &mut town]);
    for (level, ms) in [("meadow", meadow), ("town", town)] {
        println!(
            "  10,000 on {level}: {ms:.2} ms, which is {:.2} times the arena's {arena:.2} ms",
            ms / arena
        );
    }
    let mib = peak_memory("bunnies", 1_000_000) - peak_memory("bunnies", 100_000);
    println!("  {:.0} bytes for each bunny", mib * 1024.0 * 1024.0 / 900_000.0);
}

fn frame() {
    println!("The main thread's work for a frame of a million, on the GPU's path");
    let mut draw = workloads::swarm_frame(1_000_000);
    let [ms, copy] = interleaved(35, [&mut || draw().as_secs_f64() * 1000.0, &mut copy_ms()]);
    println!("  {ms:.2} ms, which is {:.2} copies of 36 MB at {copy:.2} ms", ms / copy);
}

fn horde() {
    println!("A minute of Horde from 100,000, with eight bots, on {} threads", rayon::current_num_threads());
    let ticks = times(3600, workloads::horde_tick(100_000));
    let (median, p99) = (median(&ticks), ticks[ticks.len() * 99 / 100]);
    println!("  median {median:.2} ms, p99 {p99:.2} ms, which is {:.2} of a tick", p99 * 0.06);
}

fn stampede() {
    // The stampede takes this long to reach the players.
    const WARM_UP_SECONDS: usize = 10;
    const SECONDS: usize = 45;
    println!(
        "{SECONDS} s of a stampede against eight late builds, on {} threads",
        rayon::current_num_threads()
    );
    let folder = tempfile::tempdir().expect("a temporary folder");
    let replay = folder.path().join("run.replay");
    let replay_kib = || fs::metadata(&replay).expect("it is being recorded").len() as f64 / 1024.0;
    let rules = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/stampede.toml");
    let mut game = workloads::Stampede::new(&rules, &replay);
    times(60 * WARM_UP_SECONDS, || _ = game.tick());

    let (kib_before, mut herds) = (replay_kib(), Vec::new());
    let ticks = times(60 * SECONDS, || herds.push(game.tick()));
    let (median, p99) = (median(&ticks), ticks[ticks.len() * 99 / 100]);
    println!("  median {median:.2} ms, p99 {p99:.2} ms, which is {:.2} of a tick", p99 * 0.06);
    let range = |figure: fn(&workloads::Herd) -> u32| {
        let mut values: Vec<_> = herds.iter().map(figure).collect();
        values.sort_unstable();
        format!("{} to {} (median {})", values[0], values[values.len() - 1], values[values.len() / 2])
    };
    println!("  {} attack, in a herd of {}", range(|it| it.attackers), range(|it| it.size));
    let pops = herds[herds.len() - 1].pops - herds[0].pops;
    let kib = (replay_kib() - kib_before) / SECONDS as f64;
    println!("  {} pops and {kib:.1} KiB of replay a second", pops / SECONDS as u32);
}

fn mods() {
    println!("Five seconds of Horde under extreme mods, with eight players who fire everything");
    let usual = median(&times(300, workloads::modded_tick("")));
    println!("  no mod: median {usual:.2} ms");
    for (name, rules) in workloads::extreme_mods() {
        let ticks = times(300, workloads::modded_tick(&rules));
        let (median, slowest) = (median(&ticks), ticks[ticks.len() - 1]);
        println!(
            "  {name:14} median {median:5.1} ms, slowest {slowest:5.1} ms, which is {:.0} usual ticks",
            slowest / usual
        );
    }
}

fn seek() {
    println!("A replay of a whole run of Horde");
    let folder = tempfile::tempdir().expect("a temporary folder");
    let file = folder.path().join("run.replay");
    let (length, mut seek) = workloads::horde_replay(&file);
    let mut ticks = (1..).map(|i| length / 41 * (i * 17 % 41));
    let seeks = times(40, || seek(ticks.next().expect("it has no end")));
    let mib = fs::metadata(&file).expect("it was recorded").len() as f64 / (1024.0 * 1024.0);
    println!("  {} s in {mib:.1} MiB; a seek takes {:.0} to {:.0} ms", length / 60, seeks[0], seeks[39]);
}
