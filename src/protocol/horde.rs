//! What a stored snapshot of Horde has besides its players and their shots. Its crowd is stored apart, as samples.

use glam::Vec3;

use super::crowd::CrowdSample;
use super::delta::{Entity, entity};
use super::quantise::POSITION;
use crate::game::combat::{Blast, Hit};
use crate::game::{self, Buttons, HordeView, ModeView, PlayerId, RunTally, SurvivorView, Upgrades};
use crate::geom::CrowdTiles;
use crate::rules::{Rules, UpgradeId, ZoneKind};

/// Only this many of the newest projectiles are stored, which bounds the size of a replay.
pub const MAX_PROJECTILES: usize = 48;

entity! {
    /// Replay format 2 used the tag 3.
    Run, key() {
        clock = 2,
        bunnies = 4,
        score = 5, kills = 6, peak_bunnies = 7, best_chain = 8,
    }
}

entity! {
    /// Replay format 2 used the tags 6 to 12.
    Survivor, key(id) {
        id = 2,
        chain = 3,
        kills = 4,
        revive_ticks = 5,
        offers_owed = 13,
    }
}

entity! {
    /// There is one for each upgrade that a player has taken.
    UpgradeLevel, key(player, upgrade) {
        player = 2,
        upgrade = 3,
        level = 4,
    }
}

entity! {
    /// A player who has an offer has up to three of these, in order.
    Offer, key(player, upgrade) {
        player = 2,
        upgrade = 3,
    }
}

entity! {
    Decoy, key(x, z) {
        x = 2, y = 3, z = 4,
        radius = 5,
        ticks_left = 6,
    }
}

impl From<&HordeView> for Run {
    fn from(view: &HordeView) -> Self {
        let RunTally { score, kills, peak_bunnies, best_chain, .. } = view.tally;
        let [clock, bunnies, score, kills, peak_bunnies, best_chain] =
            [view.clock, view.crowd.count, score, kills, peak_bunnies, best_chain].map(u32::cast_signed);
        Self { baseline_offset: 0, clock, bunnies, score, kills, peak_bunnies, best_chain }
    }
}

impl From<Run> for HordeView {
    fn from(run: Run) -> Self {
        let [clock, bunnies, score, kills, peak_bunnies, best_chain] =
            [run.clock, run.bunnies, run.score, run.kills, run.peak_bunnies, run.best_chain]
                .map(i32::cast_unsigned);
        let tally = RunTally { score, kills, peak_bunnies, best_chain, ..RunTally::default() };
        let mut view = Self { clock, tally, ..Self::default() };
        view.crowd.count = bunnies;
        view
    }
}

impl From<&SurvivorView> for Survivor {
    fn from(view: &SurvivorView) -> Self {
        let [chain, kills, revive_ticks] = [view.chain, view.kills, view.revive_ticks].map(u32::cast_signed);
        Self {
            baseline_offset: 0,
            id: view.id.into(),
            chain,
            kills,
            revive_ticks,
            offers_owed: view.upgrades.owed.into(),
        }
    }
}

impl Survivor {
    /// The lists are those of all the players.
    pub fn to_game(self, levels: &[UpgradeLevel], offers: &[Offer]) -> SurvivorView {
        let mut upgrades = Upgrades::default();
        for taken in levels.iter().filter(|it| it.player == self.id) {
            upgrades.set_level(UpgradeId::new(taken.upgrade as u8), taken.level as u8);
        }
        let offered =
            offers.iter().filter(|it| it.player == self.id).map(|it| UpgradeId::new(it.upgrade as u8));
        upgrades.offer = offered.take(Buttons::CHOICES.len()).collect();
        upgrades.owed = self.offers_owed as u8;
        let [chain, kills, revive_ticks] =
            [self.chain, self.kills, self.revive_ticks].map(i32::cast_unsigned);
        SurvivorView {
            id: self.id as PlayerId,
            upgrades,
            kills,
            chain,
            revive_ticks,
            ..SurvivorView::default()
        }
    }
}

impl UpgradeLevel {
    pub fn all_of(view: &SurvivorView) -> impl Iterator<Item = Self> {
        view.upgrades.taken().map(|(upgrade, level)| Self {
            baseline_offset: 0,
            player: view.id.into(),
            upgrade: upgrade.index.into(),
            level: level.into(),
        })
    }
}

impl Offer {
    pub fn all_of(view: &SurvivorView) -> impl Iterator<Item = Self> {
        let offered = view.upgrades.offer.iter();
        offered.map(|upgrade| Self {
            baseline_offset: 0,
            player: view.id.into(),
            upgrade: upgrade.index.into(),
        })
    }
}

impl From<&game::Zone> for Decoy {
    fn from(&game::Zone { blast, ticks_left, .. }: &game::Zone) -> Self {
        let ([x, y, z], radius) = (POSITION.quantise3(blast.at), POSITION.quantise(blast.radius));
        Self { baseline_offset: 0, x, y, z, radius, ticks_left: ticks_left.cast_signed() }
    }
}

impl From<&Decoy> for game::Zone {
    fn from(&Decoy { x, y, z, radius, ticks_left, .. }: &Decoy) -> Self {
        let blast =
            Blast { at: POSITION.vec3(x, y, z), radius: POSITION.radius(radius), hit: Hit::default() };
        Self { kind: ZoneKind::Decoy, blast, ticks_left: ticks_left.cast_unsigned() }
    }
}

/// The crowd around `focus`. `None` in a mode other than Horde.
pub fn sample_crowd(
    tick: u32,
    snapshot: &game::Snapshot,
    focus: Vec3,
    has_census: bool,
) -> Option<CrowdSample> {
    let view = snapshot.horde()?;
    Some(CrowdSample::new(tick, &view.crowd, &[], focus, has_census))
}

/// Gives each snapshot of a segment the crowd of the latest sample. The segment must have the ids of these rules.
pub fn with_crowds(
    mut snapshots: Vec<game::Snapshot>,
    samples: &[CrowdSample],
    rules: &Rules,
) -> Vec<game::Snapshot> {
    let (Some(first), rules) = (samples.first(), &rules.horde) else { return snapshots };
    let backdrop = first.backdrop(rules.enemies.entries(), rules.common_enemy);
    let crowds: Vec<_> = samples.iter().map(|sample| sample.over(backdrop.clone())).collect();
    for snapshot in &mut snapshots {
        let latest = samples.iter().rposition(|sample| sample.tick <= snapshot.tick).unwrap_or(0);
        if let ModeView::Horde(view) = &mut snapshot.mode {
            let tick = snapshot.tick.max(samples[latest].tick);
            view.crowd = CrowdTiles { tick, count: view.crowd.count, ..crowds[latest].clone() };
        }
    }
    snapshots
}
