//! Adds each run of a game to the profile, once, however it ends.

use super::user_data::UserData;
use crate::game::{Mode, Outcome, PlayerId, Snapshot, TICK_RATE};
use crate::rules::Ruleset;
use crate::session::{GameConfig, LocalConfig};
use crate::storage::RunRecord;
use crate::ui::Notices;

pub struct FeatTracker {
    /// `None` if the game earns no feats.
    player: Option<PlayerId>,
    /// The record of a run that has yet to be added, as it was when this game first saw it.
    start: Option<RunRecord>,
    /// The feats of this run that the player has been told of. Once it is over, they are those that it earned.
    new_feats: Vec<String>,
}

impl FeatTracker {
    /// `mode` is `None` for a replay.
    pub fn new(config: &GameConfig, mode: Option<Mode>, me: Option<PlayerId>) -> Self {
        let is_real_run =
            mode.and_then(Mode::run_options).is_some_and(|options| options.population.is_none());
        let earns =
            is_real_run && !config.is_demo() && !config.local().is_some_and(LocalConfig::is_play_test);
        Self { player: me.filter(|_| earns), start: None, new_feats: Vec::new() }
    }

    pub fn earns_feats(&self) -> bool {
        self.player.is_some()
    }

    pub fn new_feats(&self) -> &[String] {
        &self.new_feats
    }

    fn record(&self, snapshot: &Snapshot, user: &UserData) -> Option<RunRecord> {
        Some(user.career().record(snapshot, self.player?)?.since(self.start.as_ref()?))
    }

    /// Call it for each state of the game. With friends, one game has run after run.
    pub fn observe(
        &mut self,
        snapshot: &Snapshot,
        rules: &Ruleset,
        user: &mut UserData,
        notices: &mut Notices,
    ) {
        if !rules.mods.is_empty() {
            self.player = None;
        }
        if snapshot.outcome != Outcome::Playing {
            self.end_run(snapshot, user);
        } else if self.start.is_none() {
            self.start = self.player.and_then(|player| user.career().record(snapshot, player));
            self.new_feats.clear();
        } else if snapshot.tick.is_multiple_of(TICK_RATE) {
            self.announce(snapshot, user, notices);
        }
    }

    /// Adds a run that is being left. Nothing counts after this.
    pub fn close(&mut self, snapshot: &Snapshot, user: &mut UserData) {
        self.end_run(snapshot, user);
        if snapshot.outcome == Outcome::Playing {
            self.player = None;
        }
    }

    fn end_run(&mut self, snapshot: &Snapshot, user: &mut UserData) {
        if self.start.is_some() {
            self.new_feats = self.record(snapshot, user).map(|run| user.add_run(run)).unwrap_or_default();
            self.start = None;
        }
    }

    fn announce(&mut self, snapshot: &Snapshot, user: &UserData, notices: &mut Notices) {
        let Some(run) = self.record(snapshot, user) else { return };
        let (career, earned) = (user.career(), user.profile.clone().add(&run));
        for name in earned.iter().filter(|name| !self.new_feats.contains(name)) {
            if let Some(feat) = career.feat_named(name) {
                notices.info(format!("Feat: {}!   {}", feat.def.title, career.reward(feat)).trim_end());
            }
        }
        self.new_feats = earned;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::{Blob, Problems};
    use crate::game::{HordeView, ModeView, SurvivorView};
    use crate::rules::ModFile;
    use crate::session::Source;
    use crate::storage::{Profile, Storage};

    fn state(outcome: Outcome, kills: u32) -> Snapshot {
        let survivors = vec![SurvivorView { kills, ..SurvivorView::default() }];
        let run = HordeView { clock: 1, survivors, ..HordeView::default() };
        Snapshot { outcome, mode: ModeView::Horde(Box::new(run)), ..Snapshot::default() }
    }

    /// The profile on disk after a game that went through these states, and was then left.
    fn saved_after(config: GameConfig, mode: Option<Mode>, rules: &Ruleset, states: &[Snapshot]) -> Profile {
        let home = tempfile::tempdir().unwrap();
        let mut user = UserData::new(Storage::at(home.path())).unwrap();
        // The setting changes nothing that is recorded.
        user.settings.unlock_all = true;
        let (mut tracker, last) = (FeatTracker::new(&config, mode, Some(0)), states.last().unwrap());
        for state in states {
            tracker.observe(state, rules, &mut user, &mut Notices::default());
        }
        // A game that is restarted runs on for a moment, and is then stopped.
        for _ in 0..2 {
            tracker.close(last, &mut user);
            tracker.observe(last, rules, &mut user, &mut Notices::default());
        }
        user.flush();
        user.storage.profile.load().0
    }

    #[test]
    fn each_run_that_a_guest_plays_counts_once_whether_it_is_won_or_quit() {
        use Outcome::*;
        let guest = Source::Remote { address: String::new(), password: None }.into();
        let states =
            [(Lost, 999), (Playing, 0), (Playing, 5), (Won, 7), (Won, 7), (Playing, 0), (Playing, 30)];
        let profile = saved_after(
            guest,
            Some(Mode::HORDE),
            Ruleset::built_in(),
            &states.map(|(outcome, kills)| state(outcome, kills)),
        );
        assert_eq!((profile.runs, profile.wins, profile.count("millionaire")), (2, 1, 37));
        assert_eq!(Vec::from_iter(profile.earned.keys()), ["first_win"]);
    }

    #[test]
    fn a_guest_who_comes_back_to_a_run_adds_only_what_is_new() {
        let guest = Source::Remote { address: String::new(), password: None }.into();
        let states = [state(Outcome::Playing, 500), state(Outcome::Lost, 520)];
        let profile = saved_after(guest, Some(Mode::HORDE), Ruleset::built_in(), &states);
        assert_eq!((profile.runs, profile.count("millionaire")), (0, 20));
    }

    #[test]
    fn a_replay_the_demo_a_play_test_a_mod_and_a_set_population_earn_nothing() {
        let file = ModFile { name: "short.toml", file: "short.toml", bytes: b"horde.length = 10" };
        let (plain, modded) = (Ruleset::built_in(), Ruleset::load(&[file], &mut Problems::default()));
        let (horde, crowded) = (LocalConfig::new(Mode::HORDE), Mode::HORDE.with_crowd_size(Some(9)));
        let play_test = LocalConfig { text: Some(Blob::new([])), ..horde.clone() };
        for (config, mode, rules, runs) in [
            (horde.clone().into(), Some(Mode::HORDE), plain, 1),
            (horde.into(), Some(Mode::HORDE), &modded, 0),
            (Source::Replay("a.replay".into()).into(), None, plain, 0),
            (GameConfig::demo(), Some(Mode::HORDE), plain, 0),
            (play_test.into(), Some(Mode::HORDE), plain, 0),
            (LocalConfig::new(crowded).into(), Some(crowded), plain, 0),
        ] {
            let profile =
                saved_after(config, mode, rules, &[state(Outcome::Playing, 0), state(Outcome::Won, 9)]);
            assert_eq!((profile.runs, profile.earned.len() as u32), (runs, runs));
        }
    }
}
