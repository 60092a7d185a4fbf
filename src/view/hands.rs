//! The weapons that players hold, and their recoil.
//!
//! The right hand holds the model of the first weapon that a player has. The left holds whichever other model was
//! fired last. Weapons that share a model share its recoil.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::f64::consts::TAU;

use glam::{Quat, Vec3};

use super::ViewContext;
use super::colours::player_colour;
use super::draw::add_instance;
use super::props::{PropId, file_model, model_or};
use crate::assets::pack_colour;
use crate::game::{Event, PlayerId, PlayerView, Snapshot, TICK};
use crate::geom::Pose;
use crate::level::Level;
use crate::rules::{Asset, MAX_WEAPONS, PropModel, WeaponId, main_weapon};
use crate::scene::Frame;

/// A small viewmodel close to the camera looks full size, and never clips through a wall.
const VIEWMODEL_SCALE: f32 = 0.2;
/// A weapon that reloads sooner recoils for less time, and by less.
const RECOIL_SECONDS: f32 = 0.45;
const RECOIL_METRES: f32 = 0.14;
const RECOIL_RADIANS: f32 = 0.16;
/// A model from a file is scaled to be at most this many metres long, and this many wide or high.
const MAX_LENGTH: f32 = 0.8;
const MAX_GIRTH: f32 = 0.32;
// These are from the eye.
const ON_SHOULDER: Vec3 = Vec3::new(0.38, -0.3, -0.36);
const UNDER_LEFT_ARM: Vec3 = Vec3::new(-0.5, -0.42, -0.55);
const IN_RIGHT_PAW: Vec3 = Vec3::new(0.4, -0.36, -0.85);

const LAUNCHER: Asset<PropModel> = Asset::BuiltIn(PropModel::Launcher);

/// A model in a player's hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Held {
    pub model: Asset<PropModel>,
    /// It is 1 just after a heavy shot, and falls to 0.
    recoil: f32,
}

impl Held {
    /// How far it is pushed back, in metres.
    pub fn setback(self) -> f32 {
        RECOIL_METRES * self.recoil
    }

    /// The scale at which the model fits a hand.
    pub fn scale(self, level: &Level) -> f32 {
        match self.model {
            Asset::BuiltIn(PropModel::Launcher | PropModel::Blaster) => 1.0,
            Asset::BuiltIn(PropModel::Rocket) => 0.7,
            Asset::BuiltIn(PropModel::Ball) => 0.12,
            Asset::BuiltIn(PropModel::Carrot | PropModel::Cross | PropModel::Shield) => 0.35,
            Asset::File(file) => file_model(file, level)
                .map_or(1.0, |prop| (MAX_GIRTH / prop.size.x.max(prop.size.y)).min(MAX_LENGTH)),
        }
    }

    /// A model that has no colours of its own is painted in its owner's.
    pub fn tint(self, owner: Vec3, glow: f32) -> [u8; 4] {
        use PropModel::{Cross, Launcher, Rocket, Shield};
        let is_plain = matches!(self.model, Asset::BuiltIn(Launcher | Rocket | Cross | Shield));
        pack_colour(if is_plain { owner } else { Vec3::ONE }, glow)
    }
}

/// For each player, the tick at which each weapon last fired.
#[derive(Default)]
pub struct Hands(BTreeMap<PlayerId, [u32; MAX_WEAPONS]>);

impl Hands {
    /// Advances by one tick.
    pub fn observe(&mut self, snapshot: &Snapshot, events: &[Event]) {
        for event in events {
            if let Event::Fired { by, weapon, .. } = *event {
                self.0.entry(by).or_default()[usize::from(weapon.index) % MAX_WEAPONS] = snapshot.tick;
            }
        }
        self.0.retain(|&id, _| snapshot.player(id).is_some());
    }

    /// Of some weapons, the one that fired last, or else the first.
    fn latest<T>(&self, player: PlayerId, of: impl Iterator<Item = (WeaponId, T)>) -> Option<T> {
        let fired_at = |weapon: WeaponId| self.0.get(&player).map(|ticks| ticks[usize::from(weapon.index)]);
        of.min_by_key(|&(weapon, _)| Reverse(fired_at(weapon))).map(|(_, it)| it)
    }

    /// What is in the right hand, and in the left.
    pub fn both(&self, player: &PlayerView, context: &ViewContext) -> [Option<Held>; 2] {
        let carried = carried(player, context);
        let right = carried.first().map(|&(_, model)| model);
        let left = self.latest(player.id, carried.iter().copied().filter(|&(_, model)| Some(model) != right));
        [right, left].map(|model| Some(held(model?, &carried, player, context)))
    }

    /// What the others see on a player's shoulder.
    pub fn shouldered(&self, player: &PlayerView, context: &ViewContext) -> Option<Held> {
        let carried = carried(player, context);
        let held = held(self.latest(player.id, carried.iter().copied())?, &carried, player, context);
        // The blaster's model includes the paw of a first-person view.
        let is_blaster = held.model == Asset::BuiltIn(PropModel::Blaster);
        Some(if is_blaster { Held { model: LAUNCHER, ..held } } else { held })
    }

    /// Draws the weapons of the player whose eyes the camera looks through.
    pub fn draw(&self, frame: &mut Frame, me: &PlayerView, context: &ViewContext) {
        let stride = (context.interpolation.seconds() * 9.0 % TAU) as f32;
        let is_bobbing = me.on_ground && !context.reduced_motion;
        let pace = if is_bobbing { (me.velocity.length() / 8.0).min(1.0) } else { 0.0 };
        let bob = Vec3::new(stride.cos(), -stride.sin().abs(), 0.0) * (0.012 * pace);
        let colour = player_colour(context.interpolation.current, me.id);
        for (held, is_right) in self.both(me, context).into_iter().zip([true, false]) {
            let Some(held) = held else { continue };
            let kick = RECOIL_RADIANS * held.recoil;
            let (offset, kick, glow) = match (held.model, is_right) {
                // A shoulder holds it steady.
                (LAUNCHER, true) => (ON_SHOULDER, 0.0, 0.1),
                (LAUNCHER, false) => (UNDER_LEFT_ARM + bob, kick, 0.2),
                (_, true) => (IN_RIGHT_PAW + bob, kick, 0.2),
                (_, false) => (IN_RIGHT_PAW.with_x(-IN_RIGHT_PAW.x) + bob, kick, 0.2),
            };
            let aim = frame.camera.aim.rotation();
            let pose = Pose {
                position: frame.camera.eye + aim * (offset + Vec3::Z * held.setback()) * VIEWMODEL_SCALE,
                rotation: aim * Quat::from_rotation_x(kick),
                scale: VIEWMODEL_SCALE * held.scale(context.level),
            };
            add_instance(frame, context, PropId::Viewmodel(held.model), pose, held.tint(colour, glow));
        }
    }
}

/// The weapons with a model that a player can fire or has just emptied. The main weapon is first.
fn carried(player: &PlayerView, context: &ViewContext) -> Vec<(WeaponId, Asset<PropModel>)> {
    let (weapons, inventory) = (context.weapons(), &player.inventory);
    let has =
        |id| inventory.owns(id, weapons) || inventory.slot(id).ammo > 0 || inventory.slot(id).cooldown > 0;
    let mut carried: Vec<_> = (weapons.iter().filter(|&(id, _)| has(id)))
        .filter_map(|(id, def)| Some((id, model_or(def.model?, PropModel::Launcher, context.level))))
        .collect();
    let main = main_weapon(weapons);
    carried.sort_by_key(|&(id, _)| id != main);
    carried
}

fn held(
    model: Asset<PropModel>,
    carried: &[(WeaponId, Asset<PropModel>)],
    player: &PlayerView,
    context: &ViewContext,
) -> Held {
    let arsenal = context.interpolation.current.arsenal(player.id, &context.level.rules);
    let recoil = |weapon: WeaponId| {
        let left = player.inventory.slot(weapon).cooldown;
        let since =
            (f32::from(arsenal.cooldown(weapon).saturating_sub(left)) + context.interpolation.blend) * TICK;
        let seconds = arsenal.weapons[weapon].cooldown.min(RECOIL_SECONDS);
        if left == 0 { 0.0 } else { (1.0 - since / seconds).max(0.0).powi(2) * seconds / RECOIL_SECONDS }
    };
    let total: f32 = carried.iter().filter(|&&(_, it)| it == model).map(|&(weapon, _)| recoil(weapon)).sum();
    Held { model, recoil: total.min(1.5) }
}
