// The validator would miss the loss of these.
// flags: --trim-capabilities
// has: OpCapability RayTraversalPrimitiveCullingKHR
// has: OpCapability StorageImageWriteWithoutFormat
// has: OpCapability GroupNonUniformArithmetic
// has: OpCapability StorageBuffer16BitAccess
// lacks: SPV_KHR_ray_tracing
#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_flags_primitive_culling : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(primitive_culling);
layout(set = 1, binding = 1) buffer Halves { float16_t halves[]; };
layout(set = 1, binding = 16) writeonly uniform uimage2D image;
layout(set = 1, binding = 24) uniform accelerationStructureEXT scene;

void main() {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, pc.n0, 255, vec3(0), 0, vec3(0, 0, 1), 9);
  imageStore(image, ivec2(0), uvec4(subgroupAdd(pc.n1) + subgroupClusteredAdd(pc.n2, 2)));
  halves[0] = float16_t(1.0) + halves[1];
}
