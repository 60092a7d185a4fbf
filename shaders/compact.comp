#version 450
#extension GL_GOOGLE_include_directive : require
// After `cull.comp`: copies each visible instance to its bucket, and writes the indirect draws.
#include "culling.glsl"

// A model's buckets follow one another, from its first instance on.
uint bucket_offset(uint bucket) {
    uint offset = 0;
    for (uint before = bucket - bucket % BUCKETS; before < bucket; before++) offset += counts[before];
    return offset;
}

void write_draw(uint at, DrawTemplate draw) {
    uint count = counts[draw.bucket], first = draw.first_instance + bucket_offset(draw.bucket) * draw.copies;
    // Impostors are a `VkDrawIndirectCommand`, with a vertex each. A mesh is a `VkDrawIndexedIndirectCommand`.
    bool is_impostor = draw.bucket % BUCKETS == IMPOSTOR;
    draws[at] = is_impostor ? count : draw.index_count;
    draws[at + 1] = is_impostor ? min(count, 1) : count * draw.copies;
    draws[at + 2] = is_impostor ? first : draw.first_index;
    draws[at + 3] = draw.first_vertex;
    draws[at + 4] = first;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < cull.draw_count) write_draw(5 * i, templates[i]);
    if (i >= cull.instance_count || states[i].bucket == CULLED) return;
    CullState state = states[i];
    uint offset = bucket_offset(state.model * BUCKETS + state.bucket);
    visible[models[state.model].first_instance + offset + state.slot] = sources[i];
}
