//! `rules`: prints the rules as a mod file.

use anyhow::Result;

use super::args::ModsArg;
use super::report::print_line;
use crate::level;
use crate::rules::{Ruleset, as_mod_file};

pub fn run(args: &ModsArg) -> Result<()> {
    let mut rules = Ruleset::built_in().clone();
    if let [first, others @ ..] = &args.mods[..] {
        let (modded, _, problems) = level::load_mod(first, others);
        if problems.errors() > 0 {
            return Err(problems.into());
        }
        problems.list().iter().for_each(|warning| log::warn!("{warning}"));
        rules = modded;
    }
    print_line(as_mod_file(&rules).trim_end())
}
