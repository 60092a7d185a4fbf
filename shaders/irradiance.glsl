// Ambient light, from the irradiance volume. `scene/irradiance.rs` describes its tree and its bricks.

layout(constant_id = 4) const bool HAS_IRRADIANCE = false;

layout(set = 0, binding = 5) uniform usampler2D irradiance_nodes;
layout(set = 0, binding = 6) uniform sampler3D irradiance_bricks;

const uint BRANCH = 1u << 31, PLANE = 1u << 30, LEVEL_SHIFT = 25, INDEX_MASK = (1u << LEVEL_SHIFT) - 1;
const uint NODES_PER_ROW = 4096;
// The bricks' image, in texels.
const float BRICKS_WIDTH = 192.0, BRICKS_HEIGHT = 256.0;
// A lookup is moved this many metres off its surface, and this share of the way to the eye. The second keeps it on
// the near side of a wall that meets the surface.
const float PROBE_NORMAL_BIAS = 0.06, PROBE_VIEW_BIAS = 0.01;

// A place in the bricks' first face, and how much it counts against the open air.
struct Probes {
    vec3 at;
    float weight;
};

uint node_at(uint index) {
    return texelFetch(irradiance_nodes, ivec2(index % NODES_PER_ROW, index / NODES_PER_ROW), 0).x;
}

// From 0 to 1 across a node's cell. The factor is two to the minus level, made from its bits.
vec3 within_cell(vec3 at, uint node) {
    return fract(at * uintBitsToFloat((127 - (node >> LEVEL_SHIFT & 31)) << 23));
}

Probes probes_at(vec3 position, vec3 normal, vec3 from_eye) {
    if (!HAS_IRRADIANCE) return Probes(vec3(0.0), 0.0);
    position += normal * PROBE_NORMAL_BIAS - from_eye * PROBE_VIEW_BIAS;
    vec3 at = (position - frame.volume.origin) * frame.volume.inverse_unit, margins = min(at, frame.volume.size - at);
    float margin = min(margins.x, min(margins.y, margins.z));
    float weight = clamp(margin * frame.volume.inverse_fade, 0.0, 1.0) * frame.volume.weight * (1.0 - draw.ambient_fill);
    at = margin > 0.0 ? at : vec3(0.0);

    uvec3 cell = uvec3(ivec3(at)) >> frame.volume.grid_level;
    uint node = node_at(frame.volume.grid_start + cell.x + cell.y * frame.volume.row + cell.z * frame.volume.slice);
    vec3 local = within_cell(at, node);
    while (node >= BRANCH) {
        uint first = node & INDEX_MASK, child = uint(dot(step(0.5, local), vec3(1, 2, 4)));
        if (node >= BRANCH + PLANE) {
            vec4 plane = vec4(unpackSnorm2x16(node_at(first)), unpackSnorm2x16(node_at(first + 1)));
            child = dot(plane, vec4(local - 0.5, 1.0)) > 0.0 ? 3 : 2;
        }
        node = node_at(first + child);
        local = within_cell(at, node);
    }
    int brick = int(node & INDEX_MASK);
    // A little inside the corners' texels, because a sampler rounds.
    vec3 texel = vec3(12 * (brick & 15), 2 * (brick >> 4 & 127), 2 * (brick >> 11)) + 0.504 + 0.992 * local;
    return Probes(texel * vec3(1.0 / BRICKS_WIDTH, 1.0 / BRICKS_HEIGHT, frame.volume.inverse_depth), weight);
}

// In the open, ambient light is a little stronger from above and from one side, so that shape is visible in shadow.
float open_air(vec3 normal) {
    return 1.0 + 0.25 * normal.y + 0.1 * normal.x;
}

vec4 cube_face(Probes probes, float axis, float component) {
    float face = 2.0 * axis + float(component < 0.0);
    return textureLod(irradiance_bricks, probes.at + vec3(face * (2.0 / BRICKS_WIDTH), 0.0, 0.0), 0.0);
}

// The light that falls on a surface, and in alpha how open the sky is that way.
vec4 ambient_light(Probes probes, vec3 normal) {
    vec4 open = vec4(environment().ambient * open_air(normal), 1.0);
    if (!HAS_IRRADIANCE) return open;
    // A face that counts for little is left out, so a floor or a wall takes one fetch.
    vec3 weights = max(normal * normal - 0.1, 0.0);
    vec4 sum = vec4(0.0);
    if (weights.x > 0.0) sum += weights.x * cube_face(probes, 0.0, normal.x);
    if (weights.y > 0.0) sum += weights.y * cube_face(probes, 1.0, normal.y);
    if (weights.z > 0.0) sum += weights.z * cube_face(probes, 2.0, normal.z);
    sum *= 1.0 / (weights.x + weights.y + weights.z + 1e-6);
    return mix(open, vec4(decode_colour(sum.rgb) * frame.volume.max_light, sum.a), probes.weight);
}
