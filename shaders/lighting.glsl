// The sun, the sky and fog.
#include "specialised.glsl"

Environment environment() {
    if (IS_SPECIALISED) return SPECIALISED_ENVIRONMENT;
    return frame.environment;
}

float fog_factor(vec3 from_eye) {
    return min(dot(from_eye, from_eye) * environment().fog_density, 1.0);
}

vec3 apply_fog(vec3 colour, vec3 from_eye) {
    return mix(colour, environment().horizon, fog_factor(from_eye));
}
