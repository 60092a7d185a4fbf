#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "lighting.glsl"
#include "impostor.glsl"

// Brightness, the normal's X and Y, and coverage.
layout(set = 2, binding = 0) uniform sampler2D colour_texture;
// For a model of several hues: its colour, and how far it is unlit.
layout(set = 2, binding = 2) uniform sampler2D emissive_texture;

layout(location = 0) flat in vec4 base_and_column;
layout(location = 1) flat in vec4 slope_x_and_row;
layout(location = 2) flat in vec4 slope_y_and_stretch;
layout(location = 3) flat in vec4 fog_mip_and_centre;

layout(location = 0) out vec4 out_colour;

void main() {
    vec2 tile = vec2(base_and_column.w, slope_x_and_row.w);
    float stretch = slope_y_and_stretch.w;
    vec2 from_centre = gl_PointCoord - fog_mip_and_centre.zw;
    vec2 tile_uv = from_centre * (point_scale(stretch) * vec2(1.0 / stretch, 1.0));
    vec2 uv = (tile + 0.5 + clamp(tile_uv, -0.49, 0.49)) * (1.0 / ATLAS_TILES);
    vec4 texel = textureLod(colour_texture, uv, fog_mip_and_centre.y);
    if (texel.a < (ALPHA_TO_COVERAGE ? 0.125 : 0.5) || max(abs(from_centre.x), abs(from_centre.y)) > 0.5) discard;
    // Beyond these limits the linear fit would be darker than ambient light.
    vec2 normal = clamp(2.0 * texel.gb - 1.0, vec2(-0.7, -0.1), vec2(0.7, 1.0));
    vec3 colour = base_and_column.rgb + slope_x_and_row.rgb * normal.x + slope_y_and_stretch.rgb * normal.y;
    colour = max(colour, 0.0);
    if (HAS_MAPS) {
        vec4 paint = textureLod(emissive_texture, uv, fog_mip_and_centre.y);
        colour = decode_colour(paint.rgb) * mix(colour, vec3(1.0), paint.a);
    } else {
        colour *= texel.r;
    }
    out_colour = output_colour(mix(colour, environment().horizon, fog_mip_and_centre.x));
    if (ALPHA_TO_COVERAGE) out_colour.a = texel.a;
}
