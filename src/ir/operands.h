/* Tells what each operand word of an instruction is, from the grammar. */
#ifndef SPVMEND_OPERANDS_H
#define SPVMEND_OPERANDS_H

#include "ir/ir.h"

typedef enum {
    OPERANDS_FINE,
    OPERANDS_MISSING,
    OPERANDS_LEFT_OVER,
    OPERANDS_OPEN_STRING,
    OPERANDS_UNKNOWN, /* the grammar lacks an enumerant or a set; the rest count as literals */
} OperandStatus;

/* Stores the OperandKind of each of the `inst->count` words. Pairs are split in their parts. */
OperandStatus scan_operands(const Module *m, const Inst *inst, uint8_t *kinds);

/* Sets `id_mask`, `tail` and INST_ARITHMETIC. The edit functions call it. */
OperandStatus classify_operands(const Module *m, Inst *inst);

/* The position of the image-operands or memory-access mask, whether or not the instruction is
 * long enough to hold it. 0 if the opcode takes none. */
uint32_t image_operands_at(const Inst *inst);
uint32_t memory_access_at(const Inst *inst);

/* The words that the given bits of a mask of that kind bring after it. */
uint32_t mask_argument_count(OperandKind kind, uint32_t bits);

/* The position of the first argument that `bit` of the image-operands mask brings. */
uint32_t image_operand_at(const Inst *inst, uint32_t bit);

#endif
