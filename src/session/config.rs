//! What game to run. The command line and the menus both produce a [`GameConfig`].

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;

use crate::assets::text::{nearest_word, quoted};
use crate::assets::{BUILT_IN, Blob, BunnyModel, Consent, Files, foreign_file, is_model_name, is_pack_name};
use crate::game::bots::Skill;
use crate::game::{Loadout, Mode};
use crate::level;
use crate::rules::{CharacterId, Feats, Rules};

pub const DEFAULT_BOTS: u8 = 3;
const DEMO_POPULATION: u32 = 2500;
pub(super) const SECONDS_PER_DAY: u64 = 86_400;

#[derive(Clone)]
pub struct GameConfig {
    pub source: Source,
    /// The player's name. The window fills in a missing one from the settings.
    pub name: Option<String>,
    /// The name of the player's character, in a mode that has them. With none, the first.
    pub character: Option<String>,
    /// Those that the player has earned, which decide the upgrades on offer.
    pub feats: Feats,
    /// A replay to write. If it cannot be created, the game does not start.
    pub record: Option<PathBuf>,
    /// Which files from outside the level's folder may be hosted or recorded.
    pub consent: Consent,
    /// The address of the relay for invites. If it is empty, a host uses the public ones, and a guest the host's.
    pub relay: String,
    /// Where a guest keeps the keys by which a host knows them again. With none, a key lasts until the game ends.
    pub key_folder: Option<PathBuf>,
}

/// The rules have no character of the name that was asked for.
#[derive(Debug, thiserror::Error)]
#[error("no character is called {}; {help}", quoted(.name))]
pub struct UnknownCharacter {
    name: String,
    help: String,
}

/// Where the rules run.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "there is one for each game")]
pub enum Source {
    Local(LocalConfig),
    /// `address` is an invite code, or a host name or an IP address, with a port.
    Remote {
        address: String,
        password: Option<String>,
    },
    Replay(PathBuf),
}

#[derive(Clone)]
pub struct LocalConfig {
    pub mode: Mode,
    /// A file or a built-in level. Each mode has a default.
    pub level: Option<PathBuf>,
    /// Files or built-in mods, which apply after the own mods of every level that is played.
    pub mods: Vec<PathBuf>,
    /// For a play-test: read in place of the level's own file, until that is saved. Such a game is not scored.
    pub text: Option<Blob>,
    /// Whether the window opens the editor on it.
    pub is_edited: bool,
    /// In Rocket Fighters: the levels that follow, in a loop.
    pub rotation: Vec<PathBuf>,
    pub seed: Seed,
    pub player: LocalPlayer,
    /// Opponents in Rocket Fighters, and team-mates in Horde.
    pub bots: u8,
    pub skill: Skill,
    pub bunny: BunnyConfig,
    pub host: Option<HostConfig>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Seed {
    Fixed(u64),
    /// The number of the day in UTC, which is the same for everyone.
    Daily,
    Random,
}

/// Who controls player 0.
#[derive(Clone, Copy, PartialEq)]
pub enum LocalPlayer {
    /// The commands that are passed to each tick.
    Human,
    Autopilot,
    /// A dedicated server has no player 0.
    Nobody,
}

#[derive(Clone, Default)]
pub struct HostConfig {
    /// With none, guests can come only by invite.
    pub address: Option<SocketAddr>,
    /// For those who come by the address.
    pub password: Option<String>,
    /// Whether it opens an invite at once.
    pub invites: bool,
    /// Whether each game waits until everyone is ready.
    pub has_lobby: bool,
}

#[derive(Clone, Default)]
pub struct BunnyConfig {
    /// With none, the built-in bunny.
    pub file: Option<PathBuf>,
    pub yaw_degrees: f32,
}

impl From<Source> for GameConfig {
    fn from(source: Source) -> Self {
        Self {
            source,
            name: None,
            character: None,
            feats: Feats::ALL,
            record: None,
            consent: Consent::default(),
            relay: String::new(),
            key_folder: None,
        }
    }
}

impl From<LocalConfig> for GameConfig {
    fn from(local: LocalConfig) -> Self {
        Source::Local(local).into()
    }
}

impl GameConfig {
    /// The autopilot's game behind the main menu.
    pub fn demo() -> Self {
        let horde = LocalConfig::new(Mode::HORDE.with_crowd_size(Some(DEMO_POPULATION)));
        LocalConfig {
            player: LocalPlayer::Autopilot,
            level: Some(format!("{BUILT_IN}meadow.level").into()),
            ..horde
        }
        .into()
    }

    pub fn explore(level: PathBuf) -> Self {
        LocalConfig { level: Some(level), ..LocalConfig::new(Mode::Explore) }.into()
    }

    pub fn edit(level: PathBuf) -> Self {
        LocalConfig { level: Some(level), is_edited: true, ..LocalConfig::new(Mode::Explore) }.into()
    }

    /// For a file that is dropped or pasted on the window. Of several maps, it is the first.
    pub fn open(file: PathBuf) -> Self {
        let file = level::maps_of(&file).into_iter().next().unwrap_or(file);
        let is_level = file.extension().is_some_and(|end| end.eq_ignore_ascii_case("level"));
        let name = file.to_string_lossy();
        // A mod or another program's model is loaded too, for the message that says what it is.
        if is_level || is_pack_name(&file) || is_model_name(&name) || foreign_file(&name).is_some() {
            Self::explore(file)
        } else {
            Source::Replay(file).into()
        }
    }

    pub fn local(&self) -> Option<&LocalConfig> {
        if let Source::Local(local) = &self.source { Some(local) } else { None }
    }

    /// What the player brings to a game under these rules. A mode with no characters takes no notice of it.
    pub fn loadout(&self, mode: Mode, rules: &Rules) -> Result<Loadout, UnknownCharacter> {
        let known = mode.info().character_names(rules);
        let character = match &self.character {
            Some(name) if !known.is_empty() => character_named(name.trim(), known)?,
            _ => CharacterId::default(),
        };
        Ok(Loadout { character, feats: self.feats })
    }

    pub fn is_demo(&self) -> bool {
        self.local().is_some_and(|local| local.player == LocalPlayer::Autopilot)
    }

    /// Whether others may be in the game, so that it cannot pause.
    pub fn is_networked(&self) -> bool {
        matches!(self.source, Source::Remote { .. }) || self.is_hosted()
    }

    pub fn is_hosted(&self) -> bool {
        self.local().is_some_and(|local| local.host.is_some())
    }
}

fn character_named(name: &str, known: &[String]) -> Result<CharacterId, UnknownCharacter> {
    if let Some(index) = known.iter().position(|it| *it == name.to_lowercase()) {
        return Ok(CharacterId::new(index as u8));
    }
    let help = match nearest_word(name, known.iter().map(String::as_str)) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("use one of {}", known.join(", ")),
    };
    Err(UnknownCharacter { name: name.to_owned(), help })
}

impl LocalConfig {
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            level: None,
            mods: Vec::new(),
            text: None,
            is_edited: false,
            rotation: Vec::new(),
            seed: Seed::Random,
            player: LocalPlayer::Human,
            bots: if mode.info().has_opponents { DEFAULT_BOTS } else { 0 },
            skill: Skill::default(),
            bunny: BunnyConfig::default(),
            host: None,
        }
    }

    /// Bunnyroids with waves, not a swarm.
    pub fn classic() -> Self {
        Self::new(Mode::CLASSIC)
    }

    /// The same level and mods, to be looked at with no enemy and no goal.
    pub fn without_game(self) -> Self {
        Self { mode: Mode::Explore, ..self }
    }

    /// The size of the crowd that the level is generated for, if it is generated.
    pub(super) fn generated_arena(&self) -> Option<u32> {
        let is_arena = self.level.as_deref().is_none_or(|name| name == "arena");
        if is_arena && self.mode.info().has_generated_arena { self.mode.crowd_size() } else { None }
    }

    pub fn is_play_test(&self) -> bool {
        self.text.is_some()
    }
}

impl Seed {
    pub fn value(self, now: SystemTime) -> u64 {
        let now = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        match self {
            Self::Fixed(seed) => seed,
            Self::Daily => now.as_secs() / SECONDS_PER_DAY,
            Self::Random => now.as_nanos() as u64,
        }
    }
}

impl BunnyConfig {
    pub fn load(&self) -> Result<Arc<BunnyModel>> {
        let files = self.file.as_deref().map_or(Files::built_in("bunny.obj"), level::files_for);
        Ok(Arc::new(BunnyModel::load(files, self.yaw_degrees.to_radians())?))
    }
}

/// Parses an address to listen on. Of a name's addresses, IPv4 comes first.
pub fn parse_bind_address(text: &str) -> Result<SocketAddr, String> {
    let found = text.trim().to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("write an address and a port, like 0.0.0.0:7777".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_daily_seed_holds_for_one_day_in_utc() {
        let seed = |time| Seed::Daily.value(chrono::DateTime::parse_from_rfc3339(time).unwrap().into());
        assert_eq!(
            ["2030-01-01T00:00:00Z", "2030-01-01T23:59:59Z", "2030-01-02T00:00:00Z"].map(seed),
            [21_915, 21_915, 21_916]
        );
    }

    #[test]
    fn a_dropped_file_opens_by_its_kind() {
        let modes = ["a.LEVEL", "a.obj", "a.glb", "a.replay"]
            .map(|name| GameConfig::open(name.into()).local().map(|local| local.mode));
        assert_eq!(modes, [Some(Mode::Explore), Some(Mode::Explore), Some(Mode::Explore), None]);
    }

    #[test]
    fn a_dropped_pk3_opens_its_first_map() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("two.PK3");
        let mut zip = zip::ZipWriter::new(std::fs::File::create(&file).unwrap());
        for name in ["maps/yard.bsp", "maps/pit.bsp"] {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        }
        zip.finish().unwrap();
        assert_eq!(GameConfig::open(file.clone()).local().unwrap().level, Some(file.join("pit")));
    }
}
