/* Effort rises only as far as the module demands:
 *
 * 1. Only variables that hold resources are promoted. Resources cross calls as integers.
 * 2. A function with an operand that must become a constant gets the whole engine.
 * 3. A module that would otherwise be refused is legalized as under --legalize-hlsl. */
#include "legalize/debug_build.h"

#include "legalize/handles.h"
#include "legalize/legalize.h"
#include "module/module.h"

FunctionVec hold_calls(Module *m)
{
    FunctionVec held = {0};
    for_each_editable_function(m, fn)
        if (!(function_control(fn) & SpvFunctionControlDontInlineMask)) {
            set_dont_inline(m, fn, true);
            vec_push(&m->scratch, held, fn);
        }
    return held;
}

void release_calls(Module *m, FunctionVec *held)
{
    while (held->count)
        set_dont_inline(m, vec_pop(*held), false);
}

static bool any_inst(Module *m, const Function *fn, bool (*test)(Module *m, const Inst *inst))
{
    for_each_block(fn, block)
        for_each_inst(block, inst)
            if (test(m, inst))
                return true;
    return false;
}

static bool any_inst_in_module(Module *m, bool (*test)(Module *m, const Inst *inst))
{
    for_each_editable_function(m, fn)
        if (any_inst(m, fn, test))
            return true;
    return false;
}

static bool is_handle_use(Module *m, const Inst *inst)
{
    (void)m;
    return inst->op == OP_USE;
}

/* The type of the pointer that the operand of a capture or a use comes from, or 0. */
static Id source_pointer_type(const Module *m, const Inst *inst)
{
    const Inst *operand = def(m, leading_id(m, inst));
    Id type =
        root_of(m, operand->op == SpvOpLoad ? accessed_pointer(m, operand) : operand->id)->type;
    return is_pointer_type(m, type) ? type : 0;
}

static bool captures_from_array(Module *m, const Inst *inst)
{
    Id pointer = inst->op == OP_CAPTURE ? source_pointer_type(m, inst) : 0;
    return pointer && is_array_type(m, pointee_type(m, pointer));
}

static bool uses_static_handle(Module *m, const Inst *inst)
{
    Id pointer = inst->op == OP_USE ? source_pointer_type(m, inst) : 0;
    return pointer && storage_class(m, pointer) == SpvStorageClassPrivate;
}

/* Offsets and their like are left out, because a later step inlines just what they need. */
static bool is_still_illegal(Module *m, const Inst *inst)
{
    return inst->op == OP_MISFIT || (is_unfinished(m, inst) && !unknown_operand_at(m, inst));
}

static bool passes_handles(const Module *m, const Function *fn)
{
    for (uint32_t i = 0; i < fn->params.count; i++)
        if (holds_handle(m, fn->params.items[i]->type))
            return true;
    return holds_handle(m, fn->header.type);
}

static uint32_t restrain(Module *m, const Function *fn, uint32_t features)
{
    const uint32_t harmless = FEATURE_LEGALIZE | FEATURE_PROMOTE | FEATURE_FOLD | FEATURE_DEAD_CODE;
    return any_inst(m, fn, is_unfinished) ? features
                                          : (features & harmless) | FEATURE_KEEP_VARIABLES;
}

static bool needs_optimization(Module *m, bool has_indices)
{
    return has_nested_descriptors(m) || has_invalid_stage_instructions(m)
           || any_inst_in_module(m, is_still_illegal)
           || (has_indices && any_inst_in_module(m, uses_static_handle))
           /* A switch over textures and samplers would pair some that the source never does. */
           || (m->settings.source.combined_count && any_inst_in_module(m, is_handle_use))
           || !can_lower_handles(m);
}

void shape_for_debugging(Engine *e, FunctionVec *held, uint32_t features)
{
    Module *m = e->m;
    /* An index that crosses a call or a static makes its access NonUniform. A debug build must not
     * ask the device for a feature that the optimized one does without. Native heaps need none. */
    bool has_indices = !m->settings.heap.native && any_inst_in_module(m, captures_from_array);
    for (uint32_t i = 0; has_indices && i < held->count; i++)
        if (passes_handles(m, held->items[i]))
            set_dont_inline(m, held->items[i], false);

    e->choose_features = restrain;
    optimize_functions(e, features & ~(uint32_t)FEATURE_PRIVATE_TO_LOCAL);
    if (!needs_optimization(m, has_indices))
        return;
    release_calls(m, held);
    e->choose_features = NULL;
    optimize_functions(e, features);
}

bool keeps_unused_interface(Module *m)
{
    return !has_held(m, OP_TYPE_HANDLE) && !has_nested_descriptors(m)
           && !m->settings.source.combined_count && !any_inst_in_module(m, is_unfinished);
}
