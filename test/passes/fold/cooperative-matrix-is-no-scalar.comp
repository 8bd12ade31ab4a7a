// Its constants have one constituent and its constructs one operand, whatever its length.
// flags: -O
// flags: -O --float-math=fast
// has: OpCooperativeMatrixStoreKHR
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#define Tile(T) coopmat<T, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { float scale; float values[256]; int counts[256]; };

void main() {
  Tile(float) zeros = Tile(float)(0), ones = Tile(float)(1), tile = Tile(float)(scale);
  tile = (tile + zeros) * ones * 2.0 * 3.0 - -ones;
  ones[1] = scale;
  scale = ones[0] + ones[1] + tile[2];
  coopMatStore(tile + ones, values, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  Tile(int) whole = Tile(int)(tile);
  coopMatStore(whole * Tile(int)(0) + (whole - whole), counts, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
}
