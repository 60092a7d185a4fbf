// Phong lighting with attenuation, in linear space. Small bunnies call it per vertex, and all else per pixel.

const float SPECULAR = 0.4;

layout(set = 0, binding = 1) uniform sampler2DShadow still_shadows;
layout(set = 0, binding = 2) uniform sampler2DShadow moving_shadows;

// Diffuse plus reflected-ray specular, with a shininess of 16, from the cosines between the way to the light
// and the normal, and between that and the reflected view. Reflecting the view once is the same as
// reflecting each light.
float response(float facing, float shine) {
    shine = max(shine, 0.0);
    shine *= shine;
    shine *= shine;
    shine *= shine;
    shine *= shine;
    return facing > 0.0 ? facing + SPECULAR * shine : 0.0;
}

float lit_in(sampler2DShadow map, mat4 sun_view, vec3 position) {
    vec3 at = (sun_view * vec4(position, 1.0)).xyz;
    return textureLod(map, vec3(at.xy * 0.5 + 0.5, max(at.z, 0.0)), 0.0);
}

float sunlit(vec3 position, vec3 normal) {
    if (!SHADOWS) return 1.0;
    return lit_in(still_shadows, frame.sun_views[0], position + normal * frame.shadow_lift)
        * lit_in(moving_shadows, frame.sun_views[1], position + normal * 0.08);
}

vec3 lamplight(Lamp lamp, vec3 position, vec3 normal, vec3 reflected_view) {
    vec3 offset = lamp.position - position;
    float distance_squared = dot(offset, offset) + 1e-6;
    float distance = sqrt(distance_squared);
    float falloff = 1.0 + lamp.linear * distance + lamp.quadratic * distance_squared;
    // One division gives the inverse of both.
    float inverse = 1.0 / (distance * falloff);
    vec2 cosines = vec2(dot(normal, offset), dot(reflected_view, offset)) * (inverse * falloff);
    return lamp.colour * (response(cosines.x, cosines.y) * (inverse * distance));
}

// The light that a white surface sends to the eye.
vec3 phong(vec3 position, vec3 normal, vec3 from_eye) {
    vec3 reflected_view = reflect(unit(from_eye), normal);
    // Ambient light is a little stronger from above and from one side, so that shapes read in the shade.
    vec3 light = air().ambient * (1.0 + 0.25 * normal.y + 0.1 * normal.x);
    float sunlight = response(dot(normal, air().toward_sun), dot(reflected_view, air().toward_sun));
    light += air().sun * (sunlight * sunlit(position, normal));
#define ADD(lamp) light += lamplight(lamp, position, normal, reflected_view);
    if (LIGHT_SOURCE != FROM_UNIFORMS) {
        if (BAKED_LAMPS > 0) ADD(BAKED_LAMP(PLACE0, COLOUR0))
        if (BAKED_LAMPS > 1) ADD(BAKED_LAMP(PLACE1, COLOUR1))
        if (BAKED_LAMPS > 2) ADD(BAKED_LAMP(PLACE2, COLOUR2))
        if (BAKED_LAMPS > 3) ADD(BAKED_LAMP(PLACE3, COLOUR3))
        if (BAKED_LAMPS > 4) ADD(BAKED_LAMP(PLACE4, COLOUR4))
        if (BAKED_LAMPS > 5) ADD(BAKED_LAMP(PLACE5, COLOUR5))
        if (BAKED_LAMPS > 6) ADD(BAKED_LAMP(PLACE6, COLOUR6))
        if (BAKED_LAMPS > 7) ADD(BAKED_LAMP(PLACE7, COLOUR7))
        if (BAKED_LAMPS > 8) ADD(BAKED_LAMP(PLACE8, COLOUR8))
        if (BAKED_LAMPS > 9) ADD(BAKED_LAMP(PLACE9, COLOUR9))
        if (BAKED_LAMPS > 10) ADD(BAKED_LAMP(PLACE10, COLOUR10))
        if (BAKED_LAMPS > 11) ADD(BAKED_LAMP(PLACE11, COLOUR11))
        if (BAKED_LAMPS > 12) ADD(BAKED_LAMP(PLACE12, COLOUR12))
        if (BAKED_LAMPS > 13) ADD(BAKED_LAMP(PLACE13, COLOUR13))
        if (BAKED_LAMPS > 14) ADD(BAKED_LAMP(PLACE14, COLOUR14))
        if (BAKED_LAMPS > 15) ADD(BAKED_LAMP(PLACE15, COLOUR15))
    }
    if (LIGHT_SOURCE != FROM_BAKED) {
        // A CPU device runs a `for` loop's body once too often. An unused lamp is black.
        uint i = 0, count = frame.lamp_count;
        do { ADD(frame.lamps[i]) } while (++i < count);
    }
    return light;
}
