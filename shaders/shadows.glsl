// How much of the sun, the sky and each lamp a point sees, from 0 to 1.

// Percentage-closer filtering takes this many taps a side. At 0 there are no shadows.
layout(constant_id = 2) const int SHADOW_TAPS = 0;
layout(constant_id = 3) const bool SUN_SHADOWS = false;
layout(constant_id = 4) const bool SKY_OCCLUSION = false;

// The sun's cascades, then the height map: the level's depth from straight above.
layout(set = 0, binding = 3) uniform sampler2DArrayShadow shadow_maps;
layout(set = 0, binding = 4) uniform sampler2DShadow lamp_atlas;

// A lookup is moved this many texels along the normal, which prevents shadow acne.
const float NORMAL_BIAS = 1.6;
// The share of a map's half width over which it fades into the next.
const float FADE = 0.12;
// The texels around each face of a lamp's cube, for the filter. `render/lamp_shadows.rs` has the same number.
const float LAMP_MARGIN = 2.0;
const int SKY_TAPS = 16;
// In metres.
const float SKY_NEAREST = 0.3, SKY_FARTHEST = 3.5;

vec3 shadow_coordinates(uint layer, vec3 position) {
    return (frame.shadow_matrices[layer] * vec4(position, 1.0)).xyz;
}

// 1 inside a map, falling to 0 just before its edge.
float map_weight(vec3 coordinates) {
    return clamp((0.99 - max(abs(coordinates.x), abs(coordinates.y))) / FADE, 0.0, 1.0);
}

float is_uncovered(uint layer, vec3 coordinates) {
    return texture(shadow_maps, vec4(coordinates.xy * 0.5 + 0.5, layer, max(coordinates.z, 0.0)));
}

// In texels.
vec2 tap_offset(int tap) {
    return vec2(tap % max(SHADOW_TAPS, 1), tap / max(SHADOW_TAPS, 1)) - 0.5 * float(SHADOW_TAPS - 1);
}

// The finest cascade that holds the point, or `CASCADES`.
uint cascade_at(vec3 position) {
    uint cascade = 0;
    while (cascade < CASCADES && map_weight(shadow_coordinates(cascade, position)) == 0.0) cascade++;
    return cascade;
}

float sun_visibility(vec3 position, vec3 normal) {
    if (!SUN_SHADOWS) return 1.0;
    float visibility = 0.0, rest = 1.0, texel = 2.0 / float(textureSize(shadow_maps, 0).x);
    for (uint cascade = cascade_at(position); cascade < CASCADES && rest > 0.0; cascade++) {
        vec3 at = shadow_coordinates(cascade, position + normal * (NORMAL_BIAS * frame.cascade_texels[cascade]));
        float sum = 0.0, weight = rest * map_weight(at);
        for (int tap = 0; tap < SHADOW_TAPS * SHADOW_TAPS; tap++) {
            sum += is_uncovered(cascade, at + vec3(tap_offset(tap) * texel, 0.0));
        }
        visibility += weight * sum / float(max(SHADOW_TAPS * SHADOW_TAPS, 1));
        rest -= weight;
    }
    return visibility + rest;
}

// Volumetric ambient occlusion against the height map: the share of some points in front of the surface that
// have nothing above them. It needs no depth pre-pass, and does not depend on what is on screen.
float sky_visibility(vec3 position, vec3 normal) {
    if (!SKY_OCCLUSION) return 1.0;
    vec3 at = shadow_coordinates(CASCADES, position + normal * (NORMAL_BIAS * frame.height_map_texel));
    mat3 to_map = mat3(frame.shadow_matrices[CASCADES]);
    float sum = 0.0;
    for (int tap = 0; tap < SKY_TAPS; tap++) {
        // A golden-angle spiral, lifted off the surface.
        float along = (float(tap) + 0.5) / float(SKY_TAPS), angle = 2.39996 * float(tap);
        vec3 around = vec3(cos(angle), 0.7 * sin(1.7 * angle), sin(angle));
        vec3 direction = around + normal * (0.45 - dot(around, normal));
        sum += is_uncovered(CASCADES, at + to_map * direction * mix(SKY_NEAREST, SKY_FARTHEST, along * along));
    }
    return mix(1.0, sum / float(SKY_TAPS), map_weight(at));
}

// A lamp's shadow map is a cube, as six tiles of the atlas.
float lamp_visibility(Light light, vec3 position, vec3 normal) {
    if (SHADOW_TAPS == 0 || light.shadow_tile == NO_SHADOW) return 1.0;
    float tile = float(frame.lamp_tile), half_face = 0.5 * tile - LAMP_MARGIN;
    vec3 ray = position - light.position;
    ray += normal * (NORMAL_BIAS * length(ray) / half_face);
    vec3 size = abs(ray);
    uint axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    ray = axis == 0 ? ray : axis == 1 ? ray.yzx : ray.zxy;
    uvec2 atlas = textureSize(lamp_atlas, 0);
    uint index = uint(light.shadow_tile) + 2 * axis + uint(ray.x < 0.0), columns = atlas.x / frame.lamp_tile;
    float inverse_depth = 1.0 / max(abs(ray.x), 1e-6), sum = 0.0;
    vec2 texel = (vec2(index % columns, index / columns) + 0.5) * tile + ray.yz * (inverse_depth * half_face);
    for (int tap = 0; tap < SHADOW_TAPS * SHADOW_TAPS; tap++) {
        vec2 uv = (texel + tap_offset(tap)) / vec2(atlas);
        sum += textureLod(lamp_atlas, vec3(uv, light.shadow_near * inverse_depth), 0.0);
    }
    return sum / float(max(SHADOW_TAPS * SHADOW_TAPS, 1));
}
