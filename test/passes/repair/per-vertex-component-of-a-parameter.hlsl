// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.3
// DXC's chain is well typed, and reads z of vertex 1. The bool is widened too.
// flags: --legalize-hlsl -O
// has: OpAccessChain \S+ %in_var_TINT %uint_2\b
// has: OpAccessChain \S+ %in_var_TINT %uint_0\b
// lacks: %in_var_TINT %u?int_1\b
// has: OpAccessChain \S+ %in_var_LIT %uint_0$
float main(nointerpolation float4 tint : TINT, nointerpolation bool lit : LIT) : SV_Target {
  return GetAttributeAtVertex(tint.y, 2) + tint.w + lit;
}
