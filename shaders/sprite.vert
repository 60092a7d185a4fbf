#version 450
#extension GL_GOOGLE_include_directive : require
// A soft-edged disc: a billboard for a particle or a halo, or a blob shadow on the ground.
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "lighting.glsl"

layout(location = 0) in vec3 centre;
layout(location = 1) in float radius;
layout(location = 2) in vec3 normal;
layout(location = 3) in vec4 colour;

layout(location = 0) out vec2 offset;
layout(location = 1) flat out vec4 premultiplied;

void main() {
    vec3 right = normalize(frame.right), up = normalize(frame.up);
    if (normal != vec3(0.0)) {
        right = normalize(cross(normal, vec3(0, 0, 1)));
        up = cross(normal, right);
    }
    offset = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    // The colour is premultiplied, so the opacity is divided out before the sRGB encoding.
    float opacity = colour.a > 0.0 ? max(colour.a, colour.r) : 1.0;
    premultiplied = IS_LINEAR ? colour : vec4(linear_to_srgb(colour.rgb / opacity) * opacity, colour.a);
    // A flame gives more light than it hides, and in a high-range target it is brighter than white.
    if (HDR && colour.a > 0.0) premultiplied.rgb *= clamp(colour.r / colour.a * 2.0 - 1.0, 1.0, 4.0);
    premultiplied *= 1.0 - fog_factor(centre - frame.eye);
    // Where blending is in gamma space, the same alpha would darken about twice as much.
    if (!IS_LINEAR && normal != vec3(0.0)) premultiplied.a = 1.0 - sqrt(1.0 - premultiplied.a);
    vec3 corner = centre + (right * offset.x + up * offset.y) * radius;
    gl_Position = frame.view_projection * vec4(corner, 1.0);
}
