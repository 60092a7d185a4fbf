#version 450
#extension GL_GOOGLE_include_directive : require
// Debug lines, drawn with `vertex_colour.frag`.
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;

layout(location = 0) out vec4 vertex_colour;

void main() {
    vertex_colour = output_colour(decode_colour(colour.rgb));
    // Biased toward the camera, so that a line on a surface wins the depth test.
    gl_Position = frame.view_projection * vec4(mix(position, frame.eye, 0.01), 1.0);
}
