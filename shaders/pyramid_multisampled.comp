#version 450
#extension GL_GOOGLE_include_directive : require
// The depth pyramid, from a depth buffer with four samples.
#include "culling.glsl"

layout(set = 1, binding = 8) uniform sampler2DMS depth_buffer;

float farthest_sample(ivec2 pixel) {
    return min(min(texelFetch(depth_buffer, pixel, 0).r, texelFetch(depth_buffer, pixel, 1).r),
               min(texelFetch(depth_buffer, pixel, 2).r, texelFetch(depth_buffer, pixel, 3).r));
}

#include "pyramid.glsl"
