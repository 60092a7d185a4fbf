#version 450
#extension GL_GOOGLE_include_directive : require
// A model a few pixels tall, as one point that shows a baked picture of it.
#include "frame.glsl"
#include "impostor.glsl"
#include "instance.glsl"
#include "phong.glsl"

// The colour where the surface faces the eye, and where it faces up; then which picture to show.
layout(location = 0) flat out vec4 front_and_column;
layout(location = 1) flat out vec4 top_and_row;

void main() {
    Instance instance = instances[gl_VertexIndex];
    vec3 centre = placed(instance, draw.centre);
    vec3 toward_eye = normalize(frame.eye - centre);
    vec3 view = rotated(rotation_of(instance) * vec4(1, 1, 1, -1), -toward_eye);
    float column = mod(round(atan(view.x, -view.z) * (PICTURES.x / radians(360.0))), PICTURES.x);
    float row = clamp(round(-view.y / PITCH_STEP), 0.0, PICTURES.y - 1.0);

    vec4 paint = tinted(instance, vec4(sqrt(draw.colour), 0.0));
    vec3 lit_at = centre + frame.toward_sun * (draw.radius * instance.scale);
    vec3 front = phong(lit_at, toward_eye), top = phong(lit_at, normalize(vec3(0, 1, 0) + 0.4 * toward_eye));
    float fog = fog_at(centre);
    front_and_column = vec4(mix(paint.rgb * front, frame.horizon, fog), column);
    top_and_row = vec4(mix(paint.rgb * top, frame.horizon, fog), row);

    gl_Position = frame.view_projection * vec4(centre, 1.0);
    gl_PointSize = 2.0 * draw.radius * instance.scale * frame.focal_length / gl_Position.w;
}
