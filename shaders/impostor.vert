#version 450
#extension GL_GOOGLE_include_directive : require
// An impostor: a model a few pixels tall, drawn as one point sprite that shows a tile of a baked atlas.
#define LIGHTS_VERTICES
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "lighting.glsl"
#include "impostor.glsl"
#include "instance.glsl"
#include "phong.glsl"

// The lit colour as a linear function of the tile's normal: a base and two slopes. The w components hold the
// tile's column and row, and the horizontal stretch from perspective.
layout(location = 0) flat out vec4 base_and_column;
layout(location = 1) flat out vec4 slope_x_and_row;
layout(location = 2) flat out vec4 slope_y_and_stretch;
// Then where the model's centre is in the sprite.
layout(location = 3) flat out vec4 fog_mip_and_centre;

// A little sharper than one texel to a pixel, as the meshes beside it are.
const float MIP_BIAS = -0.5;

void main() {
    MeshInstance instance = instances[gl_VertexIndex];
    vec3 centre = to_world(instance, draw.centre);
    float size = draw.radius * instance.scale;
    vec3 toward_eye = fast_normalize(frame.eye - centre);
    vec3 view = rotate(instance_rotation(instance) * vec4(1, 1, 1, -1), -toward_eye);
    float row = mod(round(atan(view.x, -view.z) * (ATLAS_TILES.y / radians(360.0))), ATLAS_TILES.y);
    float column = clamp(round(-view.y / PITCH_STEP), 0.0, ATLAS_TILES.x - 1.0);

    // The function is fitted to the lighting at three normals: up, left and right. On lavapipe the third costs a
    // tenth of the frame at 100,000 bunnies, but makes impostors match the meshes beside them.
    vec3 right = fast_normalize(cross(frame.up, toward_eye)), up = cross(toward_eye, right);
    // Moved toward the camera, or the ground would occlude the model's feet.
    gl_Position = frame.view_projection * vec4(centre + toward_eye * (0.6 * size), 1.0);
    // Each lookup is made from outside the model, which would otherwise shadow itself.
    vec3 sunward = centre + environment().toward_sun * size, above = centre + vec3(0.0, size, 0.0);
    ShadingPoint point = ShadingPoint(centre + toward_eye * (0.6 * size), cluster_at(gl_Position),
                                      sun_visibility(sunward, vec3(0, 1, 0)), sky_visibility(above, vec3(0, 1, 0)));
    vec3 top = phong(point, 0.436 * toward_eye + 0.9 * up, -toward_eye);
    vec3 left_side = phong(point, 0.866 * toward_eye - 0.5 * right, -toward_eye);
    vec3 right_side = phong(point, 0.866 * toward_eye + 0.5 * right, -toward_eye);
    vec3 base = 0.5 * (left_side + right_side);

    vec4 colour = apply_tint(instance, vec4(sqrt(draw.colour), 0.0));
    vec3 emissive = colour.rgb * colour.a, albedo = colour.rgb - emissive;
    base_and_column = vec4(albedo * base + emissive, column);
    slope_x_and_row = vec4(albedo * (right_side - left_side), row);
    float sideways = dot(toward_eye, fast_normalize(frame.right)) / dot(toward_eye, frame.forward);
    float stretch = min(sqrt(1.0 + sideways * sideways), 2.0);
    slope_y_and_stretch = vec4(albedo * (top - base) * (1.0 / 0.9), stretch);

    float pixels = 2.0 * size * frame.focal_length / dot(centre - frame.eye, frame.forward);
    gl_PointSize = pixels * point_scale(stretch);

    // A point is clipped by its centre, so one that is partly in view is moved inside, and its picture moved back.
    vec2 on_screen = gl_Position.xy / gl_Position.w, excess = on_screen - clamp(on_screen, -0.999, 0.999);
    vec2 shift = 0.5 * excess / (gl_PointSize * frame.inverse_size);
    if (max(abs(shift.x), abs(shift.y)) < 0.5) gl_Position.xy -= excess * gl_Position.w;
    fog_mip_and_centre = vec4(fog_factor(centre - frame.eye), log2(TILE_SIDE / pixels) + MIP_BIAS, 0.5 + shift);
}
