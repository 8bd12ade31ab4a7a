// flags: --convert-to-untyped
// runs
// lacks: OpTypePointer (Uniform|StorageBuffer|PushConstant)\s
// has: OpTypePointer Workgroup
// has: OpUntypedArrayLengthKHR
// has: OpUntypedVariableKHR %\w+ PushConstant %Numbers
#version 460
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 1) buffer Buffer { uint count; uint data[]; } buffers[2];
layout(set = 1, binding = 8, row_major) uniform Camera { mat3 turn; };
layout(push_constant) uniform Numbers { uint n0, n1, n2; };
shared uint seen[4];

void main()
{
    uint t = gl_LocalInvocationIndex;
    seen[t] = buffers[n1].data.length();
    atomicAdd(buffers[0].count, t);
    results[t] = seen[t] + uint(turn[n1][n2] + turn[2].y);
}
