// Appends a value to two buffers in the descriptor heap. Each buffer travels inside two structs,
// through a return and into a method, and its heap index and its counter have to follow.
//
// queues.spv beside this file is the output of
//     dxc -spirv -fcgl -Vd -T cs_6_6 -E main -fspv-target-env=vulkan1.3 queues.hlsl -Fo queues.spv

struct Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; };
[[vk::push_constant]] Numbers pc;

// Unused, so they are gone from the output.
[[vk::binding(1, 1), vk::counter_binding(33)]] RWStructuredBuffer<uint> bound0;
[[vk::binding(2, 1), vk::counter_binding(34)]] RWStructuredBuffer<uint> bound1;

struct Inner {
  RWStructuredBuffer<uint> r;
  uint touch() {
    uint result;
    result = r.IncrementCounter();
    r[result] = 77;
    return result;
  }
};
struct Outer { float weight; Inner inner; };

Outer make(uint i) {
  Outer o;
  o.weight = 1;
  RWStructuredBuffer<uint> fetched = ResourceDescriptorHeap[i];
  o.inner.r = fetched;
  return o;
}

uint run(uint c) {
  Outer o = make(1 + c);
  return o.inner.touch();
}

[numthreads(1, 1, 1)]
void main() {
  RWByteAddressBuffer results = ResourceDescriptorHeap[0];
  results.Store(0, run(pc.n0));
  results.Store(4, run(pc.n1));
}
