// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// Constant buffers of each shape and an array of textures.
// flags: --legalize-hlsl -O
// writes: 0 0 2054
// writes: 0 1 0x45101000
// writes: 0 2 2562
// writes: 0 3 1
#include "world.hlsli"
[[vk::binding(BUF, 1)]] RWStructuredBuffer<uint> results;
struct Light { float4 place; float4 colour; };
struct Frame { uint number; };
struct Tile { uint id; float size; bool hidden; };
struct Pass { ConstantBuffer<Light> light; ConstantBuffer<Frame> frame; ConstantBuffer<Tile> tile; };
[[vk::binding(CB, 1)]] ConstantBuffer<Light> sun;
[[vk::binding(9, 1)]] ConstantBuffer<Frame> now;
[[vk::binding(10, 1)]] ConstantBuffer<Tile> first;

[numthreads(1, 1, 1)] void main() {
  Pass pass = {sun, now, first};
  results[0] = pass.light.colour.y;
  results[1] = pass.frame.number;
  results[2] = pass.tile.size;
  results[3] = pass.tile.hidden;
}
