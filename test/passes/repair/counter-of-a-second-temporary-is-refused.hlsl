// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// The method would count in the buffer of its earlier call.
// flags: --legalize-hlsl -O
// error: counter-lost
RWStructuredBuffer<uint> first, second;
struct Queue {
  RWStructuredBuffer<uint> items;
  void grow() { items.IncrementCounter(); }
};

Queue other() {
  Queue queue;
  queue.items = second;
  return queue;
}

[numthreads(1, 1, 1)] void main() {
  Queue queue;
  queue.items = first;
  queue.grow();
  other().grow();
}
