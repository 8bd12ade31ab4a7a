/* The Khronos grammar, as tables that scripts/generate_grammar.py writes at build time.
 * They hold offsets and no pointers, so that loading the program relocates nothing. */
#ifndef SPVMEND_GRAMMAR_H
#define SPVMEND_GRAMMAR_H

/* Three enumerations, with the grammar's own spelling:
 *   OperandKind      KIND_IdRef, KIND_ImageOperands
 *   Role             ROLE_Pointer, ROLE_Coordinate: an operand's name, whatever the opcode
 *   OperandPosition  AT_Store_Object, AT_GLSLFMix_A, AT_DebugValue_Value: where one opcode has it,
 *                    counted from the word after the result type and the result */
#include "grammar_kinds.h"

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    CATEGORY_ID,
    CATEGORY_LITERAL,
    CATEGORY_PAIR,
    CATEGORY_VALUE,
    CATEGORY_MASK
} Category;
typedef enum { QUANTITY_ONE, QUANTITY_OPTIONAL, QUANTITY_ANY } Quantity;

typedef struct {
    uint8_t kind, quantity;
    uint16_t role;
} OperandSpec;

/* An opcode, an enumerant or an extended instruction. */
typedef struct {
    uint32_t value;
    uint32_t name;
    uint16_t operands;     /* in grammar_operands; without result type and result */
    uint16_t capabilities; /* in grammar_lists. Any one enables it; a capability implies all. */
    uint16_t extensions;   /* in grammar_lists, as names. Any one enables it. */
    uint8_t operand_count, capability_count, extension_count;
    uint8_t core_minor; /* the SPIR-V 1.x that has it without an extension, or NEVER_CORE */
    uint8_t traits;
} GrammarEntry;

enum { NEVER_CORE = 0xff };

/* The words ahead of a module's first instruction, and which of them is the id bound. */
enum { HEADER_WORDS = 5, HEADER_BOUND = 3 };

enum {
    TRAIT_RESULT = 1,
    TRAIT_TYPED = 2,
    TRAIT_TYPE = 4,      /* declares a type */
    TRAIT_CONSTANT = 8,  /* declares a constant or a specialization constant */
    TRAIT_ONLY_IDS = 16, /* every operand is an id */
};

typedef enum {
    SET_OTHER,
    SET_GLSL,
    SET_OPENCL,
    SET_SHADER_DEBUG, /* NonSemantic.Shader.DebugInfo.100 and later */
    SET_OPENCL_DEBUG, /* OpenCL.DebugInfo.100 */
    SET_OLD_DEBUG,    /* DebugInfo */
    SET_NON_SEMANTIC, /* any other NonSemantic set */
} ExtSet;

extern const OperandSpec grammar_operands[];
extern const uint32_t grammar_lists[];

/* These return NULL for what the grammar does not know. */
const GrammarEntry *find_opcode(uint32_t op);
const GrammarEntry *find_enumerant(OperandKind kind, uint32_t value);
const GrammarEntry *find_extended(ExtSet set, uint32_t number);

/* Where an opcode has the operand of that role, whether or not a given instruction is long enough
 * to hold it. NO_OPERAND is beyond the end of every instruction. */
enum { NO_OPERAND = 0xffff };
uint32_t operand_at(uint32_t op, Role role);

Category category_of(OperandKind kind);
const char *grammar_name(uint32_t offset);
const char *opcode_name(uint32_t op);
const char *enumerant_name(OperandKind kind, uint32_t value);
ExtSet ext_set_named(const char *name);

/* Whether every instruction of the set, known or not, takes ids alone. Others may take literals. */
bool set_takes_only_ids(const char *name);

#endif
