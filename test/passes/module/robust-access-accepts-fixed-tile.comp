// The tile ends at a fixed place, and just fits the sized array.
// flags: --graphics-robust-access
// has: OpCooperativeMatrixStoreKHR
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) buffer Data { float sized[72]; float values[]; };

void main() {
  coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> tile;
  coopMatLoad(tile, values, 16, 8, gl_CooperativeMatrixLayoutRowMajor);
  coopMatStore(tile, sized, 8, 8, gl_CooperativeMatrixLayoutRowMajor);
}
