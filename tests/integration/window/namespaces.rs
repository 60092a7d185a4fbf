//! Invites from the menus, in a network namespace that has nothing but a relay.

use super::desktop::Desktop;
use super::menus::choose;
use crate::namespaces::Namespace;

#[test]
#[ignore = "needs Vulkan, Xvfb and network namespaces: scripts/test runs it"]
fn a_friend_pastes_an_invite_and_follows_the_host_from_horde_to_a_match() {
    let (desktop, network) = (Desktop::new(), Namespace::first());
    let (_relay, url) = network.relay(&desktop.files, "--bind 127.0.0.1:0");
    desktop.set(&format!("relay = '{url}'"));
    let open = || {
        let mut command = network.game(&desktop.files, "--validate");
        command.env("WINIT_X11_SCALE_FACTOR", "1").env_remove("WAYLAND_DISPLAY");
        desktop.start(command, "Menu")
    };
    let host = open();
    assert_eq!(network.udp_sockets(), 1, "the menu opens no socket beside the relay's");
    choose(&host, "Invite a friend", "Lobby");
    host.log.await_count("invite bunny-", 1);
    host.log.await_frame();
    host.click([367, 507], "Lobby");
    let guest = open();
    guest.press("ctrl+v", "Lobby");

    host.input("windowactivate --sync WINDOW");
    host.click([680, 548], "Set up a match");
    host.press("Return", "Lobby");
    host.input("key Return");
    // The first game that ended there was the one behind the menu.
    guest.log.await_count(" frames and ", 2);
    guest.input("windowactivate --sync WINDOW");
    guest.await_title("Lobby");
    guest.press("Return", "Rocket Fighters");
    host.await_title("Paused");
    assert!(!guest.quit().contains("calling again"));
    host.log.await_count("Player 2 left", 1);
}
