#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"

layout(location = 0) centroid in vec3 vertex_colour;
layout(location = 0) out vec4 out_colour;

void main() {
    out_colour = output_colour(vertex_colour);
}
