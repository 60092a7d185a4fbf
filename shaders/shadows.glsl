// How much of the sun and each lamp a point sees, from 0 to 1.

// Percentage-closer filtering is a box of this many texels a side: 2 or 3. At 0 there are no shadows.
layout(constant_id = 2) const int SHADOW_FILTER = 0;
layout(constant_id = 3) const bool SUN_SHADOWS = false;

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
#else
const bool IS_FILTERED = true;
#endif

// For each cascade: 1 inside it, falling to 0 just before its edge. `across` is in the sun's space.
vec4 cascade_weights(vec2 across) {
    vec4 x = across.x * frame.cascades.scales + frame.cascades.x_offsets;
    vec4 y = across.y * frame.cascades.scales + frame.cascades.y_offsets;
    return clamp((0.99 - max(abs(x), abs(y))) * (1.0 / FADE), 0.0, 1.0);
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
uint finest(vec4 weights) {
    return weights.x > 0.0 ? 0 : weights.y > 0.0 ? 1 : weights.z > 0.0 ? 2 : weights.w > 0.0 ? 3 : CASCADES;
}

uint cascade_at(vec3 position) {
    return finest(cascade_weights((frame.cascades.to_sun * vec4(position, 1.0)).xy));
}

float sun_visibility(vec3 position, vec3 normal) {
    if (!SUN_SHADOWS) return 1.0;
    // A surface that faces away gets no sunlight, so it takes no taps. Only a pixel asks: for a point, whose normal is
    // constant, this would be a branch on a uniform, and lavapipe 22 would compile the shader again in every frame.
    if (IS_FILTERED && dot(normal, environment().toward_sun) <= 0.0) return 0.0;
    mat4 to_sun = frame.cascades.to_sun;
    vec3 in_sun = (to_sun * vec4(position, 1.0)).xyz, bias = mat3(to_sun) * normal;
    vec4 weights = cascade_weights(in_sun.xy);
    float side = float(textureSize(shadow_maps, 0).x), texel = 1.0 / side, visibility = 0.0, rest = 1.0;
    // A second cascade is read only where the first fades into it.
    do {
        float cascade = float(min(finest(weights), CASCADES - 1));
        vec4 chosen = vec4(equal(vec4(cascade), vec4(0, 1, 2, 3)));
        float scale = dot(chosen, frame.cascades.scales), weight = rest * dot(chosen, weights);
        vec3 at = in_sun + bias * (2.0 * NORMAL_BIAS * texel / scale);
        vec2 offset = vec2(dot(chosen, frame.cascades.x_offsets), dot(chosen, frame.cascades.y_offsets));
        vec2 uv = (at.xy * scale + offset) * 0.5 + 0.5;
        Kernel kernel = kernel_at(uv * side);
#define SUN_TAP(by) texture(shadow_maps, vec4(uv + (by) * texel, cascade, max(at.z, 0.0)))
        visibility += weight * (IS_FILTERED ? FILTERED(SUN_TAP, kernel) : SUN_TAP(vec2(0.0)));
        rest -= weight;
        weights *= 1.0 - chosen;
    } while (rest > 0.0 && weights != vec4(0.0));
    return visibility + rest;
}

// A lamp's shadow map is a cube, as six tiles of the atlas. The edge of a faint shadow needs no filter.
float lamp_visibility(Light light, vec3 position, vec3 normal, bool is_faint) {
    if (SHADOW_FILTER == 0 || light.shadow_tile == NO_SHADOW) return 1.0;
    float tile = float(frame.lamp_tile), half_face = 0.5 * tile - LAMP_MARGIN;
    vec3 ray = position - light.position;
    ray += normal * (NORMAL_BIAS * length(ray) / half_face);
    vec3 size = abs(ray);
    uint axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    ray = axis == 0 ? ray : axis == 1 ? ray.yzx : ray.zxy;
    // In floats, because no GPU divides integers quickly.
    vec2 atlas = vec2(textureSize(lamp_atlas, 0)), inverse_atlas = 1.0 / atlas;
    float along = (light.shadow_tile + float(2 * axis) + float(ray.x < 0.0) + 0.5) * tile;
    float row = floor(along * inverse_atlas.x), inverse_depth = 1.0 / max(abs(ray.x), 1e-6);
    vec2 texel = vec2(along - row * atlas.x, (row + 0.5) * tile) + ray.yz * (inverse_depth * half_face);
    Kernel kernel = kernel_at(texel);
#define LAMP_TAP(offset) textureLod(lamp_atlas, vec3((texel + (offset)) * inverse_atlas, light.shadow_near * inverse_depth), 0.0)
    if (!IS_FILTERED || is_faint) return LAMP_TAP(vec2(0.0));
    return FILTERED(LAMP_TAP, kernel);
}
