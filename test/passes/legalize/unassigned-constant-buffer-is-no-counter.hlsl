// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// flags: --legalize-hlsl
// error: resource-unassigned
struct Frame { int number; };
ConstantBuffer<Frame> latest;
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)] void main() {
  ConstantBuffer<Frame> now = latest, before;
  results[0] = now.number - before.number;
}
