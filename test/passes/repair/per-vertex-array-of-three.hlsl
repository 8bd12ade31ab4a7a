// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.3
// The array is as long as the vertices are many.
// flags: --legalize-hlsl -O
// has: OpAccessChain \S+ %in_var_LAYERS %u?int_2 %u?int_1$|OpCompositeExtract \S+ \S+ 2 1$
struct Paint { nointerpolation float layers[3] : LAYERS; };

float main(Paint paint) : SV_Target { return GetAttributeAtVertex(paint.layers[1], 2); }
