#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };

uint counter = 1;

void main() {
  uint value = pc.n1;
  results[0] = value; // shows value
  value = pc.n2 * pc.n3;
  results[1] = 0;
  value = 1234;
  results[2] = 0; // shows value
  uvec3 partly = uvec3(pc.n1, pc.n4 * 3, 8);
  results[3] = partly.x; // shows partly
  uvec4 lanes = uvec4(pc.n1);
  lanes.y = pc.n5 + 1;
  lanes = lanes * lanes.wzxx + pc.n2;
  results[4] = lanes.x + lanes.z;

  uint table[4] = uint[4](1, 2, 3, 4);
  table[pc.n1] = 5;
  results[5] = table[pc.n2];
  table[0] = 6;
  counter = 2;
  results[6] = 0;
  table[0] = 7;
  counter = 3;
  results[7] = table[pc.n0] + counter;
  table[1] = 8;
  results[8] = 0;
}
