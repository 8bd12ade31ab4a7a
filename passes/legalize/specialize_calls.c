/* Pointer arguments of the calls that are not inlined.
 *
 * Logical SPIR-V passes only whole variables, in the parameter's own storage class. HLSL passes
 * members, groupshared memory and buffer elements. Copying in and out would change the meaning
 * of atomics and of shared memory, so the callee is copied instead: it takes what the pointer was
 * made from, and makes the pointer itself.
 *
 *     %p = OpAccessChain %shared %i   =>   OpFunctionCall %copy_of_f %i
 *          OpFunctionCall %f %p            and in that copy, %p = OpAccessChain %shared %i */
#include "legalize/handles.h"
#include "legalize/legalize.h"

typedef struct {
    Module *m;
    Engine *engine;
    WordTable keys;
    Words copies; /* by key */
    uint32_t growth;
} Specializer;

static bool needs_specializing(const Module *m, const Inst *argument, const Inst *param)
{
    if (!is_pointer_type(m, argument->type) || !is_pointer_type(m, param->type))
        return false;
    if (argument->type != param->type)
        return true;
    SpvStorageClass storage = storage_class(m, argument->type);
    if (storage == SpvStorageClassStorageBuffer)
        return !has_capability(m, SpvCapabilityVariablePointersStorageBuffer);
    if (storage == SpvStorageClassWorkgroup && has_capability(m, SpvCapabilityVariablePointers))
        return false;
    return holds_opaque(m, argument->type) && storage != SpvStorageClassUniformConstant
           && !is_variable(argument) && argument->op != SpvOpFunctionParameter;
}

bool has_illegal_argument(const Module *m, const Inst *call)
{
    InstVec params = called_function(m, call)->params;
    for (uint32_t i = 0; i < params.count; i++)
        if (needs_specializing(m, def(m, call_argument(m, call, i)), params.items[i]))
            return true;
    return false;
}

static Derivation recipe_for(Module *m, Id argument)
{
    Derivation derivation = derivation_of(m, argument);
    if (derivation.root->op != OP_USE)
        return derivation;
    Derivation longer = {.root = used_handle_def(m, derivation.root)};
    vec_push(&m->scratch, longer.steps, derivation.root);
    for (uint32_t n = 0; n < derivation.steps.count; n++)
        vec_push(&m->scratch, longer.steps, derivation.steps.items[n]);
    return longer;
}

/* Goes through the ingredients of the new call. With a builder, it also gives the copy of the
 * callee a parameter for each, and makes the pointers there. */
typedef struct {
    Module *m;
    Words key, arguments;
    Builder *callee;
} Walk;

static Id pass_value(Walk *w, Id value)
{
    Module *m = w->m;
    bool is_shared = is_global(def(m, value));
    append_words(&m->scratch, &w->key, WORDS(is_shared, is_shared ? value : type_of(m, value)));
    if (is_shared)
        return value;
    vec_push(&m->scratch, w->arguments, value);
    return w->callee ? add_param(m, w->callee->block->function, type_of(m, value))->id : 0;
}

static Id pass_pointer(Walk *w, Id argument)
{
    Module *m = w->m;
    Derivation recipe = recipe_for(m, argument);
    Id pointer = pass_value(w, recipe.root->id);
    for (uint32_t n = 0; n < recipe.steps.count; n++) {
        const Inst *step = recipe.steps.items[n];
        Inst *copy = w->callee ? build_copy(w->callee, step) : NULL;
        append_words(&m->scratch, &w->key, WORDS(step->op, step->count, decorations(m, step->id)));
        for (uint32_t i = 0; i < step->count; i++) {
            Id operand = i == source_arg(step) ? pointer : pass_value(w, arg(m, step, i));
            if (copy)
                set_arg(m, copy, i, operand);
        }
        pointer = copy ? copy->id : 0;
    }
    return pointer;
}

static Walk walk_call(Module *m, const Inst *call, Function *copy)
{
    const Function *callee = called_function(m, call);
    Builder b = copy ? builder_at_start(m, copy->first) : (Builder){0};
    Walk w = {.m = m, .callee = copy ? &b : NULL};
    InstVec params = copy ? copy->params : callee->params;
    if (copy)
        copy->params = (InstVec){0};
    vec_push(&m->scratch, w.key, callee->header.id);
    vec_push(&m->scratch, w.arguments, callee->header.id);
    for (uint32_t i = 0; i < params.count; i++) {
        const Inst *argument = def(m, call_argument(m, call, i));
        bool is_special = needs_specializing(m, argument, params.items[i]);
        vec_push(&m->scratch, w.key, is_special);
        if (!is_special)
            vec_push(&m->scratch, w.arguments, argument->id);
        Id pointer = is_special ? pass_pointer(&w, argument->id) : 0;
        if (copy && is_special) {
            forward_id(m, params.items[i]->id, pointer);
            undefine_id(m, params.items[i]->id);
        } else if (copy) {
            vec_push(&m->arena, copy->params, params.items[i]);
        }
    }
    w.callee = NULL;
    return w;
}

static void specialize(Specializer *s, Inst *call, Function *callee, uint32_t features)
{
    Module *m = s->m;
    Walk w = walk_call(m, call, NULL);
    uint32_t number = intern_words(&m->scratch, &s->keys, w.key);
    if (number == s->copies.count) {
        s->growth += function_size(callee) + w.key.count;
        if (s->growth > LIMIT_INLINE_GROWTH)
            fail(m, call, "specialization-budget",
                 "making this call's pointer arguments legal would pass the limit of %d added "
                 "instructions; pass whole variables to functions that are not inlined",
                 LIMIT_INLINE_GROWTH);
        Function *copy = clone_function(m, callee);
        walk_call(m, call, copy);
        update_function_type(m, copy);
        run_engine_on(s->engine, copy, features);
        vec_push(&m->scratch, s->copies, copy->header.id);
    }
    w.arguments.items[AT_FunctionCall_Function] = s->copies.items[number];
    rewrite_inst(m, call, SpvOpFunctionCall, w.arguments.items, w.arguments.count);
}

/* All that is left for a callee whose code we do not have. */
static void copy_in_and_out(Module *m, Inst *call, uint32_t i, Id param_type)
{
    Id pointer = call_argument(m, call, i), type = pointee_type(m, type_of(m, pointer));
    if (storage_class(m, param_type) != SpvStorageClassFunction
        || type != pointee_type(m, param_type))
        return;
    Builder before = builder_before(m, call), after = builder_after(m, call);
    Id copy = add_local_variable(m, call->block->function, type)->id;
    set_arg(m, call, AT_FunctionCall_Arguments + i, copy);
    build_store(&before, copy, build_load(&before, pointer));
    if (!is_constant_memory(m, pointer))
        build_store(&after, pointer, build_load(&after, copy));
}

static bool fix_call(Specializer *s, Inst *call, uint32_t features)
{
    Module *m = s->m;
    Function *callee = called_function(m, call);
    if (!has_illegal_argument(m, call))
        return false;
    if (callee->first) {
        require_editable(m, terminator(callee->first), BLOCKS_LEGALIZATION);
        specialize(s, call, callee, features);
    }
    for (uint32_t i = 0; !callee->first && i < callee->params.count; i++)
        if (needs_specializing(m, def(m, call_argument(m, call, i)), callee->params.items[i]))
            copy_in_and_out(m, call, i, callee->params.items[i]->type);
    return true;
}

bool specialize_calls(Engine *e, uint32_t features)
{
    Module *m = e->m;
    if (m->first_function == m->last_function)
        return false;
    Specializer s = {.m = m, .engine = e};
    bool changed = false;
    /* Copies join the end of the list, so their own calls get their turn. */
    for_each_editable_inst(m, inst)
        if (inst->op == SpvOpFunctionCall)
            changed |= fix_call(&s, inst, features);
    return changed;
}
