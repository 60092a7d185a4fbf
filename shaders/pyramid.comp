#version 450
#extension GL_GOOGLE_include_directive : require
// Builds one level of the depth pyramid.
#include "culling.glsl"

layout(set = 1, binding = 8) uniform sampler2D depth_buffer;

void main() {
    uvec2 size = level_size(cull.level), texel = gl_GlobalInvocationID.xy;
    if (texel.x >= size.x) return;
    float farthest = 1.0;
    if (cull.level == 0) {
        for (uint i = 0; i < PYRAMID_TILE * PYRAMID_TILE; i++) {
            uvec2 pixel = texel * PYRAMID_TILE + uvec2(i % PYRAMID_TILE, i / PYRAMID_TILE);
            farthest = min(farthest, texelFetch(depth_buffer, ivec2(min(pixel, cull.size - 1)), 0).r);
        }
    } else {
        uvec2 finer_size = level_size(cull.level - 1);
        uint finer_start = level_start(cull.level - 1);
        for (uint i = 0; i < 4; i++) {
            uvec2 finer = min(2 * texel + uvec2(i % 2, i / 2), finer_size - 1);
            farthest = min(farthest, pyramid[finer_start + finer.y * finer_size.x + finer.x]);
        }
    }
    pyramid[level_start(cull.level) + texel.y * size.x + texel.x] = farthest;
}
