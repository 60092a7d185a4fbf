//! A seeded lossy network between one client and its host.

use std::cell::Cell;
use std::net::{SocketAddr, UdpSocket};
use std::rc::Rc;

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

/// A slow link from the host, with a router's queue before it. Several relays may share one.
pub struct Bottleneck {
    pub bits_per_second: f32,
    /// A datagram that would wait longer than this many seconds is dropped.
    pub queue: f32,
    /// The seconds that it will take to send what is queued.
    pub backlog: Cell<f32>,
}

impl Bottleneck {
    pub fn new(bits_per_second: f32, queue: f32) -> Rc<Self> {
        Rc::new(Self { bits_per_second, queue, backlog: Cell::new(0.0) })
    }

    /// Call it once a tick.
    pub fn step(&self) {
        self.backlog.set((self.backlog.get() - TICK).max(0.0));
    }

    /// Returns how long the datagram waits.
    fn admit(&self, bytes: usize) -> Option<f32> {
        let wait = self.backlog.get() + (bytes + 28) as f32 * 8.0 / self.bits_per_second;
        (wait <= self.queue).then(|| self.backlog.set(wait)).map(|()| wait)
    }
}

pub struct Relay {
    pub bottleneck: Option<Rc<Bottleneck>>,
    pub conditions: Conditions,
    /// Toward the client, and toward the host.
    sockets: [UdpSocket; 2],
    host: SocketAddr,
    client: Option<SocketAddr>,
    random: Random,
    /// Each with its remaining delay, in seconds.
    in_transit: Vec<(f32, SocketAddr, Vec<u8>)>,
    /// Every datagram, and whether it was bound for the client.
    pub log: Vec<(bool, Vec<u8>)>,
}

fn open_socket() -> UdpSocket {
    let socket = UdpSocket::bind(loopback()).unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

impl Relay {
    pub fn new(host: SocketAddr, conditions: Conditions, seed: u64) -> Self {
        Self {
            bottleneck: None,
            conditions,
            sockets: [open_socket(), open_socket()],
            host,
            client: None,
            random: Random::new(seed, 0),
            in_transit: Vec::new(),
            log: Vec::new(),
        }
    }

    pub fn address(&self) -> SocketAddr {
        self.sockets[0].local_addr().unwrap()
    }

    pub fn step(&mut self) {
        for (left, ..) in &mut self.in_transit {
            *left -= TICK;
        }
        let mut buffer = [0; 4096];
        while let Some((length, from)) =
            self.sockets.iter().find_map(|socket| socket.recv_from(&mut buffer).ok())
        {
            let is_down = from == self.host;
            let to = if is_down { self.client.unwrap() } else { self.host };
            // A client that calls again has a new port, and as behind a NAT, the host sees a new one too.
            if !is_down && self.client.replace(from).is_some_and(|old| old != from) {
                self.sockets[1] = open_socket();
            }
            self.log.push((is_down, buffer[..length].to_vec()));
            let Conditions { delay, jitter, loss, duplication } = self.conditions;
            let bottleneck = self.bottleneck.as_ref().filter(|_| is_down);
            let Some(wait) = bottleneck.map_or(Some(0.0), |link| link.admit(length)) else { continue };
            let copies =
                if self.random.chance(loss) { 0 } else { 1 + u8::from(self.random.chance(duplication)) };
            for _ in 0..copies {
                self.in_transit.push((
                    wait + delay + self.random.within(jitter),
                    to,
                    buffer[..length].to_vec(),
                ));
            }
        }
        for (_, to, datagram) in self.in_transit.extract_if(.., |(left, ..)| *left < TICK / 2.0) {
            self.sockets[usize::from(to == self.host)].send_to(&datagram, to).unwrap();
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
