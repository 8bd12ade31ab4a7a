// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// Two loops wait on coherent resources, and the third does nothing.
// flags: --legalize-hlsl -O
// count 2: OpLoopMerge
globallycoherent RWByteAddressBuffer b; globallycoherent RWTexture2D<uint> im; RWStructuredBuffer<uint> o;
void wait(globallycoherent RWByteAddressBuffer x) { while (x.Load(0) == 0) {} }
[numthreads(8,1,1)] void main(uint t : SV_GroupIndex) { wait(b); while (im[uint2(0,0)] == 0) {} for (uint i=0;i<o[1];i++){} o[t]=1; }
