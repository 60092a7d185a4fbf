//! Finds the Vulkan loader, and creates the instance with its layers and extensions.

use std::ffi::{CStr, c_char};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ash::{Entry, ext, khr, vk};

use super::errors::messenger_info;
use crate::render::DeviceOptions;

pub const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
pub const RENDERDOC_LAYER: &CStr = c"VK_LAYER_RENDERDOC_Capture";
pub const INSTALL_DRIVER: &str = if cfg!(target_os = "macos") {
    "run `brew install vulkan-loader molten-vk`"
} else if cfg!(windows) {
    "install your GPU maker's current driver"
} else {
    "install `libvulkan1` and `mesa-vulkan-drivers` (on Arch: `vulkan-radeon`, `vulkan-intel` or `nvidia-utils`)"
};

pub struct Instance {
    pub raw: ash::Instance,
    pub entry: Entry,
    pub has_debug_utils: bool,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
}

impl Instance {
    pub fn new(options: &DeviceOptions, surface_extensions: &[&CStr]) -> Result<Self> {
        let entry = load_entry()?;
        // SAFETY: the entry is loaded.
        let available = unsafe { entry.enumerate_instance_extension_properties(None) }.unwrap_or_default();
        let supports =
            |name: &CStr| available.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        let has_debug_utils = supports(ext::debug_utils::NAME);
        if let Some(name) = surface_extensions.iter().find(|name| !supports(name)) {
            bail!(
                "no Vulkan driver here can draw to this kind of window (none has {name:?}); {INSTALL_DRIVER}"
            );
        }
        let mut extensions: Vec<_> = surface_extensions.iter().map(|name| name.as_ptr()).collect();
        // Without this, the loader hides MoltenVK. RenderDoc, which does not run there, may refuse it.
        let lists_portable = supports(khr::portability_enumeration::NAME) && !options.renderdoc;
        extensions.extend(has_debug_utils.then_some(ext::debug_utils::NAME.as_ptr()));
        extensions.extend(lists_portable.then_some(khr::portability_enumeration::NAME.as_ptr()));
        let flags = if lists_portable {
            vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR
        } else {
            vk::InstanceCreateFlags::empty()
        };

        let layers = layers(&entry, options)?;
        let application =
            vk::ApplicationInfo::default().application_name(c"Bunnyroids").api_version(vk::API_VERSION_1_1);
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let mut info = vk::InstanceCreateInfo::default().flags(flags).application_info(&application);
        if options.validate {
            extensions.push(ext::validation_features::NAME.as_ptr());
            info = info.push_next(&mut checks);
        }
        let info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
        // SAFETY: every name is a static C string.
        let raw = unsafe { entry.create_instance(&info, None) }
            .map_err(|error| anyhow!("no usable Vulkan driver was found ({error:?}); {INSTALL_DRIVER}"))?;

        let mut instance = Self { raw, entry, has_debug_utils, messenger: None };
        if options.validate {
            let functions = ext::debug_utils::Instance::new(&instance.entry, &instance.raw);
            // SAFETY: the callback is a plain function that keeps no pointer.
            let messenger = unsafe { functions.create_debug_utils_messenger(&messenger_info(), None) }?;
            instance.messenger = Some((functions, messenger));
        }
        Ok(instance)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if let Some((functions, messenger)) = &self.messenger {
            // SAFETY: it was made from this instance.
            unsafe { functions.destroy_debug_utils_messenger(*messenger, None) };
        }
        // SAFETY: the device and the surface hold this instance, so they are gone.
        unsafe { self.raw.destroy_instance(None) };
    }
}

pub fn has_layer(entry: &Entry, name: &CStr) -> bool {
    // SAFETY: the entry is loaded.
    let layers = unsafe { entry.enumerate_instance_layer_properties() }.unwrap_or_default();
    layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(name))
}

fn layers(entry: &Entry, options: &DeviceOptions) -> Result<Vec<*const c_char>> {
    ensure!(
        !(options.renderdoc && options.validate),
        "RenderDoc silences validation; run --validate without it"
    );
    let layers = [
        (options.renderdoc, RENDERDOC_LAYER, "RenderDoc is not installed; on Debian it is `renderdoccmd`"),
        (
            options.validate,
            VALIDATION_LAYER,
            "--validate needs the layer from `vulkan-validationlayers` or the Vulkan SDK",
        ),
    ];
    let enabled = layers.into_iter().filter(|&(is_enabled, ..)| is_enabled).map(|(_, name, error)| {
        ensure!(has_layer(entry, name), error);
        Ok(name.as_ptr())
    });
    enabled.collect()
}

fn load_entry() -> Result<Entry> {
    let paths = loader_paths(std::env::consts::OS, std::env::var_os("VULKAN_SDK").map(PathBuf::from));
    // SAFETY: these are the names under which the Vulkan loader is installed.
    let entry = paths.iter().find_map(|path| unsafe { Entry::load_from(path) }.ok());
    entry.with_context(|| format!("the Vulkan loader was not found (tried {paths:?}); {INSTALL_DRIVER}"))
}

/// The macOS app brings its own driver, which needs no loader.
const BUNDLED_MOLTENVK: &str = "@executable_path/../Frameworks/libMoltenVK.dylib";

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
            let loaders =
                folders.into_iter().flatten().map(|folder: PathBuf| folder.join("libvulkan.1.dylib"));
            std::iter::once(BUNDLED_MOLTENVK.into()).chain(loaders).collect()
        }
        "windows" => vec!["vulkan-1.dll".into()],
        _ => vec!["libvulkan.so.1".into()],
    }
}

#[test]
fn macos_looks_in_its_app_and_then_in_the_sdk_and_homebrew() {
    let paths = loader_paths("macos", Some("/sdk".into()));
    let folders = ["", "/sdk/lib", "/opt/homebrew/lib", "/usr/local/lib"];
    assert_eq!(paths[0], PathBuf::from(BUNDLED_MOLTENVK));
    assert_eq!(paths[1..], folders.map(|folder| PathBuf::from(folder).join("libvulkan.1.dylib")));
}
