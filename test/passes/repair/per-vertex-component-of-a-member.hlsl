// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.3
// A component of an element, and a member that is indexed at run time.
// flags: --legalize-hlsl -O
// has: (%\w+) = OpAccessChain \S+ %in_var_LAYERS %uint_2 %u?int_1\b
// has: OpAccessChain \S+ %in_var_TINT %uint_0\b
struct Paint { nointerpolation float4 layers[2] : LAYERS; nointerpolation float4 tint : TINT; };

float main(Paint paint, uint pick : PICK) : SV_Target {
  return GetAttributeAtVertex(paint.layers[1].w, 2) + paint.tint[pick];
}
