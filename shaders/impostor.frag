#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "impostor.glsl"

layout(set = 2, binding = 0) uniform sampler2D sheet;

layout(location = 0) flat in vec4 middle_and_column;
layout(location = 1) flat in vec4 rightward_and_row;
layout(location = 2) flat in vec4 upward_and_widening;

layout(location = 0) out vec4 result;

void main() {
    vec2 picture = vec2(middle_and_column.w, rightward_and_row.w);
    float widening = upward_and_widening.w;
    vec2 within = (gl_PointCoord - 0.5) * (growth(widening) * vec2(1.0 / widening, 1.0));
    vec4 texel = textureLod(sheet, (picture + 0.5 + clamp(within, -0.49, 0.49)) * (1.0 / PICTURES), 0.0);
    if (texel.a < 0.5) discard;
    // Further than this, the plane would be darker than any shade.
    vec2 normal = clamp(2.0 * texel.gb - 1.0, vec2(-0.7, -0.1), vec2(0.7, 1.0));
    vec3 colour = middle_and_column.rgb + rightward_and_row.rgb * normal.x + upward_and_widening.rgb * normal.y;
    result = shown(texel.r * max(colour, 0.0));
}
