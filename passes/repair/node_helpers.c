/* DXC gives work-graph records and outputs their real types only in the entry function. A helper's
 * parameters and result are structs of one integer, and what it allocates is sent to a node that
 * is named after its own parameter.
 *
 *     %send = OpFunction (%NodeOutput* %target)      =>   %send = OpFunction (%to_left* %target)
 *             OpAllocateNodePayloadsAMDX %to_target*      OpAllocateNodePayloadsAMDX %to_left*
 *
 * So each call gets a copy of the helper with the types of its arguments. This runs before the
 * types are checked. */
#include "legalize/coerce.h"
#include "legalize/handle_types.h"
#include "optimize/engine.h"
#include "repair/steps.h"

enum { DEEPEST_CALL = 64 };

typedef struct {
    Module *m;
    WordTable keys;
    Words copies; /* by key */
    uint32_t depth, growth;
} Retyper;

static bool points_at_records(const Module *m, Id id)
{
    return is_record_type(m, target_type(m, id));
}

/* The node that records of the type are for. NULL for an input. */
static const char *node_name(const Module *m, Id type)
{
    Id name = decoration_value(m, type, SpvDecorationPayloadNodeNameAMDX, 0);
    const Inst *text = def(m, resolve(m, name));
    return text && text->op == SpvOpConstantStringAMDX
               ? arg_text(text, AT_ConstantStringAMDX_LiteralString)
               : NULL;
}

/* The type of the output that an allocation in a helper is for, or 0 if that is open. */
static Id output_for(const Module *m, const Function *fn, const Inst *allocation)
{
    const char *wanted = node_name(m, target_type(m, allocation->id));
    uint32_t count = 0;
    Id found = 0;
    for (uint32_t i = 0; wanted && i < fn->params.count; i++) {
        Id parameter = fn->params.items[i]->id;
        const char *name = name_of(m, parameter);
        if (node_name(m, target_type(m, parameter)) && (!name || strcmp(name, wanted) == 0))
            found = count++ ? 0 : target_type(m, parameter);
    }
    return found;
}

static void retype_function(Retyper *r, Function *fn);

static Id copy_for_call(Retyper *r, const Inst *call)
{
    Module *m = r->m;
    Function *copy = clone_function(m, called_function(m, call));
    r->growth += function_size(copy);
    for (uint32_t i = 0; i < copy->params.count; i++)
        if (points_at_records(m, call_argument(m, call, i)))
            set_type(m, copy->params.items[i], type_of(m, call_argument(m, call, i)));
    r->depth++;
    retype_function(r, copy);
    r->depth--;
    update_function_type(m, copy);
    return copy->header.id;
}

static void retype_call(Retyper *r, Inst *call)
{
    Module *m = r->m;
    const Function *callee = called_function(m, call);
    Words key = {0};
    bool differs = false;
    vec_push(&m->scratch, key, callee->header.id);
    for (uint32_t i = 0; i < callee->params.count; i++) {
        Id argument = call_argument(m, call, i);
        vec_push(&m->scratch, key, points_at_records(m, argument) ? type_of(m, argument) : 0);
        differs |= vec_last(key) && !points_at_records(m, callee->params.items[i]->id);
    }
    if (!differs || !is_editable(callee) || r->depth == DEEPEST_CALL
        || r->growth > LIMIT_INLINE_GROWTH)
        return;
    uint32_t number = intern_words(&m->scratch, &r->keys, key);
    if (number == r->copies.count) {
        vec_push(&m->scratch, r->copies, callee->header.id);
        Id copy = copy_for_call(r, call);
        r->copies.items[number] = copy;
    }
    set_arg(m, call, AT_FunctionCall_Function, r->copies.items[number]);
    set_type(m, call, called_function(m, call)->header.type);
}

static void retype_inst(Retyper *r, Inst *inst)
{
    Module *m = r->m;
    Function *fn = inst->block->function;
    Inst *first = def(m, leading_id(m, inst));
    if (!first)
        return;
    if (inst->op == SpvOpFunctionCall) {
        retype_call(r, inst);
    } else if (inst->op == SpvOpAllocateNodePayloadsAMDX && r->depth && output_for(m, fn, inst)) {
        set_type(m, inst, pointer_type(m, SpvStorageClassNodePayloadAMDX, output_for(m, fn, inst)));
    } else if (inst->op == SpvOpLoad && points_at_records(m, first->id)) {
        set_type(m, inst, target_type(m, first->id));
    } else if (inst->op == SpvOpStore && is_record_type(m, stored_value_def(m, inst)->type)
               && is_variable_in(first, SpvStorageClassFunction)) {
        set_type(m, first,
                 pointer_type(m, SpvStorageClassFunction, stored_value_def(m, inst)->type));
    } else if (inst->op == SpvOpReturnValue && r->depth && is_record_type(m, first->type)) {
        set_type(m, &fn->header, first->type);
    } else if ((takes_node_records(inst->op) || is_access_chain(inst))
               && is_record_type(m, first->type)) {
        /* A call's result is used as if it were a variable. */
        Builder b = builder_before(m, inst);
        set_arg(m, inst, AT_OPERAND, spill(&b, first->id));
    }
}

static void retype_function(Retyper *r, Function *fn)
{
    for_each_inst_of(fn, inst)
        if (!is_debug(inst))
            retype_inst(r, inst);
}

/* The wrapper of an entry point has a variable for each of the node's outputs. */
static Map find_outputs(Module *m)
{
    Map outputs = {0};
    for_each_editable_function(m, fn)
        for (const Inst *inst = fn->first->code.first; is_variable(inst); inst = inst->next)
            if (points_at_records(m, inst->id) && is_entry_point(m, fn))
                map_set(&m->scratch, &outputs, target_type(m, inst->id), true);
    return outputs;
}

static bool is_still_wrong(const Module *m, const Inst *inst, const Map *outputs)
{
    if (inst->op == SpvOpAllocateNodePayloadsAMDX)
        return !is_entry_point(m, inst->block->function)
               && !(points_at_records(m, inst->id) && map_get(outputs, target_type(m, inst->id)));
    if (inst->op == SpvOpStore)
        return is_record_type(m, stored_value_def(m, inst)->type)
               && !points_at_records(m, accessed_pointer(m, inst));
    return takes_node_records(inst->op) && !points_at_records(m, leading_id(m, inst));
}

static void check_records(Module *m)
{
    Map outputs = find_outputs(m);
    for_each_editable_inst(m, inst)
        if (is_still_wrong(m, inst, &outputs))
            fail(m, inst, "node-record-lost",
                 "DXC does not say which node this record or NodeOutput belongs to, as "
                 "it comes through a struct, an array, an 'out' parameter or an exported "
                 "function; pass it by value, or use it in the entry function");
}

/* Only an entry point with a wrapper is as the front end left it. */
void retype_node_helpers(Module *m)
{
    if (!declares_capability(m, SpvCapabilityShaderEnqueueAMDX))
        return;
    Retyper r = {.m = m};
    InstVec calls = source_calls(m, SpvExecutionModelMax);
    for (uint32_t n = 0; n < calls.count; n++)
        retype_function(&r, called_function(m, calls.items[n]));
    if (r.copies.count)
        remove_dead_functions(m);
    if (calls.count)
        check_records(m);
}
