//! A seeded lossy network between one client and its host.

use std::net::{SocketAddr, UdpSocket};

use super::loopback;
use crate::game::{Random, TICK};

#[derive(Clone, Copy)]
pub struct Conditions {
    /// Seconds each way. Jitter of more than a tick reorders datagrams.
    pub delay: f32,
    pub jitter: f32,
    pub loss: f32,
    pub duplication: f32,
}

pub const PERFECT: Conditions = Conditions { delay: 0.0, jitter: 0.0, loss: 0.0, duplication: 0.0 };
pub const LOSSY: Conditions = Conditions { delay: 0.075, jitter: 0.03, loss: 0.05, duplication: 0.05 };

pub struct Relay {
    pub conditions: Conditions,
    socket: UdpSocket,
    host: SocketAddr,
    client: Option<SocketAddr>,
    random: Random,
    /// Each with its remaining delay, in seconds.
    in_transit: Vec<(f32, SocketAddr, Vec<u8>)>,
    /// Every datagram, and whether it was bound for the client.
    pub log: Vec<(bool, Vec<u8>)>,
}

impl Relay {
    pub fn new(host: SocketAddr, conditions: Conditions, seed: u64) -> Self {
        let socket = UdpSocket::bind(loopback()).unwrap();
        socket.set_nonblocking(true).unwrap();
        Self {
            conditions,
            socket,
            host,
            client: None,
            random: Random::new(seed, 0),
            in_transit: Vec::new(),
            log: Vec::new(),
        }
    }

    pub fn address(&self) -> SocketAddr {
        self.socket.local_addr().unwrap()
    }

    pub fn step(&mut self) {
        for (left, ..) in &mut self.in_transit {
            *left -= TICK;
        }
        let mut buffer = [0; 4096];
        while let Ok((length, from)) = self.socket.recv_from(&mut buffer) {
            let is_down = from == self.host;
            let to = if is_down { self.client.unwrap() } else { self.host };
            self.client.get_or_insert(from);
            self.log.push((is_down, buffer[..length].to_vec()));
            let Conditions { delay, jitter, loss, duplication } = self.conditions;
            let copies =
                if self.random.chance(loss) { 0 } else { 1 + u8::from(self.random.chance(duplication)) };
            for _ in 0..copies {
                self.in_transit.push((delay + self.random.within(jitter), to, buffer[..length].to_vec()));
            }
        }
        for (_, to, datagram) in self.in_transit.extract_if(.., |(left, ..)| *left < TICK / 2.0) {
            self.socket.send_to(&datagram, to).unwrap();
        }
    }

    /// Bytes toward the client, with their UDP and IP headers.
    pub fn bytes_down(&self) -> usize {
        self.log.iter().filter(|(is_down, _)| *is_down).map(|(_, datagram)| datagram.len() + 28).sum()
    }

    pub fn largest(&self) -> usize {
        self.log.iter().map(|(_, datagram)| datagram.len()).max().unwrap()
    }
}
