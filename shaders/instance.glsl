// Per-instance data. `scene/mod.rs` declares the same struct.

struct MeshInstance {
    vec3 position;
    float scale;
    // A quaternion as four 16-bit signed normalised integers.
    uint rotation_xy, rotation_zw;
    uint tint;
    uint playback;
};

layout(set = 1, binding = 0, std430) readonly buffer Instances {
    MeshInstance instances[];
};

vec4 instance_rotation(MeshInstance instance) {
    return vec4(unpackSnorm2x16(instance.rotation_xy), unpackSnorm2x16(instance.rotation_zw));
}

vec3 rotate(vec4 quaternion, vec3 vector) {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

vec3 to_world(MeshInstance instance, vec3 point) {
    return instance.position + rotate(instance_rotation(instance), point) * instance.scale;
}

// Returns the linear albedo, with how far it is unlit in alpha.
vec4 apply_tint(MeshInstance instance, vec4 colour) {
    vec4 tint = unpackUnorm4x8(instance.tint);
    return vec4(decode_colour(colour.rgb * tint.rgb), max(colour.a, tint.a));
}
