// What the two stages of a layered surface share. `assets/layers.rs` describes the layers.

layout(constant_id = 182) const uint LAYER_COUNT = 0;
layout(constant_id = 183) const uint LAYERING = 0;
// A plain surface is a picture times its lightmap or its vertices' light, and reads no material block.
const uint PLAIN = 0, BLENDED = 1, SKY = 2;

// `render/layers.rs` packs these into a layer's `blend`, above its five weights.
const uint ABOVE_ZERO = 1, BELOW_HALF = 2, ABOVE_HALF = 3;
const uint IN_MAP = 1, IN_VERTICES = 2;

uint alpha_test(uint blend) {
    return blend >> 20 & 3;
}

uint baked_light(uint blend) {
    return blend >> 22 & 3;
}
