// flags: --amd-ext-to-khr
// lacks: SPV_AMD
// writes: 0 0 2
// writes: 0 1 -1
// writes: 0 2 5
// writes: 0 3 7
// writes: 0 4 0x543210
// writes: 0 5 0x2325
// writes: 0 6 0x6353
// writes: 0 7 0x5553
// writes: 0 8 0x3353
#version 460
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_AMD_gcn_shader : require

layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
uint eighths(vec3 direction) {
  uvec2 place = uvec2(cubeFaceCoordAMD(direction * pc.n1) * 8);
  return place.x << 4 | place.y;
}

uint face(vec3 direction) {
  return uint(cubeFaceIndexAMD(direction * pc.n1));
}

void main() {
  results[0] = min3(pc.n5, pc.n7, pc.n2);
  results[1] = mid3(-int(pc.n3), int(pc.n4), -int(pc.n1));
  results[2] = uint(mid3(float(pc.n7), float(pc.n5), float(pc.n1)));
  results[3] = max3(uvec2(pc.n1), uvec2(pc.n7), uvec2(pc.n2)).y;
  results[4] = face(vec3(4, 1, 2)) | face(vec3(-4, 1, 2)) << 4 | face(vec3(1, 4, 2)) << 8 |
               face(vec3(1, -4, 2)) << 12 | face(vec3(1, 2, 4)) << 16 | face(vec3(4, 4, -4)) << 20;
  results[5] = eighths(vec3(4, 1, 2)) << 8 | eighths(vec3(4, -1, 2));
  results[6] = eighths(vec3(-4, 1, 2)) << 8 | eighths(vec3(1, 1, 4));
  results[7] = eighths(vec3(1, 4, 1)) << 8 | eighths(vec3(1, -4, 1));
  results[8] = eighths(vec3(1, 1, -4)) << 8 | eighths(vec3(1, 1, 4));
}
