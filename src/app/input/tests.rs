use gilrs::Button;
use winit::keyboard::KeyCode;

use super::*;

#[test]
fn a_click_between_two_ticks_fires_once() {
    let mut input = Input::default();
    [true, false].into_iter().for_each(|is_pressed| input.set(Action::Fire, is_pressed));
    assert_eq!([(); 2].map(|()| input.take_command().holds(Buttons::FIRE)), [true, false]);
}

#[test]
fn losing_focus_releases_every_key_and_keeps_the_aim() {
    let mut input = Input { aim: Aim::level(1.0), ..Input::default() };
    input.set(Action::Forward, true);
    input.release_all();
    assert_eq!(input.take_command(), Command::aiming(Aim::level(1.0)));
}

#[test]
fn sensitivity_scales_the_mouse_and_invert_flips_its_pitch() {
    let (mut input, mut settings) = (Input::default(), Settings::default());
    (settings.sensitivity, settings.invert) = (200, true);
    input.look_with_mouse(Vec2::new(100.0, 50.0), &settings);
    assert!((input.aim.yaw - 0.44).abs() < 1e-5 && (input.aim.pitch + 0.22).abs() < 1e-5);
}

fn filtered(is_confined: bool, reports: &[[f32; 2]]) -> Vec2 {
    let mut filter = MouseFilter::default();
    filter.note_grab(is_confined);
    reports.iter().map(|&report| filter.motion(report.into())).sum()
}

#[test]
fn echoed_reports_count_once_and_honest_repeats_count_each() {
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
    let mut input = Input { is_muted: true, ..Input::default() };
    input.set(Action::Forward, true);
    assert_eq!(input.take_command(), Command::default());
    input.is_muted = false;
    assert_eq!(input.take_command().stick(), Vec2::Y);
}

#[test]
fn a_stick_at_rest_does_nothing_and_at_its_rim_runs() {
    let mut input = Input::default();
    [Axis::LeftStickY, Axis::RightStickX]
        .into_iter()
        .for_each(|axis| _ = input.pad(PadEvent::Axis(axis, 0.15)));
    input.look_with_stick(1.0, &Settings::default());
    assert_eq!(input.take_command(), Command::default());
    [Axis::LeftStickY, Axis::RightStickY]
        .into_iter()
        .for_each(|axis| _ = input.pad(PadEvent::Axis(axis, 1.0)));
    input.look_with_stick(0.1, &Settings::default());
    assert!(input.take_command().stick() == Vec2::Y && input.aim.pitch < -0.3);
}

#[test]
fn the_trigger_fires_until_the_pad_is_unplugged() {
    let mut input = Input::default();
    let (action, is_pressed) = input.pad(PadEvent::Button(Button::RightTrigger2, true)).unwrap();
    input.set(action, is_pressed);
    input.pad(PadEvent::Axis(Axis::LeftStickX, 1.0));
    assert!(input.take_command().holds(Buttons::FIRE));
    input.pad(PadEvent::Unplugged);
    assert_eq!(input.take_command(), Command::default());
    assert_eq!(
        [Button::South, Button::DPadDown].map(menu_key_of),
        [Some(egui::Key::Enter), Some(egui::Key::ArrowDown)]
    );
}

#[test]
fn every_action_has_a_binding_of_its_own_even_after_one_is_taken() {
    let mut bindings = Bindings::default();
    bindings.bind(Action::Jump, Binding::Key(KeyCode::KeyW));
    assert_eq!(bindings.of(Action::Forward), Binding::Key(KeyCode::Space));
    for (index, (action, ..)) in ACTIONS.into_iter().enumerate() {
        assert_eq!((action as usize, bindings.action(bindings.of(action))), (index, Some(action)));
    }
}

#[test]
fn help_shows_the_letter_of_the_users_layout_once_it_is_known() {
    let (mut caps, key) = (KeyCaps::default(), Binding::Key(KeyCode::KeyW));
    assert_eq!(caps.label(key), "W");
    caps.learn(key, "z");
    assert_eq!(caps.label(key), "Z");
}
