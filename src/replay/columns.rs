//! For `#[serde(with)]`: stores like rows column by column, each byte as its change from the row above.
//! What moves steadily becomes a run of equal bytes, which deflate can use.

use serde::de::{DeserializeOwned, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const MAX_ROWS: usize = 128;
const MAX_ROW_BYTES: usize = 32 << 10;

/// The row and column of each stored byte.
fn cells(lengths: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    let width = lengths.iter().copied().max().unwrap_or(0);
    (0..width).flat_map(move |column| {
        (0..lengths.len()).filter(move |&row| column < lengths[row]).map(move |row| (row, column))
    })
}

pub fn serialize<T: Serialize, S: Serializer>(rows: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    let rows: Vec<_> =
        rows.iter().map(postcard::to_stdvec).collect::<Result<_, _>>().map_err(S::Error::custom)?;
    let lengths: Vec<usize> = rows.iter().map(Vec::len).collect();
    let mut above = 0;
    let changes = cells(&lengths).map(|(row, column)| {
        let byte = rows[row][column];
        byte.wrapping_sub(std::mem::replace(&mut above, byte))
    });
    (&lengths, changes.collect::<Vec<u8>>()).serialize(serializer)
}

pub fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(source: D) -> Result<Vec<T>, D::Error> {
    let (lengths, changes) = <(Vec<u16>, &[u8])>::deserialize(source)?;
    if lengths.len() > MAX_ROWS || lengths.iter().any(|&length| usize::from(length) > MAX_ROW_BYTES) {
        return Err(D::Error::custom("too large"));
    }
    let lengths: Vec<usize> = lengths.into_iter().map(usize::from).collect();
    let (mut rows, mut byte) = (vec![Vec::new(); lengths.len()], 0_u8);
    for ((row, _), &change) in cells(&lengths).zip(changes) {
        byte = byte.wrapping_add(change);
        rows[row].push(byte);
    }
    rows.iter().map(|row| postcard::from_bytes(row).map_err(D::Error::custom)).collect()
}
