//! The menus with no window, worked by the keys that a gamepad stands for.

use std::collections::HashSet;

use egui::{Id, Key};

use super::*;
use crate::app::input::tap;
use crate::app::store::Score;
use crate::game::Setup;
use crate::render::{DeviceClass, GpuKind};
use crate::session::{Local, Plan, Seating, Simulation};
use crate::view::hud::input_without_window;

struct Screen {
    menus: Menus,
    settings: Settings,
    session: Option<Session>,
    egui: egui::Context,
    size: [u32; 2],
    _home: tempfile::TempDir,
}

impl Screen {
    fn showing(page: Page, size: [u32; 2]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let store = Store::at(home.path());
        std::fs::write(store.next_replay().unwrap(), "").unwrap();
        store.add_score(&Score::new("arena", "Pip", 20, 1), Some(&store.recent_replays()[0])).unwrap();
        for points in 1..=12 {
            store.add_score(&Score::new("swarm of 300", "Pip", points, 1), None).unwrap();
            store.new_level().unwrap();
        }
        let mut menus = Menus::new(
            store,
            DeviceOptions { gpu: Some("none, so no pictures".into()), ..DeviceOptions::default() },
        );
        menus.open(Page::Front);
        menus.open(page);
        let mut screen = Self {
            menus,
            settings: Settings::default(),
            session: None,
            egui: egui::Context::default(),
            size,
            _home: home,
        };
        apply_style(&screen.egui);
        screen.settle();
        screen
    }

    fn frame(&mut self, events: Vec<egui::Event>) -> Option<Choice> {
        let gpu = &Gpu {
            name: "Any".into(),
            kind: GpuKind::Cpu,
            class: DeviceClass::Cpu,
            vulkan: (1, 1),
            flaw: None,
        };
        let mut choice = None;
        let output = self.egui.run_ui(egui::RawInput { events, ..input_without_window(self.size) }, |ui| {
            let labels = &Labels::default();
            let situation = Situation {
                settings: &mut self.settings,
                labels,
                gpu,
                session: self.session.as_ref(),
                status: None,
            };
            choice = choice.take().or(self.menus.show(ui, situation));
        });
        output.drop_without_applying_deltas();
        choice
    }

    /// Until the page is laid out and has stopped scrolling.
    fn settle(&mut self) {
        for _ in 0..25 {
            self.frame(Vec::new());
        }
    }

    fn press(&mut self, keys: &[Key]) -> Option<Choice> {
        let mut choice = None;
        for &key in keys {
            choice = self.frame(tap(key).into());
            self.settle();
        }
        choice
    }

    fn focused(&self) -> Id {
        self.egui.memory(egui::Memory::focused).expect("something has the focus")
    }

    /// All that repeated presses of these keys lead to.
    fn reached_by(&mut self, keys: &[Key]) -> HashSet<Id> {
        let start = self.focused();
        let (mut reached, mut pending) = (HashSet::from([start]), vec![start]);
        while let Some(from) = pending.pop() {
            for &key in keys {
                self.focus(from);
                self.press(&[key]);
                let shown = self.egui.read_response(self.focused()).unwrap();
                assert!(
                    shown.interact_rect.height() > shown.rect.height() / 2.0,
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
        let place = |id: &Id| self.egui.read_response(*id).unwrap().rect;
        let missed: Vec<_> = all.difference(&by_arrows).map(place).collect();
        assert!(
            all.len() > 1 && missed.is_empty(),
            "{what} at {:?}: no arrow leads to {missed:?}",
            self.size
        );

        let screen = self.egui.content_rect();
        let panel = self.egui.memory(|memory| memory.area_rect(Id::new(self.menus.page().unwrap())));
        let mut shown =
            panel.map_or_else(|| all.iter().map(place).collect(), |panel| vec![panel]).into_iter();
        assert!(shown.all(|rect| screen.contains_rect(rect)), "{what} does not fit {:?}", self.size);
    }
}

#[test]
fn every_page_fits_and_the_arrows_reach_all_of_it_from_the_smallest_window_to_4k() {
    use Page::*;
    for size in [[640, 360], [3840, 2160]] {
        for page in [Front, Bunnyroids, Swarm, Fight, Join, Explore, Replays, Scores] {
            let mut screen = Screen::showing(page, size);
            screen.menus.form.is_hosting = true;
            screen.settings.server = "far:7777".to_owned();
            screen.settle();
            screen.assert_usable(page.title());
        }
        for (tab, name) in settings::TABS {
            let mut screen = Screen::showing(Settings, size);
            screen.menus.tab = tab;
            screen.settle();
            screen.assert_usable(name);
        }
    }
}

/// At the smallest size, over a game that has just ended.
fn over_a_game(page: Page, launch: Launch) -> Screen {
    let plan = Plan::new(Setup { mode: launch.mode(), seed: 0 }, Seating::Autopilot);
    let game = Local::new(plan, crate::game::testing::load_level("world enclosed"));
    let mut screen = Screen::showing(page, [640, 360]);
    screen.session = Some(Session::new(launch, Simulation::Local(Box::new(game)), None));
    screen.settle();
    screen
}

#[test]
fn so_do_the_pages_over_a_game() {
    for page in [Page::Pause, Page::ConfirmQuit, Page::Won, Page::Lost] {
        over_a_game(page, Launch::Play(Default::default())).assert_usable(page.title());
    }
    over_a_game(Page::Pause, Launch::Explore("any".into())).assert_usable("Explore's pause");
}

#[test]
fn a_last_hop_presses_nothing_on_the_end_screen() {
    let mut screen = over_a_game(Page::Won, Launch::Play(Default::default()));
    assert!(screen.press(&[Key::Enter]).is_none() && screen.press(&[Key::ArrowDown, Key::Enter]).is_none());
    screen.session.as_mut().unwrap().over_for = std::time::Duration::from_secs(2);
    assert!(matches!(screen.press(&[Key::Enter]), Some(Choice::Start(Launch::Demo))));
}

#[test]
fn the_arrows_alone_pass_a_text_field_and_move_a_slider() {
    let mut screen = Screen::showing(Page::Settings, [1280, 720]);
    screen.press(&[Key::ArrowDown, Key::ArrowDown, Key::ArrowRight]);
    assert!(screen.settings.sensitivity > 100);
    screen.press(&[Key::Escape]);
    assert_eq!(screen.menus.page(), Some(Page::Front));
    assert!(matches!(screen.press(&[Key::Enter]), Some(Choice::Start(Launch::Play(_)))));
}

#[test]
fn down_visits_every_row_of_a_form_in_turn() {
    let mut screen = Screen::showing(Page::Settings, [640, 360]);
    assert_eq!(screen.reached_by(&[Key::ArrowDown]).len(), 8, "a tab, six settings and Back");
}

#[test]
fn an_address_can_be_typed_at_once_and_enter_joins_it() {
    let mut screen = Screen::showing(Page::Join, [1280, 720]);
    screen.frame(vec![egui::Event::Text(" far:7777".to_owned())]);
    let Some(Choice::Start(Launch::Fight(args))) = screen.press(&[Key::Enter]) else { panic!("no game") };
    assert_eq!(args.join.unwrap(), "far:7777");
}

#[test]
fn left_and_right_keep_to_their_row() {
    let mut screen = Screen::showing(Page::Front, [1280, 720]);
    screen.press(&[
        Key::ArrowDown,
        Key::ArrowDown,
        Key::ArrowRight,
        Key::ArrowRight,
        Key::ArrowRight,
        Key::Enter,
    ]);
    assert_eq!(screen.menus.page(), Some(Page::Settings));
}

#[test]
fn typing_and_arrows_that_come_in_one_frame_keep_their_order() {
    let mut screen = Screen::showing(Page::Join, [1280, 720]);
    let typed = |text: &str| vec![egui::Event::Text(text.to_owned())];
    let mut events =
        [typed("far:7777"), tap(Key::ArrowDown).into(), typed("!"), tap(Key::ArrowDown).into(), typed("?")]
            .concat();
    while !events.is_empty() {
        let late = take_late_arrows(&mut events);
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
        let choice = screen.frame(vec![egui::Event::Paste(text)]);
        assert!(matches!(choice, Some(Choice::Start(Launch::Explore(opened))) if opened == file));
    }
    assert!(screen.frame(vec![egui::Event::Paste("no such file".into())]).is_none());
}
