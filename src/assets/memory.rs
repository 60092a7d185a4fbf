//! Asks for a large job's memory before it starts, because a failed allocation inside it would abort.

use super::Problem;

/// Smaller jobs are not checked, and this much is left over for them.
const MARGIN: usize = 32 << 20;

/// The pages are reserved and released without being touched.
pub fn is_available(bytes: usize) -> bool {
    let mut trial = Vec::<u8>::new();
    let is_reserved = bytes < MARGIN / 8 || trial.try_reserve_exact(bytes.saturating_add(MARGIN)).is_ok();
    std::hint::black_box(trial);
    is_reserved
}

pub fn shortage(bytes: usize) -> String {
    format!("it needs about {} MiB of memory, and there is not that much", bytes >> 20)
}

pub fn ensure(file: &str, bytes: usize) -> Result<(), Box<Problem>> {
    if is_available(bytes) {
        return Ok(());
    }
    Err(Problem::in_file(file, shortage(bytes)).help("simplify it, or give the game more memory").into())
}
