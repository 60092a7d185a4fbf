#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "lighting.glsl"
#include "phong.glsl"

layout(set = 2, binding = 0) uniform sampler2D colour_texture;

// Not `centroid`: lavapipe then puts it off the surface, which speckles distant shadows.
layout(location = 0) in vec3 world_position;
// With multisampling, a pixel's centre may lie far outside a thin triangle, where these two would be extrapolated.
layout(location = 1) centroid in vec3 world_normal;
layout(location = 2) centroid in vec4 albedo_and_unlit;
layout(location = 3) in vec2 colour_uv;
layout(location = 4) flat in vec3 eye;

layout(location = 0) out vec4 out_colour;

void main() {
    vec3 position = world_position, normal = fast_normalize(world_normal);
    vec3 from_eye = position - eye;
    if (TWO_SIDED && !gl_FrontFacing) normal = -normal;
    vec3 albedo = albedo_and_unlit.rgb;
    if (HAS_MAPS) albedo *= decode_colour(texture(colour_texture, colour_uv).rgb);
    ShadingPoint point = shading_point(position, normal, from_eye, FRAGMENT_CLUSTER);
    vec3 colour = albedo * mix(phong(point, normal, from_eye), vec3(1.0), albedo_and_unlit.a);
    out_colour = output_colour(seen_colour(colour, point, normal, from_eye));
}
