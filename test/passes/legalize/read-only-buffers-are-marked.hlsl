// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// flags: --legalize-hlsl
// flags: --legalize-hlsl -O
// count 6: OpDecorate %\w+ NonWritable
// lacks: OpDecorate %(results|constants) NonWritable
struct Frame { uint number; };
StructuredBuffer<uint> one, grid[2][2];
ByteAddressBuffer bytes[];
TextureBuffer<Frame> texels;
tbuffer Block { uint loose; };
ConstantBuffer<Frame> constants;
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)] void main(uint i : SV_GroupID) {
  StructuredBuffer<uint> heaped = ResourceDescriptorHeap[i];
  results[0] = one[0] + grid[i][1][0] + bytes[i].Load(0) + texels.number + loose + constants.number
             + heaped[0];
}
