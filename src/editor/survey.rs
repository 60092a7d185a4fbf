//! How a level plays: where bots go and die in a match, and what they cannot reach.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec3, Vec3, Vec4};

use super::analysis::Analysis;
use crate::game::bots::{Bot, Skill};
use crate::game::{Event, Game, LoadedLevel, MatchRules, Mode, Outcome, Setup};
use crate::geom::Ray;
use crate::scene::Sprite;

const BOTS: u8 = 8;
const MATCH_SECONDS: u32 = 300;
/// In metres.
const CELL: f32 = 1.0;
const MAX_SAMPLES: usize = 50_000;

const COLD: Vec3 = Vec3::new(0.0, 0.05, 0.8);
const WARM: Vec3 = Vec3::new(0.0, 0.6, 0.1);
const HOT: Vec3 = Vec3::new(1.0, 0.65, 0.0);
const DEATH: Vec3 = Vec3::new(1.0, 0.0, 0.0);
const UNREACHED: Vec3 = Vec3::new(0.9, 0.0, 0.9);

/// Discs to draw on the level, and what they mean.
#[derive(Default)]
struct Survey {
    discs: Vec<Sprite>,
    summary: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    HeatMap,
    /// The navigation graph near the camera.
    Routes,
    Unreachable,
}

/// The survey that is shown.
#[derive(Default)]
pub struct SurveyOverlay {
    pub kind: Option<Kind>,
    survey: Analysis<Survey>,
}

impl SurveyOverlay {
    /// Goes to the next of these kinds, and after the last to none.
    pub fn cycle(&mut self, kinds: &[Kind]) {
        let next = kinds.iter().position(|&kind| Some(kind) == self.kind).map_or(0, |index| index + 1);
        *self = Self { kind: kinds.get(next).copied(), ..Self::default() };
    }

    pub(super) fn update(&mut self, loaded: &Arc<LoadedLevel>) {
        if let Some(kind) = self.kind {
            self.survey.update(loaded, [heat_map, routes, unreachable][kind as usize]);
        }
    }

    pub fn discs(&self) -> &[Sprite] {
        self.survey.newest.as_ref().map_or(&[], |survey| &survey.discs)
    }

    pub fn summary(&self) -> Option<&str> {
        self.kind.map(|_| self.survey.newest.as_ref().map_or("Surveying…", |survey| &survey.summary))
    }
}

fn routes(loaded: &Arc<LoadedLevel>) -> Survey {
    loaded.navigation();
    Survey {
        discs: Vec::new(),
        summary: "Blue lines are walks, orange ones jumps, and white ones drops".to_owned(),
    }
}

fn disc(at: Vec3, radius: f32, colour: Vec3) -> Sprite {
    Sprite {
        normal: Vec3::Y,
        ..Sprite::billboard(at + Vec3::Y * 0.06, radius, Vec4::from((colour, 1.0)) * 0.85)
    }
}

/// By way of green, because blue and yellow mix to grey.
fn heat(share: f32) -> Vec3 {
    if share < 0.5 { COLD.lerp(WARM, 2.0 * share) } else { WARM.lerp(HOT, 2.0 * share - 1.0) }
}

fn cell_of(at: Vec3) -> [i32; 3] {
    (at / CELL).round().as_ivec3().to_array()
}

/// Places on the platforms where a body fits, but to which no route leads.
fn cut_off(loaded: &LoadedLevel) -> Vec<Vec3> {
    let (level, graph) = (&loaded.level, loaded.navigation());
    let samples = level.platforms.iter().filter(|platform| platform.is_solid).flat_map(|platform| {
        let (bounds, counts) =
            (platform.bounds, (platform.bounds.size() / 1.5).round().clamp(Vec3::ONE, Vec3::splat(64.0)));
        let shares =
            move |i: u32| (Vec3::new(i as f32 % counts.x, 0.0, (i as f32 / counts.x).floor()) + 0.5) / counts;
        (0..(counts.x * counts.z) as u32).filter_map(move |i| {
            let top =
                platform.pose().to_world(bounds.min + bounds.size() * shares(i)).with_y(bounds.max.y + 0.05);
            Some(level.collision.cast(Ray { from: top, delta: Vec3::NEG_Y * (bounds.size().y + 0.1) })?.at)
        })
    });
    let has_route = |at: Vec3| {
        graph.nodes_near(at, 1).iter().any(|&node| (graph.nodes[node].position.y - at.y).abs() < 1.0)
    };
    samples
        .take(MAX_SAMPLES)
        .filter(|&at| !has_route(at) && level.collision.fits(level.body.at(at + Vec3::Y * 0.3)))
        .collect()
}

fn unreachable(loaded: &Arc<LoadedLevel>) -> Survey {
    let discs: Vec<_> = cut_off(loaded).into_iter().map(|at| disc(at, 0.8, UNREACHED)).collect();
    let summary =
        if discs.is_empty() { "Every platform can be reached" } else { "Purple cannot be reached on foot" };
    Survey { discs, summary: summary.to_owned() }
}

/// Plays a whole match, as fast as it will go.
fn heat_map(loaded: &Arc<LoadedLevel>) -> Survey {
    let rules = MatchRules { frags: u16::MAX, seconds: MATCH_SECONDS, ..MatchRules::DEFAULT };
    let mode =
        Mode::all_where(|info| info.has_matches).next().expect("a mode has matches").with_match_rules(rules);
    let mut game =
        Game::new(Setup { mode, seed: 0 }, loaded.clone(), || unreachable!("a match has no bunnies"));
    let mut bots: Vec<_> =
        (0..BOTS).inspect(|&id| game.join(id)).map(|id| Bot::new(id, Skill::Normal, 0)).collect();
    let (mut visits, mut deaths) = (BTreeMap::new(), Vec::new());
    let (mut snapshot, mut events) = (game.snapshot(), Vec::new());
    while snapshot.outcome == Outcome::Playing {
        let commands: Vec<_> =
            bots.iter_mut().map(|bot| (bot.id, bot.think(&snapshot, &events, game.placed_level()))).collect();
        events = game.step(&commands);
        snapshot = game.snapshot();
        for player in snapshot.players.iter().filter(|player| player.is_alive() && player.on_ground) {
            visits.entry(cell_of(player.position)).or_insert((player.position, 0.0_f32)).1 += 1.0;
        }
        deaths.extend(
            events
                .iter()
                .filter_map(|event| if let Event::Died { at, .. } = event { Some(*at) } else { None }),
        );
    }
    let around =
        |at: Vec3| (0..27).map(move |i| IVec3::from(cell_of(at)) + IVec3::new(i % 3, i / 3 % 3, i / 9) - 1);
    let is_visited = |at: Vec3| around(at).any(|cell| visits.contains_key(&cell.to_array()));
    let floor = loaded.navigation().nodes.iter().map(|node| node.position).chain(cut_off(loaded));
    let most = visits.values().fold(2.0_f32, |most, &(_, ticks)| most.max(ticks));
    let mut discs: Vec<_> = floor.filter(|&at| !is_visited(at)).map(|at| disc(at, 0.45, UNREACHED)).collect();
    discs.extend(visits.values().map(|&(at, ticks)| disc(at, CELL, heat(ticks.log(most).powi(2)))));
    discs.extend(deaths.iter().map(|&at| Sprite::billboard(at + Vec3::Y * 0.4, 0.3, DEATH.extend(1.0))));
    let summary = format!(
        "{BOTS} bots, {} minutes. Yellow is busy, blue is quiet, and purple was never reached. Red: {} deaths.",
        MATCH_SECONDS / 60,
        deaths.len()
    );
    Survey { discs, summary }
}

#[test]
fn a_tower_is_unreachable_until_it_has_stairs_and_the_heat_map_shows_it() {
    use crate::game::testing::load_level;
    let yard = "p -15 -1 -15  15 0 15\np 6 0 -3  12 4 3\nf -9 0 0\nf 0 0 9\n";
    let [bare, with_stairs] =
        ["", "stairs -1 0 -3  6 4 3 rise=+x"].map(|more| load_level(&format!("{yard}{more}")));
    let heights: Vec<_> = cut_off(&bare).iter().map(|at| at.y.round()).collect();
    assert_eq!((heights, cut_off(&with_stairs)), (vec![4.0; 16], Vec::new()));
    let discs = heat_map(&bare).discs;
    let count = |colour: Vec3, is_high: bool| {
        let has_colour =
            |disc: &&Sprite| Vec3::from_slice(&disc.colour).normalize().distance(colour.normalize()) < 1e-3;
        discs.iter().filter(has_colour).filter(|disc| (disc.centre.y > 3.9) == is_high).count()
    };
    assert!(count(UNREACHED, true) > 0 && count(DEATH, false) > 50 && count(HOT, false) > 0);
}
