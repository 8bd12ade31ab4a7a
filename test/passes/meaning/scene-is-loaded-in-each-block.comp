// SPV_KHR_ray_query has an acceleration structure that comes out of an array consumed in the block that takes it out, so each block needs its own load.
// flags: -O
// count 2: OpLoad %\d+ %\d+\n\s*OpRayQueryInitialize
#version 460
#extension GL_EXT_ray_query : require
layout(local_size_x = 1) in;
layout(binding = 0) uniform accelerationStructureEXT scenes[2];
layout(binding = 1) buffer Data { uint which, hits; };

void main() {
  uint n = which;
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scenes[n], 0, 255, vec3(0), 0, vec3(0, 0, 1), 9);
  if (rayQueryProceedEXT(query)) {
    rayQueryInitializeEXT(query, scenes[n], 0, 255, vec3(0), 0, vec3(0, 1, 0), 9);
    hits = uint(rayQueryProceedEXT(query));
  }
}
