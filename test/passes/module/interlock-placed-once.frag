// Each access has its own critical section, as DXC emits them. Only one may run.
// flags: --legalize-hlsl
// flags: --legalize-hlsl -O
// count 1: OpBeginInvocationInterlockEXT
// count 1: OpEndInvocationInterlockEXT
// has: (?s)OpBeginInvocationInterlockEXT.*OpLoopMerge.*OpEndInvocationInterlockEXT
#version 460
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_EXT_spirv_intrinsics : require

layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(pixel_interlock_ordered) in;
spirv_instruction(id = 5364) void lock();
spirv_instruction(id = 5365) void unlock();

void add(uint i) {
  lock();
  results[i] += 1;
  unlock();
}

void main() {
  for (uint i = 0; i < pc.n3; i++) {
    if (results[9] == i)
      return;
    add(i);
  }
  add(5);
}
