//! The weapons that players hold, and their recoil.
//!
//! A player holds up to four models, and each keeps its place while it is carried. Weapons that share a model share
//! its place and its recoil. A fifth model takes the last place when it fires.

use std::f64::consts::TAU;

use glam::{Quat, Vec3};
use indexmap::IndexMap;

use super::ViewContext;
use super::colours::player_colour;
use super::draw::add_instance;
use super::models::is_weapon;
use super::modes::Style;
use super::props::{PropId, file_model, model_or};
use crate::assets::pack_colour;
use crate::game::{Event, PlayerId, PlayerView, Snapshot, TICK};
use crate::geom::Pose;
use crate::level::Level;
use crate::rules::{Asset, PropModel, Rules, WeaponId, Weapons, main_weapon};
use crate::scene::{Camera, Frame};

/// A small viewmodel close to the camera looks full size, and never clips through a wall.
const VIEWMODEL_SCALE: f32 = 0.2;
/// A weapon that reloads sooner recoils for less time, and by less.
const RECOIL_SECONDS: f32 = 0.45;
const RECOIL_METRES: f32 = 0.14;
const RECOIL_RADIANS: f32 = 0.16;
/// A model from a file is scaled to be at most this many metres long, and this many wide or high.
const MAX_LENGTH: f32 = 0.8;
const MAX_GIRTH: f32 = 0.32;
/// Metres from a grip to its muzzle.
const BARREL_LENGTH: f32 = 0.5 * HANDHELD_SCALE;
/// A built-in weapon in a paw is drawn this much smaller, so that four of them leave the view clear.
const HANDHELD_SCALE: f32 = 0.65;

/// One of the places in the first-person view. Its offsets are from the eye.
struct Mount {
    offset: Vec3,
    /// The launcher is long, and is held further back.
    launcher_offset: Vec3,
    /// Radians by which the paw is turned about the barrel.
    roll: f32,
}

const MOUNTS: [Mount; 4] = [
    Mount { offset: Vec3::new(0.25, -0.44, -0.9), launcher_offset: Vec3::new(0.38, -0.3, -0.36), roll: 0.0 },
    Mount {
        offset: Vec3::new(-0.25, -0.44, -0.9),
        launcher_offset: Vec3::new(-0.5, -0.42, -0.55),
        roll: 0.0,
    },
    Mount { offset: Vec3::new(1.04, -0.33, -1.08), launcher_offset: Vec3::new(0.85, -0.2, -0.7), roll: 0.9 },
    Mount {
        offset: Vec3::new(-1.04, -0.33, -1.08),
        launcher_offset: Vec3::new(-0.85, -0.2, -0.7),
        roll: -0.9,
    },
];

const LAUNCHER: Asset<PropModel> = Asset::BuiltIn(PropModel::Launcher);

/// A model in a player's hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Held {
    pub model: Asset<PropModel>,
    /// It is 1 just after a heavy shot, and falls to 0.
    recoil: f32,
}

impl Held {
    /// `weapon` is the one that recoils. It has a model.
    fn new(weapon: WeaponId, player: &PlayerView, context: &ViewContext) -> Self {
        let arsenal = context.interpolation.current.arsenal(player.id, &context.level.rules);
        let (def, left) = (&arsenal.weapons[weapon], player.inventory.slot(weapon).cooldown);
        let since =
            (f32::from(arsenal.cooldown(weapon).saturating_sub(left)) + context.interpolation.blend) * TICK;
        let seconds = def.cooldown.min(RECOIL_SECONDS);
        let recoil = (1.0 - since / seconds).max(0.0).powi(2) * seconds / RECOIL_SECONDS;
        Self {
            model: model_or(def.model.unwrap_or(LAUNCHER), PropModel::Launcher, context.level),
            recoil: if left == 0 { 0.0 } else { recoil },
        }
    }

    /// How far it is pushed back, in metres.
    pub fn setback(self) -> f32 {
        RECOIL_METRES * self.recoil
    }

    /// The scale at which the model fits a hand.
    pub fn scale(self, level: &Level) -> f32 {
        match self.model {
            Asset::BuiltIn(model) if is_weapon(model) => 1.0,
            Asset::BuiltIn(PropModel::Rocket) => 0.7,
            Asset::BuiltIn(PropModel::Ball) => 0.12,
            Asset::BuiltIn(_) => 0.35,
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

/// What one player holds.
#[derive(Clone, Copy, Default)]
struct Loadout {
    /// For each mount: of the weapons with its model, the one that fired last.
    weapons: [Option<WeaponId>; MOUNTS.len()],
    /// The mount that fired last.
    latest: usize,
}

impl Loadout {
    fn mount_of(&self, weapon: WeaponId, weapons: &Weapons) -> Option<usize> {
        self.weapons.iter().position(|it| it.is_some_and(|it| weapons[it].model == weapons[weapon].model))
    }

    /// Drops what the player no longer carries, and mounts what is new, with the main weapon first.
    fn update(&mut self, player: &PlayerView, weapons: &Weapons) {
        let is_carried = |&id: &WeaponId| {
            let slot = player.inventory.slot(id);
            // One that has just been emptied stays until it has recoiled.
            let has = player.inventory.owns(id, weapons) || slot.ammo > 0 || slot.cooldown > 0;
            has && weapons[id].model.is_some()
        };
        self.weapons = self.weapons.map(|weapon| weapon.filter(is_carried));
        let all = [main_weapon(weapons)].into_iter().chain(weapons.iter().map(|(id, _)| id));
        for weapon in all.filter(is_carried) {
            if self.mount_of(weapon, weapons).is_none()
                && let Some(free) = self.weapons.iter_mut().find(|it| it.is_none())
            {
                *free = Some(weapon);
            }
        }
    }

    fn fire(&mut self, weapon: WeaponId, weapons: &Weapons) {
        if weapons[weapon].model.is_some() {
            let free = self.weapons.iter().position(Option::is_none);
            self.latest = self.mount_of(weapon, weapons).or(free).unwrap_or(MOUNTS.len() - 1);
            self.weapons[self.latest] = Some(weapon);
        }
    }
}

/// Where the viewer's shots seem to come from.
#[derive(Default)]
pub struct Muzzles {
    /// `None` if every shot is drawn where it is.
    viewer: Option<PlayerId>,
    loadout: Loadout,
    rotation: Quat,
}

impl Muzzles {
    /// From the eye to the muzzle, if it is the viewer's weapon.
    pub fn offset(&self, by: PlayerId, weapon: WeaponId, weapons: &Weapons) -> Option<Vec3> {
        if self.viewer != Some(by) {
            return None;
        }
        let mount = &MOUNTS[self.loadout.mount_of(weapon, weapons)?];
        Some(self.rotation * (mount.offset + Vec3::NEG_Z * BARREL_LENGTH))
    }
}

#[derive(Default)]
pub struct Hands(IndexMap<PlayerId, Loadout>);

impl Hands {
    /// Advances by one tick.
    pub fn observe(&mut self, snapshot: &Snapshot, events: &[Event], rules: &Rules) {
        let weapons = snapshot.mode.weapons(rules);
        self.0.retain(|&id, _| snapshot.player(id).is_some());
        for player in &snapshot.players {
            self.0.entry(player.id).or_default().update(player, weapons);
        }
        for event in events {
            if let Event::Fired { by, weapon, .. } = *event
                && let Some(loadout) = self.0.get_mut(&by)
            {
                loadout.fire(weapon, weapons);
            }
        }
    }

    fn loadout(&self, player: &PlayerView, context: &ViewContext) -> Loadout {
        // A frame may come before the first tick.
        self.0.get(&player.id).copied().unwrap_or_else(|| {
            let mut loadout = Loadout::default();
            loadout.update(player, context.weapons());
            loadout
        })
    }

    pub fn muzzles(&self, camera: &Camera, context: &ViewContext) -> Muzzles {
        match context.player() {
            Some(me) if Style::of(&context.interpolation.current.mode).shots_leave_hands => Muzzles {
                viewer: Some(me.id),
                loadout: self.loadout(&me, context),
                rotation: camera.aim.rotation(),
            },
            _ => Muzzles::default(),
        }
    }

    /// What the others see on a player's shoulder.
    pub fn shouldered(&self, player: &PlayerView, context: &ViewContext) -> Option<Held> {
        let Loadout { weapons, latest } = self.loadout(player, context);
        // Where all fire together, the latest would change many times a second.
        let fires_all = Style::of(&context.interpolation.current.mode).shots_leave_hands;
        let first = weapons.into_iter().flatten().next();
        let weapon = if fires_all { first } else { weapons[latest].or(first) };
        weapon.map(|weapon| Held::new(weapon, player, context))
    }

    /// Draws the weapons of the player whose eyes the camera looks through.
    pub fn draw(&self, frame: &mut Frame, me: &PlayerView, context: &ViewContext) {
        let stride = (context.interpolation.seconds() * 9.0 % TAU) as f32;
        let is_bobbing = me.on_ground && !context.reduced_motion;
        let pace = if is_bobbing { (me.velocity.length() / 8.0).min(1.0) } else { 0.0 };
        let bob = Vec3::new(stride.cos(), -stride.sin().abs(), 0.0) * (0.012 * pace);
        let colour = player_colour(context.interpolation.current, me.id);
        for (index, (weapon, mount)) in self.loadout(me, context).weapons.into_iter().zip(&MOUNTS).enumerate()
        {
            let Some(held) = weapon.map(|weapon| Held::new(weapon, me, context)) else { continue };
            let kick = RECOIL_RADIANS * held.recoil;
            let (offset, kick, glow) = match (held.model, index) {
                // A shoulder holds it steady.
                (LAUNCHER, 0) => (mount.launcher_offset, 0.0, 0.1),
                (LAUNCHER, _) => (mount.launcher_offset + bob, kick, 0.2),
                _ => (mount.offset + bob, kick, 0.2),
            };
            let has_paw =
                held.model != LAUNCHER && matches!(held.model, Asset::BuiltIn(model) if is_weapon(model));
            let aim = frame.camera.aim.rotation();
            let pose = Pose {
                position: frame.camera.eye + aim * (offset + Vec3::Z * held.setback()) * VIEWMODEL_SCALE,
                rotation: aim * Quat::from_rotation_x(kick),
                scale: VIEWMODEL_SCALE * if has_paw { HANDHELD_SCALE } else { held.scale(context.level) },
            };
            add_instance(frame, context, PropId::Viewmodel(held.model), pose, held.tint(colour, glow));
            if has_paw {
                let pose = Pose { rotation: pose.rotation * Quat::from_rotation_z(mount.roll), ..pose };
                add_instance(frame, context, PropId::Paw, pose, pack_colour(Vec3::ONE, glow));
            }
        }
    }
}
