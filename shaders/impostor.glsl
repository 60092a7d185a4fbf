// The layout of the sheet that `assets/impostor.rs` bakes.

const vec2 PICTURES = vec2(64.0, 4.0);
const float PITCH_STEP = 0.25;

// A point is square, so one that is widened has to grow; but less, because a model never fills its picture.
float growth(float widening) {
    return max(0.8 * widening, 1.0);
}
