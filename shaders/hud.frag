#version 450
// egui's colours and textures are premultiplied sRGB, and are meant to be blended without decoding.

layout(set = 2, binding = 0) uniform sampler2D colour_texture;

layout(location = 0) in vec2 frag_uv;
layout(location = 1) in vec4 frag_colour;

layout(location = 0) out vec4 out_colour;

void main() {
    out_colour = frag_colour * texture(colour_texture, frag_uv);
}
