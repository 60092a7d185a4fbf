#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bunnyroids::fuzzing::map(bytes));
