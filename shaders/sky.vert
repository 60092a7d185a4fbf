#version 450
#extension GL_GOOGLE_include_directive : require
// A full-screen triangle on the far plane.
#include "frame.glsl"

layout(location = 0) out vec3 direction;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 2, (gl_VertexIndex & 1) * 2) * 2.0 - 1.0;
    direction = frame.forward + frame.right * corner.x - frame.up * corner.y;
    gl_Position = vec4(corner, 0.0, 1.0);
}
