#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "lighting.glsl"
#include "phong.glsl"

layout(set = 2, binding = 0) uniform sampler2D colour_texture;

layout(location = 0) in vec4 position_and_u;
layout(location = 1) in vec4 normal_and_v;
layout(location = 2) in vec4 albedo_and_unlit;
layout(location = 3) flat in vec3 eye;

layout(location = 0) out vec4 out_colour;

void main() {
    vec3 position = position_and_u.xyz, normal = fast_normalize(normal_and_v.xyz);
    vec3 from_eye = position - eye;
    if (TWO_SIDED && !gl_FrontFacing) normal = -normal;
    vec2 uv = vec2(position_and_u.w, normal_and_v.w);
    vec3 albedo = albedo_and_unlit.rgb;
    if (HAS_MAPS) albedo *= decode_colour(texture(colour_texture, uv).rgb);
    ShadingPoint point = shading_point(position, normal, FRAGMENT_CLUSTER);
    vec3 colour = albedo * mix(phong(point, normal, from_eye), vec3(1.0), albedo_and_unlit.a);
    out_colour = output_colour(seen_colour(colour, point, normal, from_eye));
}
