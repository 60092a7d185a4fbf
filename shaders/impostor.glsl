// The layout of the impostor atlas that `assets/impostor.rs` bakes.

// A column for each pitch, and a row for each yaw. In a narrow atlas a tile's rows do not share a CPU's cache sets.
const vec2 ATLAS_TILES = vec2(4.0, 64.0);
const float PITCH_STEP = 0.25, TILE_SIDE = 32.0;

// A point sprite is square, so it must grow to hold a horizontally stretched tile. It grows by less than the
// stretch, because a model never fills its tile.
float point_scale(float stretch) {
    return max(0.8 * stretch, 1.0);
}
