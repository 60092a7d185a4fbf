#version 450
#extension GL_GOOGLE_include_directive : require
// A model so small on screen that it has about as many vertices as pixels: lit per vertex.
#include "frame.glsl"
#include "light.glsl"
#include "instance.glsl"
#include "phong.glsl"

layout(set = 2, binding = 0) uniform sampler2D image;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;

layout(location = 0) out vec3 lit;

// At this size a texture's detail is gone, and only its patches of colour are left.
const float TEXTURE_LEVEL = 4.0;

void main() {
    Instance instance = instances[gl_InstanceIndex];
    vec3 world = placed(instance, position), from_eye = world - frame.eye;
    vec4 paint = tinted(instance, colour);
    vec3 albedo = decoded(textureLod(image, uv, TEXTURE_LEVEL).rgb) * paint.rgb;
    vec3 light = mix(phong(world, rotated(rotation_of(instance), normal), from_eye), vec3(1.0), paint.a);
    lit = fogged(albedo * light, from_eye);
    gl_Position = frame.view_projection * vec4(world, 1.0);
}
