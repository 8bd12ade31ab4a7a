// flags: --loop-unroll-partial=1000000
// warning: loop-growth-limit
// count 1: OpStore
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(set = 1, binding = 0, std430) buffer Results { uint count, a[16]; };

void main() {
  [[unroll]] for (uint i = 0; i < count; i++)
    a[i] = i;
}
