// flags: -O
// has: (?s)OpLoopMerge (\S+) .*OpImageSampleExplicitLod.*\s\1 = OpLabel
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_maximal_reconvergence : require
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x=64) in;
layout(binding=0) uniform sampler2D tex[16];
layout(binding=1) buffer B { uint idx[64]; vec4 o[64]; };
void main() [[maximally_reconverges]] { uint i=idx[gl_LocalInvocationIndex]; vec4 r;
 for(;;){ uint u=subgroupBroadcastFirst(i); if(u==i){ r=textureLod(tex[u],vec2(.5),0); break; } }
 o[gl_LocalInvocationIndex]=r; }
