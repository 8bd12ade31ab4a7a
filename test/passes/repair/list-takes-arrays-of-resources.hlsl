// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// An array of textures in a struct's list, and a list of constant buffers.
// flags: --legalize-hlsl -O
// writes: 0 0 3329
// writes: 0 1 2306
#include "world.hlsli"
[[vk::binding(BUF, 1)]] RWStructuredBuffer<uint> results;
struct Light { float4 place; };
struct Maps { Texture2D<float4> layers[2]; uint bias; };
[[vk::binding(TEX, 1)]] Texture2D<float4> near;
[[vk::binding(13, 1)]] Texture2D<float4> far;
[[vk::binding(CB, 1)]] ConstantBuffer<Light> sun;
[[vk::binding(9, 1)]] ConstantBuffer<Light> moon;

[numthreads(1, 1, 1)] void main() {
  Texture2D<float4> both[2] = {near, far};
  Maps maps = {both, pc.n0};
  ConstantBuffer<Light> lights[2] = {sun, moon};
  results[0] = maps.layers[pc.n1][uint2(0, 0)].x + maps.bias;
  results[1] = lights[pc.n1].place.y;
}
