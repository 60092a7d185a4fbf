//! `sim`: runs the rules with no picture.

#[derive(clap::Args)]
pub struct SimArgs {}

pub fn run(_: &SimArgs) -> anyhow::Result<()> {
    anyhow::bail!("not written yet")
}
