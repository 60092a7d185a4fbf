//! The seats that are kept for guests who have gone, and may come back.

use std::collections::BTreeMap;
use std::net::IpAddr;

use super::REJOIN_TICKS;
use super::player_key::Ticket;
use crate::game::PlayerId;

struct Reservation {
    ticket: Ticket,
    address: IpAddr,
    /// One who chose to leave gives way to a newcomer if there is no other seat.
    has_chosen: bool,
    ticks_left: u32,
}

#[derive(Default)]
pub struct Reservations(BTreeMap<PlayerId, Reservation>);

impl Reservations {
    pub fn add(&mut self, id: PlayerId, ticket: Ticket, address: IpAddr, has_chosen: bool) {
        self.0.insert(id, Reservation { ticket, address, has_chosen, ticks_left: REJOIN_TICKS });
    }

    pub fn holds(&self, id: PlayerId) -> bool {
        self.0.contains_key(&id)
    }

    pub fn release(&mut self, id: PlayerId) {
        self.0.remove(&id);
    }

    /// Ends the reservation that has this ticket, and returns its seat.
    pub fn claim(&mut self, ticket: Ticket) -> Option<PlayerId> {
        self.0.extract_if(.., |_, it| it.ticket == ticket).next().map(|(id, _)| id)
    }

    /// Ends the oldest reservation that gives way to a newcomer, and returns its seat.
    pub fn give_way(&mut self) -> Option<PlayerId> {
        let (&id, _) = self.0.iter().filter(|(_, it)| it.has_chosen).min_by_key(|(_, it)| it.ticks_left)?;
        self.release(id);
        Some(id)
    }

    /// Call it once a tick. Returns the seats whose time has run out.
    pub fn tick(&mut self) -> Vec<PlayerId> {
        self.0.values_mut().for_each(|it| it.ticks_left -= 1);
        self.0.extract_if(.., |_, it| it.ticks_left == 0).map(|(id, _)| id).collect()
    }

    /// Of those who lost their connection.
    pub fn dropped_addresses(&self) -> impl Iterator<Item = IpAddr> {
        self.0.values().filter(|it| !it.has_chosen).map(|it| it.address)
    }
}
