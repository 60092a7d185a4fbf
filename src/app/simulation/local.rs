//! A game whose rules run here, with its bots.

use std::sync::Arc;

use crate::assets::BunnyModel;
use crate::game::bots::{Bot, Skill};
use crate::game::{Command, Event, Game, Mode, Moment, PlayerId, Roster, Seat, Setup, Snapshot, Stage};

const BOT_NAMES: [&str; 15] = [
    "Clover", "Thistle", "Bramble", "Nettle", "Sorrel", "Burdock", "Teasel", "Yarrow", "Fennel", "Radish",
    "Parsnip", "Chicory", "Tansy", "Vetch", "Borage",
];

/// Who drives player 0.
#[derive(Clone)]
pub enum Seating {
    /// The commands given to `step`, under this name.
    Person(String),
    Autopilot,
}

#[derive(Clone)]
pub struct Plan {
    pub setup: Setup,
    pub seating: Seating,
    pub bots: u8,
    pub skill: Skill,
    /// Bunnyroids uses the built-in one if this is absent.
    pub bunny: Option<Arc<BunnyModel>>,
}

pub struct Local {
    game: Game,
    bots: Vec<Bot>,
    roster: Roster,
    bunny: Option<Arc<BunnyModel>>,
    previous: Snapshot,
    current: Snapshot,
    events: Vec<Event>,
}

impl Local {
    pub fn new(plan: Plan, stage: Arc<Stage>) -> Self {
        let Plan { setup, seating, bots, skill, mut bunny } = plan;
        let hit_shape = || bunny.get_or_insert_with(|| Arc::new(BunnyModel::built_in())).hit_shape.clone();
        let mut game = Game::new(setup, stage, hit_shape);
        let bot_ids = 1..=if matches!(setup.mode, Mode::Fighters(_)) { bots } else { 0 };
        let mut bots: Vec<Bot> = bot_ids.clone().map(|id| Bot::new(id, skill, setup.seed)).collect();
        let name = match &seating {
            Seating::Person(name) => name,
            Seating::Autopilot => {
                bots.insert(0, Bot::new(0, Skill::Normal, setup.seed));
                "Autopilot"
            }
        };
        let names = std::iter::once((0, name)).chain(bot_ids.zip(BOT_NAMES));
        let roster: Roster =
            names.map(|(id, name)| (id, Seat { name: name.to_owned(), ping: None })).collect();
        roster.keys().for_each(|&id| game.join(id));
        let current = game.snapshot();
        Self { game, bots, roster, bunny, previous: current.clone(), current, events: Vec::new() }
    }

    pub fn step(&mut self, command: Command) -> Vec<Event> {
        let is_driven = self.bots.first().is_none_or(|bot| bot.id != 0);
        let bots = self
            .bots
            .iter_mut()
            .map(|bot| (bot.id, bot.think(&self.current, &self.events, self.game.stage())));
        let commands: Vec<_> = is_driven.then_some((0, command)).into_iter().chain(bots).collect();
        // Letting go of the older snapshot first keeps one copy fewer of a swarm alive.
        self.previous = std::mem::take(&mut self.current);
        self.events = self.game.step(&commands);
        self.current = self.game.snapshot();
        self.events.clone()
    }

    pub fn reload(&mut self, stage: Arc<Stage>) {
        self.game.reload(stage);
        self.bots.iter_mut().for_each(Bot::forget_routes);
        self.current = self.game.snapshot();
    }

    pub fn moment(&self, blend: f32) -> Moment<'_> {
        Moment { previous: &self.previous, current: &self.current, blend }
    }

    pub fn me(&self) -> Option<PlayerId> {
        Some(0)
    }

    pub fn stage(&self) -> &Arc<Stage> {
        self.game.stage()
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    pub fn bunny(&self) -> Option<&Arc<BunnyModel>> {
        self.bunny.as_ref()
    }

    pub fn state_hash(&self) -> u64 {
        self.game.state_hash()
    }
}
