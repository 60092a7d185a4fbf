//! Datagrams in and out, with no blocking and no errors.

use std::io::{self, IoSliceMut};
use std::net::{IpAddr, SocketAddr, UdpSocket};

use quinn_udp::{RecvMeta, Transmit, UdpSocketState};
use socket2::{Domain, Type};

/// Some VPNs drop larger datagrams.
pub const MAX_DATAGRAM: usize = 1300;
/// Bounds how long a flood can delay a tick.
const MAX_READS_PER_TICK: usize = 2048;
/// With receive offload, one read returns a run of datagrams, of up to this size in all.
const MAX_READ_BYTES: usize = 1 << 16;

/// The two ends of a datagram. A client accepts a reply only from the address that it asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Route {
    pub peer: SocketAddr,
    /// The address that the peer asked, if the socket has several.
    pub local: Option<IpAddr>,
}

pub type Datagram = (Route, Vec<u8>);

/// The result of one read.
pub struct Read {
    pub route: Route,
    pub length: usize,
    /// The length of each datagram but the last, which may be shorter.
    pub stride: usize,
}

pub struct Socket {
    udp: UdpSocket,
    /// Reads and sets each datagram's local address (`IP_PKTINFO`). Only a wildcard socket needs it.
    packet_info: Option<UdpSocketState>,
}

impl Socket {
    /// Opens a server's socket. `[::]` takes IPv4 too.
    pub fn listen(address: SocketAddr) -> io::Result<Self> {
        let socket = Self::bind(address)?;
        Ok(if address.ip().is_unspecified() { socket.with_packet_info() } else { socket })
    }

    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = socket2::Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        if address.is_ipv6() {
            // The default differs between systems.
            socket.set_only_v6(false)?;
        }
        socket.bind(&address.into())?;
        socket.set_nonblocking(true)?;
        Ok(Self { udp: socket.into(), packet_info: None })
    }

    pub(super) fn with_packet_info(self) -> Self {
        let packet_info = UdpSocketState::new((&self.udp).into())
            .inspect_err(|error| log::warn!("some of this machine's addresses may not answer: {error}"));
        Self { packet_info: packet_info.ok(), ..self }
    }

    /// A socket that receives only from `host`.
    pub fn connect(host: SocketAddr) -> io::Result<Self> {
        let any = if host.is_ipv4() { [0; 4].into() } else { [0_u8; 16].into() };
        let socket = Self::bind(SocketAddr::new(if host.ip().is_loopback() { host.ip() } else { any }, 0))?;
        socket.udp.connect(host)?;
        Ok(socket)
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.udp.local_addr()
    }

    pub fn receive(&self) -> Vec<Datagram> {
        drain(|buffer| self.read(buffer))
    }

    fn read(&self, buffer: &mut [u8]) -> io::Result<Read> {
        let Some(packet_info) = &self.packet_info else {
            let (length, peer) = self.udp.recv_from(buffer)?;
            return Ok(Read { route: Route { peer, local: None }, length, stride: length });
        };
        let mut meta = [RecvMeta::default()];
        packet_info.recv((&self.udp).into(), &mut [IoSliceMut::new(buffer)], &mut meta)?;
        let [meta] = meta;
        Ok(Read {
            route: Route { peer: meta.addr, local: meta.dst_ip },
            length: meta.len,
            stride: meta.stride,
        })
    }

    /// A datagram that cannot be sent is treated as lost.
    pub fn send_to(&self, route: Route, bytes: &[u8]) {
        if bytes.len() > MAX_DATAGRAM {
            return;
        }
        let Some(packet_info) = &self.packet_info else {
            let _ = self.udp.send_to(bytes, route.peer);
            return;
        };
        let transmit = Transmit {
            destination: route.peer,
            src_ip: route.local,
            contents: bytes,
            ecn: None,
            segment_size: None,
        };
        let _ = packet_info.try_send((&self.udp).into(), &transmit);
    }

    /// For a socket made by `connect`.
    pub fn send(&self, bytes: &[u8]) {
        if bytes.len() <= MAX_DATAGRAM {
            let _ = self.udp.send(bytes);
        }
    }
}

/// Reads on past errors: Windows reports a vanished peer as a failed read.
pub fn drain(mut read: impl FnMut(&mut [u8]) -> io::Result<Read>) -> Vec<Datagram> {
    let (mut buffer, mut datagrams) = ([0; MAX_READ_BYTES], Vec::new());
    for _ in 0..MAX_READS_PER_TICK {
        match read(&mut buffer) {
            Ok(Read { route, length, stride: stride @ 1..=MAX_DATAGRAM }) => {
                datagrams.extend(buffer[..length].chunks(stride).map(|bytes| (route, bytes.to_vec())));
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
            _ => {}
        }
        if datagrams.len() >= MAX_READS_PER_TICK {
            break;
        }
    }
    datagrams
}

/// Whether there is room for the sequence number and the tag. `renetcode2` panics if there is not.
pub fn is_well_framed(datagram: &[u8]) -> bool {
    let sequence_bytes = datagram.first().map_or(0, |prefix| usize::from(prefix >> 4));
    sequence_bytes <= 8 && datagram.len() > sequence_bytes + 16
}
