// dxc: -T gs_6_6 -E main -fspv-target-env=vulkan1.3
// DXC gathers one array of structs from an input for each member.
// flags: --legalize-hlsl -O
// lacks: OpVariable \S+ Function
struct Inner { float2 uv : UV; bool is_lit : LIT; };
struct Vertex { float4 place : SV_Position; Inner inner; float3x3 basis : BASIS; float weights[2] : WEIGHTS; float2 clip : SV_ClipDistance; };

[maxvertexcount(3)] void main(triangle Vertex corners[3], inout TriangleStream<Vertex> stream) {
  for (int i = 0; i < 3; i++)
    stream.Append(corners[i]);
}
