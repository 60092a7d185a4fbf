//! The messages between a client and a server.

use glam::Vec3;
use prost::bytes::Bytes;

use super::combat::{self, WeaponSlot};
use super::commands::Commands;
use super::compatibility::Compatibility;
use super::event::Event;
use super::files::{File, ManifestDelta};
use super::lobby::{ChatLine, Lobby};
use super::setup::{Loadout, MAX_PLAYERS, Mode, Roster, Setup};
use super::snapshot::Snapshot;
use super::steps::Steps;
use crate::game::movement::Body;
use crate::game::{Inventory, Netcode, Player, PlayerId};
use crate::geom::Aim;

/// The server's half of the handshake, sent in the clear.
#[derive(Clone, PartialEq, prost::Message)]
pub struct ServerInfo {
    #[prost(bytes = "vec", tag = 1)]
    pub salt: Vec<u8>,
    #[prost(bool, tag = 2)]
    pub needs_password: bool,
    /// The server's clock, by which connect tokens expire.
    #[prost(uint32, tag = 3)]
    pub seconds: u32,
    /// Set in the reply to a connect token that was sealed with the wrong key.
    #[prost(bool, tag = 4)]
    pub is_wrong_key: bool,
    #[prost(message, required, tag = 5)]
    pub game: GameInfo,
    /// Whether the host has banned the address that asked.
    #[prost(bool, tag = 6)]
    pub is_banned: bool,
    /// Under the built-in rules.
    #[prost(message, required, tag = 7)]
    pub compatibility: Compatibility,
}

/// What a list of servers shows.
#[derive(Clone, PartialEq, prost::Message)]
pub struct GameInfo {
    /// At most `MAX_LEVEL_BYTES`, so that the reply stays smaller than its request.
    #[prost(string, tag = 1)]
    pub level: String,
    #[prost(enumeration = "Mode", tag = 2)]
    pub mode: i32,
    #[prost(uint32, tag = 3)]
    pub match_kind: u32,
    #[prost(uint32, tag = 4)]
    pub people: u32,
    #[prost(uint32, tag = 5)]
    pub bots: u32,
}

impl GameInfo {
    const MAX_LEVEL_BYTES: usize = 40;

    pub fn new(level: &str, setup: Setup, [people, bots]: [usize; 2]) -> Self {
        let level = level[..level.floor_char_boundary(Self::MAX_LEVEL_BYTES)].to_owned();
        Self {
            level,
            mode: setup.mode,
            match_kind: setup.match_kind,
            people: people as u32,
            bots: bots as u32,
        }
    }

    /// Its limits are not sent.
    pub fn game_mode(&self) -> Option<crate::game::Mode> {
        Some(Setup { mode: self.mode, match_kind: self.match_kind, ..Setup::default() }.to_game()?.mode)
    }
}

/// The only message that a client sends. Unreliable.
#[derive(Clone, PartialEq, prost::Message)]
pub struct ClientMessage {
    /// Whether the client has loaded the level, and so wants to play.
    #[prost(bool, tag = 1)]
    pub is_ready: bool,
    /// The tick of the newest snapshot that it has decoded, or 0.
    #[prost(uint32, tag = 2)]
    pub acked_tick: u32,
    /// The sequence number of the first of the `commands`.
    #[prost(uint32, tag = 3)]
    pub first_command: u32,
    /// The newest unacknowledged commands. The server ignores their player ids.
    #[prost(message, required, tag = 4)]
    pub commands: Commands,
    /// In lockstep: how many times it has asked for the whole state.
    #[prost(uint32, tag = 5)]
    pub state_requests: u32,
    /// Chat or a typed command. It is repeated until its number, which counts from 1, is acknowledged.
    #[prost(string, tag = 6)]
    pub line: String,
    #[prost(uint32, tag = 7)]
    pub line_number: u32,
    /// The version of the last level that it has loaded.
    #[prost(uint32, tag = 8)]
    pub level: u32,
    /// Every message repeats it. Its number rises with each change, so a late message cannot undo one.
    #[prost(message, optional, tag = 9)]
    pub loadout: Option<Loadout>,
    #[prost(uint32, tag = 10)]
    pub loadout_number: u32,
    /// Whether its player can see the game, and so may enter it.
    #[prost(bool, tag = 11)]
    pub can_see: bool,
    #[prost(message, required, tag = 12)]
    pub chunks: ChunkAck,
}

/// Which [`Chunk`]s have arrived.
#[derive(Clone, PartialEq, prost::Message)]
pub struct ChunkAck {
    /// All before this number have.
    #[prost(uint32, tag = 1)]
    first_missing: u32,
    /// A bit for each chunk from that one on, lowest first.
    #[prost(bytes = "vec", tag = 2)]
    bits: Vec<u8>,
}

impl ChunkAck {
    /// `later` are the numbers from `first_missing` on that have arrived, in order.
    pub fn new(first_missing: u32, later: impl Iterator<Item = u32>) -> Self {
        let mut bits = Vec::new();
        for offset in later.map(|number| (number - first_missing) as usize) {
            bits.resize(offset / 8 + 1, 0);
            bits[offset / 8] |= 1 << (offset % 8);
        }
        Self { first_missing, bits }
    }

    pub fn has(&self, number: u32) -> bool {
        let is_set =
            |offset| self.bits.get(offset as usize / 8).is_some_and(|byte| byte >> (offset % 8) & 1 == 1);
        number.checked_sub(self.first_missing).is_none_or(is_set)
    }
}

/// One datagram's share of an encoded [`Update`]. Unreliable.
#[derive(Clone, PartialEq, prost::Message)]
pub struct SnapshotFragment {
    #[prost(uint32, tag = 1)]
    pub tick: u32,
    #[prost(uint32, tag = 2)]
    pub index: u32,
    /// The index of the update's last fragment.
    #[prost(uint32, tag = 3)]
    pub last_index: u32,
    #[prost(bytes = "bytes", tag = 4)]
    pub data: Bytes,
}

/// A snapshot, with what one client needs to reconcile its prediction.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Update {
    /// On the wire, `snapshot` is a delta from the snapshot of this tick, or from an empty one if this is 0.
    #[prost(uint32, tag = 1)]
    pub baseline_tick: u32,
    #[prost(message, required, tag = 2)]
    pub snapshot: Snapshot,
    /// The client's own player, after the command numbered `acked_command`. A spectator's is not in the snapshot.
    #[prost(message, required, tag = 3)]
    pub player: PlayerState,
    #[prost(uint32, tag = 4)]
    pub acked_command: u32,
}

impl Update {
    /// Call it after the delta has been applied.
    pub fn is_valid(&self) -> bool {
        Mode::all_with(Netcode::Snapshots).any(|mode| self.snapshot.is_valid(mode))
            && self.player.id < MAX_PLAYERS as u32
            && Player::from(&self.player).is_valid()
    }
}

/// The state that prediction starts from. It is not quantised, so the client computes what the server will.
#[derive(Clone, PartialEq, prost::Message)]
pub struct PlayerState {
    #[prost(uint32, tag = 1)]
    pub id: u32,
    #[prost(float, tag = 2)]
    x: f32,
    #[prost(float, tag = 3)]
    y: f32,
    #[prost(float, tag = 4)]
    z: f32,
    #[prost(float, tag = 5)]
    vx: f32,
    #[prost(float, tag = 6)]
    vy: f32,
    #[prost(float, tag = 7)]
    vz: f32,
    #[prost(bool, tag = 8)]
    on_ground: bool,
    #[prost(float, tag = 9)]
    yaw: f32,
    #[prost(float, tag = 10)]
    pitch: f32,
    #[prost(float, tag = 11)]
    health: f32,
    #[prost(uint32, tag = 12)]
    armour: u32,
    #[prost(message, repeated, tag = 13)]
    weapon_slots: Vec<WeaponSlot>,
    #[prost(uint32, tag = 14)]
    quad_ticks: u32,
}

impl PlayerState {
    /// The state of someone who only watches.
    pub fn absent(id: PlayerId) -> Self {
        Self { id: id.into(), ..Self::default() }
    }
}

impl From<&Player> for PlayerState {
    fn from(player: &Player) -> Self {
        // No `..`, so that a new field does not compile until it is sent or ignored here.
        let Player {
            id,
            body: Body { position, velocity, on_ground },
            aim: Aim { yaw, pitch },
            health,
            inventory,
        } = *player;
        let Inventory { armour, quad_ticks, pickups: _, slots: _ } = inventory;
        let ([x, y, z], [vx, vy, vz]) = (position.to_array(), velocity.to_array());
        let weapon_slots = combat::encode_slots(id, &inventory).collect();
        Self {
            id: id.into(),
            x,
            y,
            z,
            vx,
            vy,
            vz,
            on_ground,
            yaw,
            pitch,
            health,
            armour: armour.into(),
            quad_ticks: quad_ticks.into(),
            weapon_slots,
        }
    }
}

impl From<&PlayerState> for Player {
    fn from(state: &PlayerState) -> Self {
        let PlayerState { x, y, z, vx, vy, vz, on_ground, yaw, pitch, health, .. } = *state;
        let (id, mut inventory) = (
            state.id as PlayerId,
            Inventory {
                armour: state.armour as u8,
                quad_ticks: state.quad_ticks as u16,
                ..Inventory::default()
            },
        );
        combat::decode_slots(id, &state.weapon_slots, &mut inventory);
        let body = Body { position: Vec3::new(x, y, z), velocity: Vec3::new(vx, vy, vz), on_ground };
        Self { id, body, aim: Aim { yaw, pitch }, health, inventory }
    }
}

/// Events, chat, and changes to the roster and the lobby. Reliable and ordered.
#[derive(Clone, PartialEq, prost::Message)]
pub struct ReliableMessage {
    #[prost(message, repeated, tag = 1)]
    pub events: Vec<Event>,
    #[prost(message, optional, tag = 2)]
    pub roster: Option<Roster>,
    #[prost(message, optional, tag = 3)]
    pub chat: Option<ChatLine>,
    #[prost(message, optional, tag = 4)]
    pub lobby: Option<Lobby>,
    #[prost(uint32, tag = 5)]
    pub acked_line: u32,
    #[prost(enumeration = "Farewell", tag = 6)]
    pub farewell: i32,
}

/// Why the server is about to close the connection.
#[derive(Clone, Copy, Debug, PartialEq, prost::Enumeration)]
pub enum Farewell {
    Unspecified = 0,
    Kicked = 1,
    Full = 2,
    /// The same player has connected again.
    Replaced = 3,
}

/// Part of a transfer: a [`StateTransfer`], or a [`LevelHeader`] and then files, each with a length prefix. It is
/// repeated until a [`ChunkAck`] has it.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Chunk {
    /// The length of the whole transfer, in its first chunk only.
    #[prost(uint32, optional, tag = 1)]
    pub transfer_bytes: Option<u32>,
    #[prost(bytes = "bytes", tag = 2)]
    pub data: Bytes,
    /// It counts from 0, through all the transfers of a game.
    #[prost(uint32, tag = 3)]
    pub number: u32,
    #[prost(bool, tag = 4)]
    pub is_state: bool,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct LevelHeader {
    #[prost(message, required, tag = 1)]
    pub setup: Setup,
    /// Relative to the previous transfer on this connection.
    #[prost(message, required, tag = 2)]
    pub manifest: ManifestDelta,
    /// Tells the client to drop each cached file that the new manifest does not name.
    #[prost(bool, tag = 3)]
    pub evict_unused: bool,
    /// It rises with each reload.
    #[prost(uint32, tag = 4)]
    pub version: u32,
    /// Under this level's mods, which the client has to read as the server did.
    #[prost(message, required, tag = 5)]
    pub compatibility: Compatibility,
}

/// In lockstep: the next few ticks. Reliable and ordered.
#[derive(Clone, PartialEq, prost::Message)]
pub struct StepBatch {
    /// The tick that the first step leads to.
    #[prost(uint32, tag = 1)]
    pub first_tick: u32,
    /// The version of the level that they ran on.
    #[prost(uint32, tag = 2)]
    pub level: u32,
    /// The client's own.
    #[prost(uint32, tag = 3)]
    pub player: u32,
    #[prost(message, required, tag = 4)]
    pub steps: Steps,
    /// For each step, the number of the client's last command that has been applied.
    #[prost(uint32, repeated, tag = 5)]
    pub acked_commands: Vec<u32>,
}

/// In lockstep: the whole game, for a client that joins or has fallen out of step.
#[derive(Clone, PartialEq, prost::Message)]
pub struct StateTransfer {
    /// The version of the level that it is on.
    #[prost(uint32, tag = 1)]
    pub level: u32,
    /// From `Game::save`.
    #[prost(message, required, tag = 2)]
    pub state: File,
}
