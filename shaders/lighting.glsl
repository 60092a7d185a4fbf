// The frame's lighting: from the uniform block, or from specialisation constants (see `render/specialised.rs`).

layout(constant_id = 3) const uint LIGHTING_MODE = 0;
const uint MODE_UNIFORMS = 0, MODE_SPECIALISED = 1, MODE_MIXED = 2;

// A specialisation constant is a scalar, and its id must be a literal.
#define FLOAT(name, id) layout(constant_id = id) const float name = 0.0;
#define VEC3(name, x, y, z) FLOAT(name##_X, x) FLOAT(name##_Y, y) FLOAT(name##_Z, z)
#define POINT_LIGHT(name, a, b, c, d, e, f, g, h) \
    VEC3(name##_POSITION, a, b, c) FLOAT(name##_LINEAR, d) VEC3(name##_COLOUR, e, f, g) FLOAT(name##_QUADRATIC, h)

layout(constant_id = 4) const uint POINT_LIGHT_COUNT = 0;
VEC3(TOWARD_SUN, 5, 6, 7)
FLOAT(FOG_DENSITY, 8)
VEC3(SUN, 9, 10, 11)
FLOAT(STARS, 12)
VEC3(AMBIENT, 13, 14, 15)
VEC3(ZENITH, 17, 18, 19)
VEC3(HORIZON, 21, 22, 23)
POINT_LIGHT(POINT_LIGHTS_0, 25, 26, 27, 28, 29, 30, 31, 32)
POINT_LIGHT(POINT_LIGHTS_1, 33, 34, 35, 36, 37, 38, 39, 40)
POINT_LIGHT(POINT_LIGHTS_2, 41, 42, 43, 44, 45, 46, 47, 48)
POINT_LIGHT(POINT_LIGHTS_3, 49, 50, 51, 52, 53, 54, 55, 56)
POINT_LIGHT(POINT_LIGHTS_4, 57, 58, 59, 60, 61, 62, 63, 64)
POINT_LIGHT(POINT_LIGHTS_5, 65, 66, 67, 68, 69, 70, 71, 72)
POINT_LIGHT(POINT_LIGHTS_6, 73, 74, 75, 76, 77, 78, 79, 80)
POINT_LIGHT(POINT_LIGHTS_7, 81, 82, 83, 84, 85, 86, 87, 88)
POINT_LIGHT(POINT_LIGHTS_8, 89, 90, 91, 92, 93, 94, 95, 96)
POINT_LIGHT(POINT_LIGHTS_9, 97, 98, 99, 100, 101, 102, 103, 104)
POINT_LIGHT(POINT_LIGHTS_10, 105, 106, 107, 108, 109, 110, 111, 112)
POINT_LIGHT(POINT_LIGHTS_11, 113, 114, 115, 116, 117, 118, 119, 120)
POINT_LIGHT(POINT_LIGHTS_12, 121, 122, 123, 124, 125, 126, 127, 128)
POINT_LIGHT(POINT_LIGHTS_13, 129, 130, 131, 132, 133, 134, 135, 136)
POINT_LIGHT(POINT_LIGHTS_14, 137, 138, 139, 140, 141, 142, 143, 144)
POINT_LIGHT(POINT_LIGHTS_15, 145, 146, 147, 148, 149, 150, 151, 152)

#define XYZ(name) vec3(name##_X, name##_Y, name##_Z)
#define SPECIALISED_LIGHT(name) \
    PointLight(XYZ(name##_POSITION), name##_LINEAR, XYZ(name##_COLOUR), name##_QUADRATIC)

Environment environment() {
    if (LIGHTING_MODE == MODE_UNIFORMS) return frame.environment;
    return Environment(XYZ(TOWARD_SUN), FOG_DENSITY, XYZ(SUN), STARS, XYZ(AMBIENT), XYZ(ZENITH), XYZ(HORIZON));
}

float fog_factor(vec3 from_eye) {
    return min(dot(from_eye, from_eye) * environment().fog_density, 1.0);
}

vec3 apply_fog(vec3 colour, vec3 from_eye) {
    return mix(colour, environment().horizon, fog_factor(from_eye));
}
