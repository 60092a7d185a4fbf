//! No byte from outside a level's folder reaches a guest, a zip or a replay without consent.

use std::fs;
use std::io::{Cursor, Read};
use std::time::Duration;

use super::*;
use crate::assets::tests::png;
use crate::game::{Command, Mode};
use crate::net::tests::{connect, loopback};
use crate::protocol::{File, Message};
use crate::replay::{Replay, chunks, verify};
use crate::session::{
    GameConfig, HostConfig, LocalConfig, PackOptions, Purpose, Session, Simulation, write_pack,
};

const FLOOR: &str = "texture none\np -4 -1 -4 4 0 4\nf 0 0 3\nf 3 0 3\n";
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
/// Every file outside the level's folder holds this, and none inside does.
const SECRET: &str = "sesame";

/// The folders `level` and `level-private` hold valid files of the same names.
struct Disk(tempfile::TempDir);

impl Disk {
    fn new() -> Self {
        let disk = Self(tempfile::tempdir().unwrap());
        let corners = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
        for (folder, mark) in [("level/art", "public"), ("level-private", SECRET)] {
            fs::create_dir_all(disk.path(folder).join("deep")).unwrap();
            let files: [(_, &[u8]); 6] = [
                ("a.level", b"light 0 3 0"),
                ("a.obj", TRIANGLE.as_bytes()),
                ("b.obj", TRIANGLE.as_bytes()),
                ("a.mtl", b"newmtl a"),
                ("a.png", &png()),
                ("a.bin", &corners),
            ];
            for (name, bytes) in files {
                disk.write(&format!("{folder}/{name}"), [bytes, b"\n# ", mark.as_bytes()].concat());
            }
        }
        disk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn save_level(&self, lines: &str) {
        self.write("level/my.level", format!("{FLOOR}{lines}"));
    }

    fn config(&self, is_hosted: bool, consent: &Consent) -> GameConfig {
        let local = LocalConfig {
            level: Some(self.path("level/my.level")),
            bots: 0,
            host: is_hosted.then(|| HostConfig { address: Some(loopback()), ..HostConfig::default() }),
            ..LocalConfig::new(Mode::Fighters(Default::default()))
        };
        GameConfig { consent: consent.clone(), ..local.into() }
    }

    /// Every file in the zip.
    fn packed(&self, consent: &Consent) -> Result<Vec<u8>> {
        let options = PackOptions { consent: consent.clone(), force: false };
        write_pack(&self.path("level/my.level"), &self.path("out.zip"), &options)?;
        let (mut zip, mut bytes) = (zip::ZipArchive::new(fs::File::open(self.path("out.zip"))?)?, Vec::new());
        for index in 0..zip.len() {
            zip.by_index(index)?.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }

    fn recorded(&self, consent: &Consent) -> Result<Vec<u8>> {
        drop(start(&GameConfig { record: Some(self.path("out.replay")), ..self.config(false, consent) })?);
        Ok(self.files_in_replay())
    }

    fn files_in_replay(&self) -> Vec<u8> {
        let (mut source, mut bytes) = (Cursor::new(fs::read(self.path("out.replay")).unwrap()), Vec::new());
        chunks::read_signature(&mut source).unwrap();
        let all: Vec<_> = std::iter::from_fn(|| chunks::next(&mut source).unwrap()).collect();
        for (chunk, _) in all.into_iter().filter(|(chunk, _)| chunk.kind == chunks::Kind::FILE) {
            bytes.extend(&*chunk.read(&mut source, |it| File::decode(it).ok()?.unpack(1 << 20)).unwrap());
        }
        bytes
    }

    /// Every file that a guest gets.
    fn sent(&self, consent: &Consent) -> Result<Vec<u8>> {
        let mut host = start(&self.config(true, consent))?;
        let guest = connect(host.address().unwrap(), None, |_| step(&mut host))?;
        let received = &guest.loaded_level().level.bundle;
        assert_eq!(received.files, bundle(&host).files, "the guest's files are all that was sent");
        Ok(received.files.values().flat_map(|file| file.to_vec()).collect())
    }
}

fn start(config: &GameConfig) -> Result<Session> {
    Session::start(config, Purpose::Window, |_, _| Ok(()))
}

fn step(session: &mut Session) {
    session.simulation.local().unwrap().wait_for_workers();
    session.simulation.step(Command::default()).unwrap();
}

fn bundle(session: &Session) -> &Bundle {
    &session.simulation.loaded_level().level.bundle
}

fn has_secret(bytes: &[u8]) -> bool {
    bytes.windows(SECRET.len()).any(|it| it == SECRET.as_bytes())
}

fn paths(files: &OutsideFiles) -> Vec<PathBuf> {
    files.paths().map(Path::to_owned).collect()
}

/// Waits for the watcher's next load, and returns whether the game now runs on it.
fn applies_save(session: &mut Session) -> bool {
    let save = (0..30_000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(1));
        session.apply_save()
    });
    save.expect("a reload").applied.is_ok()
}

/// The property test needs links, so this is the one that Windows runs.
#[test]
fn a_model_from_outside_is_sent_packed_and_recorded_only_with_consent() {
    let disk = Disk::new();
    disk.save_level("m ../level-private/a.obj\ne 0 0 0");
    for share in [Disk::sent, Disk::packed, Disk::recorded] {
        let mut consent = Consent::default();
        let error = share(&disk, &consent).unwrap_err();
        let files = error.downcast_ref().unwrap();
        assert_eq!(paths(files), [disk.path("level-private").join("a.obj")]);
        consent.allow(files);
        assert!(has_secret(&share(&disk, &consent).unwrap()));
    }
}

#[cfg(unix)]
mod property {
    use std::os::unix::fs::symlink;

    use proptest::prelude::*;

    use super::*;

    /// How a file is named, from the level's folder. `FOLDER` is the one that really holds it, from the root.
    const ROUTES: [&str; 8] = [
        "../FOLDER/NAME",
        "ROOT/FOLDER/NAME",
        "..\\FOLDER\\deep\\..\\NAME",
        "art/../../FOLDER/./NAME",
        "links/FOLDER/NAME",
        "LINKS/FOLDER/NAME",
        "links/deep/FOLDER/../NAME",
        "links/files/FOLDER/NAME",
    ];
    /// The file that is named, the level's lines, and the model and the library beside the level that they need.
    const USES: [(&str, &str, &str); 9] = [
        ("a.level", "include PATH", ""),
        ("a.obj", "m PATH\ne 0 0 0", ""),
        ("a.obj", "DIRECTORY/\nm a.obj\ne 0 0 0\n./", ""),
        ("a.png", "texture PATH\np 0 0 0 1 1 1", ""),
        ("a.png", "m builtin:crate.obj PATH\ne 0 0 0", ""),
        ("a.mtl", "m STEM.obj\ne 0 0 0", "mtllib PATH\nusemtl a"),
        ("a.png", "m STEM.obj\ne 0 0 0", "mtllib STEM.mtl\nusemtl a"),
        ("a.bin", "m STEM.gltf\ne 0 0 0", ""),
        ("a.png", "m STEM.gltf\ne 0 0 0", ""),
    ];

    fn link(disk: &Disk, name: &str, target: &str) {
        let link = disk.path(&format!("level/links/{name}"));
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        if !link.exists() {
            symlink(disk.path(target), link).unwrap();
        }
    }

    fn gltf(buffer: &str, image: &str) -> String {
        serde_json::json!({
            "asset": {"version": "2.0"},
            "buffers": [{"byteLength": 36, "uri": buffer}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "images": [{"uri": image}],
            "textures": [{"source": 0}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        })
        .to_string()
    }

    /// Writes what one use of a file needs, and returns its lines.
    fn lines(
        disk: &Disk,
        index: usize,
        (name, lines, header): (&str, &str, &str),
        route: &str,
        folder: &str,
    ) -> String {
        link(disk, folder, folder);
        link(disk, &format!("deep/{folder}"), &format!("{folder}/deep"));
        link(disk, &format!("files/{folder}/{name}"), &format!("{folder}/{name}"));
        let root = disk.path("").display().to_string();
        let path = route.replace("FOLDER", folder).replace("NAME", name).replace("ROOT/", &root);
        let directory = &path[..path.len() - name.len() - 1];
        let stem = format!("own{index}");
        let filled =
            |text: &str| text.replace("STEM", &stem).replace("DIRECTORY", directory).replace("PATH", &path);
        disk.write(&format!("level/{stem}.obj"), format!("{}\n{TRIANGLE}", filled(header)));
        disk.write(&format!("level/{stem}.mtl"), filled("newmtl a\nmap_Kd PATH"));
        let model = if name == "a.bin" { gltf(&path, "art/a.png") } else { gltf("art/a.bin", &path) };
        disk.write(&format!("level/{stem}.gltf"), model);
        filled(lines) + "\n"
    }

    proptest! {
        #![proptest_config(crate::geom::testing::seeded_cases(60))]

        #[test]
        fn no_byte_from_outside_the_folder_is_sent_packed_or_recorded_without_consent(
            named in prop::collection::vec(
                (prop::sample::select(&USES[..]), prop::sample::select(&ROUTES[..]), prop::bool::weighted(0.4)),
                1..4,
            )
        ) {
            let (disk, mut text, mut expected) = (Disk::new(), "./\n".to_owned(), Vec::new());
            for (index, &(usage, route, is_outside)) in named.iter().enumerate() {
                text += &lines(&disk, index, usage, route, if is_outside { "level-private" } else { "level/art" });
                expected.extend(is_outside.then(|| disk.path("level-private").join(usage.0)));
            }
            expected.sort();
            expected.dedup();
            disk.save_level(&text);

            let alone = start(&disk.config(false, &Consent::default())).unwrap();
            prop_assert!(alone.problems.iter().all(|it| it.message.contains("same spot")), "{:?}", alone.problems);
            for (share, output) in [Disk::sent, Disk::packed, Disk::recorded].into_iter().zip(["none", "out.zip", "out.replay"]) {
                let mut consent = Consent::default();
                match share(&disk, &consent) {
                    Ok(bytes) => prop_assert!(expected.is_empty() && !has_secret(&bytes), "{}", text),
                    Err(error) => {
                        let files = error.downcast_ref::<OutsideFiles>().unwrap_or_else(|| panic!("{error:#}"));
                        prop_assert_eq!(&paths(files), &expected);
                        prop_assert!(!disk.path(output).exists());
                        consent.allow(files);
                        prop_assert!(has_secret(&share(&disk, &consent).unwrap()));
                    }
                }
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn a_level_that_is_itself_a_link_to_elsewhere_is_outside() {
    let disk = Disk::new();
    std::os::unix::fs::symlink("../level-private/a.level", disk.path("level/my.level")).unwrap();
    let error = disk.packed(&Consent::default()).unwrap_err();
    assert_eq!(paths(error.downcast_ref().unwrap()), [disk.path("level-private/a.level")]);
}

#[test]
fn a_save_while_hosting_waits_for_consent_to_each_new_file() {
    let disk = Disk::new();
    disk.save_level("");
    let mut host = start(&disk.config(true, &Consent::default())).unwrap();
    let mut lines = String::new();
    for name in ["a.obj", "b.obj"] {
        lines += &format!("m ../level-private/{name}\n");
        let before = bundle(&host).clone();
        disk.save_level(&lines);
        assert!(!applies_save(&mut host) && *bundle(&host) == before && host.apply_save().is_none());
        let files = host.take_withheld().unwrap();
        assert_eq!(
            (paths(&files), host.take_withheld()),
            (vec![disk.path("level-private").join(name)], None)
        );
        host.allow(&files);
        assert!(applies_save(&mut host) && bundle(&host).files.len() == before.files.len() + 1);
    }
}

#[test]
fn a_game_alone_reloads_such_a_save_and_its_replay_ends_there() {
    let disk = Disk::new();
    disk.save_level("");
    let config =
        GameConfig { record: Some(disk.path("out.replay")), ..disk.config(false, &Consent::default()) };
    let mut game = start(&config).unwrap();
    (0..5).for_each(|_| step(&mut game));
    disk.save_level("m ../level-private/a.obj");
    assert!(applies_save(&mut game) && game.take_withheld().is_none());
    assert!(game.simulation.take_warning().unwrap().contains("a.obj"));
    step(&mut game);
    drop(game);
    assert!(!has_secret(&disk.files_in_replay()));
    let verdict = verify(&mut Replay::open(&disk.path("out.replay")).unwrap()).unwrap();
    assert_eq!((verdict.first_difference, verdict.game.snapshot().tick), (None, 5));
}

#[test]
fn the_whole_rotation_is_asked_about_before_hosting_starts() {
    let disk = Disk::new();
    disk.save_level("m ../level-private/a.obj");
    disk.write("level/next.level", format!("{FLOOR}m ../level-private/b.obj"));
    let local = disk.config(true, &Consent::default()).local().unwrap().clone();
    let config = LocalConfig { rotation: vec![disk.path("level/next.level")], ..local }.into();
    let error = start(&config).err().unwrap();
    let expected = ["a.obj", "b.obj"].map(|name| disk.path("level-private").join(name));
    assert_eq!(paths(error.downcast_ref().unwrap()), expected);
}

#[test]
fn a_change_of_level_waits_for_consent_and_the_match_goes_on() {
    let disk = Disk::new();
    disk.save_level("");
    disk.write("level/next.level", format!("{FLOOR}m ../level-private/a.obj"));
    let mut host = start(&disk.config(true, &Consent::default())).unwrap();
    let Simulation::Local(local) = &mut host.simulation else { unreachable!() };
    local.execute(crate::session::ServerCommand::Level(disk.path("level/next.level")));
    (0..400).for_each(|_| step(&mut host));
    assert_eq!(bundle(&host).main, "my.level");
    let files = host.take_withheld().unwrap();
    host.allow(&files);
    (0..400).for_each(|_| step(&mut host));
    assert_eq!(bundle(&host).main, "next.level");
}
