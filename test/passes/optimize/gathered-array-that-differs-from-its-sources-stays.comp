// One is out of order, one mixes two arrays, and one outlives a store to its source.
// flags: -O
// count 3: OpVariable \S+ Function
// runs
#version 460
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2; } pc;
layout(set = 1, binding = 0, std430) buffer Results { vec4 result; };
layout(set = 1, binding = 1, std430) buffer Sources { vec2 a[3]; vec2 b[3]; };

void main() {
  float shuffled[3] = float[3](a[0].x, a[2].x, a[1].x);
  result.x = shuffled[pc.n1];
  float mixed[3] = float[3](a[0].y, a[1].y, b[2].y);
  result.y = mixed[pc.n2];
  float stale[3] = float[3](b[0].x, b[1].x, b[2].x);
  b[1].x = 0;
  result.z = stale[pc.n1];
}
