#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "light.glsl"

layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 result;

// The sky is cut into cells, and a few of them hold a star.
float star(vec3 ray) {
    vec2 grid = ray.xz * (70.0 / (1.0 + abs(ray.y)));
    vec2 cell = floor(grid);
    uint hash = uint(int(cell.x) * 73 + int(cell.y) * 9277) * 2654435761u;
    hash = (hash ^ (hash >> 15)) * 2246822519u;
    vec2 offset = grid - cell - 0.2 - (0.6 / 255.0) * vec2(ivec2(hash >> 8, hash >> 16) & 255);
    float brightness = max(float(int(hash >> 24) - 215), 0.0) * (1.0 / 40.0);
    return brightness * max(1.0 - dot(offset, offset) * 130.0, 0.0);
}

void main() {
    vec3 ray = unit(direction);
    float low = 1.0 - abs(ray.y);
    low *= low;
    low *= low;
    low *= mix(1.0, low, air().stars);
    float near_sun = max(dot(ray, air().toward_sun), 0.0);
    vec3 high = air().zenith + air().sun * (0.0005 / (1.0002 - near_sun)) + star(ray) * air().stars;
    result = shown(mix(high, air().horizon, low));
}
