// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// The default alignment grows for wide values alone.
// flags: --legalize-hlsl -O
// count 2: Aligned 8
// count 1: Aligned 4
struct Addresses { uint64_t clock; };
[[vk::push_constant]] Addresses addresses;

[numthreads(1, 1, 1)] void main() {
  double2 sum = vk::RawBufferLoad<double2>(addresses.clock) + vk::RawBufferLoad<float>(addresses.clock + 16);
  vk::RawBufferStore<double>(addresses.clock + 24, sum.x * sum.y);
}
