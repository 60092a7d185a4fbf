#version 450
#extension GL_GOOGLE_include_directive : require
// A plain submesh, lit per pixel: opaque and still, with no more than a colour map.
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "instance.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec4 albedo_and_unlit;
layout(location = 3) out vec2 colour_uv;
// lavapipe reads this faster than the uniform.
layout(location = 4) flat out vec3 eye;

void main() {
    MeshInstance instance = instance_at(gl_InstanceIndex);
    world_position = to_world(instance, deformed(instance, position));
    world_normal = rotate(instance_rotation(instance), normal);
    colour_uv = uv;
    albedo_and_unlit = apply_tint(instance, colour);
    eye = frame.eye;
    gl_Position = frame.view_projection * vec4(world_position, 1.0);
}
