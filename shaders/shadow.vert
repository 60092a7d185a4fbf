#version 450
#extension GL_GOOGLE_include_directive : require
// The depth-only pass for a shadow map.
#include "draw.glsl"
#include "colour.glsl"
#include "instance.glsl"
#include "shadow_view.glsl"

layout(location = 0) in vec3 position;

void main() {
    gl_Position = shadow_clip_position(to_world(instance_at(gl_InstanceIndex), position));
}
