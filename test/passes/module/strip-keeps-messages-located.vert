// glslang: -gVS
// flags: --strip-debug --legalize-hlsl
// flags: --strip-nonsemantic --legalize-hlsl
// error: located.vert:13:.*OpDPdx cannot run
// error: gl_Position.x = slope
#version 460
#extension GL_EXT_spirv_intrinsics : require

layout(location = 0) in float height;
spirv_instruction(id = 207) float slope(float value);

void main() {
  gl_Position.x = slope(height);
}
