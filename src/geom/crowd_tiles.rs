//! A crowd, sorted into square tiles. A tile is copied only when it changes, so a snapshot shares all the rest,
//! and the renderer knows by its address whether it has uploaded it.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Aabb, Agent, Gait};

#[derive(Clone, Debug, PartialEq)]
pub struct CrowdTile {
    /// Holds every member, whole, until it is next steered.
    pub bounds: Aabb,
    pub members: Vec<Agent>,
}

impl Default for CrowdTile {
    fn default() -> Self {
        Self { bounds: Aabb::EMPTY, members: Vec::new() }
    }
}

/// Valid until a member is moved or removed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AgentId {
    pub tile: usize,
    pub index: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CrowdTiles {
    /// The X and Z of the first tile's corner.
    pub origin: Vec2,
    pub size: UVec2,
    /// Row by row. A tile may be empty, or absent.
    pub tiles: Arc<Vec<Option<Arc<CrowdTile>>>>,
    /// By kind.
    pub gaits: Arc<[Gait]>,
    pub count: u32,
    /// The crowd's own clock.
    pub tick: u32,
}

impl CrowdTiles {
    /// In metres. No tile's bounds reach further than this outside it.
    pub const SIDE: f32 = 16.0;

    pub fn covering(area: Aabb, gaits: Arc<[Gait]>) -> Self {
        let size = (area.size().xz() / Self::SIDE).as_uvec2() + 1;
        let tiles = Arc::new(vec![None; size.element_product() as usize]);
        Self { origin: area.min.xz(), size, tiles, gaits, count: 0, tick: 0 }
    }

    /// A kind that is not known, as a damaged replay may hold, is 1 m tall.
    #[inline]
    pub fn gait_of(&self, member: &Agent) -> Gait {
        self.gaits.get(usize::from(member.kind)).copied().unwrap_or(Gait::new(1.0, 0.0, 1.0))
    }

    /// The middle of a member's body, with half of its hop.
    #[inline]
    pub fn centre_of(&self, member: &Agent) -> Vec3 {
        let gait = self.gait_of(member);
        member.position_at(self.tick) + Vec3::Y * (Gait::BODY_RADIUS * gait.height + 0.4 * gait.hop_height)
    }

    /// The nearest tile's column and row.
    #[inline]
    fn coordinates_of(&self, at: Vec2) -> UVec2 {
        ((at - self.origin) * (1.0 / Self::SIDE)).as_uvec2().min(self.size.saturating_sub(UVec2::ONE))
    }

    #[inline]
    pub fn tile_at(&self, at: Vec3) -> usize {
        let UVec2 { x, y } = self.coordinates_of(at.xz());
        (y * self.size.x + x) as usize
    }

    #[inline]
    pub fn corner_of(&self, tile: usize) -> Vec2 {
        self.origin + UVec2::new(tile as u32 % self.size.x, tile as u32 / self.size.x).as_vec2() * Self::SIDE
    }

    /// The tiles whose squares touch a rectangle.
    pub fn tiles_in(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = (usize, &CrowdTile)> {
        let (low, high, width) = (self.coordinates_of(min), self.coordinates_of(max), self.size.x);
        let indices =
            (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (y * width + x) as usize));
        indices.filter_map(|index| Some((index, self.tiles.get(index)?.as_deref()?)))
    }

    /// The tiles with a member that may reach into `region`.
    pub fn tiles_near(&self, region: Aabb) -> impl Iterator<Item = (usize, &CrowdTile)> {
        let tiles = self.tiles_in(region.min.xz() - Self::SIDE, region.max.xz() + Self::SIDE);
        tiles.filter(move |(_, tile)| tile.bounds.intersects(region))
    }

    /// The broad phase: the members that may reach into `region`.
    pub fn near(&self, region: Aabb) -> impl Iterator<Item = (AgentId, &Agent)> {
        self.tiles_near(region).flat_map(|(tile, it)| {
            it.members.iter().enumerate().map(move |(index, member)| (AgentId { tile, index }, member))
        })
    }

    /// Those whose feet are within `radius`.
    pub fn within(&self, centre: Vec3, radius: f32) -> impl Iterator<Item = &Agent> {
        let near = self.near(Aabb::centred(centre, Vec3::splat(radius))).map(|(_, member)| member);
        near.filter(move |member| member.position_at(self.tick).distance_squared(centre) < radius * radius)
    }

    /// Up to `count` of the nearest that are `wanted` and within `range`, nearest first.
    pub fn nearest(
        &self,
        to: Vec3,
        range: f32,
        count: usize,
        wanted: impl Fn(&Agent) -> bool,
    ) -> Vec<&Agent> {
        let distance = |member: &Agent| member.position_at(self.tick).distance_squared(to);
        let mut radius = range.min(Self::SIDE / 2.0);
        loop {
            let found = self.within(to, radius).filter(|member| wanted(member));
            let found: Vec<_> = found.map(|member| (distance(member), member)).collect();
            if found.len() >= count || radius >= range {
                return least(found, count);
            }
            radius = range.min(1.5 * radius);
        }
    }

    #[inline]
    pub fn member(&self, id: AgentId) -> &Agent {
        &self.tiles[id.tile].as_ref().expect("a query gave the id").members[id.index]
    }

    #[inline]
    pub fn members_of(&self, tile: usize) -> &[Agent] {
        self.tiles[tile].as_ref().map_or(&[], |tile| &tile.members)
    }

    pub fn members(&self) -> impl Iterator<Item = &Agent> {
        self.tiles.iter().flatten().flat_map(|tile| &tile.members)
    }

    #[inline]
    pub fn tile_mut(&mut self, index: usize) -> &mut CrowdTile {
        Arc::make_mut(Arc::make_mut(&mut self.tiles)[index].get_or_insert_default())
    }
}

/// The members with the least distances, in order. It is not generic, so that the sort is compiled once.
fn least(mut found: Vec<(f32, &Agent)>, count: usize) -> Vec<&Agent> {
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.into_iter().take(count).map(|(_, member)| member).collect()
}
