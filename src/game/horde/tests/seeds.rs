//! Plays many seeds of a map side by side.

use std::sync::atomic::{AtomicU64, Ordering};

/// A built-in level, and the number of seeds that its goals are checked on.
#[derive(Clone, Copy)]
pub struct Map(pub &'static str, pub u64);

/// Plays each seed on a thread of its own, because within a run the tiles are too few to share out well.
pub fn for_seeds<T: Send>(seeds: u64, play: impl Fn(u64) -> T + Sync) -> Vec<T> {
    let alone =
        |seed| (seed, rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| play(seed)));
    let next = AtomicU64::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&seed| seed < seeds);
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let worker = |_| scope.spawn(|| Vec::from_iter(std::iter::from_fn(take).map(alone)));
        let workers: Vec<_> = (0..rayon::current_num_threads()).map(worker).collect();
        workers.into_iter().flat_map(|it| it.join().unwrap()).collect()
    });
    results.sort_by_key(|&(seed, _)| seed);
    results.into_iter().map(|(_, result)| result).collect()
}
