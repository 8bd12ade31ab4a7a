// flags: --legalize-hlsl --target-env=vulkan1.3
// lacks: OpImageFetch.*Offset|OpSwitch|ImageGatherExtended
// glslang: -D -Od -e main
// writes: 0 0 3117
[[vk::binding(0, 1)]] RWStructuredBuffer<uint> results;
[[vk::binding(12, 1)]] Texture2D<float4> picture;
[[vk::push_constant]] cbuffer Numbers { uint n0, n1, n2; };
[numthreads(1, 1, 1)] void main() {
  results[0] = uint(picture.Load(int3(5, 0, 0), int2(-int(n2), n1)).x);
}
