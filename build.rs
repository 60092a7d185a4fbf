//! Compiles each shader in `shaders/` to SPIR-V, with its source embedded for RenderDoc.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

fn main() -> Result<(), Box<dyn Error>> {
    // The last two are embedded in the binary, so a new file in them must trigger a rebuild.
    for folder in ["shaders", "assets", "levels"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    warn_of_fused_arithmetic()?;
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
    options.set_generate_debug_info();
    options.set_warnings_as_errors();
    options.set_include_callback(|name, _, _, _| {
        let content =
            fs::read_to_string(Path::new("shaders").join(name)).map_err(|error| error.to_string())?;
        Ok(ResolvedInclude { resolved_name: name.to_owned(), content })
    });
    let compiler = Compiler::new()?;
    for entry in fs::read_dir("shaders")? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let kind = match name.rsplit('.').next() {
            Some("vert") => ShaderKind::Vertex,
            Some("frag") => ShaderKind::Fragment,
            _ => continue,
        };
        match compiler.compile_into_spirv(&fs::read_to_string(&path)?, kind, &name, "main", Some(&options)) {
            Ok(code) => {
                fs::write(Path::new(&env::var("OUT_DIR")?).join(format!("{name}.spv")), code.as_binary_u8())?
            }
            Err(error) => error.to_string().lines().for_each(|line| println!("cargo::error={line}")),
        }
    }
    Ok(())
}

/// `cargo install --git` does not read `.cargo/config.toml`, which explains the flag.
fn warn_of_fused_arithmetic() -> Result<(), env::VarError> {
    let names = ["CXXFLAGS".to_owned(), format!("CXXFLAGS_{}", env::var("TARGET")?.replace('-', "_"))];
    let is_disabled =
        names.iter().any(|name| env::var(name).is_ok_and(|flags| flags.contains("-ffp-contract=off")));
    if !is_disabled && !env::var("CARGO_CFG_TARGET_ARCH")?.starts_with("x86") {
        println!(
            "cargo::warning=set CXXFLAGS=-ffp-contract=off, or replays from other machines may not verify"
        );
    }
    Ok(())
}
