// What every shader shares. `render/uniforms.rs` declares the same block.

const uint MAX_LAMPS = 32;

struct Lamp {
    vec3 position;
    float linear;
    vec3 colour;
    float quadratic;
};

// All the light but the lamps.
struct Air {
    vec3 toward_sun;
    // One over the square of the distance at which fog hides everything.
    float fog_density;
    vec3 sun;
    float stars;
    vec3 ambient, zenith, horizon;
};

layout(set = 0, binding = 0, std140) uniform Frame {
    mat4 view_projection;
    // From the world to each shadow map: of what stands still, then of what moves.
    mat4 sun_views[2];
    vec3 eye;
    // The height in pixels of a metre, a metre away.
    float focal_length;
    // The camera's axes, as long as half the picture is wide and tall a metre away.
    vec3 right;
    uint lamp_count;
    vec3 up;
    // Metres by which a surface is lifted, so that it does not shadow itself.
    float shadow_lift;
    vec3 forward;
    Air air;
    Lamp lamps[MAX_LAMPS];
} frame;

layout(push_constant) uniform Draw {
    // An impostor's bounding sphere.
    vec3 centre;
    float radius;
    // An impostor's colour, or the colour of a level of detail in that debug view.
    vec3 colour;
    uint sun_view;
} draw;

layout(constant_id = 0) const bool SHADOWS = false;
layout(constant_id = 1) const bool TWO_SIDED = false;
layout(constant_id = 2) const uint VIEW = 0;
const uint VIEW_WIREFRAME = 1, VIEW_DETAIL = 2, VIEW_OVERDRAW = 3;

// One division, where `normalize` costs a CPU device three.
vec3 unit(vec3 vector) {
    return vector * inversesqrt(dot(vector, vector));
}

// Textures and vertices store the square root of a linear colour.
vec3 decoded(vec3 root) {
    return root * root;
}

// The sRGB curve, as a quartic in the square root, because `pow` is slow on a CPU. It is within a third of a
// step of 255.
vec3 encoded(vec3 linear) {
    linear = min(linear, 1.0);
    vec3 even = (-0.309459 * linear - 0.944700) * linear - 0.036502;
    vec3 curve = even + (0.842558 * linear + 1.447858) * sqrt(linear);
    return mix(curve, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

// What a fragment of an opaque surface writes.
vec4 shown(vec3 colour) {
    if (VIEW == VIEW_OVERDRAW) return vec4(0.16, 0.07, 0.025, 0.0);
    if (VIEW == VIEW_WIREFRAME) colour = 0.25 + colour;
    if (VIEW == VIEW_DETAIL) colour = draw.colour * (0.3 + colour.g);
    return vec4(encoded(colour), 1.0);
}
