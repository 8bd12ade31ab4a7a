#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5; } pc;
layout(set = 1, binding = 0) volatile buffer Results { uint results[]; };

void main() {
  uint total = pc.n1, unread = 0;
  [[unroll]] for (uint i = 0; i < 3; i++) {
    uint square = i * i;
    total += square;
    results[i] = total; // shows i square total
  }
  for (uint j = 0; j < pc.n3; j++) {
    unread += 2;
    results[j] = total + j; // shows j total
  }
  uint idle = 0;
  for (uint k = 0; k < 4; k++)
    idle += k;
  results[5] = total; // shows total
}
