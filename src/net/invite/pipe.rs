//! The game's datagrams, over one QUIC connection. Nothing here waits.

use std::task::{Context, Poll, Waker};

use iroh::endpoint::Connection;

use crate::net::socket::MAX_DATAGRAM;
use crate::protocol::Bytes;

/// Bounds how long a flood can delay a tick.
const MAX_READS_PER_TICK: usize = 256;

// The first byte of a QUIC datagram. On a path with a small MTU, the largest of the game's have to be cut in two.
const WHOLE: u8 = 0;
const FIRST_HALF: u8 = 1;
const SECOND_HALF: u8 = 2;

pub struct Pipe {
    connection: Connection,
    first_half: Option<Bytes>,
}

impl Pipe {
    pub fn new(connection: Connection) -> Self {
        Self { connection, first_half: None }
    }

    /// A datagram that cannot be sent is treated as lost.
    pub fn send(&self, datagram: &[u8]) {
        let send =
            |kind: u8, bytes: &[u8]| _ = self.connection.send_datagram([&[kind], bytes].concat().into());
        if Some(datagram.len()) < self.connection.max_datagram_size() {
            send(WHOLE, datagram);
        } else {
            let (first, second) = datagram.split_at(datagram.len() / 2);
            send(FIRST_HALF, first);
            send(SECOND_HALF, second);
        }
    }

    /// Halves that do not belong together fail the game's own decryption.
    pub fn receive(&mut self) -> Vec<Vec<u8>> {
        let mut datagrams = Vec::new();
        for _ in 0..MAX_READS_PER_TICK {
            let read = std::pin::pin!(self.connection.read_datagram());
            let Poll::Ready(Ok(bytes)) = read.poll(&mut Context::from_waker(Waker::noop())) else { break };
            match bytes.split_first() {
                Some((&WHOLE, whole)) => datagrams.push(whole.to_vec()),
                Some((&FIRST_HALF, _)) => self.first_half = Some(bytes.slice(1..)),
                Some((&SECOND_HALF, second)) => {
                    datagrams.extend(self.first_half.take().map(|first| [&first, second].concat()));
                }
                _ => {}
            }
        }
        datagrams.retain(|datagram| datagram.len() <= MAX_DATAGRAM);
        datagrams
    }

    pub fn is_relayed(&self) -> bool {
        !self.connection.paths().iter().any(|path| path.is_selected() && path.is_ip())
    }

    pub fn is_closed(&self) -> bool {
        self.connection.close_reason().is_some()
    }
}
