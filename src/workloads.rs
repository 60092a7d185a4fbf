//! The work that `benches/rules.rs` times. Each function sets up, and returns the part to be timed.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::assets::{Bundle, Files};
use crate::cli::OffScreenGame;
use crate::game::bots::{Bot, Skill};
use crate::game::navigation::NavGraph;
use crate::game::{
    Buttons, Change, Command, Game, LoadedLevel, Loadout, MatchRules, Mode, Outcome, Random, Setup,
};
use crate::geom::Aim;
use crate::level::{self, Level};
use crate::render::{DeviceClass, DeviceOptions, Options, Quality, Renderer};
use crate::rules::extremes::{CHAIN_REACTION, corner};
use crate::rules::{Button, CharacterId};
use crate::session::{Local, LocalConfig, LocalPlayer, Playback, Seed, load_level};

fn autopilot_game(config: LocalConfig) -> Local {
    let config = LocalConfig { seed: Seed::Fixed(0), player: LocalPlayer::Autopilot, ..config };
    Local::new(&config, "", load_level(&config).expect("a built-in level")).expect("it opens no file")
}

pub fn levels() -> impl Iterator<Item = &'static str> {
    level::built_in_levels()
}

fn built_in(name: &str) -> Level {
    level::load(Files::built_in(&format!("{name}.level"))).without_errors().expect("a built-in level")
}

/// A tick of sixteen normal bots, their thinking included.
pub fn fight_tick(level: &str) -> impl FnMut() + use<> {
    let loaded = Arc::new(LoadedLevel::new(built_in(level)));
    let limits = MatchRules { frags: u16::MAX, seconds: 86_400, ..MatchRules::DEFAULT };
    loaded.navigation();
    let mut game = Game::new(Setup { mode: Mode::Fighters(limits), seed: 0 }, loaded, || unreachable!());
    let mut bots: Vec<Bot> = (0..16).map(|id| Bot::new(id, Skill::Normal, 0)).collect();
    for bot in &bots {
        game.join(bot.id);
    }
    let mut events = Vec::new();
    move || {
        let snapshot = game.snapshot();
        let think = |bot: &mut Bot| (bot.id, bot.think(&snapshot, &events, game.placed_level()));
        let commands: Vec<_> = bots.iter_mut().map(think).collect();
        events = game.step(&commands);
    }
}

/// Builds a navigation graph, and returns its number of nodes.
pub fn navigation(level: &str) -> impl FnMut() -> usize + use<> {
    let level = built_in(level);
    move || NavGraph::build(&level).nodes.len()
}

/// Loads a level of 25 bunnies from a model file, and builds its navigation graph if `navigates`.
pub fn statues(model: &Path, folder: &Path, navigates: bool) -> impl FnMut() + use<> {
    let statue = |i: usize| format!("e {} 1 {}\n", 4 * (i % 5), 4 * (i / 5));
    let text = format!("f 0 0 -8\nm {}\n{}", model.display(), (0..25).map(statue).collect::<String>());
    let file = folder.join("statues.level");
    fs::write(&file, text).expect("a writable folder");
    move || {
        let level = level::load(Files::on_disk(&file)).without_errors().expect("a valid model");
        assert!(!navigates || NavGraph::build(&level).nodes.len() > 1000);
    }
}

/// Loads a forest of this many trees.
pub fn load(entities: usize) -> impl FnMut() {
    let side = entities.isqrt() + 1;
    let tree = |i: usize| format!("e {} 0 {}  0 {} 0  1.5\n", 6 * (i % side), 6 * (i / side), i % 7);
    let text = "f -9 0 -9\nm builtin:tree.obj\n".to_owned() + &(0..entities).map(tree).collect::<String>();
    move || assert_eq!(level::load_text("forest.level", &text).level.entities.len(), entities)
}

/// Writes a level with 30 MiB of models into `folder`. Each call of the result saves it with one more line
/// and loads it. The last level stays alive if `is_warm`, as in a running game.
pub fn reload(folder: &Path, is_warm: bool) -> impl FnMut() + use<> {
    const SIDE: usize = 311;
    let mut text = "p -9 -1 -9  0 0 0\n".to_owned();
    for model in 1..=6 {
        let vertex = |i: usize| format!("v {} {:.3} {}\n", i % SIDE, (i * model % 7) as f32 / 9.0, i / SIDE);
        let faces = |i: usize| format!("f {0} {2} {1}\nf {1} {2} {3}\n", i, i + 1, i + SIDE, i + SIDE + 1);
        let quads = (1..SIDE * (SIDE - 1)).filter(|i| i % SIDE > 0);
        let obj: String = (0..SIDE * SIDE).map(vertex).chain(quads.map(faces)).collect();
        fs::write(folder.join(format!("{model}.obj")), obj).expect("a writable folder");
        text += &format!("m {model}.obj\ne 0 {} 0\n", 9 * model);
    }
    let (file, mut live) = (folder.join("large.level"), None);
    move || {
        text += "light 0 3 0\n";
        fs::write(&file, &text).expect("a writable folder");
        let level = level::load(Files::on_disk(&file)).without_errors().expect("a valid level");
        drop(std::mem::replace(&mut live, is_warm.then_some(level)));
    }
}

/// A tick of a swarm, with the autopilot firing, on a built-in level. It panics once the game is over, when ticks do
/// no work.
pub fn swarm_tick(level: &str, count: u32) -> impl FnMut() + use<> {
    crowd_tick(LocalConfig {
        level: Some(level.into()),
        ..LocalConfig::new(Mode::Bunnyroids { swarm: Some(count) })
    })
}

/// A tick of Horde on its default level, with eight hard bots and their thinking. The state is hashed, as by a host.
pub fn horde_tick(population: u32) -> impl FnMut() {
    crowd_tick(LocalConfig {
        bots: 7,
        skill: Skill::Hard,
        ..LocalConfig::new(Mode::HORDE.with_crowd_size(Some(population)))
    })
}

/// Eight hard bots on Horde's default level, from a herd of 100,000, under a mod. A tick has their thinking, the state
/// hash and the recording, as a host's does.
pub struct Stampede(Local);

/// How a [`Stampede`] stands after a tick.
#[derive(Clone, Copy)]
pub struct Herd {
    pub size: u32,
    pub attackers: u32,
    /// Since the start.
    pub pops: u32,
}

impl Stampede {
    pub fn new(rules: &Path, replay: &Path) -> Self {
        let mut game = autopilot_game(LocalConfig {
            mods: vec![rules.to_owned()],
            bots: 7,
            skill: Skill::Hard,
            ..LocalConfig::new(Mode::HORDE.with_crowd_size(Some(100_000)))
        });
        game.record(replay).expect("a writable folder");
        Self(game)
    }

    /// It panics once the run is over, when ticks do less work.
    pub fn tick(&mut self) -> Herd {
        self.0.step(Command::default());
        let snapshot = self.0.interpolation(1.0).current;
        assert_eq!(snapshot.outcome, Outcome::Playing);
        let run = snapshot.horde().expect("it is Horde");
        Herd { size: run.crowd.count, attackers: run.charging, pops: run.tally.kills }
    }
}

/// Records a whole run of Horde by eight hard bots in `file`. Returns its ticks, and a function that seeks in it.
pub fn horde_replay(file: &Path) -> (u32, impl FnMut(u32) + use<>) {
    let mut game =
        autopilot_game(LocalConfig { bots: 7, skill: Skill::Hard, ..LocalConfig::new(Mode::HORDE) });
    game.record(file).expect("a writable folder");
    while game.interpolation(1.0).current.outcome == Outcome::Playing {
        game.step(Command::default());
    }
    assert!(game.recordings.finish());
    let mut playback = Playback::open(file).expect("a valid replay");
    (playback.length(), move |tick| {
        playback.seek(tick);
        playback.step().expect("a valid replay");
    })
}

/// The worst mods that are known, each with its name.
pub fn extreme_mods() -> Vec<(String, String)> {
    let mixed = (0..8).map(|seed| {
        let mut random = Random::new(seed, 0);
        (format!("mixed {seed}"), corner(&mut |options| random.below(options)))
    });
    let named = [
        ("chain reaction", CHAIN_REACTION.to_owned()),
        ("least", corner(&mut |_| 0)),
        ("most", corner(&mut |it| it - 1)),
    ];
    named.map(|(name, rules)| (name.to_owned(), rules)).into_iter().chain(mixed).collect()
}

/// A guest's tick of Horde under a mod, among 100,000 bunnies. Eight players, with every character, turn round, and hold every trigger.
pub fn modded_tick(rules: &str) -> impl FnMut() + use<> {
    let files = [("a.level", &b"world hills size=300\nmod a.toml"[..]), ("a.toml", rules.as_bytes())];
    let level =
        level::load(Files::in_memory(Arc::new(Bundle::of(&files)))).without_errors().expect("a valid mod");
    let setup = Setup { mode: Mode::HORDE.with_crowd_size(Some(100_000)), seed: 0 };
    let mut game = Game::new(setup, Arc::new(LoadedLevel::new(level)), || unreachable!());
    for id in 0..8 {
        game.join(id);
        game.apply(Change::Equipped(
            id,
            Loadout { character: CharacterId::new(id % 6), ..Loadout::default() },
        ));
    }
    move || {
        let command = |id: u8| {
            let aim = Aim { yaw: 0.02 * game.tick() as f32 + 0.8 * f32::from(id), pitch: 0.02 };
            (
                id,
                Button::ALL
                    .into_iter()
                    .fold(Command::aiming(aim), |it, button| it.pressing(Buttons::of(button), true)),
            )
        };
        let commands: Vec<_> = (0..8).map(command).collect();
        game.step(&commands);
        // As a guest does, with a round trip of 200 ms.
        for _ in 0..3 {
            std::hint::black_box(game.predict(0, &[commands[0].1; 12]));
        }
    }
}

fn crowd_tick(config: LocalConfig) -> impl FnMut() {
    let is_hosted = config.bots > 0;
    let mut game = autopilot_game(config);
    move || {
        assert_eq!(game.interpolation(1.0).current.outcome, Outcome::Playing);
        game.step(Command::default());
        if is_hosted {
            std::hint::black_box(game.state_hash());
        }
    }
}

/// The main thread's work for a frame of a swarm, on the GPU's code path. Each call runs a tick, draws its frame and
/// returns the time of that work alone.
pub fn swarm_frame(count: u32) -> impl FnMut() -> Duration {
    let local = autopilot_game(LocalConfig::new(Mode::Bunnyroids { swarm: Some(count) }));
    let mut game = OffScreenGame::new(local.into(), None);
    let device = DeviceOptions { device_class: Some(DeviceClass::Gpu), ..DeviceOptions::default() };
    let (size, options) = ([1280, 720], Options::of(Quality::High));
    let mut renderer = Renderer::off_screen(size, &device).expect("a Vulkan device");
    move || {
        game.step().expect("a tick");
        let start = Instant::now();
        renderer.draw(&game.scene, &game.frame(&options, Some(size)), &options).expect("a frame");
        let spent = start.elapsed();
        renderer.finish().expect("a frame");
        spent
    }
}
