//! What is asked before a game is ended or a private file is shared. Every button, key and dropped file passes
//! through [`confirm`].

use super::{ConsentPurpose, Dialog, GameStatus, MenuAction};
use crate::assets::OutsideFiles;
use crate::game::Outcome;
use crate::session::{LocalConfig, ServerCommand};

/// What an action would end, with its dialog's title and the label of its button.
enum Ending {
    /// This machine leaves the game that it is running or has joined.
    Game(&'static str, &'static str),
    /// The match ends, and the same players begin another.
    Match(&'static str, &'static str),
}

/// Gives the action back if it can be carried out at once, and otherwise the dialog that asks about it.
pub fn confirm(action: MenuAction, game: GameStatus) -> Result<MenuAction, Box<Dialog>> {
    let (title, accept, text) = match ending(&action, game) {
        Some(Ending::Game(title, accept)) => (title, accept, cost_of_leaving(&action, game)),
        Some(Ending::Match(title, accept)) if game.snapshot.outcome == Outcome::Playing => {
            (title, accept, Some("This match ends now, and the next begins from nothing."))
        }
        Some(Ending::Match(..)) | None => return Ok(action),
    };
    match text {
        Some(text) => {
            Err(Box::new(Dialog { title, text, files: Vec::new(), decline: "Cancel", accept, action }))
        }
        None => Ok(action),
    }
}

/// It names every action, so that a new one cannot end a game unasked by an oversight.
fn ending(action: &MenuAction, game: GameStatus) -> Option<Ending> {
    use MenuAction::*;
    match action {
        Quit => Some(Ending::Game("Quit?", "Quit")),
        // The guests follow, and this is offered only in the lobby.
        Start(config) if config.is_hosted() && game.config.is_hosted() => None,
        Start(config) if config.is_demo() => Some(Ending::Game("Leave the game?", "Leave")),
        Start(config) if config.local().is_some_and(|local| local.is_edited) => {
            Some(Ending::Game("Leave for the editor?", "Edit"))
        }
        Start(_) | NewLevel | WatchReplay => Some(Ending::Game("Open another game?", "Open")),
        // With friends, it only asks the rules for another run once this one is over.
        Retry if game.config.is_networked() => None,
        Retry => Some(Ending::Game("Restart?", "Restart")),
        MenuAction::Command(command) => ending_of_command(command, game),
        // The editor itself chooses `Start` or `Command` when it needs another game.
        ToggleEditor => None,
        // The dialog that asks for consent also says whether the game ends.
        Record | Allow(..) => None,
        Open(_) | Back | Accept | Choose(_) | Answer(_) | KeepLevel | PackLevel | Restore(_) | NextWave
        | Seek(_) | Say(_) | Invite | CancelLoading => None,
    }
}

fn ending_of_command(command: &ServerCommand, game: GameStatus) -> Option<Ending> {
    let another = Ending::Match("Start another match?", "Start");
    match command {
        ServerCommand::Restart => Some(Ending::Match("Restart?", "Restart")),
        ServerCommand::Level(_) | ServerCommand::Next => Some(another),
        ServerCommand::Plan(new) => {
            let is_same_match =
                game.plan.is_some_and(|old| (&old.level, old.rules) == (&new.level, new.rules));
            (!is_same_match).then_some(another)
        }
        _ => None,
    }
}

/// `None` if nothing would be lost.
fn cost_of_leaving(action: &MenuAction, game: GameStatus) -> Option<&'static str> {
    let is_practice = game.is_sandbox() || game.config.local().is_some_and(LocalConfig::is_play_test);
    if game.invitation.is_some() {
        Some("You are the host, so the game ends for everyone.")
    } else if game.snapshot.is_over() || game.mode.is_none() || game.config.is_demo() {
        None
    } else if game.config.is_networked() {
        Some("The others play on without you.")
    } else if is_practice {
        // Quit's key is next to the movement keys, and is easily hit.
        matches!(action, MenuAction::Quit).then_some("")
    } else {
        Some("This game ends here, and cannot be continued.")
    }
}

/// Lists the files by their real paths, and says who could then read them.
pub fn ask_consent(files: OutsideFiles, purpose: ConsentPurpose) -> Dialog {
    const TITLE: &str = "Share files from outside the level's folder?";
    let (accept, text) = match &purpose {
        ConsentPurpose::Start(config) if config.is_networked() => {
            ("Share and host", "Everyone who joins gets a copy of these files, and so does the replay.")
        }
        ConsentPurpose::Start(_) => {
            ("Share and record", "These files go into the replay, and to whoever is given it.")
        }
        ConsentPurpose::Record => (
            "Restart and record",
            "These files go into the replay, and to whoever is given it. This game ends, and begins again.",
        ),
        ConsentPurpose::Send => (
            "Share with guests",
            "The new level would send these files to every guest. The old one stays until you agree.",
        ),
        ConsentPurpose::Pack => {
            ("Share and pack", "These files go into the zip, and to whoever is given it.")
        }
    };
    Dialog {
        title: TITLE,
        text,
        files: files.paths().map(|path| path.display().to_string()).collect(),
        decline: "Keep them private",
        accept,
        action: MenuAction::Allow(files, purpose),
    }
}
