// The instances of a draw: the frame's props, or the scenery that has passed culling.
#include "mesh_instance.glsl"

// Two for each. lavapipe loops over its lanes once for each load, so two are quicker than one for each field.
layout(set = 1, binding = 0, std430) readonly buffer Instances {
    uvec4 instance_words[];
};

MeshInstance instance_at(uint index) {
    uvec4 first = instance_words[2 * index], second = instance_words[2 * index + 1];
    return MeshInstance(uintBitsToFloat(first.xyz), uintBitsToFloat(first.w), second.x, second.y, second.z, second.w);
}

layout(constant_id = 178) const bool HAS_CROWD = false;

// Squashes or stretches a crowd's member, which is 1 tall, and bends what is above its head.
vec3 deformed(MeshInstance instance, vec3 point) {
    if (!HAS_CROWD) return point;
    vec2 amounts = instance.playback >= DEFORMED ? unpackSnorm4x8(instance.playback).xy : vec2(0.0);
    float ear = max(point.y - 0.6, 0.0), bend = amounts.y * ear * ear * 1.4;
    point += vec3(0.0, -0.5 * bend * amounts.y, bend);
    return point * (1.0 + amounts.x * vec3(-0.5, 1.0, -0.5));
}

// In a high-range target, an instance that shines by itself is this much brighter than white, so that it blooms.
const float GLOW = 9.0;

// Returns the linear albedo, with how far it is unlit in alpha.
vec4 apply_tint(MeshInstance instance, vec4 colour) {
    vec4 tint = unpackUnorm4x8(instance.tint);
    vec3 albedo = decode_colour(colour.rgb * tint.rgb);
    if (HDR) {
        // Tone mapping will turn it toward white, so its hue is deepened first.
        float glow = tint.a * tint.a * tint.a;
        albedo *= mix(vec3(1.0), decode_colour(tint.rgb), glow) * (1.0 + GLOW * glow);
    }
    return vec4(albedo, max(colour.a, tint.a));
}
