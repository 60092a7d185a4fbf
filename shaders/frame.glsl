// The uniform block, push constants and colour conversions that the shaders share. `render/uniforms.rs` declares
// the same blocks.

const uint MAX_POINT_LIGHTS = 32;

struct PointLight {
    vec3 position;
    float linear;
    vec3 colour;
    float quadratic;
};

// The sun, ambient light, sky and fog.
struct Environment {
    vec3 toward_sun;
    // One over the square of the distance at which fog is opaque.
    float fog_density;
    vec3 sun;
    float stars;
    vec3 ambient, zenith, horizon;
};

layout(set = 0, binding = 0, std140) uniform FrameUniforms {
    mat4 view_projection;
    // The sun's view-projection matrices for the static and the dynamic shadow map.
    mat4 light_matrices[2];
    vec3 eye;
    // In pixels.
    float focal_length;
    // `right` and `up` are the camera's axes, scaled by the tangent of half the field of view.
    vec3 right;
    uint point_light_count;
    vec3 up;
    // The offset along the normal for static shadow map lookups, in metres. It prevents shadow acne.
    float normal_bias;
    vec3 forward;
    Environment environment;
    PointLight point_lights[MAX_POINT_LIGHTS];
} frame;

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
    // The index of the shadow map that is being drawn.
    uint shadow_map;
    SubmeshConstants submesh;
} draw;

layout(constant_id = 0) const bool SHADOWS = false;
layout(constant_id = 1) const bool TWO_SIDED = false;
layout(constant_id = 2) const uint DEBUG_VIEW = 0;
const uint VIEW_WIREFRAME = 1, VIEW_LOD = 2, VIEW_OVERDRAW = 3;

// One division, where `normalize` costs lavapipe three.
vec3 fast_normalize(vec3 vector) {
    return vector * inversesqrt(dot(vector, vector));
}

// Textures and vertices store the square root of a linear colour.
vec3 decode_colour(vec3 root) {
    return root * root;
}

// The sRGB curve, as a quartic in the square root, because `pow` is slow on a CPU. Its error is under a
// third of an 8-bit step.
vec3 linear_to_srgb(vec3 linear) {
    linear = min(linear, 1.0);
    vec3 even = (-0.309459 * linear - 0.944700) * linear - 0.036502;
    vec3 curve = even + (0.842558 * linear + 1.447858) * sqrt(linear);
    return mix(curve, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

// An opaque fragment's final colour: the debug view applied, then encoded as sRGB.
vec4 output_colour(vec3 colour) {
    if (DEBUG_VIEW == VIEW_OVERDRAW) return vec4(0.16, 0.07, 0.025, 0.0);
    if (DEBUG_VIEW == VIEW_WIREFRAME) colour = 0.25 + colour;
    if (DEBUG_VIEW == VIEW_LOD) colour = draw.colour * (0.3 + colour.g);
    return vec4(linear_to_srgb(colour), 1.0);
}
