//! Level transfer.

use super::relay::{LOSSY, PERFECT, Relay};
use super::*;
use crate::assets::{Blob, Files};
use crate::net::error::Violation;
use crate::net::level_transfer::{Download, FileCache};
use crate::protocol::{Chunk, File, LevelHeader, Manifest, Message};

/// A level of about this many bytes, which compresses poorly.
fn large_text(bytes: usize) -> String {
    let mut random = Random::new(3, 0);
    let noise = (0..bytes).map(|i| if i % 80 == 0 { "\n#".into() } else { random.below(10).to_string() });
    FLOOR.to_owned() + &noise.collect::<String>()
}

#[test]
fn a_large_level_crosses_a_lossy_network_with_progress_shown() {
    let mut host = Host::new(load_level(&large_text(1 << 20)), 0, None, MatchRules::default());
    let (mut relay, mut progress) = (Relay::new(host.server.address(), LOSSY, 1), Vec::new());
    let client = connect(relay.address(), None, |connector| {
        progress.push(connector.status().1);
        (host.step(), relay.step()).0
    });
    assert!(client.unwrap().loaded_level().level.bundle == host.game.loaded_level().level.bundle);
    assert!(progress.is_sorted() && progress.iter().any(|share| (0.2..0.8).contains(share)));
    assert!(relay.largest() <= MAX_UNFRAGMENTED);
}

#[test]
fn a_level_over_the_limit_is_refused_by_the_host() {
    let bundle = Shareable::of(&[("vast.level", &vec![b' '; 64 << 20])]);
    assert!(
        failure(Host::plain().server.reload(&bundle, rules()).map_err(Into::into)).contains("only 64 MiB")
    );
}

#[test]
fn a_level_that_does_not_load_is_an_error_for_the_joiner() {
    let mut host = Host::sending(&Shareable::of(&[("bad.level", b"p 1 2 three")]));
    assert!(failure(host.try_join(None)).starts_with("cannot load the host's level: bad.level:1"));
}

#[test]
fn names_in_a_level_neither_read_nor_write_the_joiners_disk() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    std::fs::write(path("private.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let text =
        format!("{FLOOR}m \"{}\"\ne 9 0 9 0 0 0 1\nm private.obj\ne 7 0 9 0 0 0 1\n", path("private.obj"));
    let bundle = Shareable::of(&[(&path("sent.level"), text.as_bytes()), (&path("planted.obj"), b"v 0 0 0")]);
    let client = Host::sending(&bundle).join();
    let models = &client.loaded_level().level.models;
    assert!(!models.is_empty() && models.iter().all(|model| model.collision.is_none()));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);

    std::fs::write(path("sent.level"), text).unwrap();
    let from_disk = level::load(Files::on_disk(path("sent.level").as_ref())).level;
    assert!(from_disk.models.iter().all(|model| model.collision.is_some()), "the names do lead to the file");
}

#[test]
fn a_reload_reaches_everyone_and_the_match_goes_on() {
    let mut host = Host::plain();
    let (mut first, mut second) = (host.join(), host.join());
    // The second reload comes during the transfer of the first.
    for text in [large_text(1 << 20), format!("{FLOOR}p 5 0 5 6 1 6\n")] {
        host.server.reload(&shared(&load_level(&text)), rules()).unwrap();
        host.game.reload(load_level(&text));
        host.run(3, &mut [&mut first, &mut second], forward());
    }
    let before = host.position(&first);
    for _ in 0..60 {
        wait_for_loader(&mut first);
        wait_for_loader(&mut second);
        host.run(1, &mut [&mut first, &mut second], forward());
    }
    assert!([&first, &second].iter().all(|client| client.loaded_level().level.platforms.len() == 2));
    assert!(host.position(&first).distance(before) > 8.0);
}

#[test]
fn a_client_gets_in_while_the_host_saves_faster_than_the_level_can_be_sent() {
    let (mut host, text, mut saves) = (Host::plain(), large_text(1 << 20), 0);
    let mut save = |host: &mut Host| {
        saves += 1;
        let text = format!("{text}\n# save {saves}\n");
        host.server.reload(&Shareable::of(&[("test.level", text.as_bytes())]), rules()).unwrap();
    };
    let client = connect(host.server.address(), None, |_| {
        save(&mut host);
        host.step();
    });
    assert!(client.unwrap().loaded_level().level.bundle.main_bytes().starts_with(text.as_bytes()));
    assert!(saves > 10);
}

/// Reloads with `extra` beside the text, and returns how many bytes the client received until it had loaded.
fn reload_with(extra: &[u8], host: &mut Host, client: &mut Remote, relay: &mut Relay) -> usize {
    let (old, before) = (client.loaded_level().clone(), relay.bytes_down());
    host.server
        .reload(&Shareable::of(&[("test.level", FLOOR.as_bytes()), ("extra", extra)]), rules())
        .unwrap();
    for _ in 0..600 {
        wait_for_loader(client);
        host.run(1, &mut [client], Command::default());
        relay.step();
        if !Arc::ptr_eq(&old, client.loaded_level()) {
            return relay.bytes_down() - before;
        }
    }
    panic!("the level did not arrive");
}

#[test]
fn a_file_is_sent_again_only_after_the_clients_cache_has_overflowed() {
    let mut host = Host::plain();
    let mut relay = Relay::new(host.server.address(), PERFECT, 0);
    let mut client = connect(relay.address(), None, |_| (host.step(), relay.step()).0).unwrap();
    let mut is_sent = |extra: &[u8]| reload_with(extra, &mut host, &mut client, &mut relay) > 30_000;
    let (first, second) = (noise(50_000, 1), noise(50_000, 2));
    assert_eq!([&first, &second, &first, &second].map(|file| is_sent(file)), [true, true, false, false]);
    for byte in 0..3 {
        assert!(is_sent(&vec![byte; 43 << 20]));
    }
    assert_eq!([&first, &first].map(|file| is_sent(file)), [true, false]);
}

/// A first transfer, of a level whose one file is `blob`.
fn transfer(blob: &Blob, file: Option<File>) -> protocol::Bytes {
    let bundle = Bundle { files: [("a".to_owned(), blob.clone())].into(), ..Bundle::default() };
    let header = LevelHeader {
        compatibility: Default::default(),
        version: 1,
        setup: protocol::Setup::new(Setup { mode: Mode::Fighters(MatchRules::default()), seed: 0 }).unwrap(),
        manifest: Manifest::of(&bundle).delta_from(&Manifest::default()),
        evict_unused: false,
    };
    let file = file.map(|file| file.encode_length_delimited_to_vec()).unwrap_or_default();
    [header.encode_length_delimited_to_vec(), file].concat().into()
}

#[test]
fn a_file_that_is_missing_altered_or_too_large_is_refused() {
    let is_accepted = |blob: &Blob, file| FileCache::default().unpack(transfer(blob, file)).is_some();
    let [small, large] = [1, 65].map(|mib| Blob::new(vec![0; mib << 20]));
    assert!(is_accepted(&small, Some(File::compressed(&small))));
    assert!(!is_accepted(&small, None));
    assert!(!is_accepted(&small, Some(File { data: vec![1; 1 << 20].into(), ..File::uncompressed(&small) })));
    assert!(!is_accepted(&large, Some(File::compressed(&large))));
}

#[test]
fn the_size_and_number_of_transfers_are_bounded() {
    let chunk =
        |transfer_bytes, bytes| Chunk { transfer_bytes, data: vec![0; bytes].into(), ..Chunk::default() };
    assert_eq!(Download::default().add(chunk(Some(u32::MAX), 1)), Err(Violation::Malformed));
    assert_eq!(Download::default().add(chunk(Some(3), 4)), Err(Violation::ExcessLevelData));
    assert_eq!(Download::default().add(chunk(None, 1)), Err(Violation::ExcessLevelData));
    let mut download = Download::default();
    assert_eq!((0..2000).try_for_each(|_| download.add(chunk(Some(1), 1))), Err(Violation::Flood));
}
