//! `new`: writes a commented level to start from.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::report::print_line;
use crate::assets::text::printable;
use crate::assets::{is_model_name, is_pack_name};
use crate::storage::write_starter;

#[derive(clap::Args)]
pub struct NewArgs {
    /// The file to write, such as my.level
    #[arg(value_name = "FILE")]
    file: PathBuf,
}

pub fn run(args: &NewArgs) -> Result<()> {
    let name = printable(&args.file.to_string_lossy());
    ensure!(!is_model_name(&name), "{name} would be read as a model; end the name in .level");
    ensure!(!is_pack_name(&args.file), "{name} would be read as a zip; end the name in .level");
    let written = write_starter(&args.file);
    if written.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists) {
        bail!("{name} already exists; choose another name");
    }
    written.with_context(|| format!("cannot write {name}"))?;
    let argument = if name.contains(' ') { format!("\"{name}\"") } else { name.clone() };
    print_line(format_args!("Wrote {name}. To build on it, run: bunnyroids edit {argument}"))
}
