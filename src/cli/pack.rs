//! `pack`: writes a level and all that it names as one zip.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::report::print_line;
use crate::assets::is_pack_name;
use crate::assets::text::printable;
use crate::session::pack_level;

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
    let kib = pack_level(level, output)?.div_ceil(1024);
    print_line(format_args!("Wrote {name}, of {kib} KiB. It opens wherever a level does."))
}
