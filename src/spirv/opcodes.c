#include "spirv/opcodes.h"

const OpcodeRow opcode_rows[GLSL(Count)] = {
#include "opcode_rows.inc"
};
