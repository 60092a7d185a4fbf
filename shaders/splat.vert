#version 450
#extension GL_GOOGLE_include_directive : require
// A prop too small on screen to have a shape: one point of its mean colour, drawn with `vertex_colour.frag`.
#define LIGHTS_VERTICES
#include "frame.glsl"
#include "draw.glsl"
#include "colour.glsl"
#include "lighting.glsl"
#include "instance.glsl"
#include "phong.glsl"

layout(location = 0) out vec4 vertex_colour;

void main() {
    MeshInstance instance = instance_at(gl_VertexIndex);
    vec3 centre = to_world(instance, draw.centre), from_eye = centre - frame.eye;
    float size = draw.radius * instance.scale;
    vec3 toward_eye = -fast_normalize(from_eye);
    // As for an impostor, it is moved toward the camera, and lit from outside itself.
    vec3 position = centre + toward_eye * size;
    gl_Position = frame.view_projection * vec4(position, 1.0);
    gl_PointSize = max(2.0 * size * frame.focal_length / gl_Position.w, 1.0);

    const vec3 UP = vec3(0, 1, 0);
    ShadingPoint point = shading_point(position + UP * size, UP, from_eye, cluster_at(gl_Position));
    // What shows in a crowd is the front and the top. The normal also turns with the instance, or the crowd
    // would be one flat colour.
    vec3 normal = fast_normalize(toward_eye + rotate(instance_rotation(instance), vec3(0.7, 0.6, 0.0)));
    point.ambient *= open_air(normal) / open_air(UP);
    vec4 albedo = apply_tint(instance, vec4(sqrt(draw.colour), 0.0));
    vec3 light = mix(phong(point, normal, from_eye), vec3(1.0), albedo.a);
    vertex_colour = output_colour(seen_colour(albedo.rgb * light, point, normal, from_eye));
}
