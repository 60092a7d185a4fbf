//! The secret by which a host knows a guest who comes back. It is kept in a file, so that it outlives a crash.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

/// What a guest shows one host. That host cannot pose as the guest to another.
pub type Ticket = [u8; 32];

/// How many games may run at once under one name.
const MAX_COPIES: u32 = 64;

#[derive(Clone)]
pub struct PlayerKey {
    secret: [u8; 32],
    /// Locked, so that another window on this machine is another player. The system frees it after a crash.
    _file: Option<Arc<File>>,
}

impl PlayerKey {
    /// One that lasts only as long as this process.
    pub fn temporary() -> Self {
        Self { secret: renetcode2::generate_random_bytes(), _file: None }
    }

    /// The first of this name's keys that no running game holds. It is made if it is missing or damaged.
    pub fn open(folder: &Path, name: &str) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        for copy in 1..=MAX_COPIES {
            let mut file = options
                .open(folder.join(format!("{:.16}-{copy}.key", blake3::hash(name.as_bytes()).to_hex())))?;
            match file.try_lock() {
                Err(fs::TryLockError::WouldBlock) => continue,
                result => result?,
            }
            let mut secret = [0; 32];
            if file.read_exact(&mut secret).is_err() {
                secret = renetcode2::generate_random_bytes();
                file.rewind()?;
                file.write_all(&secret)?;
            }
            return Ok(Self { secret, _file: Some(Arc::new(file)) });
        }
        Err(io::Error::other("too many games are running under this name"))
    }

    /// Each use and each host gets a secret of its own.
    pub(super) fn derive(&self, purpose: &str, host: &str) -> Ticket {
        blake3::keyed_hash(&self.secret, format!("{purpose} for {host}").as_bytes()).into()
    }
}

#[test]
fn a_name_has_the_same_key_each_time_unless_a_running_game_holds_it() {
    let folder = tempfile::tempdir().unwrap();
    let open = |name| PlayerKey::open(&folder.path().join("keys"), name).unwrap();
    let (first, twin, other) = (open("Ada"), open("Ada"), open("../Bo"));
    let secrets = [first.secret, twin.secret, other.secret];
    assert!(secrets[0] != secrets[1] && secrets[0] != secrets[2]);
    assert_ne!(first.derive("ticket", "a"), first.derive("ticket", "b"));
    drop((first, twin, other));
    assert_eq!([open("Ada"), open("Ada"), open("../Bo")].map(|key| key.secret), secrets);
}
