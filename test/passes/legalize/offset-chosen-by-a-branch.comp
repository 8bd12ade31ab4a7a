// flags: --legalize-hlsl
// count 2: ConstOffset
// lacks: ImageGatherExtended
// glslang: -D -Od -e main
// writes: 0 0 3117
[[vk::binding(0, 1)]] RWStructuredBuffer<uint> results;
[[vk::binding(12, 1)]] Texture2D<float4> picture;
[[vk::binding(0, 2)]] SamplerState nearest;
[[vk::push_constant]] cbuffer Numbers { uint n0, n1; };
[numthreads(1, 1, 1)] void main() {
  int2 shift = int2(1, 0);
  if (n1 == 1) shift = int2(3, 1);
  results[0] = uint(picture.SampleLevel(nearest, float2(0.01, 0.01), 0, shift).x);
}
