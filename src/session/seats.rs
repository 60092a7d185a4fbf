//! Who is in a game that runs here: the host, the bots, and the guests with the server that reaches them.

use std::collections::{BTreeMap, VecDeque};
use std::net::IpAddr;
use std::sync::Arc;

use super::guests::{Guest, HostStatus, Presence, origin};
use super::names::{BOT_NAMES, clean_line, free_name, named};
use crate::assets::text::{printable, quoted};
use crate::game::bots::{Bot, Skill};
use crate::game::{
    Change, ChatLine, Loadout, PlayerId, PlayerInfo, PlayerView, Roster, Setup, Snapshot, Team, ticks,
};
use crate::net::{Ban, DisconnectReason, InviteStatus, PeerEvent, Server, is_invited};
use crate::rules::CharacterId;

const MAX_UNREAD: usize = 64;
/// Or watching would be a way to dodge a rocket.
const MIN_WATCH_SECONDS: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    All,
    Host,
    Guest(PlayerId),
}

pub struct Seats {
    /// Spectators included.
    pub roster: Roster,
    /// In order of id.
    pub bots: Vec<Bot>,
    /// One who is loading may have the id of a bot, which plays until then.
    pub guests: BTreeMap<PlayerId, Guest>,
    pub server: Option<Server>,
    /// Chat and news for the host, until it is taken.
    pub unread: VecDeque<ChatLine>,
    /// What each player has brought. It is empty in a mode that has no characters.
    pub loadouts: BTreeMap<PlayerId, Loadout>,
    /// How many characters the rules have.
    pub character_count: usize,
    setup: Setup,
    /// There are fewer while people need the seats.
    wanted_bots: u8,
    skill: Skill,
    /// With the tick from which each may play again.
    spectators: BTreeMap<PlayerId, u32>,
    /// For the next tick.
    changes: Vec<Change>,
    is_held: bool,
    /// The address of the relay for invites. If it is empty, the public ones are used.
    pub relay: String,
    /// As the host was last told it.
    invite: Option<InviteStatus>,
    /// The status as it was last asked for.
    host_status: Arc<HostStatus>,
}

impl Seats {
    /// `host` is the name and the loadout of player 0, if there is one.
    pub fn new(
        setup: Setup,
        host: Option<(&str, Loadout)>,
        wanted_bots: u8,
        skill: Skill,
        character_count: usize,
    ) -> Self {
        let (roster, bots, guests, unread, spectators, changes) = Default::default();
        let mut seats = Self {
            roster,
            bots,
            guests,
            server: None,
            unread,
            loadouts: BTreeMap::new(),
            character_count,
            setup,
            wanted_bots,
            skill,
            spectators,
            changes,
            is_held: false,
            relay: String::new(),
            invite: None,
            host_status: Arc::default(),
        };
        if let Some((name, loadout)) = host {
            seats.add(0, seats.free_name(name));
            seats.equip(0, loadout);
        }
        seats.fill_with_bots();
        seats
    }

    pub fn change(&mut self, change: Change) {
        self.changes.push(change);
    }

    /// The game is also held while its only people have lost their connections, unless it plays match after match.
    pub fn hold(&mut self, is_gathering: bool) {
        let is_expected = |guest: &Guest| guest.has_played && guest.presence != Presence::Left;
        let is_deserted = !self.setup.mode.info().has_matches
            && self
                .people()
                .all(|id| self.guests.get(&id).is_some_and(|it| it.presence != Presence::Playing))
            && self.guests.values().any(is_expected);
        let is_held = is_gathering || is_deserted;
        if std::mem::replace(&mut self.is_held, is_held) != is_held {
            self.change(Change::Held(is_held));
        }
    }

    /// Those in the roster who are not bots.
    pub fn people(&self) -> impl Iterator<Item = PlayerId> {
        self.roster.keys().copied().filter(|&id| self.bots.iter().all(|bot| bot.id != id))
    }

    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.changes)
    }

    /// It does nothing if the rules have no such character.
    pub fn equip(&mut self, id: PlayerId, loadout: Loadout) {
        if usize::from(loadout.character.index) < self.character_count && self.roster.contains_key(&id) {
            self.loadouts.insert(id, loadout);
            self.change(Change::Equipped(id, loadout));
        }
    }

    /// The first of those that the fewest players have.
    fn rarest_character(&self) -> CharacterId {
        let players =
            |it: &CharacterId| self.loadouts.values().filter(|loadout| loadout.character == *it).count();
        (0..self.character_count as u8).map(CharacterId::new).min_by_key(players).unwrap_or_default()
    }

    fn free_name(&self, wanted: &str) -> String {
        free_name(wanted, |name| {
            self.roster.values().any(|info| info.name == name)
                || self.guests.values().any(|guest| guest.name == name)
        })
    }

    fn add(&mut self, id: PlayerId, name: String) {
        self.roster.insert(id, PlayerInfo { name, ping: None });
        self.change(Change::Joined(id));
    }

    fn remove(&mut self, id: PlayerId) -> Option<String> {
        self.bots.retain(|bot| bot.id != id);
        self.spectators.remove(&id);
        self.loadouts.remove(&id);
        self.change(Change::Left(id));
        self.roster.remove(&id).map(|info| info.name)
    }

    /// Seats those who have come, and returns what the guests have said.
    pub fn update(&mut self, snapshot: &Snapshot) -> Vec<(PlayerId, String)> {
        let mut said = Vec::new();
        for event in self.server.as_mut().map(|server| server.receive(&self.roster)).unwrap_or_default() {
            match event {
                PeerEvent::Connected { id, name, address } => self.connect_guest(id, &name, address),
                PeerEvent::Joined(id) => self.seat_guest(id),
                PeerEvent::Present(id, is_present) => self.set_present(id, is_present),
                PeerEvent::Left(id, reason) => self.keep_seat(id, reason),
                PeerEvent::Released(id) => _ = self.remove_guest(id),
                PeerEvent::Equipped(id, loadout) => self.equip(id, loadout),
                PeerEvent::Said(id, line) => said.push((id, line)),
            }
        }
        if self.changes.is_empty() && !snapshot.players.iter().any(PlayerView::is_alive) {
            self.release_leavers();
        }
        self.report_invite();
        self.fill_with_bots();
        // Otherwise the snapshot's teams are out of date.
        if self.changes.is_empty() {
            self.even_teams(snapshot);
        }
        said
    }

    /// One who comes back to their seat keeps their name.
    fn connect_guest(&mut self, id: PlayerId, name: &str, address: IpAddr) {
        let (name, has_played) = match self.guests.remove(&id) {
            Some(earlier) => (earlier.name, earlier.has_played),
            None => (self.free_name(name), false),
        };
        log::info!("{name} is connecting from {}", origin(address));
        self.guests.insert(id, Guest { name, address, presence: Presence::Loading, has_played });
    }

    fn seat_guest(&mut self, id: PlayerId) {
        if self.bots.iter().any(|bot| bot.id == id)
            && let Some(bot) = self.remove(id)
        {
            log::info!("{bot} gave up its seat");
        }
        let Some(guest) = self.guests.get_mut(&id) else { return };
        guest.presence = Presence::Waiting;
        log::info!("{} {}", guest.name, if guest.has_played { "is back" } else { "joined" });
        self.roster.insert(id, PlayerInfo { name: guest.name.clone(), ping: Some(0) });
    }

    fn set_present(&mut self, id: PlayerId, is_present: bool) {
        let Some(guest) = self.guests.get_mut(&id) else { return };
        guest.presence = if is_present { Presence::Playing } else { Presence::Waiting };
        guest.has_played |= is_present;
        if !is_present {
            self.change(Change::Away(id));
        } else if !self.spectators.contains_key(&id) {
            self.change(Change::Joined(id));
            self.changes.extend(self.loadouts.get(&id).map(|&loadout| Change::Equipped(id, loadout)));
        }
    }

    fn keep_seat(&mut self, id: PlayerId, reason: DisconnectReason) {
        let Some(guest) = self.guests.get_mut(&id) else { return };
        log::info!("{} {reason}", guest.name);
        let gone = if reason == DisconnectReason::Left { Presence::Left } else { Presence::Dropped };
        if std::mem::replace(&mut guest.presence, gone) != Presence::Loading {
            self.roster.remove(&id);
            self.change(Change::Away(id));
        }
    }

    /// With nobody left standing, the game would wait for them, and they have not said that they will be back.
    fn release_leavers(&mut self) {
        let leavers = self.guests.iter().filter(|(_, guest)| guest.presence == Presence::Left);
        for id in leavers.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.server.iter_mut().for_each(|server| server.kick(id));
            self.remove_guest(id);
        }
    }

    /// A bot whose seat it was about to take plays on.
    fn remove_guest(&mut self, id: PlayerId) -> Option<Guest> {
        if self.bots.iter().all(|bot| bot.id != id) {
            self.remove(id);
        }
        self.guests.remove(&id)
    }

    fn fill_with_bots(&mut self) {
        while let Some(bot) = self.bots.last()
            && self.bots.len() > self.wanted_bots.into()
        {
            self.remove(bot.id);
        }
        for (id, name) in (1..self.setup.mode.info().max_players).zip(BOT_NAMES) {
            if self.bots.len() < self.wanted_bots.into()
                && !self.roster.contains_key(&id)
                && !self.server.as_ref().is_some_and(|server| server.holds(id))
            {
                self.add(id, self.free_name(name));
                self.equip(id, Loadout { character: self.rarest_character(), ..Loadout::default() });
                let place = self.bots.partition_point(|bot| bot.id < id);
                self.bots.insert(place, Bot::new(id, self.skill, self.setup.seed));
            }
        }
    }

    /// A bot leaves a team that is two ahead in numbers. People are moved only between matches.
    fn even_teams(&mut self, snapshot: &Snapshot) {
        let members = |team: Team| snapshot.players.iter().filter(move |player| player.team == Some(team));
        let larger =
            Team::ALL.into_iter().find(|&team| members(team).count() >= members(team.other()).count() + 2);
        let is_bot = |id: &PlayerId| self.bots.iter().any(|bot| bot.id == *id);
        if let Some(id) = larger.and_then(|team| members(team).map(|player| player.id).rfind(is_bot)) {
            self.change(Change::SwitchedTeam(id));
        }
    }

    pub fn set_bots(&mut self, count: u8, skill: Skill) -> Result<(), String> {
        if count >= self.setup.mode.info().max_players {
            return Err(format!("there is room for {} bots", self.setup.mode.info().max_players - 1));
        }
        self.wanted_bots = count;
        if std::mem::replace(&mut self.skill, skill) != skill {
            self.bots.iter_mut().for_each(|bot| *bot = Bot::new(bot.id, skill, self.setup.seed));
        }
        Ok(())
    }

    pub fn spectate(&mut self, id: PlayerId, now: u32) {
        if self.spectators.insert(id, now.saturating_add(ticks(MIN_WATCH_SECONDS))).is_none() {
            self.announce(id, Change::Left(id), "watching");
        }
    }

    pub fn play(&mut self, id: PlayerId, now: u32) -> Result<(), String> {
        if self.spectators.get(&id).is_some_and(|&from| now < from) {
            return Err(format!("you can play again {MIN_WATCH_SECONDS} s after you began to watch"));
        }
        if self.spectators.remove(&id).is_some() {
            self.announce(id, Change::Joined(id), "playing");
        }
        Ok(())
    }

    fn announce(&mut self, id: PlayerId, change: Change, state: &str) {
        let Some(news) = self.roster.get(&id).map(|info| format!("{} is {state}", info.name)) else { return };
        self.change(change);
        self.tell(Audience::All, &news);
    }

    /// `None` unless the game is hosted.
    /// The window gets the status every tick, so one copy is shared until something in it changes.
    pub fn host_status(&mut self) -> Option<Arc<HostStatus>> {
        let server = self.server.as_ref()?;
        let (guests, bans, password) = (&self.guests, server.bans(), server.password());
        let (last, invite) = (&self.host_status, server.invite_status());
        if (&last.guests, &last.bans[..], last.password.as_deref(), last.invite.as_ref())
            != (guests, bans, password, invite)
        {
            self.host_status = Arc::new(HostStatus {
                guests: guests.clone(),
                bans: bans.to_vec(),
                password: password.map(str::to_owned),
                invite: invite.cloned(),
            });
        }
        Some(self.host_status.clone())
    }

    pub fn hosted(&mut self) -> Result<&mut Server, String> {
        self.server.as_mut().ok_or_else(|| "that is only for a hosted game".to_owned())
    }

    pub fn kick(&mut self, name: &str) -> Result<(), String> {
        let guest = self.disconnect(name)?;
        self.tell(Audience::All, &format!("{} was kicked", guest.name));
        Ok(())
    }

    /// Others who are already connected from the same address stay.
    pub fn ban(&mut self, name: &str) -> Result<(), String> {
        let Guest { name, address, .. } = self.disconnect(name)?;
        self.tell(Audience::All, &format!("{name} was banned"));
        self.hosted()?.ban(Ban { address, name });
        Ok(())
    }

    /// The name may be in any letter case, unless two guests differ only by that.
    fn disconnect(&mut self, name: &str) -> Result<Guest, String> {
        let unknown = || format!("no guest is called {}; `/status` lists everyone", quoted(name));
        let [(&id, _)] = named(name, self.guests.iter(), |&(_, guest)| &guest.name)[..] else {
            return Err(unknown());
        };
        self.hosted()?.kick(id);
        self.remove_guest(id).ok_or_else(unknown)
    }

    /// It lets in every address that was banned under this name.
    pub fn unban(&mut self, name: &str) -> Result<(), String> {
        let bans = named(name, self.hosted()?.bans().iter(), |&ban| &ban.name);
        let bans: Vec<_> = bans.into_iter().cloned().collect();
        if bans.is_empty() {
            return Err(format!("nobody called {} is banned; `/status` lists the bans", quoted(name)));
        }
        for Ban { address, name } in bans {
            self.hosted()?.unban(address);
            let way =
                if is_invited(address) { "with the new code".to_owned() } else { format!("from {address}") };
            self.tell(Audience::Host, &format!("{name} may join again {way}"));
        }
        Ok(())
    }

    /// The news does not repeat the password, because it is logged.
    pub fn set_password(&mut self, password: Option<&str>) -> Result<(), String> {
        self.hosted()?.set_password(password).map_err(|error| error.to_string())?;
        let news = match password {
            Some(_) => "The password is changed; those who are here stay",
            None => "There is no password now: anyone can join",
        };
        self.tell(Audience::Host, news);
        Ok(())
    }

    /// Opens the game to invited guests or, if it is open, replaces the code.
    pub fn invite(&mut self) -> Result<(), String> {
        let relay = self.relay.clone();
        self.hosted()?.invite(&relay).map_err(|error| error.to_string())
    }

    /// The news does not repeat the code, because it is logged.
    fn report_invite(&mut self) {
        let status = self.server.as_ref().and_then(Server::invite_status);
        if status == self.invite.as_ref() {
            return;
        }
        let news = match (&self.invite, status) {
            (Some(InviteStatus::Open { .. }), Some(InviteStatus::Open { .. })) => {
                Some("The invite has a new code. The old one lets nobody new in".to_owned())
            }
            (_, Some(InviteStatus::Calling(relay))) => Some(format!("Getting an invite from {relay}")),
            (_, Some(InviteStatus::Failed(cause))) => Some(format!("No invite: {cause}")),
            _ => None,
        };
        self.invite = status.cloned();
        news.iter().for_each(|news| self.tell(Audience::Host, news));
    }

    /// News from the server. Only the host gets all of a long text.
    pub fn tell(&mut self, to: Audience, text: &str) {
        let text = if to == Audience::Host { printable(text) } else { clean_line(text) };
        self.send(to, ChatLine { from: None, text });
    }

    pub fn send(&mut self, to: Audience, line: ChatLine) {
        match (&mut self.server, to) {
            (Some(server), Audience::Guest(id)) => return server.tell(Some(id), &line),
            (Some(server), Audience::All) => server.tell(None, &line),
            _ => {}
        }
        if self.server.is_some() {
            log::info!("{line}");
        }
        self.unread.push_back(line);
        self.unread.drain(..self.unread.len().saturating_sub(MAX_UNREAD));
    }
}
