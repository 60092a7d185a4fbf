#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"

layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec4 premultiplied;

layout(location = 0) out vec4 out_colour;

void main() {
    float falloff = max(1.0 - dot(offset, offset), 0.0);
    falloff *= falloff;
    // In linear space, added light needs a brighter and narrower core to look the same.
    if (IS_LINEAR && premultiplied.a == 0.0) falloff *= 4.0 * falloff * falloff;
    vec3 light = premultiplied.rgb * falloff;
    out_colour = DEBUG_VIEW == VIEW_OVERDRAW ? output_colour(light) : vec4(light, premultiplied.a * falloff);
}
