//! What a stored snapshot of Horde has besides its players. Its crowd is stored apart, by `crowd.rs`.

use glam::Vec3;

use super::delta::{Entity, entity};
use super::quantise::{POSITION, VELOCITY};
use crate::game::horde::{self, Beam, Blast, Decoy, Hit, HordeView, Projectile, RunTally, Shots, Upgrade};
use crate::game::{PlayerView, Weapon};

/// Only the newest projectiles are stored, which bounds the size of a replay.
const MAX_PROJECTILES: usize = 48;
/// The kinds of [`Shot`] that are not a weapon's projectile.
const BEAM: i32 = -1;
const DECOY: i32 = -2;
/// Upgrades' levels are packed as octal digits, this many to a field.
const LEVELS_PER_FIELD: usize = 10;

entity! {
    Run, key(weapons) {
        clock = 2,
        weapons = 3,
        bunnies = 4,
        score = 5, kills = 6, peak_bunnies = 7, best_chain = 8,
    }
}

entity! {
    Survivor, key(id) {
        id = 2,
        chain = 3,
        kills = 4,
        revive_ticks = 5,
        ball_cooldown = 6, rocket_cooldown = 7, rail_cooldown = 8, grenade_cooldown = 9,
        first_levels = 10, later_levels = 11,
        /// A byte for each upgrade on offer: one more than its place in the list.
        offer = 12,
    }
}

entity! {
    Shot, key(kind, vx, vz) {
        /// A weapon's place in its list, `BEAM` or `DECOY`.
        kind = 2,
        x = 3, y = 4, z = 5,
        /// For a beam, the way to its end.
        vx = 6, vy = 7, vz = 8,
        radius = 9,
        ticks_left = 10,
    }
}

pub fn encode(view: &HordeView) -> (Vec<Run>, Vec<Survivor>, Vec<Shot>) {
    let RunTally { score, kills, peak_bunnies, best_chain, .. } = view.tally;
    let [clock, weapons, bunnies, score, kills, peak_bunnies, best_chain] =
        [view.clock, view.weapons as u32, view.crowd.count, score, kills, peak_bunnies, best_chain]
            .map(u32::cast_signed);
    let run = Run { baseline_offset: 0, clock, weapons, bunnies, score, kills, peak_bunnies, best_chain };
    let shot = |kind, at, velocity, radius, ticks_left: u32| {
        let ([x, y, z], [vx, vy, vz]) = (POSITION.quantise3(at), VELOCITY.quantise3(velocity));
        Shot {
            baseline_offset: 0,
            kind,
            x,
            y,
            z,
            vx,
            vy,
            vz,
            radius: POSITION.quantise(radius),
            ticks_left: ticks_left as i32,
        }
    };
    let Shots { projectiles, beams, decoys } = &view.shots;
    let newest = &projectiles[projectiles.len().saturating_sub(MAX_PROJECTILES)..];
    let shots = (newest.iter().map(|it| shot(it.weapon as i32, it.position, it.velocity, it.radius, 0)))
        .chain(beams.iter().map(|it| shot(BEAM, it.from, it.to - it.from, it.radius, it.ticks_left)))
        .chain(decoys.iter().map(|it| shot(DECOY, it.blast.at, Vec3::ZERO, it.blast.radius, it.ticks_left)));
    (vec![run], view.survivors.iter().map(Survivor::from).collect(), shots.collect())
}

pub fn decode(run: Run, survivors: &[Survivor], stored: &[Shot], players: &[PlayerView]) -> HordeView {
    let [clock, weapons, count, score, kills, peak_bunnies, best_chain] =
        [run.clock, run.weapons, run.bunnies, run.score, run.kills, run.peak_bunnies, run.best_chain]
            .map(i32::cast_unsigned);
    let mut view =
        HordeView { clock, weapons: (weapons as usize).min(Weapon::ALL.len()), ..HordeView::default() };
    (view.crowd.count, view.tally) =
        (count, RunTally { score, kills, peak_bunnies, best_chain, ..RunTally::default() });
    let survivor = |player: &PlayerView| {
        Some(survivors.iter().find(|it| it.id == i32::from(player.id))?.to_game(player))
    };
    view.survivors = players.iter().filter_map(survivor).collect();
    for shot in stored {
        let (at, velocity) =
            (POSITION.vec3(shot.x, shot.y, shot.z), VELOCITY.vec3(shot.vx, shot.vy, shot.vz));
        let (radius, ticks_left, hit) = (POSITION.value(shot.radius), shot.ticks_left as u32, Hit::default());
        match (shot.kind, Weapon::ALL.get(shot.kind as usize)) {
            (BEAM, _) => view.shots.beams.push(Beam { from: at, to: at + velocity, radius, hit, ticks_left }),
            (DECOY, _) => view.shots.decoys.push(Decoy { blast: Blast { at, radius, hit }, ticks_left }),
            (_, weapon) => {
                view.shots.projectiles.extend(weapon.map(|&it| Projectile::shown(it, at, velocity, radius)))
            }
        }
    }
    view
}

impl From<&horde::Survivor> for Survivor {
    fn from(survivor: &horde::Survivor) -> Self {
        let [ball_cooldown, rocket_cooldown, rail_cooldown, grenade_cooldown] =
            survivor.cooldowns.map(u32::cast_signed);
        let [chain, kills, revive_ticks] =
            [survivor.chain, survivor.kills, survivor.revive_ticks].map(u32::cast_signed);
        let packed = |levels: &[u8]| levels.iter().rfold(0, |digits, &level| digits << 3 | i32::from(level));
        let (first, later) = survivor.upgrades.levels.split_at(LEVELS_PER_FIELD);
        let offer = survivor
            .upgrades
            .offer
            .map_or(0, |offer| offer.iter().rfold(0, |bytes, &it| bytes << 8 | (it as i32 + 1)));
        Self {
            baseline_offset: 0,
            id: survivor.id.into(),
            chain,
            kills,
            revive_ticks,
            ball_cooldown,
            rocket_cooldown,
            rail_cooldown,
            grenade_cooldown,
            first_levels: packed(first),
            later_levels: packed(later),
            offer,
        }
    }
}

impl Survivor {
    fn to_game(self, player: &PlayerView) -> horde::Survivor {
        let [chain, kills, revive_ticks] =
            [self.chain, self.kills, self.revive_ticks].map(i32::cast_unsigned);
        let cooldowns = [self.ball_cooldown, self.rocket_cooldown, self.rail_cooldown, self.grenade_cooldown]
            .map(i32::cast_unsigned);
        let (id, body, aim, health) = (player.id, player.body(), player.aim, player.health.into());
        let mut survivor = horde::Survivor {
            id,
            body,
            aim,
            health,
            chain,
            kills,
            revive_ticks,
            cooldowns,
            inventory: player.inventory,
            ..Default::default()
        };
        let digit = |i: usize| {
            [self.first_levels, self.later_levels][i / LEVELS_PER_FIELD] >> (3 * (i % LEVELS_PER_FIELD))
        };
        survivor.upgrades.levels = std::array::from_fn(|i| digit(i) as u8 & 7);
        let offered =
            self.offer.to_le_bytes().map(|byte| Upgrade::ALL.get(usize::from(byte).wrapping_sub(1)).copied());
        if let [Some(first), Some(second), Some(third), _] = offered {
            survivor.upgrades.offer = Some([first, second, third]);
        }
        survivor
    }
}
