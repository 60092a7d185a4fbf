//! Finds the Vulkan loader.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ash::Entry;

pub const INSTALL_DRIVER: &str = if cfg!(target_os = "macos") {
    "run `brew install vulkan-loader molten-vk`"
} else if cfg!(windows) {
    "install your GPU maker's current driver"
} else {
    "install `libvulkan1` and `mesa-vulkan-drivers` (on Arch: `vulkan-radeon`, `vulkan-intel` or `nvidia-utils`)"
};

pub fn load() -> Result<Entry> {
    let paths = loader_paths(std::env::consts::OS, std::env::var_os("VULKAN_SDK").map(PathBuf::from));
    // SAFETY: these are the names under which the Vulkan loader is installed.
    let entry = paths.iter().find_map(|path| unsafe { Entry::load_from(path) }.ok());
    entry.with_context(|| format!("the Vulkan loader was not found (tried {paths:?}); {INSTALL_DRIVER}"))
}

/// macOS does not search the folders that Homebrew and the SDK install to.
fn loader_paths(os: &str, sdk: Option<PathBuf>) -> Vec<PathBuf> {
    match os {
        "macos" => {
            let folders = [
                Some("".into()),
                sdk.map(|sdk| sdk.join("lib")),
                Some("/opt/homebrew/lib".into()),
                Some("/usr/local/lib".into()),
            ];
            folders.into_iter().flatten().map(|folder: PathBuf| folder.join("libvulkan.1.dylib")).collect()
        }
        "windows" => vec!["vulkan-1.dll".into()],
        _ => vec!["libvulkan.so.1".into()],
    }
}

#[test]
fn macos_also_looks_in_the_sdk_and_homebrew() {
    let paths = loader_paths("macos", Some("/sdk".into()));
    let folders = ["", "/sdk/lib", "/opt/homebrew/lib", "/usr/local/lib"];
    assert_eq!(paths, folders.map(|folder| PathBuf::from(folder).join("libvulkan.1.dylib")));
}
