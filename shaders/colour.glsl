// Colour encodings, and a fragment's final colour.

layout(constant_id = 0) const uint DEBUG_VIEW = 0;
const uint VIEW_WIREFRAME = 1, VIEW_LOD = 2, VIEW_OVERDRAW = 3, VIEW_NORMALS = 4, VIEW_LIGHTING = 5;
const uint VIEW_CLUSTERS = 6, VIEW_CASCADES = 7, VIEW_AMBIENT = 8, VIEW_HDR = 9;
// Whether the scene's target has a high range, and whether it takes linear light and not sRGB.
layout(constant_id = 1) const bool HDR = false;
layout(constant_id = 179) const bool IS_LINEAR = false;

// A highlight that is brighter than this would make the bloom flicker.
const float MAX_RADIANCE = 16.0;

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

float max_channel(vec3 colour) {
    return max(colour.r, max(colour.g, colour.b));
}

// An opaque fragment's final colour: the debug view applied, then encoded for the target.
vec4 output_colour(vec3 colour) {
    if (DEBUG_VIEW == VIEW_OVERDRAW) return vec4(0.16, 0.07, 0.025, 0.0);
    if (DEBUG_VIEW == VIEW_WIREFRAME) colour = 0.25 + colour;
    if (DEBUG_VIEW == VIEW_LOD) colour = draw.colour * (0.3 + colour.g);
    if (HDR) return vec4(colour * (MAX_RADIANCE / max(max_channel(colour), MAX_RADIANCE)), 1.0);
    return vec4(IS_LINEAR ? min(colour, 1.0) : linear_to_srgb(colour), 1.0);
}
