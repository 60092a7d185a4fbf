#version 450
#extension GL_GOOGLE_include_directive : require
// A chunk of terrain whose textures are blended. Its vertices are in the level's space.
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "material.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;

layout(location = 0) out vec4 position_and_height_over_peak;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec3 tint;
// X and Z as the colour map has them, and Y at the same scale.
layout(location = 3) out vec3 texture_position;
// lavapipe reads this faster than the uniform.
layout(location = 4) flat out vec3 eye;

void main() {
    position_and_height_over_peak = vec4(position, position.y - material.peak_height);
    world_normal = normal;
    tint = decode_colour(colour.rgb);
    texture_position = vec3(uv.x, -position.y * material.maps[CLIFF_MAP].v.y, uv.y);
    eye = frame.eye;
    gl_Position = frame.view_projection * vec4(position, 1.0);
}
