// The layout of the sheet that `assets/impostor.rs` bakes.

const vec2 PICTURES = vec2(32.0, 4.0);
const float PITCH_STEP = 0.25;
