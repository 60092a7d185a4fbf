// A layer of clouds, from fractal value noise. Low quality has none.

float lattice(ivec2 cell) {
    uint hash = uint(cell.x * 1619 + cell.y * 31337) * 2654435761u;
    return float(((hash ^ (hash >> 15)) * 2246822519u) >> 16) * (1.0 / 65535.0);
}

float value_noise(vec2 at) {
    ivec2 cell = ivec2(floor(at));
    vec2 along = smoothstep(0.0, 1.0, fract(at));
    return mix(mix(lattice(cell), lattice(cell + ivec2(1, 0)), along.x),
               mix(lattice(cell + ivec2(0, 1)), lattice(cell + ivec2(1, 1)), along.x), along.y);
}

// Some octaves of it, from the coarsest. Each is turned, which hides the lattice.
float octaves(inout vec2 at, float weight, int count) {
    float density = 0.0;
    for (int octave = 0; octave < count; octave++) {
        density += weight * value_noise(at);
        at = mat2(1.7, 1.2, -1.2, 1.7) * at + 7.3;
        weight *= 0.5;
    }
    return density;
}

// They take their colours from the horizon and the sun, and a sky of one colour stays clear.
vec3 add_clouds(vec3 sky, vec3 ray) {
    Environment light = environment();
    vec2 at = ray.xz * (1.9 / (abs(ray.y) + 0.16)), sunward = at + 0.22 * light.toward_sun.xz;
    float coarse = octaves(at, 0.5, 3);
    // The fine octaves add less than this, so most of a clear sky needs no more.
    if (coarse + 0.094 < 0.5) return sky;
    float density = coarse + octaves(at, 0.0625, 2), toward_sun = octaves(sunward, 0.5, 3) + 0.047;
    float cover = smoothstep(0.5, 0.68, density) * smoothstep(0.0, 0.14, abs(ray.y));
    cover *= min(4.0 * distance(light.zenith, light.horizon), 1.0) * (1.0 - 0.5 * light.stars);
    float lit = clamp(0.62 + 3.5 * (density - toward_sun) - 1.6 * (density - 0.55), 0.0, 1.0);
    vec3 shaded = mix(light.horizon, light.zenith, 0.3) * 0.8;
    vec3 sunlit = light.horizon * 0.7 + light.sun * (0.6 * max_channel(light.horizon));
    return mix(sky, mix(shaded, sunlit, lit), cover);
}
