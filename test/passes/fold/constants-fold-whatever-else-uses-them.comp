// The host's sine is not the device's, so other uses of a constant must not decide who computes it.
// flags: -O
// flags: --legalize-hlsl -O
// lacks: Sin
// count 1: Cos
#version 460
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { int n0, n1; } pc;
layout(set = 1, binding = 0) buffer Results { float r[]; };
const float fixed_angles[3] = float[](0.1, 0.2, 0.3);
float global_angles[3] = float[](0.4, 0.5, 0.6);
struct Wave { float phase; float heights[3]; };

void main() {
  int first = 0;
  float angles[3] = float[](0.7, 0.8, r[9]);
  vec3 lanes = vec3(0.9, 1.1, r[9]);
  Wave wave;
  wave.phase = 1.2;
  for (int i = 0; i < pc.n1; i++) {
    wave.heights[i] = r[i];
    r[i] = fixed_angles[i] + global_angles[i] + angles[i] + lanes[i] + wave.heights[pc.n0];
    r[i + 8] = sin(global_angles[2]) + sin(angles[1]);
  }
  r[3] = sin(fixed_angles[first]) + sin(global_angles[1]) + sin(angles[0]) + sin(lanes.y);
  r[4] = sin(wave.phase);

  // A shader that read both components could not fold this.
  r[5] = cos(vec2(r[9], 1.3)).y;
}
