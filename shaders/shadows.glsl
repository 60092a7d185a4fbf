// How much of the sun, the sky and each lamp a point sees, from 0 to 1.

// Percentage-closer filtering is a box of this many texels a side: 2 or 3. At 0 there are no shadows.
layout(constant_id = 2) const int SHADOW_FILTER = 0;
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
// A vertex shader lights only what is small on screen, so it takes fewer taps.
#ifdef LIGHTS_VERTICES
const bool IS_FILTERED = false;
const int SKY_TAPS = 4;
#else
const bool IS_FILTERED = true;
const int SKY_TAPS = 16;
#endif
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

// Four bilinear taps that make the box: how far the two along each axis are from its centre, in texels, and the
// weight of the higher one.
struct Kernel {
    vec2 low, high, weight;
};

Kernel kernel_at(vec2 texel) {
    if (SHADOW_FILTER < 3) return Kernel(vec2(-0.5), vec2(0.5), vec2(0.5));
    // Along each axis the box covers four texels, by 1 - f, 1, 1 and f. Each tap reads two of them.
    vec2 f = fract(texel - 0.5);
    return Kernel(1.0 / (2.0 - f) - 1.0 - f, f / (1.0 + f) + 1.0 - f, (1.0 + f) / 3.0);
}

// `tap` takes an offset in texels.
#define FILTERED(tap, k) mix(mix(tap(k.low), tap(vec2(k.high.x, k.low.y)), k.weight.x), \
                             mix(tap(vec2(k.low.x, k.high.y)), tap(k.high), k.weight.x), k.weight.y)

// The finest cascade that holds the point, or `CASCADES`.
uint cascade_at(vec3 position) {
    uint cascade = 0;
    while (cascade < CASCADES && map_weight(shadow_coordinates(cascade, position)) == 0.0) cascade++;
    return cascade;
}

float sun_visibility(vec3 position, vec3 normal) {
    if (!SUN_SHADOWS) return 1.0;
    float visibility = 0.0, rest = 1.0, texel = 2.0 / float(textureSize(shadow_maps, 0).x);
    // A surface that faces away gets no sunlight, so it takes no taps.
    if (dot(normal, environment().toward_sun) <= 0.0) return 0.0;
    for (uint cascade = cascade_at(position); cascade < CASCADES && rest > 0.0; cascade++) {
        vec3 at = shadow_coordinates(cascade, position + normal * (NORMAL_BIAS * frame.cascade_texels[cascade]));
        Kernel kernel = kernel_at((at.xy + 1.0) / texel);
#define SUN_TAP(offset) is_uncovered(cascade, at + vec3((offset) * texel, 0.0))
        float weight = rest * map_weight(at);
        visibility += weight * (IS_FILTERED ? FILTERED(SUN_TAP, kernel) : is_uncovered(cascade, at));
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
    if (SHADOW_FILTER == 0 || light.shadow_tile == NO_SHADOW) return 1.0;
    float tile = float(frame.lamp_tile), half_face = 0.5 * tile - LAMP_MARGIN;
    vec3 ray = position - light.position;
    ray += normal * (NORMAL_BIAS * length(ray) / half_face);
    vec3 size = abs(ray);
    uint axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    ray = axis == 0 ? ray : axis == 1 ? ray.yzx : ray.zxy;
    uvec2 atlas = textureSize(lamp_atlas, 0);
    uint index = uint(light.shadow_tile) + 2 * axis + uint(ray.x < 0.0), columns = atlas.x / frame.lamp_tile;
    float inverse_depth = 1.0 / max(abs(ray.x), 1e-6);
    vec2 texel = (vec2(index % columns, index / columns) + 0.5) * tile + ray.yz * (inverse_depth * half_face);
    Kernel kernel = kernel_at(texel);
#define LAMP_TAP(offset) textureLod(lamp_atlas, vec3((texel + (offset)) / vec2(atlas), light.shadow_near * inverse_depth), 0.0)
    return IS_FILTERED ? FILTERED(LAMP_TAP, kernel) : LAMP_TAP(vec2(0.0));
}
