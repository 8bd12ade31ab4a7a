// flags: --graphics-robust-access
// error: cannot bound the memory that OpCooperativeMatrixLoadKHR reaches
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) buffer Data { uint stride; float values[]; };

void main() {
  coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> tile;
  coopMatLoad(tile, values, 0, stride, gl_CooperativeMatrixLayoutRowMajor);
}
