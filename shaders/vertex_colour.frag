#version 450
// The vertex shader has found the final colour.

layout(location = 0) centroid in vec4 vertex_colour;
layout(location = 0) out vec4 out_colour;

void main() {
    out_colour = vertex_colour;
}
