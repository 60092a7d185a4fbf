#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "lighting.glsl"
#include "sky.glsl"
#include "clouds.glsl"

layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 out_colour;

// Divides the sky into a grid, and hashes each cell to decide whether it holds a star.
float star(vec3 ray) {
    vec2 grid = ray.xz * (70.0 / (1.0 + abs(ray.y)));
    vec2 cell = floor(grid);
    uint hash = uint(int(cell.x) * 73 + int(cell.y) * 9277) * 2654435761u;
    hash = (hash ^ (hash >> 15)) * 2246822519u;
    vec2 offset = grid - cell - 0.2 - (0.6 / 255.0) * vec2(ivec2(hash >> 8, hash >> 16) & 255);
    float brightness = max(float(int(hash >> 24) - 215), 0.0) * (1.0 / 40.0);
    return brightness * max(1.0 - dot(offset, offset) * 130.0, 0.0);
}

vec3 painted_sky(vec3 ray) {
    float cos_sun = max(dot(ray, environment().toward_sun), 0.0);
    vec3 sky = environment().zenith + environment().sun * (0.0005 / (1.0002 - cos_sun));
    sky += star(ray) * environment().stars;
    sky = mix(sky, environment().horizon, horizon_weight(ray));
    return HDR ? add_clouds(sky, ray) : sky;
}

void main() {
    vec3 ray = fast_normalize(direction);
    out_colour = output_colour(HAS_SKY_PICTURE ? pictured_sky(ray, 0.0) : painted_sky(ray));
}
