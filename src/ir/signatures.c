/* Checks an instruction against its signature. src/spirv/opcodes.txt explains the letters. */
#include "ir/signatures.h"

#include "ir/roles.h"
#include "ir/types.h"

bool is_value(const Module *m, Id id)
{
    uint32_t op = op_of(m, id);
    Id type = type_of(m, id);
    return op == OP_UNKNOWN || (type && op != SpvOpFunction && op_of(m, type) != SpvOpTypeVoid);
}

bool is_open_type(const Module *m, Id type)
{
    return !type || is_open_type_op(op_of(m, type));
}

static bool is_made_of(const Module *m, Id type, char letter)
{
    uint32_t op = op_of(m, component_type(m, type));
    switch (letter) {
    case 'f':
    case 'F':
    case 'g':
        return op == SpvOpTypeFloat;
    case 'b':
    case 'B':
    case 'c':
        return op == SpvOpTypeBool;
    case 'n':
    case 'N':
    case 'a':
        return op == SpvOpTypeFloat || op == SpvOpTypeInt;
    default:
        return op == SpvOpTypeInt;
    }
}

static bool has_count(const Module *m, Id type, Id result)
{
    return component_count(m, type) == component_count(m, result) || is_open_type(m, result);
}

static bool fits_letter(const Module *m, char letter, Id type, Id result, Id before)
{
    switch (letter) {
    case '.':
        return true;
    case '=':
        return type == result;
    case '<':
        return type == before;
    case 'e':
        return type == element_type(m, result, 0);
    case 'v':
        return op_of(m, type) == SpvOpTypeVector;
    case 'u':
        return op_of(m, type) != SpvOpTypeMatrix && !is_aggregate_type(m, type);
    case 'm':
        return op_of(m, type) == SpvOpTypeMatrix;
    case 's':
        return op_of(m, type) == SpvOpTypeStruct && element_count(m, type) == 2;
    case 'p':
        return is_pointer_type(m, type);
    case 't':
        return op_of(m, type) == SpvOpTypeImage;
    case 'T':
        return op_of(m, type) == SpvOpTypeSampledImage;
    case 'w':
        return is_made_of(m, type, 'i') && has_count(m, type, result)
               && scalar_width(m, type) == scalar_width(m, result);
    case 'f':
    case 'i':
    case 'b':
    case 'n':
        return is_made_of(m, type, letter) && has_count(m, type, result);
    case 'F':
    case 'I':
    case 'B':
    case 'N':
        return is_made_of(m, type, letter) && op_of(m, type) != SpvOpTypeVector;
    default:
        return is_made_of(m, type, letter);
    }
}

static bool fits_letters(const Module *m, const Inst *inst, const char *letters, uint32_t first)
{
    Id result = inst->type, before = 0;
    bool is_open = result && is_open_type(m, result);
    if (*letters != '-' && !is_open && !fits_letter(m, *letters, result, result, 0))
        return false;
    letters++;
    for (uint32_t i = first; i < inst->count; i++) {
        const char *letter = *letters ? letters++ : ".";
        if (*letter == '-' || !is_id_arg(inst, i))
            continue;
        Id operand = arg(m, inst, i), type = type_of(m, operand);
        if (!is_value(m, operand)
            || (is_open && is_arithmetic(inst) && !is_number_type_op(op_of(m, type))
                && !is_open_type(m, type)))
            return false;
        if (!fits_letter(m, *letter, type, result, before) && !is_open && !is_open_type(m, type))
            return false;
        before = type;
    }
    return true;
}

bool fits_signature(const Module *m, const Inst *inst)
{
    const char *letters = opcode_rows[operation_of(m, inst)].signature;
    return !*letters || fits_letters(m, inst, letters, is_extended(inst) ? AT_ExtInst_Operands : 0);
}

bool works_by_component(const Module *m, const Inst *inst)
{
    /* These have the signature of one that does, but mix the components of a vector. */
    if (is_vector_function(operation_of(m, inst)))
        return false;
    char result = opcode_rows[operation_of(m, inst)].signature[0];
    return inst->op == SpvOpSelect || inst->op == SpvOpBitcast
           || (result && strchr("fibu", result));
}
