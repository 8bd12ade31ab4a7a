// dxc: -T vs_6_6 -E main -fspv-target-env=vulkan1.3
// The first variable of a word gets all of it, and the member behind it keeps its own.
// flags: --legalize-hlsl -O
// has: OpStore %out_var_OUT0? %uint_131073
// has: OpStore %out_var_OUT2 %uint_9
struct Tag { uint a : 16; uint b : 16; uint c; };

float4 main(out Tag tag : OUT) : SV_Position {
  tag = (Tag)0;
  tag.a = 1;
  tag.b = 2;
  tag.c = 9;
  return 0;
}
