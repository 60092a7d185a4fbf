#version 450
#extension GL_GOOGLE_include_directive : require
// Poses the visible members of a crowd as instances. `Agent::pose` in `geom/agent.rs` does the same for hit tests.
#include "mesh_instance.glsl"

layout(local_size_x = 64) in;

struct Gait {
    float height, hop_height;
    uint phase_per_tick;
};

struct CrowdLook {
    Gait gait;
    uint prop, coats[4], first_playback, playbacks;
    float bounce, ear_bend;
};

// Consecutive instances that show consecutive members. It lasts until the next one starts.
struct Span {
    uint first_instance, first_member;
};

layout(push_constant) uniform CrowdConstants {
    uint count, tick;
    // In ticks.
    float lag;
} crowd;

// Two for each `Agent`. The upload has given each a kind that has a look.
layout(set = 0, binding = 0, std430) readonly buffer Members { uvec4 members[]; };
layout(set = 0, binding = 1, std430) readonly buffer Spans { Span spans[]; };
// The span of each workgroup's first instance, and then the last span.
layout(set = 0, binding = 2, std430) readonly buffer FirstSpans { uint first_spans[]; };
layout(set = 0, binding = 3, std430) readonly buffer Looks { CrowdLook looks[]; };
layout(set = 0, binding = 4, std430) writeonly buffer Posed { MeshInstance posed[]; };

const float VELOCITY_STEP = 1.0 / (256.0 * 60.0), AIRBORNE = 0.75, GROWING_TICKS = 15.0, BURROW_DEPTH = 0.62;
const uint HOPPING = 0, TUMBLING = 1, BURROWED = 2;

// A binary search, which in a distant part of the crowd takes a step or none.
uint member_of(uint instance) {
    uint low = first_spans[gl_WorkGroupID.x], high = first_spans[gl_WorkGroupID.x + 1];
    while (low < high) {
        uint middle = (low + high + 1) / 2;
        if (spans[middle].first_instance <= instance) low = middle; else high = middle - 1;
    }
    return spans[low].first_member + (instance - spans[low].first_instance);
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= crowd.count) return;
    uint member = member_of(i);
    vec3 position = uintBitsToFloat(members[2 * member].xyz);
    uvec4 fields = members[2 * member + 1];
    ivec3 steps = ivec3(bitfieldExtract(int(fields.x), 0, 16), int(fields.x) >> 16, bitfieldExtract(int(fields.y), 0, 16));
    float elapsed = float((crowd.tick - (fields.y >> 16)) & 0xffff) - crowd.lag;
    vec2 facing = unpackSnorm4x8(fields.z).xy;
    uint kind = (fields.z >> 16) & 0xff, seed = fields.z >> 24, age = fields.w & 0xff, stance = (fields.w >> 8) & 0xff;
    Gait gait = looks[kind].gait;

    float turns = float(((seed << 8) + crowd.tick * gait.phase_per_tick) & 0xffff) - crowd.lag * gait.phase_per_tick;
    float phase = fract(turns / 65536.0), flight = min(phase / AIRBORNE, 1.0), rising = 1.0 - 2.0 * flight;
    float vigour = stance == HOPPING ? clamp(length(vec2(steps.xz)) / (1.5 * 256.0), 0.25, 1.0) : 0.0;
    float arc = 4.0 * flight * (1.0 - flight) * vigour;
    position += vec3(steps) * (VELOCITY_STEP * elapsed);
    position.y += arc * gait.hop_height - (stance == BURROWED ? BURROW_DEPTH * gait.height : 0.0);

    // It stretches as it leaves the ground and as it falls, and squashes while it is down. Its ears lag behind.
    float down = max(phase - AIRBORNE, 0.0) / (1.0 - AIRBORNE), crouch = 4.0 * down * (1.0 - down) * vigour;
    float aloft = min(4.0 * arc, 1.0);
    vec2 stretch_and_ears = vec2(0.16 * abs(rising) * aloft - 0.24 * crouch, (0.3 + 0.7 * rising) * aloft - 0.7 * crouch);
    stretch_and_ears *= vec2(looks[kind].bounce, looks[kind].ear_bend);

    vec2 yaw = facing.y < 0.0 ? vec2(-facing.x, 1.0 - facing.y) : vec2(1.0 + facing.y, -facing.x);
    vec2 pitch = vec2(0.3 * arc * rising * looks[kind].bounce, 1.0);
    if (stance == TUMBLING) {
        float angle = radians(180.0) * phase;
        pitch = vec2(sin(angle), cos(angle));
    }
    vec4 rotation = normalize(vec4(yaw.y * pitch.x, yaw.x * pitch.y, -yaw.x * pitch.x, yaw.y * pitch.y));
    float scale = gait.height * (0.3 + 0.7 * clamp((age + elapsed) / GROWING_TICKS, 0.0, 1.0));
    uint index = looks[kind].first_playback + seed / 4 % looks[kind].playbacks;
    uint playback = DEFORMED | index << 16 | packSnorm4x8(vec4(stretch_and_ears, 0.0, 0.0));
    posed[i] = MeshInstance(
        position, scale, packSnorm2x16(rotation.xy), packSnorm2x16(rotation.zw), looks[kind].coats[seed % 4], playback);
}
