//! Something that is worked out from the level on a worker, and again after each edit.

use std::sync::Arc;
use std::thread::JoinHandle;

use crate::game::LoadedLevel;

#[derive(Default)]
pub struct Analysis<T> {
    /// It lags the level while the worker runs.
    pub newest: Option<T>,
    /// What the last worker was given.
    analysed: Option<Arc<LoadedLevel>>,
    worker: Option<JoinHandle<T>>,
}

impl<T: Send + 'static> Analysis<T> {
    /// Call it once a frame. One worker runs at a time, so a run of edits costs no more than its last.
    pub fn update(&mut self, loaded: &Arc<LoadedLevel>, analyse: fn(&Arc<LoadedLevel>) -> T) {
        if let Some(worker) = self.worker.take_if(|worker| worker.is_finished()) {
            self.newest = worker.join().ok();
        }
        let is_analysed = self.analysed.as_ref().is_some_and(|level| Arc::ptr_eq(level, loaded));
        if !is_analysed && self.worker.is_none() {
            let level = loaded.clone();
            self.worker = Some(std::thread::spawn(move || analyse(&level)));
            self.analysed = Some(loaded.clone());
        }
    }
}
