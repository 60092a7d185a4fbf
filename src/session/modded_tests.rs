//! A weapon that only a mod defines, through every layer: pickups, bots, the network, prediction and replays.

use super::*;
use crate::game::bots::Skill;
use crate::game::testing::{load_modded, weapon_named};
use crate::game::{Buttons, Command, Event, Mode, PlayerId, ticks};
use crate::geom::Aim;
use crate::net::tests::relay::{LOSSY, Relay};
use crate::net::tests::{loopback, until_joined};
use crate::replay::{Replay, verify};
use crate::rules::WeaponId;

const FLAK: &str = "
    [fighters.weapons.flak]
    button = 'grenade'
    cooldown = 0.5
    speed = 45
    lifetime = 0.8
    count = 3
    spread = 0.03
    damage = 12
    blast_radius = 1.5
    knockback = 0.05
    colour = [1, 0.8, 0.2]
    sound = 'clank'

    [horde.weapons.flak]
    like = 'fighters.weapons.flak'

    [items.shells]
    weapon = 'flak'
    amount = 20
    returns = 1
";
/// There are shells at every start.
const YARD: &str = "world enclosed size=50\nf 0 0 0\nf 0 0 -9\nf 15 0 15
    item shells 0 0 0\nitem shells 0 0 -9\nitem shells 15 0 15";
const BOT: PlayerId = 0;

struct Party {
    host: Local,
    relay: Relay,
    /// All that has happened on the host.
    events: Vec<Event>,
}

impl Party {
    fn tick(&mut self) {
        self.host.server().wait_until_packed();
        self.events.extend(self.host.step(Command::default()));
        self.relay.step();
    }

    fn join(&mut self) -> Simulation {
        let connector = crate::net::tests::call(&self.relay.address().to_string(), "Guest", None).unwrap();
        Simulation::Remote(Box::new(Remote::new(until_joined(connector, |_| self.tick()).unwrap()).unwrap()))
    }
}

fn shots(events: &[Event], shooter: PlayerId, flak: WeaponId) -> usize {
    events
        .iter()
        .filter(|event| matches!(**event, Event::Fired { by, weapon, .. } if by == shooter && weapon == flak))
        .count()
}

#[test]
fn a_weapon_is_added_to_both_shooters_by_data_alone() {
    for mode in [Mode::Fighters(Default::default()), Mode::HORDE] {
        let folder = tempfile::tempdir().unwrap();
        let (path, loaded) = (folder.path().join("game.replay"), load_modded(YARD, FLAK));
        let config = LocalConfig {
            seed: Seed::Fixed(2),
            player: LocalPlayer::Nobody,
            bots: 2,
            skill: Skill::Normal,
            host: Some(HostConfig { address: Some(loopback()), ..HostConfig::default() }),
            ..LocalConfig::new(mode)
        };
        let mut host = Local::new(&config, "", loaded.clone()).unwrap();
        host.record(&path).unwrap();
        let flak = weapon_named(host.interpolation(1.0).current.mode.weapons(&loaded.level.rules), "flak");
        let relay = Relay::new(host.address().unwrap(), LOSSY, 0);
        let mut party = Party { host, relay, events: Vec::new() };
        let mut guest = party.join();
        let me = guest.me().unwrap();

        // The guest goes for the shells at the origin.
        let own_view =
            |guest: &Simulation| guest.interpolation(1.0).current.player(me).copied().unwrap_or_default();
        while own_view(&guest).inventory.slot(flak).ammo == 0 {
            assert!(party.host.interpolation(1.0).current.tick < ticks(60.0), "{mode:?}: no pickup");
            guest.step(Command::default().heading(-own_view(&guest).position)).unwrap();
            party.tick();
        }

        // Its shot is there at once, a round trip before the host knows of it, and is not fired a second time.
        let skyward = Command::aiming(Aim { yaw: 0.0, pitch: -1.0 });
        let mut seen = guest.step(skyward.pressing(Buttons::GRENADE, true)).unwrap();
        let in_flight = &guest.interpolation(1.0).current.projectiles;
        assert_eq!(
            in_flight.iter().filter(|it| it.owner() == me && it.weapon == flak).count(),
            3,
            "{mode:?}"
        );
        assert_eq!((shots(&seen, me, flak), shots(&party.events, me, flak)), (1, 0), "{mode:?}");
        for _ in 0..ticks(8.0) {
            party.tick();
            seen.extend(guest.step(skyward).unwrap());
        }
        assert_eq!((shots(&seen, me, flak), shots(&party.events, me, flak)), (1, 1), "{mode:?}");

        // A bot has fired it too, to some effect, and the guest saw that.
        assert!(shots(&seen, BOT, flak) > 0, "{mode:?}");
        let is_hit =
            |event: &Event| matches!(event, Event::Hurt { damage: 1..=12, .. } | Event::BunnyPopped { .. });
        assert!(party.events.iter().any(is_hit), "{mode:?}");

        assert!(party.host.recordings.finish());
        let verdict = verify(&mut Replay::open(&path).unwrap()).unwrap();
        assert_eq!((verdict.first_difference, verdict.game.state_hash()), (None, party.host.state_hash()));
        let mut playback = Playback::open(&path).unwrap();
        let replayed: Vec<_> = (0..playback.length()).flat_map(|_| playback.step().unwrap()).collect();
        assert_eq!(shots(&replayed, me, flak), 1, "{mode:?}");
    }
}
