//! Which projectiles, clumps and events a replay of Horde keeps.

use glam::Vec3;

use crate::game::testing::rocket;
use crate::game::{self, Event::*};
use crate::protocol::thinning::{nearest_clumps, sample_projectiles};
use crate::protocol::{Event, thin_events};

#[test]
fn most_of_the_projectiles_that_are_kept_are_kept_in_the_next_snapshot_too() {
    // Eight players each fire once a tick, and a shot lasts a second.
    let in_flight: Vec<_> = (0..8 * 60)
        .map(|shot| game::combat::Projectile { age: shot / 8, ..rocket(shot as u8 % 8, Vec3::ZERO, Vec3::X) })
        .collect();
    let [before, after] = [100, 103].map(|clock| sample_projectiles(&in_flight, clock));
    assert_eq!((before.len(), after.len()), (48, 48));
    assert!(after.iter().filter(|it| before.contains(it)).count() >= 40);
}

#[test]
fn the_clumps_that_are_kept_are_those_nearest_to_any_player() {
    let clump = |id: u16| game::Clump { id, at: Vec3::X * f32::from(id), carrots: 1.0, drawn_to: None };
    let players = [0.0, 159.0].map(|x| game::PlayerView { position: Vec3::X * x, ..Default::default() });
    let kept = nearest_clumps(&(0..160).map(clump).collect::<Vec<_>>(), &players);
    assert!(kept.iter().map(|it| it.id).eq((0..24).chain(136..160)));
}

#[test]
fn a_flood_of_one_kind_of_event_displaces_no_other_kind_and_none_of_the_followed_players() {
    let at = Vec3::ZERO;
    let rare = [Gathered { who: 3 }, ShotBurst { at }, Rewarded { who: 1 }];
    let all = [Gathered { who: 1 }; 100].into_iter().chain(rare).chain([WaveWon; 20]);
    let mut events: Vec<_> = all.map(|event| Event::new(1, event)).collect();
    thin_events(&mut events, 3);
    let kept: Vec<_> = events.iter().filter_map(|event| event.to_game()).collect();
    assert_eq!(kept, [&[Gathered { who: 1 }; 10][..], &rare, &[WaveWon; 20]].concat());
}
