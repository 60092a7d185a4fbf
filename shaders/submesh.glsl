// Places a submesh's vertex in the world: morph targets, then skinning or its copy's matrix, then its instance.
// `assets/submesh.rs` does the same on the CPU, and `render/packing.rs` lays the data out.

layout(constant_id = 10) const uint PLACEMENT = 0;
const uint BAKED = 0, COPIES = 1, ANIMATED = 2;
const uint NO_STREAM = 0xffffffffu;

// Where each playback's pose starts, then the vertex streams and the matrices of copies.
layout(set = 3, binding = 0, std430) readonly buffer Words {
    uint words[];
};

// This frame's poses.
layout(set = 3, binding = 1, std430) readonly buffer Poses {
    vec4 poses[];
};

struct WorldVertex {
    vec3 position, normal;
    MeshInstance instance;
};

vec3 load_vec3(uint at) {
    return uintBitsToFloat(uvec3(words[at], words[at + 1], words[at + 2]));
}

vec4 load_vec4(uint at) {
    return vec4(load_vec3(at), uintBitsToFloat(words[at + 3]));
}

// The rows of an affine matrix, as the columns of a mat3x4.
mat3x4 joint_matrix(uint row) {
    return mat3x4(poses[row], poses[row + 1], poses[row + 2]);
}

uint vertex_in_submesh() {
    return gl_VertexIndex - draw.submesh.first_vertex;
}

// The second texture coordinates and the opacity.
vec3 vertex_extras() {
    return draw.submesh.extras == NO_STREAM ? vec3(0, 0, 1) : load_vec3(draw.submesh.extras + 3 * vertex_in_submesh());
}

void morph(uint binding, inout vec3 position, inout vec3 normal) {
    uint deltas = draw.submesh.morphs + 6 * draw.submesh.morph_count * vertex_in_submesh();
    for (uint i = 0; i < draw.submesh.morph_count; i++) {
        float weight = poses[binding + draw.submesh.weights + i / 4][i % 4];
        if (weight == 0.0) continue;
        position += weight * load_vec3(deltas + 6 * i);
        normal += weight * load_vec3(deltas + 6 * i + 3);
    }
}

// Linear blend skinning. A rigid mesh follows its one joint.
mat3x4 skin(uint binding) {
    uint count = draw.submesh.influence_count;
    if (count == 0) return joint_matrix(binding);
    mat3x4 matrix = mat3x4(0.0);
    for (uint i = 0, at = draw.submesh.influences + 2 * count * vertex_in_submesh(); i < count; i++, at += 2) {
        matrix += joint_matrix(binding + 3 * words[at]) * uintBitsToFloat(words[at + 1]);
    }
    return matrix;
}

// One draw covers every copy of the submesh in every instance.
WorldVertex world_vertex(vec3 position, vec3 normal) {
    uint copy = gl_InstanceIndex % draw.submesh.copies;
    MeshInstance instance = instance_at(draw.submesh.first_instance + gl_InstanceIndex / draw.submesh.copies);
    if (PLACEMENT != BAKED) {
        uint at = draw.submesh.first_matrix + copy * draw.submesh.matrix_stride;
        mat3x4 rows;
        if (PLACEMENT == COPIES) {
            rows = mat3x4(load_vec4(at), load_vec4(at + 4), load_vec4(at + 8));
        } else {
            uint binding = words[playback_index(instance)] + at;
            morph(binding, position, normal);
            rows = skin(binding);
        }
        position = vec4(position, 1.0) * rows;
        // The cofactor matrix turns normals, and exists even where a scale is zero.
        vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
        normal = normal * mat3(cross(y, z), cross(z, x), cross(x, y)) * (dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0);
        normal = normalize(normal / max(length(normal), 1e-30) + vec3(0, 1e-6, 0));
    }
    return WorldVertex(to_world(instance, deformed(instance, position)), rotate(instance_rotation(instance), normal), instance);
}
