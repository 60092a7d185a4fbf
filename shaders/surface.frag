#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "light.glsl"
#include "phong.glsl"

layout(set = 2, binding = 0) uniform sampler2D image;

layout(location = 0) in vec4 position_and_u;
layout(location = 1) in vec4 normal_and_v;
layout(location = 2) in vec4 paint;

layout(location = 0) out vec4 result;

void main() {
    vec3 position = position_and_u.xyz, normal = unit(normal_and_v.xyz), from_eye = position - frame.eye;
    if (TWO_SIDED && !gl_FrontFacing) normal = -normal;
    vec3 albedo = decoded(texture(image, vec2(position_and_u.w, normal_and_v.w)).rgb) * paint.rgb;
    vec3 colour = albedo * mix(phong(position, normal, from_eye), vec3(1.0), paint.a);
    result = shown(fogged(colour, from_eye));
}
