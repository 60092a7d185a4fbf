//! All that a client has been told so far.

use std::time::Duration;

use anyhow::Result;

use super::link::Link;
use super::message::{News, Update};
use super::parcel::{Delivery, Download};
use super::timeline::{MAX_EVENTS, Timeline};
use crate::game::Event;

pub struct Session {
    pub link: Link,
    pub download: Download,
    pub timeline: Timeline,
    // These three wait here to be taken.
    pub level: Option<Delivery>,
    pub update: Option<Update>,
    pub events: Vec<(u32, Event)>,
}

impl Session {
    pub fn new(link: Link) -> Self {
        Self {
            link,
            download: Download::default(),
            timeline: Timeline::default(),
            level: None,
            update: None,
            events: Vec::new(),
        }
    }

    pub fn receive(&mut self, elapsed: Duration) -> Result<()> {
        self.link.receive(elapsed)?;
        self.read_messages().map_err(|offence| self.link.blame(offence))?;
        self.level = self.download.poll()?.or(self.level.take());
        Ok(())
    }

    fn read_messages(&mut self) -> Result<()> {
        let channels = &mut self.link.channels;
        while let Some(update) = channels.receive::<Update>()? {
            if self.timeline.add(update.snapshot.clone()) {
                self.update = Some(update);
            }
        }
        while let Some(news) = channels.receive()? {
            match news {
                News::Events(events) => self.events.extend(events),
                News::Roster(tick, roster) => self.timeline.add_roster(tick, roster),
            }
            self.events.truncate(MAX_EVENTS);
        }
        while let Some(piece) = channels.receive()? {
            self.download.add(piece)?;
        }
        Ok(())
    }
}
