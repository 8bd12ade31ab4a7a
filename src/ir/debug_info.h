/* The records of NonSemantic.Shader.DebugInfo.100 and OpenCL.DebugInfo.100. */
#ifndef SPVMEND_DEBUG_INFO_H
#define SPVMEND_DEBUG_INFO_H

#include "ir/ir.h"

/* The two sets share the numbers below 100. The others are the shader set's. */
enum {
    DEBUG_INFO_NONE = 0,
    DEBUG_COMPILATION_UNIT = 1,
    DEBUG_TYPE_BASIC = 2,
    DEBUG_TYPE_ARRAY = 5,
    DEBUG_TYPEDEF = 7,
    DEBUG_TYPE_ENUM = 9,
    DEBUG_TYPE_COMPOSITE = 10,
    DEBUG_TYPE_MEMBER = 11,
    DEBUG_TYPE_TEMPLATE = 14,
    DEBUG_TEMPLATE_PARAMETER = 15,
    DEBUG_TEMPLATE_TEMPLATE_PARAMETER = 16,
    DEBUG_TEMPLATE_PARAMETER_PACK = 17,
    DEBUG_GLOBAL_VARIABLE = 18,
    DEBUG_FUNCTION_DECLARATION = 19,
    DEBUG_FUNCTION = 20,
    DEBUG_LEXICAL_BLOCK = 21,
    DEBUG_BLOCK_DISCRIMINATOR = 22,
    DEBUG_SCOPE = 23,
    DEBUG_NO_SCOPE = 24,
    DEBUG_INLINED_AT = 25,
    DEBUG_LOCAL_VARIABLE = 26,
    DEBUG_DECLARE = 28,
    DEBUG_VALUE = 29,
    DEBUG_OPERATION = 30,
    DEBUG_EXPRESSION = 31,
    DEBUG_SOURCE = 35,
    DEBUG_FUNCTION_DEFINITION = 101,
    DEBUG_SOURCE_CONTINUED = 102,
    DEBUG_LINE = 103,
    DEBUG_NO_LINE = 104,
    DEBUG_ENTRY_POINT = 107,
};

/* Operand positions: of every record, of DebugDeclare and DebugValue, of DebugGlobalVariable, and
 * of the first member of DebugTypeComposite. */
enum { RECORD_SET, RECORD_NUMBER, RECORD_OPERANDS };
enum { RECORD_VARIABLE = RECORD_OPERANDS, RECORD_VALUE, RECORD_EXPRESSION, RECORD_INDICES };
enum {
    GLOBAL_NAME = RECORD_OPERANDS,
    GLOBAL_TYPE,
    GLOBAL_SOURCE,
    GLOBAL_LINE,
    GLOBAL_COLUMN,
    GLOBAL_SCOPE,
    GLOBAL_LINKAGE_NAME,
    GLOBAL_VARIABLE,
    GLOBAL_FLAGS
};
enum { COMPOSITE_MEMBERS = RECORD_OPERANDS + 9 };

static inline bool is_debug_record(const Inst *inst, uint32_t number)
{
    return is_debug(inst) && inst->args[RECORD_NUMBER] == number;
}

/* The shader set gives numbers as constants, and the OpenCL set as literals. The first reads one,
 * as 0 if it is neither, and the second spells one. */
uint32_t number_at(const Module *m, const Inst *record, uint32_t i);
uint32_t number_operand(Module *m, Id set, uint32_t number);

/* The DebugInfoNone of the module's debug set. */
Id debug_info_none(Module *m);

#endif
