#version 450
#extension GL_GOOGLE_include_directive : require
// Depth as the sun sees it.
#include "frame.glsl"
#include "instance.glsl"

layout(location = 0) in vec3 position;

void main() {
    gl_Position = frame.sun_views[draw.sun_view] * vec4(placed(instances[gl_InstanceIndex], position), 1.0);
}
