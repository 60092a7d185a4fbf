//! The code that a host passes on: their public key, their relay, and a secret that lets its holder in.

use data_encoding::BASE32_NOPAD;
use iroh::{EndpointId, RelayUrl};

use super::endpoint::parse_relay;
use crate::net::error::NetError;

const PREFIX: &str = "bunny-";
const VERSION: u8 = 1;
/// A shorter word is not taken for a damaged code, since `bunny-hop` may be a file.
const MIN_LETTERS: usize = 24;

/// It can be guessed only by asking the host, so 96 bits are plenty.
pub type Secret = [u8; 12];

#[derive(Clone, Debug, PartialEq)]
pub struct Invite {
    pub host: EndpointId,
    pub secret: Secret,
    pub relay: RelayUrl,
}

/// Finds what is meant as a code, in a message that may have other words around it.
pub fn invite_in(text: &str) -> Option<&str> {
    let is_code = |word: &&str| {
        word.len() >= PREFIX.len() + MIN_LETTERS && word[..PREFIX.len()].eq_ignore_ascii_case(PREFIX)
    };
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').find(is_code)
}

impl Invite {
    /// Base 32 has no letter case to lose, and nothing that a chat program would take for markup.
    pub fn code(&self) -> String {
        let mut bytes =
            [&[VERSION], &self.host.as_bytes()[..], &self.secret, self.relay.as_str().as_bytes()].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        format!("{PREFIX}{}", BASE32_NOPAD.encode(&bytes).to_lowercase())
    }

    /// `None` if the text is not meant as a code. An address has a colon, and a code has none.
    pub fn parse(text: &str) -> Option<Result<Self, NetError>> {
        // Mail breaks long lines.
        let text = String::from_iter(text.split_whitespace()).to_lowercase();
        let letters = text.strip_prefix(PREFIX).filter(|letters| !letters.contains(':'))?;
        Some(Self::decode(letters))
    }

    fn decode(letters: &str) -> Result<Self, NetError> {
        let bytes = BASE32_NOPAD.decode(letters.to_uppercase().as_bytes()).unwrap_or_default();
        let fields = match bytes.split_last_chunk() {
            Some((body, &sum)) if crc32fast::hash(body) == u32::from_le_bytes(sum) => body,
            _ => return Err(NetError::DamagedInvite),
        };
        let invite = || {
            let (host, rest) = fields.strip_prefix(&[VERSION])?.split_first_chunk()?;
            let (&secret, relay) = rest.split_first_chunk()?;
            let relay = parse_relay(str::from_utf8(relay).ok()?).ok()?;
            Some(Self { host: EndpointId::from_bytes(host).ok()?, secret, relay })
        };
        invite().ok_or(NetError::OtherInviteVersion)
    }

    /// What messages call the host. It gives away nothing of the secret.
    pub fn label(&self) -> String {
        format!("invite {}", &self.code()[PREFIX.len()..][..6])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geom::testing::seeded_cases;

    fn invite(seed: u8) -> Invite {
        let host = iroh::SecretKey::from_bytes(&[seed; 32]).public();
        Invite { host, secret: [seed; 12], relay: parse_relay("http://203.0.113.7:3340").unwrap() }
    }

    #[test]
    fn a_code_survives_letter_case_line_breaks_and_words_around_it() {
        let code = invite(1).code();
        let broken = format!(" {}\r\n{}\n", &code[..70], &code[70..]);
        let message = format!("come on, bunny-fans: \"{code}\".");
        for text in [&code, &code.to_uppercase(), &broken, invite_in(&message).unwrap()] {
            assert_eq!(Invite::parse(text).unwrap().unwrap(), invite(1));
        }
        assert!(Invite::parse("bunny-box:7777").is_none() && invite_in("levels/bunny-hop.level").is_none());
    }

    #[test]
    fn every_wrong_missing_or_swapped_letter_is_caught() {
        let code = invite(2).code().into_bytes();
        for at in PREFIX.len()..code.len() {
            let mut typos = vec![[&code[..at], &code[at + 1..]].concat(), code[..at].to_vec()];
            typos.extend(
                b"abcdefghijklmnopqrstuvwxyz0123456789"
                    .map(|it| [&code[..at], &[it], &code[at + 1..]].concat()),
            );
            let mut swapped = code.clone();
            swapped.swap(at, (at + 1).min(code.len() - 1));
            for typo in typos.into_iter().chain([swapped]).filter(|typo| *typo != code) {
                let parsed = Invite::parse(str::from_utf8(&typo).unwrap());
                assert!(matches!(parsed, Some(Err(NetError::DamagedInvite))), "{parsed:?}");
            }
        }
    }

    proptest! {
        #![proptest_config(seeded_cases(300))]

        #[test]
        fn no_text_and_no_bytes_with_a_right_checksum_panic(text in "(bunny-)?.{0,40}", mut bytes: Vec<u8>) {
            let _ = (invite_in(&text), Invite::parse(&text));
            bytes.insert(0, VERSION);
            bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
            let parsed = Invite::decode(&BASE32_NOPAD.encode(&bytes));
            prop_assert!(matches!(parsed, Err(NetError::OtherInviteVersion)));
        }
    }
}
