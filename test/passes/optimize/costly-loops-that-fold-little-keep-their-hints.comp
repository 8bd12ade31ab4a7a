// flags: -O
// count 3: OpLoopMerge \S+ \S+ Unroll
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

void main() {
  [[unroll]] for (float x = 0; x < 40; x += 1) word[0] = word[uint(x)] * pc.n3 + pc.n1;
  [[unroll]] for (uint i = 0; i < 40; i++)
    for (uint j = 0; j < pc.n2; j++) word[j] += i;
  [[unroll]] for (uint i = 0; i < 40; i++) word[i] *= pc.n3;
  [[unroll]] for (uint i = 0; i < 40; i++) { if (i == pc.n7) return; word[i] += word[i + 1]; }
}
