// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.3
// Vulkan takes no bool in an input, and an integer one must be flat.
// flags: --legalize-hlsl -O
// has: OpDecorate %in_var_MARKS Flat
// has: %in_var_MARKS = OpVariable %_ptr_Input__arr_uint
// has: %in_var_GRID = OpVariable %_ptr_Input__arr_v2uint
// has: OpI(Not)?Equal
float main(bool marks[2] : MARKS, bool2x2 grid : GRID) : SV_Target { return marks[1] && grid[1][0]; }
