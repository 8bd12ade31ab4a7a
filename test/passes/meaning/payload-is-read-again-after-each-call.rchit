// flags: -O
// flags: -O --loop-invariant-code-motion
// has: (?s)OpLoopMerge.*OpStore %data
// has: (?s)OpLoopMerge.*OpExecuteCallableKHR.*OpLoad %float %data
// has: (?s)OpStore %incoming.*OpLoopMerge.*OpStore %incoming
#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT float incoming;
layout(location = 0) callableDataEXT float data;

void main() {
  incoming = 0;
  for (int i = 0; i < gl_PrimitiveID; i++) {
    data = 1;
    executeCallableEXT(0, 0);
    incoming += data;
  }
}
