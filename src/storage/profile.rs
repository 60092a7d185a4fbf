//! The profile: what carries over from run to run. It holds only names, so it outlives any change to the rules.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::files::timestamp;
use super::toml_file::{read_for_update, read_toml};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub runs: u32,
    pub wins: u32,
    pub choice: RunChoice,
    /// By feat: when it was earned.
    pub earned: BTreeMap<String, String>,
    /// By feat: the best count of a run, or the total of all runs.
    pub counts: BTreeMap<String, u32>,
    /// By character: the highest tier that they have won.
    pub best_tiers: BTreeMap<String, u8>,
}

/// What was last chosen, which the next run begins with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunChoice {
    /// With an unknown name, the first character.
    pub character: String,
    pub tier: u8,
    pub endless: bool,
}

impl Default for RunChoice {
    fn default() -> Self {
        Self { character: String::new(), tier: 1, endless: false }
    }
}

/// What one run adds to a profile.
#[derive(Clone, Debug, Default)]
pub struct RunRecord {
    pub character: String,
    pub tier: u8,
    pub is_won: bool,
    pub pops: u32,
    /// Whether the player has come back to a run that was counted when they left it.
    pub is_resumed: bool,
    pub counts: Vec<FeatCount>,
}

impl RunRecord {
    /// Leaves out of the running totals what an earlier record of the same run already had.
    pub fn since(mut self, start: &Self) -> Self {
        for (now, then) in self.counts.iter_mut().zip(&start.counts).filter(|(_, then)| then.adds_up) {
            now.count = now.count.saturating_sub(then.count);
        }
        // Only a player who has been in the run before has any pops at the start.
        Self { is_resumed: start.pops > 0, ..self }
    }
}

#[derive(Clone, Debug)]
pub struct FeatCount {
    pub feat: String,
    pub count: u32,
    pub goal: u32,
    /// Whether it is added to the counts of other runs, or compared with them.
    pub adds_up: bool,
}

fn raise<T: Ord + Copy>(map: &mut BTreeMap<String, T>, name: &str, value: T) {
    map.entry(name.to_owned()).and_modify(|known| *known = value.max(*known)).or_insert(value);
}

impl Profile {
    pub fn count(&self, feat: &str) -> u32 {
        self.counts.get(feat).copied().unwrap_or(0)
    }

    /// Returns the feats that the run has earned.
    pub fn add(&mut self, run: &RunRecord) -> Vec<String> {
        self.runs = self.runs.saturating_add((!run.is_resumed).into());
        if run.is_won {
            self.wins = self.wins.saturating_add(1);
            raise(&mut self.best_tiers, &run.character, run.tier);
        }
        let mut new = Vec::new();
        for FeatCount { feat, count, goal, adds_up } in run.counts.iter().filter(|it| it.count > 0) {
            let count = if *adds_up { self.count(feat).saturating_add(*count) } else { *count };
            raise(&mut self.counts, feat, count);
            if count >= *goal && !self.earned.contains_key(feat) {
                self.earned.insert(feat.clone(), timestamp());
                new.push(feat.clone());
            }
        }
        new
    }

    /// Takes in what another game has added to the file. Nothing falls, and the choice stays this game's own.
    pub fn merge(&mut self, saved: Self) {
        self.runs = self.runs.max(saved.runs);
        self.wins = self.wins.max(saved.wins);
        self.earned.extend(saved.earned);
        saved.counts.iter().for_each(|(feat, &count)| raise(&mut self.counts, feat, count));
        saved.best_tiers.iter().for_each(|(name, &tier)| raise(&mut self.best_tiers, name, tier));
    }
}

#[derive(Clone)]
pub struct ProfileFile {
    pub(super) path: PathBuf,
}

impl ProfileFile {
    /// With a message, if not all of the file could be used.
    pub fn load(&self) -> (Profile, Option<String>) {
        // Reading repairs a damaged file, and so may write. A folder that cannot be locked can still be read.
        let _lock = self.path.exists().then(|| self.lock());
        match read_toml::<Profile>(&self.path, VERSION).map(Option::unwrap_or_default) {
            Ok(file) => (file.value, file.warning),
            Err(error) => (Profile::default(), Some(error)),
        }
    }

    /// Applies `change` to the profile as it is on disk now, while every other game waits. The rest of the file
    /// stays as it is. Returns what was saved, and a message if a damaged file was set aside first.
    pub fn update(&self, change: impl FnOnce(&mut Profile)) -> Result<(Profile, Option<String>), String> {
        let _lock = self.lock().map_err(|error| format!("cannot save {}: {error}", self.path.display()))?;
        let file = read_for_update::<Profile>(&self.path, VERSION)?;
        let mut profile = file.value.clone();
        change(&mut profile);
        let [before, mut now] =
            [&file.value, &profile].map(|it| toml::Table::try_from(it).unwrap_or_default());
        now.insert("version".to_owned(), VERSION.into());
        file.save_changes(&self.path, &before, &now)?;
        Ok((profile, file.warning))
    }

    /// The lock is a file of its own, because a save replaces the profile's. It ends with its process.
    fn lock(&self) -> io::Result<File> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let file = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(self.path.with_extension("lock"))?;
        match file.lock() {
            // Some network file systems have no locks, and one game there should still be able to save.
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
            _ => Ok(file),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::{Storage, files_in};

    const VERSION_1: &str = include_str!("../../tests/fixtures/store/profile-1.toml");

    fn file_with(text: &str) -> (tempfile::TempDir, ProfileFile) {
        let home = tempfile::tempdir().unwrap();
        let file = Storage::at(home.path()).profile;
        fs::write(&file.path, text).unwrap();
        (home, file)
    }

    fn run(feat: &str, count: u32, adds_up: bool) -> RunRecord {
        let counts = vec![FeatCount { feat: feat.to_owned(), count, goal: 10, adds_up }];
        RunRecord { character: "warden".to_owned(), tier: 1, counts, ..RunRecord::default() }
    }

    #[test]
    fn a_profile_of_version_1_opens_whole_however_it_was_saved() {
        let retyped = VERSION_1.replace('\n', "\r\n").replace(" = ", "\t=\t").replace("eureka", "Eureka");
        for text in [VERSION_1.to_owned(), format!("\u{feff}{retyped}")] {
            let (profile, warning) = file_with(&text).1.load();
            assert_eq!((profile.runs, profile.wins, warning), (12, 3, None));
            assert_eq!(profile.choice, RunChoice { character: "sapper".to_owned(), tier: 2, endless: true });
            assert_eq!(Vec::from_iter(profile.earned.keys()), ["eureka", "first_win", "pest_control"]);
            assert_eq!([profile.count("sharp_eye"), profile.best_tiers["warden"].into()], [212, 1]);
        }
    }

    #[test]
    fn counts_add_up_or_keep_their_best_and_a_feat_is_earned_once() {
        for (adds_up, counts, earned_by) in [(true, [6, 11, 21, 22], 1), (false, [6, 6, 10, 10], 2)] {
            let mut profile = Profile::default();
            for (index, count) in [6, 5, 10, 1].into_iter().enumerate() {
                let new = profile.add(&run("feat", count, adds_up));
                assert_eq!((profile.count("feat"), !new.is_empty()), (counts[index], index == earned_by));
            }
        }
        let mut profile = Profile::default();
        for (tier, is_won) in [(3, true), (5, false), (2, true)] {
            profile.add(&RunRecord { tier, is_won, ..run("feat", 0, false) });
        }
        assert_eq!((profile.runs, profile.wins, profile.best_tiers["warden"]), (3, 2, 3));
    }

    #[test]
    fn two_games_that_save_at_once_lose_nothing_and_each_learns_of_the_other() {
        let (_home, file) = file_with("");
        let play = |own_feat: &str| {
            for _ in 0..20 {
                for run in [run("shared", 1, true), run(own_feat, 1, true)] {
                    file.update(|profile| _ = profile.add(&run)).unwrap();
                }
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(|| play("first"));
            scope.spawn(|| play("second"));
        });
        let mut own = Profile { choice: RunChoice { tier: 4, ..RunChoice::default() }, ..Profile::default() };
        own.merge(file.load().0);
        assert_eq!(["shared", "first", "second"].map(|feat| own.count(feat)), [40, 20, 20]);
        assert_eq!((own.runs, own.earned.len(), own.choice.tier), (80, 3, 4));
    }

    #[test]
    fn a_save_keeps_the_names_and_the_comments_that_it_does_not_know() {
        let text = format!("# Mine\nhats = 2\n{}", VERSION_1.replace("eureka", "moon_walk"));
        let (_home, file) = file_with(&text);
        file.update(|profile| _ = profile.add(&run("sharp_eye", 0, true))).unwrap();
        assert_eq!(fs::read_to_string(&file.path).unwrap(), text.replace("runs = 12", "runs = 13"));
    }

    #[test]
    fn a_later_profile_is_left_alone_and_a_damaged_one_is_set_aside_whole() {
        let later = VERSION_1.replace("version = 1", "version = 2");
        let (_home, file) = file_with(&later);
        assert!(file.update(|profile| profile.runs += 1).unwrap_err().contains("later release"));
        assert_eq!(fs::read_to_string(&file.path).unwrap(), later);

        for (damaged, runs) in [(VERSION_1.replace("wins = 3", "wins = "), 13), ("?\n".repeat(99), 1)] {
            let (home, file) = file_with(&damaged);
            let (saved, warning) = file.update(|profile| profile.runs += 1).unwrap();
            assert!(warning.unwrap().contains("set aside"));
            assert_eq!(fs::read_to_string(&files_in(home.path(), "damaged")[0]).unwrap(), damaged);
            assert_eq!((saved.runs, file.load()), (runs, (saved, None)));
        }
    }
}
