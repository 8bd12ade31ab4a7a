// dxc: -T ms_6_6 -E main -fspv-target-env=vulkan1.3
// The helper writes x and z, and must leave w as the entry function set it.
// flags: --legalize-hlsl -O
// count 3: OpAccessChain %_ptr_Output_float %gl_Position
// lacks: OpAccessChain %_ptr_Output_v4float
// count 2: OpStore \S+ %float_0_375
struct Corner { float4 place : SV_Position; };

void fill(uint lane, out Corner corners[3]) { corners[lane].place.xz = 0.375; }

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint lane : SV_GroupIndex, out vertices Corner corners[3], out indices uint3 faces[1]) {
  SetMeshOutputCounts(3, 1);
  corners[lane].place.w = 1;
  fill(lane, corners);
  faces[0] = uint3(0, 1, 2);
}
