// dxc: -T vs_6_6 -E main -fspv-target-env=vulkan1.3
// Each word comes from the first of its fields, also behind a plain member.
// flags: --legalize-hlsl -O
// has: OpLoad %uint %in_var_IN$
// has: OpLoad %uint %in_var_IN2
// has: OpLoad %uint %in_var_IN3
// has: OpLoad %float %in_var_IN5
// lacks: OpLoad %uint %in_var_IN[14]
struct Vertex { uint a : 10; uint b : 22; uint c; uint d : 16; uint e : 16; float f; };

float4 main(Vertex v : IN) : SV_Position { return float4(v.a + v.b, v.c, v.d * v.e, v.f); }
