#version 450
#extension GL_GOOGLE_include_directive : require
// A submesh with a full material, or one that is repeated or animated.
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "instance.glsl"
#include "material.glsl"
#include "submesh.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;

layout(location = 0) out vec4 position_and_opacity;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec4 albedo_and_unlit;
layout(location = 3) out vec4 colour_and_occlusion_uv;
layout(location = 4) out vec4 opacity_and_emissive_uv;
layout(location = 5) out vec4 normal_and_specular_uv;

void main() {
    WorldVertex vertex = world_vertex(position, normal);
    vec3 extras = vertex_extras();
    position_and_opacity = vec4(vertex.position, extras.z * material.opacity);
    world_normal = vertex.normal;
    albedo_and_unlit = apply_tint(vertex.instance, colour);
    colour_and_occlusion_uv = vec4(map_uv(COLOUR_MAP, uv, extras.xy), map_uv(OCCLUSION_MAP, uv, extras.xy));
    opacity_and_emissive_uv = vec4(map_uv(OPACITY_MAP, uv, extras.xy), map_uv(EMISSIVE_MAP, uv, extras.xy));
    normal_and_specular_uv = vec4(map_uv(NORMAL_MAP, uv, extras.xy), map_uv(SPECULAR_MAP, uv, extras.xy));
    gl_Position = frame.view_projection * vec4(vertex.position, 1.0);
}
