//! A glTF file's JSON and buffers, with checked access to both.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::Deref;

use serde_json::Value;

use super::compression;
use super::schema::Root;
use crate::assets::text::{Parsed, quoted};
use crate::assets::{Loader, Problem, memory};

pub const DRACO: &str = "KHR_draco_mesh_compression";
/// Many accessors can share one run of bytes, so a small file can stand for far more data than it holds.
const MAX_UNPACKED_BYTES: usize = 2 << 30;
const SUPPORTED_EXTENSIONS: [&str; 13] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];
/// An extension whose name has one of these changes only the look, so a file that requires it still loads.
const COSMETIC_EXTENSIONS: [&str; 7] =
    ["_materials_", "_texture_", "_packing_", "_technique", "_lights_", "KHR_node_", "KHR_animation_"];

fn unsupported_requirements<'a>(json: &'a Root) -> impl Iterator<Item = &'a String> {
    json.extensions_required.iter().filter(|name| !SUPPORTED_EXTENSIONS.contains(&name.as_str()))
}

/// The file's name is filled in when the problem is reported.
pub fn damaged(cause: impl Display) -> Box<Problem> {
    Problem::in_file("", format!("this glTF cannot be read: {cause}"))
        .help("export it again as glTF 2.0")
        .into()
}

pub fn past_limit(limit: &str) -> Box<Problem> {
    Problem::in_file("", format!("the model has more than the limit of {limit}")).help("simplify it").into()
}

pub fn draco() -> Box<Problem> {
    Problem::in_file("", "Draco compression is not supported")
        .help("export it again with compression off")
        .into()
}

pub fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Parsed<&'a T> {
    list.get(index).ok_or_else(|| damaged(format_args!("it names {what} that is not there")))
}

/// As in "node `Fan`", or "node 3" for one with no name.
pub fn label(kind: &str, name: &str, index: usize) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {}", quoted(name)) }
}

/// The JSON, and a GLB's binary chunk.
fn chunks(bytes: &[u8]) -> Parsed<(&[u8], &[u8])> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes), &[]));
    }
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    if word(4) == Some(1) {
        return Err(damaged("it is glTF 1.0"));
    }
    let chunk = |at: usize| bytes.get(at + 8..)?.get(..word(at)?);
    let json = chunk(12).filter(|_| word(8).is_some_and(|length| length <= bytes.len()));
    let json = json.ok_or_else(|| damaged("it is not as long as its header says"))?;
    Ok((json, chunk(20 + json.len()).unwrap_or_default()))
}

/// The result borrows from `tidied` if the JSON has to be written again.
pub fn parse<'a>(bytes: &'a [u8], tidied: &'a mut String) -> Parsed<(Root<'a>, &'a [u8])> {
    let (json, binary) = chunks(bytes)?;
    let objects = json.iter().filter(|&&byte| byte == b'{').count();
    memory::ensure("", 2 * json.len() + 2 * objects * size_of::<super::schema::Material>())?;
    let error = match serde_json::from_slice(json) {
        Ok(root) => return Ok((root, binary)),
        Err(error) => Box::new(Problem { line: error.line() as u32, ..*damaged(error) }),
    };
    memory::ensure("", 32 * json.len())?;
    let Ok(mut value) = serde_json::from_slice::<Value>(json) else { return Err(error) };
    if value["asset"]["version"].to_string().trim_matches('"').starts_with('1') {
        return Err(damaged("it is glTF 1.0"));
    }
    tidy(&mut value);
    // Reading the schema straight from a `Value` would compile all of it a second time.
    *tidied = value.to_string();
    Ok((serde_json::from_slice(tidied.as_bytes()).map_err(|_| error)?, binary))
}

/// Some exporters write `4.0` for an integer, or `null` for what they leave out.
fn tidy(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(tidy);
        }
        Value::Array(items) => items.iter_mut().for_each(tidy),
        _ => {
            if let Some(whole) = value.as_f64().filter(|&it| it == f64::from(it as u32)) {
                *value = (whole as u32).into();
            }
        }
    }
}

struct Buffer<'a> {
    /// A file that cannot be read is an error only if something needs it. A bundle lacks those that nothing did.
    bytes: Parsed<Box<dyn Deref<Target = [u8]> + 'a>>,
    file: Option<String>,
    is_used: Cell<bool>,
}

impl<'a> Buffer<'a> {
    fn within_model(bytes: impl Deref<Target = [u8]> + 'a) -> Self {
        Self { bytes: Ok(Box::new(bytes)), file: None, is_used: Cell::new(false) }
    }

    fn from_file(loader: &mut Loader, model: &str, uri: &str) -> Self {
        let (name, bytes) = loader.read_referenced(model, &unescaped(uri));
        let bytes = match bytes {
            Ok(bytes) => Ok(Box::new(bytes) as _),
            Err(error) => Err(loader.unreadable(&name, &error, &|it| Problem::in_file("", it)).into()),
        };
        Self { bytes, file: Some(name), is_used: Cell::new(false) }
    }
}

pub struct Document<'a> {
    pub json: Root<'a>,
    buffers: Vec<Buffer<'a>>,
    /// For each buffer view, its bytes once they have been decompressed.
    decompressed: Vec<OnceCell<Vec<u8>>>,
    unpacked_bytes: Cell<usize>,
    /// Messages with their help.
    pub warnings: RefCell<BTreeSet<(String, &'static str)>>,
}

impl<'a> Document<'a> {
    pub fn open(loader: &mut Loader, name: &str, bytes: &'a [u8], tidied: &'a mut String) -> Parsed<Self> {
        let (json, binary) = parse(bytes, tidied)?;
        for required in unsupported_requirements(&json) {
            if required == DRACO {
                return Err(draco());
            } else if !COSMETIC_EXTENSIONS.iter().any(|part| required.contains(part)) {
                let message = format!("it needs the extension {}, which is not supported", quoted(required));
                return Err(Problem::in_file("", message).help("export it again without that").into());
            }
        }
        let mut buffers = Vec::new();
        // A compressed view's own buffer is a fallback, which need not exist.
        let used: BTreeSet<_> = (json.buffer_views.iter())
            .map(|view| view.extensions.meshopt.as_ref().map_or(view.buffer, |packed| packed.buffer))
            .collect();
        for (index, buffer) in json.buffers.iter().enumerate() {
            buffers.push(match &*buffer.uri {
                uri if uri.is_empty() || !used.contains(&index) => Buffer::within_model(binary),
                uri if is_embedded(uri) => Buffer::within_model(embedded(uri)?),
                uri => Buffer::from_file(loader, name, uri),
            });
        }
        let decompressed = vec![OnceCell::new(); json.buffer_views.len()];
        Ok(Self { json, buffers, decompressed, unpacked_bytes: Cell::new(0), warnings: RefCell::default() })
    }

    pub fn warn(&self, owner: &str, what: impl Display, help: &'static str) {
        self.warnings.borrow_mut().insert((format!("{owner}: {what}"), help));
    }

    pub fn warn_of_extensions<'n>(&self, owner: &str, names: impl Iterator<Item = &'n String>) {
        // XMP is only metadata.
        for name in names.filter(|name| !name.starts_with("KHR_xmp")) {
            self.warn(owner, format_args!("{} is ignored", quoted(name)), "it may look different here");
        }
    }

    /// Warns of the file's own extensions, and of any required one that no other warning has named.
    pub fn warn_of_remaining_extensions(&self) {
        let named: String = self.warnings.borrow().iter().map(|(message, _)| message.as_str()).collect();
        let required = unsupported_requirements(&self.json).take(100).filter(|name| !named.contains(*name));
        self.warn_of_extensions("the file", required.chain(self.json.extensions.unknown.keys()));
    }

    /// Call it before making something out of `count` items of `size` bytes.
    pub fn reserve(&self, count: usize, size: usize) -> Parsed<()> {
        let bytes = count.saturating_mul(size);
        self.unpacked_bytes.set(self.unpacked_bytes.get().saturating_add(bytes));
        if self.unpacked_bytes.get() > MAX_UNPACKED_BYTES {
            return Err(past_limit("2 GiB of data, unpacked"));
        }
        memory::ensure("", bytes)
    }

    fn slice(&self, buffer: usize, offset: usize, length: usize) -> Parsed<&[u8]> {
        let buffer = item(&self.buffers, buffer, "a buffer")?;
        let bytes = buffer.bytes.as_ref().map_err(Box::clone)?.get(offset..);
        let bytes =
            bytes.and_then(|bytes| bytes.get(..length)).ok_or_else(|| damaged("a buffer is too short"))?;
        buffer.is_used.set(true);
        Ok(bytes)
    }

    /// The files of the buffers that something has been read from.
    pub fn used_files(&self) -> impl Iterator<Item = &str> {
        self.buffers.iter().filter(|buffer| buffer.is_used.get()).filter_map(|buffer| buffer.file.as_deref())
    }

    pub fn view(&self, index: usize) -> Parsed<&[u8]> {
        let view = item(&self.json.buffer_views, index, "a buffer view")?;
        let Some(packed) = &view.extensions.meshopt else {
            return self.slice(view.buffer, view.byte_offset, view.byte_length);
        };
        if let Some(bytes) = self.decompressed[index].get() {
            return Ok(bytes);
        }
        self.reserve(packed.count, packed.byte_stride.saturating_mul(2))?;
        let bytes = compression::decompress(
            packed,
            self.slice(packed.buffer, packed.byte_offset, packed.byte_length)?,
        );
        let bytes = bytes.ok_or_else(|| damaged(format_args!("buffer view {index} does not decompress")))?;
        Ok(self.decompressed[index].get_or_init(|| bytes))
    }
}

pub fn is_embedded(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

pub fn embedded(uri: &str) -> Parsed<Vec<u8>> {
    Ok(data_url::DataUrl::process(uri).map_err(damaged)?.decode_to_vec().map_err(damaged)?.0)
}

pub fn unescaped(uri: &str) -> std::borrow::Cow<'_, str> {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy()
}
