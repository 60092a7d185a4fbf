#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "lighting.glsl"
#include "phong.glsl"
#include "material.glsl"

#define cliff_texture opacity_texture
#define peak_texture emissive_texture

layout(location = 0) in vec4 position_and_height_over_peak;
layout(location = 1) centroid in vec3 world_normal;
layout(location = 2) centroid in vec3 tint;
layout(location = 3) in vec3 texture_position;
layout(location = 4) flat in vec3 eye;

layout(location = 0) out vec4 out_colour;

// `view/ground.rs` has the same numbers. The first two are the normal's Y: a cliff is whole where nobody can walk.
const float CLIFF_STARTS = 0.86, CLIFF_IS_WHOLE = 0.72, PEAK_FADE = 2.0;

void main() {
    vec3 position = position_and_height_over_peak.xyz, normal = fast_normalize(world_normal);
    vec3 from_eye = position - eye;
    vec3 albedo = texture(colour_texture, texture_position.xz).rgb;
    vec3 peak = texture(peak_texture, texture_position.xz).rgb;
    // A cliff is projected along X and along Z, or its texture would be stretched down it.
    float faces_x = clamp(4.0 * (abs(normal.x) - abs(normal.z)) + 0.5, 0.0, 1.0);
    vec3 cliff = mix(texture(cliff_texture, texture_position.xy).rgb, texture(cliff_texture, texture_position.zy).rgb, faces_x);
    // The textures' own brightness frays each border.
    float grain = 3.0 * (cliff.g + peak.g - 2.0 * albedo.g);
    float above = position_and_height_over_peak.w * (0.5 / PEAK_FADE) + 0.5;
    float steep = (normal.y - CLIFF_STARTS) / (CLIFF_IS_WHOLE - CLIFF_STARTS);
    vec2 weights = clamp(vec2(above, steep), 0.0, 1.0);
    weights = clamp(weights + 2.0 * weights * (1.0 - weights) * grain, 0.0, 1.0);
    albedo = mix(mix(decode_colour(albedo) * tint, decode_colour(peak), weights.x), decode_colour(cliff), weights.y);
    ShadingPoint point = shading_point(position, normal, from_eye, FRAGMENT_CLUSTER);
    out_colour = output_colour(seen_colour(albedo * phong(point, normal, from_eye), point, normal, from_eye));
}
