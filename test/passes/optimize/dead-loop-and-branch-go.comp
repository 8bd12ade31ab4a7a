// flags: -O
// flags: --eliminate-dead-code-aggressive
// lacks: OpLoopMerge|OpSelectionMerge
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

void main() {
  uint unused = 0;
  for (uint i = 0; i < pc.n7; i++) if (i == pc.n2) unused += i; else continue;
  word[0] = 1;
}
