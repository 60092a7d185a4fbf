// The sky's colour, for the sky itself and for what mirrors it.

layout(constant_id = 180) const bool HAS_SKY_PICTURE = false;

// It is equirectangular. `scene/sky_picture.rs` has the same mapping.
layout(set = 0, binding = 7) uniform sampler2D sky_picture;

// `blur` is the width of what is averaged, as a share of a turn.
vec3 pictured_sky(vec3 ray, float blur) {
    vec2 uv = vec2(atan(ray.x, 1e-12 - ray.z) / radians(360.0) + 0.5, acos(clamp(ray.y, -1.0, 1.0)) / radians(180.0));
    return decode_colour(textureLod(sky_picture, uv, log2(max(blur * float(textureSize(sky_picture, 0).x), 1.0))).rgb);
}

// How much of the horizon's colour there is along a ray.
float horizon_weight(vec3 ray) {
    float weight = 1.0 - abs(ray.y);
    weight *= weight;
    weight *= weight;
    return weight * mix(1.0, weight, environment().stars);
}
