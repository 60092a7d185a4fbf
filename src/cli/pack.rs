//! `pack`: writes a level and all that it names as one zip.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::report::print_line;
use crate::assets::text::printable;
use crate::assets::{Consent, is_pack_name};
use crate::session::{PackOptions, write_pack};

#[derive(clap::Args)]
pub struct PackArgs {
    /// A level file, or the name of a built-in level
    level: PathBuf,
    /// The zip to write
    #[arg(short, long, value_name = "FILE.zip")]
    output: PathBuf,
    /// Replace a zip that is not an earlier pack of this level
    #[arg(long)]
    force: bool,
}

pub fn run(PackArgs { level, output, force }: &PackArgs, consent: Consent) -> Result<()> {
    let name = printable(&output.to_string_lossy());
    ensure!(is_pack_name(output), "{name} would not be opened as a zip; end the name in .zip");
    let kib = write_pack(level, output, &PackOptions { consent, force: *force })?.div_ceil(1024);
    print_line(format_args!("Wrote {name}, of {kib} KiB. It opens wherever a level does."))
}
