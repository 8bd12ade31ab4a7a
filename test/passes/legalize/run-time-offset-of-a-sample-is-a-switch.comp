// flags: --legalize-hlsl --target-env=vulkan1.3
// flags: --legalize-hlsl -O --stop-after-rewrites=0
// count 272: ConstOffset|OpImageSampleExplicitLod .* Lod %\w+\n
// lacks: ImageGatherExtended
// glslang: -D -Od -e main
// writes: 0 0 3181
// writes: 0 1 3097
[[vk::binding(0, 1)]] RWStructuredBuffer<uint> results;
[[vk::binding(12, 1)]] Texture2D<float4> picture;
[[vk::binding(1, 2)]] SamplerState wrapped;
[[vk::push_constant]] cbuffer Numbers { int n0, n1, n2, n3, n4, n5; };
[numthreads(1, 1, 1)] void main() {
  results[0] = uint(picture.SampleLevel(wrapped, float2(0.01, 0.01), 0, int2(n3, -n5)).x);
  results[1] = uint(picture.SampleLevel(wrapped, float2(0.01, 0.01), 0, int2(-n2, 0)).x);
}
