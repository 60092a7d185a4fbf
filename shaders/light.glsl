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
