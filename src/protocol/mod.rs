//! The only types that are stored or sent.
