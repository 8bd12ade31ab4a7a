/* The rules that need more than a signature: declarations, composites, memory and calls. */
#include "ir/check_types.h"

#include "ir/constants.h"
#include "ir/diagnostics.h"
#include "ir/edit.h"
#include "ir/operands.h"
#include "ir/pointers.h"
#include "ir/signatures.h"
#include "ir/types.h"

typedef struct {
    Module *m;
    Id function;  /* 0 among the globals */
    Map agreeing; /* pairs of aggregates, so that each is compared once */
    MendMisfit *mend;
    void *context;
    bool has_mended;
    bool has_unknown_global; /* which may be a type, or continue one */
} Check;

static Id arg_type(const Module *m, const Inst *inst, uint32_t i)
{
    return type_of(m, arg(m, inst, i));
}

static bool is_scalar_type(const Module *m, Id type)
{
    return is_scalar_type_op(op_of(m, type));
}

static bool is_number_type(const Module *m, Id type)
{
    return is_number_type_op(op_of(m, type));
}

static bool is_integer(const Module *m, Id id)
{
    return op_of(m, type_of(m, id)) == SpvOpTypeInt || op_of(m, id) == OP_UNKNOWN;
}

static bool is_type(const Module *m, Id id)
{
    return op_of(m, id) == OP_UNKNOWN || declares_type(def(m, id));
}

static bool is_data_type(const Module *m, Id id)
{
    return is_type(m, id) && op_of(m, id) != SpvOpTypeVoid && op_of(m, id) != SpvOpTypeFunction;
}

static bool differ_only_in_sign(const Module *m, Id a, Id b)
{
    return op_of(m, component_type(m, a)) == SpvOpTypeInt
           && op_of(m, component_type(m, b)) == SpvOpTypeInt
           && scalar_width(m, a) == scalar_width(m, b)
           && component_count(m, a) == component_count(m, b);
}

/* Whether a value of one type may stand where the other is declared. Layouts may differ. DXC
 * mixes pointers to buffers with the buffers themselves, and in dead code signed with unsigned. */
static bool agree(Check *c, Id a, Id b)
{
    const Module *m = c->m;
    if (a == b || !a || !b || op_of(m, a) == OP_UNKNOWN || op_of(m, b) == OP_UNKNOWN)
        return true;
    if (is_number_type(m, a) || is_number_type(m, b))
        return differ_only_in_sign(m, a, b);
    if (is_pointer_type(m, a) || is_pointer_type(m, b))
        return true;
    if (op_of(m, a) != op_of(m, b) || element_count(m, a) != element_count(m, b))
        return false;
    if (map_get(&c->agreeing, pair_key(a, b)))
        return true;
    uint32_t parts = op_of(m, a) == SpvOpTypeStruct ? element_count(m, a) : 1;
    for (uint32_t i = 0; i < parts; i++)
        if (!agree(c, element_type(m, a, i), element_type(m, b, i)))
            return false;
    map_set(&c->m->scratch, &c->agreeing, pair_key(a, b), 1);
    return true;
}

static bool arg_is(Check *c, const Inst *inst, uint32_t i, Id type)
{
    return is_value(c->m, arg(c->m, inst, i)) && agree(c, arg_type(c->m, inst, i), type);
}

static bool args_are(Check *c, const Inst *inst, uint32_t first, uint32_t step, Id type)
{
    for (uint32_t i = first; i < inst->count; i += step)
        if (!arg_is(c, inst, i, type))
            return false;
    return true;
}

static bool points_to(Check *c, Id pointer, Id type)
{
    const Module *m = c->m;
    if (!is_pointer_type(m, type_of(m, pointer)))
        return op_of(m, pointer) == OP_UNKNOWN;
    return is_value(m, pointer) && agree(c, pointee_type(m, type_of(m, pointer)), type);
}

static bool vector_type_fits(const Module *m, Id component, uint32_t count)
{
    bool is_usual = (count >= 2 && count <= 4) || count == 8 || count == 16;
    bool is_long = count && count <= LIMIT_OPERAND_WORDS;
    return (is_scalar_type(m, component) || is_pointer_type(m, component))
           && (is_usual || (is_long && has_capability(m, SpvCapabilityLongVectorEXT)));
}

static bool type_fits(const Module *m, const Inst *inst)
{
    const uint32_t *words = inst->args;
    uint32_t length = 0;
    switch (inst->op) {
    case SpvOpTypeInt:
        if (has_capability(m, SpvCapabilityArbitraryPrecisionIntegersINTEL))
            return words[0] > 0;
        return words[0] >= 4 && words[0] <= 64 && !(words[0] & (words[0] - 1)) && words[1] <= 1;
    case SpvOpTypeFloat:
        if (inst->count > 1)
            return words[0] >= 4 && words[0] <= 64;
        return words[0] == 16 || words[0] == 32 || words[0] == 64;
    case SpvOpTypeVector:
        return vector_type_fits(m, arg(m, inst, 0), words[1]);
    case SpvOpTypeMatrix:
        return op_of(m, arg(m, inst, 0)) == SpvOpTypeVector && words[1] >= 2 && words[1] <= 4;
    case SpvOpTypeImage:
        return is_type(m, arg(m, inst, 0));
    case SpvOpTypeSampledImage:
        return op_of(m, arg(m, inst, 0)) == SpvOpTypeImage;
    case SpvOpTypeArray:
        return is_data_type(m, arg(m, inst, 0)) && is_integer(m, arg(m, inst, 1))
               && (!constant_index(m, arg(m, inst, 1), &length) || length);
    case SpvOpTypePointer:
        return is_type(m, arg(m, inst, 1));
    case SpvOpTypeStruct:
    case SpvOpTypeFunction:
        for (uint32_t i = 0; i < inst->count; i++)
            if (!(inst->op == SpvOpTypeFunction && !i ? is_type : is_data_type)(m, arg(m, inst, i)))
                return false;
        return true;
    default:
        return !has_one_element_type(inst->op) || is_data_type(m, element_type(m, inst->id, 0));
    }
}

static bool vector_parts_fit(const Module *m, const Inst *inst)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < inst->count; i++) {
        Id type = arg_type(m, inst, i);
        if (is_open_type(m, type))
            return is_value(m, arg(m, inst, i));
        if (!is_value(m, arg(m, inst, i))
            || component_type(m, type) != component_type(m, inst->type))
            return false;
        total += component_count(m, type);
    }
    return total == component_count(m, inst->type)
           && (inst->op == SpvOpCompositeConstruct || total == inst->count);
}

static bool parts_fit(Check *c, const Inst *inst)
{
    const Module *m = c->m;
    if (op_of(m, inst->type) == SpvOpTypeVector)
        return vector_parts_fit(m, inst);
    bool is_open = is_open_type(m, inst->type);
    uint32_t count = element_count(m, inst->type);
    bool is_counted = count || op_of(m, inst->type) != SpvOpTypeArray;
    /* An instruction that we do not know may continue this one. */
    bool is_continued = inst->next && inst->next->op == OP_UNKNOWN && inst->count < count;
    if (!is_open && is_counted && !is_continued && inst->count != count)
        return false;
    for (uint32_t i = 0; i < inst->count; i++)
        if (!arg_is(c, inst, i, is_open ? 0 : element_type(m, inst->type, i)))
            return false;
    return is_open || inst->count || op_of(m, inst->type) == SpvOpTypeStruct;
}

/* Whether the literal indices from operand `first` on lead from `type` to a `part`. */
static bool path_fits(Check *c, const Inst *inst, uint32_t first, Id type, Id part)
{
    const Module *m = c->m;
    for (uint32_t i = first; i < inst->count; i++) {
        uint32_t count = element_count(m, type);
        if (!type || op_of(m, type) == OP_UNKNOWN || op_of(m, type) == SpvOpTypeTensorARM
            || c->has_unknown_global)
            return true;
        if (count && inst->args[i] >= count)
            return false;
        type = element_type(m, type, inst->args[i]);
        if (!type)
            return false;
    }
    return agree(c, type, part);
}

static bool shuffle_fits(const Module *m, const Inst *inst)
{
    Id left = arg_type(m, inst, 0), right = arg_type(m, inst, 1);
    if (is_open_type(m, left) || is_open_type(m, right) || is_open_type(m, inst->type))
        return true;
    uint32_t available = component_count(m, left) + component_count(m, right);
    for (uint32_t i = 2; i < inst->count; i++)
        if (inst->args[i] >= available && inst->args[i] != UINT32_MAX)
            return false;
    Id component = component_type(m, inst->type);
    return inst->count - 2u == component_count(m, inst->type)
           && component_type(m, left) == component && component_type(m, right) == component;
}

static bool bitcast_fits(const Module *m, Id from, Id to)
{
    uint32_t from_bits = scalar_width(m, from) * component_count(m, from);
    uint32_t to_bits = scalar_width(m, to) * component_count(m, to);
    if (from_bits && to_bits)
        return from_bits == to_bits;
    return (from_bits || !is_number_type(m, from)) && (to_bits || !is_number_type(m, to));
}

static bool chain_fits(Check *c, const Inst *inst)
{
    const Module *m = c->m;
    uint32_t base = source_arg(inst);
    if (!is_pointer_type(m, inst->type) || !points_to(c, arg(m, inst, base), 0))
        return false;
    for (uint32_t i = base + 1; i < inst->count; i++)
        if (!is_integer(m, arg(m, inst, i)) || !is_value(m, arg(m, inst, i)))
            return false;
    if (c->has_unknown_global)
        return true;
    Id whole = chain_base_type(m, inst);
    if (!whole || !is_type(m, whole) || first_index_at(inst) > inst->count)
        return false;
    Id part = chain_target_type(m, inst);
    Id declared = pointee_type(m, inst->type);
    /* Legalization reports a chain that cannot index a resource, if it is ever used. */
    if (!part)
        return !base && (is_block_type(m, declared) || holds_opaque(m, declared));
    /* DXC takes a counter out of what it has declared to be a single counter. */
    return agree(c, part, declared) || is_block_type(m, declared);
}

static bool variable_fits(Check *c, const Inst *inst)
{
    const Module *m = c->m;
    bool is_typed = inst->op == SpvOpVariable;
    if (op_of(m, inst->type) != (is_typed ? SpvOpTypePointer : SpvOpTypeUntypedPointerKHR))
        return false;
    if (!is_typed && !variable_type(m, inst))
        return true;
    Id pointee = variable_type(m, inst);
    return is_type(m, pointee) && args_are(c, inst, initializer_at(inst), 1, pointee);
}

static bool call_fits(Check *c, const Inst *call)
{
    const Function *callee = called_function(c->m, call);
    for (uint32_t i = 1; i < call->count; i++)
        if (!arg_is(c, call, i, callee->params.items[i - 1]->type))
            return false;
    return agree(c, call->type, callee->header.type);
}

static bool select_fits(Check *c, const Inst *inst)
{
    const Module *m = c->m;
    uint32_t choices = component_count(m, arg_type(m, inst, 0));
    return args_are(c, inst, 1, 1, inst->type)
           && (choices == 1 || choices == component_count(m, inst->type)
               || is_open_type(m, inst->type));
}

static bool inst_fits(Check *c, const Inst *inst);

static bool spec_operation_fits(Check *c, const Inst *inst)
{
    Inst operation = *inst;
    operation.op = (uint16_t)inst->args[0];
    operation.args++;
    operation.count--;
    return can_specialize(operation.op) && classify_operands(c->m, &operation) == OPERANDS_FINE
           && inst_fits(c, &operation);
}

static bool inst_fits(Check *c, const Inst *inst)
{
    const Module *m = c->m;
    Id type = inst->type;
    if (!fits_signature(m, inst))
        return false;
    switch (inst->op) {
    case SpvOpUndef:
    case SpvOpConstantNull:
        return op_of(m, type) != SpvOpTypeFunction;
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        return op_of(m, type) == SpvOpTypeBool;
    case SpvOpConstant:
    case SpvOpSpecConstant:
        return is_scalar_type(m, type) && inst->count == (scalar_width(m, type) + 31) / 32;
    case SpvOpSpecConstantOp:
        return spec_operation_fits(c, inst);
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantCompositeReplicateEXT:
    case SpvOpCompositeConstructReplicateEXT:
        return !is_scalar_type(m, type) && arg_is(c, inst, 0, element_type(m, type, 0));
    case SpvOpCompositeExtract:
        return inst->count > 1 && arg_is(c, inst, 0, 0)
               && path_fits(c, inst, 1, arg_type(m, inst, 0), type);
    case SpvOpCompositeInsert:
        return arg_is(c, inst, 0, 0) && arg_is(c, inst, 1, type)
               && path_fits(c, inst, 2, type, arg_type(m, inst, 0));
    case SpvOpVectorExtractDynamic:
        return agree(c, element_type(m, arg_type(m, inst, 0), 0), type);
    case SpvOpVectorShuffle:
        return shuffle_fits(m, inst);
    case SpvOpBitcast:
        return bitcast_fits(m, arg_type(m, inst, 0), type);
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
        return arg_is(c, inst, 0, type);
    case SpvOpSelect:
        return select_fits(c, inst);
    case SpvOpPhi:
        return args_are(c, inst, 0, PHI_ENTRY_WORDS, type);
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
        return variable_fits(c, inst);
    case SpvOpLoad:
        return is_data_type(m, type) && points_to(c, accessed_pointer(m, inst), type);
    case SpvOpStore:
        return arg_is(c, inst, AT_Store_Object, 0)
               && points_to(c, accessed_pointer(m, inst), arg_type(m, inst, AT_Store_Object));
    case SpvOpFunctionCall:
        return call_fits(c, inst);
    case SpvOpSwitch:
        return is_value(m, branch_condition(m, inst)) && is_integer(m, branch_condition(m, inst));
    case SpvOpReturn:
        return op_of(m, type_of(m, c->function)) == SpvOpTypeVoid;
    case SpvOpReturnValue:
        return arg_is(c, inst, 0, type_of(m, c->function));
    default:
        if (lists_elements(inst->op))
            return parts_fit(c, inst);
        if (is_chain_op(inst->op))
            return chain_fits(c, inst);
        return inst->type || type_fits(m, inst);
    }
}

static void check_inst(Check *c, Inst *inst)
{
    if (is_debug(inst) || inst_fits(c, inst))
        return;
    if (c->mend && inst->block && c->mend(c->context, inst)) {
        c->has_mended = true;
        return;
    }
    if (inst->id)
        malformed(c->m, "the types of %%%u = %s and its operands do not fit", inst->id,
                  opcode_name(inst->op));
    malformed(c->m, "the operands of an %s in %s have types that do not fit", opcode_name(inst->op),
              c->function ? display_name(c->m, c->function) : "no function");
}

static bool header_fits(Check *c, const Function *fn)
{
    const Inst *type = function_type_def(c->m, fn);
    if (type->count != fn->params.count + 1)
        return false;
    for (uint32_t i = 0; i < fn->params.count; i++)
        if (!agree(c, fn->params.items[i]->type, arg(c->m, type, i + 1)))
            return false;
    return agree(c, fn->header.type, arg(c->m, type, 0));
}

static void check_instructions(Check *c)
{
    Module *m = c->m;
    for (const Inst *inst = m->has_unknown ? m->globals.first : NULL; inst; inst = inst->next)
        c->has_unknown_global |= inst->op == OP_UNKNOWN;
    for_each_in(m->globals, inst)
        check_inst(c, inst);
    for_each_function(m, fn) {
        c->function = fn->header.id;
        if (!header_fits(c, fn))
            malformed(m, "function %s does not have the parameters and result of its type",
                      display_name(m, fn->header.id));
        for_each_inst_of(fn, inst)
            check_inst(c, inst);
    }
}

void check_types_mending(Module *m, MendMisfit *mend, void *context)
{
    ArenaMark mark = arena_mark(&m->scratch);
    Check c = {.m = m, .mend = mend, .context = context};
    check_instructions(&c);
    if (c.has_mended)
        check_instructions(&(Check){.m = m});
    check_flow(m);
    arena_rewind(&m->scratch, mark);
}

void check_types(Module *m)
{
    check_types_mending(m, NULL, NULL);
}
