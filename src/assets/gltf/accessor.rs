//! Accessors: typed, random access to a buffer view, with quantised, sparse and empty ones alike.

use std::ops::RangeInclusive;

use super::document::{Document, damaged, item};
use super::schema::{self, SparsePart};
use crate::assets::text::Parsed;

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: u32) -> Option<Self> {
        use Component::*;
        [Some(I8), Some(U8), Some(I16), Some(U16), None, Some(U32), Some(F32)]
            .get(code.checked_sub(5120)? as usize)
            .copied()?
    }

    fn size(self) -> usize {
        [1, 1, 2, 2, 4, 4][self as usize]
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    fn bits(self, bytes: &[u8]) -> u32 {
        bytes[..self.size()].iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte))
    }

    fn number(self, bytes: &[u8], is_normalised: bool) -> f32 {
        let bits = self.bits(bytes);
        let (value, largest) = match self {
            Self::I8 => (f32::from(bits as i8), 127.0),
            Self::U8 => (bits as f32, 255.0),
            Self::I16 => (f32::from(bits as i16), 32_767.0),
            Self::U16 => (bits as f32, 65_535.0),
            Self::U32 => (bits as f32, u32::MAX as f32),
            Self::F32 => return f32::from_bits(bits),
        };
        if is_normalised { (value / largest).max(-1.0) } else { value }
    }
}

pub struct Accessor<'a> {
    pub count: usize,
    /// Components in each element.
    pub width: usize,
    component: Component,
    is_normalised: bool,
    /// With no buffer view, every element is zero.
    bytes: Option<&'a [u8]>,
    stride: usize,
    /// The elements that are replaced, in ascending order, and their values.
    sparse: (Vec<u32>, &'a [u8]),
}

impl<'a> Accessor<'a> {
    pub fn new(document: &'a Document, index: usize, widths: RangeInclusive<usize>) -> Parsed<Self> {
        let json = item(&document.json.accessors, index, "an accessor")?;
        let invalid = || damaged(format_args!("accessor {index} is cut short or of the wrong kind"));
        let width = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)]
            .into_iter()
            .find_map(|(name, width)| (name == json.r#type && widths.contains(&width)).then_some(width));
        let (width, component) = width.zip(Component::of(json.component_type)).ok_or_else(invalid)?;
        let size = width * component.size();
        let mut accessor = Self {
            count: json.count,
            width,
            component,
            is_normalised: json.normalized,
            bytes: None,
            stride: size,
            sparse: (Vec::new(), &[]),
        };
        if let Some(view) = json.buffer_view {
            let bytes = document.view(view)?;
            accessor.stride =
                Some(document.json.buffer_views[view].byte_stride).filter(|&it| it > 0).unwrap_or(size);
            let elements = span(bytes, json.byte_offset, json.count, accessor.stride, size);
            accessor.bytes = Some(elements.filter(|_| accessor.stride >= size).ok_or_else(invalid)?);
        }
        if let Some(sparse) = &json.sparse {
            accessor.sparse = replacements(document, sparse, size)?.ok_or_else(invalid)?;
        }
        Ok(accessor)
    }

    pub fn of_indices(document: &'a Document, index: usize) -> Parsed<Self> {
        let accessor = Some(Self::new(document, index, 1..=1)?).filter(|it| it.component.is_unsigned());
        accessor.ok_or_else(|| damaged(format_args!("accessor {index} does not hold whole numbers")))
    }

    /// Colours and weights are fractions whatever the file says.
    pub fn normalised(self) -> Self {
        Self { is_normalised: true, ..self }
    }

    fn component_bytes(&self, element: usize, component: usize) -> &[u8] {
        let offset = component * self.component.size();
        match (self.sparse.0.binary_search(&(element as u32)), self.bytes) {
            (Ok(at), _) => &self.sparse.1[at * self.width * self.component.size() + offset..],
            (_, Some(bytes)) => &bytes[element * self.stride + offset..],
            (_, None) => &[0; 4],
        }
    }

    /// Components past the accessor's width are 1, which suits the alpha of a colour.
    pub fn get<const N: usize>(&self, element: usize) -> [f32; N] {
        let number = |i| self.component.number(self.component_bytes(element, i), self.is_normalised);
        std::array::from_fn(|i| if i < self.width { number(i) } else { 1.0 })
    }

    pub fn integer(&self, element: usize, component: usize) -> u32 {
        let bits = self.component.bits(self.component_bytes(element, component));
        if self.component == Component::F32 { f32::from_bits(bits) as u32 } else { bits }
    }

    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        (0..self.count).flat_map(|element| self.get::<4>(element).into_iter().take(self.width))
    }
}

/// The bytes of `count` elements, if they are all there.
fn span(bytes: &[u8], offset: usize, count: usize, stride: usize, size: usize) -> Option<&[u8]> {
    let length = count.checked_sub(1).map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(size))?;
    bytes.get(offset..)?.get(..length)
}

type Replacements<'a> = (Vec<u32>, &'a [u8]);

fn replacements<'a>(
    document: &'a Document,
    sparse: &schema::Sparse,
    size: usize,
) -> Parsed<Option<Replacements<'a>>> {
    let Some(kind) = Component::of(sparse.indices.component_type).filter(|it| it.is_unsigned()) else {
        return Ok(None);
    };
    let part = |part: &SparsePart, size| -> Parsed<_> {
        Ok(span(document.view(part.buffer_view)?, part.byte_offset, sparse.count, size, size))
    };
    let Some((indices, values)) = part(&sparse.indices, kind.size())?.zip(part(&sparse.values, size)?) else {
        return Ok(None);
    };
    document.reserve(sparse.count, size_of::<u32>())?;
    let indices: Vec<_> = indices.chunks(kind.size()).map(|bytes| kind.bits(bytes)).collect();
    Ok(indices.is_sorted().then_some((indices, values)))
}
