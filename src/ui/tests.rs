//! The menus with no window, driven by the keys that a gamepad maps to.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use egui::accesskit::{Node, NodeId};
use egui::{Id, Key};

use super::*;
use crate::game::{
    Buttons, Gathering, Harm, HordeView, Lobby, Mode, ModeView, Outcome, PlayerInfo, PlayerView, Roster,
    Snapshot, SurvivorView, Team,
};
use crate::input::{KeyLabels, tap};
use crate::render::{DeviceClass, DeviceOptions, Gpu, GpuKind};
use crate::rules::{Id as RuleId, Ruleset};
use crate::session::{
    Ban, GameConfig, Guest, HostConfig, HostStatus, InviteStatus, LocalConfig, MatchPlan, Presence,
    ServerCommand, Source, relay_name,
};
use crate::storage::{BackupReason, HighScore, Profile, RunChoice, Settings, Storage};
use crate::view::hud::input_without_window;

const KINDS: [GameKind; 5] =
    [GameKind::Horde, GameKind::Match, GameKind::Classic, GameKind::Swarm, GameKind::Explore];

struct Screen {
    menus: Menus,
    page: Page,
    settings: Settings,
    profile: Profile,
    game: Option<GameConfig>,
    outcome: Outcome,
    edited: Option<PathBuf>,
    results_age: Duration,
    egui: egui::Context,
    size: [u32; 2],
    /// What a screen reader was told of the last frame.
    tree: Vec<(NodeId, Node)>,
    _home: tempfile::TempDir,
}

fn started(action: Option<MenuAction>) -> GameConfig {
    let Some(MenuAction::Start(config)) = action else { panic!("no game was started") };
    *config
}

fn running_plan() -> MatchPlan {
    MatchPlan {
        level: "skyway".into(),
        rules: Default::default(),
        bots: 3,
        skill: Default::default(),
        rotation: Vec::new(),
    }
}

fn host_status() -> HostStatus {
    let address = [192, 168, 1, 20].into();
    let guest = |id| {
        (id, Guest { name: format!("Guest {id}"), address, presence: Presence::Playing, has_played: true })
    };
    let bans = vec![Ban { address, name: "Pest".to_owned() }];
    HostStatus {
        guests: (1..16).map(guest).collect(),
        bans,
        password: None,
        invite: Some(InviteStatus::Open { code: "bunny-".into(), relay: relay_name("") }),
    }
}

/// Its player has every upgrade, has used every weapon, and has three cards on offer.
fn late_run() -> HordeView {
    let (rules, mut me) =
        (&Ruleset::built_in().horde, SurvivorView { kills: 200_000, ..SurvivorView::default() });
    rules.upgrades.iter().for_each(|(id, def)| me.upgrades.set_level(id, def.levels));
    me.upgrades.offer = [0, 1, 2].map(RuleId::new).into();
    me.records.pops = rules.weapons.iter().map(|(id, _)| (id, 500 * u32::from(id.index))).collect();
    me.records.felled_by = Some(Harm::Attack(RuleId::new(0)));
    let survivors = (0..8).map(|id| SurvivorView { id, ..me.clone() }).collect();
    HordeView { survivors, clock: 1, ..HordeView::default() }
}

/// All that a [`GameStatus`] borrows.
struct FakeGame {
    config: GameConfig,
    snapshot: Snapshot,
    roster: Roster,
    lobby: Lobby,
    plan: MatchPlan,
    hosting: HostStatus,
    mods: Vec<String>,
    results_age: Duration,
}

impl FakeGame {
    fn new(config: GameConfig, outcome: Outcome, results_age: Duration) -> Self {
        let mode = match config.local().map(|local| local.mode) {
            Some(Mode::HORDE) => ModeView::Horde(Box::new(late_run())),
            Some(Mode::Fighters(_)) => ModeView::Fighters(Default::default()),
            _ => ModeView::Bunnyroids(Default::default()),
        };
        let players = vec![PlayerView { team: Some(Team::Red), ..PlayerView::default() }];
        let snapshot = Snapshot { mode, players, outcome, ..Snapshot::default() };
        let guest = |id| (id, PlayerInfo { name: format!("Guest {id}"), ping: Some(20) });
        Self {
            config,
            snapshot,
            roster: (1..16).map(guest).collect(),
            lobby: Lobby {
                gathering: Some(Gathering { ready: [0, 1].into(), ..Gathering::default() }),
                ..Lobby::default()
            },
            plan: running_plan(),
            hosting: host_status(),
            mods: vec!["low-gravity".to_owned(); 9],
            results_age,
        }
    }

    fn status(&self) -> GameStatus<'_> {
        GameStatus {
            config: &self.config,
            mode: self.config.local().map(|local| local.mode),
            snapshot: &self.snapshot,
            rules: Ruleset::built_in(),
            roster: &self.roster,
            lobby: &self.lobby,
            level_name: "skyway",
            interruption: None,
            me: Some(0),
            plan: Some(&self.plan),
            problems: &[],
            mods: &self.mods,
            invitation: self.config.is_networked().then_some(
                "Friends can join at 192.168.100.120:7777 or 10.8.0.2:7777, with the password k7mq2x",
            ),
            hosting: Some(&self.hosting),
            age: Duration::ZERO,
            results_age: self.results_age,
            earns_feats: true,
            new_feats: Ruleset::built_in().horde.feats.names(),
            is_recorded: true,
            lacks_consent: false,
            rank: Some(2),
            replay: None,
        }
    }
}

impl Screen {
    fn showing(page: Page, size: [u32; 2]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let storage = Storage::at(home.path());
        std::fs::write(storage.replays.next_path().unwrap(), "").unwrap();
        storage.scores.add(&HighScore::new("arena", "Pip", 20, 1), Some(&storage.replays.list()[0])).unwrap();
        for points in 1..=12 {
            storage.scores.add(&HighScore::new("swarm of 300", "Pip", points, 1), None).unwrap();
            storage.new_level().unwrap();
        }
        let mut menus = Menus::new(
            storage,
            DeviceOptions { gpu: Some("none, so no pictures".into()), ..DeviceOptions::default() },
        );
        menus.enter(Some(page));
        let mut screen = Self {
            menus,
            settings: Settings::default(),
            profile: Profile::default(),
            page,
            game: None,
            outcome: Outcome::Playing,
            edited: None,
            results_age: Duration::ZERO,
            egui: egui::Context::default(),
            size,
            tree: Vec::new(),
            _home: home,
        };
        apply_style(&screen.egui);
        screen.settle();
        screen
    }

    fn frame(&mut self, events: Vec<egui::Event>) -> Option<MenuAction> {
        let gpu = &Gpu {
            driver: String::new(),
            name: "Any".into(),
            kind: GpuKind::Cpu,
            class: DeviceClass::Cpu,
            vulkan: (1, 1),
            unusable_reason: None,
        };
        let game = self.game.clone().map(|config| FakeGame::new(config, self.outcome, self.results_age));
        let mut action = None;
        let mut output =
            self.egui.run_ui(egui::RawInput { events, ..input_without_window(self.size) }, |ui| {
                let labels = &KeyLabels::default();
                let context = MenuContext {
                    page: Some(self.page),
                    settings: &mut self.settings,
                    profile: &self.profile,
                    labels,
                    gpu,
                    relay: "",
                    game: game.as_ref().map(FakeGame::status),
                    edited: self.edited.as_deref(),
                    progress: None,
                };
                action = action.take().or(self.menus.show(ui, context));
            });
        self.tree = output.platform_output.accesskit_update.take().map_or(Vec::new(), |update| update.nodes);
        output.drop_without_applying_deltas();
        if let Some(MenuAction::Choose(choice)) = &action {
            self.profile.choice = choice.clone();
        }
        action
    }

    /// Until the page is laid out and has stopped scrolling.
    fn settle(&mut self) {
        for _ in 0..25 {
            self.frame(Vec::new());
        }
    }

    fn press(&mut self, keys: &[Key]) -> Option<MenuAction> {
        let mut action = None;
        for &key in keys {
            action = self.frame(tap(key).into());
            self.settle();
        }
        action
    }

    fn focused(&self) -> Id {
        self.egui.memory(egui::Memory::focused).expect("something has the focus")
    }

    /// The widgets that repeated presses of these keys can focus.
    fn reached_by(&mut self, keys: &[Key]) -> HashSet<Id> {
        let start = self.focused();
        let (mut reached, mut pending) = (HashSet::from([start]), vec![start]);
        while let Some(from) = pending.pop() {
            for &key in keys {
                self.focus(from);
                self.press(&[key]);
                let shown = self.egui.read_response(self.focused()).unwrap();
                assert!(
                    self.focused() == from || shown.interact_rect.height() > shown.rect.height() / 2.0,
                    "{:?} is out of view",
                    shown.rect
                );
                pending.extend(Some(self.focused()).filter(|&to| reached.insert(to)));
            }
        }
        self.focus(start);
        reached
    }

    fn focus(&mut self, id: Id) {
        self.egui.memory_mut(|memory| memory.request_focus(id));
        self.settle();
    }

    fn assert_usable(&mut self, what: &str) {
        let all = self.reached_by(&[Key::Tab]);
        let by_arrows = self.reached_by(&[Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight]);
        self.egui.enable_accesskit();
        self.frame(Vec::new());
        self.egui.disable_accesskit();
        let place = |id: &Id| self.egui.read_response(*id).unwrap().rect;
        let missed: Vec<_> = all.difference(&by_arrows).map(place).collect();
        assert!(
            all.len() > 1 && missed.is_empty(),
            "{what} at {:?}: no arrow leads to {missed:?}",
            self.size
        );

        for id in &all {
            let (_, node) = self.tree.iter().find(|(node, _)| *node == id.accesskit_id()).unwrap();
            let is_named = node.label().or(node.placeholder()).is_some() || !node.labelled_by().is_empty();
            assert!(is_named, "{what}: a screen reader has no name for {:?}", place(id));
        }

        let screen = self.egui.content_rect();
        let panel = self.egui.memory(|memory| memory.area_rect(Id::new(self.page)));
        let mut shown =
            panel.map_or_else(|| all.iter().map(place).collect(), |panel| vec![panel]).into_iter();
        assert!(shown.all(|rect| screen.contains_rect(rect)), "{what} does not fit {:?}", self.size);
    }
}

#[test]
fn every_page_fits_and_the_arrows_reach_all_of_it_from_the_smallest_window_to_4k() {
    use Page::*;
    for size in [[760, 430], [3840, 2160]] {
        let others = [MainMenu, Play, Friends, Make, Levels(GameKind::Horde), Join, Replays, Scores, Feats];
        for page in KINDS.map(Setup).into_iter().chain(others) {
            let mut screen = Screen::showing(page, size);
            screen.menus.form.hosting.is_on = true;
            screen.settings.server = "far:7777".to_owned();
            screen.settle();
            screen.assert_usable(page.title());
        }
        for (tab, name) in settings::TABS {
            let mut screen = Screen::showing(Settings, size);
            screen.menus.settings_page.tab = tab;
            screen.settle();
            screen.assert_usable(name);
        }
    }
}

/// At the smallest size, over a game that has just ended.
fn over_a_game(page: Page, config: GameConfig) -> Screen {
    let mut screen = Screen::showing(page, [640, 360]);
    screen.game = Some(config);
    screen.settle();
    screen
}

#[test]
fn the_pages_over_a_game_fit_and_the_arrows_reach_all_of_them() {
    for page in [Page::Pause, Page::Won, Page::Lost] {
        over_a_game(page, LocalConfig::classic().into()).assert_usable(page.title());
    }
    let host = hosted_match().local().unwrap().host.clone();
    for (host, outcome) in [(None, Outcome::Won), (host, Outcome::Lost)] {
        let mut screen =
            over_a_game(Page::RunOver, LocalConfig { host, ..LocalConfig::new(Mode::HORDE) }.into());
        // No window has fewer points than this one.
        (screen.size, screen.outcome) = ([760, 430], outcome);
        screen.settle();
        screen.assert_usable("Horde's result");
        let verdict = if outcome == Outcome::Won { "Victory!" } else { "Overrun!" };
        for text in [verdict, "Popped: "] {
            let mut read_out = screen.tree.iter().filter_map(|(_, node)| node.value());
            assert!(read_out.any(|it| it.contains(text)), "a screen reader is not told {text}");
        }
    }
    over_a_game(Page::Cards, horde()).assert_usable("The cards");
    over_a_game(Page::Pause, GameConfig::explore("any".into())).assert_usable("Explore's pause");
}

#[test]
fn the_lobby_fits_in_either_mode_and_enter_takes_readiness_back() {
    let host = hosted_match().local().unwrap().host.clone();
    for config in [hosted_match(), LocalConfig { host, ..LocalConfig::new(Mode::HORDE) }.into()] {
        let mut screen = over_a_game(Page::Lobby, config);
        screen.size = [760, 430];
        screen.settle();
        screen.assert_usable("The lobby");
        assert!(matches!(screen.press(&[Key::Enter]), Some(MenuAction::Say(line)) if line == "/unready"));
    }
}

#[test]
fn an_invite_that_is_pasted_into_any_menu_joins_and_is_not_stored() {
    let code = format!("bunny-{}", "a".repeat(90));
    for page in [Page::MainMenu, Page::Join, Page::Settings, Page::Scores] {
        let mut screen = Screen::showing(page, [640, 360]);
        let config = started(screen.frame(vec![egui::Event::Paste(format!("join us: {code}\n"))]));
        assert!(matches!(config.source, Source::Remote { address, .. } if address == code));
        assert_eq!(screen.settings, Settings::default());
    }
}

fn hosted_match() -> GameConfig {
    let host = Some(HostConfig { address: Some(([127, 0, 0, 1], 0).into()), ..HostConfig::default() });
    LocalConfig { host, ..LocalConfig::new(Mode::Fighters(Default::default())) }.into()
}

#[test]
fn the_hosts_pages_fit_and_change_the_match_and_ban() {
    use Key::*;
    for page in [Page::Pause, Page::Match, Page::Guests] {
        over_a_game(page, hosted_match()).assert_usable(page.title());
    }
    let command = |page, keys: &[Key]| match over_a_game(page, hosted_match()).press(keys) {
        Some(MenuAction::Command(command)) => command,
        _ => panic!("no command after {keys:?}"),
    };
    assert_eq!(command(Page::Match, &[Enter]), ServerCommand::Restart);
    let more_bots =
        command(Page::Match, &[ArrowUp, ArrowUp, ArrowRight, ArrowDown, ArrowDown, ArrowLeft, Enter]);
    assert_eq!(more_bots, ServerCommand::Plan(MatchPlan { bots: 4, ..running_plan() }));
    assert_eq!(command(Page::Guests, &[ArrowUp, Enter]), ServerCommand::Unban("Pest".to_owned()));
    assert_eq!(command(Page::Guests, &[ArrowUp, ArrowUp, Enter]), ServerCommand::Ban("Guest 15".to_owned()));
    assert_eq!(
        command(Page::Guests, &[ArrowUp, ArrowUp, ArrowRight, Enter]),
        ServerCommand::Kick("Guest 15".to_owned())
    );
}

#[test]
fn the_mods_that_are_ticked_apply_in_that_order_to_the_modes_that_they_concern() {
    use Key::*;
    let mut screen = Screen::showing(Page::Setup(GameKind::Swarm), [640, 360]);
    let own = screen._home.path().join("mods/mine/tough.toml");
    std::fs::create_dir_all(own.parent().unwrap()).unwrap();
    std::fs::write(&own, format!("# {}\nfighters.health = 200", "Long. ".repeat(99))).unwrap();
    let open = |screen: &mut Screen, page| {
        screen.page = page;
        screen.menus.enter(Some(page));
        screen.settle();
    };
    screen.press(&[ArrowUp; 5]);
    assert!(matches!(screen.press(&[Enter]), Some(MenuAction::Open(Page::Mods("bunnyroids")))));
    open(&mut screen, Page::Mods("fighters"));
    screen.assert_usable("The mods");
    // The list has instagib, low gravity and the user's own.
    screen.press(&[ArrowDown, ArrowDown, Enter, ArrowUp, Enter, ArrowUp, Enter, Enter]);
    let low_gravity = PathBuf::from("builtin:low-gravity.toml");
    for (page, mods) in [
        (Page::Setup(GameKind::Match), vec![own, low_gravity.clone()]),
        (Page::Setup(GameKind::Horde), vec![low_gravity]),
    ] {
        screen.menus.form.hosting.is_on = page == Page::Setup(GameKind::Match);
        open(&mut screen, page);
        assert_eq!(started(screen.press(&[Enter])).local().unwrap().mods, mods);
    }
}

#[test]
fn the_keys_choose_only_what_is_unlocked_and_play_then_starts_with_it() {
    use Key::*;
    let mut screen = over_a_game(Page::RunOver, horde());
    screen.results_age = Duration::from_secs(2);
    screen.profile.earned.extend(["pest_control", "first_win"].map(|feat| (feat.to_owned(), String::new())));
    screen.press(&[ArrowUp, ArrowLeft, ArrowLeft, ArrowLeft]);
    let mut chosen = Vec::new();
    // Six characters, five tiers and endless.
    for _ in 0..12 {
        if let Some(MenuAction::Choose(RunChoice { character, tier, endless })) = screen.press(&[Enter]) {
            chosen.push(format!("{character} {tier} {endless}"));
        }
        screen.press(&[ArrowRight]);
    }
    assert_eq!(
        chosen,
        ["warden 1 false", "sapper 1 false", "sapper 1 false", "sapper 2 false", "sapper 2 true"]
    );
    for page in [Page::MainMenu, Page::Setup(GameKind::Horde)] {
        screen.page = page;
        screen.settle();
        let options = started(screen.press(&[Enter])).local().unwrap().mode.run_options().unwrap();
        assert_eq!((options.tier, options.is_endless), (2, true));
    }
}

#[test]
fn a_player_who_is_still_jumping_or_firing_takes_no_card_until_they_have_stopped() {
    let mut screen = over_a_game(Page::Cards, horde());
    screen.menus.enter(Some(Page::Cards));
    let pos = screen.egui.content_rect().center();
    let fire = |pressed| egui::Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Default::default(),
    };
    // The first release is that of a button that was held when the game paused.
    let presses =
        [vec![fire(false)], tap(Key::Space).into(), vec![fire(true), fire(false)], tap(Key::Enter).into()];
    for events in presses {
        assert!(screen.frame(events).is_none());
        (0..12).for_each(|_| assert!(screen.frame(Vec::new()).is_none()));
    }
    screen.settle();
    let answer = |action| if let Some(MenuAction::Answer(buttons)) = action { Some(buttons) } else { None };
    assert_eq!(answer(screen.frame(vec![fire(true), fire(false)])), Some(Buttons::CHOICES[1]));
    assert_eq!(answer(screen.press(&[Key::ArrowRight, Key::Enter])), Some(Buttons::CHOICES[2]));
    assert_eq!(answer(screen.press(&[Key::ArrowDown, Key::Enter])), Some(Buttons::REROLL));
    assert!(matches!(screen.press(&[Key::Escape]), Some(MenuAction::Open(Page::Pause))));
}

#[test]
fn the_chat_box_takes_typing_at_once_and_enter_sends_it() {
    let mut screen = over_a_game(Page::Chat, hosted_match());
    screen.frame(vec![egui::Event::Text("é".repeat(200))]);
    assert!(matches!(screen.press(&[Key::Enter]), Some(MenuAction::Say(line)) if line == "é".repeat(160)));
}

#[test]
fn a_late_jump_presses_nothing_on_the_end_screen() {
    let mut screen = over_a_game(Page::Won, LocalConfig::classic().into());
    assert!(screen.press(&[Key::Enter]).is_none() && screen.press(&[Key::ArrowDown, Key::Enter]).is_none());
    screen.results_age = Duration::from_secs(2);
    assert!(started(screen.press(&[Key::Enter])).is_demo());
}

#[test]
fn the_arrows_alone_pass_a_text_field_and_move_a_slider() {
    let mut screen = Screen::showing(Page::Settings, [1280, 720]);
    screen.press(&[Key::ArrowDown, Key::ArrowDown, Key::ArrowRight]);
    assert!(screen.settings.sensitivity > 100);
    assert!(matches!(screen.press(&[Key::Escape]), Some(MenuAction::Back)));
    screen.page = Page::MainMenu;
    screen.settle();
    assert_eq!(started(screen.press(&[Key::Enter])).local().unwrap().mode, Mode::HORDE);
}

#[test]
fn down_visits_every_row_of_a_form_in_turn() {
    let mut screen = Screen::showing(Page::Settings, [640, 360]);
    assert_eq!(screen.reached_by(&[Key::ArrowDown]).len(), 12, "a tab, ten settings and Back");
}

#[test]
fn an_address_can_be_typed_at_once_and_enter_joins_it() {
    let mut screen = Screen::showing(Page::Join, [1280, 720]);
    screen.frame(vec![egui::Event::Text(" far:7777".to_owned())]);
    let source = started(screen.press(&[Key::Enter])).source;
    assert!(matches!(source, Source::Remote { address, .. } if address == "far:7777"));
}

#[test]
fn left_and_right_keep_to_their_row() {
    let mut screen = Screen::showing(Page::MainMenu, [1280, 720]);
    screen.press(&[Key::ArrowDown, Key::ArrowRight, Key::ArrowRight, Key::ArrowRight]);
    assert!(matches!(screen.press(&[Key::Enter]), Some(MenuAction::Open(Page::Make))));
}

#[test]
fn a_replay_is_kept_renamed_and_deleted_by_the_keys_alone() {
    use Key::*;
    let mut screen = Screen::showing(Page::Replays, [1280, 720]);
    let replays = Storage::at(screen._home.path()).replays;
    let names =
        || Vec::from_iter(replays.list().iter().map(|path| path.file_name().unwrap().display().to_string()));
    screen.press(&[ArrowRight, Enter]);
    assert!(names()[0].starts_with("kept-20") && !names()[0].contains("practice"), "{:?}", names());
    screen.press(&[ArrowRight, Enter]);
    screen.frame(vec![egui::Event::Text(" Zoë's best".to_owned())]);
    assert!(screen.press(&[Enter]).is_none());
    assert!(names()[0].ends_with(" Zoë's best.replay"), "{:?}", names());
    screen.press(&[ArrowRight, Enter]);
    assert_eq!(names().len(), 1, "it asks first");
    screen.press(&[Enter]);
    assert!(names().is_empty());
}

#[test]
fn typing_and_arrows_that_come_in_one_frame_keep_their_order() {
    let mut screen = Screen::showing(Page::Join, [1280, 720]);
    let typed = |text: &str| vec![egui::Event::Text(text.to_owned())];
    let mut events =
        [typed("far:7777"), tap(Key::ArrowDown).into(), typed("!"), tap(Key::ArrowDown).into(), typed("?")]
            .concat();
    while !events.is_empty() {
        let late = take_late_events(&mut events);
        screen.frame(std::mem::replace(&mut events, late));
    }
    assert_eq!((screen.settings.server.as_str(), screen.settings.name.as_str()), ("far:7777", "Player!"));
}

#[test]
fn a_pasted_file_opens_as_a_dropped_one_does() {
    let mut screen = Screen::showing(Page::Replays, [1280, 720]);
    let file = screen._home.path().join("my town.level");
    std::fs::write(&file, "").unwrap();
    let path = file.display().to_string();
    for text in [format!("\"{path}\""), format!("file://{}\r\n", path.replace(' ', "%20")), path] {
        let action = screen.frame(vec![egui::Event::Paste(text)]);
        assert_eq!(started(action).local().unwrap().level.as_ref(), Some(&file));
    }
    assert!(screen.frame(vec![egui::Event::Paste("no such file".into())]).is_none());
}

fn horde() -> GameConfig {
    LocalConfig::new(Mode::HORDE).into()
}

/// The title of the dialog that comes before this action, if one does.
fn question(action: MenuAction, config: &GameConfig, outcome: Outcome) -> Option<&'static str> {
    let game = FakeGame::new(config.clone(), outcome, Duration::ZERO);
    confirm(action, game.status()).err().map(|dialog| dialog.title)
}

#[test]
fn the_pause_menu_begins_with_resume_and_restart_and_all_that_ends_the_run_asks() {
    use Key::*;
    let chosen = |keys: &[Key]| over_a_game(Page::Pause, horde()).press(keys).expect("a button");
    over_a_game(Page::Pause, horde()).assert_usable("Horde's pause");
    assert!(matches!(chosen(&[ArrowUp, Enter]), MenuAction::Back), "nothing is above Resume");
    let restart = chosen(&[ArrowDown, Enter]);
    assert_eq!(question(restart, &horde(), Outcome::Playing), Some("Restart?"));
    let leave = chosen(&[ArrowDown, ArrowDown, ArrowDown, ArrowDown, Enter]);
    assert_eq!(question(leave, &horde(), Outcome::Playing), Some("Leave the game?"));
}

#[test]
fn only_a_game_in_progress_is_asked_about() {
    let asked = |config: GameConfig, outcome| {
        let dropped = MenuAction::start(GameConfig::open("a.replay".into()));
        let edit = MenuAction::start(GameConfig::edit("a.level".into()));
        let leave = MenuAction::start(GameConfig::demo());
        [dropped, edit, leave, MenuAction::Quit].map(|action| question(action, &config, outcome).is_some())
    };
    let classic = || GameConfig::from(LocalConfig::classic());
    let play_test = LocalConfig { text: Some(crate::assets::Blob::new([])), ..LocalConfig::classic() };
    assert_eq!(asked(horde(), Outcome::Playing), [true; 4]);
    assert_eq!(asked(classic(), Outcome::Won), [true; 4], "another wave follows");
    assert_eq!(asked(hosted_match(), Outcome::Finished), [true; 4], "the guests would be sent away");
    assert_eq!(asked(horde(), Outcome::Won), [false; 4]);
    assert_eq!(asked(classic(), Outcome::Lost), [false; 4]);
    assert_eq!(asked(GameConfig::demo(), Outcome::Playing), [false; 4]);
    assert_eq!(asked(Source::Replay("a.replay".into()).into(), Outcome::Playing), [false; 4]);
    for practice in [GameConfig::explore("town".into()), play_test.into()] {
        assert_eq!(asked(practice, Outcome::Playing), [false, false, false, true]);
    }
}

#[test]
fn a_host_is_asked_before_a_match_is_ended_but_not_before_a_bot_is_added() {
    let asked = |outcome| {
        let plans = [
            MatchPlan { level: "foundry".into(), ..running_plan() },
            MatchPlan { bots: 4, ..running_plan() },
        ];
        let [another, more_bots] = plans.map(ServerCommand::Plan);
        [ServerCommand::Restart, another, more_bots]
            .map(|command| question(MenuAction::Command(command), &hosted_match(), outcome).is_some())
    };
    assert_eq!([Outcome::Playing, Outcome::Finished].map(asked), [[true, true, false], [false; 3]]);
}

fn asking(dialog: Dialog) -> Screen {
    let mut screen = Screen::showing(dialog.page(), [640, 360]);
    screen.menus.dialog = Some(dialog);
    screen.settle();
    screen
}

#[test]
fn a_dialog_fits_with_any_list_and_accepts_only_on_purpose() {
    use Key::*;
    for count in [0, 12] {
        let files = (0..count).map(|n| format!("/home/{}{n}.png", "long/".repeat(4 * n))).collect();
        let (title, text) = ("Quit?", "This game ends here, and cannot be continued.");
        let mut screen =
            asking(Dialog { title, text, files, decline: "Go on", accept: "Quit", action: MenuAction::Quit });
        screen.assert_usable("a dialog");
        for stray in [Enter, Space, Escape] {
            assert!(matches!(screen.press(&[stray]), Some(MenuAction::Back)), "{stray:?}");
            screen.settle();
        }
        assert!(matches!(screen.press(&[ArrowRight, Enter]), Some(MenuAction::Accept)));
    }
}

#[test]
fn the_editors_menu_leads_to_its_backups_and_enter_restores_the_newest_that_differs() {
    use Key::*;
    let mut screen = over_a_game(Page::Pause, GameConfig::edit("any".into()));
    let (level, backups) = (screen._home.path().join("a.level"), Storage::at(screen._home.path()).backups);
    for text in ["first", "whole", "# emptied"] {
        std::fs::write(&level, text).unwrap();
        backups.keep(&level, text.as_bytes(), BackupReason::Opened).unwrap();
    }
    screen.edited = Some(level);
    screen.settle();
    let opened = screen.press(&[ArrowDown, ArrowDown, ArrowRight, Enter]);
    assert!(matches!(opened, Some(MenuAction::Open(Page::Backups))));
    screen.page = Page::Backups;
    screen.settle();
    screen.assert_usable("Earlier versions");
    let Some(MenuAction::Restore(backup)) = screen.press(&[Enter]) else { panic!("nothing was restored") };
    assert_eq!(std::fs::read_to_string(backup).unwrap(), "whole");
}

#[test]
fn the_consent_dialog_lists_the_real_file_and_enter_keeps_it_private() {
    let home = tempfile::tempdir().unwrap();
    let (level, private) = (home.path().join("gift/gift.level"), home.path().join("private.level"));
    std::fs::create_dir(home.path().join("gift")).unwrap();
    std::fs::write(&level, "world flat\ninclude ../private.level").unwrap();
    std::fs::write(&private, "p 4 0 4  5 1 5").unwrap();
    let bundle = crate::level::load(crate::level::files_for(&level)).level.bundle;
    let files = bundle.share(&Default::default()).unwrap_err();
    for purpose in [
        ConsentPurpose::Start(Box::new(hosted_match())),
        ConsentPurpose::Record,
        ConsentPurpose::Send,
        ConsentPurpose::Pack,
    ] {
        let dialog = ask_consent(files.clone(), purpose);
        assert_eq!(dialog.files, [private.canonicalize().unwrap().display().to_string()]);
        assert!(matches!(&dialog.action, MenuAction::Allow(allowed, _) if *allowed == files));
        let mut screen = asking(dialog);
        screen.assert_usable("the consent dialog");
        assert!(matches!(screen.press(&[Key::Enter]), Some(MenuAction::Back)));
    }
}

#[test]
fn every_game_is_set_up_on_a_level_from_the_same_list() {
    for kind in KINDS {
        let mut screen = Screen::showing(Page::Levels(kind), [1280, 720]);
        assert!(matches!(screen.press(&[Key::ArrowRight, Key::Enter]), Some(MenuAction::Back)));
        screen.page = Page::Setup(kind);
        screen.settle();
        let config = started(screen.press(&[Key::Enter]));
        let second = new_game::leading_levels(kind).get(1).map(|name| format!("builtin:{name}.level"));
        let own = Storage::at(screen._home.path()).levels.join("mine-1.level");
        assert_eq!(config.local().unwrap().level, Some(second.map_or(own, PathBuf::from)), "{kind:?}");
    }
    let swarm = started(Screen::showing(Page::Setup(GameKind::Swarm), [1280, 720]).press(&[Key::Enter]));
    assert_eq!(swarm.local().unwrap().level, Some("arena".into()), "which grows to fit");
}

#[test]
fn a_page_that_was_scrolled_opens_at_its_top_again() {
    let mut screen = Screen::showing(Page::Make, [1280, 720]);
    let first = screen.focused();
    let top = |screen: &Screen| screen.egui.read_response(first).unwrap().rect.top();
    let at_first = top(&screen);
    screen.press(&[Key::ArrowDown; 7]);
    assert!(top(&screen) < at_first - 100.0);
    for page in [Page::MainMenu, Page::Make] {
        screen.page = page;
        screen.settle();
    }
    assert_eq!((screen.focused(), top(&screen)), (first, at_first));
}

#[test]
fn a_pad_types_on_the_screen_and_its_back_button_closes_only_the_keyboard() {
    use Key::*;
    let mut screen = Screen::showing(Page::Join, [1280, 800]);
    let mut pad = |keys: &[Key]| {
        let mut action = None;
        for &key in keys {
            let is_typing = screen.egui.text_edit_focused();
            let events = screen.menus.keyboard.press(key, is_typing, || Some(":77".to_owned()));
            action = screen.frame(events);
            screen.settle();
        }
        (screen.settings.server.clone(), action)
    };
    assert_eq!(pad(&[Enter, Enter, ArrowRight, Enter, Enter, Backspace]).0, "qw");
    assert_eq!(pad(&[ArrowUp, ArrowUp, Enter, ArrowUp, Enter]).0, "qwX", "with Shift");
    assert_eq!(pad(&[ArrowDown, ArrowRight, Enter]).0, "qwX:77", "pasted");
    assert!(pad(&[Escape]).1.is_none());
    let (_, done) = pad(&[Enter, ArrowUp, ArrowUp, ArrowLeft, Enter]);
    assert!(matches!(started(done).source, Source::Remote { address, .. } if address == "qwX:77"));
}

#[test]
fn a_click_counts_though_the_pointer_slips_and_has_gone_on_before_the_next_frame() {
    use egui::Event::{PointerButton, PointerMoved};
    let mut screen = Screen::showing(Page::MainMenu, [1280, 720]);
    let (play, slipped) = (egui::pos2(640.0, 360.0), egui::pos2(655.0, 362.0));
    let (button, modifiers) = (egui::PointerButton::Primary, Default::default());
    let mut events = vec![
        PointerMoved(play),
        PointerButton { pos: play, button, pressed: true, modifiers },
        PointerMoved(slipped),
        PointerButton { pos: slipped, button, pressed: false, modifiers },
        PointerMoved(egui::Pos2::ZERO),
    ];
    let mut action = None;
    while !events.is_empty() {
        let late = take_late_events(&mut events);
        action = action.or(screen.frame(std::mem::replace(&mut events, late)));
    }
    assert_eq!(started(action).local().unwrap().mode, Mode::HORDE);
}
