// Clustered lighting: the view is cut into tiles and depth slices, and each such cluster lists the lights that
// reach it. `clusters.comp` writes the lists, and `render/lights.rs` has the same numbers.

const uvec3 CLUSTERS = uvec3(24, 14, 32);
const uint MAX_LIGHTS = 1088;
// A list is 16-bit numbers: its length, then indices of lights. It has room for every light.
const uint CLUSTER_WORDS = MAX_LIGHTS / 2 + 1;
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
layout(set = 0, binding = 1, std430) CLUSTER_ACCESS buffer Clusters {
    uint clusters[];
};

// Four slices to each doubling of depth, from 1 m. The top bits of a float approximate its logarithm.
const uint SLICE_SHIFT = 21;

float slice_start(uint slice) {
    return slice == 0 ? 0.0 : uintBitsToFloat(floatBitsToUint(1.0) + (slice << SLICE_SHIFT));
}

uint first_word(uvec3 cluster) {
    return ((cluster.z * CLUSTERS.y + cluster.y) * CLUSTERS.x + cluster.x) * CLUSTER_WORDS;
}

// The first word of the list for a point. `uv` runs from 0 to 1 across the view.
uint cluster_at(vec2 uv, float depth) {
    uint slice = (floatBitsToUint(max(depth, 1.0)) - floatBitsToUint(1.0)) >> SLICE_SHIFT;
    vec2 tile = clamp(uv * vec2(CLUSTERS.xy), vec2(0.0), vec2(CLUSTERS.xy - 1));
    return first_word(uvec3(ivec2(tile), min(slice, CLUSTERS.z - 1)));
}

uint cluster_at(vec4 clip_position) {
    return cluster_at(clip_position.xy / max(clip_position.w, 1e-3) * 0.5 + 0.5, clip_position.w);
}

#define FRAGMENT_CLUSTER cluster_at(gl_FragCoord.xy * frame.inverse_size, 1.0 / gl_FragCoord.w)
