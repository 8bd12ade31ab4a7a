// dxc: -T ms_6_6 -E main -fspv-target-env=vulkan1.3
// Zeroing would lose what the task shader sent.
// flags: --legalize-hlsl -O
// lacks: OpConstantNull
// has: OpLoad %v4float %sent
[[vk::ext_storage_class(/* TaskPayloadWorkgroupEXT */ 5402)]] static float4 sent;
struct Corner { float4 place : SV_Position; };

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint lane : SV_GroupIndex, out vertices Corner corners[3], out indices uint3 faces[1]) {
  SetMeshOutputCounts(3, 1);
  corners[lane].place = sent;
  faces[0] = uint3(0, 1, 2);
}
