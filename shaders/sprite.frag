#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec4 paint;

layout(location = 0) out vec4 result;

void main() {
    float strength = max(1.0 - dot(offset, offset), 0.0);
    strength *= strength;
    // The same falloff to the eye, whichever space the target blends in.
    vec3 light = paint.rgb * (ENCODE_SRGB ? strength : strength * strength);
    result = VIEW == VIEW_OVERDRAW ? shown(light) : vec4(light, paint.a * strength);
}
