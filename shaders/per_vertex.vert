#version 450
#extension GL_GOOGLE_include_directive : require
// Per-vertex (Gouraud) lighting, for a model so small on screen that it has about as many vertices as pixels.
#define LIGHTS_VERTICES
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "lighting.glsl"
#include "instance.glsl"
#include "phong.glsl"

layout(set = 2, binding = 0) uniform sampler2D colour_texture;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;

layout(location = 0) out vec4 vertex_colour;

// A vertex shader has no derivatives, and at this size only a coarse mip is visible.
const float MIP_LEVEL = 4.0;

void main() {
    MeshInstance instance = instance_at(gl_InstanceIndex);
    vec3 world = to_world(instance, deformed(instance, position)), from_eye = world - frame.eye;
    vec4 albedo_and_unlit = apply_tint(instance, colour);
    vec3 albedo = albedo_and_unlit.rgb;
    if (HAS_MAPS) albedo *= decode_colour(textureLod(colour_texture, uv, MIP_LEVEL).rgb);
    vec3 world_normal = rotate(instance_rotation(instance), normal);
    gl_Position = frame.view_projection * vec4(world, 1.0);
    ShadingPoint point = shading_point(world, world_normal, from_eye, cluster_at(gl_Position));
    vec3 light = mix(phong(point, world_normal, from_eye), vec3(1.0), albedo_and_unlit.a);
    vertex_colour = output_colour(seen_colour(albedo * light, point, world_normal, from_eye));
}
