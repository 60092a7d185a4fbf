//! A game's results: the page that shows them, its automatic replay, and its score.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::user_data::UserData;
use crate::assets::Bundle;
use crate::game::{FinalScore, Mode, Outcome, Snapshot};
use crate::level::Level;
use crate::session::{FinalState, GameConfig, LocalConfig, Session};
use crate::storage::{HighScore, Storage};
use crate::ui::Page;

/// A game that is left unfinished sooner than this was abandoned, and its replay is kept only as practice.
const MIN_REAL_GAME: Duration = Duration::from_secs(30);
/// A longer frame is a stall, as when a driver compiles shaders or a laptop sleeps, and the rest of it is not play.
const LONGEST_FRAME: Duration = Duration::from_millis(250);
/// The result screen waits this long, so that the end is seen and a late click hits no button.
const RESULT_DELAY: Duration = Duration::from_millis(900);
/// After a run is won it waits for longer, while the whole herd pops.
const VICTORY_DELAY: Duration = Duration::from_secs(5);

/// The time from a game's end to its results.
pub fn result_delay(snapshot: &Snapshot) -> Duration {
    if snapshot.outcome == Outcome::Won && snapshot.is_over() { VICTORY_DELAY } else { RESULT_DELAY }
}

/// The page for a game that has ended in this way, if its mode has one.
pub fn result_page(mode: Mode, outcome: Outcome) -> Option<Page> {
    match mode.info() {
        info if info.has_matches || info.is_sandbox => None,
        info if info.has_waves => Some(if outcome == Outcome::Won { Page::Won } else { Page::Lost }),
        _ => Some(Page::RunOver),
    }
}

#[derive(Clone)]
pub struct Results {
    leaderboard: Option<String>,
    /// The files of the level that the leaderboard is for.
    level: Arc<Bundle>,
    replay: Option<PathBuf>,
    /// Until the replay has been promoted from practice. Explore's and a play-test's never are.
    may_promote: bool,
    played: Duration,
    /// Whether there is a score to save. With friends there is none between two runs.
    is_live: bool,
    /// A run goes on after a guest has left it, so its score is not yet known.
    is_guest: bool,
}

impl Results {
    /// Starts the automatic recording. The game goes on without it after an error.
    pub fn start(config: &GameConfig, session: &mut Session, storage: &Storage) -> (Self, Result<()>) {
        let info = session.simulation.mode().map(Mode::info);
        let is_play_test = config.local().is_some_and(LocalConfig::is_play_test);
        // Nobody plays the games under the main menu and under the editor.
        let is_backdrop = config.is_demo() || config.local().is_some_and(|local| local.is_edited);
        let is_recorded = !is_backdrop && info.is_some_and(|info| info.can_be_recorded);
        let replay = is_recorded.then(|| {
            let replays = &storage.replays;
            let path = if is_play_test { replays.next_play_test_path() } else { replays.next_path() }?;
            session.simulation.record(&path).map(|()| path)
        });
        let (replay, status) = match replay.transpose() {
            Ok(replay) => (replay, Ok(())),
            Err(error) => (None, Err(error.context("this game is not being recorded"))),
        };
        let may_promote = !info.is_some_and(|info| info.is_sandbox) && !is_play_test;
        let level = session.simulation.loaded_level().level.bundle.clone();
        (
            Self {
                leaderboard: session.leaderboard.take(),
                level,
                replay,
                may_promote,
                played: Duration::ZERO,
                is_live: !config.is_networked(),
                is_guest: config.is_networked() && !config.is_hosted(),
            },
            status,
        )
    }

    /// A game whose level changes under it belongs on no board. Returns true if this has cost it its board.
    pub fn forfeit_if_changed(&mut self, level: &Level) -> bool {
        let before = std::mem::replace(&mut self.level, level.bundle.clone());
        let is_same = Arc::ptr_eq(&before, &self.level) || before.files == self.level.files;
        !is_same && self.leaderboard.take().is_some()
    }

    /// Where it is being recorded, if it is.
    pub fn replay(&self) -> Option<PathBuf> {
        self.replay.clone()
    }

    /// The score to beat, and a message for each score that could not be read.
    pub fn best(&self, storage: &Storage) -> (Option<u32>, Vec<String>) {
        let Some(board) = &self.leaderboard else { return Default::default() };
        let (scores, errors) = storage.scores.load();
        (scores.iter().find(|score| score.board == *board).map(|score| score.points), errors)
    }

    /// Call it for each frame in which the game runs.
    pub fn count_frame(&mut self, elapsed: Duration) {
        self.played += elapsed.min(LONGEST_FRAME);
    }

    /// Promotes the replay as soon as the game is a real one, so that a crash cannot leave it as practice.
    pub fn observe(&mut self, snapshot: &Snapshot, user: &UserData) {
        if (snapshot.outcome != Outcome::Playing || self.played >= MIN_REAL_GAME)
            && std::mem::take(&mut self.may_promote)
            && let Some(replay) = self.replay.clone()
        {
            user.queue(move |storage| {
                let error = storage.replays.promote(&replay).err();
                Vec::from_iter(error.map(|error| format!("cannot rename {}: {error}", replay.display())))
            });
        }
    }

    /// With friends, one game has run after run. Returns the results of one that has just ended. They have no replay,
    /// because that is still being written.
    pub fn split_off_run(&mut self, snapshot: &Snapshot) -> Option<Self> {
        let run = (self.is_live && snapshot.is_over()).then(|| Self { replay: None, ..self.clone() });
        self.is_live = !snapshot.is_over();
        run
    }

    /// Returns the score's rank, if there is a score, and any warnings.
    pub fn save(
        self,
        final_state: &FinalState,
        name: &str,
        character: Option<String>,
        storage: &Storage,
    ) -> (Option<usize>, Vec<String>) {
        let (Some(board), Some(FinalScore { points, wave, ticks })) =
            (&self.leaderboard, final_state.snapshot.final_score())
        else {
            return Default::default();
        };
        let score = HighScore::new(board, name, points, wave).taking(ticks).played_as(character);
        let replay = self.replay.filter(|_| final_state.is_recorded).map(|path| storage.replays.find(&path));
        let is_final = self.is_live && (final_state.snapshot.is_over() || !self.is_guest);
        match (is_final && score.points > 0).then(|| storage.scores.add(&score, replay.as_deref())) {
            Some(Ok((rank, warnings))) => (Some(rank), warnings),
            Some(Err(error)) => (None, vec![error]),
            None => Default::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::Blob;
    use crate::level;
    use crate::session::Purpose;

    fn start(config: LocalConfig, storage: &Storage) -> (Results, Session) {
        let config = GameConfig::from(config);
        let mut session = Session::start(&config, Purpose::Batch, |_, _| Ok(())).unwrap();
        let (results, recording) = Results::start(&config, &mut session, storage);
        recording.unwrap();
        (results, session)
    }

    #[test]
    fn the_editor_and_its_play_tests_evict_no_other_replay() {
        let home = tempfile::tempdir().unwrap();
        let user = UserData::new(Storage::at(home.path())).unwrap();
        let replays = &user.storage.replays;
        for number in 0..30 {
            let path = replays.next_path().unwrap();
            std::fs::write(&path, "").unwrap();
            if number < 20 {
                replays.promote(&path).unwrap();
            }
        }
        let (before, level) = (replays.list(), home.path().join("pit.level"));
        std::fs::write(&level, "world flat").unwrap();
        let editor = GameConfig::edit(level).local().unwrap().clone();
        let play_test =
            LocalConfig { text: Some(Blob::new(*b"world flat")), is_edited: false, ..editor.clone() };
        let fight = LocalConfig { mode: Mode::Fighters(Default::default()), ..play_test.clone() };
        for config in [editor, fight].into_iter().chain(std::iter::repeat_n(play_test, 11)) {
            let (mut results, _session) = start(config, &user.storage);
            results.played = MIN_REAL_GAME;
            results.observe(&Snapshot::default(), &user);
            user.flush();
        }
        let after = replays.list();
        assert!(before.len() == 30 && before.iter().all(|path| after.contains(path)), "{after:?}");
        assert_eq!(after.len(), 40, "the last ten play-tests are kept besides");
    }

    #[test]
    fn each_run_with_friends_is_scored_once_on_a_board_that_host_and_guests_share() {
        use crate::game::{HordeView, ModeView, RunTally};
        let home = tempfile::tempdir().unwrap();
        let storage = Storage::at(home.path());
        let host = Some(crate::session::HostConfig::default());
        let config =
            LocalConfig { level: Some("arena".into()), host, bots: 1, ..LocalConfig::new(Mode::HORDE) };
        let (mut results, _session) = start(config, &storage);
        let state = |outcome, score| {
            let run = HordeView { tally: RunTally { score, ..RunTally::default() }, ..HordeView::default() };
            let snapshot = Snapshot { outcome, mode: ModeView::Horde(Box::new(run)), ..Snapshot::default() };
            FinalState { snapshot, is_recorded: false }
        };
        let (lost, playing) = (Outcome::Lost, Outcome::Playing);
        for (outcome, score) in [(lost, 99), (playing, 1), (lost, 5), (lost, 5), (playing, 0), (lost, 7)] {
            let state = state(outcome, score);
            results.split_off_run(&state.snapshot).map(|run| run.save(&state, "Ada", None, &storage));
        }
        let guest = Results { is_live: true, is_guest: true, ..results.clone() };
        guest.save(&state(playing, 3), "Bo", None, &storage);
        results.save(&state(lost, 7), "Ada", None, &storage);
        let scores = Vec::from_iter(storage.scores.load().0.into_iter().map(|it| (it.board, it.points)));
        assert_eq!(scores, [7, 5].map(|points| ("Horde in arena with friends, tier 1".to_owned(), points)));
    }

    #[test]
    fn half_a_minute_of_play_makes_a_real_game_and_a_stall_does_not() {
        let home = tempfile::tempdir().unwrap();
        let user = UserData::new(Storage::at(home.path())).unwrap();
        let (mut results, _session) = start(LocalConfig::classic(), &user.storage);
        let practice = results.replay().unwrap();
        for (frames, millis, is_practice) in [(1, 600_000, true), (290, 100, true), (10, 100, false)] {
            (0..frames).for_each(|_| results.count_frame(Duration::from_millis(millis)));
            results.observe(&Snapshot::default(), &user);
            user.flush();
            assert_eq!(practice.exists(), is_practice, "after {frames} frames of {millis} ms");
        }
    }

    #[test]
    fn a_game_leaves_its_board_when_its_level_is_edited_but_not_when_it_is_only_saved() {
        let home = tempfile::tempdir().unwrap();
        let file = home.path().join("pit.level");
        let save = |text| {
            std::fs::write(&file, text).unwrap();
            level::load(level::files_for(&file)).level
        };
        save("world flat");
        let config = LocalConfig { level: Some(file.clone()), ..LocalConfig::classic() };
        let (mut results, _session) = start(config, &Storage::at(home.path()));
        assert!(!results.forfeit_if_changed(&save("world flat")) && results.leaderboard.is_some());
        assert!(results.forfeit_if_changed(&save("world flat size=9")) && results.leaderboard.is_none());
    }
}
