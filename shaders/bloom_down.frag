#version 450
#extension GL_GOOGLE_include_directive : require
// Halves an image with a dual filter. The first level is a quarter of the scene, and keeps only what is bright.
#include "draw.glsl"
#include "colour.glsl"

layout(set = 2, binding = 0) uniform sampler2D colour_texture;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 out_colour;

// Bloom starts softly at the threshold, and takes the whole excess from a knee's width above it.
const float THRESHOLD = 0.75, KNEE = 0.7;

vec3 tap(float x, float y) {
    vec3 colour = textureLod(colour_texture, uv + vec2(x, y) / vec2(textureSize(colour_texture, 0)), 0.0).rgb;
    if (draw.target > 0) return colour;
    // One texel that is NaN, infinite or negative would spread over the screen. Metal may optimise `isnan` away.
    colour = mix(vec3(0.0), colour, lessThan(floatBitsToUint(colour), uvec3(0x7f800000)));
    float excess = max(max_channel(colour) - THRESHOLD, 0.0);
    return colour * (excess * min(excess / KNEE, 1.0) / (excess + THRESHOLD));
}

void main() {
    // For the first level, these four cover its sixteen texels evenly.
    vec3 corners = (tap(-1, -1) + tap(1, -1) + tap(-1, 1) + tap(1, 1)) / 4.0;
    out_colour = vec4(draw.target == 0 ? corners : 0.5 * (corners + tap(0, 0)), 1.0);
}
