// has: OpDecorate %packed_read Component 2
#version 460
struct Pair { vec2 read; vec2 unread; };
layout(location = 0) in Block { vec4 unread; layout(location = 12) vec2 moved; float fixed_value; } block;
layout(location = 1) in Pair pair;
layout(location = 3) in mat3 frame;
layout(location = 6) in float indexed[3];
layout(location = 9, component = 2) in vec2 packed_read;
layout(location = 10) flat in dvec4 wide;
layout(location = 15) in vec2 longer;
layout(location = 16) in float scattered[2];
layout(location = 0) out vec4 result;
void main() {
    result = vec4(block.moved * block.fixed_value + pair.read, packed_read + longer);
    result.xyz += frame[1] * frame[2];
    result.w += indexed[int(gl_FragCoord.x) % 3] + float(wide.z) + scattered[0];
}
