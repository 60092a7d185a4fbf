#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bunnyroids::fuzz_message(bytes));
