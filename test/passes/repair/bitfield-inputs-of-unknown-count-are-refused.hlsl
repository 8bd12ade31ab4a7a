// dxc: -T vs_6_6 -E main -fspv-target-env=vulkan1.3
// The unread field could end the first word or the second.
// flags: --legalize-hlsl -O
// error: bitfield-stage-variable
struct Vertex { uint a : 20; uint b : 4; uint c : 20; };

float4 main(Vertex v : IN) : SV_Position { return v.a + v.c; }
