//! Scripted input: each line is a number of ticks, then what is held during them.

use std::collections::VecDeque;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::Vec2;

use crate::assets::text::{self, Line, Parsed, nearest_word, quoted};
use crate::game::{Buttons, Command};
use crate::geom::Aim;

const MAX_MIB: u64 = 64;
const WALKS: [(&str, Vec2); 4] =
    [("forward", Vec2::Y), ("back", Vec2::NEG_Y), ("left", Vec2::NEG_X), ("right", Vec2::X)];
const BUTTONS: [(&str, Buttons); 11] = [
    ("jump", Buttons::JUMP),
    ("fire", Buttons::FIRE),
    ("fly", Buttons::FLY),
    ("sink", Buttons::SINK),
    ("rocket", Buttons::ROCKET),
    ("rail", Buttons::RAIL),
    ("grenade", Buttons::GRENADE),
    ("choose1", Buttons::CHOICES[0]),
    ("choose2", Buttons::CHOICES[1]),
    ("choose3", Buttons::CHOICES[2]),
    ("reroll", Buttons::REROLL),
];

#[derive(Clone, Copy, Default)]
struct Step {
    ticks: u32,
    walks: [bool; WALKS.len()],
    buttons: [bool; BUTTONS.len()],
    /// In radians, as this line or an earlier one set them.
    yaw: Option<f32>,
    pitch: Option<f32>,
}

/// An empty script leaves the player idle.
#[derive(Default)]
pub struct Script {
    steps: VecDeque<Step>,
    /// The idle step that repeats after the last line.
    rest: Step,
}

impl Script {
    pub fn read(path: &Path) -> Result<Self> {
        let (file, mut bytes) = (path.display().to_string(), Vec::new());
        std::fs::File::open(path)
            .and_then(|source| source.take((MAX_MIB << 20) + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {file}"))?;
        ensure!(bytes.len() as u64 <= MAX_MIB << 20, "{file} is larger than the limit of {MAX_MIB} MiB");
        let (text, mut script) = (text::decode(&bytes), Self::default());
        for line in text::lines(&file, &text).filter(|line| !line.without_comment().is_empty()) {
            let step = parse_line(line, script.rest)?;
            script.rest = Step { yaw: step.yaw, pitch: step.pitch, ..Step::default() };
            script.steps.extend((step.ticks > 0).then_some(step));
        }
        Ok(script)
    }

    /// `facing` is the aim of the player's last spawn. It applies until the script sets an angle.
    pub fn next(&mut self, facing: Aim) -> Command {
        let step = self.steps.pop_front().unwrap_or(self.rest);
        if step.ticks > 1 {
            // Flying is a toggle, so it is pressed once for each line.
            let buttons = std::array::from_fn(|i| step.buttons[i] && BUTTONS[i].1 != Buttons::FLY);
            self.steps.push_front(Step { ticks: step.ticks - 1, buttons, ..step });
        }
        let aim = Aim { yaw: step.yaw.unwrap_or(facing.yaw), pitch: step.pitch.unwrap_or(facing.pitch) };
        let stick =
            WALKS.iter().zip(step.walks).filter(|(_, held)| *held).map(|((_, direction), _)| direction).sum();
        let buttons = BUTTONS.iter().zip(step.buttons);
        buttons.fold(Command::aiming(aim).walking(stick), |command, (&(_, button), held)| {
            command.pressing(button, held)
        })
    }
}

fn parse_line(line: Line, mut step: Step) -> Parsed<Step> {
    let mut words = line.without_comment().split_whitespace();
    let count = words.next().unwrap_or_default();
    let Ok(ticks) = count.parse() else {
        let message = format!("{} is not a number of ticks", quoted(count));
        return line.fail(count, message, "start the line with a whole number, as in `30 forward`");
    };
    for word in words {
        let is_word = |name: &str| name.eq_ignore_ascii_case(word);
        if let Some(i) = WALKS.iter().position(|(name, _)| is_word(name)) {
            step.walks[i] = true;
        } else if let Some(i) = BUTTONS.iter().position(|(name, _)| is_word(name)) {
            step.buttons[i] = true;
        } else {
            set_angle(line, word, &mut step)?;
        }
    }
    Ok(Step { ticks, ..step })
}

fn set_angle(line: Line, word: &str, step: &mut Step) -> Parsed<()> {
    let (key, value) = word.split_once('=').unwrap_or((word, ""));
    match key.to_lowercase().as_str() {
        key @ ("yaw" | "pitch") if value.is_empty() => {
            return line.fail(word, format!("`{key}` has no angle"), format!("write it like `{key}=45`"));
        }
        "yaw" => step.yaw = Some((line.number(value)? % 360.0).to_radians()),
        "pitch" if line.number(value)?.abs() > 90.0 => {
            return line.fail(value, "the pitch is out of range", "it runs from -90, up, to 90, down");
        }
        "pitch" => step.pitch = Some(line.number(value)?.to_radians()),
        _ => {
            let known = WALKS.map(|(name, _)| name).into_iter().chain(BUTTONS.map(|(name, _)| name));
            let help = match nearest_word(key, known.clone().chain(["yaw", "pitch"])) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!("use {}, yaw= or pitch=", known.collect::<Vec<_>>().join(", ")),
            };
            return line.fail(word, format!("{} is not something to hold", quoted(word)), help);
        }
    }
    Ok(())
}
