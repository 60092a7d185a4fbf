//! Level-editing aids: debug lines for a grid, the collision shapes and the navigation graph, and picking.

use glam::Vec3;

use crate::game::LoadedLevel;
use crate::game::navigation::{EdgeKind, NavGraph};
use crate::geom::{Aabb, Ray, Shape, Triangle};
use crate::level::Level;
use crate::scene::{Camera, Frame, LineVertex};

/// Lines are drawn within this many metres of the camera.
const RANGE: f32 = 24.0;
const MAX_LINE_VERTICES: usize = 120_000;

const GRID: [u8; 4] = [235, 235, 235, 0];
const SOLID: [u8; 4] = [255, 225, 60, 0];
const BLUE: [u8; 4] = [70, 170, 255, 0];
const ORANGE: [u8; 4] = [255, 130, 30, 0];

#[derive(Clone, Copy, Debug, Default)]
pub struct DebugDraw {
    pub grid: bool,
    pub solids: bool,
    pub routes: bool,
}

/// The result of picking: the surface point under the crosshair.
pub struct Pick {
    pub position: Vec3,
    /// The line of the level file, or 0 for the default ground.
    pub line: u32,
}

pub fn pick(level: &Level, camera: &Camera) -> Option<Pick> {
    let ray = Ray { from: camera.eye, delta: camera.aim.direction() * 2000.0 };
    level.pick(ray).map(|(hit, line)| Pick { position: hit.at, line })
}

impl Pick {
    /// An `e` or `f` line for a level file, at this point and with the camera's yaw.
    pub fn as_line(&self, keyword: char, camera: &Camera) -> String {
        let [x, y, z] = self.position.to_array().map(|part| (part * 100.0).round() / 100.0 + 0.0);
        let yaw = camera.aim.yaw.to_degrees().round() + 0.0;
        let scale = if keyword == 'e' { "  1" } else { "" };
        format!("{keyword} {x} {y} {z}  0 {yaw}deg 0{scale}")
    }
}

impl DebugDraw {
    pub fn draw(self, frame: &mut Frame, loaded: &LoadedLevel) {
        let (eye, vertices) = (frame.camera.eye, &mut frame.line_vertices);
        let mut line = |from: Vec3, to: Vec3, colour: [u8; 4]| {
            if vertices.len() < MAX_LINE_VERTICES {
                vertices.extend([from, to].map(|position| LineVertex { position, colour }));
            }
        };
        if self.grid {
            grid(&loaded.level, eye, &mut line);
        }
        if self.solids {
            collision_shapes(&loaded.level, eye, &mut line);
        }
        if self.routes {
            nav_graph(loaded, eye, &mut line);
        }
    }
}

/// Follows the terrain, or else the floor under the camera. The X axis is orange and the Z axis blue.
fn grid(level: &Level, eye: Vec3, line: &mut impl FnMut(Vec3, Vec3, [u8; 4])) {
    let floor =
        level.collision.cast(Ray { from: eye, delta: Vec3::NEG_Y * 200.0 }).map_or(0.0, |hit| hit.at.y);
    let terrain = level.world.as_ref().and_then(|world| world.terrain.as_ref());
    let on_ground = |at: Vec3| at.with_y(terrain.map_or(floor, |terrain| terrain.height(at)) + 0.01);
    let steps = || (-RANGE as i32..RANGE as i32).map(|step| step as f32);
    for at in steps().flat_map(|x| steps().map(move |z| eye.round() + Vec3::new(x, 0.0, z))) {
        line(on_ground(at), on_ground(at + Vec3::X), if at.z == 0.0 { ORANGE } else { GRID });
        line(on_ground(at), on_ground(at + Vec3::Z), if at.x == 0.0 { BLUE } else { GRID });
    }
}

fn collision_shapes(level: &Level, eye: Vec3, line: &mut impl FnMut(Vec3, Vec3, [u8; 4])) {
    let region = Aabb::centred(eye, Vec3::splat(RANGE));
    level.collision.visit(region, |solid| match &solid.shape {
        Shape::Box(bounds) => outline(*bounds, SOLID, line),
        Shape::Mesh(mesh, pose) | Shape::Clip(mesh, pose) => {
            mesh.visit(*pose, region, |triangle| edges(triangle, line))
        }
        Shape::Heightfield(field) => field.visit(region, |triangle| edges(triangle, line)),
    });
    level.triggers.hurt_zones.iter().for_each(|zone| outline(zone.bounds, ORANGE, line));
}

fn edges(Triangle(corners): Triangle, line: &mut impl FnMut(Vec3, Vec3, [u8; 4])) {
    (0..3).for_each(|corner| line(corners[corner], corners[(corner + 1) % 3], SOLID));
}

fn outline(bounds: Aabb, colour: [u8; 4], line: &mut impl FnMut(Vec3, Vec3, [u8; 4])) {
    let corners = bounds.corners();
    let edges = (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, corner | axis)));
    for (from, to) in edges.filter(|(from, to)| from != to) {
        line(corners[from], corners[to], colour);
    }
}

/// Walks are blue lines, drops white, and jumps orange arcs. Draws nothing until the graph is built.
fn nav_graph(loaded: &LoadedLevel, eye: Vec3, line: &mut impl FnMut(Vec3, Vec3, [u8; 4])) {
    let Some(NavGraph { nodes, .. }) = loaded.navigation_if_built() else { return };
    for node in nodes.iter().filter(|node| node.position.distance(eye) < 1.5 * RANGE) {
        for edge in &node.edges {
            let [from, to] = [node, &nodes[edge.to]].map(|node| node.position + Vec3::Y * 0.1);
            let peak = from.midpoint(to).with_y(from.y + if edge.kind == EdgeKind::Jump { 1.4 } else { 0.0 });
            match edge.kind {
                EdgeKind::Walk | EdgeKind::Swim => line(from, from.midpoint(to), BLUE),
                EdgeKind::Ride(_) | EdgeKind::Lift { .. } => line(from, to, ORANGE),
                EdgeKind::Drop | EdgeKind::Jump => {
                    let colour = if edge.kind == EdgeKind::Jump { ORANGE } else { GRID };
                    line(from, peak, colour);
                    line(to, peak, colour);
                }
            }
        }
    }
}

#[test]
fn the_copied_line_loads_and_puts_a_start_on_the_spot() {
    let load = |text: &str| crate::level::load_text("test.level", text).without_errors().unwrap();
    let floor = "# a floor\np -9 -1 -9  9 2 9\n";
    let camera = Camera {
        eye: Vec3::new(0.0, 5.0, 0.0),
        aim: crate::geom::Aim::along(Vec3::new(1.0, -1.0, 0.0)),
        ..Camera::default()
    };
    let picked = pick(&load(floor), &camera).unwrap();
    assert_eq!((picked.line, picked.as_line('e', &camera).as_str()), (2, "e 3 2 0  0 90deg 0  1"));
    assert_eq!(
        load(&format!("{floor}{}", picked.as_line('f', &camera))).starts[0].position,
        Vec3::new(3.0, 2.0, 0.0)
    );
}
