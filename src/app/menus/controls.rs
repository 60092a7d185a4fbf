//! The help on screen.

use crate::app::input::{Action, Labels};
use crate::app::store::Settings;
use crate::app::window::Launch;

/// The keys of a kind of game, each with what it does.
pub fn controls(launch: &Launch, labels: &Labels, settings: &Settings) -> Vec<String> {
    use Action::*;
    let particular: &[(&[Action], &str)] = match launch {
        Launch::Demo | Launch::Play(_) => &[(&[Fire], "fire"), (&[Jump], "jump")],
        Launch::Fight(_) => &[(&[Fire], "fire"), (&[Jump], "jump"), (&[Table], "table")],
        Launch::Explore(_) => &[
            (&[Fly], "fly"),
            (&[Jump, Sink], "up, down"),
            (&[Grid], "grid"),
            (&[Solids], "solids"),
            (&[Routes], "routes"),
            (&[CopyEntity], "copy e line"),
            (&[CopyStart], "copy f line"),
        ],
        Launch::Replay(_) => &[
            (&[Fly], "fly"),
            (&[Fire], "follow next"),
            (&[PauseReplay], "hold"),
            (&[Rewind, Skip], "seek"),
            (&[Slower, Faster], "speed"),
            (&[Retry], "restart"),
        ],
    };
    let named = |&(actions, what): &(&[Action], &str)| {
        let keys: Option<Vec<_>> = actions.iter().map(|&action| labels.of(action, settings)).collect();
        Some(format!("{}: {what}", keys?.join(" ")))
    };
    let moving = named(&(&[Forward, Left, Back, Right], "move")).unwrap_or("Left stick: move".to_owned());
    let looking = if labels.is_for_pad { "Right stick: look" } else { "Mouse: look" }.to_owned();
    let leaving: &[(&[Action], &str)] = &[(&[Pause], "pause"), (&[Quit], "quit")];
    [moving, looking].into_iter().chain(particular.iter().chain(leaving).filter_map(named)).collect()
}
