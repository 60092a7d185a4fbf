//! What every part of this HUD is given.

use egui::Painter;

use super::layout::Layout;
use crate::game::{HordeView, PlayerView, Snapshot, SurvivorView};
use crate::rules::{HordeRules, Rules, Unlock, UpgradeDef, UpgradeId, WeaponId};
use crate::scene::Camera;
use crate::view::ViewContext;
use crate::view::hud::options::HudOptions;
use crate::view::hud::recent_events::RecentEvents;

/// The state of a run, with its rules.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub view: &'a HordeView,
    pub rules: &'a HordeRules,
}

impl<'a> Run<'a> {
    pub fn of(snapshot: &'a Snapshot, rules: &'a Rules) -> Option<Self> {
        Some(Self { view: snapshot.horde()?, rules: &rules.horde })
    }

    /// Whether this player can ever be offered it.
    pub fn is_in_deck(self, upgrade: UpgradeId, me: &Me) -> bool {
        self.rules.upgrades[upgrade].levels > 0
            && self.rules.is_unlocked(Unlock::Upgrade(upgrade), me.survivor.upgrades.loadout.feats)
    }

    pub fn evolution_of(self, weapon: WeaponId, me: &Me) -> Option<&'a UpgradeDef> {
        let mut evolutions = self.rules.upgrades.iter().filter(|(_, def)| def.evolution().is_some());
        evolutions.find(|&(id, def)| def.needs == Some(weapon) && self.is_in_deck(id, me)).map(|(_, def)| def)
    }
}

/// The player that the camera follows.
pub struct Me<'a> {
    pub player: PlayerView,
    pub survivor: &'a SurvivorView,
}

pub struct HudContext<'a> {
    pub painter: &'a Painter,
    pub layout: Layout,
    pub run: Run<'a>,
    pub context: &'a ViewContext<'a>,
    pub camera: &'a Camera,
    pub recent_events: &'a RecentEvents,
    pub options: &'a HudOptions,
}
