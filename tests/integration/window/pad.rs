//! The game with nothing but a pad.

use std::fs::File;
use std::io::Write;

use super::desktop::{Desktop, Game};
use super::menus::BRIEF_RUN;
use crate::common::eventually;

struct Pad<'a> {
    game: &'a Game<'a>,
    file: File,
}

impl Pad<'_> {
    fn set(&self, control: &str, value: f32) {
        writeln!(&self.file, "{control} {value}").unwrap();
        self.game.log.await_frame();
    }

    /// Taps each of these buttons, of which the D-pad's go by their direction.
    fn tap(&self, buttons: &str) {
        for button in buttons.split(' ') {
            let prefix = if ["Up", "Down", "Left", "Right"].contains(&button) { "DPad" } else { "" };
            writeln!(&self.file, "{prefix}{button} 1\n{prefix}{button} 0").unwrap();
            self.game.log.await_frame();
        }
    }

    fn go(&self, buttons: &str, title: &str) {
        self.tap(buttons);
        self.game.await_title(title);
    }
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_pad_alone_goes_from_a_first_start_through_a_run_a_match_and_the_settings() {
    let desktop = Desktop::new();
    desktop.files.write("home/levels/pen.level", "world enclosed size=20");
    desktop.files.write("home/mods/brief.toml", BRIEF_RUN);
    let path = desktop.files.path("pad");
    let file = File::create(&path).unwrap();
    let game = desktop.open_with(&[("BUNNYROIDS_VIRTUAL_PAD", path.to_str().unwrap())], "", "Menu");
    game.input("windowsize --sync WINDOW 1280 800");
    let pad = Pad { game: &game, file };

    pad.go("Down Left South", "Choose a game");
    pad.go("South", "Set up a run");
    // The user's own level and mod are the last of their lists.
    pad.tap("Up Up Up Up Up Left Left South");
    pad.go("Up Up Up South", "Choose mods");
    pad.go("Down Down Down Down Up South East", "Set up a run");
    pad.go("South", "Horde");
    pad.set("RightTrigger2", 1.0);
    game.await_title("Choose a card");
    eventually("the results", || {
        let is_over = game.xdotool("getwindowname WINDOW").ends_with("The run is over");
        if !is_over {
            pad.tap("Left");
            // A card is taken only after its button has been left alone.
            (0..2).for_each(|_| game.log.await_frame());
            if game.xdotool("getwindowname WINDOW").ends_with("Choose a card") {
                pad.tap("South");
            }
        }
        is_over.then_some(())
    });
    pad.set("RightTrigger2", 0.0);
    game.log.await_ticks(120);
    pad.go("Right Right Right South", "Menu");

    pad.go("Down Left South", "Choose a game");
    pad.go("Right South", "Set up a match");
    pad.go("South", "Rocket Fighters");
    for control in ["LeftStickY", "RightStickX", "RightTrigger2"] {
        pad.set(control, 1.0);
        game.log.await_ticks(20);
        pad.set(control, 0.0);
    }
    pad.go("Start", "Paused");
    pad.go("Down Down South", "Settings");
    // The name is typed on the screen's keyboard, and then the pad's own sensitivity is raised.
    pad.tap("Down South West South East Up Right Right Right Right South Down Right");
    pad.go("East", "Paused");
    pad.go("Down Down Down Down Down Down South", "Leave the game?");
    pad.go("Right South", "Menu");
    pad.tap("Down Right Down Right");
    writeln!(&pad.file, "South 1").unwrap();
    game.await_exit();

    let read = |name| std::fs::read_to_string(desktop.files.path(name)).unwrap();
    let settings = read("home/settings.toml");
    assert!(settings.contains("name = \"Playeq\"") && settings.contains("pad_sensitivity = 1"), "{settings}");
    let replays = std::fs::read_dir(desktop.files.path("home/replays")).unwrap();
    let verify =
        |it: std::fs::DirEntry| desktop.files.json(&format!("replay --verify {}", it.path().display()));
    let games = Vec::from_iter(replays.map(|entry| verify(entry.unwrap())));
    assert!(games.len() == 2 && games.iter().any(|game| game["outcome"] == "won"), "{games:?}");
}
