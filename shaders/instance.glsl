// Where one copy of a model stands. `scene/instance.rs` declares the same struct.

struct Instance {
    float x, y, z, scale;
    // A quaternion in four signed 16-bit parts.
    uint rotation_xy, rotation_zw;
    uint tint;
};

layout(set = 1, binding = 0, std430) readonly buffer Instances {
    Instance instances[];
};

vec4 rotation_of(Instance instance) {
    return vec4(unpackSnorm2x16(instance.rotation_xy), unpackSnorm2x16(instance.rotation_zw));
}

vec3 rotated(vec4 quaternion, vec3 vector) {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

vec3 placed(Instance instance, vec3 point) {
    return vec3(instance.x, instance.y, instance.z) + rotated(rotation_of(instance), point) * instance.scale;
}

// A linear colour, and how much it shines by itself.
vec4 tinted(Instance instance, vec4 colour) {
    vec4 tint = unpackUnorm4x8(instance.tint);
    return vec4(decoded(colour.rgb * tint.rgb), max(colour.a, tint.a));
}
