// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.3
// Neither input is zeroed, and both join the interface.
// flags: --legalize-hlsl -O
// has: OpEntryPoint .*%tint
// has: OpEntryPoint .*%layers
// lacks: OpConstantNull
[[vk::ext_storage_class(/* Input */ 1)]] [[vk::ext_decorate(/* Location */ 30, 2)]] static float4 tint;
[[vk::ext_storage_class(/* Input */ 1)]] [[vk::ext_decorate(/* Location */ 30, 3)]] static float layers[2];

float4 main() : SV_Target { return tint.wzyx * layers[1] + tint.y; }
