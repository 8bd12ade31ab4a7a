// flags: -O
// count 4: OpLoad %uint
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

layout(set = 1, binding = 1, std430) coherent buffer Flags { uint flag; };
shared uint cell;
void main() {
  cell = 1;
  barrier();
  uint first = cell + cell;
  barrier();
  word[0] = first + cell + flag + flag;
}
