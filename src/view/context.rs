//! The inputs from which one frame is built.

use glam::Vec3;

use crate::game::{Interpolation, PlayerId, PlayerView, Roster};
use crate::geom::Aim;
use crate::level::Level;
use crate::rules::Weapons;

#[derive(Clone, Copy)]
pub enum Viewpoint {
    /// First person. `aim` overrides the snapshot's, so that mouse look has no tick of latency.
    Player {
        id: PlayerId,
        aim: Option<Aim>,
    },
    /// First person, for someone who only watches that player.
    Spectating {
        id: PlayerId,
    },
    /// Circles the middle of the world slowly, from above.
    Orbit,
    Free {
        eye: Vec3,
        aim: Aim,
    },
}

#[derive(Clone, Copy)]
pub struct ViewContext<'a> {
    pub interpolation: Interpolation<'a>,
    pub level: &'a Level,
    pub roster: &'a Roster,
    pub viewpoint: Viewpoint,
    /// Vertical, in radians.
    pub field_of_view: f32,
    /// With shadow maps on, blob shadows are fainter and serve as contact shadows.
    pub has_sun_shadows: bool,
    /// Reduced motion: no camera shake, and dimmer flashes.
    pub reduced_motion: bool,
}

impl ViewContext<'_> {
    /// The player that the camera follows, interpolated.
    pub fn player(&self) -> Option<PlayerView> {
        let (id, aim) = match self.viewpoint {
            Viewpoint::Player { id, aim } => (id, aim),
            Viewpoint::Spectating { id } => (id, None),
            Viewpoint::Orbit | Viewpoint::Free { .. } => return None,
        };
        let player = self.interpolation.players().find(|player| player.id == id)?;
        Some(PlayerView { aim: aim.unwrap_or(player.aim), ..player })
    }

    /// The game's time, for animations. It wraps every hour, which keeps it precise.
    pub(super) fn seconds(&self) -> f32 {
        (self.interpolation.seconds() % 3600.0) as f32
    }

    pub(super) fn weapons(&self) -> &Weapons {
        self.interpolation.current.mode.weapons(&self.level.rules)
    }

    /// Whether the viewer plays as this player, so that the HUD may call them "you".
    pub(super) fn is_viewer(&self, player: PlayerId) -> bool {
        matches!(self.viewpoint, Viewpoint::Player { id, .. } if id == player)
    }

    /// Whether this is the viewer, or one of their team.
    pub(super) fn is_on_own_side(&self, player: PlayerId) -> bool {
        let (snapshot, own) = (self.interpolation.current, self.player().and_then(|me| me.team));
        self.is_viewer(player)
            || snapshot.mode.info().has_team_mates()
            || own.is_some() && own == snapshot.player(player).and_then(|it| it.team)
    }

    pub(super) fn name_of(&self, id: PlayerId) -> &str {
        self.roster.get(&id).map_or("Someone", |info| &info.name)
    }
}
