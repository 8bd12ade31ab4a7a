// A function that an instruction names runs as a callee does.
// flags: -O
// has: OpEntryPoint .*%calls
// has: (?s)OpStore %calls.*OpCooperativeMatrixPerElementOp.*OpLoad %float %calls.*OpCooperativeMatrixStoreKHR
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Tiles { float total; float tiles[]; };
float calls;

float counted(const in uint row, const in uint column, const in float x) { return x + calls++; }

void main() {
  coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> tile;
  coopMatLoad(tile, tiles, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  calls = 0;
  coopMatPerElementNV(tile, tile, counted);
  total = calls;
  coopMatStore(tile, tiles, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
}
