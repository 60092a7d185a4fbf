#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 result;

// The sky is cut into cells, and a few of them hold a star.
float star(vec3 ray) {
    vec2 grid = ray.xz * (70.0 / (1.0 + abs(ray.y)));
    vec2 cell = floor(grid);
    uint hash = uint(int(cell.x) * 73 + int(cell.y) * 9277) * 2654435761u;
    hash = (hash ^ (hash >> 15)) * 2246822519u;
    vec2 offset = grid - cell - 0.2 - 0.6 * vec2((hash >> 8) & 255u, (hash >> 16) & 255u) / 255.0;
    float brightness = max(float(hash >> 24) - 215.0, 0.0) / 40.0;
    return brightness * max(1.0 - dot(offset, offset) * 130.0, 0.0);
}

void main() {
    vec3 ray = normalize(direction);
    float low = 1.0 - abs(ray.y);
    low *= low;
    low *= low;
    low *= mix(1.0, low, frame.stars);
    vec3 colour = mix(frame.zenith, frame.horizon, low);
    float near_sun = max(dot(ray, frame.toward_sun), 0.0);
    colour += frame.sun * (1.0 - low) * (0.0002 / (1.0002 - near_sun)) * 2.5;
    result = shown(colour + star(ray) * frame.stars * (1.0 - low));
}
