//! Shader hot reload, for a game that runs from a checkout. `build.rs` is the compiler: see there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// An editor's save can be several events, which come within this time of each other.
const SETTLE: Duration = Duration::from_millis(40);

/// SPIR-V by the name of its source file. It takes the place of what was built in.
#[derive(Clone, Default)]
pub struct ShaderCode(Arc<BTreeMap<String, Vec<u8>>>);

impl ShaderCode {
    pub(super) fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(Vec::as_slice)
    }
}

/// Equal only to its own clones, which is quick to check every frame.
impl PartialEq for ShaderCode {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

pub struct ShaderWatch {
    results: Receiver<Result<ShaderCode>>,
    _watcher: RecommendedWatcher,
}

impl ShaderWatch {
    /// `None` unless the binary is still where Cargo built it, and it or the working folder is in a checkout.
    pub fn start() -> Option<Self> {
        let binary = env::current_exe().ok()?;
        let compiler = Some(binary.parent()?.join(env!("SHADER_COMPILER"))).filter(|path| path.is_file())?;
        let working = env::current_dir().ok()?;
        let mut folders = working.ancestors().chain(binary.ancestors()).map(|folder| folder.join("shaders"));
        let sources: PathBuf = folders.find(|folder| folder.join("phong.glsl").is_file())?;

        let ((on_save, saves), (on_result, results)) = (channel(), channel());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| !event.kind.is_access()) {
                let _ = on_save.send(());
            }
        })
        .ok()?;
        watcher.watch(&sources, RecursiveMode::NonRecursive).ok()?;
        std::thread::spawn(move || {
            while saves.recv().is_ok() {
                while saves.recv_timeout(SETTLE).is_ok() {}
                let _ = on_result.send(compile(&compiler, &sources));
            }
        });
        Some(Self { results, _watcher: watcher })
    }

    /// The shaders after the latest save, or the compiler's message. Never waits.
    pub fn poll(&self) -> Option<Result<ShaderCode>> {
        self.results.try_iter().last()
    }
}

fn compile(compiler: &Path, sources: &Path) -> Result<ShaderCode> {
    let folder = tempfile::tempdir()?;
    let output = Command::new(compiler).args([sources, folder.path()]).output();
    let output = output.with_context(|| format!("cannot run {}", compiler.display()))?;
    let messages = [output.stdout, output.stderr].concat();
    let messages = String::from_utf8_lossy(&messages);
    // An error in a shared file is repeated for each shader, so the first is enough.
    let first = messages.lines().find(|line| line.contains(": error") || line.contains(": warning"));
    ensure!(messages.is_empty(), "{}", first.unwrap_or(&messages));
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry?.path();
        Ok((path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), fs::read(&path)?))
    };
    Ok(ShaderCode(Arc::new(fs::read_dir(folder.path())?.map(read).collect::<Result<_>>()?)))
}
