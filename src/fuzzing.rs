//! The entry points of the fuzzers in `fuzz/`. Each reads any bytes as a file or a message, and must not panic.

use std::sync::{Arc, LazyLock};

use crate::assets::{BUILT_IN, Bundle, DecodedModel, Files, Loader, Problems, built_in_names};
pub use crate::net::fuzz_message as message;
pub use crate::replay::fuzz_replay as replay;

const TRIANGLE: &[u8] = b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3";

/// The built-in files are all replaced by a triangle, because reading the real ones would take all the time.
fn files(files: &[(&str, &[u8])]) -> Files {
    static NAMES: LazyLock<Vec<String>> =
        LazyLock::new(|| built_in_names().map(|name| format!("{BUILT_IN}{name}")).collect());
    let stand_ins = NAMES.iter().map(|name| (name.as_str(), TRIANGLE));
    Files::in_memory(Arc::new(Bundle::of(&files.iter().copied().chain(stand_ins).collect::<Vec<_>>())))
}

/// Whoever shows a problem cuts its line at the span.
fn check_spans(problems: &Problems) {
    assert!(problems.list().iter().all(|problem| problem.source.get(problem.span.clone()).is_some()));
}

fn model(files: Files) {
    let mut loader = Loader::new(files);
    match DecodedModel::load_main(&mut loader) {
        Some(decoded) => assert!(decoded.model.area().is_finite()),
        None => assert!(loader.problems.errors() > 0),
    }
    check_spans(&loader.problems);
}

pub fn level(bytes: &[u8]) {
    let loaded = crate::level::load(files(&[("a.level", bytes), ("a.obj", TRIANGLE)]));
    assert!(loaded.level.starts[0].position.is_finite());
    check_spans(&loaded.problems);
}

pub fn obj(bytes: &[u8]) {
    model(files(&[("a.obj", bytes), ("a.mtl", b"newmtl a\nKd 1 0 0")]));
}

pub fn mtl(bytes: &[u8]) {
    model(files(&[("a.obj", TRIANGLE), ("a.mtl", bytes)]));
}

pub fn gltf(bytes: &[u8]) {
    model(files(&[("a.gltf", bytes), ("a.bin", &[0; 256])]));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_seeds_reach_the_end_of_their_readers() {
        let seed = include_bytes!("../fuzz/seeds/gltf/triangle.gltf");
        for files in [files(&[("a.gltf", seed), ("a.bin", &[0; 256])]), files(&[("a.obj", TRIANGLE)])] {
            assert_eq!(
                DecodedModel::load_main(&mut Loader::new(files)).map(|it| it.model.triangle_count()),
                Some(1)
            );
        }
    }
}
