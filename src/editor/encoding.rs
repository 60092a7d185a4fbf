//! A file's bytes as text, in a way that gives the same bytes back. A byte-order mark stays in the text.

/// A byte that is not UTF-8, such as an accent in a Latin-1 comment, stands as this plus its value.
const ESCAPES: u32 = 0x10_ff00;

#[derive(Clone, Copy)]
pub enum Encoding {
    Utf8,
    /// With the function that writes a unit in its byte order.
    Utf16(fn(u16) -> [u8; 2]),
}

impl Encoding {
    pub fn decode(bytes: &[u8]) -> (Self, String) {
        let utf16 = |encoding: &'static encoding_rs::Encoding| {
            encoding.decode_without_bom_handling(bytes).0.into_owned()
        };
        match bytes {
            [0xff, 0xfe, ..] => (Self::Utf16(u16::to_le_bytes), utf16(encoding_rs::UTF_16LE)),
            [0xfe, 0xff, ..] => (Self::Utf16(u16::to_be_bytes), utf16(encoding_rs::UTF_16BE)),
            _ => {
                let escaped = |byte: &u8| char::from_u32(ESCAPES + u32::from(*byte));
                let chunks = bytes.utf8_chunks();
                (
                    Self::Utf8,
                    chunks
                        .flat_map(|it| it.valid().chars().chain(it.invalid().iter().filter_map(escaped)))
                        .collect(),
                )
            }
        }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        if let Self::Utf16(unit) = self {
            return text.encode_utf16().flat_map(unit).collect();
        }
        let mut bytes = Vec::with_capacity(text.len());
        for c in text.chars() {
            match u32::from(c).checked_sub(ESCAPES) {
                Some(byte) => bytes.push(byte as u8),
                None => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
            }
        }
        bytes
    }
}
