//! The host's consent to share files from outside a level's folder, and what is waiting for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::loading::OpenedLevel;
use crate::assets::{Bundle, Consent, OutsideFiles, Shareable};
use crate::net::check_level_size;

#[derive(Default)]
pub struct ConsentGate {
    consent: Consent,
    /// The files of the latest refusal, until the host has been asked about them.
    unasked: Option<OutsideFiles>,
    /// The latest change of level, if it was refused.
    refused_level: Option<(PathBuf, OutsideFiles)>,
}

impl ConsentGate {
    pub fn new(consent: Consent) -> Self {
        Self { consent, ..Self::default() }
    }

    pub fn consent(&self) -> &Consent {
        &self.consent
    }

    /// For a level that is about to go to guests. The host is asked about a refusal.
    pub fn admit(&mut self, level: &Arc<Bundle>) -> Result<Shareable, OutsideFiles> {
        level.share(&self.consent).inspect_err(|files| self.unasked = Some(files.clone()))
    }

    /// Whether a server can change to the level of `file`. Ask before the present match is ended for it.
    pub fn admit_level(&mut self, file: &Path, level: &OpenedLevel) -> Result<()> {
        let bundle = &level.loaded.level.bundle;
        check_level_size(bundle)?;
        self.refused_level = self.admit(bundle).err().map(|files| (file.to_owned(), files));
        self.refused_level.as_ref().map_or(Ok(()), |(_, files)| Err(files.clone().into()))
    }

    pub fn take_unasked(&mut self) -> Option<OutsideFiles> {
        self.unasked.take()
    }

    /// Returns the level to change to, if that was waiting only for these files.
    pub fn allow(&mut self, files: &OutsideFiles) -> Option<PathBuf> {
        self.consent.allow(files);
        self.refused_level.take_if(|(_, needed)| self.consent.covers(needed)).map(|(file, _)| file)
    }
}

#[cfg(test)]
mod tests;
