// WorkgroupSize keeps its decoration.
// env: vulkan1.1
// flags: --freeze-spec-const --fold-spec-const-op-composite
// lacks: OpSpecConstant
// has: BuiltIn WorkgroupSize
// runs
#version 460

layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int count = 3;
const ivec3 steps = ivec3(count, count + 1, 7);
const ivec2 picked = steps.zy * 2;

void main() {
  uint first[count + 1], second[4];
  first[pc.n1] = picked.x;
  second[pc.n2] = picked.y + gl_WorkGroupSize.x;
  results[0] = first[1];
  results[1] = second[2];
  results[2] = count > 2 ? 5 : 6;
}
