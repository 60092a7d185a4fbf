//! The one place where the view asks which mode is being played. All else works from the shared parts of a snapshot.

use egui::Painter;
use glam::Vec3;

use super::hud::{self, HudOptions, RecentEvents, Tutorial};
use super::{ViewContext, bunnies, flags};
use crate::game::{Bunny, Clump, EliteView, Hazard, ModeView, PlayerView, Snapshot, Stampede, Zone};
use crate::geom::Gait;
use crate::rules::{Asset, AttackDef, Catalog, EnemyDef, EnemyModel, Rules};
use crate::scene::{Camera, Frame};

/// How the shared parts of the view behave in one mode.
#[derive(Clone, Copy)]
pub struct Style {
    pub shows_items: bool,
    pub is_armed: bool,
    /// A player is drawn if their eye is further than this from the camera, in metres. With `None`, nobody is.
    pub soldier_clearance: Option<f32>,
    /// Whether shots run on the crowd's clock, which goes on after the end and stops while a guest waits.
    pub shots_follow_crowd: bool,
    /// Whether the viewer's shots seem to leave their weapons, and not their eyes.
    pub shots_leave_hands: bool,
    pub blasts_throw_earth: bool,
    /// Whether the camera rises over the crowd at the end.
    pub has_closing_camera: bool,
    /// Whether the death camera looks down on the body, if there is nobody to blame.
    pub shows_own_body: bool,
}

impl Style {
    const PLAIN: Self = Self {
        shows_items: true,
        is_armed: true,
        soldier_clearance: None,
        shots_follow_crowd: false,
        shots_leave_hands: false,
        blasts_throw_earth: true,
        has_closing_camera: false,
        shows_own_body: false,
    };

    pub fn of(mode: &ModeView) -> Self {
        match mode {
            ModeView::Walking | ModeView::Flying => Self { is_armed: false, ..Self::PLAIN },
            // The classic game has no health or weapons to give.
            ModeView::Bunnyroids(_) => Self { shows_items: false, ..Self::PLAIN },
            // A camera that pulls back from a body begins inside its head.
            ModeView::Fighters(_) => Self {
                soldier_clearance: Some(0.45),
                blasts_throw_earth: false,
                shows_own_body: true,
                ..Self::PLAIN
            },
            // Friends pass through each other.
            ModeView::Horde(_) => Self {
                soldier_clearance: Some(1.5),
                shots_follow_crowd: true,
                shots_leave_hands: true,
                has_closing_camera: true,
                ..Self::PLAIN
            },
        }
    }
}

/// What the rules say of the look of one kind in a crowd.
#[derive(Clone, Copy)]
pub struct KindLook {
    pub gait: Gait,
    pub model: Asset<EnemyModel>,
    pub is_elite: bool,
}

/// Lists the kinds of a crowd. It is a function, because a reload changes the rules.
pub type CrowdKinds = fn(&Rules) -> Vec<KindLook>;

pub fn crowd_kinds(mode: &ModeView) -> Option<CrowdKinds> {
    match mode {
        ModeView::Bunnyroids(wave) if wave.swarm.is_some() => Some(|rules| {
            let gait = rules.bunnyroids.small.gait();
            vec![KindLook { gait, model: Asset::BuiltIn(EnemyModel::Bunny), is_elite: false }]
        }),
        ModeView::Horde(_) => Some(|rules| {
            let look =
                |def: &EnemyDef| KindLook { gait: def.gait(), model: def.model, is_elite: def.is_elite() };
            rules.horde.enemies.entries().iter().map(look).collect()
        }),
        _ => None,
    }
}

/// What a run has beside its crowd, with the definitions that their ids refer to.
#[derive(Clone, Copy)]
pub struct Battlefield<'a> {
    pub elites: &'a [EliteView],
    pub hazards: &'a [Hazard],
    pub zones: &'a [Zone],
    pub carrots: &'a [Clump],
    pub stampede: Option<Stampede>,
    pub enemies: &'a Catalog<EnemyDef>,
    pub attacks: &'a Catalog<AttackDef>,
}

impl<'a> Battlefield<'a> {
    pub fn of(snapshot: &'a Snapshot, rules: &'a Rules) -> Option<Self> {
        snapshot.horde().map(|run| Self {
            elites: &run.elites,
            hazards: &run.hazards,
            zones: &run.zones,
            carrots: &run.carrots,
            stampede: run.stampede,
            enemies: &rules.horde.enemies,
            attacks: &rules.horde.attacks,
        })
    }
}

/// Draws what only this mode has.
pub fn draw(frame: &mut Frame, context: &ViewContext) {
    match &context.interpolation.current.mode {
        ModeView::Bunnyroids(wave) => {
            let (rules, lag) = (&context.level.rules.bunnyroids, context.interpolation.seconds_behind());
            bunnies::draw(frame, &wave.bunnies, |bunny| bunny.pose_before(lag, rules), context);
        }
        ModeView::Fighters(view) => flags::draw(frame, &view.flags, context),
        ModeView::Walking | ModeView::Flying | ModeView::Horde(_) => {}
    }
}

pub fn paint_hud(
    painter: &Painter,
    context: &ViewContext,
    camera: &Camera,
    recent_events: &RecentEvents,
    tutorial: &Tutorial,
    options: &HudOptions,
) {
    let mode = &context.interpolation.current.mode;
    hud::paint_crosshair(painter, context, recent_events, options.crosshair);
    if context.player().is_some_and(|me| me.is_alive()) && !matches!(mode, ModeView::Flying) {
        hud::paint_button_label(painter, context, camera, Style::of(mode).is_armed);
    }
    match mode {
        ModeView::Bunnyroids(view) => {
            hud::wave::paint(painter, view, context, camera, recent_events, options)
        }
        ModeView::Fighters(view) => {
            hud::fighters::paint(painter, view, context, camera, recent_events, options)
        }
        ModeView::Horde(_) => hud::horde::paint(painter, context, camera, recent_events, tutorial, options),
        ModeView::Walking | ModeView::Flying => {}
    }
}

/// The centre and the radius of each bunny that is not in a crowd.
pub fn large_bunnies(context: &ViewContext) -> Vec<(Vec3, f32)> {
    let (snapshot, rules) = (context.interpolation.current, &context.level.rules);
    if let ModeView::Bunnyroids(wave) = &snapshot.mode {
        let rules = &rules.bunnyroids;
        let body =
            |it: &Bunny| (it.pose(rules).to_world(Vec3::Y * 0.3), Gait::BODY_RADIUS * it.height(rules));
        return wave.bunnies.iter().map(body).collect();
    }
    let field = Battlefield::of(snapshot, rules);
    field.iter().flat_map(|field| field.elites.iter().map(|it| it.body(&field.enemies[it.kind]))).collect()
}

/// The point that the death camera turns to if a bunny has caught the player, and how far it pulls back.
pub fn catcher(context: &ViewContext, me: &PlayerView) -> Option<(Option<Vec3>, f32)> {
    let ModeView::Bunnyroids(wave) = &context.interpolation.current.mode else { return None };
    let rules = &context.level.rules.bunnyroids;
    Some(wave.catcher(me.position).map_or((None, 0.0), |bunny| {
        (Some(bunny.pose(rules).to_world(Vec3::Y * 0.3)), 1.0 + 1.5 * bunny.height(rules))
    }))
}
