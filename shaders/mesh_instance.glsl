// Per-instance data. `scene/mod.rs` declares the same struct.

struct MeshInstance {
    vec3 position;
    float scale;
    // A quaternion as four 16-bit signed normalised integers.
    uint rotation_xy, rotation_zw;
    uint tint;
    uint playback;
};

// With this bit, `playback` has the stretch and the ears' bend in its first two bytes, and its index in the rest.
const uint DEFORMED = 0x80000000u;

uint playback_index(MeshInstance instance) {
    return instance.playback >= DEFORMED ? (instance.playback - DEFORMED) >> 16 : instance.playback;
}

vec4 instance_rotation(MeshInstance instance) {
    return vec4(unpackSnorm2x16(instance.rotation_xy), unpackSnorm2x16(instance.rotation_zw));
}

vec3 rotate(vec4 quaternion, vec3 vector) {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

vec3 to_world(MeshInstance instance, vec3 point) {
    return instance.position + rotate(instance_rotation(instance), point) * instance.scale;
}
