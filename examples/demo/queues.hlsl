// Takes a ticket from the counters of two buffers in the descriptor heap. Each buffer comes back
// from a function, so its heap index and its counter have to travel with it.
//
// queues.spv beside this file is the output of
//     dxc -spirv -fcgl -Vd -T cs_6_6 -E main -fspv-target-env=vulkan1.3 queues.hlsl -Fo queues.spv

struct Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; };
[[vk::push_constant]] Numbers pc;

#define BUF 0  // the heap slot of the first queue

[[vk::binding(0, 1)]] RWStructuredBuffer<uint> results;

RWStructuredBuffer<uint> queue(uint n) {
  RWStructuredBuffer<uint> found = ResourceDescriptorHeap[BUF + n];
  return found;
}

[numthreads(1, 1, 1)]
void main() {
  RWStructuredBuffer<uint> a = queue(pc.n1);
  RWStructuredBuffer<uint> b = queue(pc.n3);
  results[0] = a.IncrementCounter();
  results[1] = b.IncrementCounter();
}
