// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.3
// DXC locks no access through an inout parameter, and gives no mode.
// flags: --legalize-hlsl -O
// has: SampleInterlockOrderedEXT
// has: (?s)OpBeginInvocationInterlockEXT.*OpLoad.*OpStore.*OpEndInvocationInterlockEXT
// count 1: OpBegin
RasterizerOrderedStructuredBuffer<float4> canvas;

void blend(inout float4 pixel) { pixel = pixel * 0.5 + 0.25; }

void main(uint sample : SV_SampleIndex) { blend(canvas[sample]); }
