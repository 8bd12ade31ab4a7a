// dxc: -T lib_6_6 -fspv-target-env=universal1.5
// The entry point stores the values, so the exported function can have them.
// flags: --legalize-hlsl -O
// env: spv1.5
// has: (%\w+) = OpConstantComposite \S+ %float_0_25 %float_0_625 %float_0_125\n[\s\S]*%weights = OpVariable \S+ Private \1
// has: %calls = OpVariable \S+ Private %uint_5
static const float weights[3] = {0.25, 0.625, 0.125};
static uint calls = 5;
RWStructuredBuffer<float> results;

export float weigh(uint tap) { return weights[tap] * calls++; }

[shader("compute")] [numthreads(1, 1, 1)] void main() { results[0] = 1; }
