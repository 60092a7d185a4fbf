//! The way into a game, a step at a time: find the host, greet it, make the key, connect, get the level.

use std::net::{SocketAddr, ToSocketAddrs};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};

use super::greeting::{self, Answer, Status};
use super::link::{Link, no_answer};
use super::message::Request;
use super::session::Session;
use super::socket::Socket;
use super::{Client, TICK_TIME};

const ASKING_INTERVAL: Duration = Duration::from_millis(250);
const MAX_QUESTIONS: u32 = 20;
const MAX_ADDRESSES: usize = 8;
/// A host that keeps the connection up, but gets no further for this long, is given up.
const PATIENCE: Duration = Duration::from_secs(30);

enum Stride {
    Finding(JoinHandle<Vec<SocketAddr>>),
    /// Every address of the host's name is asked at once, and the first to answer is used.
    Asking {
        sockets: Vec<Socket>,
        questions: u32,
    },
    Unlocking {
        socket: Socket,
        status: Status,
        key: JoinHandle<Result<[u8; 32]>>,
    },
    Linked(Box<Session>),
    Over,
}

pub struct Dialler {
    host: String,
    name: String,
    password: Option<String>,
    stride: Stride,
    /// Since anything was last sent. Frames may come far faster than a server will hear.
    quiet: Duration,
    /// Since more of the level last came, or it was last seen loading.
    stalled: Duration,
}

impl Dialler {
    pub fn new(host: &str, name: &str, password: Option<&str>) -> Result<Self> {
        let resolve = |host: &str| host.to_socket_addrs().into_iter().flatten().collect();
        Self::with_resolver(host, name, password, resolve)
    }

    /// `resolve` may block, so it runs on a thread.
    pub(super) fn with_resolver(
        host: &str,
        name: &str,
        password: Option<&str>,
        resolve: impl FnOnce(&str) -> Vec<SocketAddr> + Send + 'static,
    ) -> Result<Self> {
        let host = host.trim().to_owned();
        let port = host.rsplit_once(':').filter(|(name, _)| !name.is_empty()).map(|(_, port)| port.parse());
        ensure!(
            matches!(port, Some(Ok(1..=u16::MAX))),
            "`{host}` is not an address with a port; write it like 192.168.1.20:7777"
        );
        let wanted = host.clone();
        let finding = thread::spawn(move || resolve(&wanted));
        let password = password.filter(|password| !password.is_empty()).map(str::to_owned);
        Ok(Self {
            host,
            name: name.to_owned(),
            password,
            stride: Stride::Finding(finding),
            quiet: ASKING_INTERVAL,
            stalled: Duration::ZERO,
        })
    }

    /// It is of no more use once it has given a client or an error.
    pub fn poll(&mut self, elapsed: Duration) -> Result<Option<Client>> {
        self.quiet += elapsed;
        self.stride = match std::mem::replace(&mut self.stride, Stride::Over) {
            Stride::Finding(finding) if finding.is_finished() => {
                self.reach(&finding.join().unwrap_or_default())?
            }
            Stride::Asking { sockets, questions } => self.ask(sockets, questions)?,
            Stride::Unlocking { socket, status, key } if key.is_finished() => {
                let key = key.join().map_err(|_| anyhow!("cannot use this password"))??;
                Stride::Linked(Box::new(Session::new(Link::new(
                    socket, &self.host, &self.name, status, key,
                )?)))
            }
            Stride::Linked(mut session) => {
                self.converse(&mut session, elapsed)?;
                match Client::start(session) {
                    Ok(client) => return Ok(Some(client)),
                    Err(session) => Stride::Linked(session),
                }
            }
            waiting => waiting,
        };
        Ok(None)
    }

    /// An address with no route, such as an IPv6 one on an IPv4 network, is passed over.
    fn reach(&self, addresses: &[SocketAddr]) -> Result<Stride> {
        ensure!(!addresses.is_empty(), "cannot find {}; check its spelling", self.host);
        let routed = addresses.iter().filter_map(|&address| Socket::toward(address).ok());
        let sockets: Vec<_> = routed.take(MAX_ADDRESSES).collect();
        ensure!(!sockets.is_empty(), "cannot reach {}: this machine has no route to it", self.host);
        Ok(Stride::Asking { sockets, questions: 0 })
    }

    fn ask(&mut self, mut sockets: Vec<Socket>, mut questions: u32) -> Result<Stride> {
        let answer =
            |socket: &Socket| socket.receive().iter().find_map(|(_, datagram)| Answer::decode(datagram));
        match sockets.iter().enumerate().find_map(|(index, socket)| Some((index, answer(socket)?))) {
            Some((index, Answer::Status(status))) => {
                let password = self.password.clone().filter(|_| status.is_locked);
                ensure!(password.is_some() == status.is_locked, "{} needs a password", self.host);
                let key = thread::spawn(move || greeting::key(password.as_deref(), status.salt));
                return Ok(Stride::Unlocking { socket: sockets.swap_remove(index), status, key });
            }
            Some((_, Answer::OtherVersion)) => {
                bail!("{} runs another version of Bunnyroids; everyone needs the same one", self.host)
            }
            _ if self.quiet < ASKING_INTERVAL => {}
            _ if questions == MAX_QUESTIONS => return Err(no_answer(&self.host)),
            _ => {
                for socket in &sockets {
                    socket.send(&greeting::question());
                }
                (self.quiet, questions) = (Duration::ZERO, questions + 1);
            }
        }
        Ok(Stride::Asking { sockets, questions })
    }

    fn converse(&mut self, session: &mut Session, elapsed: Duration) -> Result<()> {
        let progress = session.download.progress();
        session.receive(elapsed)?;
        let is_moving = session.download.is_busy() || session.download.progress() != progress;
        self.stalled = if is_moving { Duration::ZERO } else { self.stalled + elapsed };
        ensure!(self.stalled < PATIENCE, "lost the host: {} has stopped sending the game", self.host);
        if self.quiet >= TICK_TIME * 3 / 4 {
            self.quiet = Duration::ZERO;
            let ready = Request::Play { first: 0, commands: Vec::new() };
            session.link.send(if session.level.is_some() { &ready } else { &Request::Waiting });
        }
        Ok(())
    }

    /// Whether it is waiting for a thread, during which a test holds its clock still.
    #[cfg(test)]
    pub(super) fn is_busy(&self) -> bool {
        match &self.stride {
            Stride::Finding(thread) => !thread.is_finished(),
            Stride::Unlocking { key, .. } => !key.is_finished(),
            Stride::Linked(session) => session.download.is_busy(),
            _ => false,
        }
    }

    /// What is going on, and how much of the level has come, from 0 to 1.
    pub fn status(&self) -> (String, f32) {
        match &self.stride {
            Stride::Linked(session) if session.level.is_some() => ("Entering the match".to_owned(), 1.0),
            Stride::Linked(session) if session.link.is_connected() => {
                let progress = session.download.progress();
                (format!("{} the level", if progress < 1.0 { "Receiving" } else { "Loading" }), progress)
            }
            _ => (format!("Calling {}", self.host), 0.0),
        }
    }
}
