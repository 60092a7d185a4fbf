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

// The sun's cascades differ only in a scale and an offset across the light.
struct Cascades {
    // To metres across the light, and the depth in every map.
    mat4 to_sun;
    // One for each cascade, to its clip space.
    vec4 scales, x_offsets, y_offsets;
};

// The irradiance volume. Its lengths are in units, which are the side of its smallest cell.
struct Volume {
    vec3 origin;
    float inverse_unit;
    vec3 size;
    float inverse_fade;
    // The strides of its grid.
    uint row, slice;
    uint grid_start, grid_level;
    float max_light;
    // It is 0 until the volume has been traced, and then fades in.
    float weight;
    // Of its image, in texels.
    float inverse_depth;
};

layout(set = 0, binding = 0, std140) uniform FrameUniforms {
    mat4 view_projection;
    Cascades cascades;
    vec3 eye;
    // In pixels.
    float focal_length;
    // `right` and `up` are the camera's axes, scaled by the tangent of half the field of view.
    vec3 right;
    uint light_count;
    vec3 up;
    // The width of a tile of the lamps' shadow atlas, in texels.
    uint lamp_tile;
    vec3 forward;
    // It wraps at 1,000.
    float seconds;
    vec2 inverse_size;
    Environment environment;
    Volume volume;
} frame;

// One division, where `normalize` costs lavapipe three.
vec3 fast_normalize(vec3 vector) {
    return vector * inversesqrt(dot(vector, vector));
}
