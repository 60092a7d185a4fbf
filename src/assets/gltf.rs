//! glTF 2.0: static meshes, node transforms, base colour and its texture.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gltf::accessor::{DataType, Dimensions};
use gltf::image::Source;
use gltf::mesh::Mode;
use gltf::{Accessor, Gltf, Primitive, Semantic};

use glam::{Affine2, Mat3, Mat4, Vec2, Vec3};

use super::text::Parsed;
use super::triangle_soup::{
    MAX_COORDINATE, MAX_TRIANGLES, NO_NORMAL, NO_UV, TriangleSoup, too_many_triangles,
};
use super::{Blob, Loader, Problem, Texture, Vertex, pack_colour};

pub fn read(loader: &mut Loader, name: &str, bytes: &[u8]) -> TriangleSoup {
    let file = loader.files.display(name);
    let mut reader = Reader {
        loader,
        name,
        file: &file,
        buffers: Vec::new(),
        textures: BTreeMap::new(),
        soup: TriangleSoup::default(),
    };
    let result = reader.document(bytes);
    reader.loader.report_if_err(result);
    reader.soup
}

struct Reader<'a> {
    loader: &'a mut Loader,
    name: &'a str,
    file: &'a str,
    buffers: Vec<Arc<[u8]>>,
    textures: BTreeMap<usize, Option<Arc<Texture>>>,
    soup: TriangleSoup,
}

impl Reader<'_> {
    fn error(&self, cause: impl std::fmt::Display) -> Box<Problem> {
        let help = "export it again as plain glTF 2.0, without compression";
        Problem::in_file(self.file, format!("this glTF cannot be read: {cause}")).help(help).into()
    }

    fn document(&mut self, bytes: &[u8]) -> Parsed<()> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut gltf = self.parse(bytes)?;
        let primitives = scene_primitives(&gltf.document);
        let corners = |primitive: &Primitive| {
            let count = primitive
                .indices()
                .or(primitive.get(&Semantic::Positions))
                .map_or(0, |accessor| accessor.count());
            count.saturating_mul(if primitive.mode() == Mode::Triangles { 1 } else { 3 })
        };
        if primitives.iter().map(|(primitive, _)| corners(primitive)).fold(0, usize::saturating_add) / 3
            > MAX_TRIANGLES
        {
            return Err(too_many_triangles(self.file).into());
        }
        for buffer in gltf.document.buffers() {
            let bytes = match buffer.source() {
                gltf::buffer::Source::Bin => gltf.blob.take().unwrap_or_default().into(),
                gltf::buffer::Source::Uri(uri) => self.fetch(uri)?,
            };
            self.buffers.push(bytes);
        }
        primitives.iter().try_for_each(|(primitive, transform)| self.primitive(primitive, *transform))
    }

    /// The `gltf` crate's validation panics on some input, so those cases are checked first.
    fn parse(&self, bytes: &[u8]) -> Parsed<Gltf> {
        if bytes.starts_with(b"glTF") && bytes.get(8..12) != Some(&(bytes.len() as u32).to_le_bytes()) {
            return Err(self.error("it is not as long as its header says"));
        }
        let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(|error| {
            let line = if let gltf::Error::Deserialize(json) = &error { json.line() as u32 } else { 0 };
            Problem { line, ..*self.error(error) }
        })?;
        let mut json = document.into_json();
        for image in &mut json.images {
            if image.uri.is_none() && image.buffer_view.is_none() {
                return Err(self.error("an image has neither a file nor data"));
            }
            // The crate requires a MIME type, but the decoder detects the format from the bytes.
            image.mime_type = Some(gltf::json::image::MimeType("image/png".to_owned()));
        }
        let attributes =
            json.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|p| p.attributes.values());
        if attributes.map(|index| index.value()).max() >= Some(json.accessors.len()) {
            return Err(self.error("a mesh names an accessor that is not there"));
        }
        Ok(Gltf { document: gltf::Document::from_json(json).map_err(|error| self.error(error))?, blob })
    }

    fn fetch(&mut self, uri: &str) -> Parsed<Arc<[u8]>> {
        if let Ok(url) = data_url::DataUrl::process(uri) {
            return Ok(url.decode_to_vec().map_err(|error| self.error(error))?.0.into());
        }
        let (name, bytes) = self.loader.read_referenced(self.name, &unescaped(uri));
        bytes.map(Arc::from).map_err(|error| {
            self.loader.unreadable(&name, &error, &|m| Problem::in_file(self.file, m)).into()
        })
    }

    /// Each image is read once, however many faces use it.
    fn texture(&mut self, image: gltf::Image) -> Parsed<Option<Arc<Texture>>> {
        if let Some(known) = self.textures.get(&image.index()) {
            return Ok(known.clone());
        }
        let file = self.file;
        let name = format!("{} image {}", self.name, image.index());
        let problem_at = |message| Problem::in_file(file, message);
        let texture = match image.source() {
            Source::Uri { uri, .. } if !uri.starts_with("data:") => {
                self.loader.texture(self.name, &unescaped(uri), &problem_at)
            }
            Source::Uri { uri, .. } => {
                let bytes = Blob::new(self.fetch(uri)?);
                self.loader.texture_from(&name, Ok(&bytes), &problem_at)
            }
            Source::View { view, .. } => {
                let bytes = Blob::new(self.view(&view)?);
                self.loader.texture_from(&name, Ok(&bytes), &problem_at)
            }
        };
        self.textures.insert(image.index(), texture.clone());
        Ok(texture)
    }

    fn view(&self, view: &gltf::buffer::View) -> Parsed<&[u8]> {
        let bytes = self.buffers[view.buffer().index()].get(view.offset()..);
        bytes.and_then(|bytes| bytes.get(..view.length())).ok_or_else(|| self.error("a buffer is too short"))
    }

    /// The crate's readers panic on an accessor of the wrong type or size, so each is checked first.
    fn validate_accessor(
        &self,
        accessor: Option<Accessor>,
        types: &[DataType],
        shapes: &[Dimensions],
    ) -> Parsed<()> {
        let Some(accessor) = accessor else { return Ok(()) };
        let is_in_bounds = match accessor.view().filter(|_| accessor.sparse().is_none()) {
            None => false,
            Some(view) => {
                let stride = view.stride().unwrap_or(accessor.size());
                let last = accessor.count().checked_sub(1).and_then(|last| last.checked_mul(stride));
                let end =
                    last.and_then(|last| last.checked_add(accessor.offset())?.checked_add(accessor.size()));
                stride >= accessor.size()
                    && end.is_some_and(|end| end <= view.length())
                    && self.view(&view).is_ok()
            }
        };
        if is_in_bounds && types.contains(&accessor.data_type()) && shapes.contains(&accessor.dimensions()) {
            return Ok(());
        }
        let index = accessor.index();
        Err(self.error(format_args!("accessor {index} is sparse, cut short or of the wrong kind")))
    }

    fn primitive(&mut self, primitive: &Primitive, transform: Mat4) -> Parsed<()> {
        use {DataType::*, Dimensions as D};
        let info = primitive.material().pbr_metallic_roughness().base_color_texture();
        let uv_set = info.as_ref().map_or(0, |info| info.tex_coord());
        self.validate_accessor(primitive.indices(), &[U8, U16, U32], &[D::Scalar])?;
        self.validate_accessor(primitive.get(&Semantic::Positions), &[F32], &[D::Vec3])?;
        self.validate_accessor(primitive.get(&Semantic::Normals), &[F32], &[D::Vec3])?;
        self.validate_accessor(primitive.get(&Semantic::TexCoords(uv_set)), &[U8, U16, F32], &[D::Vec2])?;
        self.validate_accessor(primitive.get(&Semantic::Colors(0)), &[U8, U16, F32], &[D::Vec3, D::Vec4])?;

        let vertices = self.vertices(primitive, transform, uv_set);
        if !vertices.iter().all(|vertex| vertex.position.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()) {
            return Err(self.error("a vertex is not at a finite place"));
        }
        let indices: Vec<u32> =
            match primitive.reader(|buffer| Some(&self.buffers[buffer.index()])).read_indices() {
                Some(indices) => indices.into_u32().collect(),
                None => (0..vertices.len() as u32).collect(),
            };
        if indices.iter().any(|&index| index as usize >= vertices.len()) {
            return Err(self.error("a face names a vertex that is not there"));
        }
        let texture = match info.map(|info| info.texture()) {
            Some(texture) => self.texture(texture.source())?,
            None => None,
        };
        let mirrored = transform.determinant() < 0.0;
        let faces =
            faces(primitive.mode(), &indices).map(|[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
        self.soup.corners(&texture).extend(faces.flatten().map(|index| vertices[index as usize]));
        Ok(())
    }

    fn vertices(&self, primitive: &Primitive, transform: Mat4, uv_set: u32) -> Vec<Vertex> {
        let material = primitive.material();
        let surface = material.pbr_metallic_roughness();
        let tint = Vec3::from_slice(&surface.base_color_factor());
        let emissive = if material.emissive_texture().is_some() {
            Vec3::ZERO
        } else {
            material.emissive_factor().into()
        };
        let uv_transform = surface.base_color_texture().and_then(|info| {
            let transform = info.texture_transform()?;
            Some(Affine2::from_scale_angle_translation(
                transform.scale().into(),
                -transform.rotation(),
                transform.offset().into(),
            ))
        });
        let normal_matrix = Mat3::from_mat4(transform).inverse_or_zero().transpose();
        let reader = primitive.reader(|buffer| Some(&self.buffers[buffer.index()]));
        let mut normals = reader.read_normals().into_iter().flatten();
        let mut uvs = reader.read_tex_coords(uv_set).into_iter().flat_map(|uvs| uvs.into_f32());
        let mut colours = reader.read_colors(0).into_iter().flat_map(|colours| colours.into_rgb_f32());
        let vertex = |position: [f32; 3]| Vertex {
            position: transform.transform_point3(position.into()),
            normal: normals
                .next()
                .map_or(NO_NORMAL, |n| (normal_matrix * Vec3::from(n)).normalize_or(NO_NORMAL)),
            uv: uvs
                .next()
                .map_or(NO_UV, |uv| uv_transform.unwrap_or_default().transform_point2(Vec2::from(uv))),
            colour: pack_colour(colours.next().map_or(Vec3::ONE, Vec3::from) * tint, emissive.max_element()),
        };
        reader.read_positions().into_iter().flatten().map(vertex).collect()
    }
}

fn unescaped(uri: &str) -> std::borrow::Cow<'_, str> {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy()
}

/// Each node is visited once, so a cycle of nodes still terminates.
fn scene_primitives(document: &gltf::Document) -> Vec<(Primitive<'_>, Mat4)> {
    let Some(scene) = document.default_scene().or(document.scenes().next()) else {
        return document.meshes().flat_map(|mesh| mesh.primitives()).map(|p| (p, Mat4::IDENTITY)).collect();
    };
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut seen, mut primitives) = (BTreeSet::new(), Vec::new());
    while let Some((node, parent)) = pending.pop().filter(|_| primitives.len() <= MAX_TRIANGLES) {
        if seen.insert(node.index()) {
            let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
            primitives
                .extend(node.mesh().into_iter().flat_map(|mesh| mesh.primitives()).map(|p| (p, transform)));
            pending.extend(node.children().map(|child| (child, transform)));
        }
    }
    primitives
}

fn faces(mode: Mode, indices: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    (0..indices.len().saturating_sub(2)).filter_map(move |i| match mode {
        Mode::Triangles if i % 3 == 0 => Some([indices[i], indices[i + 1], indices[i + 2]]),
        Mode::TriangleStrip => Some([indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]]),
        Mode::TriangleFan => Some([indices[0], indices[i + 1], indices[i + 2]]),
        _ => None,
    })
}
