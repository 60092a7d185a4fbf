//! Helpers for the tests of every module.

use proptest::test_runner::{Config, RngSeed};

/// The size of a test: `long` when `BUNNYROIDS_LONG` is set.
pub fn scaled<T>(short: T, long: T) -> T {
    if std::env::var_os("BUNNYROIDS_LONG").is_some() { long } else { short }
}

/// The same cases on every run, and a hundred times as many in the long form.
pub fn seeded_cases(count: u32) -> Config {
    let cases = scaled(count, 100 * count);
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

/// The error message of a result that must be an error.
#[track_caller]
pub fn failure<T>(result: anyhow::Result<T>) -> String {
    format!("{:#}", result.err().expect("it should have failed"))
}
