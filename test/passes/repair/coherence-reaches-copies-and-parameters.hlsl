// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3 -fspv-use-vulkan-memory-model
// A coherent image through a parameter, a coherent buffer's element and groupshared memory through inout. The plain buffer stays plain.
// flags: --legalize-hlsl -O
// has: OpImageWrite .*MakeTexelAvailable
// count 2: OpStore .*MakePointerAvailable
// count 3: OpStore
globallycoherent RWTexture2D<uint> depths;
globallycoherent RWStructuredBuffer<uint> board;
RWStructuredBuffer<uint> plain;
groupshared uint tile[64];

void mark(globallycoherent RWTexture2D<uint> image, uint at) { image[uint2(at, 0)] = at; }
void post(RWStructuredBuffer<uint> to, uint at) { to[at] = tile[63 - at]; }
void set(out uint target, uint value) { target = value; }

[numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {
  mark(depths, id);
  set(tile[id], plain[id + 64]);
  set(board[id], board[id + 64]);
  GroupMemoryBarrierWithGroupSync();
  post(plain, id);
}
