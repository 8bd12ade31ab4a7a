// flags: --set-spec-const-default-value=1:#1234fffe
// has: OpSpecConstant %short -2\n
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(constant_id = 1) const int16_t narrow = 1s;
void main() {}
