// dxc: -T ms_6_6 -E main -fspv-target-env=vulkan1.3 -fvk-invert-y -Zi
// The recorded options show that y is negated.
// flags: --legalize-hlsl -O
// has: OpConstantComposite %v4float %float_3 %float_n3 
struct Corner { float4 place : SV_Position; };

void fill(out Corner corner) { corner.place = 3; }
void fill_one(uint lane, out Corner corners[3]) { fill(corners[lane]); }

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint lane : SV_GroupIndex, out vertices Corner corners[3], out indices uint3 faces[1]) {
  SetMeshOutputCounts(3, 1);
  fill_one(lane, corners);
  faces[0] = uint3(0, 1, 2);
}
