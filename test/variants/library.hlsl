// dxc: -T lib_6_6 -fspv-target-env=universal1.5 -fspv-debug=vulkan-with-source
[[vk::binding(0, 1)]] RWStructuredBuffer<uint> results;
[[vk::binding(12, 1)]] Texture2D picture;
export uint twice(uint value) { return 2 * value; }
[shader("compute")] [numthreads(1, 1, 1)] void fill() { results[0] = twice(3); }
[shader("compute")] [numthreads(2, 1, 1)] void clear() { results[1] = 0; }
[shader("pixel")] float4 shade(float2 at : AT) : SV_Target { return picture[uint2(at)]; }
