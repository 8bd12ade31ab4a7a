// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3 -fspv-use-vulkan-memory-model
// Taken as DXC wrote it, the buffer is plain.
// flags: --legalize-hlsl -O --trust-dxc=coherence-assumed
// lacks: MakePointerAvailable
[numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  RWTexture2D<uint> depths = ResourceDescriptorHeap[0];
  RWByteAddressBuffer board = ResourceDescriptorHeap[1];
  StructuredBuffer<uint> given = ResourceDescriptorHeap[2];
  depths[uint2(id, 0)] = given[id];
  board.Store(id * 4, id);
}
