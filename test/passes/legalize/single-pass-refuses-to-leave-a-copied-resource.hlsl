// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// flags: --inline-entry-points-exhaustive
// flags: --ssa-rewrite --skip-validation
// error: --legalize-hlsl.*needs-legalization
struct Frame { uint number; };
TextureBuffer<Frame> latest;
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)] void main() {
  TextureBuffer<Frame> now = latest;
  results[0] = now.number;
}
