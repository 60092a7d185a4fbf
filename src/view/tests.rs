//! What a frame shows of weapons, shots, items and enemies, by their definitions.

use std::sync::Arc;

use glam::Vec3;

use super::*;
use crate::assets::tests::Gltf;
use crate::assets::{Bundle, Files, Prop};
use crate::game::combat::{Arsenal, Projectile};
use crate::game::{MatchView, ModeView, Roster, Snapshot, ticks};
use crate::level::{self, Level};
use crate::rules::{Id, WeaponId};
use crate::scene::{MeshInstance, StaticScene};

/// The mod may name `still.glb`, `moving.glb` and `turning.glb`. Any other file is missing.
fn modded(rules: &str) -> Level {
    let (mut moving, mut turning) = (Gltf::square(), Gltf::square());
    moving.animate("", 0, "scale", &[[1.0; 3], [2.0; 3]]);
    turning.animate("", 0, "rotation", &[[0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]]);
    let [still, moving, turning] = [Gltf::square(), moving, turning].map(|file| file.glb());
    let files = [
        (
            "a.level",
            b"mod a.toml\ntexture none\np -9 -1 -9  9 0 9\nitem health 0 0 -5\nitem rail 2 0 -5".as_slice(),
        ),
        ("a.toml", rules.as_bytes()),
        ("still.glb", &still),
        ("moving.glb", &moving),
        ("turning.glb", &turning),
    ];
    level::load(Files::in_memory(Arc::new(Bundle::of(&files)))).level
}

fn alone_in(mode: ModeView) -> Snapshot {
    Snapshot {
        players: vec![PlayerView { health: 100, ..PlayerView::default() }],
        mode,
        ..Snapshot::default()
    }
}

fn a_match() -> Snapshot {
    alone_in(ModeView::Fighters(MatchView::default()))
}

fn a_run() -> Snapshot {
    alone_in(ModeView::Horde(Box::default()))
}

fn shot(weapon: WeaponId, snapshot: &Snapshot, level: &Level) -> Projectile {
    Projectile::new(
        weapon,
        0,
        Vec3::NEG_Z * 8.0,
        Vec3::NEG_Z,
        Arsenal::new(snapshot.mode.weapons(&level.rules)),
    )
}

fn observe(view: &mut View, snapshot: &Snapshot, events: &[Event], level: &Level) {
    let interpolation = Interpolation { previous: snapshot, current: snapshot, blend: 1.0 };
    view.observe(interpolation, events, Some(0), &level.rules);
}

fn frame(view: &View, snapshot: &Snapshot, level: &Level) -> Frame {
    view.frame(&ViewContext {
        interpolation: Interpolation { previous: snapshot, current: snapshot, blend: 1.0 },
        level,
        roster: &Roster::new(),
        viewpoint: Viewpoint::Player { id: 0, aim: None },
        field_of_view: 1.0,
        has_sun_shadows: false,
        reduced_motion: false,
    })
}

/// Each instance with its prop, in the order that they are drawn.
fn drawn<'a>(frame: &Frame, scene: &'a StaticScene) -> Vec<(&'a Prop, MeshInstance)> {
    let lists = scene.props.iter().zip(&frame.instances);
    lists.flat_map(|(prop, list)| list.iter().map(move |&instance| (&**prop, instance))).collect()
}

fn name(prop: &Prop) -> &str {
    &prop.lods[0].model.name
}

/// The models that are drawn, of which those in the player's hands come first.
fn names(view: &View, snapshot: &Snapshot, level: &Level) -> Vec<String> {
    let scene = static_scene(level, &Cast::default());
    let named =
        |(prop, _): (&Prop, _)| format!("{}{}", if prop.casts_shadow { "" } else { "held " }, name(prop));
    drawn(&frame(view, snapshot, level), &scene).into_iter().map(named).collect()
}

#[test]
fn a_weapon_a_shot_and_an_item_are_drawn_from_their_files_each_with_its_own_animation() {
    let level = modded(
        "[items.health]\nmodel = 'moving.glb'\nsound = 'missing.wav'\n[items.rail]\nmodel = 'missing.glb'\n\
         [fighters.weapons.rocket]\nmodel = 'still.glb'\nshot_model = 'turning.glb'\n\
         [horde.enemies.small]\nmodel = 'moving.glb'",
    );
    let mut snapshot = a_match();
    snapshot.projectiles.push(shot(Id::new(0), &snapshot, &level));
    let view = View::default();
    assert_eq!(names(&view, &snapshot, &level), ["held still.glb", "cross", "moving.glb", "turning.glb"]);

    let scene = static_scene(&level, &Cast::default());
    for (prop, instance) in &drawn(&frame(&view, &snapshot, &level), &scene)[2..] {
        assert!(Arc::ptr_eq(prop.rig().unwrap(), &scene.playbacks[instance.playback as usize].rig));
    }
}

#[test]
fn a_missing_file_gives_a_built_in_look_and_an_item_of_no_use_is_left_out() {
    let level =
        modded("[fighters.weapons.rocket]\nmodel = 'a.glb'\nshot_model = 'b.glb'\n[items.rail]\namount = 0");
    let mut snapshot = a_match();
    snapshot.projectiles.push(shot(Id::new(0), &snapshot, &level));
    assert_eq!(names(&View::default(), &snapshot, &level), ["held launcher", "ball", "cross"]);
}

#[test]
fn the_left_hand_holds_the_other_model_that_fired_last() {
    let level = modded("[horde.weapons.grenade]\nmodel = 'carrot'");
    let (mut view, mut snapshot) = (View::default(), a_run());
    let held = |view: &View, snapshot: &Snapshot| {
        let mut names = names(view, snapshot, &level);
        names.retain(|name| name.starts_with("held"));
        names
    };
    assert_eq!(held(&view, &snapshot), ["held blaster"]);
    snapshot.players[0].inventory.slots[1..4].iter_mut().for_each(|slot| slot.is_unlocked = true);
    for (weapon, left) in [(0, "held launcher"), (3, "held carrot"), (2, "held carrot"), (1, "held launcher")]
    {
        snapshot.tick += 1;
        observe(
            &mut view,
            &snapshot,
            &[Event::Fired { by: 0, weapon: Id::new(weapon), at: Vec3::ZERO }],
            &level,
        );
        assert_eq!(held(&view, &snapshot), ["held blaster", left]);
    }
}

#[test]
fn a_shot_is_drawn_larger_or_smaller_as_its_radius_or_its_blast_changes() {
    let (level, mut snapshot) = (modded(""), a_run());
    let [ball, grenade] = [0, 3].map(|weapon| shot(Id::new(weapon), &snapshot, &level));
    snapshot.projectiles = vec![
        ball,
        Projectile { radius: 2.5 * ball.radius, ..ball },
        grenade,
        Projectile { blast_radius: 0.5 * grenade.blast_radius, ..grenade },
    ];
    let scene = static_scene(&level, &Cast::default());
    let balls = drawn(&frame(&View::default(), &snapshot, &level), &scene);
    let sizes = balls.iter().filter(|(prop, _)| name(prop) == "ball").map(|(_, it)| (1e3 * it.scale).round());
    assert_eq!(Vec::from_iter(sizes), [144.0, 240.0, 300.0, 150.0]);
}

#[test]
fn a_beam_has_its_weapons_colour_and_fades_in_its_lifetime() {
    let level = modded("[fighters.weapons.rail]\ncolour = [1, 0, 0]\nlifetime = 2");
    let (mut view, snapshot) = (View::default(), a_match());
    let beam = Event::Beam { by: 0, weapon: Id::new(1), from: Vec3::Y, to: Vec3::NEG_Z * 9.0, radius: 0.0 };
    observe(&mut view, &snapshot, &[beam], &level);
    let is_shown_after = |seconds: f32| {
        (0..ticks(seconds)).for_each(|_| observe(&mut view, &snapshot, &[], &level));
        frame(&view, &snapshot, &level)
            .sprites
            .iter()
            .any(|it| it.colour[0] > 0.0 && it.colour[1..3] == [0.0; 2])
    };
    assert_eq!([0.0, 1.9, 0.2].map(is_shown_after), [true, true, false]);
}

#[test]
fn ids_that_the_rules_do_not_have_are_drawn_as_the_first() {
    let (level, mut view, mut snapshot) = (modded(""), View::default(), a_run());
    let weapon = Id::new(u8::MAX);
    snapshot.projectiles.push(Projectile { weapon, ..shot(Id::new(0), &snapshot, &level) });
    snapshot.players[0].inventory.slots[31].is_unlocked = true;
    let events = [
        Event::Fired { by: 0, weapon, at: Vec3::ZERO },
        Event::Beam { by: 9, weapon, from: Vec3::ZERO, to: Vec3::X, radius: 0.0 },
    ];
    observe(&mut view, &snapshot, &events, &level);
    assert_eq!(names(&view, &snapshot, &level), ["held blaster", "ball", "launcher", "cross"]);
}

#[test]
fn each_of_the_most_enemies_has_its_own_model_gait_and_animation() {
    let enemy = |i: usize| {
        let model = ["moving.glb", "still.glb", "missing.glb"][i.saturating_sub(61)];
        format!(
            "[horde.enemies.e{i}]\nheight = {}\nspeed = 1\nmodel = '{model}'\nmodel_yaw = {i}\n",
            i as f32 / 8.0
        )
    };
    let rules =
        "[items.health]\nmodel = 'turning.glb'\n".to_owned() + &(10..64).map(enemy).collect::<String>();
    let level = modded(&rules);
    let scene = static_scene(&level, &Cast::new(None, &a_run()));
    let model = |kind: usize| &scene.props[scene.crowd_looks[kind].prop as usize];
    assert_eq!(scene.crowd_looks.len(), 64);
    for (kind, look) in scene.crowd_looks.iter().enumerate().take(62).skip(10) {
        assert_eq!((look.gait.height, look.bounce, look.ear_bend), (kind as f32 / 8.0, 0.0, 0.0));
        let playbacks = &scene.playbacks[look.first_playback as usize..][..look.playbacks as usize];
        assert!(playbacks.iter().all(|it| Arc::ptr_eq(&it.rig, model(kind).rig().unwrap())), "{kind}");
    }
    assert_eq!((name(model(62)), scene.crowd_looks[62].bounce), ("still.glb", 1.0));
    assert!(Arc::ptr_eq(model(63), model(0)), "a missing file gives the bunny");
}
