// dxc: -T ms_6_6 -fspv-target-env=vulkan1.3 -fspv-extension=SPV_EXT_mesh_shader -fvk-invert-y
struct Vertex { float4 position : SV_Position; };
void emit(out Vertex corners[3], uint at) { corners[at].position = float4(at, 5, 0, 1); }
[outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint at : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 faces[1])
{
    SetMeshOutputCounts(3, 1);
    emit(corners, at);
    faces[0] = uint3(0, 1, 2);
}
