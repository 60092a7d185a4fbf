#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec4 paint;

layout(location = 0) out vec4 result;

void main() {
    float strength = max(1.0 - dot(offset, offset), 0.0);
    strength *= strength;
    vec3 light = paint.rgb * strength;
    result = VIEW == VIEW_OVERDRAW ? shown(light) : vec4(light, paint.a * strength);
}
