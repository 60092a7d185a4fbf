//! `pack`: writes a level and all that it names as one zip.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::report::print_line;
use crate::assets::text::printable;
use crate::assets::{is_pack_name, replace_file};
use crate::level;
use crate::session::{log_progress, without_errors};

#[derive(clap::Args)]
pub struct PackArgs {
    /// A level file, or the name of a built-in level
    level: PathBuf,
    /// The zip to write
    #[arg(short, long, value_name = "FILE.zip")]
    output: PathBuf,
}

pub fn run(PackArgs { level, output }: &PackArgs) -> Result<()> {
    let name = printable(&output.to_string_lossy());
    ensure!(is_pack_name(output), "{name} would not be opened as a zip; end the name in .zip");
    let level = without_errors(level::load(level::files_for(level).with_progress(log_progress())))?;
    let file = replace_file(output, |file| Ok(level.bundle.pack(file)?))
        .with_context(|| format!("cannot write {name}"))?;
    print_line(format_args!(
        "Wrote {name}, of {} KiB. It opens wherever a level does.",
        file.metadata()?.len().div_ceil(1024)
    ))
}
