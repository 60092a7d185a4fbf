#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) in vec3 lit;
layout(location = 0) out vec4 result;

void main() {
    result = shown(lit);
}
