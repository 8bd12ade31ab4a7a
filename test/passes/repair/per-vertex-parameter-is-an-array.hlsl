// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.3
// The array is as long as the vertices are many, and goes on to a helper.
// flags: --legalize-hlsl -O
// has: OpAccessChain \S+ %in_var_LAYERS %u?int_2 %u?int_1$|OpCompositeExtract \S+ \S+ 2 1$
// has: OpAccessChain \S+ %in_var_LAYERS %u?int_0 %u?int_2$|OpCompositeExtract \S+ \S+ 0 2$
// has: OpAccessChain \S+ %in_var_LAYERS %u?int_0 %u?int_1$|OpCompositeExtract \S+ \S+ 0 1$
float blend(nointerpolation float layers[3]) { return GetAttributeAtVertex(layers[1], 2) + layers[2]; }

float main(nointerpolation float layers[3] : LAYERS) : SV_Target { return blend(layers) * layers[1]; }
