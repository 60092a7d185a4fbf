//! Wavefront OBJ.

use std::collections::BTreeMap;

use glam::{DVec3, Vec2, Vec3};

use super::import::{Import, SceneNodes, origin_for};
use super::mtl::{Materials, Paint};
use super::text::{self, Line, Parsed, quoted};
use super::triangle_soup::{
    BYTES_PER_TRIANGLE, GroupId, MAX_COORDINATE, MAX_TRIANGLES, NO_NORMAL, NO_UV, TriangleSoup,
    too_many_triangles,
};
use super::{Loader, Vertex, linear_from_srgb, memory, pack_colour};

/// Triangulating takes quadratic time at worst, so a face's size is limited.
const MAX_FACE_CORNERS: usize = 50_000;

/// Statements that draw nothing here, and what they are.
const SKIPPED: [(&str, &str); 5] = [
    ("l", "lines"),
    ("p", "points"),
    ("curv", "curves"),
    ("curv2", "curves"),
    ("surf", "free-form surfaces"),
];

pub fn read(loader: &mut Loader, name: &str, bytes: &[u8]) -> Parsed<Import> {
    let file = loader.files.display(name);
    memory::ensure(&file, if str::from_utf8(bytes).is_ok() { 0 } else { 3 * bytes.len() })?;
    let text = text::decode(bytes);
    check_size(&file, &text)?;
    let mut materials = Materials::default();
    // Libraries come first, wherever they are named.
    for line in text::lines(&file, &text) {
        if let Some(keyword) =
            line.text.trim_start().get(..6).filter(|word| word.eq_ignore_ascii_case("mtllib"))
        {
            materials.read_libraries(loader, name, line, line.after(keyword));
        }
    }
    let mut obj = Obj { origin: origin(&text), ..Obj::default() };
    let (mut lines, mut skipped) = (text::lines(&file, &text), BTreeMap::new());
    while let Some(line) = lines.next()
        && !loader.problems.has_too_many_errors()
    {
        if line.number.is_multiple_of(1 << 16) {
            let offset = line.text.as_ptr().addr() - text.as_ptr().addr();
            loader.files.report_progress("Reading", name, offset as f32 / text.len() as f32);
        }
        let joined = continued(line, &mut lines);
        let line = Line { text: joined.as_deref().unwrap_or(line.text), ..line };
        let mut words = line.without_comment().split_whitespace();
        let Some(keyword) = words.next() else { continue };
        let is = |name: &str| keyword.eq_ignore_ascii_case(name);
        match () {
            () if is("v") => loader.report_if_err(obj.position(line, words)),
            () if is("vt") => loader.report_if_err(obj.texture_coordinate(line, words)),
            () if is("vn") => loader.report_if_err(obj.normal(line, words)),
            () if is("f") => loader.report_if_err(obj.face(line, words)),
            () if is("usemtl") => {
                (obj.paint, obj.group) = (materials.find(loader, line, line.after(keyword)), None)
            }
            () => {
                if let Some((_, what)) = SKIPPED.into_iter().find(|(name, _)| is(name)) {
                    skipped
                        .entry(what)
                        .or_insert_with(|| line.error(keyword, format!("{what} are not drawn")));
                }
            }
        }
    }
    for problem in skipped.into_values() {
        loader.report(problem.help("turn them into faces, or delete them").warning());
    }
    Ok(Import {
        soup: obj.soup,
        rig: None,
        scene: SceneNodes { origin: obj.origin, ..SceneNodes::default() },
    })
}

/// A quick count, so that a refusal does not wait for the parse.
fn check_size(file: &str, text: &str) -> Parsed<()> {
    let (mut triangles, mut vertices) = (0, 0);
    for line in text.as_bytes().split(|&byte| byte == b'\n' || byte == b'\r') {
        let starts_corner =
            |pair: &&[u8]| pair[0].is_ascii_whitespace() && matches!(pair[1], b'0'..=b'9' | b'-');
        match line.trim_ascii_start() {
            [b'f' | b'F', face @ ..] => {
                triangles += face.windows(2).filter(starts_corner).count().saturating_sub(2)
            }
            [b'v' | b'V', ..] => vertices += 1,
            _ => {}
        }
        if triangles > MAX_TRIANGLES {
            return Err(too_many_triangles(file).into());
        }
    }
    memory::ensure(file, triangles * BYTES_PER_TRIANGLE + vertices * 2 * size_of::<(Vec3, Option<Vec3>)>())
}

fn exact_position(mut words: Words) -> Option<DVec3> {
    let mut next = || text::parse_number::<f64>(words.next()?);
    Some(DVec3::new(next()?, next()?, next()?))
}

/// Survey coordinates run to millions of metres, where an `f32` has steps of half a metre.
fn origin(text: &str) -> DVec3 {
    let positions = || {
        text::lines("", text).filter_map(|line| {
            let mut words = line.without_comment().split_whitespace();
            words.next().filter(|keyword| keyword.eq_ignore_ascii_case("v")).and(exact_position(words))
        })
    };
    // Most models have a vertex near the origin at once, which spares them a second reading.
    if origin_for(positions().take(8)) == DVec3::ZERO { DVec3::ZERO } else { origin_for(positions()) }
}

/// Joins lines that end in a backslash.
fn continued<'a>(first: Line<'a>, rest: &mut impl Iterator<Item = Line<'a>>) -> Option<String> {
    let mut joined = first.without_comment().strip_suffix('\\')?.to_owned();
    for line in rest {
        joined.push(' ');
        joined.push_str(line.without_comment().trim_end_matches('\\'));
        if !line.without_comment().ends_with('\\') {
            break;
        }
    }
    Some(joined)
}

#[derive(Default)]
struct Obj {
    /// With optional vertex colours.
    positions: Vec<(Vec3, Option<Vec3>)>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    origin: DVec3,
    paint: Paint,
    /// The paint's group in the soup, from its first face on.
    group: Option<GroupId>,
    soup: TriangleSoup,
}

type Words<'a> = std::str::SplitWhitespace<'a>;

// A bad line still adds an element, so that later indices stay valid and cause no further errors.
impl Obj {
    fn position(&mut self, line: Line, words: Words) -> Parsed<()> {
        let far = (self.origin != DVec3::ZERO).then(|| words.clone()).and_then(exact_position);
        let position = |x, y, z| far.map_or(Vec3::new(x, y, z), |far| (far - self.origin).as_vec3());
        let parsed = line.numbers(words).and_then(|numbers| match numbers[..] {
            [x, y, z, ..] if Vec3::new(x, y, z).abs().max_element() > MAX_COORDINATE => {
                line.fail("", "this vertex is absurdly far away", "check the scale of the export")
            }
            [x, y, z, r, g, b, ..] => {
                let colour = Vec3::new(r, g, b);
                let colour = if colour.max_element() > 1.5 { colour / 255.0 } else { colour };
                Ok((position(x, y, z), Some(linear_from_srgb(colour))))
            }
            [x, y, z, ..] => Ok((position(x, y, z), None)),
            _ => line.fail("", "a vertex needs three numbers", "write `v x y z`"),
        });
        self.positions.push(*parsed.as_ref().unwrap_or(&(Vec3::ZERO, None)));
        parsed.map(drop)
    }

    fn texture_coordinate(&mut self, line: Line, words: Words) -> Parsed<()> {
        let parsed = line.numbers(words).and_then(|numbers| match numbers[..] {
            [u] => Ok(Vec2::new(u, 1.0)),
            [u, v, ..] => Ok(Vec2::new(u, 1.0 - v)),
            [] => line.fail("", "a texture coordinate needs a number or two", "write `vt u v`"),
        });
        self.uvs.push(*parsed.as_ref().unwrap_or(&NO_UV));
        parsed.map(drop)
    }

    fn normal(&mut self, line: Line, words: Words) -> Parsed<()> {
        let parsed = line.numbers(words).and_then(|numbers| match numbers[..] {
            [x, y, z, ..] => Ok(Vec3::new(x, y, z).normalize_or(NO_NORMAL)),
            _ => line.fail("", "a normal needs three numbers", "write `vn x y z`"),
        });
        self.normals.push(*parsed.as_ref().unwrap_or(&NO_NORMAL));
        parsed.map(drop)
    }

    fn face(&mut self, line: Line, words: Words) -> Parsed<()> {
        let corners = words.take(MAX_FACE_CORNERS + 1).map(|word| self.corner(line, word));
        let corners = corners.collect::<Parsed<Vec<_>>>()?;
        let group = *self.group.get_or_insert_with(|| self.soup.group(&self.paint.material, false));
        match corners.len() {
            0..3 => return line.fail("", "a face needs three corners", "write `f 1 2 3`"),
            3 => self.soup.add(group, corners.into_iter(), std::iter::empty()),
            4..=MAX_FACE_CORNERS => self.soup.add(
                group,
                triangulate(&corners).into_iter().map(|i| corners[i]),
                std::iter::empty(),
            ),
            _ => {
                return line.fail(
                    "",
                    "this face has more than the limit of 50,000 corners",
                    "triangulate it",
                );
            }
        }
        Ok(())
    }

    fn corner(&self, line: Line, word: &str) -> Parsed<Vertex> {
        let mut indices = word.split('/');
        let (position, colour) = look_up(line, indices.next().unwrap_or(word), &self.positions, "vertex")?;
        let [uv, normal] = [(); 2].map(|()| indices.next().filter(|index| !index.is_empty()));
        Ok(Vertex {
            position,
            uv: uv.map_or(Ok(NO_UV), |index| look_up(line, index, &self.uvs, "texture coordinate"))?,
            normal: normal.map_or(Ok(NO_NORMAL), |index| look_up(line, index, &self.normals, "normal"))?,
            colour: pack_colour(colour.unwrap_or(Vec3::ONE) * self.paint.colour, self.paint.is_unlit.into()),
        })
    }
}

/// Indices count from 1, or back from the end when negative.
fn look_up<T: Copy>(line: Line, index: &str, list: &[T], what: &str) -> Parsed<T> {
    let offset = index.parse::<isize>().ok().and_then(|index| match index {
        1.. => Some(index.unsigned_abs() - 1),
        _ => list.len().checked_sub(index.unsigned_abs()),
    });
    match offset.and_then(|offset| list.get(offset)) {
        Some(item) => Ok(*item),
        None => line.fail(
            index,
            format!("there is no {what} {}", quoted(index)),
            format!("{} come before this line, numbered from 1; is the file complete?", list.len()),
        ),
    }
}

/// Keeps the polygon's winding. A polygon with no area gives nothing.
fn triangulate(corners: &[Vertex]) -> Vec<usize> {
    let outline: Vec<_> = corners.iter().map(|corner| corner.position.as_dvec3()).collect();
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let normal: DVec3 = edges.map(|(a, b)| (a - outline[0]).cross(b - outline[0])).sum();
    let Some(normal) = normal.try_normalize() else { return Vec::new() };
    let (across, up) = normal.any_orthonormal_pair();
    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(outline.iter().map(|at| [at.dot(across), at.dot(up)]), &[], &mut indices);
    for face in indices.as_chunks_mut::<3>().0 {
        let [a, b, c] = face.map(|i| outline[i]);
        if (b - a).cross(c - a).dot(normal) < 0.0 {
            face.reverse();
        }
    }
    indices
}
