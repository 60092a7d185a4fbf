//! `EXT_meshopt_compression`: decompresses a buffer view.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};

use super::schema::Meshopt;

/// The decoder takes a vertex's size from its type.
#[derive(Clone)]
struct Words<const N: usize>([u32; N]);

impl<const N: usize> Default for Words<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

/// `None` if the data or its description is invalid.
pub fn decompress(view: &Meshopt, bytes: &[u8]) -> Option<Vec<u8>> {
    let (count, is_whole) = (view.count, view.count.is_multiple_of(3));
    let data = match (view.mode.as_str(), view.byte_stride) {
        ("TRIANGLES", 2) if is_whole => {
            cast_slice(&meshopt::decode_index_buffer::<u16>(bytes, count).ok()?).to_vec()
        }
        ("TRIANGLES", 4) if is_whole => {
            cast_slice(&meshopt::decode_index_buffer::<u32>(bytes, count).ok()?).to_vec()
        }
        ("INDICES", 2) => cast_slice(&meshopt::decode_index_sequence::<u16>(bytes, count).ok()?).to_vec(),
        ("INDICES", 4) => cast_slice(&meshopt::decode_index_sequence::<u32>(bytes, count).ok()?).to_vec(),
        ("ATTRIBUTES", stride) if stride.is_multiple_of(4) => vertex_decoder(stride / 4)?(bytes, count)?,
        _ => return None,
    };
    Some(match (view.filter.as_str(), view.byte_stride) {
        ("" | "NONE", _) => data,
        ("OCTAHEDRAL", 4) => filtered(data, meshopt::decode_filter_oct::<i8>),
        ("OCTAHEDRAL", 8) => filtered(data, meshopt::decode_filter_oct::<i16>),
        ("QUATERNION", 8) => filtered(data, meshopt::decode_filter_quat),
        ("EXPONENTIAL", stride) if stride.is_multiple_of(4) => {
            filtered(data, meshopt::decode_filter_exp::<1>)
        }
        ("COLOR", 4) => filtered(data, meshopt::decode_filter_color::<i8>),
        ("COLOR", 8) => filtered(data, meshopt::decode_filter_color::<i16>),
        _ => return None,
    })
}

type Decoder = fn(&[u8], usize) -> Option<Vec<u8>>;

/// For each size that the extension allows: up to 256 bytes.
fn vertex_decoder(words: usize) -> Option<Decoder> {
    fn decode<const N: usize>(bytes: &[u8], count: usize) -> Option<Vec<u8>> {
        let vertices = meshopt::decode_vertex_buffer::<Words<N>>(bytes, count).ok()?;
        Some(vertices.iter().flat_map(|vertex| cast_slice(&vertex.0)).copied().collect())
    }
    macro_rules! decoders {
        ($($eights:literal)*) => {
            [$([
                decode::<{ 8 * $eights + 1 }> as Decoder, decode::<{ 8 * $eights + 2 }>, decode::<{ 8 * $eights + 3 }>,
                decode::<{ 8 * $eights + 4 }>, decode::<{ 8 * $eights + 5 }>, decode::<{ 8 * $eights + 6 }>,
                decode::<{ 8 * $eights + 7 }>, decode::<{ 8 * $eights + 8 }>,
            ]),*]
        };
    }
    decoders!(0 1 2 3 4 5 6 7).as_flattened().get(words.checked_sub(1)?).copied()
}

fn filtered<T: Pod>(mut data: Vec<u8>, filter: fn(&mut [T])) -> Vec<u8> {
    let mut items: Vec<T> = pod_collect_to_vec(&data);
    filter(&mut items);
    data.copy_from_slice(cast_slice(&items));
    data
}
