//! The instance, with its layers and extensions.

use std::ffi::{CStr, c_char};

use anyhow::{Result, anyhow, bail, ensure};
use ash::{Entry, ext, khr, vk};

use super::loader::{INSTALL_DRIVER, load};
use super::validation;
use crate::render::DeviceOptions;

pub const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
pub const RENDERDOC_LAYER: &CStr = c"VK_LAYER_RENDERDOC_Capture";

pub struct Instance {
    pub raw: ash::Instance,
    pub entry: Entry,
    pub has_debug_utils: bool,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
}

impl Instance {
    pub fn new(startup: &DeviceOptions, surface_extensions: &[&CStr]) -> Result<Self> {
        let entry = load()?;
        // SAFETY: the entry is loaded.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }.unwrap_or_default();
        let offers = |name: &CStr| offered.iter().any(|offer| offer.extension_name_as_c_str() == Ok(name));
        let has_debug_utils = offers(ext::debug_utils::NAME);
        if let Some(name) = surface_extensions.iter().find(|name| !offers(name)) {
            bail!(
                "no Vulkan driver here can draw to this kind of window (none has {name:?}); {INSTALL_DRIVER}"
            );
        }
        let mut extensions: Vec<_> = surface_extensions.iter().map(|name| name.as_ptr()).collect();
        // Without this, the loader hides MoltenVK. RenderDoc, which does not run there, may refuse it.
        let lists_portable = offers(khr::portability_enumeration::NAME) && !startup.renderdoc;
        extensions.extend(has_debug_utils.then_some(ext::debug_utils::NAME.as_ptr()));
        extensions.extend(lists_portable.then_some(khr::portability_enumeration::NAME.as_ptr()));
        let flags = if lists_portable {
            vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR
        } else {
            vk::InstanceCreateFlags::empty()
        };

        let layers = layers(&entry, startup)?;
        let application =
            vk::ApplicationInfo::default().application_name(c"Bunnyroids").api_version(vk::API_VERSION_1_1);
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let mut info = vk::InstanceCreateInfo::default().flags(flags).application_info(&application);
        if startup.validate {
            extensions.push(ext::validation_features::NAME.as_ptr());
            info = info.push_next(&mut checks);
        }
        let info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
        // SAFETY: every name is a static C string.
        let raw = unsafe { entry.create_instance(&info, None) }
            .map_err(|error| anyhow!("no usable Vulkan driver was found ({error:?}); {INSTALL_DRIVER}"))?;

        let mut instance = Self { raw, entry, has_debug_utils, messenger: None };
        if startup.validate {
            let functions = ext::debug_utils::Instance::new(&instance.entry, &instance.raw);
            // SAFETY: the callback is a plain function that keeps no pointer.
            let messenger =
                unsafe { functions.create_debug_utils_messenger(&validation::messenger_info(), None) }?;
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

fn layers(entry: &Entry, startup: &DeviceOptions) -> Result<Vec<*const c_char>> {
    ensure!(
        !(startup.renderdoc && startup.validate),
        "RenderDoc silences validation; run --validate without it"
    );
    let layers = [
        (startup.renderdoc, RENDERDOC_LAYER, "RenderDoc is not installed; on Debian it is `renderdoccmd`"),
        (
            startup.validate,
            VALIDATION_LAYER,
            "--validate needs the layer from `vulkan-validationlayers` or the Vulkan SDK",
        ),
    ];
    let wanted = layers.into_iter().filter(|&(is_wanted, ..)| is_wanted).map(|(_, name, if_absent)| {
        ensure!(has_layer(entry, name), if_absent);
        Ok(name.as_ptr())
    });
    wanted.collect()
}
