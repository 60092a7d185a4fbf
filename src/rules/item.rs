//! The definition of an item, which a level places by its name.

use super::catalog::Id;
use super::looks::{Asset, COLOUR, PROP_MODEL, PropModel, SOUND, Sound};
use super::schema::{Shape, choice, number, table, whole};
use super::weapon::{WeaponId, Weapons};

pub type ItemId = Id<ItemDef>;

pub const ITEMS: Shape = Shape::Catalog { entry: &ItemDef::SHAPE, max: 64 };

choice! {
    pub enum Gift {
        /// Shots for a weapon.
        Ammo = "ammo",
        Health = "health",
        /// Health past the usual limit, which then wears off.
        Megahealth = "megahealth",
        Armour = "armour",
        /// Four times the damage, for `amount` seconds.
        Quad = "quad",
    }
}

table! {
    pub struct ItemDef {
        /// What it gives. "quad" is four times the damage, for `amount` seconds.
        gives: Gift = Gift::SHAPE,
        /// ammo: the weapon. In a mode that has none of this name, the item is left out.
        weapon: Option<String> = Shape::Optional(&Shape::NameIn(&["fighters.weapons", "horde.weapons"])),
        /// How much it gives. With 0 it is left out of every level.
        amount: u8 = whole(0, 120),
        /// The most ammo or armour that it fills a player up to. Without one, that is twice its amount.
        limit: Option<u8> = Shape::Optional(&whole(1, 240)),
        /// Seconds until it returns.
        returns: f32 = number(0.5, 3600.0).or(15.0),
        /// How much a bot that has no ammo for its weapon wants it.
        bot_appeal: f32 = number(0.0, 2.0).or(1.0),
        /// A bot wants it 1 less for each so many shots that it has.
        bot_stock: f32 = number(1.0, 240.0).or(5.0),
        /// What it looks like.
        model: Asset<PropModel> = PROP_MODEL,
        /// The size at which it is drawn.
        size: f32 = number(0.05, 5.0).or(1.0),
        /// Its red, green and blue.
        colour: Option<[f32; 3]> = COLOUR,
        /// The sound of taking it.
        sound: Asset<Sound> = SOUND,
    }
}

impl ItemDef {
    /// The weapon that it gives ammo for, among those of one mode.
    pub fn weapon_in(&self, weapons: &Weapons) -> Option<WeaponId> {
        weapons.id_of(self.weapon.as_deref()?)
    }

    /// Whether a mode with these weapons has this item.
    pub fn is_present_with(&self, weapons: &Weapons) -> bool {
        self.amount > 0 && (self.gives != Gift::Ammo || self.weapon_in(weapons).is_some())
    }
}
