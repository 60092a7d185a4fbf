//! Gathers a game's ticks into segments, and queues them for the writer thread.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::chunks;
use super::writer::{Encoder, Job, WriteQueue};
use crate::assets::{Output, Shareable};
use crate::game::{self, PlayerId};
use crate::protocol::{
    EnemyModel, Event, Header, Names, Roster, Segment, Snapshot, Step, sample_crowd, thin_events,
};
use crate::rules::Rules;

const TICKS_PER_SNAPSHOT: u32 = 3;
const TICKS_PER_CROWD_SAMPLE: u32 = 24;
/// A recording is given up when its writer is this far behind.
const MAX_LAG: Duration = Duration::from_secs(60);

/// The result of one tick.
#[derive(Clone, Copy)]
pub struct Tick<'a> {
    pub snapshot: &'a Snapshot,
    /// What that was made from, for its crowd.
    pub source: &'a game::Snapshot,
    pub events: &'a [Event],
    pub roster: &'a game::Roster,
    /// Present if the rules run on this machine.
    pub step: Option<&'a Step>,
}

/// After an error it must be dropped. Dropping does not wait, and loses what [`finish`](Self::finish) would
/// have written.
pub struct Recorder {
    path: PathBuf,
    queue: WriteQueue,
    segment: Segment,
    /// Those since the last snapshot that was stored.
    events: Vec<Event>,
    /// Its tick counts from the start of the recording.
    latest: Snapshot,
    roster: game::Roster,
    /// The crowd is sampled around this player.
    followed: PlayerId,
}

impl Recorder {
    /// Writes the start of the replay before it returns. An earlier replay is replaced only once that is done.
    pub fn create(
        path: &Path,
        header: &Header,
        level: &Shareable,
        rules: &Rules,
        enemy_model: Option<(EnemyModel, &Shareable)>,
        (snapshot, roster): (Snapshot, &game::Roster),
    ) -> Result<Self> {
        let latest = Snapshot { tick: 0, ..snapshot };
        let segment =
            Segment::starting_with(latest.clone(), Roster::new(0, roster), Names::new(&latest, rules));
        let start = || {
            let bundles = [level].into_iter().chain(enemy_model.as_ref().map(|&(_, bundle)| bundle));
            let inputs = bundles.flat_map(|bundle| bundle.provenance.read());
            let refusal = "that would overwrite a file that is not a replay; choose another name";
            let output = Output::new(path, inputs, is_replay, refusal)?;
            let mut bytes = Vec::new();
            let mut encoder = Encoder::start(&mut bytes, header, enemy_model.as_ref())?;
            encoder.write_level(&mut bytes, level)?;
            encoder.write_segment(&mut bytes, &segment)?;
            WriteQueue::spawn(encoder, output.write(&bytes)?, MAX_LAG)
        };
        let queue = start().with_context(|| cannot_record(path))?;
        Ok(Self {
            path: path.to_owned(),
            queue,
            segment,
            events: Vec::new(),
            latest,
            roster: roster.clone(),
            followed: header.players.first().copied().unwrap_or(0),
        })
    }

    pub fn add(&mut self, Tick { snapshot, source, events, roster, step }: Tick) -> Result<()> {
        let tick = self.latest.tick + 1;
        self.latest = Snapshot { tick, ..snapshot.clone() };
        self.events.extend(events.iter().map(|&event| Event { tick, ..event }));
        self.segment.steps.extend(step.cloned());
        if *roster != self.roster {
            self.roster = roster.clone();
            self.segment.rosters.push(Roster::new(tick, roster));
        }
        if tick.is_multiple_of(TICKS_PER_SNAPSHOT) {
            self.store_latest();
        }
        let is_first = self.segment.crowds.is_empty();
        if is_first || tick % TICKS_PER_CROWD_SAMPLE == 1 {
            let focus = source.player(self.followed).or(source.players.first()).map(|player| player.position);
            self.segment.crowds.extend(sample_crowd(tick, source, focus.unwrap_or_default(), is_first));
        }
        let result =
            if tick.is_multiple_of(Segment::MAX_TICKS) { self.end_segment() } else { self.queue.check() };
        result.with_context(|| cannot_record(&self.path))
    }

    pub fn reload(&mut self, level: &Shareable, rules: &Rules) -> Result<()> {
        let result = self.end_segment().and_then(|()| self.queue.push(Job::Reload(level.clone())));
        self.segment.names = Names::new(&self.latest, rules);
        result.with_context(|| cannot_record(&self.path))
    }

    /// Waits until everything added so far is in the file.
    pub fn finish(&mut self) -> Result<()> {
        self.end_segment().and_then(|()| self.queue.finish()).with_context(|| cannot_record(&self.path))
    }

    fn store_latest(&mut self) {
        // The viewer runs such a game again, and needs the stored events only until that has caught up.
        if self.latest.mode_info().has_crowd {
            thin_events(&mut self.events, self.followed);
        }
        self.segment.events.append(&mut self.events);
        self.segment.snapshots.pop_if(|last| last.tick == self.latest.tick);
        self.segment.snapshots.push(self.latest.clone());
    }

    fn end_segment(&mut self) -> Result<()> {
        let tick = self.latest.tick;
        if self.segment.snapshots[0].tick == tick {
            return Ok(());
        }
        self.store_latest();
        let roster = Roster::new(tick, &self.roster);
        let next = Segment::starting_with(self.latest.clone(), roster, self.segment.names.clone());
        let segment = std::mem::replace(&mut self.segment, next);
        self.queue.push(Job::Segment(Box::new(segment)))
    }
}

fn cannot_record(path: &Path) -> String {
    format!("cannot record to {}", path.display())
}

fn is_replay(path: &Path) -> bool {
    File::open(path).is_ok_and(chunks::has_signature)
}
