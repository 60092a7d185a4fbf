#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "lighting.glsl"
#include "phong.glsl"
#include "sky.glsl"
#include "material.glsl"

layout(constant_id = 181) const bool REFLECTS = false;

layout(location = 0) in vec4 position_and_opacity;
layout(location = 1) centroid in vec3 world_normal;
layout(location = 2) centroid in vec4 albedo_and_unlit;
layout(location = 3) in vec4 colour_and_occlusion_uv;
layout(location = 4) in vec4 opacity_and_emissive_uv;
layout(location = 5) in vec4 normal_and_specular_uv;

layout(location = 0) out vec4 out_colour;

// A narrower highlight than this would flicker, and a stronger one would only clip.
const float MAX_SHININESS = 1000.0, MAX_SPECULAR = 8.0;

// The tangent frame comes from screen-space derivatives, so a mesh needs no tangents.
vec3 apply_normal_map(vec3 normal, vec3 from_eye, vec2 uv) {
    vec3 dx = dFdx(from_eye), dy = dFdy(from_eye);
    vec2 uv_dx = dFdx(uv), uv_dy = dFdy(uv);
    float handedness = sign(uv_dx.x * uv_dy.y - uv_dy.x * uv_dx.y);
    vec3 tangent = (dx * uv_dy.y - dy * uv_dx.y) * handedness;
    // Green points up the image, where V falls.
    vec3 bitangent = (dx * uv_dy.x - dy * uv_dx.x) * handedness;
    tangent -= normal * dot(normal, tangent);
    bitangent -= normal * dot(normal, bitangent);
    vec3 texel = texture(normal_texture, uv).rgb * 2.0 - 1.0;
    texel.xy *= material.normal_scale * inversesqrt(vec2(dot(tangent, tangent), dot(bitangent, bitangent)) + 1e-36);
    return fast_normalize(tangent * texel.x + bitangent * texel.y + normal * max(texel.z, 0.01));
}

// What a surface mirrors of its surroundings: its reflectance head on, and its roughness.
struct Mirror {
    vec3 reflectance;
    float roughness;
};

// The Phong lobe with the width and the peak of a microfacet lobe of this roughness.
Surface from_roughness(vec3 albedo, vec3 reflectance, float roughness) {
    float alpha = max(roughness * roughness, 0.01);
    float shininess = clamp(0.5 / (alpha * alpha) - 0.5, 1.0, MAX_SHININESS);
    return Surface(albedo, min(reflectance * (0.5 * shininess), MAX_SPECULAR), shininess);
}

// The rougher a metal is, the more of its colour is drawn as diffuse, and the less as a mirror.
Surface surface(vec3 albedo, out Mirror mirror) {
    vec4 texel = has_map(SPECULAR_MAP) ? texture(specular_texture, normal_and_specular_uv.zw) : vec4(1.0);
    vec3 specular = material.specular_colour * decode_colour(texel.rgb);
    mirror = Mirror(vec3(0.0), 1.0);
    if (material.specular_model == PHONG) return Surface(albedo, specular, material.gloss);
    if (material.specular_model == METALLIC_ROUGHNESS) {
        float roughness = material.gloss * texel.g, metalness = material.metalness * texel.b;
        mirror = Mirror(mix(material.specular_colour, albedo, metalness), roughness);
        vec3 reflectance = mix(material.specular_colour, albedo * (1.0 - roughness), metalness);
        return from_roughness(albedo * (1.0 - metalness * (1.0 - roughness * roughness)), reflectance, roughness);
    }
    if (material.specular_model == SPECULAR_GLOSSINESS) {
        float roughness = 1.0 - material.gloss * texel.a;
        mirror = Mirror(specular, roughness);
        // Here a metal has a black albedo, so it gets its diffuse colour from the specular one.
        vec3 diffuse = max(albedo, (specular - 0.04) * (roughness * roughness));
        return from_roughness(diffuse, specular * (1.0 - roughness), roughness);
    }
    return default_surface(albedo);
}

// The sky where it is open, and elsewhere the ambient light from that side, which stands for what is there.
vec3 reflection(Mirror mirror, Probes probes, vec3 normal, vec3 from_eye) {
    vec3 view = fast_normalize(from_eye), ray = reflect(view, normal);
    float alpha = mirror.roughness * mirror.roughness, smoothness = 1.0 - mirror.roughness;
    vec3 sky = HAS_SKY_PICTURE ? pictured_sky(ray, 0.25 * alpha)
                               : mix(environment().zenith, environment().horizon, mix(horizon_weight(ray), 0.4, alpha));
    float is_above = smoothstep(-1.0, 1.0, ray.y / (alpha + 0.02));
    // The ground's light is that which falls on what faces down.
    vec4 around = ambient_light(probes, fast_normalize(ray - vec3(0.0, 2.0 - 2.0 * is_above, 0.0)));
    // Schlick's approximation of Fresnel's term.
    float grazing = pow(clamp(1.0 + dot(view, normal), 0.0, 1.0), 5.0) * smoothness * smoothness;
    return mix(around.rgb, sky, around.a * is_above) * mix(mirror.reflectance, vec3(1.0), grazing) * (1.0 - alpha);
}

void main() {
    vec3 position = position_and_opacity.xyz, from_eye = position - frame.eye;
    vec4 texel = texture(colour_texture, colour_and_occlusion_uv.xy);
    vec3 albedo = decode_colour(texel.rgb) * albedo_and_unlit.rgb;
    Mirror mirror;
    Surface lit_surface = surface(albedo, mirror);
    float occlusion = 1.0;
    if (has_map(OCCLUSION_MAP)) {
        occlusion = mix(1.0, texture(occlusion_texture, colour_and_occlusion_uv.zw).r, material.occlusion_strength);
    }

    vec3 emissive = material.emissive * (material.modulates_emissive != 0 ? decode_colour(texel.rgb) : vec3(1.0));
    if (has_map(EMISSIVE_MAP)) emissive *= decode_colour(texture(emissive_texture, opacity_and_emissive_uv.zw).rgb);
    vec3 normal = fast_normalize(world_normal);
    if (has_map(NORMAL_MAP)) normal = apply_normal_map(normal, from_eye, normal_and_specular_uv.xy);
    if (TWO_SIDED && !gl_FrontFacing) normal = -normal;

    // Only now, because derivatives are undefined after a discard.
    if (has_map(OPACITY_MAP)) texel.a = texture(opacity_texture, opacity_and_emissive_uv.xy).a;
    float alpha = texel.a * position_and_opacity.w;
    // With multisampling, a cut-out's edge fades over one pixel.
    float coverage = (alpha - material.alpha_cutoff + 0.001) / max(fwidth(alpha), 0.002) + 0.5;
    if (SURFACE_PASS == PASS_MASK && (ALPHA_TO_COVERAGE ? coverage <= 0.0 : alpha < material.alpha_cutoff)) discard;
    // The solid part of a blended surface has been drawn with the cut-outs, so that it writes depth.
    if (SURFACE_PASS == PASS_BLEND && alpha >= material.alpha_cutoff) discard;

    // Lookups are offset along the mesh's own normal, not the normal map's.
    vec3 outward = fast_normalize(TWO_SIDED && !gl_FrontFacing ? -world_normal : world_normal);
    Probes probes = probes_at(position, outward, from_eye);
    vec3 ambient = ambient_light(probes, normal).rgb * occlusion;
    ShadingPoint point = ShadingPoint(position, FRAGMENT_CLUSTER, sun_visibility(position, outward), ambient);
    vec3 lit = phong(lit_surface, point, normal, from_eye);
    if (REFLECTS) lit += reflection(mirror, probes, normal, from_eye) * occlusion;
    vec3 colour = mix(lit, albedo, albedo_and_unlit.a) + emissive;
    out_colour = output_colour(seen_colour(colour, point, normal, from_eye));
    if (ALPHA_TO_COVERAGE) out_colour.a = min(coverage, 1.0);
    if (SURFACE_PASS == PASS_BLEND && DEBUG_VIEW != VIEW_OVERDRAW) out_colour *= alpha;
}
