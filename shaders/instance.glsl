// The instances of a draw: the frame's props, or the scenery that has passed culling.
#include "mesh_instance.glsl"

layout(set = 1, binding = 0, std430) readonly buffer Instances {
    MeshInstance instances[];
};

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
