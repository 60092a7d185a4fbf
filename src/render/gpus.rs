//! Device options, device classes, and the choice of GPU.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::Quality;

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GpuKind {
    Discrete,
    Integrated,
    Virtual,
    Cpu,
}

impl GpuKind {
    pub fn name(self) -> &'static str {
        ["discrete", "integrated", "virtual", "CPU"][self as usize]
    }

    pub fn class(self) -> DeviceClass {
        if self == Self::Cpu { DeviceClass::Cpu } else { DeviceClass::Gpu }
    }
}

/// The one switch between the renderer's two code paths, and between their defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceClass {
    /// Every light in clusters, and high quality.
    Gpu,
    /// Lights as specialisation constants, low quality, and a frame cap.
    Cpu,
}

impl DeviceClass {
    pub fn name(self) -> &'static str {
        ["gpu", "cpu"][self as usize]
    }

    /// Multisampling and anisotropy each more than double the frame time on a CPU.
    pub fn default_quality(self) -> Quality {
        if self == Self::Cpu { Quality::Low } else { Quality::High }
    }
}

/// How to create the Vulkan instance and device.
#[derive(Clone, Debug, Default)]
pub struct DeviceOptions {
    /// An adapter's index, or part of its name.
    pub gpu: Option<String>,
    /// Overrides the class that the adapter's type implies.
    pub device_class: Option<DeviceClass>,
    /// Enables the validation layer, with synchronisation checks.
    pub validate: bool,
    /// Loads RenderDoc before the instance is created.
    pub renderdoc: bool,
    /// The file that keeps compiled pipelines between runs.
    pub pipeline_cache: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Gpu {
    pub name: String,
    /// Its name and version.
    pub driver: String,
    pub kind: GpuKind,
    /// Follows from the kind, unless `--device-class` overrides it.
    pub class: DeviceClass,
    pub vulkan: (u32, u32),
    /// Why it cannot be used, if it cannot.
    pub unusable_reason: Option<&'static str>,
}

impl Gpu {
    /// Where automatic quality starts.
    pub fn starting_quality(&self) -> Quality {
        let is_modest = matches!(self.kind, GpuKind::Integrated | GpuKind::Virtual);
        self.class.default_quality().min(if is_modest { Quality::Medium } else { Quality::High })
    }
}

/// The index of the GPU to use, and why. `wanted` is an index or a part of a name.
pub fn choose_gpu(gpus: &[Gpu], wanted: Option<&str>) -> Result<(usize, &'static str)> {
    let is_wanted = |&(index, gpu): &(usize, &Gpu)| match wanted.map(|text| (text, text.parse::<usize>())) {
        None => true,
        Some((_, Ok(number))) if number < gpus.len().max(10) => number == index,
        Some((text, _)) => gpu.name.to_lowercase().contains(&text.to_lowercase()),
    };
    let best = gpus
        .iter()
        .enumerate()
        .filter(is_wanted)
        .min_by_key(|(_, gpu)| (gpu.unusable_reason.is_some(), gpu.kind));
    match best {
        Some((_, Gpu { name, unusable_reason: Some(unusable_reason), .. })) => {
            bail!("{name} cannot be used: {unusable_reason}; see `bunnyroids doctor`")
        }
        Some((index, _)) if wanted.is_some() => Ok((index, "asked for with --gpu")),
        Some((index, _)) => Ok((index, "the first of the best kind: discrete, integrated, then CPU")),
        None => {
            let names: Vec<_> =
                gpus.iter().enumerate().map(|(index, gpu)| format!("{index} ({})", gpu.name)).collect();
            bail!("no GPU matches `{}`; choose from {}", wanted.unwrap_or_default(), names.join(", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gpus() -> Vec<Gpu> {
        let gpu = |name: &str, kind: GpuKind, unusable_reason| Gpu {
            name: name.to_owned(),
            driver: String::new(),
            kind,
            class: kind.class(),
            vulkan: (1, 3),
            unusable_reason,
        };
        vec![
            gpu("llvmpipe", GpuKind::Cpu, None),
            gpu("Compute Card", GpuKind::Discrete, Some("it cannot present")),
            gpu("Laptop Graphics", GpuKind::Integrated, None),
            gpu("Fast 4090", GpuKind::Discrete, None),
        ]
    }

    #[test]
    fn discrete_beats_integrated_beats_cpu_among_those_that_can_present() {
        let chosen = [4, 3, 2].map(|count| choose_gpu(&gpus()[..count], None).unwrap().0);
        assert_eq!(chosen, [3, 2, 0]);
    }

    #[test]
    fn automatic_quality_starts_from_the_kind_of_device() {
        use Quality::*;
        assert_eq!(Vec::from_iter(gpus().iter().map(Gpu::starting_quality)), [Low, High, Medium, High]);
    }

    #[test]
    fn a_name_or_an_index_overrides() {
        assert_eq!(
            ["0", "LAPTOP", "4090"].map(|wanted| choose_gpu(&gpus(), Some(wanted)).unwrap().0),
            [0, 2, 3]
        );
        assert!(choose_gpu(&gpus(), Some("1")).unwrap_err().to_string().contains("cannot present"));
        assert!(choose_gpu(&gpus(), Some("9")).unwrap_err().to_string().contains("0 (llvmpipe)"));
    }
}
