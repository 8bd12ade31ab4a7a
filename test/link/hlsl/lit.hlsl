// lit.vert.spv and lit.frag.spv come from:
//   dxc -spirv -fcgl -Vd -fspv-target-env=vulkan1.3 -fspv-debug=vulkan-with-source
//       -fspv-entrypoint-name=main -T vs_6_0 -E vertex lit.hlsl, and the same with ps_6_0 and pixel
struct Varyings {
    float4 position : SV_Position;
    float4 colour : COLOUR;
    float3 unread : UNREAD;
    float2 copy : COPY;
    float4 unset : UNSET;
};

Varyings vertex(float4 position : POSITION, float4 a : A)
{
    Varyings result = (Varyings)0;
    result.position = position;
    result.colour = sin(a);
    result.unread = cos(a.xyz);
    result.copy = result.colour.yx;
    return result;
}

float4 shade(Varyings from) { return from.colour + from.copy.xyxy + from.unset; }

float4 pixel(Varyings from) : SV_Target { return shade(from); }
