// What differs from draw to draw. `render/uniforms.rs` declares the same push constants.

// Where a submesh's data is, for `submesh.glsl`.
struct SubmeshConstants {
    uint first_vertex, first_instance, copies;
    // In words for copies, and in rows of a pose for an animated submesh.
    uint first_matrix, matrix_stride;
    // The row of a binding at which its morph weights start.
    uint weights;
    // The first word of each vertex stream, and its items for each vertex.
    uint extras, influences, influence_count, morphs, morph_count;
};

layout(push_constant) uniform PushConstants {
    // An impostor's bounding sphere.
    vec3 centre;
    float radius;
    // An impostor's colour, or the LOD's colour in the LOD debug view.
    vec3 colour;
    // In a shadow pass, an index into `shadow_views`. In the bloom pass, the level that is drawn.
    uint target;
    SubmeshConstants submesh;
    // The share of its ambient light that is the open air's, wherever it is.
    float ambient_fill;
} draw;

layout(constant_id = 11) const bool ALPHA_TO_COVERAGE = false;
layout(constant_id = 7) const bool TWO_SIDED = false;
// Whether it has any map that the shader can do without: for a plain submesh the colour map, and otherwise the others.
layout(constant_id = 9) const bool HAS_MAPS = false;
