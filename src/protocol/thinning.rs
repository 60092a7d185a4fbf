//! Bounds the size of a replay of Horde, by choosing which of its many projectiles, clumps and events to store.

use indexmap::IndexMap;
use xxhash_rust::xxh3::xxh3_64;

use super::battlefield::Clump;
use super::combat::Projectile;
use super::event::Event;
use crate::game::{self, PlayerId, PlayerView};

/// A snapshot keeps only this many projectiles.
const MAX_PROJECTILES: usize = 48;
/// Late builds replace all of a run's clumps of carrots about twice a second.
const MAX_CLUMPS: usize = 48;
/// Only this many cosmetic events are kept from one stored snapshot to the next.
const MAX_COSMETIC_EVENTS: usize = 12;

/// Keeps, in their order, the `limit` items that have the lowest ranks.
pub fn keep_lowest<T, Rank: Ord + Copy>(items: &mut Vec<T>, limit: usize, rank: impl FnMut(&T) -> Rank) {
    if items.len() > limit {
        let ranks: Vec<_> = items.iter().map(rank).zip(0_usize..).collect();
        let first_dropped = *ranks.clone().select_nth_unstable(limit).1;
        let mut ranks = ranks.into_iter();
        items.retain(|_| ranks.next() < Some(first_dropped));
    }
}

/// A bottom-k sample, by a hash that is the same all through a projectile's life. So one that is kept is likely to be
/// kept until it ends, which looks right and takes fewer bytes than keeping the newest.
pub fn sample_projectiles(projectiles: &[game::combat::Projectile], clock: u32) -> Vec<Projectile> {
    let mut stored: Vec<_> = projectiles.iter().map(|it| Projectile::with_age(it, clock)).collect();
    keep_lowest(&mut stored, MAX_PROJECTILES, |it| {
        xxh3_64(bytemuck::bytes_of(&[it.owner, it.weapon, it.fired_at].map(i32::to_le)))
    });
    stored
}

/// Those that are nearest to a player.
pub fn nearest_clumps(clumps: &[game::Clump], players: &[PlayerView]) -> Vec<Clump> {
    let mut clumps: Vec<_> = clumps.iter().collect();
    keep_lowest(&mut clumps, MAX_CLUMPS, |clump| {
        players.iter().map(|player| player.position.distance_squared(clump.at) as u32).min()
    });
    clumps.into_iter().map(Into::into).collect()
}

/// Thins the events from one stored snapshot to the next. Each kind of cosmetic event gets its turn, and the followed
/// player's get turns of their own. All the other events stay.
pub fn thin_events(events: &mut Vec<Event>, followed: PlayerId) {
    let essential = events.iter().filter(|event| !event.is_cosmetic()).count();
    let mut turns = IndexMap::<_, u32>::new();
    keep_lowest(events, essential + MAX_COSMETIC_EVENTS, |event| {
        let is_others = event.player != u32::from(followed);
        let turn = turns.entry((event.kind, is_others)).or_default();
        *turn += 1;
        (event.is_cosmetic(), *turn, is_others)
    });
}
