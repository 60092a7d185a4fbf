// The frame's light: from its uniforms, or baked in as constants, which `render/baked.rs` explains.

layout(constant_id = 3) const uint LIGHT_SOURCE = 0;
const uint FROM_UNIFORMS = 0, FROM_BAKED = 1, FROM_BOTH = 2;

#define BAKE(name, id) layout(constant_id = id) const float name = 0.0;
#define BAKE4(name, a, b, c, d) BAKE(name##_X, a) BAKE(name##_Y, b) BAKE(name##_Z, c) BAKE(name##_W, d)
#define XYZ(name) vec3(name##_X, name##_Y, name##_Z)

layout(constant_id = 4) const uint BAKED_LAMPS = 0;
BAKE4(TOWARD_SUN, 5, 6, 7, 8)
BAKE4(SUN, 9, 10, 11, 12)
BAKE4(AMBIENT, 13, 14, 15, 16)
BAKE4(ZENITH, 17, 18, 19, 20)
BAKE4(HORIZON, 21, 22, 23, 24)
BAKE4(PLACE0, 25, 26, 27, 28) BAKE4(COLOUR0, 29, 30, 31, 32)
BAKE4(PLACE1, 33, 34, 35, 36) BAKE4(COLOUR1, 37, 38, 39, 40)
BAKE4(PLACE2, 41, 42, 43, 44) BAKE4(COLOUR2, 45, 46, 47, 48)
BAKE4(PLACE3, 49, 50, 51, 52) BAKE4(COLOUR3, 53, 54, 55, 56)
BAKE4(PLACE4, 57, 58, 59, 60) BAKE4(COLOUR4, 61, 62, 63, 64)
BAKE4(PLACE5, 65, 66, 67, 68) BAKE4(COLOUR5, 69, 70, 71, 72)
BAKE4(PLACE6, 73, 74, 75, 76) BAKE4(COLOUR6, 77, 78, 79, 80)
BAKE4(PLACE7, 81, 82, 83, 84) BAKE4(COLOUR7, 85, 86, 87, 88)
BAKE4(PLACE8, 89, 90, 91, 92) BAKE4(COLOUR8, 93, 94, 95, 96)
BAKE4(PLACE9, 97, 98, 99, 100) BAKE4(COLOUR9, 101, 102, 103, 104)
BAKE4(PLACE10, 105, 106, 107, 108) BAKE4(COLOUR10, 109, 110, 111, 112)
BAKE4(PLACE11, 113, 114, 115, 116) BAKE4(COLOUR11, 117, 118, 119, 120)
BAKE4(PLACE12, 121, 122, 123, 124) BAKE4(COLOUR12, 125, 126, 127, 128)
BAKE4(PLACE13, 129, 130, 131, 132) BAKE4(COLOUR13, 133, 134, 135, 136)
BAKE4(PLACE14, 137, 138, 139, 140) BAKE4(COLOUR14, 141, 142, 143, 144)
BAKE4(PLACE15, 145, 146, 147, 148) BAKE4(COLOUR15, 149, 150, 151, 152)

#define BAKED_LAMP(place, colour) Lamp(XYZ(place), place##_W, XYZ(colour), colour##_W)

Air air() {
    if (LIGHT_SOURCE == FROM_UNIFORMS) return frame.air;
    return Air(XYZ(TOWARD_SUN), TOWARD_SUN_W, XYZ(SUN), SUN_W, XYZ(AMBIENT), XYZ(ZENITH), XYZ(HORIZON));
}

float fog_at(vec3 from_eye) {
    return min(dot(from_eye, from_eye) * air().fog_density, 1.0);
}

vec3 fogged(vec3 colour, vec3 from_eye) {
    return mix(colour, air().horizon, fog_at(from_eye));
}
