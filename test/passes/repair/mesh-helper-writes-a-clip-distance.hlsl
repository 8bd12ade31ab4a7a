// dxc: -T ms_6_6 -E main -fspv-target-env=vulkan1.3
// The one member that no other output takes is the distance.
// flags: --legalize-hlsl -O
// has: (%\w+) = OpAccessChain \S+ %gl_ClipDistance \S+ %uint_1\n\s*OpStore \1 %float_0_625
// has: (%\w+) = OpAccessChain \S+ %out_var_SHADE .*\n(.*\n)*?\s*OpStore \1 %float_0_375
struct Corner { float4 place : SV_Position; float2 clip : SV_ClipDistance; float shade : SHADE; };

void fill(out Corner corner) {
  corner.place = 1;
  corner.clip = float2(0.125, 0.625);
  corner.shade = 0.375;
}
void fill_one(uint lane, out Corner corners[3]) { fill(corners[lane]); }

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint lane : SV_GroupIndex, out vertices Corner corners[3], out indices uint3 faces[1]) {
  SetMeshOutputCounts(3, 1);
  fill_one(lane, corners);
  faces[0] = uint3(0, 1, 2);
}
