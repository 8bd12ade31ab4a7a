// flags: --convert-to-untyped
// has: (%\d+) = OpIMul %uint %uint_3 %uint_16$[\s\S]*OpCooperativeMatrixLoadKHR .* \1\b
// has: (%\d+) = OpIMul %uint %uint_5 %uint_16$[\s\S]*OpCooperativeMatrixStoreKHR .* \1\b
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };

void main()
{
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> tile;
    coopMatLoad(tile, data, 0, 3, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(tile, data, 64, 5, gl_CooperativeMatrixLayoutRowMajor);
}
