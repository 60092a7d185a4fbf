#version 450
// Doubles a level of the bloom with a tent filter. It is added to the next larger level.

layout(set = 2, binding = 0) uniform sampler2D colour_texture;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 out_colour;

vec3 tap(float x, float y) {
    return textureLod(colour_texture, uv + vec2(x, y) / vec2(textureSize(colour_texture, 0)), 0.0).rgb;
}

void main() {
    vec3 sides = tap(-1, 0) + tap(1, 0) + tap(0, -1) + tap(0, 1);
    vec3 corners = tap(-0.5, -0.5) + tap(0.5, -0.5) + tap(-0.5, 0.5) + tap(0.5, 0.5);
    out_colour = vec4((sides + 2.0 * corners) / 12.0, 0.0);
}
