//! Runs one load at a time on a worker thread. Only the newest request counts.

use std::thread::{self, JoinHandle};

/// A load cannot be interrupted, so a new request waits for the one that runs, whose result is then dropped.
pub struct LoadQueue<T> {
    running: Option<JoinHandle<T>>,
    /// Whether the result of the running load is still wanted.
    is_wanted: bool,
    queued: Option<Box<dyn FnOnce() -> T + Send>>,
}

impl<T: Send + 'static> LoadQueue<T> {
    pub fn new() -> Self {
        Self { running: None, is_wanted: false, queued: None }
    }

    /// It replaces every earlier request. `poll` starts it.
    pub fn request(&mut self, load: impl FnOnce() -> T + Send + 'static) {
        self.cancel();
        self.queued = Some(Box::new(load));
    }

    pub fn cancel(&mut self) {
        (self.is_wanted, self.queued) = (false, None);
    }

    /// Returns the result of the newest request, once. It is an error if the load panicked. Never waits.
    pub fn poll(&mut self) -> Option<thread::Result<T>> {
        if let Some(finished) = self.running.take_if(|running| running.is_finished())
            && self.is_wanted
        {
            return Some(finished.join());
        }
        if self.running.is_none()
            && let Some(load) = self.queued.take()
        {
            (self.running, self.is_wanted) = (Some(thread::spawn(load)), true);
        }
        None
    }

    /// Stops a test's clock while a load runs.
    #[cfg(test)]
    pub fn wait(&self) {
        while self.running.as_ref().is_some_and(|running| !running.is_finished()) {
            thread::sleep(std::time::Duration::from_millis(1));
        }
    }
}

#[test]
fn of_forty_requests_during_a_load_only_the_last_runs() {
    use std::sync::mpsc::channel;
    let (mut loader, (release, released), (log, started)) = (LoadQueue::new(), channel(), channel());
    loader.request(move || released.recv().unwrap());
    assert!(loader.poll().is_none());
    for number in 1..=40 {
        let log = log.clone();
        loader.cancel();
        loader.request(move || {
            log.send(number).unwrap();
            number
        });
        assert!(loader.poll().is_none());
    }
    release.send(0).unwrap();
    let results = (0..3).filter_map(|_| {
        loader.wait();
        loader.poll().map(Result::unwrap)
    });
    assert_eq!(results.collect::<Vec<_>>(), [40]);
    assert_eq!(started.try_iter().collect::<Vec<_>>(), [40]);
}
