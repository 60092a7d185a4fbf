//! What a frame shows of weapons, shots, items and enemies, by their definitions.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::*;
use crate::assets::tests::Gltf;
use crate::assets::{Bundle, Files, Prop};
use crate::game::combat::{Arsenal, Projectile};
use crate::game::{Clump, EliteView, Hazard, HordeView, MatchView, ModeView, Roster, Snapshot, ticks};
use crate::level::{self, Level};
use crate::rules::{Asset, AttackKind, Id, WeaponId};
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
fn four_weapons_keep_their_places_and_a_fifth_takes_the_last_when_it_fires() {
    let level = modded("");
    let (mut view, mut snapshot) = (View::default(), a_run());
    let (scene, weapons) = (static_scene(&level, &Cast::default()), &level.rules.horde.weapons);
    let mut held_after = |carried: &[&str], fired: &str| {
        for (id, _) in weapons.iter() {
            snapshot.players[0].inventory.slot_mut(id).is_unlocked = carried.contains(&weapons.name_of(id));
        }
        let event = Event::Fired { by: 0, weapon: weapons.id_of(fired).unwrap(), at: Vec3::ZERO };
        observe(&mut view, &snapshot, &[event], &level);
        let mut held = drawn(&frame(&view, &snapshot, &level), &scene);
        held.retain(|(prop, _)| !prop.casts_shadow && name(prop) != "paw");
        held.sort_by(|a, b| a.1.position.x.total_cmp(&b.1.position.x));
        held.iter().map(|(prop, _)| name(prop)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(held_after(&["zapper"], "zapper"), "zapper");
    assert_eq!(held_after(&["zapper", "ball"], "ball"), "blaster zapper");
    assert_eq!(held_after(&["zapper", "ball", "rail", "blower"], "rail"), "blower blaster zapper railgun");
    assert_eq!(held_after(&["thunder", "ball", "rail", "blower"], "ball"), "blower blaster thunder railgun");
    let five = ["thunder", "ball", "rail", "blower", "bowler"];
    assert_eq!(held_after(&five, "bowler"), "bowler blaster thunder railgun");
}

#[test]
fn each_of_hordes_weapons_and_elites_has_a_model_of_its_own() {
    let rules = &modded("").rules.horde;
    let weapons: Vec<_> = rules.weapons.entries().iter().map(|def| def.model).collect();
    assert!(weapons.iter().all(|model| weapons.iter().filter(|it| *it == model).count() == 1));
    let elites = rules.enemies.entries().iter().filter(|def| def.is_elite());
    let figure = |model| if let Asset::BuiltIn(model) = model { models::figure(model) } else { None };
    let names: BTreeSet<_> = elites.clone().map(|def| figure(def.model).unwrap().name).collect();
    assert_eq!(names.len(), elites.count());
}

#[test]
fn only_the_weapon_that_fired_recoils() {
    let (level, mut snapshot) = (modded(""), a_run());
    let scene = static_scene(&level, &Cast::default());
    snapshot.players[0].inventory.slots[..4].iter_mut().for_each(|slot| slot.is_unlocked = true);
    let at_rest = drawn(&frame(&View::default(), &snapshot, &level), &scene);
    let rail = level.rules.horde.weapons.id_of("rail").unwrap();
    snapshot.players[0].inventory.slot_mut(rail).cooldown =
        ticks(level.rules.horde.weapons[rail].cooldown) as u16;
    let fired = drawn(&frame(&View::default(), &snapshot, &level), &scene);
    let moved = at_rest.iter().zip(&fired).filter(|(a, b)| a.1 != b.1).map(|(a, _)| name(a.0));
    assert_eq!(Vec::from_iter(moved), ["railgun", "paw"]);
}

#[test]
fn a_shot_is_drawn_larger_or_smaller_as_its_radius_or_its_blast_changes() {
    let rules = "[horde.weapons.grenade]\nshot_model = 'ball'\nshot_size = 0.3";
    let (level, mut snapshot) = (modded(rules), a_run());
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
    assert_eq!(names(&view, &snapshot, &level), ["held blaster", "ball", "launcher", "cross", "held paw"]);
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
    let built_in = modded("").rules.horde.enemies.entries().len();
    let rules =
        "[items.health]\nmodel = 'turning.glb'\n".to_owned() + &(built_in..64).map(enemy).collect::<String>();
    let level = modded(&rules);
    let scene = static_scene(&level, &Cast::new(None, &a_run()));
    let model = |kind: usize| &scene.props[scene.crowd_looks[kind].prop as usize];
    assert_eq!(scene.crowd_looks.len(), 64);
    for (kind, look) in scene.crowd_looks.iter().enumerate().take(62).skip(built_in) {
        assert_eq!((look.gait.height, look.bounce, look.ear_bend), (kind as f32 / 8.0, 0.0, 0.0));
        let playbacks = &scene.playbacks[look.first_playback as usize..][..look.playbacks as usize];
        assert!(playbacks.iter().all(|it| Arc::ptr_eq(&it.rig, model(kind).rig().unwrap())), "{kind}");
    }
    assert_eq!((name(model(62)), scene.crowd_looks[62].bounce), ("still.glb", 1.0));
    assert!(Arc::ptr_eq(model(63), model(0)), "a missing file gives the bunny");
}

fn run_with(change: impl FnOnce(&mut HordeView)) -> Snapshot {
    let mut run = HordeView::default();
    change(&mut run);
    alone_in(ModeView::Horde(Box::new(run)))
}

fn elite(kind: &str, level: &Level) -> EliteView {
    EliteView {
        kind: level.rules.horde.enemies.id_of(kind).unwrap(),
        position: Vec3::NEG_Z * 30.0,
        facing: Vec2::Y,
        health: 1.0,
        age: 200,
        ..EliteView::default()
    }
}

fn instances_of(model: &str, view: &View, snapshot: &Snapshot, level: &Level) -> Vec<MeshInstance> {
    let scene = static_scene(level, &Cast::new(None, snapshot));
    let all = drawn(&frame(view, snapshot, level), &scene);
    all.into_iter().filter(|(prop, _)| name(prop) == model).map(|(_, instance)| instance).collect()
}

#[test]
fn an_elite_may_have_any_model_and_a_crowd_an_elites() {
    let level = modded(
        "[horde.enemies.ram]\nmodel = 'moving.glb'\n[horde.enemies.thumper]\nmodel = 'bunny'\n\
         [horde.enemies.moon]\nmodel = 'missing.glb'\n[horde.enemies.small]\nmodel = 'digger'\n\
         [horde.enemies.large]\nmodel = 'turning.glb'",
    );
    let scene = static_scene(&level, &Cast::new(None, &a_run()));
    for (kind, model, parts) in
        [("ram", "moving.glb", 1), ("thumper", "bunny", 1), ("moon", "bunny", 1), ("digger", "digger", 5)]
    {
        let snapshot = run_with(|run| run.elites.push(elite(kind, &level)));
        let mut all = drawn(&frame(&View::default(), &snapshot, &level), &scene);
        all.retain(|(prop, _)| name(prop) == model);
        assert_eq!(all.len(), parts, "{kind}");
        if let Some(rig) = all[0].0.rig() {
            assert!(Arc::ptr_eq(rig, &scene.playbacks[all[0].1.playback as usize].rig));
        }
    }
    let small = &scene.props[scene.crowd_looks[0].prop as usize];
    assert!(name(small) == "digger" && small.impostor.is_some());
}

#[test]
fn each_weak_point_is_drawn_where_the_rules_have_it_and_shows_from_the_front() {
    let level = modded("");
    let enemies = &level.rules.horde.enemies;
    for (id, def) in enemies.iter().filter(|(_, def)| def.is_elite()) {
        let (kind, elite) = (enemies.name_of(id), elite(enemies.name_of(id), &level));
        let (centre, _) = elite.weak_point(def).unwrap();
        let targets =
            instances_of("target", &View::default(), &run_with(|run| run.elites.push(elite)), &level);
        assert_eq!(Vec::from_iter(targets.iter().map(|it| it.position)), [centre], "{kind}");

        let (Asset::BuiltIn(model), Some(point)) = (def.model, &def.weak_point) else { panic!("{kind}") };
        let front = Vec3::new(0.0, point.up, -point.forward - 0.9 * point.radius);
        let sight = crate::geom::Ray::between(Vec3::new(0.0, 0.2, -3.0), front);
        let body = models::figure(model).unwrap().whole_model();
        assert!(body.triangles().all(|triangle| triangle.crossed_by(sight).is_none()), "{kind}");
    }
}

#[test]
fn an_elite_rises_from_the_ground_flashes_when_hit_and_is_hidden_while_it_tunnels() {
    let (level, mut view) = (modded(""), View::default());
    let mut digger = EliteView { age: 0, ..elite("digger", &level) };
    let mut hull_after = |ticks: u32, change: fn(&mut EliteView)| {
        change(&mut digger);
        for _ in 0..ticks {
            digger.age += 1;
            observe(&mut view, &run_with(|run| run.elites.push(digger)), &[], &level);
        }
        instances_of("digger", &view, &run_with(|run| run.elites.push(digger)), &level).first().copied()
    };
    assert!(hull_after(10, |_| {}).unwrap().position.y < -3.0);
    let risen = hull_after(90, |_| {}).unwrap();
    assert_eq!(risen.position.y, 0.0);
    assert_ne!(hull_after(1, |it| it.health = 0.9).unwrap().tint, risen.tint);
    assert_eq!(hull_after(30, |_| {}).unwrap().tint, risen.tint);
    assert_eq!(hull_after(30, |it| it.is_underground = true), None);
}

#[test]
fn a_mark_lies_on_the_ground_along_the_edge_of_what_its_attack_strikes() {
    let level = level::load(Files::built_in("downs.level")).level;
    let ground = |at: Vec3| at.with_y(level.world.as_ref().unwrap().ground_height(at));
    let scene = static_scene(&modded(""), &Cast::default());
    let fence = scene.props.iter().position(|prop| name(prop) == "fence").unwrap();
    let attacks = &level.rules.horde.attacks;
    for (attack, def) in attacks.iter().filter(|(_, def)| def.kind != AttackKind::Call) {
        let (from, to) = (ground(Vec3::new(20.0, 0.0, -30.0)), ground(Vec3::new(0.0, 0.0, -10.0)));
        let hazard = Hazard { attack, from, to, age: 10, ..Hazard::default() };
        let frame = frame(&View::default(), &run_with(|run| run.hazards.push(hazard)), &level);
        let posts = &frame.instances[fence];
        assert_eq!(posts.is_empty(), def.kind == AttackKind::Shockwave, "{}", attacks.name_of(attack));
        for post in posts.iter().map(|it| it.position) {
            assert!(hazard.clearance(post, def).abs() < 0.01 && post.y > ground(post).y - 0.05);
        }
    }
}

#[test]
fn a_clump_of_more_carrots_is_larger() {
    let clump = |carrots| Clump { id: 0, at: Vec3::NEG_Z * 20.0, carrots, drawn_to: None };
    let snapshot = run_with(|run| run.carrots = [5.0, 50.0, 500.0].map(clump).into());
    let bunches = instances_of("carrots", &View::default(), &snapshot, &modded(""));
    assert!(bunches.len() == 3 && bunches.is_sorted_by(|a, b| a.scale < b.scale));
}

#[test]
fn no_number_of_blasts_hides_much_of_the_screen() {
    let (level, snapshot) = (modded(""), a_run());
    for weapon in level.rules.horde.weapons.iter().map(|(id, _)| Some(id)) {
        let mut view = View::default();
        let blasts =
            [8.0, 16.0, 32.0].map(|far| Event::Blasted { at: Vec3::NEG_Z * far, radius: 12.0, weapon });
        (0..30).for_each(|_| observe(&mut view, &snapshot, &blasts, &level));
        let frame = frame(&view, &snapshot, &level);
        let coverage = |it: &crate::scene::Sprite| {
            it.colour[3] * (it.radius / it.centre.distance(frame.camera.eye)).powi(2)
        };
        let total: f32 = frame.sprites.iter().map(coverage).sum();
        assert!(total > 0.0 && total < 1.1 * effects::MAX_COVERAGE, "{weapon:?}: {total}");
    }
}

#[test]
fn only_a_victory_has_fireworks_and_confetti() {
    let level = modded("");
    for (outcome, is_festive) in [(Outcome::Won, true), (Outcome::Lost, false), (Outcome::Playing, false)] {
        let (mut view, snapshot) = (View::default(), Snapshot { outcome, ..a_run() });
        (0..ticks(2.0)).for_each(|_| observe(&mut view, &snapshot, &[], &level));
        for model in ["star", "confetti"] {
            assert_eq!(instances_of(model, &view, &snapshot, &level).len() > 50, is_festive);
        }
    }
}
