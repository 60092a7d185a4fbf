//! Perception and tactics.

use super::*;
use crate::game::combat::Projectile;
use crate::game::{Buttons, MatchView, PlayerView};

fn fighter(id: PlayerId, position: Vec3, velocity: Vec3) -> PlayerView {
    PlayerView { id, position, velocity, health: 125, on_ground: true, ..PlayerView::default() }
}

/// One second of commands from a hard bot at the origin. Only its aim changes in that time.
fn commands(
    loaded: &Arc<LoadedLevel>,
    enemy: PlayerView,
    rockets: &[Projectile],
    events: &[Event],
) -> Vec<Command> {
    let mode = ModeView::Fighters(MatchView::default());
    let players = vec![fighter(0, Vec3::ZERO, Vec3::ZERO), enemy];
    let mut snapshot = Snapshot { players, projectiles: rockets.to_vec(), mode, ..Snapshot::default() };
    let mut bot = Bot::new(0, Skill::Hard, 0);
    let think = |tick| {
        snapshot.tick = tick;
        let command = bot.think(&snapshot, events, loaded);
        snapshot.players[0].aim = command.aim();
        command
    };
    (0..ticks(1.0)).map(think).collect()
}

const YARD: &str = "p -20 -1 -20  20 0 20\nf 0 0 0\n";

#[test]
fn a_dummy_stands_still_and_never_fires() {
    let mut run = BotGame::fight(&load_level(YARD), &[Skill::Dummy; 2], 0);
    let start = run.snapshot.players.clone();
    run.play(5.0);
    assert!(
        start
            .iter()
            .zip(&run.snapshot.players)
            .all(|(a, b)| a.position == b.position && b.inventory.cooldown() == 0)
    );
}

#[test]
fn a_bot_does_not_know_where_a_hidden_silent_enemy_is_until_it_makes_a_noise() {
    let loaded = load_level(&format!("{YARD}p -20 0 -5  20 9 -6"));
    let [left, right] = [-10.0, 10.0].map(|x| fighter(1, Vec3::new(x, 0.0, -10.0), Vec3::ZERO));
    assert_eq!(commands(&loaded, left, &[], &[]), commands(&loaded, right, &[], &[]));
    let noise =
        [Event::Fired { by: 1, weapon: crate::rules::WeaponId::new(0), at: right.position + Vec3::Y * 1.5 }];
    let last = *commands(&loaded, right, &[], &noise).last().unwrap();
    assert!(last.aim().direction().dot(right.position.normalize()) > 0.99 && !last.holds(Buttons::FIRE));
}

#[test]
fn a_bot_leads_its_shot_and_aims_at_the_feet() {
    let enemy = fighter(1, Vec3::NEG_Z * 12.0, Vec3::X * 8.0);
    let shot =
        commands(&load_level(YARD), enemy, &[], &[]).into_iter().rfind(|c| c.holds(Buttons::FIRE)).unwrap();
    let landing = Vec3::Y * 1.5 + shot.aim().direction() * (1.5 / -shot.aim().direction().y);
    assert!((2.0..5.0).contains(&landing.x) && (landing.z + 12.0).abs() < 1.0, "{landing}");
}

#[test]
fn a_bot_strafes_in_a_fight() {
    let sent = commands(&load_level(YARD), fighter(1, Vec3::NEG_Z * 9.0, Vec3::ZERO), &[], &[]);
    assert!(sent[30..].iter().all(|command| command.wish().x.abs() > 0.8));
}

#[test]
fn a_bot_dodges_away_from_the_path_of_a_rocket() {
    for side in [-1.0, 1.0] {
        let rocket = rocket(1, Vec3::new(0.5 * side, 1.0, -9.0), Vec3::Z);
        let sent = commands(&load_level(YARD), fighter(1, Vec3::NEG_Z * 19.0, Vec3::ZERO), &[rocket], &[]);
        assert!(sent[..20].iter().all(|command| command.wish().x * side < -0.9), "{sent:?}");
    }
}

#[test]
fn a_hurt_bot_waits_out_its_cooldown_behind_cover() {
    let loaded = load_level(&format!("{YARD}p 2 0 -2  6 4 -1"));
    let enemy = fighter(1, Vec3::NEG_Z * 12.0, Vec3::ZERO);
    let mode = ModeView::Fighters(MatchView::default());
    let mut snapshot = Snapshot { players: vec![enemy; 2], mode, ..Snapshot::default() };
    let mut bot = Bot::new(0, Skill::Hard, 0);
    let mut body = fighter(0, Vec3::ZERO, Vec3::ZERO).body();
    for cooldown in (1..=48).rev() {
        snapshot.players[0] = PlayerView { health: 25, ..fighter(0, body.position, body.velocity) };
        snapshot.players[0].inventory.slots[0].cooldown = cooldown;
        body.step(
            bot.think(&snapshot, &[], &loaded),
            &crate::game::movement::CharacterController::for_level(&loaded.level),
        );
        if !loaded.level.collision.is_clear(body.position + Vec3::Y * 1.5, enemy.position + Vec3::Y * 1.5) {
            return;
        }
    }
    panic!("it stayed in the open, at {}", body.position);
}

#[test]
fn paths_follow_a_reload() {
    let islands = "p -5 -1 -5  5 0 5\np 20 -1 -5  30 0 5\np 21 0 -3  22 5 5\nf 0 0 0\nf 25 0 2\n";
    let mut run = BotGame::fight(&load_level(islands), &[Skill::Hard, Skill::Dummy], 0);
    let furthest = |run: &mut BotGame| {
        (0..ticks(40.0))
            .map(|_| {
                run.tick();
                run.snapshot.players[0].position.x
            })
            .fold(0.0, f32::max)
    };
    assert!(furthest(&mut run) < 5.3 && run.snapshot.players[0].score.deaths == 0);
    run.game.reload(load_level(&format!("{islands}p 5 -1 -5  20 0 -3")));
    run.bots.iter_mut().for_each(Bot::clear_paths);
    assert!(furthest(&mut run) > 20.0 && run.frags(0) > 0);
}
