// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// flags: -O
// flags: -Os --skip-validation
// lacks: Function_type_2d_image|InterlockEXT
// writes: 0 0 3329
[[vk::binding(12, 1)]] Texture2D<float4> near;
[[vk::binding(13, 1)]] Texture2D<float4> far;
[[vk::binding(0, 1)]] RWStructuredBuffer<uint> results;
struct Numbers { uint n0, n1; };
[[vk::push_constant]] Numbers pc;

[numthreads(1, 1, 1)] void main() {
  Texture2D<float4> maps[2] = {near, far};
  results[0] = maps[pc.n1][uint2(0, 0)].x;
}
