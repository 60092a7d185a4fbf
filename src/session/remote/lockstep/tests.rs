//! Lockstep over a lossy network, on a synthetic clock.

use glam::Vec2;

use super::*;
use crate::game::bots::{Bot, Skill};
use crate::game::testing::{load_built_in, scaled};
use crate::game::{Buttons, Loadout, Mode, Outcome, TICK};
use crate::net::tests::relay::{Conditions, LOSSY, PERFECT, Relay};
use crate::net::tests::{load_level, loopback, until_joined};
use crate::rules::{CharacterId, Feats};
use crate::session::remote::Replica;
use crate::session::{HostConfig, Local, LocalConfig, LocalPlayer, Remote, Seed};

struct Guest {
    game: Remote,
    relay: Relay,
    bot: Bot,
    /// A stalled guest runs no ticks.
    is_stalled: bool,
}

fn replica(game: &Remote) -> &Lockstep {
    game.lockstep().unwrap()
}

/// Six players have six characters, and every other one is a newcomer.
fn loadout(player: PlayerId) -> Loadout {
    let feats = if player.is_multiple_of(2) { Feats::ALL } else { Feats(0) };
    Loadout { character: CharacterId::new(player % 6), feats }
}

/// A dedicated server, and guests whom bots play.
struct Party {
    host: Local,
    guests: Vec<Guest>,
    /// The host's state hash after each tick.
    hashes: Vec<u64>,
}

impl Party {
    fn new(loaded: Arc<LoadedLevel>, population: Option<u32>) -> Self {
        let host = Some(HostConfig { address: Some(loopback()), ..HostConfig::default() });
        let config = LocalConfig {
            seed: Seed::Fixed(1),
            player: LocalPlayer::Nobody,
            host,
            ..LocalConfig::new(Mode::HORDE.with_crowd_size(population))
        };
        let host = Local::new(&config, "", loaded).unwrap();
        Self { hashes: vec![host.state_hash()], host, guests: Vec::new() }
    }

    fn small() -> Self {
        let mut party = Self::new(load_level("world hills size=150"), Some(600));
        party.join(LOSSY).unwrap();
        party.join(LOSSY).unwrap();
        party.run(2.0);
        party
    }

    fn join(&mut self, conditions: Conditions) -> Result<()> {
        let mut relay = Relay::new(self.host.address().unwrap(), conditions, self.guests.len() as u64);
        let connector = crate::net::tests::call(&relay.address().to_string(), "Guest", None)?;
        let joined = until_joined(connector, |_| (self.tick(), relay.step()).0)?;
        let mut game = Remote::new(joined)?;
        game.equip(loadout(game.me()));
        self.guests.push(Guest { bot: Bot::new(game.me(), Skill::Hard, 0), game, relay, is_stalled: false });
        Ok(())
    }

    fn tick(&mut self) {
        for Guest { game, relay, bot, is_stalled } in &mut self.guests {
            if !*is_stalled {
                game.step(bot.think(&game.current, &[], game.loaded_level())).unwrap();
            }
            relay.step();
        }
        self.step_host();
    }

    fn step_host(&mut self) {
        self.host.server().wait_until_packed();
        self.host.step(Command::default());
        self.hashes.push(self.host.state_hash());
    }

    fn run(&mut self, seconds: f32) {
        (0..ticks(seconds)).for_each(|_| self.tick());
    }

    /// Each guest has the state that the host had, under a second ago.
    fn assert_in_step(&self) {
        for Guest { game, .. } in &self.guests {
            let tick = replica(game).game.tick() as usize;
            assert!(
                self.hashes.len() - tick < 60,
                "guest {} is at {tick} of {}",
                game.me(),
                self.hashes.len()
            );
            assert_eq!(game.state_hash(), Some(self.hashes[tick]));
        }
    }

    fn loadouts(&self) -> Vec<Loadout> {
        let survivors = &self.host.interpolation(1.0).current.horde().unwrap().survivors;
        survivors.iter().map(|survivor| survivor.upgrades.loadout).collect()
    }

    fn pops(&self) -> Vec<u32> {
        let survivors = &self.host.interpolation(1.0).current.horde().unwrap().survivors;
        survivors.iter().map(|survivor| survivor.kills).collect()
    }

    fn desyncs(&self) -> Vec<u32> {
        self.guests.iter().map(|guest| replica(&guest.game).desyncs).collect()
    }
}

/// The long form is a whole run on the default level.
#[test]
fn eight_guests_on_a_lossy_network_stay_in_step_on_under_20_kib_a_second() {
    let is_long = scaled(0, 1) == 1;
    let mut party = if is_long {
        Party::new(load_built_in("downs"), None)
    } else {
        Party::new(load_built_in("arena"), Some(600))
    };
    (0..8).for_each(|_| party.join(LOSSY).unwrap());
    assert!(party.join(PERFECT).unwrap_err().to_string().contains("full"));
    let (mut seconds, mut busiest) = (0, 0);
    // In some runs the last guest joins a second later, and needs longer to get to a bunny before the others do.
    let length = |party: &Party| if party.pops().contains(&0) { 120 } else { 30 };
    while party.host.interpolation(1.0).current.outcome == Outcome::Playing
        && (is_long || seconds < length(&party))
    {
        party.guests.iter_mut().for_each(|guest| guest.relay.log.clear());
        party.run(10.0);
        seconds += 10;
        busiest = party.guests.iter().map(|guest| guest.relay.bytes_down() / 10).fold(busiest, usize::max);
        party.assert_in_step();
    }
    let end = party.host.interpolation(1.0).current;
    println!(
        "{:?} after {seconds} s, with a peak of {}; at most {busiest} bytes a second",
        end.outcome,
        end.horde().unwrap().tally.peak_bunnies
    );
    assert!(busiest < 20 << 10);
    assert!(!party.pops().contains(&0), "{:?}", party.pops());
    assert_eq!(party.desyncs(), [0; 8]);
    assert_eq!(party.loadouts(), (0..8).map(loadout).collect::<Vec<_>>());
}

#[test]
fn a_guests_loadout_changes_twice_a_second_at_most_to_the_newest_that_exists() {
    let mut party = Party::new(load_level("world flat size=200"), None);
    party.join(LOSSY).unwrap();
    let mut seen = Vec::new();
    for tick in 0..ticks(2.0) {
        party.guests[0].game.equip(Loadout { feats: Feats(tick.into()), ..loadout(1) });
        party.tick();
        seen.extend(party.loadouts());
    }
    seen.dedup();
    assert!((3..=5).contains(&seen.len()), "{seen:?}");
    party.run(1.0);
    let newest = Loadout { feats: Feats((ticks(2.0) - 1).into()), ..loadout(1) };
    assert_eq!(party.loadouts(), [newest]);

    party.guests[0].game.equip(Loadout { character: CharacterId::new(200), feats: Feats::ALL });
    party.run(1.0);
    assert_eq!((party.loadouts(), party.desyncs()), (vec![newest], vec![0]));
}

#[test]
fn a_step_and_a_shot_show_in_the_same_tick_and_the_shot_only_once() {
    let mut party = Party::new(load_level("world flat size=200"), None);
    party.join(LOSSY).unwrap();
    let Guest { mut game, mut relay, .. } = party.guests.remove(0);
    let mut step = |game: &mut Remote, command| {
        party.step_host();
        relay.step();
        game.step(command).unwrap()
    };
    (0..60).for_each(|_| _ = step(&mut game, Command::default()));
    let before = game.current.players[0].position;
    let events = step(&mut game, Command::default().walking(Vec2::X).pressing(Buttons::FIRE, true));
    let is_shot = |event: &Event| matches!(event, Event::Fired { .. });
    assert!(events.iter().any(is_shot) && game.current.players[0].position.x > before.x);
    let shots = game.current.projectiles.len();
    assert_eq!(shots, events.iter().filter(|event| is_shot(event)).count());
    for _ in 0..30 {
        assert!(!step(&mut game, Command::default()).iter().any(is_shot));
        assert!(
            game.current.projectiles.len() <= shots
                && game.connection.reconciliation.smoothing.offset.length() < 0.02
        );
    }
}

#[test]
fn a_guest_whose_state_is_corrupted_recovers() {
    let mut party = Party::small();
    let Replica::Lockstep(replica) = &mut party.guests[0].game.replica else {
        panic!("it is not in lockstep")
    };
    replica.game.join(7);
    party.run(4.0);
    assert_eq!(party.desyncs(), [1, 0]);
    party.assert_in_step();
}

#[test]
fn a_slow_guest_holds_nobody_up_and_is_told_and_catches_up() {
    let mut party = Party::small();
    for tick in 0..ticks(12.0) {
        party.guests[0].is_stalled = tick % 12 > 0;
        party.tick();
        assert!(party.hashes.len() as u32 - replica(&party.guests[1].game).game.tick() < ticks(1.0));
    }
    assert_eq!(party.guests[0].game.take_warning().as_deref(), Some(TOO_SLOW));
    party.guests[0].is_stalled = false;
    party.run(6.0);
    party.assert_in_step();
}

#[test]
fn guests_follow_a_reload() {
    let mut party = Party::small();
    party.host.reload(load_level("world flat size=90\np 5 0 5  9 3 9")).unwrap();
    while party.guests.iter().any(|guest| guest.game.loaded_level().level.platforms.is_empty()) {
        assert!(party.hashes.len() < 20_000, "the level did not arrive");
        std::thread::sleep(std::time::Duration::from_secs_f32(TICK / 10.0));
        party.tick();
    }
    party.run(6.0);
    party.assert_in_step();
    assert_eq!(party.desyncs(), [0, 0]);
}

#[test]
fn a_state_that_is_not_one_ends_the_game_with_a_clear_error() {
    let mut party = Party::small();
    let game = &mut party.guests[0].game;
    let state = crate::protocol::File::uncompressed(&crate::assets::Blob::new(vec![0xff; 500]));
    let level = replica(game).level_version;
    game.client().game.received.state = Some(StateTransfer { level, state });
    let error = game.step(Command::default()).unwrap_err().to_string();
    assert_eq!(error, game.client().violation(Violation::Malformed).to_string());
}
