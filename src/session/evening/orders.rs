//! What can be typed at a server's console, or after a slash in the chat.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::assets::text::{nearest_word, quoted};
use crate::game::Lobby;
use crate::game::bots::Skill;
use crate::game::fighters::{MAX_FIGHTERS, MatchKind, MatchRules};

/// All that the host can change while the game runs.
#[derive(Clone, Debug, PartialEq)]
pub struct MatchPlan {
    /// A file or a built-in level.
    pub level: PathBuf,
    pub rules: MatchRules,
    pub bots: u8,
    pub skill: Skill,
    /// The levels that follow, in a loop.
    pub rotation: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Say(String),
    Help,
    Status,
    /// An index into the ballot.
    Vote(usize),
    Spectate,
    Play,
    SwitchTeam,
    // The rest are the host's.
    Plan(MatchPlan),
    Level(PathBuf),
    Next,
    Restart,
    Kick(String),
}

const FOR_ALL: [&str; 7] = ["say TEXT", "vote N", "spectate", "play", "team", "status", "help"];
const FOR_THE_HOST: [&str; 11] = [
    "level LEVEL",
    "rules deathmatch|teams|ctf",
    "frags N",
    "captures N",
    "time SECONDS",
    "bots N",
    "skill dummy|easy|normal|hard",
    "rotation LEVEL,LEVEL|off",
    "next",
    "restart",
    "kick NAME",
];

/// Each fits a line of chat.
pub fn help(is_host: bool) -> Vec<String> {
    let lists =
        [("Commands", &FOR_ALL[..]), ("For the host", &FOR_THE_HOST[..5]), ("And", &FOR_THE_HOST[5..])];
    let lists = lists.iter().take(if is_host { lists.len() } else { 1 });
    lists.map(|(title, forms)| format!("{title}: /{}", forms.join(", /"))).collect()
}

fn verb_of(form: &str) -> &str {
    form.split(' ').next().unwrap_or(form)
}

fn number(text: &str, range: RangeInclusive<u32>) -> Result<u32, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number
        .ok_or_else(|| format!("{} is not a number from {} to {}", quoted(text), range.start(), range.end()))
}

fn one_of<T: Copy>(text: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T, String> {
    let names = || all.iter().map(|&it| name(it)).collect::<Vec<_>>().join(", ");
    let found = all.iter().copied().find(|&it| text.eq_ignore_ascii_case(name(it)));
    found.ok_or_else(|| format!("{} is not one of {}", quoted(text), names()))
}

fn unquoted(text: &str) -> &str {
    let text = text.trim();
    ['"', '\''].into_iter().find_map(|mark| text.strip_prefix(mark)?.strip_suffix(mark)).unwrap_or(text)
}

impl Order {
    /// `line` has no slash. An order that changes the match is given as a whole plan, made from `plan`.
    pub fn parse(line: &str, plan: &MatchPlan, is_host: bool) -> Result<Self, String> {
        let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let forms = || FOR_ALL.into_iter().chain(FOR_THE_HOST);
        let Some(form) = forms().find(|form| verb_of(form).eq_ignore_ascii_case(word)) else {
            let help = nearest_word(word, forms().map(verb_of))
                .map_or("`/help` lists them".to_owned(), |nearest| format!("did you mean `/{nearest}`?"));
            return Err(format!("{} is not a command; {help}", quoted(word)));
        };
        let verb = verb_of(form);
        if !is_host && FOR_THE_HOST.contains(&form) {
            return Err(format!("only the host can use `/{verb}`"));
        }
        if rest.is_empty() != (verb == form) {
            return Err(format!("write it like `/{form}`"));
        }
        Ok(match verb {
            "say" => Self::Say(rest.to_owned()),
            "vote" => Self::Vote(number(rest.trim(), 1..=Lobby::MAX_CANDIDATES as u32)? as usize - 1),
            "spectate" => Self::Spectate,
            "play" => Self::Play,
            "team" => Self::SwitchTeam,
            "status" => Self::Status,
            "help" => Self::Help,
            "level" => Self::Level(unquoted(rest).into()),
            "next" => Self::Next,
            "restart" => Self::Restart,
            "kick" => Self::Kick(rest.trim().to_owned()),
            _ => Self::Plan(plan.clone().with(verb, rest.trim())?),
        })
    }
}

impl MatchPlan {
    fn with(mut self, setting: &str, value: &str) -> Result<Self, String> {
        let score = || number(value, 1..=u16::MAX.into()).map(|limit| limit as u16);
        match setting {
            "rules" => self.rules.kind = one_of(value, &MatchKind::ALL, MatchKind::name)?,
            "frags" => self.rules.frags = score()?,
            "captures" => self.rules.captures = score()?,
            "time" => self.rules.seconds = number(value, 1..=MatchRules::MAX_SECONDS)?,
            "bots" => self.bots = number(value, 0..=MAX_FIGHTERS as u32 - 1)? as u8,
            "skill" => self.skill = one_of(value, &Skill::ALL, Skill::name)?,
            _ if value.eq_ignore_ascii_case("off") => self.rotation.clear(),
            _ => {
                self.rotation =
                    value.split(',').map(unquoted).filter(|it| !it.is_empty()).map(Into::into).collect()
            }
        }
        Ok(self)
    }
}
