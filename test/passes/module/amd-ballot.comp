// Lane 3 is inactive, so reading it gives zero.
// flags: --amd-ext-to-khr
// lacks: SPV_AMD|NonUniformAMD|OpCapability Groups
// writes: 0 0 12
// writes: 0 1 0
// writes: 0 2 10
// writes: 0 4 11
// writes: 0 5 10
// writes: 0 6 0
// writes: 0 8 10
// writes: 0 9 99
// writes: 0 12 0
// writes: 0 14 1
// writes: 0 16 33
#version 460
#extension GL_AMD_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require

layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(local_size_x = 4) in;

void main() {
  uint lane = gl_LocalInvocationIndex, value = lane + 10;
  if (lane == 3)
    return;
  results[lane] = swizzleInvocationsAMD(value, uvec4(2, 3, 0, 1));
  results[4 + lane] = swizzleInvocationsMaskedAMD(uvec2(value), uvec3(31, 0, 1)).y;
  results[8 + lane] = writeInvocationAMD(value, 99u, 1);
  results[12 + lane] = mbcntAMD(6ul);
  results[16] = addInvocationsNonUniformAMD(value);
}
