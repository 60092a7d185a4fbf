//! How a trace learns that a newer scene has taken its place.

/// Asked often, from any thread. Once it is false, the work is given up.
pub type IsWanted<'a> = &'a (dyn Fn() -> bool + Sync);
