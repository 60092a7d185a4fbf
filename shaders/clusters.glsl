// Clustered lighting: the view is cut into tiles and depth slices, and each such cluster lists the lights that
// reach it. `clusters.comp` writes the lists, and `render/lights.rs` has the same numbers.

const uvec3 CLUSTERS = uvec3(24, 14, 32);
const uint MAX_LIGHTS = 1088;
// A list is a column of texels, with room for every light. A texel is 64 bits: up to five lights, each as its index
// plus one, and a flag that another texel follows.
const uint LIGHTS_PER_TEXEL = 5;
const uint INDEX_BITS = 11, HAS_NEXT = 1u << 31;
const ivec2 NEXT_TEXEL = ivec2(0, CLUSTERS.y);
const float NO_SHADOW = -1.0;

struct Light {
    vec3 position;
    float inverse_radius_squared;
    vec3 colour;
    float linear;
    vec3 direction;
    float quadratic;
    // These map the cosine from `direction` to the strength of a spot light.
    float cone_scale, cone_offset;
    // The near plane of its shadow map, and the first of its six tiles.
    float shadow_near, shadow_tile;
};

layout(set = 0, binding = 2) uniform samplerBuffer light_texels;

Light light_at(uint index) {
    int at = 4 * int(index);
    vec4 a = texelFetch(light_texels, at), b = texelFetch(light_texels, at + 1);
    vec4 c = texelFetch(light_texels, at + 2), d = texelFetch(light_texels, at + 3);
    return Light(a.xyz, a.w, b.xyz, b.w, c.xyz, c.w, d.x, d.y, d.z, d.w);
}

#ifdef WRITES_CLUSTERS
#define CLUSTER_ACCESS writeonly
#else
#define CLUSTER_ACCESS readonly
#endif
// An image, because lavapipe reads a storage buffer lane by lane, which took a third of the fragment shader.
layout(set = 0, binding = 1, rg32ui) uniform CLUSTER_ACCESS uimage2D clusters;

uvec2 push_light(uvec2 texel, uint index) {
    return uvec2(texel.x << INDEX_BITS | (index + 1), texel.y << INDEX_BITS | texel.x >> (32 - INDEX_BITS));
}

uint pop_light(inout uvec2 texel) {
    uint index = (texel.x & ((1 << INDEX_BITS) - 1)) - 1;
    texel = uvec2(texel.x >> INDEX_BITS | texel.y << (32 - INDEX_BITS), texel.y >> INDEX_BITS);
    return index;
}

// Runs `action` on the index of each light in a list. lavapipe runs the body of a `for` loop one extra time, so
// these are do-whiles.
#define FOR_EACH_CLUSTERED_LIGHT(cluster, action) { \
    ivec2 at = cluster; \
    bool has_next; \
    do { \
        uvec2 texel = imageLoad(clusters, at).xy; \
        at += NEXT_TEXEL; \
        has_next = texel.y >= HAS_NEXT; \
        texel.y &= ~HAS_NEXT; \
        if (texel.x != 0) do { action(pop_light(texel)); } while (texel.x != 0); \
    } while (has_next); \
}

// Four slices to each doubling of depth, from 1 m. The top bits of a float approximate its logarithm.
const uint SLICE_SHIFT = 21;

float slice_start(uint slice) {
    return slice == 0 ? 0.0 : uintBitsToFloat(floatBitsToUint(1.0) + (slice << SLICE_SHIFT));
}

ivec2 first_texel(uvec2 tile, uint slice) {
    return ivec2(tile.x + slice * CLUSTERS.x, tile.y);
}

// The first texel of the list for a point. `uv` runs from 0 to 1 across the view.
ivec2 cluster_at(vec2 uv, float depth) {
    uint slice = (floatBitsToUint(max(depth, 1.0)) - floatBitsToUint(1.0)) >> SLICE_SHIFT;
    vec2 tile = clamp(uv * vec2(CLUSTERS.xy), vec2(0.0), vec2(CLUSTERS.xy - 1));
    return first_texel(ivec2(tile), min(slice, CLUSTERS.z - 1));
}

ivec2 cluster_at(vec4 clip_position) {
    return cluster_at(clip_position.xy / max(clip_position.w, 1e-3) * 0.5 + 0.5, clip_position.w);
}

#define FRAGMENT_CLUSTER cluster_at(gl_FragCoord.xy * frame.inverse_size, 1.0 / gl_FragCoord.w)
