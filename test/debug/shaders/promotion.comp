#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };

struct Part { uint key; uvec2 pair; };

void main() {
  Part part = Part(pc.n1, uvec2(pc.n2, pc.n3));
  uint table[3] = uint[3](pc.n3, pc.n4, pc.n5);
  results[0] = part.key + table[1]; // shows part table
  part.pair.y = pc.n5;
  table[1] = part.pair.y + 1;
  results[1] = part.pair.y + table[1]; // shows part table
  uint indexed[3] = table;
  indexed[pc.n2] = 9;
  results[2] = indexed[pc.n1]; // shows indexed
  Part copy = part;
  part.key = 40;
  results[3] = copy.key + part.key; // shows copy part
}
