// What the culling shaders share. `render/culling.rs` declares the same structs, and explains them.
#include "mesh_instance.glsl"

layout(local_size_x = 64) in;

// A model's visible instances are sorted into buckets: one for each LOD, and the last for its impostor.
const uint BUCKETS = 16, IMPOSTOR = BUCKETS - 1, CULLED = BUCKETS;
const uint PHASE_ONLY = 0, PHASE_EARLY = 1, PHASE_LATE = 2;
// A texel of the depth pyramid's first level covers this many pixels a side.
const uint PYRAMID_TILE = 4;

struct CullModel {
    vec3 centre;
    uint first_instance;
    vec3 half_size;
    // That of its impostor's sphere, or 0 if it has none.
    float impostor_radius;
    float lod_errors[BUCKETS];
};

struct CullState {
    uint model, was_visible, bucket, slot;
};

struct DrawTemplate {
    uint index_count, first_index, first_vertex, first_instance, copies, bucket;
};

layout(push_constant) uniform CullConstants {
    mat4 view_projection;
    vec3 eye;
    float max_distance;
    // Of the depth buffer, in pixels.
    uvec2 size;
    // A LOD is good enough if its error, times this and over its depth, is at most 1.
    float lod_scale;
    // The same for the radius of an impostor.
    float impostor_scale;
    uint phase, instance_count, draw_count;
    // The level of the depth pyramid to build.
    uint level;
    // All that is in view is at least this deep for each metre of its distance. It is 0 in an orthographic view.
    float depth_per_metre;
} cull;

layout(set = 1, binding = 0, std430) readonly buffer Sources { MeshInstance sources[]; };
layout(set = 1, binding = 1, std430) readonly buffer Models { CullModel models[]; };
layout(set = 1, binding = 2, std430) readonly buffer Templates { DrawTemplate templates[]; };
layout(set = 1, binding = 3, std430) buffer States { CullState states[]; };
layout(set = 1, binding = 4, std430) buffer Counts { uint counts[]; };
layout(set = 1, binding = 5, std430) writeonly buffer Draws { uint draws[]; };
layout(set = 1, binding = 6, std430) writeonly buffer Visible { MeshInstance visible[]; };
// Every level, one after another. A texel holds the farthest depth that it covers.
layout(set = 1, binding = 7, std430) buffer Pyramid { float pyramid[]; };

uvec2 level_size(uint level) {
    return (cull.size - 1) / (PYRAMID_TILE << level) + 1;
}

uint level_start(uint level) {
    uint start = 0;
    for (uint i = 0; i < level; i++) start += level_size(i).x * level_size(i).y;
    return start;
}
