/* Passes values to the functions that stay, where front ends pass a pointer to a temporary.
 *
 *     OpStore %temporary %x                    =>    OpFunctionCall %f %x
 *     OpFunctionCall %f %temporary
 *     %f: %p = OpFunctionParameter %pointer          %f: %p = OpFunctionParameter %float
 *
 * The callee stores the value in a variable of its own, which promotion then removes. A parameter
 * that gets one constant from every call becomes that constant. */
#include "optimize/steps.h"

typedef struct {
    Module *m;
    Relation calls;  /* by function, the ids of its calls */
    Map written;     /* the parameters that are not just read */
    Map other_uses;  /* by variable, the uses other than as the target of a store */
    Map prepared_by; /* from a variable to the call that it was stored for in the same block */
    Map lone;        /* the pointer parameters whose memory no other parameter can reach */
} Survey;

static void note_operand(Survey *s, const Inst *inst, uint32_t i, Map *stored_in)
{
    Module *m = s->m;
    Id pointer = arg(m, inst, i);
    if (!is_pointer_type(m, type_of(m, pointer)))
        return;
    const Inst *root = root_of(m, pointer);
    bool is_access = (inst->op == SpvOpLoad || inst->op == SpvOpStore) && i == AT_Load_Pointer
                     && is_plain_access(m, inst);
    if (is_access && inst->op == SpvOpStore && root->id == pointer)
        map_set(&m->scratch, stored_in, pointer, inst->block->label.id);
    else
        map_set(&m->scratch, &s->other_uses, root->id, map_get(&s->other_uses, root->id) + 1);
    if (inst->op == SpvOpFunctionCall && map_get(stored_in, pointer) == inst->block->label.id)
        map_set(&m->scratch, &s->prepared_by, pointer, inst->id);

    bool only_reads = (is_access && inst->op == SpvOpLoad) || is_access_chain(inst);
    if (inst->op == SpvOpFunctionCall && i >= AT_FunctionCall_Arguments) {
        const Function *callee = called_function(m, inst);
        only_reads =
            is_editable(callee)
            && !map_get(&s->written, callee->params.items[i - AT_FunctionCall_Arguments]->id);
    }
    if (!only_reads)
        map_set(&m->scratch, &s->written, root->id, true);
}

static void survey_function(Survey *s, const Function *fn)
{
    Module *m = s->m;
    Map stored_in = {0};
    for_each_inst_of(fn, inst) {
        if (is_debug(inst))
            continue;
        for_each_id_arg(inst, i)
            note_operand(s, inst, i, &stored_in);
        if (inst->op == SpvOpFunctionCall)
            relate(&m->scratch, &s->calls, called_function(m, inst)->header.id, inst->id);
    }
}

/* Whether the pointers of a call lead to variables that differ, so that a store through one cannot
 * change what another reads. */
static bool has_separate_arguments(const Survey *s, const Inst *call)
{
    Module *m = s->m;
    Map seen = {0};
    for (uint32_t i = AT_FunctionCall_Arguments; i < call->count; i++) {
        const Inst *argument = arg_def(m, call, i);
        if (!holds_opaque(m, argument->type)
            || (is_pointer_type(m, argument->type) && !is_local_memory(m, argument->id)))
            continue;
        bool is_own =
            (argument->op == SpvOpVariable && argument->block) || map_get(&s->lone, argument->id);
        if (!is_own || map_get(&seen, argument->id))
            return false;
        map_set(&m->scratch, &seen, argument->id, true);
    }
    return true;
}

/* The callee may write a temporary that is filled just before the call and never read. */
static bool can_pass_value(const Survey *s, const Function *fn, Words calls, uint32_t position)
{
    Module *m = s->m;
    const Inst *param = fn->params.items[position];
    Id type = target_type(m, param->id);
    if (!type || storage_class(m, param->type) != SpvStorageClassFunction || !fits_phi(m, type)
        || is_array_type(m, type) || is_pointer_type(m, type)
        || !decorations_allow(m, param->id, REWRITE_PROMOTE | REWRITE_INLINE))
        return false;
    for (uint32_t n = 0; n < calls.count; n++) {
        Id argument = call_argument(m, def(m, calls.items[n]), position);
        bool is_temporary = op_of(m, argument) == SpvOpVariable
                            && map_get(&s->other_uses, argument) == 1
                            && map_get(&s->prepared_by, argument) == calls.items[n];
        if (type_of(m, argument) != param->type
            || !memory_allows(m, argument, REWRITES_OF_PLAIN_ACCESS)
            || (map_get(&s->written, param->id) && !is_temporary))
            return false;
    }
    return true;
}

static void pass_value(Module *m, Function *fn, Words calls, uint32_t position)
{
    Inst *pointer = fn->params.items[position];
    Id type = target_type(m, pointer->id), variable = add_local_variable(m, fn, type)->id;
    Inst *value = new_inst(m, SpvOpFunctionParameter, type, NULL, 0);
    set_name(m, value->id, name_of(m, pointer->id));
    set_decorations(m, variable, carried_decorations(m, pointer->id));
    set_decorations(m, value->id, decorations(m, variable));
    replace_param(m, fn, position, value, variable);
    Builder b = builder_at_start(m, fn->first);
    build_store(&b, variable, value->id);
    for (uint32_t n = 0; n < calls.count; n++) {
        Inst *call = def(m, calls.items[n]);
        b = builder_before(m, call);
        set_arg(m, call, AT_FunctionCall_Arguments + position,
                build_load(&b, call_argument(m, call, position)));
    }
}

/* The parameter stays, unread, until dead ones are removed. */
static bool pass_constant(Module *m, Function *fn, Words calls, uint32_t position)
{
    const Inst *param = fn->params.items[position];
    Id constant = call_argument(m, def(m, calls.items[0]), position);
    bool is_shared = is_constant(m, constant) && type_of(m, constant) == param->type;
    for (uint32_t n = 1; is_shared && n < calls.count; n++)
        is_shared = call_argument(m, def(m, calls.items[n]), position) == constant;
    if (!is_shared || !allow_rewrite(m))
        return false;
    replace_param(m, fn, position, new_inst(m, SpvOpFunctionParameter, param->type, NULL, 0),
                  constant);
    return true;
}

static bool refine_function(Survey *s, Function *fn)
{
    Module *m = s->m;
    Words calls = related(&s->calls, fn->header.id);
    bool are_separate = true, changed = false;
    for (uint32_t n = 0; n < calls.count; n++) {
        if (def(m, calls.items[n])->block->function->frozen)
            return false;
        are_separate &= has_separate_arguments(s, def(m, calls.items[n]));
    }
    for (uint32_t i = 0; calls.count && i < fn->params.count; i++) {
        if (are_separate && can_pass_value(s, fn, calls, i) && allow_rewrite(m)) {
            pass_value(m, fn, calls, i);
            changed = true;
        } else if (!is_pointer_type(m, fn->params.items[i]->type)) {
            changed |= pass_constant(m, fn, calls, i);
        } else if (are_separate) {
            map_set(&m->scratch, &s->lone, fn->params.items[i]->id, true);
        }
    }
    if (changed)
        update_function_type(m, fn);
    return changed;
}

bool pass_by_value(Module *m)
{
    /* With these, a pointer can be kept or come from anywhere. */
    if (has_capability(m, SpvCapabilityAddresses)
        || has_capability(m, SpvCapabilityVariablePointersStorageBuffer))
        return false;
    Survey s = {.m = m};
    FunctionVec roots = root_functions(m);
    FunctionVec order = functions_reached_from(m, roots.items, roots.count);
    Map is_root = {0};
    for (uint32_t n = 0; n < roots.count; n++)
        map_set(&m->scratch, &is_root, roots.items[n]->header.id, true);
    for (uint32_t n = 0; n < order.count; n++)
        survey_function(&s, order.items[n]);
    bool changed = false;
    /* Callers go first, since what they are given decides what they pass on. */
    for (uint32_t n = order.count; n--;) {
        Function *fn = order.items[n];
        if (fn->is_spared && is_editable(fn) && !map_get(&is_root, fn->header.id))
            changed |= refine_function(&s, fn);
    }
    return changed;
}
