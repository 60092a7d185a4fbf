//! Bots among pads and teleporters that are volumes.

use super::*;
use crate::assets::tests::quake3_arena;
use crate::game::MatchKind;
use crate::game::movement::{Body, CharacterController};

#[test]
fn a_volume_throws_once_to_the_top_of_its_arc_from_the_ground_or_the_air() {
    let level = quake3_arena();
    let (pad, controller) = (&level.triggers.pads[0], CharacterController::for_level(&level));
    for (height, on_ground) in [(0.0, true), (0.5, false)] {
        let mut body = Body { position: pad.from.with_y(height), velocity: Vec3::ZERO, on_ground };
        let (mut jumps, mut top) = (0, 0_f32);
        for _ in 0..ticks(3.0) {
            jumps += u32::from(body.step(idle(), &controller));
            top = top.max(body.position.y);
        }
        assert_eq!(jumps, 1);
        assert_near(top, pad.to.y, 0.5);
        assert_near(body.position.y, 5.0, 0.01);
    }
}

#[test]
fn a_bot_takes_a_pad_and_a_teleporter_to_capture_a_flag() {
    let rules = MatchRules { kind: MatchKind::CaptureTheFlag, captures: 1, ..MatchRules::DEFAULT };
    let mut run =
        BotGame::new(Mode::Fighters(rules), &Arc::new(LoadedLevel::new(quake3_arena())), &[Skill::Easy], 0);
    assert_eq!(run.snapshot.players[0].position.x, -2.0, "it is at its team's own start");
    assert_eq!(run.play(60.0), Outcome::Finished);
}
