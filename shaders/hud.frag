#version 450
// egui's colours and textures are premultiplied sRGB, and are meant to be blended without decoding.

layout(set = 2, binding = 0) uniform sampler2D image;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 colour;

layout(location = 0) out vec4 result;

void main() {
    result = colour * texture(image, uv);
}
