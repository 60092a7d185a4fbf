#version 450
#extension GL_GOOGLE_include_directive : require
// The depth-only pass for a shadow map.
#include "frame.glsl"
#include "instance.glsl"

layout(location = 0) in vec3 position;

void main() {
    vec3 world = to_world(instances[gl_InstanceIndex], position);
    gl_Position = frame.light_matrices[draw.shadow_map] * vec4(world, 1.0);
}
