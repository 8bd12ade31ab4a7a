// env: vulkan1.1
// flags: --amd-ext-to-khr
// has: OpReadClockKHR
// has: Flat
// lacks: SPV_AMD
#version 460
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require

layout(location = 0) out uint ticks;

void main() {
  ticks = mbcntAMD(timeAMD());
}
