#version 450
#extension GL_GOOGLE_include_directive : require
// Tests each instance of the scenery against the frustum and the depth pyramid, picks its LOD, and takes a slot
// in that LOD's bucket.
#include "culling.glsl"

// `scene/camera.rs` has the same number.
const float NEAR = 0.03;
// An impostor has views only of an upright model, from about level to 50 degrees above.
const float MAX_TILT = 0.002, LOWEST_VIEW = -0.2, HIGHEST_VIEW = 0.77;

// An oriented box in clip space: its centre, and half of each edge.
struct ClipBox {
    vec4 centre, x, y, z;
};

// The least and the greatest of a linear function over the box.
vec2 extent_along(ClipBox box, vec4 plane) {
    float spread = abs(dot(box.x, plane)) + abs(dot(box.y, plane)) + abs(dot(box.z, plane));
    return dot(box.centre, plane) + vec2(-spread, spread);
}

bool is_in_frustum(ClipBox box) {
    float across = min(extent_along(box, vec4(1, 0, 0, 1)).y, extent_along(box, vec4(-1, 0, 0, 1)).y);
    float along = min(extent_along(box, vec4(0, 1, 0, 1)).y, extent_along(box, vec4(0, -1, 0, 1)).y);
    return min(min(across, along), extent_along(box, vec4(0, 0, 0, 1)).y) >= 0.0;
}

// `nearest` is the least view depth of anything that the instance draws.
bool is_occluded(ClipBox box, float nearest) {
    if (nearest <= NEAR) return false;
    vec2 low = vec2(1.0), high = vec2(-1.0);
    for (int i = 0; i < 8; i++) {
        vec3 side = vec3(ivec3(i, i >> 1, i >> 2) & 1) * 2.0 - 1.0;
        vec4 corner = box.centre + box.x * side.x + box.y * side.y + box.z * side.z;
        low = min(low, corner.xy / corner.w);
        high = max(high, corner.xy / corner.w);
    }
    // A pixel is added all round, because an impostor's outline is not exact.
    vec2 size = vec2(cull.size);
    uvec2 first = uvec2(clamp((low * 0.5 + 0.5) * size - 1.0, vec2(0.0), size - 1.0)) / PYRAMID_TILE;
    uvec2 last = uvec2(clamp((high * 0.5 + 0.5) * size + 1.0, vec2(0.0), size - 1.0)) / PYRAMID_TILE;
    // The finest level at which the box covers at most 5 by 5 texels.
    uint level = max(findMSB(max(last.x - first.x, last.y - first.y)) - 1, 0);
    uint start = level_start(level), width = level_size(level).x;
    // Reversed Z. The margin keeps a flat model from hiding itself.
    float depth = 1.001 * NEAR / nearest;
    for (uint y = first.y >> level; y <= last.y >> level; y++) {
        for (uint x = first.x >> level; x <= last.x >> level; x++) {
            if (pyramid[start + y * width + x] <= depth) return false;
        }
    }
    return true;
}

uint lod_within(uint model, float error) {
    // A binary search. The errors rise, and those of LODs that the model lacks are huge.
    uint lod = 0;
    for (uint step = BUCKETS / 2; step > 0; step /= 2) {
        if (models[model].lod_errors[lod + step] <= error) lod += step;
    }
    return lod;
}

uint classify(MeshInstance instance, uint model) {
    vec4 rotation = instance_rotation(instance);
    vec3 centre = to_world(instance, models[model].centre), half_size = models[model].half_size * instance.scale;
    ClipBox box = ClipBox(
        cull.view_projection * vec4(centre, 1.0),
        cull.view_projection * vec4(rotate(rotation, vec3(half_size.x, 0, 0)), 0.0),
        cull.view_projection * vec4(rotate(rotation, vec3(0, half_size.y, 0)), 0.0),
        cull.view_projection * vec4(rotate(rotation, vec3(0, 0, half_size.z)), 0.0));
    float range = distance(centre, cull.eye);
    if (!is_in_frustum(box) || range - length(half_size) > cull.max_distance) return CULLED;

    // In an orthographic view, W is 1 everywhere.
    float nearest = extent_along(box, vec4(0, 0, 0, 1)).x;
    float radius = models[model].impostor_radius * instance.scale, elevation = (cull.eye.y - centre.y) / range;
    bool is_impostor = radius > 0.0 && radius * cull.impostor_scale < box.centre.w
        && dot(rotation.xz, rotation.xz) < MAX_TILT && elevation > LOWEST_VIEW && elevation < HIGHEST_VIEW;
    if (cull.phase == PHASE_LATE && is_occluded(box, is_impostor ? min(nearest, box.centre.w - radius) : nearest)) {
        return CULLED;
    }
    // Only the first LOD has the faces that are seen from inside.
    vec3 to_eye = rotate(vec4(-rotation.xyz, rotation.w), cull.eye - centre);
    if (nearest <= NEAR && all(lessThan(abs(to_eye), half_size + 4.0 * NEAR))) return 0;
    // A wide model that lies to one side reaches behind the eye, though all that shows of it is far away.
    nearest = max(nearest, cull.depth_per_metre * length(max(abs(to_eye) - half_size, 0.0)));
    return is_impostor ? IMPOSTOR : lod_within(model, max(nearest, NEAR) / (instance.scale * cull.lod_scale));
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= cull.instance_count) return;
    uint model = states[i].model, bucket = CULLED;
    bool was_visible = states[i].was_visible != 0;
    // The early phase draws what the last frame showed. The late phase draws the rest of what this one shows.
    if (cull.phase != PHASE_EARLY || was_visible) bucket = classify(sources[i], model);
    if (cull.phase == PHASE_LATE) {
        states[i].was_visible = uint(bucket != CULLED);
        if (was_visible) bucket = CULLED;
    }
    states[i].bucket = bucket;
    if (bucket != CULLED) states[i].slot = atomicAdd(counts[model * BUCKETS + bucket], 1);
}
