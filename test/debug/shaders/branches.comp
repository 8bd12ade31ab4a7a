#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };

void main() {
  uint picked = 1, unread = 1, converted = 1;
  if (pc.n1 == 1) {
    picked = pc.n4;
    results[0] = picked; // shows picked
  }
  if (pc.n2 == 2)
    unread = 2;
  results[1] = picked; // shows picked
  if (pc.n0 == 1)
    converted = pc.n3 + 5;
  else
    converted = 7;
  results[2] = converted; // shows converted
  uint skipped = 3;
  if (pc.n0 == 2) {
    skipped = 4;
    converted = skipped + 1;
  }
  results[3] = converted; // shows converted
  switch (pc.n2) {
  case 2: unread = 5; break;
  default: unread = 6;
  }
  results[4] = 0;
}
