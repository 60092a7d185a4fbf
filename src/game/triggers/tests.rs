//! Items and triggers, by scripted input, in each mode that has them.

use super::*;
use crate::game::testing::*;
use crate::game::{Buttons, Game, MatchKind, MatchRules, Mode, PlayerView, Setup, ticks};

const FIGHTERS: Mode = Mode::Fighters(MatchRules { frags: 20, seconds: 600, ..MatchRules::DEFAULT });
/// With the most health of each.
const ARMED_MODES: [(Mode, u8); 2] = [(FIGHTERS, 125), (Mode::HORDE, 100)];

/// Player 0 is at the origin. In a match, an idle enemy is 10 m along X.
struct Trial(Game);

impl Trial {
    fn new(mode: Mode, lines: &str) -> Self {
        let loaded = load_level(&format!("{FLOOR}f 0 0 0\nf 10 0 0\n{lines}"));
        let mut game = Game::new(Setup { mode, seed: 1 }, loaded, || bunny_model().hit_shape.clone());
        (0..if mode == FIGHTERS { 2 } else { 1 }).for_each(|id| game.join(id));
        Self(game)
    }

    fn hold(&mut self, command: Command, seconds: f32) -> Vec<Event> {
        (0..ticks(seconds).max(1))
            .flat_map(|_| self.0.step(&[(0, command), (1, idle())][..self.count()]))
            .collect()
    }

    fn count(&self) -> usize {
        self.0.snapshot().players.len()
    }

    fn player(&self, id: PlayerId) -> PlayerView {
        *self.0.snapshot().player(id).unwrap()
    }
}

fn pressing(button: Buttons, direction: Vec3) -> Command {
    Command::aiming(Aim::along(direction)).pressing(button, true)
}

fn count(events: &[Event], is_wanted: impl Fn(&Event) -> bool) -> usize {
    events.iter().filter(|event| is_wanted(event)).count()
}

#[test]
fn a_teleporter_moves_and_turns_a_player_in_every_mode() {
    for mode in [FIGHTERS, Mode::HORDE, Mode::Explore, Mode::Bunnyroids { swarm: None }] {
        let mut trial = Trial::new(mode, "teleport 0 0 -2  30 0 40  90deg");
        let mut events = (0..30).flat_map(|_| trial.hold(running(Vec3::NEG_Z), 0.0));
        let arrival = events.find(|event| matches!(event, Event::Teleported { .. }));
        let Some(Event::Teleported { to, aim: Some(aim), .. }) = arrival else { panic!("{mode:?}") };
        let me = trial.player(0);
        assert_eq!((to, me.position, me.aim), (Vec3::new(30.0, 0.0, 40.0), to, aim));
        assert!(aim.forward().x > 0.99 && me.velocity.x > 3.0, "{mode:?}: {me:?}");
    }
}

#[test]
fn two_teleporters_can_lead_to_each_other() {
    let mut trial = Trial::new(Mode::Explore, "teleport 0 0 -2  30 0 0\nteleport 30 0 0  0 0 -2");
    let is_teleport = |event: &Event| matches!(event, Event::Teleported { aim: None, .. });
    assert_eq!(count(&trial.hold(running(Vec3::NEG_Z), 0.7), is_teleport), 1);
    assert_near(trial.player(0).position.x, 30.0, 1e-3);
    assert_eq!(count(&trial.hold(running(Vec3::Z), 1.0), is_teleport), 1);
    assert_near(trial.player(0).position.x, 0.0, 1e-3);
}

#[test]
fn a_hurt_zone_does_its_damage_each_second_through_armour_and_then_kills() {
    for (mode, health) in ARMED_MODES {
        let mut trial = Trial::new(mode, "hurt -1 0 -1  1 0.1 1 damage=40\nitem armour 0 0 0");
        trial.hold(idle(), 2.0);
        assert_eq!((trial.player(0).health, trial.player(0).inventory.armour), (health - 80, 50), "{mode:?}");
        assert_eq!(count(&trial.hold(idle(), 1.5), |it| matches!(it, Event::Died { victim: 0, .. })), 1);
    }
}

#[test]
fn health_is_left_for_someone_who_needs_it() {
    for (mode, health) in ARMED_MODES {
        let mut trial =
            Trial::new(mode, "item health 0 0 0\nitem health 0 0 -8\nhurt -1 0 -5  1 1 -3 damage=150");
        trial.hold(idle(), 0.1);
        assert!(trial.0.snapshot().taken_items.is_empty());
        let events = trial.hold(running(Vec3::NEG_Z), 1.5);
        let lost: u16 =
            events.iter().map(|it| if let Event::Hurt { damage, .. } = it { *damage } else { 0 }).sum();
        assert!(lost > 25);
        assert_eq!(
            (trial.player(0).health, trial.0.snapshot().taken_items),
            (health - lost as u8 + 25, vec![1])
        );
    }
}

#[test]
fn megahealth_passes_the_maximum_and_wears_off() {
    for (mode, health) in ARMED_MODES {
        let mut trial = Trial::new(mode, "item megahealth 0 0 0");
        let events = trial.hold(idle(), 0.0);
        assert_eq!(
            count(
                &events,
                |it| matches!(it, Event::PickedUp { kind, .. } if rules().items.name_of(*kind) == "megahealth")
            ),
            1
        );
        assert_eq!(trial.player(0).health, health + 100);
        trial.hold(idle(), 2.0);
        assert_eq!(trial.player(0).health, health + 98, "{mode:?}");
    }
}

#[test]
fn armour_takes_two_thirds_returns_after_25_seconds_and_is_lost_in_death() {
    let mut trial = Trial::new(FIGHTERS, "item armor 10 0 0");
    trial.hold(idle(), 24.9);
    assert_eq!(trial.player(1).inventory.armour, 50);
    trial.hold(idle(), 0.2);
    assert_eq!(trial.player(1).inventory.armour, 100);
    trial.hold(firing(Vec3::X), 0.5);
    assert_eq!((trial.player(1).health, trial.player(1).inventory.armour), (125 - 33, 100 - 67));

    let mut trial = Trial::new(FIGHTERS, "item armour 0 0 0\nhurt -1 0 -5  1 9 -3 damage=9000");
    trial.hold(running(Vec3::NEG_Z), 1.0);
    trial.hold(idle(), 2.0);
    let me = trial.player(0);
    assert_eq!((me.health, me.score.falls, me.inventory.armour, me.inventory.pickups), (125, 1, 0, 1));
}

#[test]
fn quad_damage_is_fourfold_for_thirty_seconds() {
    let damage_after = |seconds| {
        let mut trial = Trial::new(FIGHTERS, "item quad 0 0 0\nitem lightning 0 0 0");
        trial.hold(idle(), seconds);
        trial.hold(pressing(Buttons::ROCKET, Vec3::new(10.0, -0.5, 0.0)), 0.0);
        125 - trial.player(1).health
    };
    assert_eq!([29.5, 30.5].map(damage_after), [56, 14]);
}

#[test]
fn armour_softens_bites() {
    let seconds_lived = |lines| {
        let mut trial = Trial::new(Mode::HORDE, lines);
        (0..120)
            .take_while(|_| {
                trial.hold(idle(), 1.0);
                trial.player(0).health > 90
            })
            .count()
    };
    assert!(seconds_lived("item armour 0 0 0") > seconds_lived(""));
}

#[test]
fn a_picked_up_weapon_has_a_few_shots_and_the_launcher_stays() {
    for (mode, _) in ARMED_MODES {
        for (name, button, shots) in [("rail", Buttons::RAIL, 5), ("grenades", Buttons::GRENADE, 6)] {
            let fired = |lines: &str| {
                let mut trial = Trial::new(mode, lines);
                let events = trial.hold(pressing(button, Vec3::NEG_Z), 12.0);
                let is_shot = |event: &Event| matches!(event, Event::Fired { .. });
                assert!(count(&trial.hold(firing(Vec3::Z), 1.6), is_shot) > 0);
                count(&events, is_shot)
            };
            assert_eq!((fired(""), fired(&format!("item {name} 0 0 0"))), (0, shots), "{mode:?}, {name}");
        }
    }
}

#[test]
fn a_fighters_rail_does_100_at_once_but_not_through_a_wall() {
    for (wall, health) in [("", 25), ("p 5 0 -1  5.1 3 1", 125)] {
        let mut trial = Trial::new(FIGHTERS, &format!("item rail 0 0 0\n{wall}"));
        trial.hold(idle(), 0.0);
        trial.hold(pressing(Buttons::RAIL, Vec3::X), 0.0);
        assert_eq!((trial.player(1).health, trial.player(0).inventory.cooldown()), (health, 90));
    }
}

#[test]
fn a_fighters_grenade_bounces_until_its_fuse_ends_or_it_meets_a_fighter() {
    let throw = |direction: Vec3| {
        let mut trial = Trial::new(FIGHTERS, "item grenades 0 0 0\np -9 0 -6  9 9 -6.01");
        trial.hold(idle(), 0.0);
        trial.hold(pressing(Buttons::GRENADE, direction), 0.0);
        let flight = (1..).take_while(|_| {
            let grenades = trial.0.snapshot().projectiles;
            trial.hold(idle(), 0.0);
            assert!(grenades.iter().all(|it| it.position.y > 0.0 && it.position.z > -6.0));
            !grenades.is_empty()
        });
        (flight.count() as u32 + 1, trial.player(1).health)
    };
    assert_eq!(throw(Vec3::NEG_Z), (ticks(2.5), 125));
    assert!(matches!(throw(Vec3::X), (..40, 25)), "{:?}", throw(Vec3::X));
}

#[test]
fn a_restored_horde_keeps_its_items() {
    let mut trial = Trial::new(Mode::HORDE, "item megahealth 0 0 0\nitem rail 0 0 0");
    trial.hold(idle(), 0.5);
    let copy = Game::restore(Mode::HORDE, &trial.0.save().unwrap(), trial.0.loaded_level().clone()).unwrap();
    assert_eq!((copy.state_hash(), copy.snapshot().taken_items), (trial.0.state_hash(), vec![0, 1]));
}

const CAPTURE: Mode = Mode::Fighters(MatchRules { kind: MatchKind::CaptureTheFlag, ..MatchRules::DEFAULT });
/// It touches a player who stands at the origin.
const THIN_WALL: &str = "p 0.26 0 -3  0.3 3 3\n";

/// All that happens to a lone player who does nothing, from a start at this height over the origin.
fn events_from(height: f32, mode: Mode, lines: &str, seconds: f32) -> Vec<Event> {
    let text = format!("p -9 -1 -9  9 0 9\nf 0 {height} 0\nf -8 0 -8\nflag red 0 {height} 1\n{lines}");
    // The hawk would end so long a fall.
    let loaded = load_modded(&text, "horde.aloft = false");
    let mut game = Game::new(Setup { mode, seed: 1 }, loaded, || unreachable!());
    game.join(0);
    (0..ticks(seconds)).flat_map(|_| game.step(&[(0, idle())])).collect()
}

fn is_triggered(event: &Event) -> bool {
    use Event::*;
    matches!(
        event,
        PickedUp { .. } | Flag { .. } | Teleported { .. } | Jumped { .. } | Died { fell: true, .. }
    )
}

#[test]
fn no_item_flag_or_pad_works_through_a_wall() {
    for (mode, line) in [
        (FIGHTERS, "item rail 0.8 0 0"),
        (Mode::HORDE, "item rail 0.8 0 0"),
        (CAPTURE, "flag blue 0.8 0 0"),
        (Mode::Explore, "pad 0.8 0 0  5 0 0"),
    ] {
        let triggers = |wall: &str| {
            let loaded =
                load_level(&format!("p -9 -1 -9  9 0 9\nf 0 0 0\nf 8 0 8\nflag red -9 0 -9\n{wall}{line}"));
            let mut game = Game::new(Setup { mode, seed: 1 }, loaded, || unreachable!());
            game.join(0);
            count(&game.step(&[(0, idle())]), is_triggered)
        };
        assert_eq!((triggers(""), triggers(THIN_WALL)), (1, 0), "{mode:?}: {line}");
    }
}

#[test]
fn a_teleporter_does_not_work_through_a_wall_but_does_when_set_into_one() {
    for (wall, expected) in [("", 1), ("p 2.6 0 -3  2.65 3 3", 0), ("p 2.6 0 -3  4 3 3", 1)] {
        let mut trial = Trial::new(Mode::Explore, &format!("teleport 3 0 0  -50 0 0\n{wall}"));
        assert_eq!(count(&trial.hold(running(Vec3::X), 1.0), is_triggered), expected, "{wall}");
    }
}

#[test]
fn a_long_fall_skips_no_trigger_and_sets_each_off_once() {
    // From these heights a tick is over 4 m, and each ends at another point of its last one.
    for height in [1400.0, 1401.0, 1402.0, 1403.0] {
        for (mode, line) in [
            (FIGHTERS, "hurt -2 20 -2  2 20.1 2 damage=10000"),
            (FIGHTERS, "item rail 0 20 0"),
            (Mode::HORDE, "item rail 0 20 0"),
            (CAPTURE, "flag blue 0 20 0"),
            (Mode::Explore, "teleport 0 20 0  5 0 5"),
        ] {
            let events = events_from(height, mode, line, 10.7);
            assert_eq!(count(&events, is_triggered), 1, "{mode:?} from {height}: {line}");
        }
        let events = events_from(height, Mode::HORDE, "hurt -2 20 -2  2 20.1 2 damage=10000", 10.7);
        assert_eq!(count(&events, |it| matches!(it, Event::Died { .. })), 1, "{height}");
    }
}

#[test]
fn a_slide_that_would_cross_a_pad_in_one_tick_is_thrown() {
    let level = level(&format!("{FLOOR}pad 0 0 0  0 0 -20"));
    let controller = CharacterController::for_level(&level);
    let mut body = Body { velocity: Vec3::X * 300.0, ..Body::spawn(Vec3::X * -2.0, &controller) };
    assert!((0..2).any(|_| body.step(idle(), &controller)), "{body:?}");
}

#[test]
fn a_late_players_commands_in_one_tick_skip_no_item() {
    for (mode, _) in ARMED_MODES {
        let mut trial = Trial::new(mode, "item rail 0 0 -2");
        assert_eq!(count(&trial.0.step(&[(0, running(Vec3::NEG_Z)); 30]), is_triggered), 1, "{mode:?}");
    }
}
