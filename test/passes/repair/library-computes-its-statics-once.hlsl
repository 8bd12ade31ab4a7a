// dxc: -T lib_6_6 -fspv-target-env=universal1.5
// A first value that is no constant is computed by whichever exported function runs first.
// flags: --legalize-hlsl -O
// env: spv1.5
// has: (?s)%scaled = OpFunction.*?OpLoad %bool %init_done.*?OpAccessChain \S+ %Frame.*?OpReturnValue
// has: (?s)%rescale = OpFunction.*?OpLoad %bool %init_done.*?OpFunctionEnd
cbuffer Frame { float zoom; };
static float scale = zoom > 0 ? zoom * 3 : 1;
RWStructuredBuffer<float> results;

export float scaled(float x) { return x * scale; }
export void rescale(float to) { scale = to; }

[shader("compute")] [numthreads(1, 1, 1)] void main() { results[0] = scale; }
