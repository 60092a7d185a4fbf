#version 450
#extension GL_GOOGLE_include_directive : require
// Water, after `surface.vert`: rippled, clear in the shallows, and a mirror of the sky at a low angle.
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "lighting.glsl"
#include "phong.glsl"
#include "sky.glsl"

layout(location = 0) in vec3 world_position;
layout(location = 1) centroid in vec3 world_normal;
layout(location = 2) centroid in vec4 albedo_and_unlit;
// X is the depth, in metres.
layout(location = 3) in vec2 colour_uv;
layout(location = 4) flat in vec3 eye;

layout(location = 0) out vec4 out_colour;

// The slope of a wave with a period of 1, from -1 to 1. `sin` is slow on a CPU.
vec4 wave(vec4 phase) {
    vec4 within = 2.0 * fract(phase) - 1.0;
    return 4.0 * within * (1.0 - abs(within));
}

// Two sets of four waves, of which the first bends the second. Each speed is a whole number of periods in
// `frame.seconds`' wrap of 1,000 s.
vec2 ripples(vec2 at) {
    const mat2x4 LONG = mat2x4(0.21, -0.13, 0.05, -0.37, 0.09, 0.27, -0.41, -0.17);
    const mat2x4 SHORT = mat2x4(0.83, -0.61, 1.31, -0.29, 0.47, 0.97, -0.73, -1.63);
    vec4 swell = wave(LONG * at + frame.seconds * vec4(0.21, 0.26, 0.31, 0.29));
    vec4 chop = wave(SHORT * at + 0.22 * swell.yzwx + frame.seconds * vec4(0.53, 0.61, 0.73, 0.79));
    return 0.1 * (swell * LONG) + 0.022 * (chop * SHORT);
}

void main() {
    vec3 from_eye = world_position - eye, view = fast_normalize(from_eye);
    vec3 outward = gl_FrontFacing ? world_normal : -world_normal;
    vec2 slope = ripples(world_position.xz + world_position.y);
    // Far away the ripples would only sparkle.
    vec3 normal = fast_normalize(outward + vec3(slope.x, 0.0, slope.y) / (1.0 + 0.0006 * dot(from_eye, from_eye)));
    float facing = clamp(-dot(view, normal), 0.0, 1.0), grazing = 1.0 - facing;
    float mirrored = 0.03 + 0.8 * grazing * grazing * grazing * grazing;

    float depth = max(colour_uv.x, 0.0), path = depth / (0.25 + 0.75 * facing);
    float murk = 1.0 - 1.0 / (1.0 + path * (0.6 + 0.5 * path));
    float foam = clamp(1.0 - depth * (9.0 + 60.0 * (slope.x + slope.y)), 0.0, 1.0) * clamp(1.0 - 3.0 * depth, 0.0, 1.0) * 0.4;
    float cover = mix(murk, 1.0, foam), opacity = mix(cover, 1.0, mirrored) * min(30.0 * depth, 1.0);

    ShadingPoint point = shading_point(world_position, outward, from_eye, FRAGMENT_CLUSTER);
    vec3 albedo = mix(albedo_and_unlit.rgb, vec3(0.8), foam / max(cover, 1e-3)) * (cover * (1.0 - mirrored));
    vec3 light = phong(Surface(albedo, vec3(1.5), 256.0), point, normal, from_eye);
    vec3 ray = reflect(view, normal);
    vec3 sky = HAS_SKY_PICTURE ? pictured_sky(vec3(ray.x, abs(ray.y), ray.z), 0.004)
                               : mix(environment().zenith, environment().horizon, horizon_weight(ray));
    // Under a roof it mirrors as little as the ambient light says.
    sky *= min(max_channel(point.ambient) / max(max_channel(environment().ambient), 1e-4), 1.0);
    vec3 colour = (light + sky * mirrored) / mix(cover, 1.0, mirrored);
    out_colour = output_colour(seen_colour(colour, point, normal, from_eye));
    if (DEBUG_VIEW != VIEW_OVERDRAW) out_colour *= opacity;
}
