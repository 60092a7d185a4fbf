//! Writes small Quake III maps and `.pk3` files for the tests. Lengths are in Quake's units, with Z up.
#![allow(dead_code, reason = "each test binary uses its own share of this")]

use std::io::{Cursor, Write};

use glam::Vec3;

pub const SOLID: u32 = 1;
const LAVA: u32 = 8;
const WATER: u32 = 0x20;
const PLAYER_CLIP: u32 = 0x1_0000;
const SKY: u32 = 4;
const NO_DRAW: u32 = 0x80;

/// The lumps, by their places in the header.
pub const ENTITIES: usize = 0;
const SHADERS: usize = 1;
const PLANES: usize = 2;
pub const MODELS: usize = 7;
pub const BRUSHES: usize = 8;
pub const SIDES: usize = 9;
pub const VERTICES: usize = 10;
pub const INDICES: usize = 11;
pub const FACES: usize = 13;
pub const LIGHTMAPS: usize = 14;
pub const LIGHT_GRID: usize = 15;
pub const FACE_BYTES: usize = 104;

pub const SCRIPT: &str = "// The arena's.
textures/test/sky
{
    surfaceparm sky
    skyParms - 512 -
    { map textures/test/blue.tga
      tcMod scroll 0.1 0 }
}
textures/test/water
{
    cull none
    {
        map textures/test/blue.tga
        blendFunc add
    }
}
";

#[derive(Clone, Default)]
pub struct Map {
    pub lumps: [Vec<u8>; 17],
    /// The corners of the model that is being built, and its first face and brush.
    model: (Vec<Vec3>, usize, usize),
}

impl Map {
    fn count(&self, lump: usize, size: usize) -> u32 {
        (self.lumps[lump].len() / size) as u32
    }

    fn put<T: bytemuck::Pod>(&mut self, lump: usize, items: &[T]) {
        self.lumps[lump].extend_from_slice(bytemuck::cast_slice(items));
    }

    /// Returns its index.
    pub fn shader(&mut self, name: &str, surface: u32, contents: u32) -> u32 {
        self.put(SHADERS, format!("{name:\0<64}").as_bytes());
        self.put(SHADERS, &[surface, contents]);
        self.count(SHADERS, 72) - 1
    }

    /// `pairs` are keys and values, with `|` between them.
    pub fn entity(&mut self, class: &str, pairs: &str) -> &mut Self {
        let words = Vec::from_iter(["classname", class].into_iter().chain(pairs.split_terminator('|')));
        let lines: String =
            words.chunks(2).map(|pair| format!("\"{}\" \"{}\"\n", pair[0], pair[1])).collect();
        self.put(ENTITIES, format!("{{\n{lines}}}\n").as_bytes());
        self
    }

    pub fn brush(&mut self, shader: u32, min: [i16; 3], max: [i16; 3]) -> &mut Self {
        let [min, max] = [min, max].map(|corner| Vec3::from(corner.map(f32::from)));
        self.put(BRUSHES, &[self.count(SIDES, 8), 6, shader]);
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            self.put(SIDES, &[self.count(PLANES, 16), shader]);
            let distance = if sign < 0.0 { -min[axis] } else { max[axis] };
            self.put(PLANES, &(Vec3::AXES[axis] * sign).extend(distance).to_array());
        }
        self.model.0.extend([min, max]);
        self
    }

    /// `kind` is 1 for a polygon and 2 for a patch. Each point comes with its texture coordinates.
    fn face(&mut self, shader: u32, kind: u32, points: &[(Vec3, [f32; 2])], normal: Vec3, indices: &[u32]) {
        let (vertex, index) = (self.count(VERTICES, 44), self.count(INDICES, 4));
        self.put(
            FACES,
            &[shader, u32::MAX, kind, vertex, points.len() as u32, index, indices.len() as u32, 0],
        );
        self.put(FACES, &[0_u32; 16]);
        self.put(FACES, &[3_u32, 3]);
        self.put(INDICES, indices);
        for &(position, uv) in points {
            self.put(VERTICES, &[&position.to_array()[..], &uv, &uv, &normal.to_array()].concat());
            self.put(VERTICES, &[64_u8, 64, 64, 255]);
            self.model.0.push(position);
        }
    }

    /// From the top left corner of its texture, as that is seen from the front.
    pub fn quad(&mut self, shader: u32, corner: [i16; 3], right: [i16; 3], down: [i16; 3]) -> &mut Self {
        let [corner, right, down] = [corner, right, down].map(|it| Vec3::from(it.map(f32::from)));
        let points = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
            .map(|[u, v]| (corner + right * u + down * v, [u, v]));
        self.face(shader, 1, &points, down.cross(right).normalize(), &[0, 1, 2, 0, 2, 3]);
        self
    }

    /// A brush whose top is drawn.
    pub fn block(&mut self, shader: u32, min: [i16; 3], max: [i16; 3]) -> &mut Self {
        self.brush(shader, min, max).quad(
            shader,
            [min[0], max[1], max[2]],
            [max[0] - min[0], 0, 0],
            [0, min[1] - max[1], 0],
        )
    }

    /// A hump 128 wide along X and Y, and 16 high.
    pub fn hump(&mut self, shader: u32, corner: [i16; 3]) -> &mut Self {
        let point = |index: u8| {
            let [x, y] = [index % 3, index / 3].map(f32::from);
            (
                Vec3::from(corner.map(f32::from))
                    + Vec3::new(64.0 * x, 64.0 * y, if x == 1.0 { 32.0 } else { 0.0 }),
                [x / 2.0, y / 2.0],
            )
        };
        self.face(shader, 2, &Vec::from_iter((0..9).map(point)), Vec3::Z, &[]);
        self
    }

    /// Ends the model that is being built, and gives it to an entity.
    pub fn finish(&mut self, class: &str, pairs: &str) -> &mut Self {
        let (faces, brushes) = (self.count(FACES, FACE_BYTES), self.count(BRUSHES, 12));
        let (points, face, brush) =
            std::mem::replace(&mut self.model, (Vec::new(), faces as usize, brushes as usize));
        let index = self.count(MODELS, 40);
        self.put(MODELS, &[Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap()));
        self.put(MODELS, &[face as u32, faces - face as u32, brush as u32, brushes - brush as u32]);
        self.entity(class, &format!("model|*{index}|{pairs}"))
    }

    /// A room 32 m square under a sky, with one of everything. Its floor is at 0.
    pub fn arena() -> Self {
        let mut map = Self::default();
        let stone = map.shader("textures/test/Stone", 0, SOLID);
        let sky = map.shader("textures/test/sky", SKY, SOLID);
        let water = map.shader("textures/test/water", 0, WATER);
        let [lava, clip, trigger] =
            [LAVA, PLAYER_CLIP, 0].map(|contents| map.shader("textures/common/hidden", NO_DRAW, contents));
        map.block(stone, [-512, -512, -16], [512, 512, 0]).brush(sky, [-512, -512, 384], [512, 512, 400]);
        map.quad(sky, [-512, -512, 384], [1024, 0, 0], [0, 1024, 0]);
        for side in [-528, 512] {
            map.brush(stone, [side, -512, 0], [side + 16, 512, 384]).brush(
                stone,
                [-512, side, 0],
                [512, side + 16, 384],
            );
        }
        // A ledge that only the pad reaches, and another that only the teleporter does.
        map.block(stone, [256, 256, 0], [512, 512, 160]).block(stone, [-512, 256, 0], [-256, 512, 160]);
        map.block(water, [-128, -512, 0], [0, -384, 96]).brush(lava, [64, -512, 0], [192, -384, 32]);
        map.brush(clip, [-400, -200, 0], [-392, -72, 384]).hump(stone, [256, -256, 0]);
        map.finish("worldspawn", "message|^1Test ^7arena|gridsize|512 512 256");
        map.brush(trigger, [96, 96, 0], [160, 160, 8]).finish("trigger_push", "target|top");
        map.brush(trigger, [-200, 64, 0], [-192, 160, 128]).finish("trigger_teleport", "target|ledge");
        map.brush(trigger, [448, -64, 0], [512, 0, 32]).finish("trigger_hurt", "dmg|2");
        map.block(stone, [-64, 400, 0], [64, 408, 128]).finish("func_door", "angle|-1|targetname|gate");
        map.block(stone, [100, 504, 32], [132, 512, 64]).finish("func_button", "angle|90|target|gate");
        map.block(stone, [-512, -512, 88], [-416, -416, 96]).finish("func_plat", "height|88");
        map.entity("target_position", "targetname|top|origin|290 290 260");
        map.entity("misc_teleporter_dest", "targetname|ledge|origin|-384 320 184|angle|90");
        map.entity("info_player_deathmatch", "origin|0 0 24|angle|90");
        map.entity("team_CTF_redspawn", "origin|-64 -128 24")
            .entity("team_CTF_bluespawn", "origin|64 -128 24");
        map.entity("team_CTF_redflag", "origin|400 400 200")
            .entity("team_CTF_blueflag", "origin|-400 440 200");
        map.entity("weapon_shotgun", "origin|0 128 90").entity("item_quad", "origin|0 256 40|spawnflags|1");
        map.entity("item_haste", "origin|0 -64 20").entity("item_health", "origin|0 64 20|notteam|1");
        // The light is red at the west end, and white elsewhere.
        for index in 0..3 * 3 * 2 {
            map.put::<u8>(
                LIGHT_GRID,
                &if index % 3 == 0 { [60, 1, 1, 0, 0, 0, 0, 0] } else { [30, 30, 30, 40, 40, 40, 0, 0] },
            );
        }
        map
    }

    /// With one lightmap, which leaves a texture as it is on the left, and halves it on the right.
    pub fn lit(mut self) -> Self {
        self.lumps[LIGHTMAPS] =
            (0..3 * 128 * 128).map(|at| if at / 3 % 128 < 64 { 64 } else { 32 }).collect();
        self
    }

    pub fn bsp(&self) -> Vec<u8> {
        let (mut header, mut offset) = (vec![u32::from_le_bytes(*b"IBSP"), 46], 144);
        for lump in &self.lumps {
            header.extend([offset, lump.len() as u32]);
            offset += lump.len() as u32;
        }
        [bytemuck::cast_slice(&header), &self.lumps.concat()[..]].concat()
    }
}

/// Each texel comes from its column.
pub fn tga(columns: &[[u8; 4]]) -> Vec<u8> {
    let (image, mut bytes) = (
        image::RgbaImage::from_fn(16, 16, |x, _| image::Rgba(columns[x as usize * columns.len() / 16])),
        Cursor::new(Vec::new()),
    );
    image.write_to(&mut bytes, image::ImageFormat::Tga).unwrap();
    bytes.into_inner()
}

pub fn pk3(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// What [`Map::arena`] needs, and some files that it does not.
pub fn textures_pk3() -> Vec<u8> {
    pk3(&[
        ("scripts/test.shader", SCRIPT.as_bytes()),
        ("scripts/other.shader", b"textures/other/a { }"),
        ("Textures/Test/stone.TGA", &tga(&[[200, 200, 200, 255]])),
        ("textures/test/blue.tga", &tga(&[[0, 0, 255, 255]])),
        ("textures/other/a.tga", &tga(&[[9; 4]])),
    ])
}
