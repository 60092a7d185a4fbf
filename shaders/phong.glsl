// Phong lighting with attenuation, in linear space. Distant props evaluate it per vertex, and all else per pixel.

struct Surface {
    vec3 albedo, specular;
    float shininess;
};

Surface default_surface(vec3 albedo) {
    return Surface(albedo, 0.4 * albedo, 16.0);
}

layout(set = 0, binding = 1) uniform sampler2DShadow static_shadow_map;
layout(set = 0, binding = 2) uniform sampler2DShadow dynamic_shadow_map;

// `pow` is slow on a CPU. The default surface's shininess is known when the shader is compiled.
float highlight(float cosine, float shininess) {
    if (shininess != 16.0) return pow(max(cosine, 1e-6), shininess);
    cosine = max(cosine, 0.0);
    cosine *= cosine;
    cosine *= cosine;
    cosine *= cosine;
    return cosine * cosine;
}

// Diffuse plus specular. R is the reflected view direction: reflecting that once gives the same result as
// reflecting each light direction.
vec3 phong_term(Surface surface, float n_dot_l, float r_dot_l) {
    vec3 term = surface.albedo * n_dot_l + surface.specular * highlight(r_dot_l, surface.shininess);
    return n_dot_l > 0.0 ? term : vec3(0.0);
}

float sample_shadow_map(sampler2DShadow shadow_map, mat4 light_matrix, vec3 position) {
    vec3 coordinates = (light_matrix * vec4(position, 1.0)).xyz;
    return textureLod(shadow_map, vec3(coordinates.xy * 0.5 + 0.5, max(coordinates.z, 0.0)), 0.0);
}

float sun_visibility(vec3 position, vec3 normal) {
    if (!SHADOWS) return 1.0;
    return sample_shadow_map(static_shadow_map, frame.light_matrices[0], position + normal * frame.normal_bias)
        * sample_shadow_map(dynamic_shadow_map, frame.light_matrices[1], position + normal * 0.08);
}

vec3 point_light_term(PointLight source, Surface surface, vec3 position, vec3 normal, vec3 reflected_view) {
    vec3 offset = source.position - position;
    float distance_squared = dot(offset, offset) + 1e-6;
    float distance = sqrt(distance_squared);
    float falloff = 1.0 + source.linear * distance + source.quadratic * distance_squared;
    // One division gives the reciprocals of both the distance and the falloff.
    float inverse = 1.0 / (distance * falloff);
    vec2 cosines = vec2(dot(normal, offset), dot(reflected_view, offset)) * (inverse * falloff);
    return source.colour * (phong_term(surface, cosines.x, cosines.y) * (inverse * distance));
}

// The light that a surface reflects toward the camera.
vec3 phong(Surface surface, vec3 position, vec3 normal, vec3 from_eye) {
    vec3 reflected_view = reflect(fast_normalize(from_eye), normal);
    // Ambient light is a little stronger from above and from one side, so that shape is visible in shadow.
    vec3 light = surface.albedo * environment().ambient * (1.0 + 0.25 * normal.y + 0.1 * normal.x);
    vec3 toward_sun = environment().toward_sun;
    vec3 sunlight = phong_term(surface, dot(normal, toward_sun), dot(reflected_view, toward_sun));
    light += environment().sun * (sunlight * sun_visibility(position, normal));
#define ADD(source) light += point_light_term(source, surface, position, normal, reflected_view);
    if (LIGHTING_MODE != MODE_UNIFORMS) {
        if (POINT_LIGHT_COUNT > 0) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_0))
        if (POINT_LIGHT_COUNT > 1) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_1))
        if (POINT_LIGHT_COUNT > 2) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_2))
        if (POINT_LIGHT_COUNT > 3) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_3))
        if (POINT_LIGHT_COUNT > 4) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_4))
        if (POINT_LIGHT_COUNT > 5) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_5))
        if (POINT_LIGHT_COUNT > 6) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_6))
        if (POINT_LIGHT_COUNT > 7) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_7))
        if (POINT_LIGHT_COUNT > 8) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_8))
        if (POINT_LIGHT_COUNT > 9) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_9))
        if (POINT_LIGHT_COUNT > 10) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_10))
        if (POINT_LIGHT_COUNT > 11) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_11))
        if (POINT_LIGHT_COUNT > 12) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_12))
        if (POINT_LIGHT_COUNT > 13) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_13))
        if (POINT_LIGHT_COUNT > 14) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_14))
        if (POINT_LIGHT_COUNT > 15) ADD(SPECIALISED_LIGHT(POINT_LIGHTS_15))
    }
    if (LIGHTING_MODE != MODE_SPECIALISED) {
        // lavapipe runs the body of a `for` loop one extra time, so this is a do-while. Unused lights are black.
        uint i = 0, count = frame.point_light_count;
        do { ADD(frame.point_lights[i]) } while (++i < count);
    }
    return light;
}

// The same for a white surface, which makes the three channels of each light's term one.
vec3 phong(vec3 position, vec3 normal, vec3 from_eye) {
    return phong(default_surface(vec3(1.0)), position, normal, from_eye);
}
