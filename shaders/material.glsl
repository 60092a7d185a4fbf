// A material's parameters and maps. `render/materials.rs` declares the same block.

layout(constant_id = 8) const uint SURFACE_PASS = 0;
const uint PASS_OPAQUE = 0, PASS_MASK = 1, PASS_BLEND = 2;

const uint COLOUR_MAP = 0, OPACITY_MAP = 1, EMISSIVE_MAP = 2, NORMAL_MAP = 3, SPECULAR_MAP = 4, OCCLUSION_MAP = 5;
// A terrain has its own maps in the place of these two.
const uint CLIFF_MAP = OPACITY_MAP, PEAK_MAP = EMISSIVE_MAP;
const uint DEFAULT_SPECULAR = 0, PHONG = 1, METALLIC_ROUGHNESS = 2, SPECULAR_GLOSSINESS = 3;

struct MapUniforms {
    // The rows of its texture transform.
    vec3 u;
    uint uses_second_uv;
    vec3 v;
    uint is_present;
};

// `render/layers.rs` says what these hold.
struct LayerUniforms {
    vec4 colour, brightness, opacity, stretch, turbulence;
    uvec4 shapes;
    vec2 scroll;
    float spin, frames, frames_per_second;
    uint blend, switches;
};

// A map that the material lacks is white.
layout(set = 2, binding = 0) uniform sampler2D colour_texture;
layout(set = 2, binding = 1) uniform sampler2D opacity_texture;
layout(set = 2, binding = 2) uniform sampler2D emissive_texture;
layout(set = 2, binding = 3) uniform sampler2D normal_texture;
layout(set = 2, binding = 4) uniform sampler2D specular_texture;
layout(set = 2, binding = 5) uniform sampler2D occlusion_texture;

layout(set = 2, binding = 6, std140) uniform MaterialUniforms {
    vec3 emissive;
    uint modulates_emissive;
    vec3 specular_colour;
    uint specular_model;
    // The shininess, roughness or glossiness, whichever the specular model has.
    float gloss;
    float metalness;
    float normal_scale;
    float opacity;
    float alpha_cutoff;
    float shadow_cutoff;
    float occlusion_strength;
    float peak_height;
    MapUniforms maps[6];
    // A layered surface has its layers' maps in the first four places.
    LayerUniforms layers[4];
    float cloud_height;
    uint is_billboard;
} material;

vec2 map_uv(uint map, vec2 first_uv, vec2 second_uv) {
    vec3 uv = vec3(material.maps[map].uses_second_uv != 0 ? second_uv : first_uv, 1.0);
    return vec2(dot(material.maps[map].u, uv), dot(material.maps[map].v, uv));
}

bool has_map(uint map) {
    return HAS_MAPS && material.maps[map].is_present != 0;
}
