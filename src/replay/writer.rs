//! Encodes, compresses and writes a replay's records, on a thread of its own once the game has begun.

use std::collections::{BTreeSet, VecDeque};
use std::io::Write;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::chunks::{self, Kind, MAX_INFLATED_FILES};
use crate::assets::{ContentHash, Shareable};
use crate::protocol::{EnemyModel, File, Header, Manifest, Message, Segment};

/// The first reload after this much file data ends the recording, so that editing cannot fill the disk.
const MAX_FILE_BYTES: usize = 128 << 20;
const MAX_PENDING_JOBS: usize = 1024;
const WRITER_STOPPED: &str = "the writer has stopped";

/// Turns records into chunks, and remembers which files the replay already holds.
#[derive(Default)]
pub struct Encoder {
    tick: u32,
    manifest: Manifest,
    stored_files: BTreeSet<ContentHash>,
    file_bytes: usize,
    inflated_bytes: usize,
}

impl Encoder {
    /// Writes everything that precedes the first level.
    pub fn start(
        out: &mut impl Write,
        header: &Header,
        model: Option<&(EnemyModel, &Shareable)>,
    ) -> Result<Self> {
        let mut encoder = Self::default();
        chunks::write_signature(out)?;
        chunks::write(out, Kind::HEADER, 0, &header.encode_to_vec())?;
        if let Some((model, bundle)) = model {
            encoder.write_new_files(out, bundle)?;
            chunks::write(out, Kind::ENEMY_MODEL, 0, &model.encode_to_vec())?;
        }
        Ok(encoder)
    }

    pub fn write_level(&mut self, out: &mut impl Write, level: &Shareable) -> Result<()> {
        self.write_new_files(out, level)?;
        let previous = std::mem::replace(&mut self.manifest, Manifest::of(level));
        chunks::write(out, Kind::LEVEL, self.tick, &self.manifest.delta_from(&previous).encode_to_vec())
    }

    pub fn write_segment(&mut self, out: &mut impl Write, segment: &Segment) -> Result<()> {
        let record = segment.encode();
        ensure!(record.len() <= Segment::MAX_BYTES, "the game has too many entities");
        self.tick = segment.snapshots.last().map_or(self.tick, |snapshot| snapshot.tick);
        chunks::write(out, Kind::SEGMENT, self.tick, &record)
    }

    fn write_new_files(&mut self, out: &mut impl Write, bundle: &Shareable) -> Result<()> {
        for blob in bundle.files.values().filter(|blob| self.stored_files.insert(blob.hash())) {
            let may_deflate = self.inflated_bytes + blob.len() <= MAX_INFLATED_FILES;
            let file = if may_deflate { File::compressed(blob) } else { File::uncompressed(blob) };
            self.inflated_bytes += if file.is_deflated { blob.len() } else { 0 };
            self.file_bytes += file.data.len();
            chunks::write(out, Kind::FILE, self.tick, &file.encode_to_vec())?;
        }
        Ok(())
    }

    fn run(&mut self, out: &mut impl Write, job: Job) -> Result<()> {
        match job {
            Job::Segment(segment) => self.write_segment(out, &segment),
            Job::Reload(level) => {
                ensure!(self.file_bytes < MAX_FILE_BYTES, "it has grown past {} MiB", MAX_FILE_BYTES >> 20);
                self.write_level(out, &level)
            }
        }
    }
}

pub enum Job {
    Segment(Box<Segment>),
    Reload(Shareable),
}

/// A bounded queue of jobs for the writer thread, which stops at its first error or when this is dropped.
pub struct WriteQueue {
    jobs: Sender<Job>,
    /// One for each job, in order.
    results: Receiver<Result<()>>,
    /// When each unfinished job was queued.
    pending: VecDeque<Instant>,
    max_lag: Duration,
}

impl WriteQueue {
    /// The queue fails once a job has waited for `max_lag`.
    pub fn spawn(
        mut encoder: Encoder,
        mut out: impl Write + Send + 'static,
        max_lag: Duration,
    ) -> Result<Self> {
        let ((jobs, queued), (finished, results)) = (mpsc::channel(), mpsc::channel());
        std::thread::Builder::new().name("replay writer".to_owned()).spawn(move || {
            for job in queued {
                let result = encoder.run(&mut out, job);
                let has_failed = result.is_err();
                if finished.send(result).is_err() || has_failed {
                    break;
                }
            }
        })?;
        Ok(Self { jobs, results, pending: VecDeque::new(), max_lag })
    }

    /// Waits only if the queue is full. A game in real time reaches `max_lag` long before that, so this
    /// slows only a headless run that outpaces the writer.
    pub fn push(&mut self, job: Job) -> Result<()> {
        self.wait_until_at_most(MAX_PENDING_JOBS - 1)?;
        self.pending.push_back(Instant::now());
        // If the thread has stopped, its error is among the results.
        let _ = self.jobs.send(job);
        Ok(())
    }

    /// Reports a failed or overdue job, without waiting.
    pub fn check(&mut self) -> Result<()> {
        self.wait_until_at_most(MAX_PENDING_JOBS)
    }

    /// Waits for every job, however long the disk takes.
    pub fn finish(&mut self) -> Result<()> {
        while self.pending.pop_front().is_some() {
            self.results.recv().context(WRITER_STOPPED)??;
        }
        Ok(())
    }

    fn wait_until_at_most(&mut self, jobs: usize) -> Result<()> {
        while let Some(oldest) = self.pending.front() {
            let time_left = self.max_lag.saturating_sub(oldest.elapsed());
            let timeout = if self.pending.len() > jobs { time_left } else { Duration::ZERO };
            match self.results.recv_timeout(timeout) {
                Ok(result) => result?,
                Err(RecvTimeoutError::Disconnected) => bail!(WRITER_STOPPED),
                Err(RecvTimeoutError::Timeout) if timeout == time_left => bail!("the disk is not keeping up"),
                Err(RecvTimeoutError::Timeout) => break,
            }
            self.pending.pop_front();
        }
        Ok(())
    }
}
