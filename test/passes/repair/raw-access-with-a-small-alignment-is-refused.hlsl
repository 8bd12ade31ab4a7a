// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// The author chose this alignment, so a larger one would be a guess.
// flags: --legalize-hlsl -O
// error: raw-access-unaligned
struct Addresses { uint64_t clock; };
[[vk::push_constant]] Addresses addresses;
RWStructuredBuffer<uint> ticks;

[numthreads(1, 1, 1)] void main() { ticks[0] = vk::RawBufferLoad<uint>(addresses.clock, 2); }
