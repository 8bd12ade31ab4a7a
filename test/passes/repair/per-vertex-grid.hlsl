// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.3
// Two array indices come before the vertex.
// flags: --legalize-hlsl -O
// has: OpAccessChain \S+ %in_var_GRID %u?int_2 %u?int_1 %u?int_0$|OpCompositeExtract \S+ \S+ 2 1 0$
struct Paint { nointerpolation float grid[2][2] : GRID; };

float main(Paint paint) : SV_Target { return GetAttributeAtVertex(paint.grid[1][0], 2); }
