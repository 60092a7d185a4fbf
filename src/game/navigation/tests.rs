//! Paths, generated spawn points, and the warnings of `check`.

use super::flood_fill::MAX_NODES;
use super::*;
use crate::game::LoadedLevel;
use crate::game::movement::CharacterController;
use crate::game::testing::*;
use crate::level::built_in_levels;

const YARD: &str = "p -5 -1 -5  5 0 5\nf 0 0 0\n";

/// The kinds of edge on the path from the first start to `goal`, without the walks.
fn leaps_to(text: &str, goal: Vec3) -> Option<Vec<EdgeKind>> {
    let navigation = NavGraph::build(&level(text));
    let is_there = |&node: &usize| navigation.nodes[node].position.distance(goal) < 1.0;
    let to = navigation.nodes_near(goal, 1).into_iter().find(is_there)?;
    let path = navigation.find_path(navigation.starts[0]?, to, &[], &[])?;
    Some(path.iter().map(|edge| edge.kind).filter(|&kind| kind != EdgeKind::Walk).collect())
}

/// To a second yard, `gap` metres beyond the first and `rise` metres above it.
fn leaps_across(gap: f32, rise: f32) -> Option<Vec<EdgeKind>> {
    let corner = Vec3::new(5.0 + gap, rise, -5.0);
    let text = YARD.to_owned() + &platform(corner, corner + Vec3::new(10.0, -9.0, 10.0));
    leaps_to(&text, corner + Vec3::new(5.0, 0.0, 5.0))
}

#[test]
fn steps_are_walked_and_ledges_and_gaps_are_jumped() {
    assert_eq!(leaps_across(0.0, 0.5), Some(vec![]));
    for (gap, rise) in [(0.0, 1.3), (2.0, 0.0), (3.0, 1.0), (4.0, 0.0), (5.0, -4.0)] {
        assert_eq!(leaps_across(gap, rise), Some(vec![EdgeKind::Jump]), "{gap} across and {rise} up");
    }
    assert_eq!(leaps_across(0.0, -6.0), Some(vec![EdgeKind::Drop]));
}

#[test]
fn what_no_body_could_jump_has_no_edge() {
    assert_eq!([leaps_across(0.0, 2.2), leaps_across(9.0, 0.0)], [None, None]);
}

#[test]
fn a_door_or_a_plank_is_found_wherever_it_lies_on_the_grid() {
    for z in (0..10).map(|i| i as f32 / 10.0) {
        let door = format!("p 2 0 -5  2.3 4 {z}\np 2 0 {}  2.3 4 5", z + 0.9);
        assert_eq!(leaps_to(&format!("{YARD}{door}"), Vec3::X * 4.0), Some(vec![]), "door at {z}");
        let plank = format!("p 5 -1 {z}  20 0 {}\np 20 -1 -5  30 0 5", z + 0.5);
        assert!(leaps_to(&format!("{YARD}{plank}"), Vec3::X * 25.0).is_some(), "plank at {z}");
    }
}

#[test]
fn a_bridge_and_the_ground_under_it_both_have_nodes() {
    let text = format!("{YARD}p -5 0 -1  -4 1.2 1\np -4 2.2 -1  4 2.4 1");
    assert_eq!(leaps_to(&text, Vec3::X * 3.0), Some(vec![]));
    assert_eq!(leaps_to(&text, Vec3::new(3.0, 2.4, 0.0)), Some(vec![EdgeKind::Jump; 2]));
}

fn generated_spawns(text: &str) -> Vec<Vec3> {
    let positions: Vec<Vec3> = load_level(text).spawns().iter().skip(1).map(|start| start.position).collect();
    assert_eq!(positions.len(), 15);
    positions
}

#[test]
fn found_starts_are_not_on_the_roof_or_outside_the_walls() {
    assert!(generated_spawns(CLOSED_ROOM).iter().all(|at| at.y == 0.0 && at.abs().max_element() < 18.0));
}

#[test]
fn found_starts_are_not_where_there_is_no_way_back() {
    assert!(generated_spawns(TERRACE).iter().all(|at| at.y == 0.0));
    assert!(generated_spawns(&terrace_with_stairs()).iter().any(|at| at.y < -3.0));
}

#[test]
fn a_huge_level_is_flooded_only_as_far_as_the_budget() {
    let loaded = LoadedLevel::new(level("world flat size=100000\nf 0 0 0\nf 40000 0 0"));
    assert!((MAX_NODES..MAX_NODES + 100).contains(&loaded.navigation().nodes.len()));
    let problems = loaded.navigation().problems(&loaded.level);
    assert!(matches!(&problems[..], [only] if only.message.starts_with("navigation stopped at its limit")));
}

#[test]
fn a_dense_level_is_flooded_only_as_far_as_the_budget() {
    let navigation = NavGraph::build(&level(&FLOOR.repeat(10_000)));
    assert!(!navigation.is_complete && navigation.nodes.len() < 200);
}

#[test]
fn a_gap_wider_than_a_body_is_never_taken_for_a_walk() {
    for i in 0..12 {
        assert_eq!(leaps_across(0.7 + 0.05 * i as f32, 0.0), Some(vec![EdgeKind::Jump]), "{i}");
    }
}

fn warnings(level: &Level) -> Vec<(u32, String)> {
    NavGraph::build(level)
        .problems(level)
        .into_iter()
        .map(|problem| (problem.line, problem.message))
        .collect()
}

#[test]
fn a_start_that_cannot_be_reached_or_left_is_warned_of() {
    let cases = [
        ("f 30 0 0", "has no ground under it"),
        ("f 30 0 0\np 25 -1 -5  35 0 5", "cannot be reached from the first start"),
        ("f 10 -6 0\np 5 -9 -5  15 -6 5", "cannot be left for the first start"),
        ("f 30 0 0\np 29.8 -1 -0.2  30.2 0 0.2", "cannot be left"),
    ];
    for (lines, cause) in cases {
        assert_eq!(warnings(&level(&format!("{YARD}{lines}"))), [(3, format!("this start {cause}"))]);
    }
}

#[test]
fn a_start_that_is_only_near_another_is_judged_by_its_own_side_of_the_wall() {
    let text = "world enclosed size=10\np 0.02 0 -5  0.03 7 5\nf -0.3 0 0\nf 0.35 0 0";
    assert_eq!(warnings(&level(text)), [(4, "this start cannot be reached from the first start".to_owned())]);
}

#[test]
fn every_built_in_level_is_flooded_whole_and_joins_its_starts() {
    for name in built_in_levels() {
        let loaded = load_built_in(name);
        // Horde's maps need no graph for it. Other modes keep to the part round the start.
        let is_for_horde = crate::level::FULL_SIZE_MAPS.contains(&name);
        assert_eq!(loaded.navigation().is_complete, !is_for_horde, "{name}");
        assert_eq!(loaded.navigation().problems(&loaded.level), [], "{name}");
    }
}

#[test]
fn a_dense_mesh_is_navigated_in_a_simplified_form_with_its_doorway_open() {
    // A wall across the yard, of triangles 5 cm wide, with a gap of 1.2 m in the middle.
    let cells =
        (-100..100).filter(|x: &i32| !(-12..12).contains(x)).flat_map(|x| (0..60).map(move |y| (x, y)));
    let wall = cells.flat_map(|(x, y)| {
        let at = |dx, dy| Vec3::new((x + dx) as f32, (y + dy) as f32, -40.0) * 0.05;
        [[at(0, 0), at(1, 0), at(1, 1)], [at(0, 0), at(1, 1), at(0, 1)]].map(crate::geom::Triangle)
    });
    let level = level_with(&format!("{YARD}f 4 0 -4\nm shape.obj\ne 0 0 0"), &wall.collect::<Vec<_>>());
    let simplified = level.collision.simplified(MESH_ERROR).unwrap();
    assert!(simplified.count_primitives(level.bounds) * 50 < level.collision.count_primitives(level.bounds));
    let graph = NavGraph::build(&level);
    let path = graph.find_path(graph.starts[0].unwrap(), graph.starts[1].unwrap(), &[], &[]).unwrap();
    let at_wall =
        path.iter().map(|edge| graph.nodes[edge.to].position).filter(|at| (at.z + 2.0).abs() < 0.25);
    assert!(at_wall.map(|at| at.x.abs()).reduce(f32::max).is_some_and(|x| x < 0.6));
    let positions = |graph: &NavGraph| graph.nodes.iter().map(|node| node.position).collect::<Vec<_>>();
    let full = positions(&NavGraph::build_unsimplified(&level));
    assert_eq!(positions(LoadedLevel::navigating_full_meshes(level).navigation()), full);
    assert!(load_built_in("meadow").level.collision.simplified(MESH_ERROR).is_none());
}

#[test]
fn pads_and_teleporters_are_edges_if_they_deliver() {
    let (island, goal) = ("p 30 5 -5  40 6 5\n", Vec3::new(38.0, 6.0, 0.0));
    for (more, expected) in [
        ("", None),
        ("pad 3 0 0  34 6 0", Some(vec![EdgeKind::Ride(0)])),
        ("teleport 3 0 0  34 9 0", Some(vec![EdgeKind::Ride(0)])),
        ("pad 3 0 0  34 6 0\np 15 -9 -9  16 40 9", None),
    ] {
        assert_eq!(leaps_to(&format!("{YARD}{island}{more}"), goal), expected, "{more}");
    }
}

#[test]
fn a_path_takes_a_teleporter_that_lies_the_other_way_and_goes_round_one_that_does_not_help() {
    let hall = "p -9 -1 -5  60 0 5\nf 0 0 0\n";
    assert_eq!(
        leaps_to(&format!("{hall}teleport -5 0 0  55 0 0"), Vec3::X * 58.0),
        Some(vec![EdgeKind::Ride(0)])
    );
    let navigation = NavGraph::build(&level(&format!("{hall}teleport 9 0 0  -5 0 0\nhurt 20 0 -3  22 1 5")));
    let path = navigation.find_path(0, navigation.nodes_near(Vec3::X * 30.0, 1)[0], &[], &[]).unwrap();
    assert!(navigation.nodes.iter().filter(|node| node.is_trap).count() > 20);
    assert!(path.iter().all(|edge| edge.kind == EdgeKind::Walk && !navigation.nodes[edge.to].is_trap));
}

#[test]
fn a_graph_that_stops_at_its_limit_is_warned_of() {
    for text in ["p -300 -1 -300  300 0 300\nf 0 0 0", "world flat size=900\nf -400 0 0\nf 400 0 0"] {
        let warnings = warnings(&level(text));
        assert!(
            matches!(&warnings[..], [(0, cause)] if cause.starts_with("navigation stopped at its limit"))
        );
    }
}

#[test]
fn every_built_in_pad_and_teleporter_delivers_where_it_says() {
    for name in built_in_levels() {
        let level = &load_built_in(name).level;
        for ride in level.triggers.rides() {
            let landing = traversal::ride_landing(ride, &CharacterController::for_level(level));
            assert!(
                landing.is_some_and(|at| at.distance(ride.to) < 1.0),
                "{name}: {} to {landing:?}",
                ride.from
            );
        }
    }
}

#[test]
fn a_trigger_that_cannot_work_is_warned_of_at_its_line() {
    const ROOF: &str = "\np -4 3 -4  4 3.5 4";
    const BOX: &str = "\np 2 0 2  5 6 5";
    let cases = [
        (format!("pad 2 0 2  0 3.5 -3{ROOF}"), "pad cannot throw a player to its target"),
        ("pad 2 4 2  0 0 -3".to_owned(), "pad cannot be stepped on"),
        ("pad 2 0 2  30 0 0".to_owned(), "pad throws a player out of the level"),
        (format!("item rail 3 1 3{BOX}"), "item is inside something solid"),
        (format!("item rail 3 1 3 ground\nitem health -3 0 -3{BOX}"), "item is inside something solid"),
        (format!("flag blue 3 0 3{BOX}"), "flag is inside something solid"),
        ("item rail 90 0 0\nworld flat size=20".to_owned(), "item is out of the world"),
        ("teleport 2 0 2  900 0 0\nworld flat size=20".to_owned(), "teleporter leads out of the world"),
        ("teleport 2 0 2  30 0 0".to_owned(), "teleporter has no ground under its exit"),
        ("teleport 2 0 2  30 0 0\np 20 -9 -9  40 9 9".to_owned(), "teleporter leads into something solid"),
    ];
    for (lines, cause) in cases {
        assert_eq!(warnings(&level(&format!("{YARD}{lines}"))), [(3, format!("this {cause}"))]);
    }
    let sound = "pad 2 0 2  -3 0 -3\nitem rail 3 0 -3\nflag red -3 0 3\nteleport 4 0 0  -4 5 0";
    assert_eq!(warnings(&level(&format!("{YARD}{sound}"))), []);
}
