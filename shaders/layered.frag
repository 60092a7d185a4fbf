#version 450
#extension GL_GOOGLE_include_directive : require
// Blends a surface's layers in one pass. Colours here are in gamma space.
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "lighting.glsl"
#include "phong.glsl"
#include "sky.glsl"
#include "material.glsl"
#include "layers.glsl"

layout(location = 0) in vec3 world_position;
layout(location = 1) centroid in vec3 world_normal;
layout(location = 2) in mat2x4 uvs;
layout(location = 4) centroid in mat4 tints;
layout(location = 8) flat in vec4 eye_and_clouds;
layout(location = 9) flat in uvec4 blends;
layout(location = 10) flat in mat4 from_dome;

layout(location = 0) out vec4 out_colour;

// What is behind a surface is not known. This stands for it where blending cannot give the right answer.
const float TYPICAL_BACKGROUND = 0.25;
// A high-range target keeps a little more than white, so that lamps bloom.
const float BRIGHTEST = 1.1;

// The result so far is `added` plus `kept` times what is behind the surface.
vec3 added = vec3(0.0), kept = vec3(1.0);
bool is_cut_out = false;

// A product in gamma space is meant to be shown as it is, so this undoes the sRGB curve. Squaring it would crush dark
// corners. It is also a little brighter, because textures are stored as square roots.
vec3 linear_from_gamma(vec3 colour) {
    return colour * (0.063 + colour * (0.5 + colour * 0.56));
}

vec3 lamps_at(ShadingPoint point, vec3 normal) {
    vec3 light = vec3(0.0);
#define SHINE(incidence) light += light_term(incidence, Surface(vec3(1.0), vec3(0.0), 16.0), normal, normal)
    FOR_EACH_SPECIALISED_LIGHT(SHINE_LAMP)
    if (HAS_CLUSTERS) FOR_EACH_CLUSTERED_LIGHT(point.cluster, SHINE_BY_INDEX)
    return light;
}

// Where a ray meets the clouds, which lie on a sphere of radius 1 + `height` whose centre is 1 below the eye.
vec2 on_dome(vec3 ray, float height) {
    vec2 across = ray.xz * ((sqrt(ray.y * ray.y + height * (2.0 + height)) - ray.y) / (1.0 + height));
    // The arc cosine, to the third power.
    return radians(90.0) + across * (1.0 + across * across / 6.0) * vec2(-1.0, 1.0);
}

void blend_layer(uint index, sampler2D map, vec2 uv, vec2 dome, vec3 lamps) {
    vec4 texel = texture(map, LAYERING == SKY ? uv + mat2(from_dome[index]) * dome : uv), layer = texel * tints[index];
    uint light = baked_light(blends[index]), test = alpha_test(blends[index]);
    if (LAYERING != SKY && (HAS_CLUSTERS || POINT_LIGHT_COUNT > 0)) {
        vec3 lit = light == IN_VERTICES ? texel.rgb * texel.rgb : vec3(light == IN_MAP);
        layer.rgb = sqrt(layer.rgb * layer.rgb + lit * lamps);
    }
#define WEIGHT(place) float(bitfieldExtract(int(blends[index]), 4 * place, 4))
    vec3 own = layer.rgb * (WEIGHT(0) + WEIGHT(1) * layer.a);
    vec3 behind = WEIGHT(2) + WEIGHT(3) * layer.a + WEIGHT(4) * layer.rgb;
    bool fails = test == ABOVE_HALF ? layer.a < 0.5 : test == BELOW_HALF ? layer.a >= 0.5 : test == ABOVE_ZERO && layer.a < 0.02;
    // A hole in the first layer is a hole in them all.
    is_cut_out = index == 0 ? fails : is_cut_out;
    added = fails ? added : max(own + added * behind, 0.0);
    kept = fails ? kept : kept * behind;
}

void main() {
    vec3 from_eye = world_position - eye_and_clouds.xyz, normal = fast_normalize(world_normal);
    if (TWO_SIDED && !gl_FrontFacing) normal = -normal;
    ShadingPoint point = ShadingPoint(world_position, FRAGMENT_CLUSTER, 0.0, environment().ambient);
    vec3 lamps = LAYERING == SKY ? vec3(0.0) : lamps_at(point, normal), linear;
    if (LAYERING == PLAIN) {
        vec3 light = LAYER_COUNT == 2 ? 2.0 * texture(opacity_texture, uvs[0].zw).rgb : tints[0].rgb;
        vec3 texel = texture(colour_texture, uvs[0].xy).rgb;
        linear = linear_from_gamma(min(texel * light, BRIGHTEST)) + decode_colour(texel) * lamps;
    } else {
        vec3 ray = fast_normalize(from_eye);
        vec2 dome = on_dome(ray, eye_and_clouds.w);
        if (LAYERING == SKY && HAS_SKY_PICTURE) added = sqrt(pictured_sky(ray, 0.0));
        if (LAYER_COUNT > 0) blend_layer(0, colour_texture, uvs[0].xy, dome, lamps);
        if (LAYER_COUNT > 1) blend_layer(1, opacity_texture, uvs[0].zw, dome, lamps);
        if (LAYER_COUNT > 2) blend_layer(2, emissive_texture, uvs[1].xy, dome, lamps);
        if (LAYER_COUNT > 3) blend_layer(3, normal_texture, uvs[1].zw, dome, lamps);
        if (SURFACE_PASS != PASS_OPAQUE && is_cut_out) discard;
        linear = linear_from_gamma(min(added, BRIGHTEST));
    }

    float shown = 0.0;
    if (SURFACE_PASS == PASS_BLEND) {
        // Blending keeps one share of what is behind, and no more than all of it. The rest is added.
        shown = clamp(min(kept.r, min(kept.g, kept.b)), 0.0, 1.0);
        vec3 root = min(added + max(kept - shown, 0.0) * TYPICAL_BACKGROUND, BRIGHTEST);
        linear = linear_from_gamma(root) + root * (IS_LINEAR ? 2.0 * shown * TYPICAL_BACKGROUND : 0.0);
        shown *= IS_LINEAR ? shown : 1.0;
    }
    // Fog would hide the sky, and would be added twice behind what is blended.
    bool is_clear = LAYERING == SKY || SURFACE_PASS == PASS_BLEND;
    out_colour = output_colour(seen_colour(linear, point, normal, is_clear ? vec3(0.0) : from_eye));
    if (SURFACE_PASS == PASS_BLEND && DEBUG_VIEW != VIEW_OVERDRAW) out_colour.a = 1.0 - shown;
}
