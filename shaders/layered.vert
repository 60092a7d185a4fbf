#version 450
#extension GL_GOOGLE_include_directive : require
// A surface whose light is baked. All that moves in its layers is worked out here.
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "instance.glsl"
#include "material.glsl"
#include "submesh.glsl"
#include "layers.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
// Two layers' coordinates in each.
layout(location = 2) out mat2x4 uvs;
layout(location = 4) out mat4 tints;
// lavapipe reads these faster than the uniforms.
layout(location = 8) flat out vec4 eye_and_clouds;
layout(location = 9) flat out uvec4 blends;
// For the sky: each layer's matrix from a place on the dome to its coordinates.
layout(location = 10) flat out mat4 from_dome;

const uint MIRRORED = 1, VERTEX_OPACITY = 2;

// `wave` is the base, the amplitude, the phase and the frequency.
float wave_at(vec4 wave, uint shape) {
    float phase = fract(wave.z + wave.w * frame.seconds);
    float level = shape == 0 ? sin(radians(360.0) * phase) : 1.0 - 4.0 * abs(fract(phase + 0.25) - 0.5);
    level = shape == 2 ? sign(0.5 - phase) : shape == 3 ? phase : shape == 4 ? 1.0 - phase : level;
    return wave.x + wave.y * level;
}

// From a vertex's coordinates to the layer's, at this moment.
mat3x2 motion(uint index, vec3 at) {
    LayerUniforms layer = material.layers[index];
    float angle = radians(360.0) * fract(layer.spin * frame.seconds), stretch = wave_at(layer.stretch, layer.shapes.z);
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) / (abs(stretch) < 0.01 ? 0.01 : stretch);
    mat3x2 fixed_part = transpose(mat2x3(material.maps[index].u, material.maps[index].v));
    vec2 swirl = vec2(at.x + at.y, -at.z) / 32.0 + fract(layer.turbulence.z + layer.turbulence.w * frame.seconds);
    vec2 offset = fixed_part * vec3(0.5 - turn * vec2(0.5), 1.0) + fract(layer.scroll * frame.seconds)
                + layer.turbulence.y * sin(radians(360.0) * swirl);
    offset.y += floor(mod(layer.frames_per_second * frame.seconds, layer.frames));
    mat2 linear = mat2(fixed_part) * turn;
    return mat2(1.0, 0.0, 0.0, 1.0 / layer.frames) * mat3x2(linear[0], linear[1], offset);
}

void set_layer(uint index, vec3 extras) {
    LayerUniforms layer = material.layers[index];
    vec2 own = material.maps[index].uses_second_uv != 0 ? extras.xy : uv;
    vec3 mirrored = reflect(fast_normalize(world_position - frame.eye), world_normal);
    own = (layer.switches & MIRRORED) != 0 ? 0.5 - 0.5 * mirrored.zy : own;
    mat3x2 matrix = motion(index, LAYERING == SKY ? vec3(0.0) : world_position);
    vec2 moved = LAYERING == SKY ? matrix[2] : matrix * vec3(own, 1.0);
    uvs[index / 2][index % 2 * 2] = moved.x;
    uvs[index / 2][index % 2 * 2 + 1] = moved.y;
    from_dome[index] = vec4(matrix[0], matrix[1]);

    vec2 waves = clamp(vec2(wave_at(layer.brightness, layer.shapes.x), wave_at(layer.opacity, layer.shapes.y)), 0.0, 1.0);
    uint light = baked_light(layer.blend);
    vec3 lit = light == IN_VERTICES ? 2.0 * colour.rgb : vec3(light == IN_MAP ? 2.0 : 1.0);
    tints[index] = layer.colour * vec4(lit * waves.x, waves.y * ((layer.switches & VERTEX_OPACITY) != 0 ? extras.z : 1.0));
    blends[index] = layer.blend;
}

void main() {
    WorldVertex vertex = world_vertex(position, normal);
    vec3 extras = vertex_extras();
    world_position = vertex.position;
    world_normal = vertex.normal;
    eye_and_clouds = vec4(frame.eye, 0.0);
    uvs = mat2x4(vec4(uv, extras.xy), vec4(0.0));
    tints = mat4(vec4(2.0 * colour.rgb, 1.0), vec4(0.0), vec4(0.0), vec4(0.0));
    blends = uvec4(0);
    from_dome = mat4(0.0);
    if (LAYERING != PLAIN) {
        vec3 corner = fast_normalize(frame.right) * normal.x + fast_normalize(frame.up) * normal.y;
        world_position += corner * (vertex.instance.scale * float(material.is_billboard));
        eye_and_clouds.w = material.cloud_height;
        if (LAYER_COUNT > 0) set_layer(0, extras);
        if (LAYER_COUNT > 1) set_layer(1, extras);
        if (LAYER_COUNT > 2) set_layer(2, extras);
        if (LAYER_COUNT > 3) set_layer(3, extras);
    }
    gl_Position = frame.view_projection * vec4(world_position, 1.0);
}
