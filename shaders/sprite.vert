#version 450
#extension GL_GOOGLE_include_directive : require
// A soft disc: a spark, a puff or a glow that faces the eye, or a shadow that lies on the ground.
#include "frame.glsl"
#include "light.glsl"

layout(location = 0) in vec4 centre_and_radius;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 colour;

layout(location = 0) out vec2 offset;
layout(location = 1) flat out vec4 paint;

void main() {
    vec3 right = normalize(frame.right), up = normalize(frame.up);
    if (normal != vec3(0.0)) {
        right = normalize(cross(normal, vec3(0, 0, 1)));
        up = cross(normal, right);
    }
    offset = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    // Smoke's colour is premultiplied by its cover, and the cover must not be encoded with it.
    float cover = colour.a > 0.0 ? max(colour.a, colour.r) : 1.0;
    paint = vec4(encoded(colour.rgb / cover) * cover, colour.a) * (1.0 - fog_at(centre_and_radius.xyz - frame.eye));
    // Blending is in gamma space, where the same alpha would hide about twice as much.
    if (normal != vec3(0.0)) paint.a = 1.0 - sqrt(1.0 - paint.a);
    vec3 corner = centre_and_radius.xyz + (right * offset.x + up * offset.y) * centre_and_radius.w;
    gl_Position = frame.view_projection * vec4(corner, 1.0);
}
