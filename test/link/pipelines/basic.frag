// lacks: %copy|%fixed|%solid
// has: %partial = OpVariable %_ptr_Input_v2float
// has: OpDecorate %unblended Flat
#version 460
layout(location = 1) in vec4 colour;
layout(location = 2) in vec3 copy;
layout(location = 3) in vec4 fixed_value;
layout(location = 4) in vec4 partial;
layout(location = 5) in vec4 padded;
layout(location = 6) in vec4 gapped;
layout(location = 7) flat in ivec2 solid;
layout(location = 8) flat in vec4 unblended;
layout(location = 9) in vec3 scalar;
layout(location = 0) out vec4 result;
void main() {
    vec4 doubled = gapped * 2;
    result = colour * fixed_value + padded + unblended * solid.x;
    result.xyz += copy * 3 + vec3(partial.xy, scalar.x) + doubled.xzx;
}
