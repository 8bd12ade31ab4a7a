/* What each opcode does and which families it is in. opcodes.txt is the source, and lists the
 * functions that this header defines from it, such as is_atomic(op) and commutes(op). */
#ifndef SPVMEND_OPCODES_H
#define SPVMEND_OPCODES_H

#include "spirv/grammar.h"

#include <spirv/unified1/GLSL.std.450.h>

/* Opcodes of our own. */
enum {
    /* One that the grammar lacks, kept verbatim: args[0] is the opcode, the rest its words. */
    OP_UNKNOWN = 0x2000,
    /* These exist only while legalization runs; see passes/legalize/handles.h. */
    OP_TYPE_HANDLE,
    OP_CAPTURE,
    OP_USE,
    OP_LOST,
    OP_MISFIT, /* passes/repair/misfits.c */
    OP_LIMIT,
};

/* An operation is an opcode or a GLSL.std.450 instruction, in one range of numbers. */
#define GLSL(name) (OP_LIMIT + GLSLstd450##name)

enum {
    EFFECT_READS = 1,      /* its result depends on memory or other changing state */
    EFFECT_WRITES = 2,     /* it must stay even if its result is unused */
    EFFECT_CONVERGENT = 4, /* it depends on which invocations run it together */
    EFFECT_GUARDED = 8,    /* unsafe or costly where the program would not have run it */
    EFFECT_ALL = 15,
};

/* The row of an opcode that opcodes.txt does not list is all zeros. */
typedef struct {
    uint8_t absent_effects;
    char signature[6];
    uint8_t properties[17];
} OpcodeRow;

extern const OpcodeRow opcode_rows[GLSL(Count)];

/* What the operation does whatever its operands are. effects_of adds what they bring. */
static inline uint32_t operation_effects(uint32_t op)
{
    return op < GLSL(Count) ? EFFECT_ALL ^ opcode_rows[op].absent_effects : EFFECT_ALL;
}

#define OPCODE_PROPERTY(name, bit)                                                                 \
    static inline bool name(uint32_t op)                                                           \
    {                                                                                              \
        return op < GLSL(Count) && opcode_rows[op].properties[(bit) / 8] & 1 << (bit) % 8;         \
    }
#include "opcode_properties.inc"

#endif
