// Phong lighting with attenuation, in linear space. Distant props evaluate it per vertex, and all else per pixel.
#include "clusters.glsl"
#include "shadows.glsl"

layout(constant_id = 5) const bool HAS_CLUSTERS = true;
layout(constant_id = 6) const bool HAS_SPOTS = true;

// The share of ambient light that reaches a point which sees no sky. It stands for light that has bounced.
const float INDOOR_AMBIENT = 0.4;

struct Surface {
    vec3 albedo, specular;
    float shininess;
};

Surface default_surface(vec3 albedo) {
    return Surface(albedo, 0.4 * albedo, 16.0);
}

// A point that is lit: where it is, its cluster, and how much of the sun and the sky it sees.
struct ShadingPoint {
    vec3 position;
    ivec2 cluster;
    float sun, sky;
};

ShadingPoint shading_point(vec3 position, vec3 normal, ivec2 cluster) {
    return ShadingPoint(position, cluster, sun_visibility(position, normal), sky_visibility(position, normal));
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

vec3 light_term(Light source, Surface surface, vec3 position, vec3 normal, vec3 reflected_view) {
    vec3 offset = source.position - position;
    float distance_squared = dot(offset, offset) + 1e-6;
    float distance = sqrt(distance_squared);
    float falloff = 1.0 + source.linear * distance + source.quadratic * distance_squared;
    // One division gives the reciprocals of both the distance and the falloff.
    float inverse = 1.0 / (distance * falloff), inverse_distance = inverse * falloff;
    vec2 cosines = vec2(dot(normal, offset), dot(reflected_view, offset)) * inverse_distance;
    // The window takes the light smoothly to nothing at its radius, and at the edge of its cone.
    float reach = distance_squared * source.inverse_radius_squared, window = max(1.0 - reach * reach, 0.0);
    if (HAS_SPOTS) {
        window *= clamp(source.cone_offset - dot(source.direction, offset) * inverse_distance * source.cone_scale, 0.0, 1.0);
    }
    float strength = window * window * inverse * distance;
    if (SHADOW_FILTER > 0 && strength * cosines.x > 0.0) strength *= lamp_visibility(source, position, normal);
    return source.colour * (phong_term(surface, cosines.x, cosines.y) * strength);
}

// The light that a surface reflects toward the camera.
vec3 phong(Surface surface, ShadingPoint point, vec3 normal, vec3 from_eye) {
    vec3 reflected_view = reflect(fast_normalize(from_eye), normal);
    // Ambient light is a little stronger from above and from one side, so that shape is visible in shadow.
    float ambient = (1.0 + 0.25 * normal.y + 0.1 * normal.x) * mix(INDOOR_AMBIENT, 1.0, point.sky * point.sky);
    vec3 light = surface.albedo * environment().ambient * ambient;
    vec3 toward_sun = environment().toward_sun;
    vec3 sunlight = phong_term(surface, dot(normal, toward_sun), dot(reflected_view, toward_sun));
    light += environment().sun * (sunlight * point.sun);
#define ADD(source) light += light_term(source, surface, point.position, normal, reflected_view)
    FOR_EACH_SPECIALISED_LIGHT(ADD)
#define ADD_BY_INDEX(index) ADD(light_at(index))
    if (HAS_CLUSTERS) FOR_EACH_CLUSTERED_LIGHT(point.cluster, ADD_BY_INDEX)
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
