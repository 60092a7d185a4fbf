//! What two builds must share, besides the wire version, to play one mode together.

use thiserror::Error;

use super::setup::{Mode, Setup};
use crate::game::{ModeInfo, Netcode};
use crate::rules::{Rules, fingerprint};

/// The fingerprint of the state that lockstep saves, sends and hashes. A test derives it from the types, and fails with
/// the new value when they change.
pub const LOCKSTEP_STATE_LAYOUT: u64 = 0x321b_0c35_44f3_82fb;

/// A server sends it in the handshake for the built-in rules, and with each level for that level's rules.
#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Compatibility {
    #[prost(enumeration = "Mode", tag = 1)]
    pub mode: i32,
    /// The mode's own.
    #[prost(uint32, tag = 2)]
    pub rules_version: u32,
    /// Fingerprints of the mode's share of the schema, and of its values.
    #[prost(fixed64, tag = 3)]
    pub schema: u64,
    #[prost(fixed64, tag = 4)]
    pub rules: u64,
    /// It is 0 for a mode that does not run in lockstep.
    #[prost(fixed64, tag = 5)]
    pub state_layout: u64,
}

/// How another build differs from this one. Its message is a clause about that build.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum Mismatch {
    #[error("its network protocol differs")]
    Wire,
    #[error("it plays a mode that this one cannot join")]
    Mode,
    #[error("it has version {theirs} of the rules of {mode}, and this one has version {ours}")]
    RulesVersion { mode: &'static str, theirs: u32, ours: u32 },
    #[error("its mods for {0} have other fields, ranges or defaults")]
    Schema(&'static str),
    #[error("its rules for {0} have other values")]
    Rules(&'static str),
    #[error("it lays out the state of {0} in another way")]
    StateLayout(&'static str),
}

impl Compatibility {
    /// Only the mode of the `setup` counts.
    pub fn new(setup: Setup, rules: &Rules) -> Self {
        let Some(info) = hosted_mode(setup.mode) else { return Self::default() };
        Self {
            mode: setup.mode,
            rules_version: info.rules_version,
            // A mode's table in the rules has the mode's name.
            schema: fingerprint::schema(info.name),
            rules: fingerprint::values(rules, info.name),
            state_layout: if info.netcode == Some(Netcode::Lockstep) { LOCKSTEP_STATE_LAYOUT } else { 0 },
        }
    }

    /// Compares another build's with what this one gives for the same mode, under these rules.
    pub fn check(self, own_rules: &Rules) -> Result<(), Mismatch> {
        let mode = hosted_mode(self.mode).ok_or(Mismatch::Mode)?.title;
        let own = Self::new(Setup { mode: self.mode, ..Setup::default() }, own_rules);
        let Self { mode: _, rules_version, schema, rules, state_layout } = own;
        if self.rules_version != rules_version {
            Err(Mismatch::RulesVersion { mode, theirs: self.rules_version, ours: rules_version })
        } else if self.schema != schema {
            Err(Mismatch::Schema(mode))
        } else if self.rules != rules {
            Err(Mismatch::Rules(mode))
        } else if self.state_layout != state_layout {
            Err(Mismatch::StateLayout(mode))
        } else {
            Ok(())
        }
    }
}

fn hosted_mode(mode: i32) -> Option<&'static ModeInfo> {
    let info = Setup { mode, ..Setup::default() }.to_game()?.mode.info();
    info.is_multiplayer().then_some(info)
}
