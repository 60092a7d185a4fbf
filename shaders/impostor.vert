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
    vec3 toward_eye = unit(frame.eye - centre);
    vec3 view = rotated(rotation_of(instance) * vec4(1, 1, 1, -1), -toward_eye);
    float column = mod(round(atan(view.x, -view.z) * (PICTURES.x / radians(360.0))), PICTURES.x);
    float row = clamp(round(-view.y / PITCH_STEP), 0.0, PICTURES.y - 1.0);

    // The plane goes through the light at three normals, spread evenly around the one that faces the eye.
    vec3 right = unit(cross(frame.up, toward_eye)), up = cross(toward_eye, right);
    vec3 lit_at = centre + air().toward_sun * (draw.radius * instance.scale);
    vec3 low = 0.714 * toward_eye - 0.35 * up;
    vec3 top = phong(lit_at, 0.714 * toward_eye + 0.7 * up, -toward_eye);
    vec3 low_left = phong(lit_at, low - 0.606 * right, -toward_eye);
    vec3 low_right = phong(lit_at, low + 0.606 * right, -toward_eye);

    float fog = fog_at(centre - frame.eye);
    vec3 paint = tinted(instance, vec4(sqrt(draw.colour), 0.0)).rgb * (1.0 - fog);
    middle_and_column = vec4(paint * (top + low_left + low_right) * (1.0 / 3.0) + air().horizon * fog, column);
    rightward_and_row = vec4(paint * (low_right - low_left) * (0.5 / 0.606), row);
    float sideways = dot(toward_eye, unit(frame.right)) / dot(toward_eye, frame.forward);
    float widening = min(sqrt(1.0 + sideways * sideways), 2.0);
    upward_and_widening = vec4(paint * (top - 0.5 * (low_left + low_right)) * (1.0 / 1.05), widening);

    gl_Position = frame.view_projection * vec4(centre, 1.0);
    gl_PointSize = 2.0 * draw.radius * instance.scale * growth(widening) * frame.focal_length / gl_Position.w;
}
