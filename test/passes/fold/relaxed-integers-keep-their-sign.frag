// A relaxed result is extended to 32 bits by the signedness of its type. So the difference must
// stay signed, and the masked value may be negative, which the second mask undoes.
// flags: -O
// has: OpISub %int
// count 2: OpBitwiseAnd %int
#version 460
layout(location = 0) flat in mediump ivec2 span;
layout(location = 0) out highp uint bits;
layout(location = 1) out highp int low;

void main() {
  highp int width = span.y - span.x;
  bits = uint(width);
  highp int masked = span.x & 0xff00;
  low = masked & 0xffff;
}
