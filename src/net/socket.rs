//! Datagrams in and out, with no blocking and no errors.

use std::io;
use std::net::{SocketAddr, UdpSocket};

/// Some VPNs drop larger datagrams.
pub const MAX_DATAGRAM: usize = 1300;
/// Bounds how long a flood can delay a tick.
const MAX_READS_PER_TICK: usize = 2048;

pub type Datagram = (SocketAddr, Vec<u8>);

pub struct Socket(UdpSocket);

impl Socket {
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self(socket))
    }

    /// A socket that receives only from `host`.
    pub fn connect(host: SocketAddr) -> io::Result<Self> {
        let any = if host.is_ipv4() { [0; 4].into() } else { [0_u8; 16].into() };
        let socket = Self::bind(SocketAddr::new(if host.ip().is_loopback() { host.ip() } else { any }, 0))?;
        socket.0.connect(host)?;
        Ok(socket)
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    pub fn receive(&self) -> Vec<Datagram> {
        drain(|buffer| self.0.recv_from(buffer))
    }

    /// A datagram that cannot be sent is treated as lost.
    pub fn send_to(&self, address: SocketAddr, bytes: &[u8]) {
        if bytes.len() <= MAX_DATAGRAM {
            let _ = self.0.send_to(bytes, address);
        }
    }

    /// For a socket made by `connect`.
    pub fn send(&self, bytes: &[u8]) {
        if bytes.len() <= MAX_DATAGRAM {
            let _ = self.0.send(bytes);
        }
    }
}

/// Reads on past errors: Windows reports a vanished peer, or an oversized datagram, as a failed read.
pub fn drain(mut read: impl FnMut(&mut [u8]) -> io::Result<(usize, SocketAddr)>) -> Vec<Datagram> {
    let (mut buffer, mut datagrams) = ([0; MAX_DATAGRAM + 1], Vec::new());
    for _ in 0..MAX_READS_PER_TICK {
        match read(&mut buffer) {
            Ok((length @ 1..=MAX_DATAGRAM, from)) => datagrams.push((from, buffer[..length].to_vec())),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
            _ => {}
        }
    }
    datagrams
}

/// Whether there is room for the sequence number and the tag. `renetcode2` panics if there is not.
pub fn is_well_framed(datagram: &[u8]) -> bool {
    let sequence_bytes = datagram.first().map_or(0, |prefix| usize::from(prefix >> 4));
    sequence_bytes <= 8 && datagram.len() > sequence_bytes + 16
}
