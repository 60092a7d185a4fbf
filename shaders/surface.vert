#version 450
#extension GL_GOOGLE_include_directive : require
// Any model, lit per pixel.
#include "frame.glsl"
#include "instance.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;

layout(location = 0) out vec4 position_and_u;
layout(location = 1) out vec4 normal_and_v;
layout(location = 2) out vec4 paint;

void main() {
    Instance instance = instances[gl_InstanceIndex];
    position_and_u = vec4(placed(instance, position), uv.x);
    normal_and_v = vec4(rotated(rotation_of(instance), normal), uv.y);
    paint = tinted(instance, colour);
    gl_Position = frame.view_projection * vec4(position_and_u.xyz, 1.0);
}
