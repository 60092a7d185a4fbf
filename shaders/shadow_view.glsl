// The matrices of the shadow maps that are being drawn: the sun's, or the faces of lamps.

layout(set = 3, binding = 2, std430) readonly buffer ShadowViews {
    mat4 shadow_views[];
};

vec4 shadow_clip_position(vec3 world) {
    return shadow_views[draw.target] * vec4(world, 1.0);
}
