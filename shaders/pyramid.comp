#version 450
#extension GL_GOOGLE_include_directive : require
// The depth pyramid, from a depth buffer with one sample.
#include "culling.glsl"

layout(set = 1, binding = 8) uniform sampler2D depth_buffer;

float farthest_sample(ivec2 pixel) {
    return texelFetch(depth_buffer, pixel, 0).r;
}

#include "pyramid.glsl"
