//! Round trips through each encoding.

mod coverage;
mod properties;
mod round_trips;
mod samples;
mod thinning;
