#version 450
#extension GL_GOOGLE_include_directive : require
#include "draw.glsl"
#include "material.glsl"

layout(location = 0) in vec3 uv_and_opacity;

void main() {
    if (SURFACE_PASS == PASS_OPAQUE) return;
    vec2 uv = uv_and_opacity.xy;
    float alpha = has_map(OPACITY_MAP) ? texture(opacity_texture, uv).a : texture(colour_texture, uv).a;
    if (alpha * uv_and_opacity.z < material.shadow_cutoff) discard;
}
