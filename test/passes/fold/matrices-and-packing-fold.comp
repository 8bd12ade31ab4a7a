// flags: -O
// lacks: OpMatrixTimes|OpVectorTimes|OpTranspose|OpOuterProduct|OpExtInst |OpIAddCarry|MulExtended
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint a[16], b[16], c[16]; };

void main() {
  mat2x3 m = mat2x3(1, 2, 3, 4, 5, 6);
  vec2 v = vec2(0.5, -2);
  vec3 w = m * v;
  mat2 square = transpose(m) * outerProduct(w, v);
  vec2 r = (v * square) + (w * m);
  a[0] = floatBitsToUint(r.x);
  a[1] = floatBitsToUint(r.y);
  a[2] = packHalf2x16(v);
  vec4 colour = vec4(0.2, -1.5, 1.5, -0.3);
  a[3] = packUnorm4x8(colour);
  a[4] = packSnorm4x8(colour);
  a[5] = packUnorm2x16(colour.xw);
  a[6] = packSnorm2x16(colour.xw);
  uint word = 0x80FF4000u, high, low;
  a[7] = floatBitsToUint(unpackHalf2x16(word << 16).y + unpackUnorm4x8(word).z + unpackSnorm4x8(word).w);
  a[8] = uaddCarry(word, word, high);
  a[9] = high;
  umulExtended(word, word, high, low);
  a[10] = high ^ low;
  int signed_high, signed_low;
  imulExtended(int(word), 77777, signed_high, signed_low);
  a[11] = signed_high ^ signed_low;
}
