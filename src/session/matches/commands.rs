//! What can be typed at a server's console, or after a slash in the chat.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use glam::Vec3;

use crate::assets::text::{nearest_word, quoted};
use crate::game::bots::Skill;
use crate::game::{Lobby, MAX_FIGHTERS, Mark, MatchKind, MatchRules};
use crate::net::parse_password;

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
pub enum ServerCommand {
    Say(String),
    Help,
    Status,
    /// An index into the ballot.
    Vote(usize),
    Spectate,
    Play,
    SwitchTeam,
    Ready(bool),
    Mark(Mark),
    // The rest are the host's.
    /// Leaves the lobby without waiting for the others.
    Start,
    /// Opens an invite, or replaces its code. With no relay's address, the game's own is used.
    Invite(Option<String>),
    Plan(MatchPlan),
    Level(PathBuf),
    Next,
    Restart,
    Kick(String),
    Ban(String),
    Unban(String),
    /// `None` lets anyone join.
    Password(Option<String>),
    Stop,
}

const QUOTES: [char; 2] = ['"', '\''];
/// A value in brackets is optional.
const FOR_ALL: [&str; 10] = [
    "say TEXT",
    "ready",
    "unready",
    "mark X Y Z [threat]",
    "vote N",
    "spectate",
    "play",
    "team",
    "status",
    "help",
];
const FOR_THE_HOST: [&str; 17] = [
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
    "start",
    "invite",
    "kick NAME",
    "ban NAME",
    "unban NAME",
    "password [P]",
    "stop",
];

/// Each fits a line of chat.
pub fn help(is_host: bool) -> Vec<String> {
    let lists =
        [("Commands", &FOR_ALL[..]), ("For the host", &FOR_THE_HOST[..6]), ("And", &FOR_THE_HOST[6..])];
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

fn mark(text: &str) -> Option<Mark> {
    let words: Vec<_> = text.split_whitespace().collect();
    let ([x, y, z], is_threat) = match words[..] {
        [x, y, z] => ([x, y, z], false),
        [x, y, z, kind] if kind.eq_ignore_ascii_case("threat") => ([x, y, z], true),
        _ => return None,
    };
    let mark = Mark { at: Vec3::new(x.parse().ok()?, y.parse().ok()?, z.parse().ok()?), is_threat };
    mark.is_valid().then_some(mark)
}

/// Every value is read by this, so any may be in quotes.
fn unquoted(text: &str) -> &str {
    let text = text.trim();
    QUOTES.into_iter().find_map(|mark| text.strip_prefix(mark)?.strip_suffix(mark)).unwrap_or(text)
}

/// Splits values at commas, except those in quotes.
fn list(mut text: &str) -> Vec<&str> {
    let mut values = Vec::new();
    while !text.is_empty() {
        text = text.trim_start();
        let closing_quote =
            QUOTES.into_iter().find_map(|mark| Some(text.strip_prefix(mark)?.find(mark)? + 1));
        let from = closing_quote.unwrap_or(0);
        let end = text[from..].find(',').map_or(text.len(), |comma| from + comma);
        values.push(unquoted(&text[..end]));
        text = text.get(end + 1..).unwrap_or_default();
    }
    values.retain(|value| !value.is_empty());
    values
}

impl ServerCommand {
    /// `line` has no slash. A command that changes the match is given as a whole plan, made from `plan`.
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
        let value = unquoted(rest);
        let is_complete =
            if verb == form { rest.is_empty() } else { form.ends_with(']') || !value.is_empty() };
        if !is_complete {
            return Err(format!("write it like `/{form}`"));
        }
        Ok(match verb {
            "say" => Self::Say(rest.to_owned()),
            "vote" => Self::Vote(number(value, 1..=Lobby::MAX_CANDIDATES as u32)? as usize - 1),
            "spectate" => Self::Spectate,
            "play" => Self::Play,
            "ready" | "unready" => Self::Ready(verb == "ready"),
            "mark" => Self::Mark(mark(value).ok_or_else(|| format!("write it like `/{form}`"))?),
            "start" => Self::Start,
            "invite" => Self::Invite(None),
            "team" => Self::SwitchTeam,
            "status" => Self::Status,
            "help" => Self::Help,
            "level" => Self::Level(value.into()),
            "next" => Self::Next,
            "restart" => Self::Restart,
            "kick" => Self::Kick(value.to_owned()),
            "ban" => Self::Ban(value.to_owned()),
            "unban" => Self::Unban(value.to_owned()),
            "password" if rest.is_empty() => Self::Password(None),
            "password" => Self::Password(Some(parse_password(value)?)),
            "stop" => Self::Stop,
            _ => Self::Plan(plan.clone().with(verb, rest)?),
        })
    }
}

impl MatchPlan {
    fn with(mut self, setting: &str, text: &str) -> Result<Self, String> {
        let value = unquoted(text);
        let score = || number(value, 1..=u16::MAX.into()).map(|limit| limit as u16);
        match setting {
            "rules" => self.rules.kind = one_of(value, &MatchKind::ALL, MatchKind::name)?,
            "frags" => self.rules.frags = score()?,
            "captures" => self.rules.captures = score()?,
            "time" => self.rules.seconds = number(value, 1..=MatchRules::MAX_SECONDS)?,
            "bots" => self.bots = number(value, 0..=MAX_FIGHTERS as u32 - 1)? as u8,
            "skill" => self.skill = one_of(value, &Skill::ALL, Skill::name)?,
            _ if value.eq_ignore_ascii_case("off") => self.rotation.clear(),
            _ => self.rotation = list(text).into_iter().map(Into::into).collect(),
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<ServerCommand, String> {
        let (level, rules, skill, rotation) = Default::default();
        ServerCommand::parse(line, &MatchPlan { level, rules, bots: 0, skill, rotation }, true)
    }

    #[test]
    fn every_command_reads_its_value_alike_with_quotes_or_without() {
        for form in FOR_THE_HOST.into_iter().chain(["vote N"]) {
            let Some((verb, placeholder)) = form.split_once(' ') else { continue };
            let value = match placeholder {
                "N" | "SECONDS" => "2",
                _ => placeholder.rsplit_once('|').map_or("Big Dee", |(_, last)| last),
            };
            let plain = parse(&format!("{verb} {value}")).unwrap();
            for mark in QUOTES {
                assert_eq!(parse(&format!("{verb}  {mark}{value}{mark} ")).as_ref(), Ok(&plain));
                assert!(parse(&format!("{verb} {mark}{mark}")).is_err(), "{verb}");
            }
        }
        assert_eq!(parse("kick '\"Dee\"'"), Ok(ServerCommand::Kick("\"Dee\"".into())));
        assert_eq!(
            parse("say \"hi\""),
            Ok(ServerCommand::Say("\"hi\"".into())),
            "chat is sent as it was typed"
        );
    }

    #[test]
    fn a_list_splits_at_the_commas_outside_quotes() {
        assert_eq!(list(r#""a b", 'c,d' ,bo's,al's,,"é"#), ["a b", "c,d", "bo's", "al's", "\"é"]);
    }

    #[test]
    fn no_line_panics_and_any_list_survives_quoting() {
        let mut random = crate::game::Random::new(1, 0);
        let mut text = |letters: &[char]| -> String {
            (0..=random.below(8)).map(|_| letters[random.below(letters.len())]).collect()
        };
        for _ in 0..2000 {
            let _ = parse(&format!("rotation {}", text(&['a', 'é', ' ', ',', '"', '\''])));
            let values = [(); 3].map(|()| text(&['a', 'é', ' ', ',', '\'']));
            assert_eq!(list(&format!("\"{}\"", values.join("\", \""))), values);
        }
    }

    #[test]
    fn each_line_of_help_fits_the_chat() {
        assert!(help(true).iter().all(|line| line.len() <= crate::game::ChatLine::MAX_CHARACTERS));
    }
}
