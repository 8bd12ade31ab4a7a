// lacks: Cos|Tanh|%packed_unread|%wide_unread
// has: Sin
// has: Exp
// has: Log
#version 460
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 a;
struct Pair { vec2 read; vec2 unread; };
layout(location = 0) out Block { vec4 unread; layout(location = 12) vec2 moved; float fixed_value; } block;
layout(location = 1) out Pair pair;
layout(location = 3) out mat3 frame;
layout(location = 6) out float indexed[3];
layout(location = 9, component = 0) out vec2 packed_unread;
layout(location = 9, component = 2) out vec2 packed_read;
layout(location = 10) flat out dvec4 wide;
layout(location = 14) flat out dvec2 wide_unread;
layout(location = 15) out vec4 longer;
layout(location = 16) out float scattered[2];
void main() {
    gl_Position = position;
    block.unread = cos(a);
    block.moved = sin(a.xy);
    block.fixed_value = 0.5;
    pair = Pair(exp(a.zw), tanh(a.xy));
    frame = mat3(cos(a.xyz), a.wzy, vec3(0, 1, 2));
    indexed = float[](log(a.x), 2, a.y);
    packed_unread = cos(a.yz);
    packed_read = a.yz * 3;
    wide = dvec4(cos(a.x), cos(a.y), a.z, cos(a.w));
    wide_unread = dvec2(a.xy);
    longer = vec4(a.ww * a.xy, cos(a.zw));
    scattered[0] = 1;
    scattered[1] = 1;
    scattered[gl_VertexIndex & 1] = 3;
}
