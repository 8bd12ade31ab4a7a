// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3 -fspv-use-vulkan-memory-model
// Only what can be written counts as coherent.
// flags: --legalize-hlsl -O
// flags: --descriptor-heap -O
// warning: upgrade-memory-model.*coherence-assumed
// has: OpImageWrite .*MakeTexelAvailable
// has: OpStore .*MakePointerAvailable
// lacks: MakePointerVisible
[numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  globallycoherent RWTexture2D<uint> depths = ResourceDescriptorHeap[0];
  globallycoherent RWByteAddressBuffer board = ResourceDescriptorHeap[1];
  StructuredBuffer<uint> given = ResourceDescriptorHeap[2];
  depths[uint2(id, 0)] = given[id];
  board.Store(id * 4, id);
}
