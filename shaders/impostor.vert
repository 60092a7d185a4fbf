#version 450
#extension GL_GOOGLE_include_directive : require
// A model a few pixels tall, as one point that shows a baked picture of it.
#include "frame.glsl"
#include "light.glsl"
#include "impostor.glsl"
#include "instance.glsl"
#include "phong.glsl"

// Its colour as a plane over the picture's normals: the middle, and the slopes rightward and upward. With
// them, which picture to show, and how much perspective widens it.
layout(location = 0) flat out vec4 middle_and_column;
layout(location = 1) flat out vec4 rightward_and_row;
layout(location = 2) flat out vec4 upward_and_widening;

void main() {
    Instance instance = instances[gl_VertexIndex];
    vec3 centre = placed(instance, draw.centre);
    float size = draw.radius * instance.scale;
    vec3 toward_eye = unit(frame.eye - centre);
    vec3 view = rotated(rotation_of(instance) * vec4(1, 1, 1, -1), -toward_eye);
    float column = mod(round(atan(view.x, -view.z) * (PICTURES.x / radians(360.0))), PICTURES.x);
    float row = clamp(round(-view.y / PITCH_STEP), 0.0, PICTURES.y - 1.0);

    // The plane goes through the light at three normals: one tipped up, and one turned to each side.
    vec3 right = unit(cross(frame.up, toward_eye)), up = cross(toward_eye, right);
    vec3 lit_at = centre + air().toward_sun * size;
    vec3 top = phong(lit_at, 0.436 * toward_eye + 0.9 * up, -toward_eye);
    vec3 left_side = phong(lit_at, 0.866 * toward_eye - 0.5 * right, -toward_eye);
    vec3 right_side = phong(lit_at, 0.866 * toward_eye + 0.5 * right, -toward_eye);
    vec3 middle = 0.5 * (left_side + right_side);

    float fog = fog_at(centre - frame.eye);
    vec4 colour = tinted(instance, vec4(sqrt(draw.colour), 0.0));
    vec3 glow = colour.rgb * (colour.a * (1.0 - fog)), paint = colour.rgb * (1.0 - fog) - glow;
    middle_and_column = vec4(paint * middle + glow + air().horizon * fog, column);
    rightward_and_row = vec4(paint * (right_side - left_side), row);
    float sideways = dot(toward_eye, unit(frame.right)) / dot(toward_eye, frame.forward);
    float widening = min(sqrt(1.0 + sideways * sideways), 2.0);
    upward_and_widening = vec4(paint * (top - middle) * (1.0 / 0.9), widening);

    // At the depth of its near side, or the ground would cut off its feet.
    gl_Position = frame.view_projection * vec4(centre + toward_eye * (0.6 * size), 1.0);
    gl_PointSize = 2.0 * size * growth(widening) * frame.focal_length / dot(centre - frame.eye, frame.forward);
}
