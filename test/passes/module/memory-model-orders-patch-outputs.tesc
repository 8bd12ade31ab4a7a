// Workgroup scope, with AcquireRelease and OutputMemory.
// flags: --upgrade-memory-model
// has: OpControlBarrier %uint_2 %uint_2 %uint_4104$
#version 460
layout(vertices = 3) out;
layout(location = 0) in float height[];
layout(location = 0) out float own[];
layout(location = 1) out float next[];

void main() {
  own[gl_InvocationID] = height[gl_InvocationID];
  barrier();
  next[gl_InvocationID] = own[(gl_InvocationID + 1) % 3];
}
