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

// What a white surface reflects of a light, for each of three normals.
mat3 light_terms(Incidence light, mat3 normals, vec3 toward_eye) {
    mat3 terms;
    for (int i = 0; i < 3; i++) {
        terms[i] = light_term(light, default_surface(vec3(1.0)), normals[i], reflect(-toward_eye, normals[i]));
    }
    return terms;
}

void main() {
    MeshInstance instance = instance_at(gl_VertexIndex);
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
    // The sun is looked up from outside the model, which would otherwise shadow itself.
    float sun = sun_visibility(centre + environment().toward_sun * size, vec3(0, 1, 0));
    // One lookup of the ambient light, and one of each lamp, serve all three normals.
    vec3 normal = 0.8 * toward_eye + 0.6 * up, near_side = centre + toward_eye * (0.6 * size);
    vec3 ambient = ambient_light(probes_at(near_side, up, centre - frame.eye), normal).rgb / open_air(normal);
    ShadingPoint point = ShadingPoint(near_side, cluster_at(gl_Position), sun, ambient);
    mat3 normals = mat3(0.436 * toward_eye + 0.9 * up, 0.866 * toward_eye - 0.5 * right, 0.866 * toward_eye + 0.5 * right);
    mat3 lit = outerProduct(ambient, vec3(open_air(normals[0]), open_air(normals[1]), open_air(normals[2])));
#define SHINE(incidence) lit += light_terms(incidence, normals, toward_eye)
    FOR_EACH_LIGHT
    vec3 top = lit[0], left_side = lit[1], right_side = lit[2];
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
