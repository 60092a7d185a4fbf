//! Prediction, smoothness and traffic over a lossy network.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::game::bots::{Bot, Skill};
use crate::game::{
    Buttons, LoadedLevel, MatchRules, Outcome, PlayerId, PlayerInfo, PlayerView, Roster, Score, ticks,
};
use crate::geom::Aim;
use crate::geom::testing::seeded_cases;
use crate::level;
use crate::net::tests::relay::{Conditions, LOSSY, PERFECT, Relay};
use crate::net::tests::{FLOOR, Host, connect, forward, load_level, own_position, shown};
use crate::protocol::{Message, Update};
use crate::session::Remote;
use crate::session::remote::reconciliation::Reconciliation;

fn foundry() -> Arc<LoadedLevel> {
    Arc::new(LoadedLevel::new(level::load(level::files_for("foundry".as_ref())).without_errors().unwrap()))
}

/// A client behind a relay of its own.
struct Guest {
    client: Remote,
    relay: Relay,
    events: Vec<Event>,
}

impl Guest {
    fn step(&mut self, command: Command) {
        self.events = self.client.step(command).unwrap();
        self.relay.step();
    }
}

fn guests(host: &mut Host, count: u64, conditions: Conditions) -> Vec<Guest> {
    let mut guests: Vec<Guest> = Vec::new();
    for seed in 0..count {
        let mut relay = Relay::new(host.server.address(), conditions, seed);
        let client = connect(relay.address(), None, |_| {
            for guest in &mut guests {
                guest.step(Command::default());
            }
            (host.step(), relay.step()).0
        });
        guests.push(Guest { client: client.unwrap(), relay, events: Vec::new() });
    }
    guests
}

fn settled_guest(host: &mut Host) -> Guest {
    let mut guest = guests(host, 1, LOSSY).remove(0);
    for _ in 0..120 {
        guest.step(Command::default());
        host.step();
    }
    guest
}

fn scoreboard(snapshot: &Snapshot) -> Vec<(PlayerId, Score)> {
    snapshot.players.iter().map(|player| (player.id, player.score)).collect()
}

/// Whether a blast has just hit this fighter, or another is near enough to be bumped into.
fn is_disturbed(host: &Host, id: PlayerId) -> bool {
    let here = host.snapshot.player(id).unwrap().position;
    let mut others = host.snapshot.players.iter().filter(|other| other.id != id && other.is_alive());
    host.events.iter().any(|event| matches!(event, Event::Hurt { victim, .. } if *victim == id))
        || others.any(|other| other.position.distance(here) < 2.0)
}

#[test]
fn over_a_lossy_network_corrections_are_small_and_all_agree_on_the_scoreboard() {
    let mut host =
        Host::new(foundry(), 0, None, MatchRules { frags: 100, seconds: 90, ..MatchRules::DEFAULT });
    let mut guests = guests(&mut host, 4, LOSSY);
    let mut bots: Vec<_> = guests.iter().map(|guest| Bot::new(guest.client.me(), Skill::Normal, 5)).collect();
    let (mut undisturbed, mut corrections) = ([0; 4], Vec::new());
    while host.snapshot.outcome == Outcome::Playing {
        for (i, guest) in guests.iter_mut().enumerate() {
            guest.step(bots[i].think(shown(&guest.client), &guest.events, host.game.loaded_level()));
            undisturbed[i] = if is_disturbed(&host, guest.client.me()) { 0 } else { undisturbed[i] + 1 };
            corrections.extend(guest.client.correction().filter(|_| undisturbed[i] > ticks(0.4)));
        }
        host.step();
    }
    for _ in 0..60 {
        for guest in &mut guests {
            guest.step(Command::default());
        }
        host.step();
    }
    let small = corrections.iter().filter(|&&metres| metres < 0.05).count();
    println!("{small} of {} corrections are under 5 cm", corrections.len());
    assert!(corrections.len() > 2000 && small * 100 >= corrections.len() * 99);
    assert!(scoreboard(&host.snapshot).iter().map(|(_, score)| score.frags).sum::<u16>() > 4);
    for Guest { client, relay, .. } in &guests {
        assert_eq!(
            (shown(client).outcome, scoreboard(shown(client))),
            (Outcome::Finished, scoreboard(&host.snapshot))
        );
        assert!(
            client.roster().values().all(|info| matches!(info.ping, Some(130..220))),
            "{:?}",
            client.roster()
        );
        assert!(relay.largest() <= 1300);
    }
}

#[test]
fn movement_and_a_shot_respond_in_the_same_tick() {
    let mut host = Host::plain();
    let mut guest = settled_guest(&mut host);
    let start = own_position(&guest.client);
    guest.step(forward().pressing(Buttons::FIRE, true).pressing(Buttons::JUMP, true));
    assert!(own_position(&guest.client).z < start.z && own_position(&guest.client).y > start.y);
    assert!(matches!(guest.events[..], [Event::Jumped { .. }, Event::Fired { .. }]));
    assert_eq!((shown(&guest.client).projectiles.len(), host.position(&guest.client)), (1, start));
}

#[test]
fn what_was_predicted_is_not_shown_again_when_the_server_agrees() {
    let mut host = Host::plain();
    let (mut guest, mut events) = (settled_guest(&mut host), Vec::<Event>::new());
    let aim = Command::aiming(Aim { yaw: 0.0, pitch: 0.1 });
    for tick in 0..180 {
        guest.step(aim.pressing(Buttons::FIRE, tick == 0).pressing(Buttons::JUMP, tick == 0));
        host.step();
        events.extend(&guest.events);
        assert!(shown(&guest.client).projectiles.len() <= 1);
    }
    let once = matches!(events[..], [Event::Jumped { .. }, Event::Fired { .. }, Event::Blasted { .. }]);
    assert!(once, "{events:?}");
}

#[test]
fn anothers_blast_is_eased_in() {
    let level = load_level("p -99 -1 -99  99 0 99\nf 0 0 2\nf 0 0 0");
    let mut host = Host::new(level, 1, None, MatchRules::default());
    let mut guest = settled_guest(&mut host);
    let level = &host.game.loaded_level().level;
    let shot =
        Aim::along(host.position(&guest.client) - level.body.eye_at(host.snapshot.players[0].position));
    let (mut largest_correction, mut largest_step) = (0.0_f32, 0.0_f32);
    for tick in 0..180 {
        let before = own_position(&guest.client);
        guest.step(Command::default());
        host.step_with(vec![(0, Command::aiming(shot).pressing(Buttons::FIRE, tick == 0))]);
        largest_correction = largest_correction.max(guest.client.correction().unwrap_or(0.0));
        largest_step = largest_step.max(own_position(&guest.client).distance(before));
    }
    assert!(largest_correction > 1.0 && largest_step < largest_correction / 3.0, "{largest_step}");
    assert!(own_position(&guest.client).distance(host.position(&guest.client)) < 0.001);
}

/// A round trip of 200 ms.
const SLOW: Conditions = Conditions { delay: 0.1, ..LOSSY };

/// The corrections while a guest on a slow link is in the air.
fn corrections_in_flight(text: &str, script: impl Fn(u32, Vec3) -> Command) -> Vec<f32> {
    let mut host =
        Host::new(load_level(text), 0, None, MatchRules { frags: 100, seconds: 3600, ..MatchRules::DEFAULT });
    let (mut guest, mut corrections, mut highest) =
        (guests(&mut host, 1, SLOW).remove(0), Vec::new(), 0.0_f32);
    for tick in 0..ticks(300.0) {
        guest.step(script(tick, own_position(&guest.client)));
        host.step();
        let me = *shown(&guest.client).player(guest.client.me()).unwrap();
        corrections.extend(guest.client.correction().filter(|_| me.is_alive() && !me.on_ground));
        highest = highest.max(me.position.y);
    }
    assert!(highest > 5.0, "it only reached {highest} m");
    corrections
}

fn assert_nearly_all_small(corrections: &[f32]) {
    let small = corrections.iter().filter(|&&metres| metres < 0.1).count();
    println!("{small} of {} corrections are under 10 cm", corrections.len());
    assert!(corrections.len() > 500 && small * 100 >= corrections.len() * 99);
}

#[test]
fn on_a_slow_link_ones_own_rocket_jumps_are_predicted() {
    let jump = |tick: u32, _| {
        let round = (tick / 151) as f32;
        let aim = Aim { yaw: round * 2.4, pitch: 1.1 + 0.1 * (round % 5.0) };
        let goes = tick % 151 == 150;
        Command::aiming(aim).walking(-Vec2::Y).pressing(Buttons::FIRE, goes).pressing(Buttons::JUMP, goes)
    };
    assert_nearly_all_small(&corrections_in_flight("p -999 -1 -999  999 0 999\nf 0 0 0\nf 0 0 0", jump));
}

#[test]
fn so_are_ones_flights_from_pads() {
    let text = "p -99 -1 -99  99 0 99\nf 0 0 0\nf 0 0 0\npad 0 0 -5  0 0 25";
    let to_the_pad = |_, at: Vec3| Command::default().heading(Vec3::NEG_Z * 5.0 - at.with_y(0.0));
    assert_nearly_all_small(&corrections_in_flight(text, to_the_pad));
}

#[test]
fn so_is_ones_ride_on_a_lift() {
    for options in ["0 12 0 speed=6 wait=0.5", "9 7 4 speed=8 wait=0.3 loop"] {
        let text = format!("p -99 -1 -99  99 0 99\nf 0 8 0\nf 0 8 0\nlift -20 -20 -20  20 0.5 20  {options}");
        let rules = MatchRules { seconds: 3600, ..MatchRules::DEFAULT };
        let mut host = Host::new(load_level(&text), 0, None, rules);
        let (mut guest, mut corrections) = (guests(&mut host, 1, SLOW).remove(0), Vec::new());
        for tick in 0..ticks(300.0) {
            // It strafes to and fro, keeps to the middle of the lift, and on the plain one jumps now and then.
            let level = &host.game.placed_level().level;
            let to_middle = (level.mover_bounds(0).centre() - own_position(&guest.client)).with_y(0.0);
            let command =
                Command::default().heading(to_middle + Vec3::X * if tick % 60 < 30 { 3.0 } else { -3.0 });
            guest.step(command.pressing(Buttons::JUMP, tick % 200 == 0 && !options.ends_with("loop")));
            host.step();
            corrections.extend(guest.client.correction().filter(|_| own_position(&guest.client).y > 0.6));
        }
        assert_nearly_all_small(&corrections);
    }
}

#[test]
fn on_a_slow_link_a_rail_hits_a_strafing_target_where_it_is_drawn() {
    let racks = "item rail 0 0 0\n".repeat(3);
    let text = format!("p -999 -1 -999  999 0 999\nf 0 0 -25\nf 0 0 0\n{racks}");
    let mut host = Host::new(
        load_level(&text),
        1,
        None,
        MatchRules { frags: 1000, seconds: 3600, ..MatchRules::DEFAULT },
    );
    let mut guest = guests(&mut host, 1, SLOW).remove(0);
    let (mut random, mut side, mut shots, mut hits) = (crate::game::Random::new(1, 0), 1.0, 0, 0);
    let body = host.game.loaded_level().level.body;
    for _ in 0..ticks(300.0) {
        // A frame may be drawn anywhere between two ticks.
        let drawn: Vec<_> = guest.client.interpolation(random.between(0.0, 1.0)).players().collect();
        let target = drawn.iter().find(|it| it.id == 0 && it.is_alive() && !it.protected);
        let eye = body.eye_at(own_position(&guest.client));
        let aim = target.map(|target| Aim::along(body.at(target.position).centre() - eye));
        let can_be_hit = host.snapshot.players[0].is_alive() && !host.snapshot.players[0].protected;
        guest.step(
            Command::aiming(aim.unwrap_or_default()).pressing(Buttons::RAIL, aim.is_some() && can_be_hit),
        );
        side = if random.chance(0.03) { -side } else { side };
        host.step_with(vec![(0, Command::default().walking(Vec2::X * side))]);
        shots += host.events.iter().filter(|it| matches!(it, Event::Beam { .. })).count();
        hits += host.events.iter().filter(|it| matches!(it, Event::Hurt { victim: 0, .. })).count();
    }
    println!("{hits} of {shots} rails hit");
    assert!(shots > 80 && hits * 100 >= shots * 95);
}

#[test]
fn others_move_evenly_between_snapshots() {
    let mut host = Host::new(load_level(FLOOR), 1, None, MatchRules::default());
    let (mut guest, mut steps) = (settled_guest(&mut host), Vec::new());
    for _ in 0..1200 {
        guest.step(Command::default());
        host.step_with(vec![(0, forward())]);
        let interpolation = guest.client.interpolation(1.0);
        steps
            .push(interpolation.previous.players[0].position.z - interpolation.current.players[0].position.z);
    }
    let steps = &steps[60..];
    let mean = steps.iter().sum::<f32>() / steps.len() as f32;
    let even = steps.iter().filter(|&&step| (step / mean - 1.0).abs() < 0.25).count();
    assert!(mean > 0.1 && even * 100 >= steps.len() * 97, "{even} of {}", steps.len());
}

#[test]
fn prediction_recovers_from_an_outage() {
    let mut host = Host::plain();
    let mut guest = settled_guest(&mut host);
    for (loss, command) in [(1.0, forward()), (0.05, forward()), (0.05, Command::default())] {
        guest.relay.conditions.loss = loss;
        for _ in 0..180 {
            guest.step(command);
            host.step();
        }
    }
    assert!(own_position(&guest.client).distance(host.position(&guest.client)) < 0.001);
}

/// Bytes a second to the sixteenth fighter, while `drive` commands the other fifteen.
fn bandwidth(loaded: Arc<LoadedLevel>, mut drive: impl FnMut(&Host, PlayerId) -> Command) -> usize {
    const SECONDS: usize = 20;
    let mut host =
        Host::new(loaded, 15, None, MatchRules { frags: 1000, seconds: 600, ..MatchRules::DEFAULT });
    for info in host.roster.values_mut() {
        info.name = "n".repeat(60);
    }
    let mut guest = guests(&mut host, 1, PERFECT).remove(0);
    guest.relay.conditions = LOSSY;
    let before = guest.relay.bytes_down();
    for _ in 0..SECONDS * 60 {
        guest.step(Command::default());
        let commands = (0..15).map(|id| (id, drive(&host, id))).collect();
        host.step_with(commands);
    }
    assert_eq!(shown(&guest.client).players.len(), 16);
    let (rate, largest) = ((guest.relay.bytes_down() - before) / SECONDS, guest.relay.largest());
    println!("{rate} bytes a second; the largest datagram has {largest}");
    assert!(largest <= 1300);
    rate
}

#[test]
fn sixteen_fighters_take_under_20_kib_a_second() {
    let mut bots: Vec<_> = (0..15).map(|id| Bot::new(id, Skill::Hard, 2)).collect();
    let think =
        |host: &Host, id| bots[usize::from(id)].think(&host.snapshot, &host.events, host.game.loaded_level());
    assert!(bandwidth(foundry(), think) < 20 << 10);
}

#[test]
fn so_do_sixteen_who_fill_the_sky_with_rockets_far_from_the_origin() {
    let far = load_level("texture none\np 9000 499 9000 9900 500 9900\nf 9400 500 9400\nf 9500 500 9500\n");
    let spam = |_: &Host, id| {
        let command = Command::aiming(Aim { yaw: f32::from(id) * 0.4, pitch: -1.0 }).walking(Vec2::Y);
        command.pressing(Buttons::FIRE, true).pressing(Buttons::JUMP, true)
    };
    assert!(bandwidth(far, spam) < 20 << 10);
}

#[test]
fn a_guests_teleport_and_rail_show_at_once_and_only_once() {
    let text = "p -99 -1 -99  99 0 99\nf 0 0 0\nf 0 0 0\nitem rail 0 0 0\nteleport 0 0 -2  0 0 -50";
    let mut host = Host::new(load_level(text), 0, None, MatchRules::default());
    let mut guest = settled_guest(&mut host);
    let (mut seen, mut done) = (Vec::new(), Vec::new());
    for tick in 0..80 {
        guest.step(forward().pressing(Buttons::RAIL, tick == 0));
        host.step();
        let is_action = |it: &&Event| it.is_predicted_by(guest.client.me());
        seen.extend(guest.events.iter().filter(is_action).map(|_| tick));
        done.extend(host.events.iter().filter(is_action).map(|_| tick));
    }
    // The shot, its beam and the teleport.
    assert!(
        matches!((&seen[..], &done[..]), ([0, 0, shown], [_, _, happened]) if shown < happened),
        "{seen:?} {done:?}"
    );
    let snapshot = shown(&guest.client);
    let carried =
        |player: &PlayerView| (player.inventory.pickups, player.inventory.slots.map(|slot| slot.ammo));
    assert_eq!(
        (&snapshot.taken_items, carried(&snapshot.players[0])),
        (&vec![0], carried(&host.snapshot.players[0]))
    );
}

#[test]
fn any_update_that_is_accepted_can_be_played() {
    let mut host = Host::new(load_level(FLOOR), 3, None, MatchRules::default());
    host.step_with(vec![(1, forward().pressing(Buttons::FIRE, true))]);
    let (level, player) = (&host.game.loaded_level().level, host.game.player(0).unwrap().into());
    let valid = Update { baseline_tick: 0, snapshot: (&host.snapshot).into(), player, acked_command: 1 };
    assert!(valid.is_valid());
    proptest!(seeded_cases(1000), |(changes in vec(any::<(Index, u8)>(), 1..4))| {
        let mut bytes = valid.encode_to_vec();
        for (index, byte) in changes {
            *index.get_mut(&mut bytes) = byte;
        }
        if let Some(changed) = Update::decode(&bytes[..]).ok().filter(Update::is_valid) {
            let (mut reconciliation, mut roster) = (Reconciliation::default(), Roster::new());
            let mut prediction = Predictor::new(&valid, level, &mut reconciliation);
            let mut buffer = SnapshotBuffer::default();
            reconciliation.advance(forward());
            prediction.step(forward(), level);
            prediction.reconcile(&changed, level, &mut reconciliation);
            prediction.step(forward(), level);
            prop_assert!(prediction.player().body.position.is_finite());
            buffer.add_roster(0, (0..16).map(|id| (id, PlayerInfo::default())).collect(), &mut roster);
            buffer.add((&valid.snapshot).into());
            buffer.add((&changed.snapshot).into());
            for _ in 0..10 {
                let (shown, _) = buffer.advance(&mut roster);
                prop_assert!(shown.players.iter().all(|player| player.position.is_finite()));
            }
        }
    });
}
