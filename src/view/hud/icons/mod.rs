//! Icons. Each is a vector drawing, rasterised once for each size at which it is shown.

mod drawing;
mod gallery;

use std::collections::HashMap;

use egui::emath::GuiRounding;
use egui::{
    Align2, Color32, Context, Id, Painter, Pos2, Rect, Stroke, TextureHandle, TextureId, TextureOptions, Vec2,
};

use crate::rules::{Icon, UpgradeDef, Weapons};

/// In pixels. A larger icon is stretched.
const MAX_SIDE: f32 = 256.0;
/// Resizing the window leaves old sizes behind, so the cache is emptied when it holds this many.
const MAX_TEXTURES: usize = 512;

/// By icon and side.
#[derive(Clone, Default)]
struct Textures(HashMap<(u8, u16), TextureHandle>);

fn texture(context: &Context, icon: Icon, side: u16) -> TextureId {
    let key = (icon as u8, side);
    let cached = context.data_mut(|data| {
        data.get_temp_mut_or_default::<Textures>(Id::NULL).0.get(&key).map(TextureHandle::id)
    });
    cached.unwrap_or_else(|| {
        let image = drawing::rasterise(gallery::drawing_of(icon), side);
        let handle = context.load_texture(format!("icon {icon:?}"), image, TextureOptions::LINEAR);
        let id = handle.id();
        context.data_mut(|data| {
            let Textures(textures) = data.get_temp_mut_or_default(Id::NULL);
            if textures.len() == MAX_TEXTURES {
                textures.clear();
            }
            textures.insert(key, handle);
        });
        id
    })
}

/// Paints it in the largest square that fits in the middle of `rect`.
pub fn paint_icon(painter: &Painter, rect: Rect, icon: Icon) {
    let scale = painter.pixels_per_point();
    let side = (rect.size().min_elem() * scale).round().max(1.0);
    let size = Vec2::splat(side / scale);
    // On whole pixels, each texel covers one, and the edges stay sharp.
    let square = Rect::from_min_size((rect.center() - size / 2.0).round_to_pixels(scale), size);
    let whole = Rect::from_min_size(Pos2::ZERO, Vec2::ONE);
    painter.image(texture(painter.ctx(), icon, side.min(MAX_SIDE) as u16), square, whole, Color32::WHITE);
}

/// An upgrade for one weapon has that weapon as a badge in its corner.
pub fn paint_upgrade_icon(painter: &Painter, rect: Rect, def: &UpgradeDef, weapons: &Weapons) {
    paint_icon(painter, rect, def.shown_icon(weapons));
    if let (Some(weapon), None) = (def.needs, def.gives) {
        let side = rect.size().min_elem();
        let corner = rect.center() + Vec2::splat(0.58 * side);
        let badge = Align2::RIGHT_BOTTOM.anchor_size(corner, Vec2::splat(0.54 * side));
        painter.circle(badge.center(), badge.width() / 2.0, drawing::INK, Stroke::new(1.0, drawing::SLATE));
        paint_icon(painter, badge.shrink(0.05 * side), weapons[weapon].icon);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Ruleset;

    #[test]
    fn every_icon_is_bold_fits_its_square_and_differs_from_the_others_without_colour() {
        const SIDE: usize = 24;
        let grey = |icon| {
            let image = drawing::rasterise(gallery::drawing_of(icon), SIDE as u16);
            image.pixels.iter().map(|pixel| pixel.intensity()).collect::<Vec<_>>()
        };
        let pictures = Icon::ALL.map(|icon| (icon, grey(icon)));
        for (index, (icon, picture)) in pictures.iter().enumerate() {
            assert!(picture.iter().filter(|&&it| it > 0.3).count() > SIDE * SIDE / 6, "{icon:?} is faint");
            let mut border =
                (0..SIDE).flat_map(|i| [i, SIDE * i, SIDE * i + SIDE - 1, SIDE * (SIDE - 1) + i]);
            assert!(border.all(|at| picture[at] < 0.5), "{icon:?} is cut off");
            for (other, theirs) in &pictures[..index] {
                let differing = picture.iter().zip(theirs).filter(|&(a, b)| (a - b).abs() > 0.2).count();
                assert!(differing > SIDE * SIDE / 10, "{icon:?} is like {other:?}");
            }
        }
    }

    #[test]
    fn no_two_built_in_weapons_characters_or_upgrades_look_the_same() {
        let rules = &Ruleset::built_in().horde;
        let mut looks: Vec<_> = rules.weapons.iter().map(|(_, def)| (def.icon, None)).collect();
        looks.extend(rules.characters.iter().map(|(_, def)| (def.icon, None)));
        let upgrades = rules.upgrades.entries().iter().filter(|def| def.gives.is_none());
        looks.extend(upgrades.map(|def| (def.icon, def.needs)));
        for (index, look) in looks.iter().enumerate() {
            assert!(look.0 != Icon::ALL[0] && !looks[..index].contains(look), "{look:?}");
        }
    }

    #[test]
    fn an_icon_is_rasterised_once_for_each_size() {
        let context = Context::default();
        let first = texture(&context, Icon::Star, 8);
        assert_eq!(texture(&context, Icon::Star, 8), first);
        assert_ne!(texture(&context, Icon::Star, 9), first);
        context.run_ui(Default::default(), |_| {}).textures_delta.clear();
    }
}
