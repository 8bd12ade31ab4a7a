// flags: -O
// lacks: OpLoopMerge
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

void main() {
  [[unroll]] for (uint step = 16; step > 0; step >>= 1)
    [[unroll]] for (uint i = 0; i < step; i += 8) word[step] += i + pc.n1;
  float x = 0;
  [[unroll]] do { word[uint(x) + 32] = pc.n3; x += 1.5; } while (x < 4);
}
