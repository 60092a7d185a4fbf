//! Keys, mouse and gamepad, on injected events.

use gilrs::{Axis, Button};
use glam::Vec2;
use winit::keyboard::KeyCode;

use super::merged_pads::{MergedPads, Report};
use super::*;
use crate::game::{Buttons, Command};
use crate::geom::Aim;
use crate::storage::Settings;

/// What a tick would get from this frame.
fn command(input: &mut Input) -> Command {
    let (held, pressed) = input.take_commands();
    held.merged(pressed)
}

#[test]
fn a_click_between_two_frames_fires_once() {
    let mut input = Input::default();
    for is_pressed in [true, false] {
        input.set(Action::Fire, is_pressed);
    }
    assert_eq!([(); 2].map(|()| command(&mut input).holds(Buttons::FIRE)), [true, false]);
}

#[test]
fn losing_focus_releases_every_key_and_keeps_the_aim() {
    let mut input = Input::default();
    input.aim = Aim::from_yaw(1.0);
    input.set(Action::Forward, true);
    input.release_all();
    assert_eq!(command(&mut input), Command::aiming(Aim::from_yaw(1.0)));
}

#[test]
fn sensitivity_scales_the_mouse_and_invert_flips_its_pitch() {
    let (mut input, mut settings) = (Input::default(), Settings::default());
    (settings.sensitivity, settings.invert) = (200, true);
    input.look_with_mouse(Vec2::new(100.0, 50.0), settings.input());
    assert!((input.aim.yaw - 0.44).abs() < 1e-5 && (input.aim.pitch + 0.22).abs() < 1e-5);
}

fn filtered(is_confined: bool, reports: &[[f32; 2]]) -> Vec2 {
    let mut filter = MouseFilter::default();
    filter.on_grab(is_confined);
    reports.iter().map(|&report| filter.motion(report.into())).sum()
}

#[test]
fn duplicated_reports_count_once_and_real_repeats_count_each() {
    assert_eq!(
        filtered(true, &[[3.0, 0.0], [3.0, 0.0], [3.0, 0.0], [3.0, 0.0], [1.0, 0.0], [1.0, 0.0]]).x,
        7.0
    );
    assert_eq!(filtered(true, &[[1.0, 0.0], [3.0, 0.0], [3.0, 0.0], [3.0, 0.0]]).x, 10.0);
    assert_eq!(filtered(false, &[[3.0, 0.0], [3.0, 0.0]]).x, 6.0);
}

#[test]
fn absolute_positions_do_not_spin_the_view() {
    assert_eq!(
        filtered(false, &[[16_000.0, 16_000.0], [16_200.0, 16_000.0], [16_400.0, 15_900.0]]),
        Vec2::new(20.0, -5.0)
    );
    let pixels: Vec<_> = (0..100_u8).map(|step| [640.0 + f32::from(step), 360.0]).collect();
    assert_eq!(filtered(false, &pixels), Vec2::new(91.0, 0.0));
}

#[test]
fn a_fast_flick_is_not_taken_for_positions() {
    assert_eq!(
        filtered(false, &[[120.0, 110.0], [122.0, 112.0], [121.0, 110.0], [60.0, 50.0]]),
        Vec2::new(423.0, 382.0)
    );
}

#[test]
fn a_key_held_in_a_menu_works_once_it_closes() {
    let mut input = Input::default();
    input.is_suppressed = true;
    input.set(Action::Forward, true);
    assert_eq!(command(&mut input), Command::default());
    input.is_suppressed = false;
    assert_eq!(command(&mut input).stick(), Vec2::Y);
}

/// The game's input, fed by pads as their driver reports them.
#[derive(Default)]
struct Pads {
    merged: MergedPads,
    input: Input,
}

impl Pads {
    fn report(&mut self, pad: usize, report: Report) {
        self.merged.apply(pad, report, Settings::default().dead_zone());
        for event in self.merged.events.drain(..) {
            if let Some((actions, is_pressed)) = self.input.gamepad(event, Settings::default().input()) {
                self.input.set_all(Device::Gamepad, &actions, is_pressed);
            }
        }
    }
}

#[test]
fn a_stick_at_rest_does_nothing_and_at_its_rim_runs() {
    let mut pads = Pads::default();
    for axis in [Axis::LeftStickY, Axis::RightStickX] {
        pads.report(0, Report::Axis(axis, 0.15));
    }
    pads.input.advance(1.0, None, Settings::default().input());
    assert_eq!(command(&mut pads.input), Command::default());
    for axis in [Axis::LeftStickY, Axis::RightStickY] {
        pads.report(0, Report::Axis(axis, 1.0));
    }
    pads.input.advance(0.1, None, Settings::default().input());
    assert!(command(&mut pads.input).stick() == Vec2::Y && pads.input.aim.pitch < -0.3);
}

#[test]
fn a_stick_has_one_dead_zone_and_an_idle_pads_drift_does_not_disturb_it() {
    let mut pads = Pads::default();
    for (deflection, speed) in [(0.22, 0.05), (0.59, 0.5)] {
        pads.report(0, Report::Axis(Axis::LeftStickY, deflection));
        pads.report(1, Report::Axis(Axis::LeftStickY, -0.03));
        let walk = command(&mut pads.input).stick().y;
        assert!((walk - speed).abs() < 0.01, "{deflection} gives {walk}");
    }
}

#[test]
fn the_trigger_fires_until_the_pad_is_unplugged() {
    let mut pads = Pads::default();
    pads.report(0, Report::Button(Button::RightTrigger2, true));
    pads.report(0, Report::Axis(Axis::LeftStickX, 1.0));
    assert!(command(&mut pads.input).holds(Buttons::FIRE));
    pads.report(0, Report::Unplugged);
    assert_eq!(command(&mut pads.input), Command::default());
}

#[test]
fn unplugging_a_pad_leaves_what_the_keyboard_and_other_pads_hold() {
    let mut pads = Pads::default();
    pads.input.set(Action::Forward, true);
    pads.input.set(Action::Jump, true);
    pads.report(1, Report::Button(Button::RightTrigger2, true));
    for button in [Button::South, Button::RightTrigger2, Button::West] {
        pads.report(0, Report::Button(button, true));
    }
    pads.report(0, Report::Unplugged);
    let held = [Action::Forward, Action::Jump, Action::Fire, Action::Rail].map(|it| pads.input.holds(it));
    assert_eq!(held, [true, true, true, false]);
}

#[test]
fn a_pad_works_a_menu_with_its_buttons_or_its_stick_and_a_held_arrow_repeats() {
    use egui::Key;
    let mut pad = MenuNavigator::default();
    let keys = [Button::South, Button::East].map(|button| pad.key_of(GamepadEvent::Button(button, true)));
    assert_eq!((keys, pad.repeat(9.0)), ([Some(Key::Enter), Some(Key::Escape)], None));

    let keys = [-0.3, -0.7, -0.55, -1.0].map(|y| pad.key_of(GamepadEvent::Stick(Stick::Left, Vec2::Y * y)));
    assert_eq!(keys, [None, Some(Key::ArrowDown), None, None], "a wobble is one press");
    let repeats = [0.3, 0.2, 0.01, 0.1].map(|seconds| pad.repeat(seconds));
    assert_eq!(repeats, [None, Some(Key::ArrowDown), None, Some(Key::ArrowDown)]);
    assert_eq!((pad.key_of(GamepadEvent::Stick(Stick::Left, Vec2::ZERO)), pad.repeat(9.0)), (None, None));

    let keys = [true, false].map(|is_pressed| pad.key_of(GamepadEvent::Button(Button::DPadLeft, is_pressed)));
    assert_eq!((keys, pad.repeat(9.0)), ([Some(Key::ArrowLeft), None], None));
}

fn assert_each_action_has_its_own<C: Control>(bindings: &Bindings<C>) {
    for &(action, _) in C::DEFAULTS {
        assert!(bindings.actions(bindings.of(action).unwrap()).contains(&action), "{action:?}");
    }
}

#[test]
fn every_action_has_a_binding_of_its_own_even_after_one_is_taken() {
    let mut bindings = Bindings::default();
    let displaced = bindings.bind(Action::Jump, Binding::Key(KeyCode::KeyW));
    assert_eq!(displaced, Some((Action::Forward, Binding::Key(KeyCode::Space))));
    assert_eq!(bindings.of(Action::Forward), Some(Binding::Key(KeyCode::Space)));
    assert_each_action_has_its_own(&bindings);
    assert!(Binding::DEFAULTS.iter().map(|&(action, _)| action as usize).eq(0..=Action::FullScreen as usize));
}

#[test]
fn a_weapon_shares_a_tools_key_and_no_run_of_rebindings_leaves_an_action_out() {
    let mut bindings = Bindings::default();
    assert_eq!(bindings.actions(Binding::Key(KeyCode::KeyF)), [Action::Grenade, Action::Fly]);
    let mut random = crate::game::Random::new(0, 0);
    for _ in 0..2000 {
        let [(action, _), (_, key)] = [(); 2].map(|()| *random.pick(Binding::DEFAULTS).unwrap());
        bindings.bind(action, key);
        assert_eq!(bindings.of(action), Some(key));
        assert_each_action_has_its_own(&bindings);
    }
}

#[test]
fn a_pads_button_can_be_moved_and_an_alternate_taken() {
    let mut bindings = Bindings::default();
    assert_eq!(bindings.actions(Button::RightTrigger), [Action::Fire]);
    bindings.bind(Action::Jump, Button::RightTrigger);
    bindings.bind(Action::Scoreboard, Button::Start);
    let actions = [Button::RightTrigger, Button::RightTrigger2, Button::Select, Button::South]
        .map(|b| bindings.actions(b).pop());
    assert_eq!(actions, [Some(Action::Jump), Some(Action::Fire), Some(Action::Pause), None]);
    assert_each_action_has_its_own(&bindings);
}

#[test]
fn help_shows_the_letter_of_the_users_layout_once_it_is_known() {
    let (mut labels, settings) = (KeyLabels::default(), Settings::default());
    assert_eq!(labels.of(Action::Forward, settings.input()).unwrap(), "W");
    labels.learn(Binding::Key(KeyCode::KeyW), "z");
    assert_eq!(labels.of(Action::Forward, settings.input()).unwrap(), "Z");
}

#[test]
fn help_shows_the_buttons_of_the_pad_in_use() {
    let label = |vendor, action| {
        let mut labels = KeyLabels::default();
        (labels.is_gamepad_active, labels.pad_layout) = (true, PadLayout::of_vendor(Some(vendor)));
        labels.of(action, Settings::default().input())
    };
    let [xbox, sony, nintendo] = [0x045e, 0x054c, 0x057e];
    assert_eq!(label(xbox, Action::Grid), None);
    assert_ne!(label(xbox, Action::Jump), label(sony, Action::Jump));
    assert_eq!(label(xbox, Action::Jump), label(nintendo, Action::Grenade), "their A is on the right");
}

/// The yaw after a tenth of a second with the sticks at these places, and a bunny at this yaw.
fn yaw_after(walk: f32, look: f32, bunny: Option<f32>, settings: &Settings) -> f32 {
    let mut input = Input::default();
    for (stick, x) in [(Stick::Left, walk), (Stick::Right, look)] {
        input.gamepad(GamepadEvent::Stick(stick, Vec2::X * x), settings.input());
    }
    input.advance(0.1, bunny.map(Aim::from_yaw), settings.input());
    input.aim.yaw
}

#[test]
fn aim_assist_slows_and_pulls_but_never_takes_the_aim_away() {
    let (on, off) = (&Settings::default(), &mut Settings::default());
    off.aim_assist = 0;
    assert_eq!(yaw_after(0.0, 0.0, Some(0.1), on), 0.0, "the sticks are at rest");
    assert_eq!(yaw_after(1.0, 0.0, Some(0.1), off), 0.0);
    assert!((0.03..0.1).contains(&yaw_after(1.0, 0.0, Some(0.1), on)), "it follows a bunny while strafing");
    assert!((yaw_after(1.0, 0.0, Some(-0.01), on) + 0.01).abs() < 1e-5, "and does not overshoot");
    let leaving = |look| yaw_after(1.0, look, Some(-0.1), on) / yaw_after(1.0, look, None, on);
    assert!((0.5..0.8).contains(&leaving(0.4)) && (leaving(1.0) - 1.0).abs() < 1e-5);
}

#[test]
fn the_stick_and_the_mouse_each_have_their_own_sensitivity() {
    let mut settings = Settings::default();
    (settings.sensitivity, settings.pad_sensitivity) = (500, 50);
    assert!((yaw_after(0.0, 1.0, None, &settings) - 0.18).abs() < 1e-5);
}

#[test]
fn a_toggle_is_on_from_one_press_to_the_next_and_a_click_in_a_menu_is_not_one() {
    let (mut input, mut settings) = (Input::default(), Settings::default());
    settings.toggle_fire = true;
    input.advance(0.0, None, settings.input());
    let mut click = |is_in_menu| {
        input.is_suppressed = is_in_menu;
        input.set(Action::Fire, true);
        input.set(Action::Fire, false);
        input.is_suppressed = false;
        [(); 2].map(|()| command(&mut input).holds(Buttons::FIRE))
    };
    assert_eq!([false, true, false].map(&mut click), [[true; 2], [true; 2], [false; 2]]);
}

#[test]
fn auto_fire_fires_only_while_there_is_a_target() {
    let (mut input, mut settings) = (Input::default(), Settings::default());
    let mut fires = |auto_fire, target| {
        settings.auto_fire = auto_fire;
        input.advance(0.0, target, settings.input());
        command(&mut input).holds(Buttons::FIRE)
    };
    let bunny = Some(Aim::default());
    assert_eq!([fires(false, bunny), fires(true, bunny), fires(true, None)], [false, true, false]);
}

#[test]
fn a_reroll_has_its_default_controls_unless_the_user_has_a_use_for_them() {
    let (four, labels) = (Binding::Key(KeyCode::Digit4), KeyLabels::default());
    let mut settings = Settings::default();
    assert_eq!(settings.bindings.actions(four), [Action::Reroll]);
    assert_eq!(settings.gamepad.actions(Button::DPadDown), [Action::Reroll, Action::Slower]);
    let mut input = Input::default();
    input.set(Action::Reroll, true);
    assert!(command(&mut input).holds(Buttons::REROLL));

    settings.bindings = toml::from_str("rail = '4'").unwrap();
    assert_eq!(settings.bindings.actions(four), [Action::Rail]);
    assert_eq!(labels.of(Action::Reroll, settings.input()), None);
}
