#version 450
#extension GL_GOOGLE_include_directive : require
// Puts the scene on the output, at the output's size. A high-range scene gets bloom and is tone mapped.
#include "draw.glsl"
#include "colour.glsl"

layout(set = 2, binding = 0) uniform sampler2D colour_texture;
// The bloom.
layout(set = 2, binding = 2) uniform sampler2D emissive_texture;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 out_colour;

// The bloom is the sum of its levels.
const float BLOOM_STRENGTH = 0.22;
// Colours up to here are left as they are, so that a model looks the same at every quality.
const float SHOULDER = 0.65;

vec3 compress(vec3 value) {
    const float ROOM = 1.0 - SHOULDER;
    return min(value, SHOULDER) + ROOM - ROOM * ROOM / (max(value - SHOULDER, 0.0) + ROOM);
}

// Scaling a colour by its brightest channel keeps its hue, but looks flat. Compressing each channel turns it
// toward white, which looks bright. This is between the two.
vec3 tone_map(vec3 colour) {
    float peak = max(max_channel(colour), SHOULDER);
    return mix(colour * compress(vec3(peak)) / peak, compress(colour), 0.45);
}

void main() {
    vec3 colour = textureLod(colour_texture, uv, 0.0).rgb;
    if (HDR) {
        vec3 bloom = BLOOM_STRENGTH * textureLod(emissive_texture, uv, 0.0).rgb;
        colour = DEBUG_VIEW == VIEW_HDR ? 0.25 * colour : tone_map(colour + bloom);
    }
    out_colour = vec4(IS_LINEAR ? linear_to_srgb(colour) : colour, 1.0);
}
