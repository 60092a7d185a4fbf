// The frame's light: from its uniforms, or baked in as constants, which `render/baked.rs` explains.

layout(constant_id = 4) const uint LIGHT_SOURCE = 0;
const uint FROM_UNIFORMS = 0, FROM_BAKED = 1, FROM_BOTH = 2;

#define BAKE(name, id) layout(constant_id = id) const float name = 0.0;
#define BAKE4(name, a, b, c, d) BAKE(name##_X, a) BAKE(name##_Y, b) BAKE(name##_Z, c) BAKE(name##_W, d)
#define XYZ(name) vec3(name##_X, name##_Y, name##_Z)

layout(constant_id = 5) const uint BAKED_LAMPS = 0;
BAKE4(TOWARD_SUN, 6, 7, 8, 9)
BAKE4(SUN, 10, 11, 12, 13)
BAKE4(AMBIENT, 14, 15, 16, 17)
BAKE4(ZENITH, 18, 19, 20, 21)
BAKE4(HORIZON, 22, 23, 24, 25)
BAKE4(PLACE0, 26, 27, 28, 29) BAKE4(COLOUR0, 30, 31, 32, 33)
BAKE4(PLACE1, 34, 35, 36, 37) BAKE4(COLOUR1, 38, 39, 40, 41)
BAKE4(PLACE2, 42, 43, 44, 45) BAKE4(COLOUR2, 46, 47, 48, 49)
BAKE4(PLACE3, 50, 51, 52, 53) BAKE4(COLOUR3, 54, 55, 56, 57)
BAKE4(PLACE4, 58, 59, 60, 61) BAKE4(COLOUR4, 62, 63, 64, 65)
BAKE4(PLACE5, 66, 67, 68, 69) BAKE4(COLOUR5, 70, 71, 72, 73)
BAKE4(PLACE6, 74, 75, 76, 77) BAKE4(COLOUR6, 78, 79, 80, 81)
BAKE4(PLACE7, 82, 83, 84, 85) BAKE4(COLOUR7, 86, 87, 88, 89)
BAKE4(PLACE8, 90, 91, 92, 93) BAKE4(COLOUR8, 94, 95, 96, 97)
BAKE4(PLACE9, 98, 99, 100, 101) BAKE4(COLOUR9, 102, 103, 104, 105)
BAKE4(PLACE10, 106, 107, 108, 109) BAKE4(COLOUR10, 110, 111, 112, 113)
BAKE4(PLACE11, 114, 115, 116, 117) BAKE4(COLOUR11, 118, 119, 120, 121)
BAKE4(PLACE12, 122, 123, 124, 125) BAKE4(COLOUR12, 126, 127, 128, 129)
BAKE4(PLACE13, 130, 131, 132, 133) BAKE4(COLOUR13, 134, 135, 136, 137)
BAKE4(PLACE14, 138, 139, 140, 141) BAKE4(COLOUR14, 142, 143, 144, 145)
BAKE4(PLACE15, 146, 147, 148, 149) BAKE4(COLOUR15, 150, 151, 152, 153)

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
