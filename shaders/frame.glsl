// The frame's uniform block. `render/uniforms.rs` declares the same one.

const uint CASCADES = 4;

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
    // For each of the sun's cascades, and then the height map.
    mat4 shadow_matrices[CASCADES + 1];
    // The width of a texel of each cascade, in metres.
    vec4 cascade_texels;
    vec3 eye;
    // In pixels.
    float focal_length;
    // `right` and `up` are the camera's axes, scaled by the tangent of half the field of view.
    vec3 right;
    uint light_count;
    vec3 up;
    float height_map_texel;
    vec3 forward;
    // The width of a tile of the lamps' shadow atlas, in texels.
    uint lamp_tile;
    vec2 inverse_size;
    Environment environment;
} frame;

// One division, where `normalize` costs lavapipe three.
vec3 fast_normalize(vec3 vector) {
    return vector * inversesqrt(dot(vector, vector));
}
