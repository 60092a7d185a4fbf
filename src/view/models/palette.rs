//! The paints that the built-in models share.

use super::modeller::Paint;

pub const WHITE: Paint = [0.98, 0.97, 0.95];
pub const CREAM: Paint = [1.0, 0.92, 0.74];
pub const BLACK: Paint = [0.08, 0.07, 0.1];
pub const DARK: Paint = [0.3, 0.3, 0.33];
pub const STEEL: Paint = [0.68, 0.73, 0.8];
pub const GOLD: Paint = [1.0, 0.77, 0.18];
pub const COPPER: Paint = [0.88, 0.48, 0.24];
pub const WOOD: Paint = [0.72, 0.48, 0.25];
pub const BARK: Paint = [0.42, 0.26, 0.15];
pub const EARTH: Paint = [0.62, 0.39, 0.22];
pub const ORANGE: Paint = [1.0, 0.5, 0.1];
pub const LEAF: Paint = [0.3, 0.72, 0.22];
pub const RED: Paint = [0.88, 0.15, 0.15];
pub const PINK: Paint = [1.0, 0.58, 0.7];
pub const MAGENTA: Paint = [0.95, 0.24, 0.56];
pub const PURPLE: Paint = [0.5, 0.22, 0.76];
pub const NAVY: Paint = [0.16, 0.19, 0.48];
pub const BLUE: Paint = [0.2, 0.48, 0.95];
pub const TEAL: Paint = [0.1, 0.68, 0.7];
pub const ICE: Paint = [0.68, 0.9, 1.0];
pub const YELLOW: Paint = [1.0, 0.86, 0.2];
/// For a lit window or a lantern.
pub const LAMPLIGHT: Paint = [1.0, 0.82, 0.42];
