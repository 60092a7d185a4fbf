//! Compiles each shader in `shaders/` to SPIR-V, with its source embedded for RenderDoc.
//!
//! A game that runs from a checkout reloads its shaders by running this program again, as `PROGRAM SOURCES OUTPUT`.
//! So it gets the same compiler and options, and an installed game needs neither.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

type Failure = Box<dyn Error + Send + Sync>;

fn main() -> Result<(), Failure> {
    if let [sources, output] = &env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] {
        compile_all(sources, output)?.iter().for_each(|error| println!("{error}"));
        return Ok(());
    }
    // The last two are embedded in the binary, so a new file in them must trigger a rebuild.
    for folder in ["shaders", "assets", "levels"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    // Relative to the folder of the game's binary, so that no path of the builder's is embedded.
    let program = env::current_exe()?;
    let relative = program.strip_prefix(program.ancestors().nth(3).unwrap_or(&program))?;
    println!("cargo::rustc-env=SHADER_COMPILER={}", relative.display());
    warn_of_fused_arithmetic()?;
    add_windows_resources()?;
    for error in compile_all(Path::new("shaders"), Path::new(&env::var("OUT_DIR")?))? {
        error.lines().for_each(|line| println!("cargo::error={line}"));
    }
    Ok(())
}

/// Returns the compiler's messages for the shaders that failed.
fn compile_all(sources: &Path, output: &Path) -> Result<Vec<String>, Failure> {
    let (compiler, entries) = (&Compiler::new()?, fs::read_dir(sources)?);
    Ok(thread::scope(|scope| {
        let spawn = |entry: fs::DirEntry| {
            scope.spawn(move || compile(compiler, sources, &entry.file_name().to_string_lossy(), output))
        };
        let workers: Vec<_> = entries.flatten().map(spawn).collect();
        let errors = workers.into_iter().filter_map(|worker| worker.join().expect("it does not panic").err());
        errors.map(|error| error.to_string()).collect()
    }))
}

fn compile(compiler: &Compiler, sources: &Path, name: &str, output: &Path) -> Result<(), Failure> {
    let kind = match name.rsplit('.').next() {
        // Editors keep their lock and backup files beside the source.
        _ if name.starts_with('.') => return Ok(()),
        Some("vert") => ShaderKind::Vertex,
        Some("frag") => ShaderKind::Fragment,
        Some("comp") => ShaderKind::Compute,
        _ => return Ok(()),
    };
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
    options.set_generate_debug_info();
    options.set_warnings_as_errors();
    options.set_include_callback(|name, _, _, _| {
        let content = fs::read_to_string(sources.join(name)).map_err(|error| error.to_string())?;
        Ok(ResolvedInclude { resolved_name: name.to_owned(), content })
    });
    let source = fs::read_to_string(sources.join(name))?;
    let code = compiler.compile_into_spirv(&source, kind, name, "main", Some(&options))?;
    Ok(fs::write(output.join(format!("{name}.spv")), code.as_binary_u8())?)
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

/// The icon, the version and the manifest that Explorer reads.
fn add_windows_resources() -> Result<(), Failure> {
    if env::var("CARGO_CFG_TARGET_OS")? == "windows" {
        println!("cargo::rerun-if-changed=packaging/windows");
        winresource::WindowsResource::new()
            .set_icon("packaging/windows/icon.ico")
            .set_manifest_file("packaging/windows/manifest.xml")
            .set("FileDescription", "Bunnyroids")
            .compile()?;
    }
    Ok(())
}
