// Phong lighting with attenuation, in linear space. Distant props evaluate it per vertex, and all else per pixel.
#include "clusters.glsl"
#include "irradiance.glsl"
#include "shadows.glsl"

layout(constant_id = 5) const bool HAS_CLUSTERS = true;
layout(constant_id = 6) const bool HAS_SPOTS = true;

// Shares of the ambient light and sunlight at a point. A lamp that gives less than the first casts no shadow there, and its shadow
// fades in until the second. Up to the third, that needs no filter.
const float UNSHADOWED = 0.06, SHADOWED = 0.12;
#define FAINT (SHADOW_FILTER < 3 ? 1.0 : 0.3)

struct Surface {
    vec3 albedo, specular;
    float shininess;
};

Surface default_surface(vec3 albedo) {
    return Surface(albedo, 0.4 * albedo, 16.0);
}

// A point that is lit: where it is, its cluster, how much of the sun it sees, and its ambient light.
struct ShadingPoint {
    vec3 position;
    ivec2 cluster;
    float sun;
    vec3 ambient;
};

ShadingPoint shading_point(vec3 position, vec3 normal, vec3 from_eye, ivec2 cluster) {
    vec3 ambient = ambient_light(probes_at(position, normal, from_eye), normal).rgb;
    return ShadingPoint(position, cluster, sun_visibility(position, normal), ambient);
}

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

// A light as it arrives at a point. The factors are kept apart from their vectors, which saves multiplications.
struct Incidence {
    vec3 offset, colour;
    float inverse_distance, strength;
};

Incidence sunlight(ShadingPoint point) {
    return Incidence(environment().toward_sun, environment().sun, 1.0, point.sun);
}

Incidence lamplight(Light source, ShadingPoint point, vec3 normal) {
    vec3 offset = source.position - point.position;
    float distance_squared = dot(offset, offset) + 1e-6;
    float distance = sqrt(distance_squared);
    float falloff = 1.0 + source.linear * distance + source.quadratic * distance_squared;
    // One division gives the reciprocals of both the distance and the falloff.
    float inverse = 1.0 / (distance * falloff), inverse_distance = inverse * falloff;
    // The window takes the light smoothly to nothing at its radius, and at the edge of its cone.
    float reach = distance_squared * source.inverse_radius_squared, window = max(1.0 - reach * reach, 0.0);
    if (HAS_SPOTS) {
        window *= clamp(source.cone_offset - dot(source.direction, offset) * inverse_distance * source.cone_scale, 0.0, 1.0);
    }
    float strength = window * window * inverse * distance;
    float brightness = strength * dot(normal, offset) * inverse_distance * max_channel(source.colour);
    float sun = point.sun * max(dot(normal, environment().toward_sun), 0.0);
    float daylight = max_channel(point.ambient + environment().sun * sun);
    if (SHADOW_FILTER > 0 && brightness > UNSHADOWED * daylight) {
        float visibility = lamp_visibility(source, point.position, normal, brightness < FAINT * daylight);
        float fade = (brightness / max(daylight, 1e-9) - UNSHADOWED) / (SHADOWED - UNSHADOWED);
        strength *= mix(1.0, visibility, min(fade, 1.0));
    }
    return Incidence(offset, source.colour, inverse_distance, strength);
}

vec3 light_term(Incidence light, Surface surface, vec3 normal, vec3 reflected_view) {
    vec2 cosines = vec2(dot(normal, light.offset), dot(reflected_view, light.offset)) * light.inverse_distance;
    return light.colour * (phong_term(surface, cosines.x, cosines.y) * light.strength);
}

// Runs `SHINE`, which the caller defines, on the sun and on each light that reaches `point`.
#define SHINE_LAMP(source) SHINE(lamplight(source, point, normal))
#define SHINE_BY_INDEX(index) SHINE_LAMP(light_at(index))
#define FOR_EACH_LIGHT \
    SHINE(sunlight(point)); \
    FOR_EACH_SPECIALISED_LIGHT(SHINE_LAMP) \
    if (HAS_CLUSTERS) FOR_EACH_CLUSTERED_LIGHT(point.cluster, SHINE_BY_INDEX)

// The light that a surface reflects toward the camera.
vec3 phong(Surface surface, ShadingPoint point, vec3 normal, vec3 from_eye) {
    vec3 reflected_view = reflect(fast_normalize(from_eye), normal), light = surface.albedo * point.ambient;
#define SHINE(incidence) light += light_term(incidence, surface, normal, reflected_view)
    FOR_EACH_LIGHT
#undef SHINE
    return light;
}

// The same for a white surface, which makes the three channels of each light's term one.
vec3 phong(ShadingPoint point, vec3 normal, vec3 from_eye) {
    return phong(default_surface(vec3(1.0)), point, normal, from_eye);
}

// A lit colour with fog, or what the debug view shows in its place.
vec3 seen_colour(vec3 colour, ShadingPoint point, vec3 normal, vec3 from_eye) {
    if (DEBUG_VIEW == VIEW_NORMALS) return decode_colour(0.5 + 0.5 * normal);
    if (DEBUG_VIEW == VIEW_LIGHTING) return 0.5 * phong(point, normal, from_eye);
    if (DEBUG_VIEW == VIEW_AMBIENT) return point.ambient;
    float shade = 0.3 + 0.7 * min(colour.g, 1.0);
    if (DEBUG_VIEW == VIEW_CLUSTERS) {
        // Grey for no light, then from blue for one, through green for 8, to red for 64.
        float count = 0.0;
#define COUNT(index) count += float(index < MAX_LIGHTS)
        if (HAS_CLUSTERS) FOR_EACH_CLUSTERED_LIGHT(point.cluster, COUNT)
        vec3 heat = max(1.0 - abs(min(log2(max(count, 1.0)), 6.0) - vec3(6.0, 3.0, 0.0)) / 3.0, 0.02);
        return shade * (count == 0.0 ? vec3(0.2) : heat);
    }
    if (DEBUG_VIEW == VIEW_CASCADES) {
        const vec3 TINTS[] = {vec3(1, 0.1, 0.1), vec3(0.1, 1, 0.1), vec3(0.1, 0.2, 1), vec3(1, 1, 0.1), vec3(0.4)};
        return shade * TINTS[SUN_SHADOWS ? cascade_at(point.position) : CASCADES];
    }
    return apply_fog(colour, from_eye);
}
