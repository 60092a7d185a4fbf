//! Guests who come, go and come back, the lobby, and the host's next game. On loopback and a synthetic clock.

use std::rc::Rc;

use super::*;
use crate::game::bots::{Bot, Skill};
use crate::game::testing::{load_built_in, scaled};
use crate::game::{
    Buttons, Command, LoadedLevel, MatchKind, MatchRules, Mode, Outcome, PlayerId, Snapshot, ticks,
};
use crate::geom::testing::failure;
use crate::net::tests::relay::{Bottleneck, Conditions, LOSSY, PERFECT, Relay};
use crate::net::tests::{dial, finish_connecting, load_level, loopback, wait_for_loader};
use crate::net::{Connector, Dial, REJOIN_TICKS};
use crate::replay::{Replay, verify};

type Level = std::sync::Arc<LoadedLevel>;

const YARD: &str = "texture none\np -15 -1 -15  15 0 15\nf -8 0 0\nf 8 0 0\nf 0 0 8\nf 0 0 -8";
const TEAMS: Mode = Mode::Fighters(MatchRules { kind: MatchKind::Teams, frags: 999, ..MatchRules::DEFAULT });

struct Guest {
    /// `None` once its process has been killed.
    game: Option<Remote>,
    dial: Dial,
    relay: Relay,
    /// With none, it stands still and holds `buttons`.
    bot: Option<Bot>,
    buttons: Buttons,
    next_games: u32,
}

struct Company {
    host: Local,
    guests: Vec<Guest>,
    link: Option<Rc<Bottleneck>>,
}

fn config(mode: Mode, has_lobby: bool) -> LocalConfig {
    LocalConfig {
        seed: Seed::Fixed(1),
        player: if has_lobby { LocalPlayer::Human } else { LocalPlayer::Nobody },
        host: Some(HostConfig { address: Some(loopback()), has_lobby, ..HostConfig::default() }),
        bots: 0,
        skill: Skill::Hard,
        ..LocalConfig::new(mode)
    }
}

impl Company {
    fn new(config: &LocalConfig, level: Level) -> Self {
        Self { host: Local::new(config, "Host", level).unwrap(), guests: Vec::new(), link: None }
    }

    fn join(&mut self, name: &str, conditions: Conditions) -> anyhow::Result<PlayerId> {
        let mut relay = Relay::new(self.host.address().unwrap(), conditions, self.guests.len() as u64);
        relay.bottleneck.clone_from(&self.link);
        let dial = dial(&relay.address().to_string(), name, None);
        self.guests.push(Guest { game: None, dial, relay, bot: None, buttons: Buttons(0), next_games: 0 });
        self.start(self.guests.len() - 1)
    }

    /// Starts a guest's process, and waits until its player is in the game.
    fn start(&mut self, guest: usize) -> anyhow::Result<PlayerId> {
        let game = finish_connecting(Connector::new(self.guests[guest].dial.clone())?, |_| self.tick())?;
        let id = game.me();
        self.guests[guest].game = Some(game);
        self.until(|it| it.now().player(id).is_some());
        Ok(id)
    }

    fn kill(&mut self, guest: usize) {
        self.guests[guest].game.take().unwrap().client().hang_up();
    }

    fn tick(&mut self) {
        for Guest { game, relay, bot, buttons, next_games, .. } in &mut self.guests {
            if let Some(game) = game {
                wait_for_loader(game);
                let seen = game.interpolation(1.0).current;
                let command = bot.as_mut().map(|bot| bot.think(seen, &[], game.loaded_level()));
                game.step(command.unwrap_or_default().pressing(*buttons, true)).unwrap();
                *next_games += u32::from(game.take_next_game());
            }
            relay.step();
        }
        self.link.iter().for_each(|link| link.step());
        self.host.wait_for_workers();
        self.host.step(Command::default());
    }

    fn run(&mut self, seconds: f32) {
        (0..ticks(seconds)).for_each(|_| self.tick());
    }

    #[track_caller]
    fn until(&mut self, mut is_so: impl FnMut(&Self) -> bool) {
        for _ in 0..ticks(150.0) {
            if is_so(self) {
                return;
            }
            self.tick();
        }
        panic!("it did not happen");
    }

    fn now(&self) -> &Snapshot {
        self.host.interpolation(1.0).current
    }

    fn game(&mut self, guest: usize) -> &mut Remote {
        self.guests[guest].game.as_mut().unwrap()
    }

    fn names(&self) -> Vec<&str> {
        self.host.roster().values().map(|info| info.name.as_str()).collect()
    }

    fn clock(&self) -> u32 {
        self.now().horde().unwrap().clock
    }

    /// Waits for a player to be taken out of the game, and returns the last state that had them.
    fn last_with(&mut self, id: PlayerId) -> Snapshot {
        self.until(|it| it.now().player(id).is_none());
        self.host.interpolation(1.0).previous.clone()
    }

    fn recording(mut self, play: impl FnOnce(&mut Self)) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.replay");
        self.host.record(&file).unwrap();
        play(&mut self);
        assert!(self.host.recordings.finish());
        let verdict = verify(&mut Replay::open(&file).unwrap()).unwrap();
        assert_eq!((verdict.first_difference, verdict.game.state_hash()), (None, self.host.state_hash()));
    }
}

#[test]
fn a_fighter_who_is_cut_off_killed_or_leaves_gets_the_same_seat_and_nobody_else_does() {
    Company::new(&LocalConfig { bots: 3, skill: Skill::Dummy, ..config(TEAMS, false) }, load_level(YARD))
        .recording(|it| {
            let ada = it.join("Ada", LOSSY).unwrap();
            it.guests[0].bot = Some(Bot::new(ada, Skill::Hard, 0));
            let standing = |state: &Snapshot| state.player(ada).map(|me| (me.team, me.score, me.health));
            for way in ["cut off", "killed", "left"] {
                it.until(|it| it.now().player(ada).is_some_and(|me| me.score.frags > 0));
                it.run(2.0);
                match way {
                    "cut off" => it.guests[0].relay.conditions.loss = 1.0,
                    "killed" => it.kill(0),
                    _ => it.guests[0].game = None,
                }
                let before = standing(&it.last_with(ada));
                if way == "cut off" {
                    it.run(15.0);
                    assert_ne!(it.join("Ada", PERFECT).unwrap(), ada);
                    it.run(15.0);
                    assert!(it.game(0).interruption().unwrap().0.contains("Calling again"));
                    it.guests[0].relay.conditions = LOSSY;
                    it.until(|it| it.now().player(ada).is_some());
                } else {
                    assert_eq!(it.start(0).unwrap(), ada, "{way}");
                }
                assert_eq!(standing(it.now()), before, "{way}");
                assert_eq!((it.host.roster()[&ada].name.as_str(), it.guests[0].next_games), ("Ada", 0));
            }
            assert_eq!(it.names().iter().filter(|name| name.starts_with("Ada")).count(), 2);
        });
}

#[test]
fn a_run_waits_for_its_only_player_who_comes_back_to_the_same_build_and_health() {
    let config = LocalConfig { bots: 1, ..config(Mode::HORDE, false) };
    Company::new(&config, load_built_in("arena")).recording(|it| {
        let ada = it.join("Ada", LOSSY).unwrap();
        it.guests[0].bot = Some(Bot::new(ada, Skill::Hard, 0));
        it.until(|it| it.now().upgrades(ada).unwrap().taken().next().is_some());
        it.guests[0].relay.conditions.loss = 1.0;
        let (before, clock) = (it.last_with(ada), it.clock());
        it.run(30.0);
        assert_eq!(it.clock(), clock);
        it.guests[0].relay.conditions = LOSSY;
        it.until(|it| it.now().player(ada).is_some());
        let own = |state: &Snapshot| {
            let survivor = state.horde().unwrap().survivor(ada).unwrap();
            (Vec::from_iter(survivor.upgrades.taken()), state.player(ada).unwrap().health)
        };
        assert_eq!((own(it.now()), it.clock()), (own(&before), clock + 1));
        it.run(3.0);
        assert_eq!((it.game(0).desyncs(), it.game(0).interruption()), (Some(0), None));
        let session = Session::new(Simulation::Remote(Box::new(it.guests[0].game.take().unwrap())));
        assert_eq!(session.leaderboard.as_deref(), Some("Horde in arena with friends, tier 1"));
    });
}

#[test]
fn leaving_is_no_way_to_get_up_and_a_run_is_not_lost_while_somebody_may_come_back() {
    let pen = load_level("world flat size=30\np 10 30 10  12 31 12\nf 0 0 0");
    let mut it = Company::new(&config(Mode::HORDE.with_crowd_size(Some(300)), false), pen);
    let [ada, bo] = ["Ada", "Bo"].map(|name| it.join(name, PERFECT).unwrap());
    it.kill(1);
    it.until(|it| !it.now().player(ada).unwrap().is_alive());
    it.run(15.0);
    assert_eq!((it.now().outcome, it.now().player(bo)), (Outcome::Playing, None));
    it.start(1).unwrap();
    it.guests[0].game = None;
    it.last_with(ada);
    assert_eq!(it.start(0).unwrap(), ada);
    assert!(!it.now().player(ada).unwrap().is_alive() && it.now().player(bo).unwrap().is_alive());
}

#[test]
fn a_full_game_keeps_a_seat_for_two_minutes_and_no_longer() {
    let mut it = Company::new(&config(Mode::HORDE, true), load_level(YARD));
    let seats = Vec::from_iter((0..7).map(|_| it.join("Ada", PERFECT).unwrap()));
    it.kill(3);
    it.until(|it| !it.host.roster().contains_key(&seats[3]));
    (0..REJOIN_TICKS - ticks(2.0)).for_each(|_| it.tick());
    assert!(failure(it.join("Late", PERFECT)).contains("is full"));
    it.run(2.0);
    assert_eq!(it.join("Late", PERFECT).unwrap(), seats[3]);
}

#[test]
fn a_guest_enters_only_once_the_game_is_on_their_screen() {
    for mode in [TEAMS, Mode::HORDE] {
        let mut it = Company::new(&config(mode, false), load_level(YARD));
        let address = it.host.address().unwrap().to_string();
        let mut game =
            finish_connecting(Connector::new(dial(&address, "Ada", None)).unwrap(), |_| it.tick()).unwrap();
        for is_shown in [false, true] {
            game.is_shown = is_shown;
            for _ in 0..60 {
                game.step(Command::default()).unwrap();
                it.tick();
            }
            assert_eq!((it.names(), it.now().players.len()), (vec!["Ada"], is_shown.into()));
        }
    }
}

#[test]
fn the_clock_waits_in_the_lobby_before_and_after_a_run_and_guests_follow_into_a_match() {
    let pen = || load_level("world flat size=30");
    let mut it = Company::new(&config(Mode::HORDE.with_crowd_size(Some(300)), true), pen());
    let ada = it.join("Ada", LOSSY).unwrap();
    let gathering = |it: &mut Company| it.game(0).lobby().gathering.map(|it| Vec::from_iter(it.ready));
    it.host.say("/ready");
    it.run(5.0);
    assert_eq!((it.clock(), gathering(&mut it)), (0, Some(vec![0])));
    it.game(0).say("/ready");
    it.run(5.0);
    assert!(it.clock() > 60 && gathering(&mut it).is_none());

    it.until(|it| it.now().is_over());
    it.guests[0].buttons = Buttons::CONTINUE;
    it.until(|it| !it.now().is_over());
    it.run(2.0);
    assert_eq!((it.clock(), gathering(&mut it), it.game(0).desyncs()), (1, Some(Vec::new()), Some(0)));

    let short = Mode::Fighters(MatchRules { seconds: 4, ..MatchRules::DEFAULT });
    let (next, party) = (config(short, true), it.host.take_party());
    it.host = Local::start(&next.clone().into(), &next, load_level(YARD), Some(Box::new(|| party))).unwrap();
    let handshakes =
        |it: &Company| it.guests[0].relay.log.iter().filter(|(_, it)| it.starts_with(b"\xffBunny")).count();
    let before = handshakes(&it);
    it.until(|it| it.now().player(ada).is_some());
    it.run(5.0);
    assert_eq!(
        (it.guests[0].next_games, it.game(0).mode(), gathering(&mut it)),
        (1, short, Some(Vec::new()))
    );
    it.host.say("/start");
    it.until(|it| it.now().outcome == Outcome::Finished);
    it.until(|it| it.host.lobby().gathering.is_some());
    assert_eq!(
        (it.host.matches().count(), handshakes(&it), it.host.roster()[&ada].name.as_str()),
        (1, before, "Ada")
    );
}

#[test]
fn a_mark_reaches_the_others_and_fades() {
    let mut it = Company::new(&config(TEAMS, false), load_level(YARD));
    let [ada, _] = ["Ada", "Bo"].map(|name| it.join(name, LOSSY).unwrap());
    ["/mark 1 -2.5 3 Threat", "/mark 1 NaN 3", "/mark 1e9 0 0"]
        .into_iter()
        .for_each(|line| it.game(0).say(line));
    it.run(3.0);
    let mark = crate::game::Mark { at: glam::Vec3::new(1.0, -2.5, 3.0), is_threat: true };
    assert_eq!(it.game(1).lobby().marks, [(ada, mark)].into());
    assert_eq!(it.game(0).take_chat().iter().filter(|line| line.text.contains("write it like")).count(), 2);
    it.run(7.0);
    assert!(it.game(1).lobby().marks.is_empty());
}

/// The long form has 100,000 bunnies.
#[test]
fn a_join_over_a_slow_link_wastes_little_hurts_nobody_and_spares_those_who_play() {
    let (level, bunnies) = scaled(("meadow", 10_000), ("downs", 100_000));
    for megabits in [2.0, 1.0] {
        let config = LocalConfig { bots: 3, ..config(Mode::HORDE.with_crowd_size(Some(bunnies)), false) };
        let (mut it, link) =
            (Company::new(&config, load_built_in(level)), Conditions { delay: 0.02, ..PERFECT });
        let ada = it.join("Ada", link).unwrap();
        it.guests[0].bot = Some(Bot::new(ada, Skill::Hard, 0));
        it.link = Some(Bottleneck::new(megabits * 1e6, 1.0));
        it.guests[0].relay.bottleneck.clone_from(&it.link);
        it.run(3.0);
        let (quiet, start) = (it.host.roster()[&ada].ping.unwrap(), it.now().tick);
        let mut relay = Relay::new(it.host.address().unwrap(), link, 1);
        relay.bottleneck.clone_from(&it.link);
        let (connector, mut worst) =
            (Connector::new(dial(&relay.address().to_string(), "Bo", None)).unwrap(), 0);
        let game = finish_connecting(connector, |_| {
            it.tick();
            relay.step();
            worst = worst.max(it.host.roster()[&ada].ping.unwrap());
        });
        let (game, dial) = (game.unwrap(), dial("", "", None));
        let (bo, sent) = (game.me(), relay.bytes_down());
        it.guests.push(Guest {
            game: Some(game),
            dial,
            relay,
            bot: None,
            buttons: Buttons(0),
            next_games: 0,
        });
        let (bytes, seconds) =
            (it.host.server().transferred_bytes(bo), (it.now().tick - start) as f32 / 60.0);
        it.until(|it| it.guests[1].game.as_ref().unwrap().interpolation(1.0).current.player(bo).is_some());
        let (health, overhead) = (it.now().player(bo).unwrap().health, sent as f32 / bytes as f32);
        println!(
            "{megabits} Mbit/s: {bytes} bytes in {seconds:.1} s, {overhead:.2} times over; in the game after {:.1} s with \
             {health} health; another's ping went from {quiet} to {worst} ms",
            (it.now().tick - start) as f32 / 60.0
        );
        assert_eq!(f32::from(health), it.now().max_health(bo, &it.host.loaded_level().level.rules));
        assert!(worst < quiet + 100 && (overhead <= 1.2 || megabits < 2.0));
    }
}
