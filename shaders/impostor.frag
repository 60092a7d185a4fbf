#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "impostor.glsl"

layout(set = 2, binding = 0) uniform sampler2D sheet;

layout(location = 0) flat in vec4 front_and_column;
layout(location = 1) flat in vec4 top_and_row;

layout(location = 0) out vec4 result;

void main() {
    vec2 picture = vec2(front_and_column.w, top_and_row.w);
    vec4 texel = textureLod(sheet, (picture + gl_PointCoord) / PICTURES, 0.0);
    if (texel.a < 0.4) discard;
    float upward = max(2.0 * texel.b - 1.0, -0.1);
    result = shown(texel.r * max(mix(front_and_column.rgb, top_and_row.rgb, upward), 0.0));
}
