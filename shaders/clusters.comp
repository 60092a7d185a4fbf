#version 450
#extension GL_GOOGLE_include_directive : require
// Assigns lights to clusters. A workgroup takes one tile: first it finds the lights that touch the tile at any
// depth, and then each invocation lists those that touch its own slice.
#define WRITES_CLUSTERS
#include "frame.glsl"
#include "clusters.glsl"

layout(local_size_x = 32) in;

shared uint in_tile[MAX_LIGHTS / 32];

void main() {
    uint slice = gl_LocalInvocationIndex, light_count = frame.light_count, mask_words = (light_count + 31) / 32;
    // To view space, with X right, Y down and Z ahead. lavapipe would read each uniform again in a loop.
    mat3 to_view = mat3(normalize(frame.right), -normalize(frame.up), frame.forward);
    vec3 eye = frame.eye;
    // The tile's edges, at a depth of 1.
    vec2 half_view = vec2(length(frame.right), length(frame.up));
    vec2 low = (vec2(gl_WorkGroupID.xy) * 2.0 / vec2(CLUSTERS.xy) - 1.0) * half_view;
    vec2 high = low + half_view * 2.0 / vec2(CLUSTERS.xy);

    for (uint word = slice; word < mask_words; word += 32) in_tile[word] = 0;
    barrier();
    for (uint i = slice; i < light_count; i += 32) {
        Light light = light_at(i);
        vec3 centre = (light.position - eye) * to_view;
        vec2 outside = max((low * centre.z - centre.xy) * inversesqrt(1.0 + low * low),
                           (centre.xy - high * centre.z) * inversesqrt(1.0 + high * high));
        float gap = max(max(outside.x, outside.y), 0.0);
        if (gap * gap * light.inverse_radius_squared < 1.0) atomicOr(in_tile[i / 32], 1u << (i % 32));
    }
    barrier();

    float near = slice_start(slice), far = slice == CLUSTERS.z - 1 ? 1e7 : slice_start(slice + 1);
    vec3 box_min = vec3(min(low * near, low * far), near), box_max = vec3(max(high * near, high * far), far);
    ivec2 at = first_texel(gl_WorkGroupID.xy, slice);
    uvec2 texel = uvec2(0);
    uint count = 0;
    for (uint word = 0; word < mask_words; word++) {
        for (uint mask = in_tile[word]; mask != 0; mask &= mask - 1) {
            uint i = 32 * word + findLSB(mask);
            Light light = light_at(i);
            vec3 centre = (light.position - eye) * to_view, gap = centre - clamp(centre, box_min, box_max);
            if (dot(gap, gap) * light.inverse_radius_squared >= 1.0) continue;
            if (count == LIGHTS_PER_TEXEL) {
                imageStore(clusters, at, uvec4(texel.x, texel.y | HAS_NEXT, 0, 0));
                at += NEXT_TEXEL;
                texel = uvec2(0);
                count = 0;
            }
            texel = push_light(texel, i);
            count++;
        }
    }
    imageStore(clusters, at, uvec4(texel, 0, 0));
}
