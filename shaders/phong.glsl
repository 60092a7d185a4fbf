// Phong lighting with attenuation, in linear space. Small bunnies call it per vertex, and all else per pixel.

const float SPECULAR = 0.4;

layout(set = 0, binding = 1) uniform sampler2DShadow still_shadows;
layout(set = 0, binding = 2) uniform sampler2DShadow moving_shadows;

// Diffuse plus reflected-ray specular, with a shininess of 16. Reflecting the view once is the same as
// reflecting each light.
float response(vec3 normal, vec3 reflected_view, vec3 toward_light) {
    float facing = dot(normal, toward_light);
    float shine = max(dot(reflected_view, toward_light), 0.0);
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
    float inverse_distance = inversesqrt(distance_squared);
    float falloff = 1.0 + (lamp.linear * inverse_distance + lamp.quadratic) * distance_squared;
    return lamp.colour * (response(normal, reflected_view, offset * inverse_distance) / falloff);
}

// The light that a white surface sends to the eye.
vec3 phong(vec3 position, vec3 normal) {
    vec3 reflected_view = reflect(normalize(position - frame.eye), normal);
    // Ambient light is a little stronger from above and from one side, so that shapes read in the shade.
    vec3 light = frame.ambient * (1.0 + 0.25 * normal.y + 0.1 * normal.x);
    light += frame.sun * (response(normal, reflected_view, frame.toward_sun) * sunlit(position, normal));
    for (uint i = 0; i < frame.lamp_count; i++) {
        light += lamplight(frame.lamps[i], position, normal, reflected_view);
    }
    return light;
}
