//! From a map's entities to the marks of a layout.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;
use indexmap::IndexMap;

use super::brushes::Solids;
use super::bsp::{Fault, UNIT, flags};
use super::entities::Entity;
use super::movers::{self, Course};
use super::parts::{Part, Parts};
use crate::assets::{Mark, MarkKind, Model, MoverMark};
use crate::geom::{Aabb, CollisionMesh, Convex, Ray, Triangle, TriangleSet, flat};

/// A level takes no more of any one kind.
const MAX_OF_A_KIND: usize = 256;
/// In metres: from a player's origin and from an item's to the floor. Quake lifts a player at a start.
const PLAYER_ORIGIN: f32 = 23.0 * UNIT;
const START_LIFT: f32 = 8.0 * UNIT;
const ITEM_ORIGIN: f32 = 15.0 * UNIT;
const MAX_FALL: f32 = 128.0;
/// Quake's liquids hurt a player whose middle is over them, and the game's zones whoever touches them.
const LIQUID_INSET: Vec3 = Vec3::new(0.45, 0.05, 0.45);
/// Each with its colour from inside, and its damage each second.
const LIQUIDS: [(u32, Vec3, u32); 3] = [
    (flags::LAVA, Vec3::new(0.9, 0.15, 0.01), 100),
    (flags::SLIME, Vec3::new(0.1, 0.3, 0.02), 30),
    (flags::WATER, Vec3::new(0.01, 0.08, 0.14), 0),
];

/// Our items, and the classes that become each. Ammunition stands for its weapon.
const ITEMS: [(&str, &[&str]); 11] = [
    ("snack", &["item_health_small"]),
    ("health", &["item_health", "item_health_large", "holdable_medkit"]),
    ("megahealth", &["item_health_mega", "item_regen"]),
    ("shard", &["item_armor_shard"]),
    ("armour", &["item_armor_combat", "item_armor_body", "item_armor_jacket"]),
    ("quad", &["item_quad"]),
    ("rail", &["weapon_railgun", "ammo_slugs"]),
    ("grenades", &["weapon_grenadelauncher", "ammo_grenades", "weapon_prox_launcher", "ammo_mines"]),
    ("shotgun", &["weapon_shotgun", "ammo_shells", "weapon_nailgun", "ammo_nails"]),
    ("lightning", &["weapon_lightning", "ammo_lightning"]),
    ("plasma", &["weapon_plasmagun", "ammo_cells", "weapon_chaingun", "ammo_belt", "weapon_bfg", "ammo_bfg"]),
];
/// These only serve the compiler, Quake's bots or another entity, so nothing is lost with them.
const HELPERS: [&str; 14] = [
    "worldspawn",
    "func_group",
    "info_camp",
    "info_notnull",
    "info_null",
    "info_player_intermission",
    "item_botroam",
    "light",
    "misc_model",
    "misc_teleporter_dest",
    "path_corner",
    "target_position",
    "target_push",
    "target_teleporter",
];

#[derive(Default)]
pub struct Found {
    pub marks: Vec<Mark>,
    /// The world, and the submodels that stay where they are.
    pub fixed: Vec<Part>,
    /// The indices of the marks that fall to the floor.
    falling: Vec<usize>,
    counts: IndexMap<&'static str, usize>,
    left_out: BTreeMap<String, usize>,
}

struct Finder<'a, 'b> {
    found: Found,
    parts: &'a mut Parts<'b>,
    by_name: IndexMap<String, &'a Entity<'a>>,
    /// For each name that a button sets off: what the players see it called.
    switches: IndexMap<String, String>,
    /// The names that anything sets off.
    targets: BTreeSet<String>,
    /// Items that share a `team` take turns at one place, and only the first is kept.
    item_teams: BTreeSet<String>,
}

/// A level is the same in every mode. So a map with flags is taken as it is for capture the flag, and any other as it
/// is for deathmatch.
fn is_present(entity: &Entity, has_flags: bool) -> bool {
    let (exclusion, game) = if has_flags { ("notteam", "ctf") } else { ("notfree", "ffa") };
    entity.number(exclusion).is_none() && entity.word("gametype").is_none_or(|games| games.contains(game))
}

pub fn find(entities: &[Entity], parts: &mut Parts) -> Result<Found, Fault> {
    let is_flag = |it: &Entity| matches!(it.class().as_str(), "team_ctf_redflag" | "team_ctf_blueflag");
    let has_flags = entities.iter().any(|it| is_flag(it) && is_present(it, true));
    // The flags of another game will do for bases.
    let is_kept = |it: &&Entity| is_present(it, has_flags) || !has_flags && is_flag(it);
    let mut entities = Vec::from_iter(entities.iter().filter(is_kept));
    // The first start is the lone player's.
    entities.sort_by_cached_key(|it| !it.class().starts_with("info_player"));
    let by_name: IndexMap<_, _> =
        entities.iter().rev().filter_map(|&it| Some((it.word("targetname")?, it))).collect();
    let mut switches = IndexMap::new();
    for target in entities.iter().filter(|it| it.class() == "func_button").filter_map(|it| it.word("target"))
    {
        if by_name.get(&target).is_some_and(|it| matches!(it.class().as_str(), "func_door" | "func_plat")) {
            let label = format!("door {}", switches.len() + 1);
            switches.entry(target).or_insert(label);
        }
    }
    let mut finder = Finder {
        found: Found { fixed: parts.part(0, Vec3::ZERO).into_iter().collect(), ..Found::default() },
        targets: entities.iter().filter_map(|it| it.word("target")).collect(),
        item_teams: BTreeSet::new(),
        parts,
        by_name,
        switches,
    };
    for entity in entities {
        if !finder.add(entity)? {
            finder.found.leave_out(entity.class());
        }
    }
    Ok(finder.found)
}

impl Finder<'_, '_> {
    fn target_of(&self, entity: &Entity) -> Option<&Entity<'_>> {
        self.by_name.get(&entity.word("target")?).copied()
    }

    /// Returns whether the game has anything like it.
    fn add(&mut self, entity: &Entity) -> Result<bool, Fault> {
        let (class, position) = (entity.class(), entity.origin());
        if let Some(part) = entity.submodel().and_then(|index| self.parts.part(index, position)) {
            return if class.starts_with("func_") {
                self.add_solid(entity, part)
            } else {
                self.add_trigger(entity, part)
            };
        }
        let start = |team| MarkKind::Start {
            feet: position + Vec3::Y * (START_LIFT - PLAYER_ORIGIN),
            forward: flat(entity.direction()),
            team,
        };
        let position = position - Vec3::Y * ITEM_ORIGIN;
        let kind = match class.as_str() {
            "info_player_deathmatch" | "info_player_start" => start(None),
            "team_ctf_redspawn" | "team_ctf_redplayer" => start(Some(0)),
            "team_ctf_bluespawn" | "team_ctf_blueplayer" => start(Some(1)),
            "team_ctf_redflag" => MarkKind::Flag { position, team: 0 },
            "team_ctf_blueflag" => MarkKind::Flag { position, team: 1 },
            class => match ITEMS.iter().find(|(_, classes)| classes.contains(&class)) {
                // One with a name is only handed out by a trigger.
                Some(_) if entity.text("targetname").is_some() => return Ok(false),
                Some(_) if entity.word("team").is_some_and(|team| !self.item_teams.insert(team)) => {
                    return Ok(false);
                }
                Some(&(kind, _)) => MarkKind::Item { position, kind },
                None => return Ok(HELPERS.contains(&class)),
            },
        };
        // The first flag of an item keeps it in the air.
        let (falls, index) = (!entity.has_flag(1), self.found.marks.len());
        let has_room = self.found.add(entity.label(), kind);
        self.found.falling.extend((falls && has_room).then_some(index));
        Ok(has_room)
    }

    fn add_trigger(&mut self, entity: &Entity, part: Part) -> Result<bool, Fault> {
        let target = self.target_of(entity).map(|it| (it.origin(), flat(it.direction()), it.class()));
        let (from, class) = (part.submodel.bounds().centre() + part.offset, entity.class());
        // The first flag keeps a teleporter for spectators, and a hurt zone off.
        let mark = |volume: Convex| match (class.as_str(), &target) {
            ("trigger_push", &Some((apex, ..))) if apex.y > from.y => {
                Some(MarkKind::Pad { volume, from, apex })
            }
            ("trigger_teleport", &Some((to, forward, _))) if !entity.has_flag(1) => {
                Some(MarkKind::Teleporter { volume, to: to - Vec3::Y * PLAYER_ORIGIN, forward })
            }
            ("trigger_hurt", _) if !entity.has_flag(1) => {
                let per_second = if entity.has_flag(16) { 1.0 } else { 10.0 };
                let damage = (entity.number("dmg").unwrap_or(5.0) * per_second).min(10_000.0) as u32;
                Some(MarkKind::HurtZone { bounds: volume.bounds(), damage })
            }
            _ => None,
        };
        // A door with no button opens for whoever comes near.
        let mut is_used = target.as_ref().is_some_and(|(.., class)| class == "func_door");
        for (volume, _) in self.parts.brushes(part)? {
            is_used |= mark(volume).is_some_and(|kind| self.found.add(entity.label(), kind));
        }
        Ok(is_used)
    }

    fn add_solid(&mut self, entity: &Entity, mut part: Part) -> Result<bool, Fault> {
        let (class, bounds) = (entity.class(), part.submodel.bounds().shifted(part.offset));
        let stops = std::iter::successors(self.target_of(entity), |corner| self.target_of(corner));
        let stops = Vec::from_iter(stops.take(2).map(Entity::origin));
        let name = entity.word("targetname").filter(|_| class == "func_door" || class == "func_plat");
        if let Some(course) = movers::course(entity, bounds, &stops) {
            if name.as_ref().is_none_or(|name| self.targets.contains(name)) {
                let name = name.and_then(|name| self.switches.get(&name).cloned());
                if self.add_mover(entity, part, &course, name)? {
                    return Ok(true);
                }
            }
            part.offset += course.rest;
        }
        part.is_solid = !matches!(class.as_str(), "func_illusionary" | "func_rotating" | "func_pendulum");
        self.found.fixed.push(part);
        let Some(sets_off) =
            entity.word("target").and_then(|it| self.switches.get(&it)).filter(|_| class == "func_button")
        else {
            return Ok(matches!(class.as_str(), "func_static" | "func_illusionary"));
        };
        // It is pressed along its direction, so its face is on the other side.
        let position = bounds.centre() - entity.direction() * bounds.size() / 2.0;
        Ok(self.found.add(entity.label(), MarkKind::Button { position, sets_off: sets_off.clone() }))
    }

    fn add_mover(
        &mut self,
        entity: &Entity,
        part: Part,
        course: &Course,
        name: Option<String>,
    ) -> Result<bool, Fault> {
        let (submeshes, Solids { triangles, clips, .. }) = self.parts.assemble(&[part])?;
        if submeshes.is_empty() || triangles.len() + clips.len() == 0 {
            return Ok(false);
        }
        let &Course { kind, rest, travel, speed, wait } = course;
        let mesh = Arc::new(Model { name: entity.label(), submeshes, rig: None });
        let collision = Arc::new(CollisionMesh::of(triangles.into_iter().chain(clips)));
        let mover = MoverMark { kind, mesh, collision, rest, travel, speed, wait, name };
        Ok(self.found.add(entity.label(), MarkKind::Mover(mover)))
    }
}

impl Found {
    /// Returns whether there is room for it.
    fn add(&mut self, name: String, kind: MarkKind) -> bool {
        let (group, room) = match kind {
            MarkKind::Start { .. } => ("start", MAX_OF_A_KIND),
            MarkKind::Flag { team, .. } => (["red", "blue"][team], 1),
            MarkKind::Item { .. } => ("item", MAX_OF_A_KIND),
            MarkKind::Pad { .. } => ("pad", MAX_OF_A_KIND),
            MarkKind::Teleporter { .. } => ("teleporter", MAX_OF_A_KIND),
            MarkKind::HurtZone { .. } => ("hurt", MAX_OF_A_KIND),
            MarkKind::Liquid { .. } => ("liquid", MAX_OF_A_KIND),
            MarkKind::Mover(_) => ("mover", MAX_OF_A_KIND),
            MarkKind::Button { .. } => ("button", MAX_OF_A_KIND),
        };
        let count = self.counts.entry(group).or_default();
        *count += 1;
        self.marks.extend((*count <= room).then_some(Mark { name, kind }));
        *count <= room
    }

    fn leave_out(&mut self, class: String) {
        *self.left_out.entry(class).or_default() += 1;
    }

    pub fn left_out(&self) -> Vec<String> {
        let named = self.left_out.iter().filter(|(class, _)| !class.is_empty());
        named.map(|(class, count)| format!("{count} {}", &class[..class.floor_char_boundary(64)])).collect()
    }

    /// Adds what depends on the world's brushes: its liquids, and the floors that things fall to.
    pub fn settle(&mut self, solids: &Solids) {
        for &(bounds, contents) in &solids.liquids {
            let Some(&(_, colour, damage)) = LIQUIDS.iter().find(|(kind, ..)| contents & kind != 0) else {
                continue;
            };
            let inner = Aabb::centred(bounds.centre(), (bounds.size() / 2.0 - LIQUID_INSET).max(Vec3::ZERO));
            let is_whole = self.add("a liquid".to_owned(), MarkKind::Liquid { bounds, colour })
                && (damage == 0
                    || self.add("a liquid".to_owned(), MarkKind::HurtZone { bounds: inner, damage }));
            if !is_whole {
                self.leave_out("brushes of liquid".to_owned());
            }
        }
        let is_floor = |it: &&Triangle| it.scaled_normal().y.abs() > 1e-6;
        let floors = TriangleSet::new(solids.triangles.iter().chain(&solids.clips).filter(is_floor).copied());
        for &index in &self.falling {
            let (MarkKind::Item { position: at, .. } | MarkKind::Flag { position: at, .. }) =
                &mut self.marks[index].kind
            else {
                continue;
            };
            let fall = Ray { from: *at + Vec3::Y * ITEM_ORIGIN, delta: Vec3::NEG_Y * MAX_FALL };
            *at = floors.cast(fall).map_or(*at, |(_, fraction)| fall.at(fraction));
        }
        // A map that is made for a mod may have no start that we know.
        let item = self.marks.iter().find_map(|mark| match mark.kind {
            MarkKind::Item { position, .. } => Some((mark.name.clone(), position)),
            _ => None,
        });
        if let Some((name, feet)) = item
            && !self.counts.contains_key("start")
        {
            self.add(name, MarkKind::Start { feet, forward: Vec3::X, team: None });
        }
    }
}
