// dxc: -T cs_6_6 -fspv-target-env=vulkan1.3
#include "world.hlsli"
RWStructuredBuffer<uint> pick(uint slot) { return ResourceDescriptorHeap[BUF + slot]; }
void put(RWStructuredBuffer<uint> buffer, uint at, uint value) { buffer[at] = value; }
[numthreads(1, 1, 1)]
void main()
{
    globallycoherent RWByteAddressBuffer shared_words = ResourceDescriptorHeap[BUF + 3];
    RWStructuredBuffer<uint> plain = ResourceDescriptorHeap[BUF + 4];
    put(pick(pc.n1), 2, 40 + pc.n2);
    shared_words.Store(0, 7);
    plain[1] = pick(pc.n2).IncrementCounter();
}
