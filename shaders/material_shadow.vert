#version 450
#extension GL_GOOGLE_include_directive : require
// The shadow of a submesh that has holes, or is repeated or animated.
#include "draw.glsl"
#include "colour.glsl"
#include "instance.glsl"
#include "shadow_view.glsl"
#include "material.glsl"
#include "submesh.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec3 uv_and_opacity;

void main() {
    vec3 extras = vertex_extras();
    vec2 alpha_uv = map_uv(has_map(OPACITY_MAP) ? OPACITY_MAP : COLOUR_MAP, uv, extras.xy);
    uv_and_opacity = vec3(alpha_uv, extras.z * material.opacity);
    gl_Position = shadow_clip_position(world_vertex(position, normal).position);
}
