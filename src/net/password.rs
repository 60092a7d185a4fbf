//! What may be a password, and the one that the menus propose.

/// It has no two characters that look alike, such as `l` and `1`, and no capitals.
const ALPHABET: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";
/// About 30 bits, and each guess costs one Argon2 hash.
const PROPOSED_LENGTH: usize = 6;

/// An empty password is refused, because it usually comes from a variable that is not set.
pub fn parse_password(text: &str) -> Result<String, String> {
    if text.is_empty() {
        return Err("a password cannot be empty; to have none, leave it out".to_owned());
    }
    Ok(text.to_owned())
}

/// Returns a random password that is short enough to read aloud.
pub fn propose_password() -> String {
    let random: [u8; PROPOSED_LENGTH] = renetcode2::generate_random_bytes();
    random.iter().map(|&byte| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()])).collect()
}
