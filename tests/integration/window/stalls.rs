//! The window and the simulation run on their own threads, and neither holds up the other.

use super::desktop::Desktop;

const YARD: &str = "p -30 -1 -30  30 0 30\nf 0 0 0\nf 0 0 9\nsun off";

/// The frames and the ticks of a game, from its debug log.
fn frames_and_ticks(log: &str) -> [u32; 2] {
    let line = log.lines().find(|line| line.contains(" frames and ")).expect(log);
    let words: Vec<_> = line.split(' ').collect();
    [words[1], words[4]].map(|count| count.parse().unwrap())
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn with_the_hosts_x_server_stopped_a_guest_joins_and_plays_at_full_speed() {
    let desktop = Desktop::new();
    desktop.files.write("yard.level", YARD).write("walk.txt", "60\n120 forward yaw=90");
    let host = desktop.open("fight yard.level --host 127.0.0.1:0 --bots 0 --record host.replay", "Lobby");
    host.press("Return", "Rocket Fighters");
    let join = format!("sim --join {} --name Guest --input walk.txt --ticks 900", host.log.address());
    let guest = desktop.frozen(|| desktop.files.json(&join));
    assert!(guest["ticks"] == 900 && guest["player"]["position"][0].as_f64().unwrap() > 3.0, "{guest}");
    host.log.await_count("Guest left", 1);
    host.quit();
    // The host kept ticking through the guest's 15 s, although its window was frozen.
    let ticks = desktop.files.json("replay --verify host.replay")["ticks"].as_u64().unwrap();
    assert!(ticks >= 900, "{ticks}");
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn slow_ticks_slow_the_game_and_not_the_frames() {
    let desktop = Desktop::new();
    desktop.files.write("yard.level", YARD);
    let variables = [("BUNNYROIDS_TICK_DELAY_MS", "500")];
    let game = desktop.open_with(&variables, "explore yard.level", "Explore");
    game.log.await_ticks(4);
    // If frames waited for ticks, there could not be more of them than ticks.
    let [frames, ticks] = frames_and_ticks(&game.quit());
    assert!(ticks > 2 && frames > 2 * ticks, "{frames} frames, {ticks} ticks");
}
