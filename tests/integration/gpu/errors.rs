//! Missing or unusual drivers, and bad command lines.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Output;

use serde_json::{Value, json};

use crate::common::{Sandbox, stderr};

const DRAW: &str = "screenshot -o picture.png --size 64x36 --validate";

fn with_driver(sandbox: &Sandbox, arguments: &str, manifest: &str) -> Output {
    let manifest = sandbox.path(manifest);
    let variables = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, &manifest));
    sandbox.command(arguments).envs(variables).output().unwrap()
}

fn assert_one_error(message: &str, about: &str) {
    assert_eq!(message.matches("error: ").count(), 1, "{message}");
    assert!(message.contains(about) && !message.contains("panicked"), "{message}");
}

/// The driver that `VK_ICD_FILENAMES` names, or else the system's lavapipe.
fn lavapipe_manifest() -> PathBuf {
    std::env::var_os("VK_ICD_FILENAMES").map(PathBuf::from).unwrap_or_else(|| {
        let manifests =
            std::fs::read_dir("/usr/share/vulkan/icd.d").unwrap().map(|entry| entry.unwrap().path());
        let names = [format!("lvp_icd.{}.json", std::env::consts::ARCH), "lvp_icd.json".to_owned()];
        let mut found =
            manifests.filter(|path| names.iter().any(|name| path.file_name() == Some(OsStr::new(name))));
        found.next().expect("lavapipe is installed")
    })
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_portability_driver_such_as_moltenvk_is_found() {
    let (sandbox, original) = (Sandbox::new(), lavapipe_manifest());
    let mut manifest: Value = serde_json::from_slice(&std::fs::read(&original).unwrap()).unwrap();
    manifest["file_format_version"] = json!("1.0.1");
    manifest["ICD"]["is_portability_driver"] = json!(true);
    if let Some(library) = manifest["ICD"]["library_path"].as_str().filter(|path| path.contains('/')) {
        manifest["ICD"]["library_path"] = json!(original.with_file_name("").join(library));
    }
    sandbox.write("portable.json", manifest.to_string());
    let output = with_driver(&sandbox, DRAW, "portable.json");
    assert!(output.status.success() && sandbox.path("picture.png").exists(), "{}", stderr(&output));
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn with_no_driver_each_command_says_what_to_install() {
    for arguments in [DRAW, "bench --validate", "doctor"] {
        let output = with_driver(&Sandbox::new(), arguments, "absent.json");
        assert_eq!(output.status.code(), Some(1), "{arguments}");
        assert_one_error(&stderr(&output), "mesa-vulkan-drivers");
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn an_unknown_gpu_lists_the_known_ones() {
    assert_one_error(&Sandbox::new().failure(&format!("{DRAW} --gpu abacus"), 1), "choose from 0 (");
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_bad_flag_is_wrong_usage() {
    for (flag, about) in [("--size 0x9", "1280x720"), ("--frames 0", "--frames"), ("--bunies 3", "--bunnies")]
    {
        assert_one_error(&Sandbox::new().failure(&format!("bench --validate {flag}"), 2), about);
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_bad_model_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.obj", "v 0 0 0\nf 1 2 3\n");
    for model in ["broken.obj", "absent.obj"] {
        assert_one_error(&sandbox.failure(&format!("{DRAW} --bunny {model}"), 1), model);
        assert!(!sandbox.path("picture.png").exists());
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn doctor_lists_the_gpus_and_says_which_it_chose_and_what_is_missing() {
    let output = Sandbox::new().run("doctor --validate");
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{}", stderr(&output));
    for part in ["Display: missing", "Validation layer: found", "  0: ", "Chosen: "] {
        assert!(report.contains(part), "no `{part}` in {report}");
    }
}
