// A layered material whose every choice is a field of a specialization constant. ubershader.spv is
// what `dxc -spirv -T ps_6_0` makes of it, since re-spirv wants its input optimized.
[[vk::constant_id(0)]] const uint sampling = 0;
[[vk::constant_id(1)]] const uint blending = 0;
[[vk::constant_id(2)]] const uint lighting = 0;
[[vk::constant_id(3)]] const uint shadowing = 0;
[[vk::constant_id(4)]] const uint finishing = 0;

[[vk::binding(0)]] Texture2D layers[8];
[[vk::binding(1)]] Texture2D shadows[8];
[[vk::binding(2)]] SamplerState smooth;
[[vk::binding(3)]] cbuffer Scene { float4 placements[8], lights[8], colours[8], fog; };

uint field(uint word, uint first, uint bits) { return word >> first & (1u << bits) - 1; }

float4 fetch(Texture2D map, float2 at, uint mode)
{
    if (mode & 4)
        at = abs(frac(at * 0.5) * 2 - 1);
    float4 sum = 0;
    switch (mode & 3) {
    case 0:
        return map.Sample(smooth, at);
    case 1:
        return map.Sample(smooth, at + (map.Sample(smooth, at).a - 0.5) * fog.zw);
    case 2:
        [unroll] for (int i = 0; i < 4; i++)
            sum += map.Sample(smooth, at + float2(i & 1, i >> 1) * fog.w);
        return sum / 4;
    default:
        return lerp(map.Sample(smooth, at), map.Sample(smooth, at.yx * 3), fog.z);
    }
}

float3 blend(float3 under, float4 over, uint mode)
{
    if (mode == 0)
        return lerp(under, over.rgb, over.a);
    if (mode == 1)
        return under * over.rgb;
    if (mode == 2)
        return 1 - (1 - under) * (1 - over.rgb);
    return under + over.rgb * over.a;
}

float visibility(Texture2D map, float3 position, uint taps)
{
    float lit = 0;
    [unroll] for (uint i = 0; i < 3; i++)
        if (i < taps)
            lit += step(position.z, map.SampleLevel(smooth, position.xy + i * fog.w, 0).r);
    return taps ? lit / taps : 1;
}

float4 main(float3 position : POSITION, float3 normal : NORMAL, float2 at : AT) : SV_Target
{
    float3 albedo = 1, light = 0;
    [unroll] for (uint i = 0; i < 8; i++) {
        uint mode = field(sampling, 4 * i, 4);
        if (mode & 8) {
            float4 layer = fetch(layers[i], at * placements[i].xy + placements[i].zw, mode);
            albedo = blend(albedo, layer, field(blending, 2 * i, 2));
        }
    }
    [unroll] for (uint k = 0; k < 8; k++) {
        uint kind = field(lighting, 4 * k, 4);
        if (kind & 4) {
            float3 to = kind & 1 ? lights[k].xyz : lights[k].xyz - position;
            float strength = saturate(dot(normalize(normal), normalize(to)));
            if (kind & 2)
                strength += pow(saturate(dot(normal, normalize(to - position))), lights[k].w);
            if (kind & 8)
                strength /= dot(to, to);
            strength *= visibility(shadows[k], to, field(shadowing, 4 * k, 2));
            light += colours[k].rgb * strength;
        }
    }
    float3 colour = albedo * light;
    if (field(finishing, 0, 1))
        colour = lerp(colour, fog.rgb, exp2(-position.z));
    if (field(finishing, 1, 1))
        colour /= 1 + colour;
    if (field(finishing, 2, 1) && colour.g < fog.x)
        discard;
    return float4(colour, 1);
}
