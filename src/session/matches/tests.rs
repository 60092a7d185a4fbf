//! A dedicated server and its guests, on loopback and a synthetic clock.

use std::path::PathBuf;

use crate::game::bots::Skill;
use crate::game::{ChatLine, Command, MatchKind, MatchRules, Mode, Outcome, Snapshot, Team, ticks};
use crate::geom::testing::failure;
use crate::net::Connector;
use crate::net::tests::relay::{Conditions, LOSSY, PERFECT, Relay};
use crate::net::tests::{Lurker, finish_connecting, loopback, wait_for_loader};
use crate::replay::{Replay, verify};
use crate::session::{HostConfig, Local, LocalConfig, LocalPlayer, Seed, Simulation, load_level};

struct Guest {
    simulation: Simulation,
    relay: Relay,
    chat: Vec<String>,
    /// Why it lost the host.
    error: Option<String>,
}

struct HostedGame {
    folder: tempfile::TempDir,
    host: Local,
    guests: Vec<Guest>,
    link: Conditions,
}

impl HostedGame {
    /// The levels `a` to `d` exist, with one to four platforms, and `a` is played first.
    fn new(bots: u8, seconds: u32, rotation: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str| folder.path().join(format!("{name}.level"));
        for (name, count) in ["a", "b", "c", "d"].into_iter().zip(1..) {
            let floor = "p -12 -1 -12  12 0 12\n".repeat(count);
            std::fs::write(file(name), format!("texture none\n{floor}f -8 0 0\nf 8 0 0\nf 0 0 8\nf 0 0 -8"))
                .unwrap();
        }
        let config = LocalConfig {
            level: Some(file("a")),
            rotation: rotation.iter().map(|name| file(name)).collect(),
            seed: Seed::Fixed(1),
            player: LocalPlayer::Nobody,
            host: Some(HostConfig { address: Some(loopback()), ..HostConfig::default() }),
            bots,
            skill: Skill::Hard,
            ..LocalConfig::new(Mode::Fighters(MatchRules { seconds, ..MatchRules::DEFAULT }))
        };
        let host = Local::new(&config, "", load_level(&config).unwrap()).unwrap();
        Self { folder, host, guests: Vec::new(), link: PERFECT }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn join(&mut self, name: &str) {
        self.try_join(name, None).unwrap();
    }

    fn try_join(&mut self, name: &str, password: Option<&str>) -> anyhow::Result<()> {
        let mut relay = Relay::new(self.host.address().unwrap(), self.link, self.guests.len() as u64);
        let connector = crate::net::tests::call(&relay.address().to_string(), name, password).unwrap();
        let each_tick = |_: &Connector| (self.step(), relay.step()).0;
        let simulation = Simulation::Remote(Box::new(finish_connecting(connector, each_tick)?));
        self.guests.push(Guest { simulation, relay, chat: Vec::new(), error: None });
        Ok(())
    }

    fn step(&mut self) {
        self.host.wait_for_workers();
        self.host.step(Command::default());
        for guest in self.guests.iter_mut().filter(|guest| guest.error.is_none()) {
            guest.relay.step();
            if let Simulation::Remote(remote) = &mut guest.simulation {
                wait_for_loader(remote);
            }
            guest.error = guest.simulation.step(Command::default()).err().map(|error| error.to_string());
            guest.chat.extend(guest.simulation.take_chat().iter().map(ChatLine::to_string));
        }
    }

    fn wait(&mut self, seconds: f32) {
        (0..ticks(seconds)).for_each(|_| self.step());
    }

    fn until(&mut self, outcome: Outcome) {
        assert!((0..ticks(120.0)).any(|_| {
            self.step();
            self.snapshot().outcome == outcome
        }));
    }

    fn snapshot(&self) -> &Snapshot {
        self.host.interpolation(1.0).current
    }

    /// Returns all that the guest receives next.
    fn say(&mut self, guest: usize, line: &str) -> Vec<String> {
        self.guests[guest].chat.clear();
        self.guests[guest].simulation.say(line);
        self.wait(1.5);
        self.guests[guest].chat.clone()
    }

    fn command(&mut self, line: &str) -> String {
        self.host.take_chat();
        self.host.say(line);
        self.wait(0.5);
        self.host.take_chat().iter().map(ChatLine::to_string).collect::<Vec<_>>().join("\n")
    }

    /// The one that the host and all the guests have.
    fn level(&self) -> String {
        let level = &self.host.loaded_level().level;
        for guest in &self.guests {
            assert_eq!(
                (&guest.error, guest.simulation.loaded_level().level.platforms.len()),
                (&None, level.platforms.len())
            );
        }
        level.name.clone()
    }
}

#[test]
fn chat_reaches_everyone_once_and_in_order_through_loss_and_stays_text() {
    let mut game = HostedGame { link: LOSSY, ..HostedGame::new(0, 600, &[]) };
    ["Ada", "Bo"].into_iter().for_each(|name| game.join(name));
    for line in ["one", "\x1b[2Jtwo\u{202e}\nthree", "  ", &"é".repeat(999)] {
        game.guests[0].simulation.say(line);
    }
    game.wait(5.0);
    game.command("good game");
    game.wait(2.0);
    let long = format!("<Ada> {}", "é".repeat(ChatLine::MAX_CHARACTERS));
    for guest in &game.guests {
        assert_eq!(guest.chat, ["<Ada> one", "<Ada> ?[2Jtwo??three", &long, "Server: good game"]);
    }
}

#[test]
fn a_flood_of_chat_is_cut_off_and_its_sender_may_go_on_later() {
    let mut game = HostedGame::new(0, 600, &[]);
    ["Ada", "Bo"].into_iter().for_each(|name| game.join(name));
    (0..20).for_each(|_| game.guests[0].simulation.say("spam"));
    game.wait(4.0);
    assert!((5..=6).contains(&game.guests[1].chat.len()), "{:?}", game.guests[1].chat);
    assert!(game.guests[0].chat.iter().any(|line| line.contains("too fast")));
    assert_eq!(game.say(0, "sorry"), ["<Ada> sorry"]);
}

#[test]
fn a_guest_is_refused_every_command_of_the_hosts() {
    let mut game = HostedGame::new(1, 600, &["b"]);
    ["Ada", "Bo"].into_iter().for_each(|name| game.join(name));
    let plan = game.host.plan().clone();
    let commands = "level foundry,RULES ctf,frags 1,captures 1,time 1,bots 9,skill easy,rotation off,next,restart,kick Bo,ban Bo,unban Bo,password,stop";
    for command in commands.split(',') {
        let chat = game.say(0, &format!(" /{command}"));
        assert!(
            matches!(&chat[..], [line] if line.starts_with("Refused: only the host")),
            "{command}: {chat:?}"
        );
    }
    assert_eq!((game.host.plan(), game.snapshot().outcome), (&plan, Outcome::Playing));
    assert_eq!((game.host.roster().len(), game.guests[1].chat.len()), (3, 0));
}

#[test]
fn a_wrong_command_names_its_cause_and_the_match_goes_on() {
    let mut game = HostedGame::new(1, 600, &[]);
    std::fs::write(game.file("bad.level"), "p 1 2").unwrap();
    let (plan, bad) = (game.host.plan().clone(), format!("/level \"{}\"", game.file("bad.level").display()));
    let cases = [
        ("/levle a", "did you mean `/level`"),
        ("/level", "write it like `/level LEVEL`"),
        ("/level nowhere", "nowhere"),
        (&bad, "bad.level:1"),
        ("/rotation skyway,nope", "no level `nope`"),
        ("/rules race", "deathmatch, teams, ctf"),
        ("/bots 16", "from 0 to 15"),
        ("/time -1", "from 1 to"),
        ("/kick Clover", "no guest is called"),
        ("/ban Clover", "no guest is called"),
        ("/unban Clover", "nobody called `Clover` is banned"),
        ("/password \"\"", "cannot be empty"),
        ("/stop now", "write it like `/stop`"),
        ("/vote 1", "only a player"),
    ];
    for (command, expected) in cases {
        let answer = game.command(command);
        assert!(answer.contains(expected), "{command}: {answer}");
    }
    assert_eq!((game.host.plan(), game.snapshot().outcome), (&plan, Outcome::Playing));
}

#[test]
fn the_host_changes_everything_while_guests_stay_and_the_replay_verifies() {
    let mut game = HostedGame { link: LOSSY, ..HostedGame::new(1, 600, &[]) };
    let replay = game.file("game.replay");
    game.host.record(&replay).unwrap();
    ["Ada", "Bo"].into_iter().for_each(|name| game.join(name));
    game.command("/Bots 4");
    assert_eq!((game.snapshot().players.len(), game.snapshot().outcome), (6, Outcome::Playing));
    for command in
        ["/rules CTF", "/captures 2", "/time 90", &format!("/level {}", game.file("c.level").display())]
    {
        game.command(command);
    }
    game.until(Outcome::Playing);
    game.wait(2.0);
    let seen = game.guests[0].simulation.interpolation(1.0).current.fight().unwrap().clone();
    assert_eq!((seen.kind, seen.score_limit, seen.flags.len()), (MatchKind::CaptureTheFlag, 2, 2));
    assert_eq!((game.level().as_str(), seen.ticks_left.div_ceil(ticks(5.0))), ("c", 18));
    game.say(0, "/team");
    game.wait(20.0);
    let reds = game.snapshot().players.iter().filter(|it| it.team == Some(Team::Red)).count();
    assert_eq!(reds, 3, "a bot evens the teams");
    assert!(game.host.recordings.finish());
    let verdict = verify(&mut Replay::open(&replay).unwrap()).unwrap();
    assert_eq!((verdict.first_difference, verdict.game.state_hash()), (None, game.host.state_hash()));
}

#[test]
fn levels_rotate_in_a_loop_unless_a_vote_picks_another() {
    let mut game = HostedGame::new(0, 3, &["b", "c", "d"]);
    ["Ada", "Bo"].into_iter().for_each(|name| game.join(name));
    let mut levels = Vec::new();
    for votes in [&[][..], &[], &[], &[], &[3, 3], &[1, 2]] {
        game.until(Outcome::Finished);
        for (guest, vote) in votes.iter().enumerate() {
            game.say(guest, &format!("/vote {vote}"));
        }
        game.wait(0.5);
        let ballot = game.guests[0].simulation.lobby().ballot;
        assert_eq!((ballot.len(), ballot.iter().map(|it| it.votes).sum()), (3, votes.len() as u32));
        game.until(Outcome::Playing);
        levels.push(game.level());
    }
    assert_eq!(levels, ["b", "c", "d", "b", "b", "c"]);
    assert!(game.say(0, "/vote 1")[0].contains("no such level"));
}

#[test]
fn the_last_command_that_can_be_carried_out_decides_the_next_level() {
    let cases: [(&[&str], _); 5] =
        [(&["nowhere"], "b"), (&["d", "nowhere"], "d"), (&["d", "a"], "a"), (&["d", "c"], "c"), (&[], "a")];
    for (levels, expected) in cases {
        let mut game = HostedGame::new(0, 1, &["b", "c"]);
        game.until(Outcome::Finished);
        for level in levels {
            game.command(&format!("/level {}", game.file(&format!("{level}.level")).display()));
        }
        if levels.is_empty() {
            assert_eq!(game.command("/restart"), "Next: Deathmatch on a");
        }
        game.until(Outcome::Playing);
        assert_eq!(game.level(), expected, "{levels:?}");
    }
}

#[test]
fn a_missing_level_in_the_rotation_is_passed_over() {
    let mut game = HostedGame::new(0, 1, &["b", "c", "d"]);
    std::fs::remove_file(game.file("b.level")).unwrap();
    let levels =
        [0, 1].map(|_| (game.until(Outcome::Finished), game.until(Outcome::Playing), game.level()).2);
    assert_eq!(levels, ["c", "d"]);
    assert!(game.host.take_chat().iter().any(|line| line.text.contains("b.level")));
}

#[test]
fn a_bot_gives_up_its_seat_and_takes_it_back_after_a_kick() {
    let mut game = HostedGame::new(15, 600, &[]);
    ["Ada", "Bo", "Cy"].into_iter().for_each(|name| game.join(name));
    game.wait(0.5);
    let bots = |game: &HostedGame| game.host.roster().values().filter(|info| info.ping.is_none()).count();
    assert_eq!((bots(&game), game.snapshot().players.len()), (13, 16));
    assert_eq!(game.command("/kick bo"), "Bo was kicked");
    game.wait(3.0);
    assert_eq!((bots(&game), game.snapshot().players.len()), (14, 16));
    let errors: Vec<_> = game.guests.iter().map(|guest| guest.error.as_deref()).collect();
    assert!(matches!(errors[..], [None, Some(error), None] if error.contains("removed you")), "{errors:?}");
}

#[test]
fn a_spectator_leaves_the_match_still_sees_it_and_can_come_back() {
    let mut game = HostedGame::new(2, 600, &[]);
    game.join("Ada");
    assert_eq!(game.say(0, "/spectate"), ["Ada is watching"]);
    assert!(game.say(0, "/play")[0].contains("4 s after"));
    let seen = |game: &HostedGame| game.guests[0].simulation.interpolation(1.0).current.clone();
    let before = seen(&game);
    game.wait(15.0);
    assert_eq!((game.snapshot().players.len(), seen(&game).players.len()), (2, 2));
    assert_ne!(before.players[0].position, seen(&game).players[0].position);
    game.say(0, "/play");
    assert_eq!((game.snapshot().players.len(), seen(&game).players.len()), (3, 3));
}

#[test]
fn the_tally_adds_up_the_matches_and_guests_see_it() {
    let mut game = HostedGame::new(2, 30, &[]);
    game.join("Ada");
    for outcome in [Outcome::Finished, Outcome::Playing, Outcome::Finished] {
        game.until(outcome);
    }
    game.wait(1.0);
    let (standings, matches) =
        (game.guests[0].simulation.lobby().standings, Vec::from_iter(game.host.matches()));
    for (id, info) in game.host.roster() {
        let wins = matches.iter().filter(|it| it.winner.as_ref() == Some(&info.name)).count();
        let played = matches.iter().flat_map(|it| &it.fighters).filter(|(name, _)| *name == info.name);
        let frags: u16 = played.map(|(_, fighter)| fighter.score.frags).sum();
        assert_eq!((standings[id].wins, standings[id].frags), (wins as u32, frags.into()));
    }
    assert!(matches.len() == 2 && standings.values().any(|it| it.wins > 0 && it.frags > 0));
}

#[test]
fn a_rotation_with_no_level_left_tries_each_once_and_plays_on() {
    let mut game = HostedGame::new(0, 600, &["b", "c"]);
    for name in ["b.level", "c.level"] {
        std::fs::remove_file(game.file(name)).unwrap();
    }
    assert_eq!(game.command("/next").matches("could not be loaded").count(), 2);
    assert_eq!((game.level().as_str(), game.snapshot().outcome), ("a", Outcome::Playing));
}

#[test]
fn the_rotation_moves_on_when_the_hosts_level_fails_as_the_match_ends() {
    let mut game = HostedGame::new(0, 1, &["b"]);
    while game.snapshot().outcome == Outcome::Playing {
        game.host.say("/level nowhere");
        game.step();
    }
    game.until(Outcome::Playing);
    assert_eq!(game.level(), "b");
}

#[test]
fn a_lone_winner_is_in_the_tally() {
    let mut game = HostedGame::new(0, 2, &[]);
    game.join("Ada");
    game.until(Outcome::Finished);
    assert_eq!(game.host.matches().next().unwrap().winner.as_deref(), Some("Ada"));
    assert_eq!(Vec::from_iter(game.host.lobby().standings.values().map(|it| it.wins)), [1]);
}

#[test]
fn a_banned_guest_stays_out_under_any_name_until_unbanned() {
    let mut game = HostedGame::new(0, 600, &[]);
    ["Ada", "Big Dee"].into_iter().for_each(|name| game.join(name));
    assert_eq!(game.command("/ban \"big dee\""), "Big Dee was banned");
    assert!(game.guests[1].error.as_ref().unwrap().contains("removed you"));
    assert!(failure(game.try_join("Small Dee", None)).contains("has banned this address"));
    assert!(game.command("/status").ends_with("Big Dee: banned at 127.0.0.1"));
    let told = game.say(0, "/status");
    assert!(told.len() == 2 && !told.concat().contains("127."), "a guest sees no address: {told:?}");
    assert_eq!(game.command("/unban 'Big Dee'"), "Big Dee may join again from 127.0.0.1");
    game.join("Big Dee");
    assert_eq!(game.command("/kick \"Big Dee\""), "Big Dee was kicked");
}

#[test]
fn the_password_changes_and_nobody_is_told_it() {
    let mut game = HostedGame::new(0, 600, &[]);
    game.join("Ada");
    assert!(!game.command("/password \"carrot cake\"").contains("carrot"));
    assert!(failure(game.try_join("Bo", None)).ends_with("needs a password"));
    game.try_join("Bo", Some("carrot cake")).unwrap();
    assert!(game.command("/password").contains("anyone can join"));
    game.join("Cy");
    assert!(game.guests.iter().all(|guest| guest.error.is_none() && guest.chat.is_empty()));
}

#[test]
fn a_guest_who_is_never_ready_is_listed_and_can_be_removed() {
    let mut game = HostedGame::new(15, 600, &[]);
    game.join("Ada");
    let mut lurker = Lurker::connect(game.host.address().unwrap(), "Ada", || game.step());
    let mut stays_for = |game: &mut HostedGame, seconds: f32| {
        for _ in 0..ticks(seconds) {
            lurker.step();
            game.step();
        }
        lurker.step()
    };
    assert!(stays_for(&mut game, 0.5));
    assert!(game.command("/status").ends_with("Ada 2: loading the level"));
    let roster = Vec::from_iter(game.host.roster().values().map(|info| info.name.clone()));
    assert_eq!(game.command("/kick ada 2"), "Ada 2 was kicked");
    assert!(!stays_for(&mut game, 1.0));
    assert!(game.host.roster().values().map(|info| &info.name).eq(&roster), "the bot in its seat plays on");
    assert!(!game.command("/status").contains("Ada 2"));
}
